//! Refusing the records of a save.

use std::fmt::Display;

use super::{Error, Result, SaveFault};

#[cold]
pub(crate) fn malformed(problem: impl Display) -> Error {
    SaveFault::Malformed(problem.to_string()).into()
}

/// Refuses a record of which something is not true.
#[inline]
pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(malformed(otherwise)) }
}

/// Says which record an error is about, and makes it the save's fault.
pub(crate) fn in_record<T>(record: impl Display, result: Result<T>) -> Result<T> {
    result.map_err(|error| match error {
        Error::Save(SaveFault::Malformed(problem)) => {
            malformed(format_args!("{record}: {problem}"))
        }
        Error::Save(_) => error,
        _ => malformed(format_args!("{record}: {error}")),
    })
}
