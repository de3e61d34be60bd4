//! What loading a stack of files gives.

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexSet;

use super::tables::{TableSources, Tables};
use super::xml::MISSILE_DEFAULT;
use crate::formats::text::{Source, Span};
use crate::model::{Diagnostic, Movers, Result};

/// The movers and the [unit types](Self::unit_types) of a stack of files, with all that is wrong or odd in them.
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
    pub(super) movers: Movers,
    pub(super) names: Vec<String>,
    pub(super) names_in_last_file: Vec<String>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) sources: TableSources,
    pub(super) paths: Vec<PathBuf>,
    pub(super) places: Places,
}

/// Where each mover is written.
#[derive(Clone, Default)]
pub(super) struct Places(pub HashMap<String, (Arc<Source>, Span)>);

impl fmt::Debug for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Places").finish_non_exhaustive()
    }
}

impl Catalog {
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

    /// Every mover that the last file or mod defines or patches, broken or not, in its order.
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

    /// A message that points at where a sound mover is written, if a file defines it.
    pub fn diagnostic(&self, mover: &str, message: impl Display) -> Option<Diagnostic> {
        let (source, span) = self.places.0.get(mover)?;
        Some(source.diagnostic(span.clone(), message).about(Some(mover)))
    }

    /// The files that [`Self::load`] read.
    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(crate) fn tables(&self) -> Result<&Tables> {
        self.sources.tables(&self.movers)
    }

    /// Lays a scenario's own movers over these.
    pub(crate) fn add_movers(&mut self, own: Self) {
        let mut names = IndexSet::<String>::from_iter(std::mem::take(&mut self.names));
        names.extend(own.names.iter().cloned());
        let mut movers = Movers::new();
        for name in &names {
            let from = if own.movers.id_of(name).is_some() { &own.movers } else { &self.movers };
            movers.copy_from(from, name);
        }
        if !names.contains(MISSILE_DEFAULT) {
            movers.copy_from(&self.movers, MISSILE_DEFAULT);
        }
        let is_replaced = |it: &Diagnostic| {
            it.mover.as_ref().is_some_and(|name| own.movers.id_of(name).is_some())
        };
        self.warnings.retain(|warning| !is_replaced(warning));
        self.warnings.extend(own.warnings);
        self.places.0.extend(own.places.0);
        (self.movers, self.names, self.names_in_last_file) =
            (movers, names.into_iter().collect(), own.names);
    }

    /// For a scenario, whose scripts' warnings are reported with its movers'.
    pub(crate) fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        self.warnings.extend(warnings);
    }
}
