//! The top of a scenario file, and the keys that describe the world itself.

use std::path::PathBuf;

use glam::Vec3;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::description::Scenario;
use crate::formats::{Layers, StackReader, with_builtin_movers};
use crate::limits::{COORDINATE, DAMAGE, GRAVITY, LONGEST_FLIGHT, TICK_RATE};
use crate::scenario::combat::{LauncherTable, MunitionTable, WeaponTable};
use crate::scenario::commands::{CommandTable, TriggerTable};
use crate::scenario::ground::{IceTable, TerrainTable};
use crate::scenario::read::{Axis, Location, Names, Symbols, in_folder};
use crate::scenario::scenery::{MarkerTable, PlatformTable, SolidTable, VineTable};
use crate::scenario::scripting::{NodeTable, ScriptTable};
use crate::scenario::units::{GroupTable, LodTable, ObserverTable, PolicyTable, UnitTypeTable};
use crate::{Agent, Catalog, Error, MoverId, Movers, Result, World, WorldBuilder, builtin_movers};

/// The longest warm-up. It runs inside one call, which must not seem to hang.
pub(crate) const WARM_UP_TICKS: u32 = 10_000;
/// Each is held in memory until all are layered.
const CATALOGS: usize = 64;

/// A world and all that happens in it. Lengths are in cells, with +Z up.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Enfilade scenario"))]
#[serde(deny_unknown_fields)]
pub(crate) struct SceneTable {
    /// The version of the format.
    #[serde(rename = "version")]
    #[cfg_attr(test, schemars(with = "u32", range(min = crate::scenario::read::VERSION, max = crate::scenario::read::VERSION)))]
    _version: IgnoredAny,
    /// What all chance is drawn from.
    #[serde(default)]
    seed: u64,
    /// The tick to stop at. The default is 320.
    pub ticks: Option<u32>,
    /// Whether it stops sooner once no two units are enemies and no missile is in the air.
    #[serde(default)]
    pub stop_when_decided: bool,
    /// Ticks that are run as part of the set-up, before tick 0.
    #[serde(default)]
    #[cfg_attr(test, schemars(range(max = WARM_UP_TICKS)))]
    pub warm_up: u32,
    /// The ticks in a second. The default is 32.
    tick_rate: Option<f32>,
    /// The seconds after which any missile expires. The default is 60.
    longest_flight: Option<f32>,
    /// The one axis along which a scale stretches the scene. By default it stretches both alike.
    pub scale_along: Option<Axis>,
    /// The box outside which missiles expire, and off which units bounce.
    bounds: Option<BoundsTable>,
    /// The ground. By default there is none.
    pub terrain: Option<TerrainTable>,
    /// The cells a second that a falling body gains each second. The default is 9.8.
    gravity: Option<f32>,
    /// The least that armour leaves of a blow. The default is 0.5.
    least_damage: Option<f32>,
    /// How bodies behave on ice. The default is `physical`.
    ice: Option<IceTable>,
    /// How often pawns decide, by their distance from the observers.
    lod: Option<LodTable>,
    /// What that distance is measured from. With none, all pawns are in the nearest tier.
    #[serde(default)]
    pub observers: Vec<ObserverTable>,
    /// Catalog XML, mods' folders and mover files, relative to the scenario, each layered on those before it.
    #[serde(default)]
    #[cfg_attr(test, schemars(length(max = CATALOGS)))]
    catalogs: Vec<PathBuf>,
    /// Movers of the scenario's own, which replace any others of the same names.
    #[serde(rename = "movers")]
    #[cfg_attr(test, schemars(with = "Option<Vec<crate::Mover>>"))]
    _movers: Option<IgnoredAny>,
    /// What missiles do, as apart from how they fly.
    #[serde(default)]
    pub munitions: Vec<MunitionTable>,
    /// What units fire by themselves.
    #[serde(default)]
    pub weapons: Vec<WeaponTable>,
    /// Kinds of unit, for groups to name.
    #[serde(default)]
    pub unit_types: Vec<UnitTypeTable>,
    /// Lists of teams that do not fight each other, and that share their sight.
    #[serde(default)]
    pub alliances: Vec<Vec<u8>>,
    /// Groups of units.
    #[serde(default)]
    pub units: Vec<GroupTable>,
    /// Sources of missiles.
    #[serde(default)]
    pub launchers: Vec<LauncherTable>,
    /// Sets of obstacles to traces.
    #[serde(default)]
    pub solids: Vec<SolidTable>,
    /// Sets of platforms.
    #[serde(default)]
    pub platforms: Vec<PlatformTable>,
    /// Points of platforms' paths.
    #[serde(default)]
    pub markers: Vec<MarkerTable>,
    /// Sets of vines.
    #[serde(default)]
    pub vines: Vec<VineTable>,
    /// Sensors, and what they set off.
    #[serde(default)]
    pub triggers: Vec<TriggerTable>,
    /// Names for scripts to go to, look for and attack.
    #[serde(default)]
    pub nodes: Vec<NodeTable>,
    /// Scripts for pawns to run.
    #[serde(default)]
    pub scripts: Vec<ScriptTable>,
    /// Neural networks that choose pawns' actions.
    #[serde(default)]
    pub policies: Vec<PolicyTable>,
    /// Animation agents.
    #[serde(default)]
    pub agents: Vec<Agent>,
    /// Things done at given ticks.
    #[serde(default)]
    pub commands: Vec<CommandTable>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Bounds"))]
#[serde(deny_unknown_fields)]
struct BoundsTable {
    /// The corner with the least coordinates.
    low: [f32; 3],
    /// The corner with the greatest.
    high: [f32; 3],
}

impl SceneTable {
    pub fn symbols(&self, root: Location<'_>) -> Result<Symbols<'_>> {
        macro_rules! names {
            ($list:ident, $what:literal) => {{
                let names = self.$list.iter().map(|table| &*table.name).collect();
                Names::new($what, names, root.key(stringify!($list)))?
            }};
        }
        // The armoury looks these up, but no two of the scenario's own may share a name.
        let _ = [
            names!(munitions, "munition"),
            names!(weapons, "weapon"),
            names!(unit_types, "unit type"),
        ];
        Ok(Symbols {
            has_cause: false,
            groups: names!(units, "group"),
            launchers: names!(launchers, "launcher"),
            solids: names!(solids, "set of solids"),
            platforms: names!(platforms, "set of platforms"),
            vines: names!(vines, "set of vines"),
            triggers: names!(triggers, "trigger"),
            nodes: names!(nodes, "set of nodes"),
            scripts: names!(scripts, "script"),
            agents: names!(agents, "agent"),
        })
    }

    /// Layers the catalogs and then the scenario's own movers, none of which may be broken.
    pub fn catalog(&self, scenario: &Scenario, root: Location<'_>) -> Result<Catalog> {
        let mut catalog = match scenario.read_catalog() {
            Some(catalog) => catalog.clone(),
            None => self.read_catalogs(scenario, root.key("catalogs"))?,
        };
        if let Some(own) = root.node.get("movers") {
            let mut layers = Layers::default();
            layers.add_inline(scenario.document.source(), Some(own))?;
            let own = layers.finish();
            if !own.errors().is_empty() {
                return Err(Error::File { diagnostics: own.errors().to_vec() });
            }
            catalog.add_movers(own);
        }
        Ok(catalog)
    }

    fn read_catalogs(&self, scenario: &Scenario, loc: Location<'_>) -> Result<Catalog> {
        if self.catalogs.len() > CATALOGS {
            return Err(loc.fault(format_args!("there are more than the limit of {CATALOGS}")));
        }
        let mut stack = StackReader::default();
        let read = |path: &PathBuf, loc: Location<'_>| {
            loc.blame(stack.read(&in_folder(&scenario.folder, path)))
        };
        Catalog::layer(&loc.each(&self.catalogs, read)?)
    }

