//! Serde's errors, in a designer's words and with their spans.

use std::fmt::Display;

use serde::de::{self, Expected, Unexpected};

use super::node::Node;
use crate::formats::text::{Span, expected_one_of, quoted};
use crate::model::{Diagnostic, likely_slip};

/// Why a value does not fit its type. It is boxed, since every derived visitor passes it on.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub(super) struct Problem(Box<Details>);

#[derive(Debug)]
struct Details {
    message: String,
    /// Set by the innermost value that the problem passes on its way out.
    span: Option<Span>,
    unknown_key: Option<String>,
}

impl Problem {
    fn new(message: String) -> Self {
        Self(Box::new(Details { message, span: None, unknown_key: None }))
    }

    /// Blames this node, unless one inside it has been blamed.
    #[inline(never)]
    pub fn within(mut self, node: Node<'_>) -> Self {
        let Details { message, span, unknown_key } = &mut *self.0;
        if span.is_none() {
            let unknown = unknown_key.as_deref().and_then(|key| node.value.as_table()?.get(key));
            *span = Some(unknown.map_or_else(|| node.span(), |(key, _)| key.span.get()));
            if let Some(key) = node.key {
                *message = format!("{}: {message}", quoted(key));
            }
        }
        self
    }

    pub fn into_diagnostic(self, node: Node<'_>) -> Box<Diagnostic> {
        let Details { message, span, .. } = *self.within(node).0;
        Box::new(node.source.diagnostic(span.unwrap_or_default(), message))
    }
}

impl de::Error for Problem {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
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
        let mut problem = Self::new(message);
        problem.0.unknown_key = Some(key.into());
        problem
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
