//! The top of a scenario file, and the checked form of the whole.

use std::path::PathBuf;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::command::{Action, CommandTable, TimedCommand};
use super::group::{Group, GroupTable};
use super::ice::IceTable;
use super::launcher::{Launcher, LauncherTable, Surroundings};
use super::lod::{LodTable, ObserverTable, Observers};
use super::rehearsal::Rehearsal;
use super::site::{Names, Site};
use super::terrain::TerrainTable;
use super::{Scenario, VERSION};
use crate::formats::{Catalog, Document, Layers, Node, Source, builtin_movers, missile_default};
use crate::model::limits::{COORDINATE, ENTITIES, GRAVITY, LONGEST_FLIGHT, TICK_RATE};
use crate::model::{Error, Mover, MoverId, Movers, Result};
use crate::space::{Bounds, Terrain};
use crate::world::{World, WorldBuilder};

const DEFAULT_TICKS: u32 = 320;
/// The longest warm-up. It runs inside one call, which must not seem to hang.
const WARM_UP_TICKS: u32 = 10_000;
/// Each is held in memory until all are layered.
const CATALOGS: usize = 64;

/// A world and all that happens in it. Lengths are in cells, with +Z up.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Enfilade scenario")]
pub(super) struct SceneTable {
    /// The version of the format.
    #[serde(rename = "version")]
    #[schemars(with = "u32", range(min = VERSION, max = VERSION))]
    _version: IgnoredAny,
    /// What all chance is drawn from.
    #[serde(default)]
    seed: u64,
    /// The tick to stop at. The default is 320.
    ticks: Option<u32>,
    /// Ticks that are run as part of the set-up, before tick 0.
    #[serde(default)]
    #[schemars(range(max = WARM_UP_TICKS))]
    warm_up: u32,
    /// The ticks in a second. The default is 32.
    tick_rate: Option<f32>,
    /// The seconds after which any missile expires. The default is 60.
    longest_flight: Option<f32>,
    /// The box outside which missiles expire, and off which units bounce.
    bounds: Option<BoundsTable>,
    /// The ground. By default there is none.
    terrain: Option<TerrainTable>,
    /// The cells a second that a falling body gains each second. The default is 9.8.
    gravity: Option<f32>,
    /// How bodies behave on ice. The default is `physical`.
    ice: Option<IceTable>,
    /// How often pawns decide, by their distance from the observers.
    lod: Option<LodTable>,
    /// What that distance is measured from. With none, all pawns are in the nearest tier.
    #[serde(default)]
    observers: Vec<ObserverTable>,
    /// Catalog XML and mover files, relative to the scenario, each layered on those before it.
    #[serde(default)]
    #[schemars(length(max = CATALOGS))]
    catalogs: Vec<PathBuf>,
    /// Movers of the scenario's own, which replace any others of the same names.
    #[serde(rename = "movers")]
    #[schemars(with = "Option<Vec<Mover>>")]
    _movers: Option<IgnoredAny>,
    /// Groups of units.
    #[serde(default)]
    units: Vec<GroupTable>,
    /// Sources of missiles.
    #[serde(default)]
    launchers: Vec<LauncherTable>,
    /// Things done at given ticks.
    #[serde(default)]
    commands: Vec<CommandTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Bounds")]
struct BoundsTable {
    /// The corner with the least coordinates.
    low: [f32; 3],
    /// The corner with the greatest.
    high: [f32; 3],
}

/// A scenario with every name resolved and every number checked and scaled.
#[derive(Debug)]
pub(super) struct Scene {
    pub world: WorldBuilder,
    pub ticks: u64,
    pub warm_up: u64,
    pub groups: Vec<Group>,
    /// The groups that no command spawns.
    pub first_groups: Vec<usize>,
    pub observers: Observers,
    pub launchers: Vec<Launcher>,
    /// By tick, and then as written.
    pub commands: Vec<TimedCommand>,
}

/// What the tables of groups and commands can refer to.
pub(super) struct Setting<'a> {
    pub groups: &'a Names<'a>,
    pub launchers: &'a Names<'a>,
    /// An empty world with the scene's controllers.
    pub stage: &'a World,
    pub terrain: Option<&'a Terrain>,
    pub bounds: (Vec3, Vec3),
}

