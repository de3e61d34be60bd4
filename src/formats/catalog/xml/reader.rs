//! The context for reading one entry: its file, the constants, and where messages go.

use std::collections::HashMap;
use std::fmt::Display;

use super::element::Field;
use crate::formats::catalog::definition::Location;
use crate::formats::catalog::report::Report;
use crate::formats::text::{Source, Span, quoted};
use crate::model::nearest_name;

/// The text of each `<const>`, by its id, `$` included.
pub(super) type Constants = HashMap<String, String>;

pub(super) struct Reader<'a, 's> {
    pub source: &'s Source,
    pub constants: &'a Constants,
    pub report: &'a mut Report,
    /// The entry's id, which the class defaults lack.
    pub mover: Option<&'a str>,
    /// The entry's first error.
    pub problem: Option<String>,
}

impl<'s> Reader<'_, 's> {
    pub(super) fn location(&self, span: Span) -> Location<'s> {
        Location { source: self.source, span }
    }

    /// Reports an error that breaks the entry.
    pub(super) fn fail(&mut self, span: Span, message: impl Display) {
        let (location, mover) = (self.location(span), self.mover);
        let error = || location.diagnostic(mover, message);
        match self.problem {
            None => self.problem = Some(self.report.fail(error())),
            Some(_) => self.report.errors.add(error),
        }
    }

    /// Whether the entry is broken, and there is no room to list more of its errors.
    pub(super) fn has_given_up(&self) -> bool {
        self.problem.is_some() && self.report.errors.is_full()
    }

    pub(super) fn warn(&mut self, span: Span, message: impl Display) {
        let (location, mover) = (self.location(span), self.mover);
        self.report.warnings.add(|| location.diagnostic(mover, message));
    }

    /// Warns of a field that is not one of `known`.
    pub(super) fn ignore<'k>(&mut self, field: &Field<'_>, known: impl Iterator<Item = &'k str>) {
        let (location, mover) = (self.location(field.name_span()), self.mover);
        self.report.warnings.add(|| {
            let hint = nearest_name(field.name, known)
                .map_or_else(String::new, |nearest| format!("; did you mean `{nearest}`?"));
            let name = quoted(field.name);
            location.diagnostic(
                mover,
                format_args!("{name} is unknown or not simulated, so it is ignored{hint}"),
            )
        });
    }
}
