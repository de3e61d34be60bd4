//! Reading files that are to be layered.

use std::path::Path;

use crate::formats::text::Source;
use crate::model::{Diagnostic, Result};

/// The most text in a stack of files. Each is held until all are layered.
const STACK_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(crate) struct StackReader {
    bytes_read: usize,
}

impl StackReader {
    pub(crate) fn read(&mut self, path: &Path) -> Result<Source> {
        let source = Source::read(path)?;
        self.bytes_read += source.text().len();
        if self.bytes_read <= STACK_BYTES {
            return Ok(source);
        }
        let limit = STACK_BYTES >> 20;
        let message = format_args!("the catalogs come to more than the limit of {limit} MiB");
        Err(Diagnostic::of_file(source.name(), message).into())
    }
}
