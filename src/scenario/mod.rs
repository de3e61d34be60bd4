//! Scenarios: a world and all that happens in it, described in TOML.
//!
//! A [`Scenario`] is only text. Starting it checks each table against the limits and turns it into
//! a [`scene::Scene`], which never changes. A [`Simulation`] plays that scene into a world.
//!
//! Each kind of table has a file here, with its keys, its checks and what it does.

mod arms;
mod basin;
mod command;
mod draw;
mod footprint;
mod group;
mod ice;
mod inputs;
mod intake;
mod launcher;
mod lod;
mod members;
mod mirror;
mod number_or;
mod order;
mod paint;
mod place;
mod rehearsal;
mod roll;
mod saved;
mod scene;
#[cfg(test)]
mod schema;
mod simulation;
mod site;
mod stage;
mod state;
mod stress;
mod sweep;
mod terrain;

use std::fmt;
use std::path::{Path, PathBuf};

use scene::Scene;
pub use simulation::{RunSettings, Simulation, SimulationCheckpoint};
use site::Scale;
pub use stress::Stress;
pub use sweep::{FlightSeconds, Sweep, SweepRow};

use crate::control::Controller;
use crate::formats::{Catalog, Document, Source, expected_one_of};
use crate::lanes::DefaultFloatMode;
use crate::model::{Diagnostic, Movers, Result};
use crate::space::Terrain;
use crate::world::WorldBuilder;

const VERSION: u32 = 1;

const BUILTIN: [(&str, &str); 7] = [
    ("battle", include_str!("../../fixtures/scenes/battle.toml")),
    ("missile-storm", include_str!("../../fixtures/scenes/missile-storm.toml")),
    ("ice-rink", include_str!("../../fixtures/scenes/ice-rink.toml")),
    ("crowd", include_str!("../../fixtures/scenes/crowd.toml")),
    ("platforms", include_str!("../../fixtures/scenes/platforms.toml")),
    ("patrol", include_str!("../../fixtures/scenes/patrol.toml")),
    ("vines", include_str!("../../fixtures/scenes/vines.toml")),
];

/// The description of a world and of all that happens in it: terrain, movers, units, launchers,
/// the stage and timed commands.
///
/// Reading one checks only that it is TOML of a known version, since overrides may yet change it.
/// [`Self::check`] and [`Self::start`] check the rest.
///
/// ```
/// use enfilade::{RunSettings, Scenario};
///
/// let scenario = Scenario::builtin("missile-storm")?.scale(0.01)?.set("ticks", "20")?;
/// let mut simulation = scenario.start(&RunSettings::new().seed(3))?;
/// while simulation.tick() < simulation.last_tick() {
///     simulation.step()?;
/// }
/// assert_eq!(simulation.world().stats().missile_steps, 20 * 500);
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scenario {
    source: Source,
    /// What its paths are relative to.
    folder: PathBuf,
    scale: Scale,
    /// Given by code, in place of what the text would name.
    movers: Option<Movers>,
    terrain: Option<Terrain>,
    /// It holds the host's controllers, and nothing else.
    base: WorldBuilder,
    has_only_movers: bool,
}

impl Scenario {
    /// Reads a file. The paths in it are relative to its folder.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if it cannot be read, is not TOML, or is of another
    /// version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(Source::read(path)?, path.parent().unwrap_or(path).into())
    }

    /// Takes text, which messages call `name`. The paths in it are relative to the current folder.
    ///
    /// # Errors
    ///
    /// As for [`Self::load`].
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        Self::new(Source::new(name, text)?, PathBuf::new())
    }

    /// One of the scenes that are compiled into the library.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File), with the nearest name, if there is none of this name.
    pub fn builtin(name: &str) -> Result<Self> {
        let Some((_, text)) = BUILTIN.iter().find(|(known, _)| *known == name) else {
            let expected = expected_one_of(name, &BUILTIN.map(|(known, _)| known));
            let message = format_args!("there is no built-in scene of this name; {expected}");
            return Err(Diagnostic::of_file(name, message).into());
        };
        Self::parse(name, text)
    }

    /// The names that [`Self::builtin`] takes.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        BUILTIN.into_iter().map(|(name, _)| name)
    }

    /// The JSON Schema of scenario files, for editors.
    pub fn json_schema() -> &'static str {
        include_str!("../../docs/scenario.schema.json")
    }

    fn new(source: Source, folder: PathBuf) -> Result<Self> {
        let base = WorldBuilder::default();
        Self {
            source,
            folder,
            scale: Scale::ONE,
            movers: None,
            terrain: None,
            base,
            has_only_movers: false,
        }
        .if_well_formed()
    }

    fn overrides(&self) -> Vec<(String, String)> {
        self.source.overrides().map(|(key, value, _)| (key.into(), value.into())).collect()
    }

    fn if_well_formed(self) -> Result<Self> {
        let document = Document::parse(&self.source, VERSION)?;
        let has_only_movers =
            document.root().keys().all(|key| ["version", "movers"].contains(&key));
        drop(document);
        Ok(Self { has_only_movers, ..self })
    }

    /// Overrides a key by its dotted path, such as `launchers.storm.keep`. In a list, a part of the
    /// path is an item's `name` or its index from 0.
    ///
    /// The value is TOML, but text needs no quotes. An empty one removes the key.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if the path leads nowhere, or the value is malformed.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.source.add_override(key, value);
        self.if_well_formed()
    }

    /// Multiplies the counts of units and missiles, and the area, so that density stays the same.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidValue`](crate::Error::InvalidValue) unless the product of all factors given
    /// is from a millionth to a million.
    pub fn scale(self, factor: f64) -> Result<Self> {
        Ok(Self { scale: self.scale.times(factor)?, ..self })
    }

    /// Registers a kind of controller, which groups and commands can then name.
    pub fn controller(self, controller: impl Controller) -> Self {
        Self { base: self.base.controller(controller), ..self }
    }

    /// The text as it was read, without overrides.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// Whether it holds nothing but movers, and so is a mover file too.
    pub fn has_only_movers(&self) -> bool {
        self.has_only_movers
    }

    /// The catalogs, images and scripts that it reads when it is checked or started, each once. None
    /// is opened here, and its own file is not among them.
    ///
    /// # Errors
    ///
    /// As for [`Self::set`].
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let document = Document::parse(&self.source, VERSION)?;
        Ok(inputs::named_files(document.root(), &self.folder))
    }

    /// Checks everything, and the files that it names, without running it. Gives the movers of its
    /// catalogs and its own, with their errors and warnings, and its scripts' warnings too.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) with the place of the first fault. A broken mover in a
    /// catalog is one only if a launcher names it.
    pub fn check(&self) -> Result<Catalog> {
        let _mode = DefaultFloatMode::enter();
        Scene::compile(self).map(|(_, catalog)| catalog)
    }

    /// Builds the world and runs the warm-up, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`Self::check`] and [`WorldBuilder::build`](crate::WorldBuilder::build).
    pub fn start(&self, settings: &RunSettings) -> Result<Simulation> {
        let _mode = DefaultFloatMode::enter();
        Simulation::start(Scene::compile(self)?.0, settings)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario").field("name", &self.source.name()).finish_non_exhaustive()
    }
}
