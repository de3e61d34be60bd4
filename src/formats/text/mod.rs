//! Text files as people save them, and messages that point into them.

mod decode;
mod source;
mod words;

pub(crate) use source::{Source, Span};
pub(crate) use words::{expected_one_of, quoted, same_word};
