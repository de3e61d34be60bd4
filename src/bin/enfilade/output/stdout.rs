//! Standard output.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::interrupt;

pub fn print(text: impl Display) -> Result<()> {
    to_stdout(|out| write!(out, "{text}"))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    to_stdout(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

/// The keys of some objects, in one.
pub fn merged(objects: impl IntoIterator<Item = Value>) -> Map<String, Value> {
    objects
        .into_iter()
        .filter_map(|it| if let Value::Object(keys) = it { Some(keys) } else { None })
        .flatten()
        .collect()
}

/// A closed pipe or terminal is no failure, but ends a watch.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if is_closed(&error) => {
            interrupt::request();
            Ok(())
        }
        result => result.context("cannot write to standard output"),
    }
}

fn is_closed(error: &io::Error) -> bool {
    /// What a terminal gives once it has hung up. It has no `ErrorKind`.
    const EIO: i32 = 5;
    let has_hung_up = cfg!(unix) && error.raw_os_error() == Some(EIO) && interrupt::is_requested();
    has_hung_up || error.kind() == io::ErrorKind::BrokenPipe
}

/// A user's name for something, with no character that could drive a terminal.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{FFFD}")
}
