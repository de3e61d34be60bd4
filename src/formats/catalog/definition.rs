//! What a reader makes of one mover.

use std::fmt::Display;

use crate::formats::text::{Source, Span};
use crate::model::mover::Part;
use crate::model::{Diagnostic, Mover, Result};

/// The most movers in a stack of files. A short entry can copy a large parent, so the size of the
/// files is no bound on memory.
const MOVERS: usize = 100_000;

pub(super) enum Definition<'s> {
    Sound(Mover, Locations<'s>),
    /// Why it cannot be flown, which has been reported.
    Broken(String),
}

/// Where something is written.
#[derive(Clone)]
pub(super) struct Location<'s> {
    pub source: &'s Source,
    pub span: Span,
}

impl Location<'_> {
    pub(super) fn diagnostic(&self, mover: Option<&str>, message: impl Display) -> Diagnostic {
        self.source.diagnostic(self.span.clone(), message).about(mover)
    }
}

/// Where the parts of a mover are written.
pub(super) struct Locations<'s> {
    pub whole: Location<'s>,
    pub phases: Vec<Location<'s>>,
    pub overlays: Vec<Location<'s>>,
}

impl<'s> Locations<'s> {
    pub(super) fn of(&self, part: Part) -> &Location<'s> {
        let location = match part {
            Part::Whole => None,
            Part::Phase(index) => self.phases.get(index),
            Part::Overlay(index) => self.overlays.get(index),
        };
        location.unwrap_or(&self.whole)
    }
}

/// Refuses the file that brings the number of movers above the limit.
pub(super) fn check_count(source: &Source, movers: usize) -> Result<()> {
    if movers <= MOVERS {
        return Ok(());
    }
    let message = format!("there are more movers than the limit of {MOVERS}");
    Err(Diagnostic::of_file(source.name(), message).into())
}
