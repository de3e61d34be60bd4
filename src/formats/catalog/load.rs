//! Loading a stack of files, from disk or from memory.

use std::path::Path;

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
    /// Reads files in order. A file is XML or TOML by its extension, or else by its content.
    ///
    /// # Errors
    ///
    /// As for [`load_movers`].
    pub fn load(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        let mut stack = StackReader::default();
        let sources = paths.into_iter().map(|path| stack.read(path.as_ref()));
        Self::layer(&sources.collect::<Result<Vec<_>>>()?)
    }

    /// As [`Self::load`], for files in memory. Each is a name for messages, and its text.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if a text is beyond a limit, or is not well-formed.
    pub fn parse<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let sources = files.into_iter().map(|(name, text)| Source::new(name, text));
        Self::layer(&sources.collect::<Result<Vec<_>>>()?)
    }

    fn layer(sources: &[Source]) -> Result<Self> {
        let _mode = DefaultFloatMode::enter();
        let mut layers = Layers::default();
        sources.iter().try_for_each(|source| layers.add_file(source))?;
        Ok(layers.finish())
    }
}
