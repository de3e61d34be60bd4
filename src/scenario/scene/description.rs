//! A scenario as text, before anything but its syntax is checked.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;

use crate::formats::{Document, Node, Source, TABLE_LISTS, expected_one_of};
use crate::scenario::read::{Scale, VERSION, named_catalogs, named_files};
use crate::{Catalog, Controller, Diagnostic, Movers, Result, Terrain, WorldBuilder};

const BUILTIN: [(&str, &str); 9] = [
    ("battle", include_str!("../../../fixtures/scenes/battle.toml")),
    ("squads", include_str!("../../../fixtures/scenes/squads.toml")),
    ("missile-storm", include_str!("../../../fixtures/scenes/missile-storm.toml")),
    ("ice-rink", include_str!("../../../fixtures/scenes/ice-rink.toml")),
    ("crowd", include_str!("../../../fixtures/scenes/crowd.toml")),
    ("crossroads", include_str!("../../../fixtures/scenes/crossroads.toml")),
    ("platforms", include_str!("../../../fixtures/scenes/platforms.toml")),
    ("patrol", include_str!("../../../fixtures/scenes/patrol.toml")),
    ("vines", include_str!("../../../fixtures/scenes/vines.toml")),
];

/// The description of a world and of all that happens in it: terrain, movers, units, launchers,
/// scenery and timed commands.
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
    pub(in crate::scenario) document: Document,
    /// What its paths are relative to.
    pub(in crate::scenario) folder: PathBuf,
    pub(in crate::scenario) scale: Scale,
    /// The overrides of movers, munitions, weapons and unit types that are not its own.
    pub(in crate::scenario) deferred: Vec<(String, String)>,
    /// What some paths held when they were read.
    pub(in crate::scenario) catalog: Option<(Vec<PathBuf>, Arc<Catalog>)>,
    /// Given by code, in place of what the text would name.
    pub(in crate::scenario) movers: Option<Movers>,
    pub(in crate::scenario) terrain: Option<Terrain>,
    /// It holds the host's controllers, and nothing else.
    pub(in crate::scenario) base: WorldBuilder,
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
        include_str!("../../../docs/scenario.schema.json")
    }

    fn new(source: Source, folder: PathBuf) -> Result<Self> {
        let (document, base) = (Document::parse(&source, VERSION)?, WorldBuilder::default());
        let (deferred, catalog) = (Vec::new(), None);
        Ok(Self {
            document,
            folder,
            scale: Scale::ONE,
            deferred,
            catalog,
            movers: None,
            terrain: None,
            base,
        })
    }

    pub(in crate::scenario) fn overrides(&self) -> Vec<(String, String)> {
        self.document
            .source()
            .overrides()
            .map(|(key, value, _)| (key.into(), value.into()))
            .collect()
    }

    /// Overrides a key by its dotted path, such as `launchers.storm.keep`. In a list, a part of the
    /// path is an item's `name` or its index from 0. The name of a mover, a munition, a weapon or a unit type may be
    /// that of one from a catalog, or of a built-in one. Such a key is checked with the rest of the scenario.
    ///
    /// The value is TOML, but text needs no quotes. An empty one removes the key.
    ///
    /// # Errors
    ///
    /// [`Error::File`](crate::Error::File) if the path leads nowhere, or the value is malformed.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        if !self.is_for_others(key) {
            return self.document.set(key, value).map(|()| self);
        }
        self.deferred.push((key.into(), value.into()));
        self.document.defer(key, value).map(|()| self)
    }

    fn is_for_others(&self, key: &str) -> bool {
        let [list, name, _] = Vec::from_iter(key.splitn(3, '.').map(str::trim))[..] else {
            return false;
        };
        let mut own = self.document.root().get(list).into_iter().flat_map(Node::items);
        (list == "movers" || TABLE_LISTS.contains(&list))
            && name.parse::<usize>().is_err()
            && !own.any(|table| table.get("name").and_then(Node::as_str) == Some(name))
    }

    /// Reads its catalogs now, and not again each time that it or a clone is checked or started, unless an override
    /// names others. What cannot be read is left for then.
    pub fn with_catalogs_read(self) -> Self {
        let paths = named_catalogs(self.document.root(), &self.folder);
        let catalog = Catalog::load(&paths).ok();
        catalog.into_iter().fold(self, Self::with_catalog)
    }

    /// As [`Self::with_catalogs_read`], for a host that has read them already.
    pub fn with_catalog(self, catalog: Catalog) -> Self {
        let paths = named_catalogs(self.document.root(), &self.folder);
        Self { catalog: Some((paths, catalog.into())), ..self }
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
        self.document.source().text()
    }

    /// Whether it holds nothing but movers, munitions, weapons and unit types, and so is a mover file too.
    pub fn is_mover_file(&self) -> bool {
        self.document
            .root()
            .keys()
            .all(|key| ["version", "movers"].contains(&key) || TABLE_LISTS.contains(&key))
    }

    /// The catalogs, images and scripts that it reads when it is checked or started, each once. Its
    /// own file is not among them.
    ///
    /// # Errors
    ///
    /// As for [`Self::set`].
    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let paths = named_catalogs(self.document.root(), &self.folder);
        let catalogs =
            self.read_catalog().map_or_else(|| Catalog::files(paths), |it| it.paths().to_vec());
        let files = catalogs.into_iter().chain(named_files(self.document.root(), &self.folder));
        Ok(IndexSet::<_>::from_iter(files).into_iter().collect())
    }

    /// Its catalogs, if it holds those that it names.
    pub(in crate::scenario) fn read_catalog(&self) -> Option<&Catalog> {
        let (paths, catalog) = self.catalog.as_ref()?;
        (*paths == named_catalogs(self.document.root(), &self.folder)).then_some(catalog)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.document.source().name())
            .finish_non_exhaustive()
    }
}
