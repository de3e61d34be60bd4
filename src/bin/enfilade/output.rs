//! Standard output, and files that are written whole or not at all.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tempfile::NamedTempFile;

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

/// A reader that has seen enough, as `head` soon has, is no failure, but ends a watch.
fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            interrupt::press();
            Ok(())
        }
        result => result.context("cannot write to standard output"),
    }
}

/// A user's name for something, with no character that could drive a terminal.
pub fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{FFFD}")
}

pub fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    path_ending_in("svg", text).ok_or("the picture is SVG, so its name must end in .svg")
}

pub fn csv_path(text: &str) -> Result<PathBuf, &'static str> {
    path_ending_in("csv", text).ok_or("the table is CSV, so its name must end in .csv")
}

/// Insisting on the extension keeps a slip of the hand from replacing a catalog.
fn path_ending_in(extension: &str, text: &str) -> Option<PathBuf> {
    let path = PathBuf::from(text);
    path.extension()?.eq_ignore_ascii_case(extension).then_some(path)
}

/// Prints the text, or writes it to a file if one is named.
pub fn print_or_write(text: &str, path: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return print(text) };
    OutputFile::create(path)?.commit_with(text.as_bytes())
}

/// A file that takes the place of any earlier one only when it is committed.
pub struct OutputFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl OutputFile {
    /// Fails now, before any long work, if the file could not be written.
    pub fn create(path: &Path) -> Result<Self> {
        // An earlier file may be behind a link, which should stay one.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let earlier = fs::metadata(&target).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            bail!("{}: it is not an ordinary file", cannot_write(path));
        }
        let folder = folder_of(&target);
        if !folder.is_dir() {
            bail!("{}: there is no folder {}", cannot_write(path), folder.display());
        }
        // Opened as any new file is, since a temporary one would be private to its owner.
        let draft = tempfile::Builder::new()
            .prefix(".enfilade-")
            .make_in(folder, |draft| fs::File::create_new(draft))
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

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// The same for two paths that lead to one file, whether or not it is there yet.
pub fn identity(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
