//! The top of a scenario file, and the checked form of the whole.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::command::{Action, CommandTable, TimedCommand};
use super::group::{Group, GroupTable};
use super::launcher::{Launcher, LauncherTable, Surroundings};
use super::site::{Names, Site};
use super::terrain::TerrainTable;
use super::{Scenario, VERSION};
use crate::formats::{Catalog, Document, Layers, Node, Source, builtin_movers, missile_default};
use crate::model::limits::{ENTITIES, LONGEST_FLIGHT, TICK_RATE};
use crate::model::{Error, Mover, MoverId, Movers, Result};
use crate::space::Bounds;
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
    pub launchers: Vec<Launcher>,
    /// By tick, and then as written.
    pub commands: Vec<TimedCommand>,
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

        let mut commands = Vec::new();
        let mut spawns = vec![0; table.units.len()];
        let mut is_commanded = vec![false; table.launchers.len()];
        for (command, site) in site.key("commands").items(&table.commands) {
            let command = command.compile(&group_names, &launcher_names, site)?;
            match command.action {
                Action::Spawn(group) => spawns[group] += 1,
                Action::Launch(launcher) => is_commanded[launcher] = true,
                _ => {}
            }
            commands.push(command);
        }
        commands.sort_by_key(|command| command.tick);

        let groups =
            groups().map(|(group, site)| group.compile(site)).collect::<Result<Vec<_>>>()?;
        let spawned =
            groups.iter().zip(&spawns).map(|(group, &n)| u64::from(group.count) * n.max(1));
        check_total("the number of units in all", spawned.sum(), site.key("units"))?;

        let default_movers = default_movers.into();
        let around =
            Surroundings { movers: &movers, default_movers, groups: &group_names, warm_up };
        let launchers = launchers()
            .enumerate()
            .map(|(index, (table, site))| table.compile(index, is_commanded[index], &around, site))
            .collect::<Result<Vec<_>>>()?;
        let launched = launchers.iter().map(|launcher| u64::from(launcher.count));
        check_total("the sum of `keep` and `salvo`", launched.sum(), site.key("launchers"))?;

        let scene = Self {
            world: table.world(scenario, site)?.movers(movers),
            ticks: table.ticks.unwrap_or(DEFAULT_TICKS).into(),
            warm_up: warm_up.into(),
            first_groups: (0..groups.len()).filter(|&group| spawns[group] == 0).collect(),
            groups,
            launchers,
            commands,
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

    fn world(&self, scenario: &Scenario, site: Site<'_>) -> Result<WorldBuilder> {
        let mut world = World::builder().seed(self.seed);
        if let Some(rate) = self.tick_rate {
            world = world.tick_rate(site.key("tick_rate").number(rate, TICK_RATE)?);
        }
        if let Some(seconds) = self.longest_flight {
            world =
                world.longest_flight(site.key("longest_flight").number(seconds, LONGEST_FLIGHT)?);
        }
        if let Some(BoundsTable { low, high }) = self.bounds {
            let site = site.key("bounds");
            let (low, high) = (site.key("low").point(low)?, site.key("high").point(high)?);
            site.key("high").blame_scaled(Bounds::new(low, high))?;
            world = world.bounds(low, high);
        }
        let terrain = match &self.terrain {
            Some(terrain) => Some(terrain.compile(&scenario.folder, site.key("terrain"))?),
            None => scenario.terrain.clone(),
        };
        Ok(terrain.into_iter().fold(world, WorldBuilder::terrain))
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

fn check_total(what: &'static str, total: u64, site: Site<'_>) -> Result<()> {
    if total <= ENTITIES as u64 {
        return Ok(());
    }
    site.blame_scaled(Err(Error::invalid(what, total, format_args!("at most {ENTITIES}"))))
}