impl Scene {
    pub fn compile(scenario: &Scenario) -> Result<(Self, Catalog)> {
        let document = Document::parse(&scenario.source, VERSION)?;
        let table: SceneTable = document.root().read().map_err(|error| *error)?;
        let site = Site::root(document.root(), scenario.scale);
        let catalog = table.catalog(scenario, document.root().get("movers"), site)?;
        let (movers, default_movers) = stock(scenario.movers.as_ref(), &catalog);
        let warm_up = site.key("warm_up").whole(table.warm_up, 0..=WARM_UP_TICKS)?;

        let groups = || site.key("units").items(&table.units);
        let launchers = || site.key("launchers").items(&table.launchers);
        let group_names = Names::new("group", groups().map(|(g, site)| (&*g.name, site)))?;
        let launcher_names = Names::new("launcher", launchers().map(|(l, site)| (&*l.name, site)))?;

        let (terrain, bounds) = (table.terrain(scenario, site)?, table.bounds(site)?);
        let world = table.rules(scenario.base.clone(), site)?.bounds(bounds.0, bounds.1);
        let world = terrain.iter().cloned().fold(world, WorldBuilder::terrain);
        let stage = world.clone().threads(1).build()?;
        let setting = Setting {
            groups: &group_names,
            launchers: &launcher_names,
            stage: &stage,
            terrain: terrain.as_ref(),
            bounds,
        };

        let observers = Observers::compile(&table.observers, &group_names, site.key("observers"))?;
        let mut commands = Vec::new();
        let mut is_spawned = vec![false; table.units.len()];
        let mut observing = observers.groups.to_vec();
        let mut is_commanded = vec![false; table.launchers.len()];
        for (command, site) in site.key("commands").items(&table.commands) {
            let command = command.compile(&setting, site)?;
            match &command.action {
                Action::Spawn(group) => is_spawned[*group] = true,
                Action::Launch(launcher) => is_commanded[*launcher] = true,
                Action::SetObservers(observers) => observing.extend(&*observers.groups),
                _ => {}
            }
            commands.push((command, site));
        }
        commands.sort_by_key(|(command, _)| command.tick);
        observing.sort_unstable();

        let mut groups = Vec::new();
        for (index, (group, site)) in site.key("units").items(&table.units).enumerate() {
            let is_observer = observing.binary_search(&index).is_ok();
            groups.push(group.compile(is_observer, &groups, &setting, site)?);
        }
        let first_groups: Vec<_> = (0..groups.len()).filter(|&group| !is_spawned[group]).collect();
        Rehearsal::new(stage, &groups, site).run(&first_groups, &observers, &commands)?;

        let default_movers = default_movers.into();
        let around =
            Surroundings { movers: &movers, default_movers, groups: &group_names, warm_up };
        let launchers = launchers()
            .enumerate()
            .map(|(index, (table, site))| table.compile(index, is_commanded[index], &around, site))
            .collect::<Result<Vec<_>>>()?;
        let launched = launchers.iter().map(|launcher| u64::from(launcher.count));
        let what = "the sum of `keep` and `salvo`";
        site.key("launchers").at_most(what, launched.sum(), ENTITIES as u64)?;

        let scene = Self {
            world: world.movers(movers),
            ticks: table.ticks.unwrap_or(DEFAULT_TICKS).into(),
            warm_up: warm_up.into(),
            groups,
            first_groups,
            observers,
            launchers,
            commands: commands.into_iter().map(|(command, _)| command).collect(),
        };
        Ok((scene, catalog))
    }

    /// The commands that come just before one of the world's ticks.
    pub fn commands_before(&self, world_tick: u64) -> &[TimedCommand] {
        let first = |tick| self.commands.partition_point(|command| command.tick < tick);
        let tick = world_tick.checked_sub(self.warm_up);
        tick.map_or(&[], |tick| &self.commands[first(tick)..first(tick + 1)])
    }
}

