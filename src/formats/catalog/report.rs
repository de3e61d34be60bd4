//! Errors and warnings, as they are gathered.

use crate::model::Diagnostic;

/// The most errors, and the most warnings, that are listed.
const LISTED: usize = 10_000;

#[derive(Default)]
pub(super) struct Report {
    pub errors: Listing,
    pub warnings: Listing,
}

impl Report {
    /// Lists an error, and gives the text to tell whoever asks for its mover.
    pub(super) fn fail(&mut self, error: Diagnostic) -> String {
        let problem = format!("{} ({})", error.message, error.place());
        self.errors.add(|| error);
        problem
    }
}

/// Diagnostics of one severity, of which a hostile file cannot make too many.
#[derive(Default)]
pub(super) struct Listing {
    listed: Vec<Diagnostic>,
    unlisted: usize,
}

impl Listing {
    /// Counts a diagnostic, and makes it if there is room.
    pub(super) fn add(&mut self, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.is_full() {
            self.unlisted += 1;
        } else {
            self.listed.push(diagnostic());
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.listed.len() == LISTED
    }

    pub(super) fn len(&self) -> usize {
        self.listed.len() + self.unlisted
    }

    /// The diagnostics in the order of `files`, and then of lines.
    pub(super) fn into_sorted(self, files: &[&str]) -> Vec<Diagnostic> {
        let Self { mut listed, unlisted } = self;
        listed.sort_by_cached_key(|diagnostic| {
            let file = files.iter().position(|file| *file == diagnostic.file);
            (file, diagnostic.line, diagnostic.column)
        });
        if let Some(file) = files.last().filter(|_| unlisted > 0) {
            listed.push(Diagnostic::of_file(
                file,
                format_args!("at least {unlisted} more are not listed"),
            ));
        }
        listed
    }
}
