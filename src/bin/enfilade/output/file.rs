//! Files that are written whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::rule::{Target, cannot_write, folder_of};
use super::stdout::print;
use crate::interrupt;

/// Prints the text, or writes it to a file if one is named.
pub fn print_or_write(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return print(text) };
    OutputFile::create(path)?.commit_with(text.as_bytes())
}

/// A file that replaces any earlier one only when it is committed.
pub struct OutputFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl OutputFile {
    /// The path must have passed [`check`](super::rule::check).
    pub fn create(path: &Path) -> Result<Self> {
        // A signal that ended the program now would leave the draft behind.
        interrupt::listen()?;
        let Target { path: target, earlier } = Target::of(path)?;
        // Opened as any new file is, since a temporary one would be private to its owner.
        let draft = tempfile::Builder::new()
            .prefix(".enfilade-")
            .make_in(folder_of(&target), |draft| fs::File::create_new(draft))
            .with_context(|| cannot_write(path))?;
        if let Some(earlier) = earlier {
            draft
                .as_file()
                .set_permissions(earlier.permissions())
                .with_context(|| cannot_write(path))?;
        }
        Ok(Self { path: target, draft: BufWriter::with_capacity(1 << 16, draft) })
    }

    pub fn commit_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        let Self { path, draft } = self;
        let finish = || -> io::Result<()> {
            let draft = draft.into_inner()?;
            draft.as_file().sync_all()?;
            draft.persist(&path)?;
            // The new name outlasts a power cut only once its folder is written too. Not every
            // system can sync a folder, and the file is whole either way.
            _ = fs::File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
            Ok(())
        };
        finish().with_context(|| cannot_write(&path))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {}", cannot_write(&self.path), error.kind()))
    }
}

impl Write for OutputFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush().map_err(|error| self.named(error))
    }
}