    pub fn rules(&self, base: WorldBuilder, loc: Location<'_>) -> Result<WorldBuilder> {
        let lod = self.lod.as_ref().unwrap_or(&LodTable::default()).compile(loc.key("lod"))?;
        let mut world = base.seed(self.seed).lod(lod);
        if let Some(rate) = self.tick_rate {
            world = world.tick_rate(loc.key("tick_rate").number(rate, TICK_RATE)?);
        }
        if let Some(seconds) = self.longest_flight {
            world =
                world.longest_flight(loc.key("longest_flight").number(seconds, LONGEST_FLIGHT)?);
        }
        if let Some(gravity) = self.gravity {
            world = world.gravity(loc.key("gravity").number(gravity, GRAVITY)?);
        }
        if let Some(damage) = self.least_damage {
            world = world.least_damage(loc.key("least_damage").number(damage, 0.0..=DAMAGE)?);
        }
        if let Some(ice) = &self.ice {
            loc.refuse_any(&[("ice", self.terrain.is_none(), "it needs `[terrain]`")])?;
            world = world.ice(ice.compile(loc.key("ice"))?);
        }
        Ok(world)
    }

    pub fn bounds(&self, loc: Location<'_>) -> Result<(Vec3, Vec3)> {
        let Some(BoundsTable { low, high }) = self.bounds else {
            return Ok((Vec3::splat(-COORDINATE), Vec3::splat(COORDINATE)));
        };
        let loc = loc.key("bounds");
        let (low, high) = (loc.key("low").point(low)?, loc.key("high").point(high)?);
        loc.key("high")
            .blame_scaled(World::builder().bounds(low, high).threads(1).build())
            .map(|_| (low, high))
    }
}

/// The world's movers, and those of them that a launcher draws from if it names none.
pub(crate) fn world_movers(
    scenario: &Scenario,
    catalog: &Catalog,
) -> Result<(Movers, Vec<MoverId>)> {
    let given = scenario.movers.as_ref();
    let mut movers = with_builtin_movers(given.unwrap_or(catalog.movers()).clone());
    let defaults = match given {
        Some(given) => given.iter().map(|(id, _)| id).collect(),
        None if catalog.names().is_empty() => {
            builtin_movers().iter().filter_map(|(_, mover)| movers.id_of(mover.name())).collect()
        }
        None => catalog.names().iter().filter_map(|name| movers.id_of(name)).collect(),
    };
    for (key, value) in
        scenario.deferred.iter().filter(|(key, _)| key.trim_start().starts_with("movers"))
    {
        movers.set(key, value)?;
    }
    Ok((movers, defaults))
}
