//! Loading a stack of files, from disk or from memory.

use std::path::{Path, PathBuf};

use super::contents::Catalog;
use super::layers::Layers;
use super::stack::StackReader;
use crate::formats::text::Source;
use crate::lanes::DefaultFloatMode;
use crate::model::{Movers, Result};

/// Reads the movers of catalog XML and mover TOML files, each layered on those before it.
///
/// A mover that is wrong does not fail the load: asking for it by name gives the reason. Use
/// [`Catalog`] to see every error and warning.
///
/// # Errors
///
/// [`Error::File`](crate::Error::File) if a file cannot be read, is beyond a limit, or is not
/// well-formed.
pub fn load_movers(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Movers> {
    Catalog::load(paths).map(Catalog::into_movers)
}

impl Catalog {
    /// Reads files and mods' folders in order, with what they include. A file is XML or TOML by its extension, or else
    /// by its content.
    ///
    /// # Errors
    ///
    /// As for [`load_movers`].
    pub fn load(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let mut stack = StackReader::default();
        let sources = paths.into_iter().map(|path| stack.read(path.as_ref()));
        let catalog = Self::layer(&sources.collect::<Result<Vec<_>>>()?)?;
        Ok(Self { paths: stack.paths, ..catalog })
    }

    /// The files that [`Self::load`] would read, as far as it would get. What is neither a folder nor an ordinary
    /// file is not opened.
    pub fn files(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
        let mut stack = StackReader::default();
        for path in paths {
            match path.as_ref() {
                path if path.is_dir() || path.is_file() => _ = stack.read(path),
                path => stack.paths.push(path.into()),
            }
        }
        stack.paths
    }

    /// As [`Self::load`], for files in memory. Each is a name for messages, and its text.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if a text is beyond a limit, or is not well-formed.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let sources = files.into_iter().map(|(name, text)| Ok(vec![Source::new(name, text)?]));
        Self::layer(&sources.collect::<Result<Vec<_>>>()?)
    }

    pub(crate) fn layer(mods: &[Vec<Source>]) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        let mut layers = Layers::default();
        mods.iter().try_for_each(|sources| layers.add_files(sources))?;
        Ok(layers.finish())
    }
}
