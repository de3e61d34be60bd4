//! A parsed file, with its version checked and its overrides applied.

use std::sync::Arc;

use super::node::Node;
use super::overrides;
use super::parse::{self, Fault};
use super::tree::Value;
use crate::formats::text::Source;
use crate::lanes::DefaultFloatMode;
use crate::model::{Diagnostic, Result, likely_slip};

/// A parsed TOML file. Clones share the text and the tree.
#[derive(Clone)]
pub(crate) struct Document {
    source: Source,
    version: u32,
    root: Arc<Value>,
}

impl Document {
    /// Parses a file whose `version` key must be this number.
    ///
    /// The version is checked before all else, since a later one explains any other error.
    pub(crate) fn parse(source: &Source, version: u32) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        let root = parse::document(source.text()).map_err(|fault| diagnostic(source, &fault))?;
        let mut document = Self { source: source.clone(), version, root: root.into() };
        document.apply_overrides(0)?;
        Ok(document)
    }

    /// Overrides a dotted key. After an error the document is not to be used.
    pub(crate) fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        let applied = self.source.overrides().count();
        self.source.add_override(key, value);
        self.apply_overrides(applied)
    }

    /// Notes an override that is for something else which the file names.
    pub(crate) fn defer(&mut self, key: &str, value: &str) -> Result<()> {
        self.source.add_override(key, value);
        overrides::check_limits(&self.source)
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node { source: &self.source, key: None, value: &self.root }
    }

    fn apply_overrides(&mut self, applied: usize) -> Result<()> {
        overrides::check_limits(&self.source)?;
        for (key, value, span) in self.source.overrides().skip(applied) {
            overrides::apply(Arc::make_mut(&mut self.root), key, value, span.clone())
                .map_err(|problem| self.source.diagnostic(span, problem))?;
        }
        self.check_version()
    }

    fn check_version(&self) -> Result<()> {
        let (root, expected) = (self.root(), self.version);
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
}

fn diagnostic(source: &Source, fault: &Fault) -> Diagnostic {
    if let Fault::TooMany(..) = fault {
        return Diagnostic::of_file(source.name(), fault.message());
    }
    let span = fault.span().unwrap_or_else(|| source.end());
    let mut diagnostic = source.diagnostic(span, fault.message());
    diagnostic.message += likely_slip(&diagnostic.excerpt);
    if diagnostic.excerpt.starts_with("```") {
        diagnostic.message += "; remove the Markdown code fence";
    }
    if diagnostic.excerpt.contains('\\') && diagnostic.excerpt.contains('"') {
        diagnostic.message += "; a path with backslashes goes in single quotes";
    }
    diagnostic
}
