//! Movers from files: catalog XML and the project's own TOML, layered in order.

mod definition;
mod layers;
mod mover_file;
mod report;
mod stack;
mod xml;

use std::path::Path;

pub(crate) use self::layers::Layers;
pub(crate) use self::stack::StackReader;
pub(crate) use self::xml::missile_default;
use super::text::Source;
use crate::model::{Diagnostic, Movers, Result};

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

/// The movers of a stack of files, with all that is wrong or odd in them.
///
/// ```
/// let xml = r#"
///     <Catalog>
///         <CMoverMissile id="Dart" parent="MissileDefault">
///             <MotionPhases index="0" MaxSpeed="30"/>
///         </CMoverMissile>
///         <CMoverMissile id="Dud" parent="Missing"/>
///     </Catalog>"#;
/// let catalog = enfilade::Catalog::parse([("darts.xml", xml)])?;
/// assert_eq!(catalog.names(), ["Dart", "Dud"]);
/// assert!(catalog.movers().id("Dart").is_ok());
/// assert_eq!(catalog.errors()[0].line, Some(6));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Catalog {
    movers: Movers,
    names: Vec<String>,
    names_in_last_file: Vec<String>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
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
        let mut layers = Layers::default();
        sources.iter().try_for_each(|source| layers.add_file(source))?;
        Ok(layers.finish())
    }

    /// The movers that can be flown, in the order in which the files first name them.
    ///
    /// After any XML file there is always a `MissileDefault`: if no file defines it, the built-in
    /// one comes last.
    pub fn movers(&self) -> &Movers {
        &self.movers
    }

    /// As [`Self::movers`], to hand to a world.
    pub fn into_movers(self) -> Movers {
        self.movers
    }

    /// Every mover that the files define, broken or not, in the order in which they first do.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every mover that the last file defines or patches, broken or not, in that file's order.
    pub fn names_in_last_file(&self) -> &[String] {
        &self.names_in_last_file
    }

    /// Why each broken mover cannot be flown, in the order of files and lines.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// What was ignored, or is unlikely to be what the designer meant, in the same order.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// For a scenario, whose scripts' warnings are reported with its movers'.
    pub(crate) fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }
}
