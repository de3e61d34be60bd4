//! Serde over a parsed TOML value.
//!
//! The toml crate's own deserializer matches variants exactly, and flattens its errors to text
//! before a nearest name can be found.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use toml::de::{DeTable, DeValue};

use super::Node;
use crate::formats::text::{Span, expected_one_of, quoted, same_word};
use crate::model::{Diagnostic, likely_slip};

/// Why a value does not fit its type.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Problem {
    message: String,
    /// Set by the innermost value that the problem passes on its way out.
    span: Option<Span>,
    unknown_key: Option<String>,
}

impl Problem {
    fn within(self, node: Node<'_>) -> Self {
        if self.span.is_some() {
            return self;
        }
        let table = node.value.get_ref().as_table();
        let unknown = self.unknown_key.as_deref().and_then(|key| table?.get_key_value(key));
        let span = unknown.map_or_else(|| node.span(), |(key, _)| key.span());
        let message = match node.key {
            Some(key) => format!("{}: {}", quoted(key), self.message),
            None => self.message,
        };
        Self { message, span: Some(span), unknown_key: None }
    }

    pub(super) fn into_diagnostic(self, node: Node<'_>) -> Diagnostic {
        let Self { message, span, .. } = self.within(node);
        node.source.diagnostic(span.unwrap_or_default(), message)
    }
}

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None, unknown_key: None }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let slip = if let Unexpected::Str(text) = found { likely_slip(text) } else { "" };
        let found = match found {
            Unexpected::Str(text) => format!("the text {}", quoted(text)),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Bool(flag) => flag.to_string(),
            Unexpected::UnitVariant => {
                return Self::custom(
                    "found a name alone; expected `{ name = ... }` with its value",
                );
            }
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            other => other.to_string(),
        };
        Self::custom(format_args!("found {found}; expected {}{slip}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(found: usize, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("found a list of {found}; expected {}", in_plain_words(expected)))
    }

    fn unknown_variant(word: &str, names: &'static [&'static str]) -> Self {
        Self::custom(format_args!(
            "unknown value {}; {}",
            quoted(word),
            expected_one_of(word, names)
        ))
    }

    fn unknown_field(key: &str, names: &'static [&'static str]) -> Self {
        let message = format!("unknown key {}; {}", quoted(key), expected_one_of(key, names));
        Self { unknown_key: Some(key.into()), ..Self::custom(message) }
    }

    fn missing_field(key: &'static str) -> Self {
        Self::custom(format_args!("`{key}` is missing"))
    }
}

/// Serde describes types in Rust's terms, which mean nothing to a designer.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let plain = match expected.as_str() {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number, 0 or more",
        "i32" | "i64" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        "a map" => "a table",
        other => return other.replace("a sequence", "a list").replace(" f32 values", " numbers"),
    };
    plain.into()
}

impl<'a> Node<'a> {
    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let too_large = || de::Error::custom("the number is too large");
        match self.value.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(flag) => visitor.visit_bool(*flag),
            DeValue::Integer(integer) => {
                let (digits, radix) = (integer.as_str(), integer.radix());
                match (i64::from_str_radix(digits, radix), u64::from_str_radix(digits, radix)) {
                    (Ok(signed), _) => visitor.visit_i64(signed),
                    (_, Ok(unsigned)) => visitor.visit_u64(unsigned),
                    _ => Err(too_large()),
                }
            }
            DeValue::Float(float) => match float.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() || !float.as_str().contains(char::is_numeric) => {
                    visitor.visit_f64(number)
                }
                _ => Err(too_large()),
            },
            DeValue::Datetime(_) => {
                Err(de::Error::invalid_type(Unexpected::Other("a date"), &visitor))
            }
            DeValue::Array(_) => SeqDeserializer::new(self.items()).deserialize_any(visitor),
            DeValue::Table(table) => visitor.visit_map(self.entries(table, &[])),
        }
    }

    /// Takes `5.0` and `1e6` for whole numbers, as far as a float holds them exactly.
    fn visit_whole<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        let float = self.value.get_ref().as_float().and_then(|float| float.as_str().parse().ok());
        match float.filter(|number: &f64| number.fract() == 0.0 && number.abs() < EXACT) {
            Some(number) => visitor.visit_i64(number as i64),
            None => self.visit(visitor),
        }
        .map_err(|problem: Problem| problem.within(self))
    }

    /// A table's entries, with each key that loosely matches one of `names` spelt as that name.
    fn entries<'de>(
        self,
        table: &'a DeTable<'a>,
        names: &'static [&'static str],
    ) -> MapDeserializer<'de, impl Iterator<Item = (&'a str, Self)>, Problem> {
        MapDeserializer::new(table.iter().map(move |(key, value)| {
            let key = key.get_ref();
            (respelt(key, names), Self { key: Some(key), value, ..self })
        }))
    }

    fn mismatch(self, expected: &str) -> Problem {
        let found = match self.value.get_ref() {
            DeValue::Array(_) => "a list".into(),
            DeValue::Table(_) => "a table".into(),
            _ => quoted(self.source.written_at(self.span())),
        };
        de::Error::custom(format_args!("found {found}; {expected}"))
    }
}

fn respelt<'a>(word: &'a str, names: &'static [&'static str]) -> &'a str {
    names.iter().copied().find(|name| same_word(name, word)).unwrap_or(word)
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            self.visit_whole(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.visit(visitor).map_err(|problem| problem.within(self))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_some(self).map_err(|problem| problem.within(self))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self).map_err(|problem| problem.within(self))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        // Serde would fill a struct from a list, by position.
        match self.value.get_ref() {
            DeValue::Table(table) => visitor.visit_map(self.entries(table, &[])),
            _ => Err(self.mismatch("expected a table")),
        }
        .map_err(|problem| problem.within(self))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match self.value.get_ref() {
            DeValue::String(word) => {
                visitor.visit_enum(StrDeserializer::new(respelt(word, variants)))
            }
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(table, variants)))
            }
            DeValue::Table(table) if table.len() > 1 => {
                let (keys, expected) = (table.len(), expected_one_of("", variants));
                Err(de::Error::custom(format_args!("found {keys} keys; {expected}, and no more")))
            }
            _ => Err(self.mismatch(&expected_one_of("", variants))),
        }
        .map_err(|problem| problem.within(self))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_unit()
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier
    }
}

impl IntoDeserializer<'_, Problem> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
