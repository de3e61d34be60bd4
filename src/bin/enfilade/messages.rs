//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use enfilade::{Diagnostic, Error};

/// A failure whose reasons have been shown already.
#[derive(Debug, thiserror::Error)]
#[error("the reasons are above")]
pub struct Reported;

/// Flags that conflict in a way that the parser of arguments cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUsage(pub &'static str);

/// Says why the command failed.
pub fn fail(failure: &anyhow::Error) -> ExitCode {
    if let Some(Error::File { diagnostics, .. }) = failure.downcast_ref() {
        errors(diagnostics);
    } else if !failure.is::<Reported>() {
        show(Group::with_title(Level::ERROR.primary_title(format!("{failure:#}"))));
    }
    if failure.is::<BadUsage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

pub fn warn(message: impl Display) {
    show(Group::with_title(Level::WARNING.primary_title(message.to_string())));
}

pub fn errors<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    diagnostics.into_iter().for_each(|diagnostic| show(located(Level::ERROR, diagnostic)));
}

pub fn warnings<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    diagnostics.into_iter().for_each(|diagnostic| show(located(Level::WARNING, diagnostic)));
}

fn located<'a>(level: Level<'a>, diagnostic: &'a Diagnostic) -> Group<'a> {
    let Diagnostic { file, line, mover, message, excerpt, highlight, .. } = diagnostic;
    let title = level.primary_title(match mover {
        Some(mover) => format!("mover `{mover}`: {message}"),
        None => message.clone(),
    });
    match *line {
        Some(line) if !excerpt.is_empty() => {
            let mark = AnnotationKind::Primary.span(highlight.clone());
            title.element(Snippet::source(excerpt).path(file).line_start(line).annotation(mark))
        }
        Some(line) => title.element(Origin::path(file).line(line)),
        None => title.element(Origin::path(file)),
    }
}

fn show(group: Group<'_>) {
    // If standard error is closed, there is no one left to tell.
    let _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}
