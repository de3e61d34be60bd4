//! The project's TOML files: any serde type from text, with errors that point at the line.

mod de;
mod embedded;
mod overrides;
mod write;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::text::{Source, Span};
use crate::model::{Diagnostic, Result, likely_slip};

pub(crate) use write::write_section;

/// The parser takes hundreds of bytes for some tokens, so the file's size alone is no bound.
const TOKENS: usize = 4_000_000;

/// A parsed TOML file.
pub(crate) struct Document<'a> {
    source: &'a Source,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    /// Parses a file whose `version` key must be this number.
    ///
    /// The version is checked before all else, since a later one explains any other error.
    pub(crate) fn parse(source: &'a Source, version: u32) -> Result<Self> {
        if toml_parser::Source::new(source.text()).lex().nth(TOKENS).is_some() {
            let message = format!("the file has more than the limit of {TOKENS} TOML tokens");
            return Err(Diagnostic::of_file(source.name(), message).into());
        }
        let table = DeTable::parse(source.text()).map_err(|error| syntax_error(source, &error))?;
        let mut root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        overrides::check_bulk(source)?;
        for (key, value, span) in source.overrides() {
            overrides::apply(root.get_mut(), key, value, &span)
                .map_err(|problem| source.diagnostic(span, problem))?;
        }
        let document = Self { source, root };
        document.check_version(version)?;
        Ok(document)
    }

    fn check_version(&self, expected: u32) -> Result<()> {
        let root = self.root();
        let Some(version) = root.get("version") else {
            let message =
                format!("`version` is missing; start the file with `version = {expected}`");
            return Err(root.diagnostic(message).into());
        };
        let found: f64 = version.read().map_err(|error| *error)?;
        if found == f64::from(expected) {
            return Ok(());
        }
        let message = format!("`version` is {found}; this release reads version {expected}");
        Err(version.diagnostic(message).into())
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { source: self.source, key: None, value: &self.root }
    }
}

fn syntax_error(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let span = error.span().unwrap_or_else(|| source.end());
    let cause = format_args!("this is not valid TOML: {}", error.message());
    let mut diagnostic = source.diagnostic(span, cause);
    diagnostic.message += likely_slip(&diagnostic.excerpt);
    if diagnostic.excerpt.contains('\\') && diagnostic.excerpt.contains('"') {
        diagnostic.message += "; a path with backslashes goes in single quotes";
    }
    diagnostic
}

/// A value in a [`Document`], which knows where it is written.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    source: &'a Source,
    /// The key of the value, or of the list that holds it.
    key: Option<&'a str>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    /// The value as a serde type.
    ///
    /// An enum's variants match in any case, with or without underscores. A misspelt variant, or
    /// a misspelt key under `deny_unknown_fields`, gets the nearest name. Enums should be
    /// externally tagged and structs not flattened: serde buffers the others, which loses both the
    /// exact line and the loose matching.
    pub(crate) fn read<T: DeserializeOwned>(self) -> Result<T, Box<Diagnostic>> {
        T::deserialize(self).map_err(|problem| Box::new(problem.into_diagnostic(self)))
    }

    /// The value of a key, if this is a table that has it.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        let (key, value) = self.value.get_ref().as_table()?.get_key_value(key)?;
        Some(Self { key: Some(key.get_ref()), value, ..self })
    }

    /// The keys, if this is a table.
    pub(crate) fn keys(self) -> impl Iterator<Item = &'a str> {
        let keys = self.value.get_ref().as_table().into_iter().flat_map(DeTable::keys);
        keys.map(|key| key.get_ref().as_ref())
    }

    /// The items, if this is a list.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.get_ref().as_array().into_iter().flat_map(|list| list.iter());
        items.map(move |value| Self { value, ..self })
    }

    /// One item, if this is a list that has it.
    pub(crate) fn item(self, index: usize) -> Option<Self> {
        self.value.get_ref().as_array()?.get(index).map(|value| Self { value, ..self })
    }

    pub(crate) fn is_list(self) -> bool {
        self.value.get_ref().is_array()
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub(crate) fn span(self) -> Span {
        self.value.span()
    }

    /// A message that points at the value.
    pub(crate) fn diagnostic(self, message: impl std::fmt::Display) -> Diagnostic {
        self.source.diagnostic(self.span(), message)
    }
}