impl SceneTable {
    /// Layers the catalogs and then the scenario's own movers, none of which may be broken.
    fn catalog(
        &self,
        scenario: &Scenario,
        own: Option<Node<'_>>,
        site: Site<'_>,
    ) -> Result<Catalog> {
        let site = site.key("catalogs");
        if self.catalogs.len() > CATALOGS {
            return Err(site.fault(format_args!("there are more than the limit of {CATALOGS}")));
        }
        let sources = site
            .items(&self.catalogs)
            .map(|(path, site)| site.blame(Source::read(&scenario.folder.join(path))))
            .collect::<Result<Vec<_>>>()?;
        let mut layers = Layers::default();
        sources.iter().try_for_each(|source| layers.add_file(source))?;
        if own.is_some() {
            layers.add_inline(&scenario.source, own)?;
        }
        let catalog = layers.finish();
        let own_errors = catalog.errors().iter().filter(|e| e.file == scenario.source.name());
        let diagnostics: Vec<_> = own_errors.cloned().collect();
        if diagnostics.is_empty() { Ok(catalog) } else { Err(Error::File { diagnostics }) }
    }

    fn rules(&self, base: WorldBuilder, site: Site<'_>) -> Result<WorldBuilder> {
        let lod = self.lod.as_ref().unwrap_or(&LodTable::default()).compile(site.key("lod"))?;
        let mut world = base.seed(self.seed).lod(lod);
        if let Some(rate) = self.tick_rate {
            world = world.tick_rate(site.key("tick_rate").number(rate, TICK_RATE)?);
        }
        if let Some(seconds) = self.longest_flight {
            world =
                world.longest_flight(site.key("longest_flight").number(seconds, LONGEST_FLIGHT)?);
        }
        if let Some(gravity) = self.gravity {
            world = world.gravity(site.key("gravity").number(gravity, GRAVITY)?);
        }
        if let Some(ice) = &self.ice {
            world = world.ice(ice.compile(site.key("ice"))?);
        }
        Ok(world)
    }

    fn bounds(&self, site: Site<'_>) -> Result<(Vec3, Vec3)> {
        let Some(BoundsTable { low, high }) = self.bounds else {
            return Ok((Vec3::splat(-COORDINATE), Vec3::splat(COORDINATE)));
        };
        let site = site.key("bounds");
        let (low, high) = (site.key("low").point(low)?, site.key("high").point(high)?);
        site.key("high").blame_scaled(Bounds::new(low, high)).map(|_| (low, high))
    }

    fn terrain(&self, scenario: &Scenario, site: Site<'_>) -> Result<Option<Terrain>> {
        match &self.terrain {
            Some(terrain) => terrain.compile(&scenario.folder, site.key("terrain")).map(Some),
            None if self.ice.is_some() => Err(site.key("ice").fault("it needs `[terrain]`")),
            None => Ok(scenario.terrain.clone()),
        }
    }
}

/// The world's movers, and those of them that a launcher draws from if it names none.
///
/// The built-in movers come last, so that a new one changes no other's id.
fn stock(given: Option<&Movers>, catalog: &Catalog) -> (Movers, Vec<MoverId>) {
    let mut movers = given.unwrap_or(catalog.movers()).clone();
    let mut defaults: Vec<_> = match given {
        Some(given) => given.iter().map(|(id, _)| id).collect(),
        None => catalog.names().iter().filter_map(|name| movers.id(name).ok()).collect(),
    };
    let defines_none = given.is_none() && catalog.names().is_empty();
    let mut add = |mover: &Mover| {
        let is_new = matches!(movers.id(mover.name()), Err(Error::UnknownName { .. }));
        is_new.then(|| movers.insert(mover.clone()))
    };
    add(&missile_default());
    for (_, mover) in builtin_movers().iter() {
        defaults.extend(add(mover).filter(|_| defines_none));
    }
    (movers, defaults)
}
