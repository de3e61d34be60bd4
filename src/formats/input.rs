//! Reading a file of bounded size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::model::{Diagnostic, Error, Result};

/// The bytes of a file, unless there are more than `limit` of them.
pub(crate) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |error| unreadable(path, error);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    check_size(path.display(), size, limit)?;
    // A pipe claims a size of 0, so the read has its own bound.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(path.display(), bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(file: impl std::fmt::Display, size: u64, limit: usize) -> Result<()> {
    if size <= limit as u64 {
        return Ok(());
    }
    let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
    Err(Diagnostic::of_file(file, message).into())
}

pub(crate) fn unreadable(path: &Path, error: io::Error) -> Error {
    Diagnostic::of_file(path.display(), format_args!("cannot read the file: {error}")).into()
}
