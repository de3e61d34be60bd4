//! A value that is a number, or one word in place of it.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, Unexpected, Visitor};

use crate::Result;

pub(crate) trait Word {
    const WORD: &str;
}

pub(crate) struct Random;

impl Word for Random {
    const WORD: &str = "random";
}

/// An untagged enum would read the same, but could not say what it expected.
pub(crate) struct NumberOr<W> {
    /// `None` if the word was written.
    pub number: Option<f32>,
    word: PhantomData<W>,
}

impl<'de, W: Word> Deserialize<'de> for NumberOr<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self { number: None, word: PhantomData })
    }
}

impl<W: Word> Visitor<'_> for NumberOr<W> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a number or `{}`", W::WORD)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self, E> {
        Ok(Self { number: Some(number as f32), ..self })
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        if text.eq_ignore_ascii_case(W::WORD) {
            return Ok(self);
        }
        Err(E::invalid_value(Unexpected::Str(text), &self))
    }
}

#[cfg(test)]
impl<W: Word> schemars::JsonSchema for NumberOr<W> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("Number or {}", W::WORD).into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "type": "number" }, { "const": (W::WORD) }] })
    }
}
