//! A cursor into a parsed file.

use std::fmt::Display;

use super::tree::{Key, Table, Value};
use crate::formats::text::{Source, Span};
use crate::model::Diagnostic;

/// A value in a [`Document`](super::Document), which knows where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(super) source: &'a Source,
    /// The key of the value, or of the list that holds it.
    pub(super) key: Option<&'a str>,
    pub(super) value: &'a Value,
}

impl<'a> Node<'a> {
    /// The value of a key, if this is a table that has it.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        self.value.as_table()?.get(key).map(|entry| self.child(entry))
    }

    pub(super) fn child(self, (key, value): &'a (Key, Value)) -> Self {
        Self { key: Some(&key.name), value, ..self }
    }

    /// The keys, if this is a table.
    pub(crate) fn keys(self) -> impl Iterator<Item = &'a str> {
        self.value.as_table().into_iter().flat_map(Table::entries).map(|(key, _)| &*key.name)
    }

    /// The items, if this is a list.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        self.value.as_list().unwrap_or_default().iter().map(move |value| Self { value, ..self })
    }

    /// One item, if this is a list that has it.
    pub(crate) fn item(self, index: usize) -> Option<Self> {
        self.value.as_list()?.get(index).map(|value| Self { value, ..self })
    }

    pub(crate) fn is_list(self) -> bool {
        self.value.as_list().is_some()
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        self.value.as_str()
    }

    pub(crate) fn span(self) -> Span {
        self.value.span.get()
    }

    /// A message that points at the value.
    pub(crate) fn diagnostic(self, message: impl Display) -> Diagnostic {
        self.source.diagnostic(self.span(), message)
    }
}
