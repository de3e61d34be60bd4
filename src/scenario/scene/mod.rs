//! The checked form of a whole scenario.

mod setting;
mod table;
mod usage;

use std::path::Path;
use std::sync::Arc;

pub(super) use self::setting::{Directory, Setting};
pub(super) use self::table::SceneTable;
use self::table::{WARM_UP_TICKS, stock};
use self::usage::Usage;
use super::command::{Action, TimedCommand};
use super::group::Group;
use super::launcher::{Launcher, Surroundings};
use super::lod::Observers;
use super::members::Party;
use super::rehearsal::Rehearsal;
use super::site::Site;
use super::stage::{Change, Piece, Stage, TriggerPlan, Written, check_agent};
use super::{Scenario, VERSION};
use crate::formats::{Catalog, Document};
use crate::model::limits::{AGENTS, ENTITIES, NODES, SCRIPTS};
use crate::model::{Diagnostic, Result};
use crate::world::WorldBuilder;

const DEFAULT_TICKS: u32 = 320;
/// What a world holds.
const TRIGGERS: usize = 1 << 16;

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
    pub stage: Stage,
    /// By tick, and then as written.
    pub commands: Vec<TimedCommand>,
}

impl Scene {
    pub fn compile(scenario: &Scenario) -> Result<(Self, Catalog)> {
        let document = Document::parse(&scenario.source, VERSION)?;
        let table: SceneTable = document.root().read().map_err(|error| *error)?;
        let site = Site::root(document.root(), scenario.scale);
        let mut catalog = table.catalog(scenario, document.root().get("movers"), site)?;
        let (movers, default_movers) = stock(scenario.movers.as_ref(), &catalog);
        let warm_up = site.key("warm_up").whole(table.warm_up, 0..=WARM_UP_TICKS)?;
        let (names, folder) = (&Directory::of(&table, site)?, &*scenario.folder);

        let (terrain, bounds) = (table.terrain(scenario, site)?, table.bounds(site)?);
        let world = table.rules(scenario.base.clone(), site)?.bounds(bounds.0, bounds.1);
        let world = terrain.iter().cloned().fold(world, WorldBuilder::terrain);
        let empty = world.clone().threads(1).build()?;
        let terrain = terrain.as_ref();
        let setting = Setting { names, world: &empty, movers: &movers, terrain, bounds, folder };

        let observers = Observers::compile(&table.observers, names, site.key("observers"))?;
        let mut commands = each(&table.commands, site.key("commands"), |command, site| {
            Ok((command.compile(&setting, site)?, site))
        })?;
        commands.sort_by_key(|(command, _)| command.tick);
        let triggers =
            each(&table.triggers, site.key("triggers"), |one, site| one.compile(&setting, site))?;
        let timed = commands.iter().map(|(command, _)| &command.action);
        let usage =
            Usage::of(&observers, timed.chain(triggers.iter().flat_map(|plan| &plan.actions)));
        let stage = compile_stage(&table, triggers, &usage, &setting, site)?;

        let mut groups = Vec::new();
        for (index, (group, site)) in site.key("units").items(&table.units).enumerate() {
            let is_observer = usage.observing.contains(&Party::Group(index));
            groups.push(group.compile(is_observer, &groups, &stage.platforms, &setting, site)?);
        }
        let first_groups: Vec<_> =
            (0..groups.len()).filter(|group| !usage.spawned.contains(group)).collect();
        Rehearsal::new(empty, &groups, &stage, folder, site)?.run(
            &first_groups,
            &observers,
            &commands,
        )?;
        catalog.add_warnings(script_warnings(&stage, &groups, &commands, folder, site));

        let default_movers = default_movers.into();
        let around = Surroundings { movers: &movers, default_movers, names, warm_up };
        let launchers = (site.key("launchers").items(&table.launchers).enumerate())
            .map(|(index, (table, site))| {
                table.compile(index, usage.launched.contains(&index), &around, site)
            })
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
            stage,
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

fn each<'a, Table, T>(
    tables: &[Table],
    list: Site<'a>,
    mut compile: impl FnMut(&Table, Site<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    list.items(tables).map(|(table, site)| compile(table, site)).collect()
}

fn compile_stage(
    table: &SceneTable,
    triggers: Vec<TriggerPlan>,
    usage: &Usage,
    setting: &Setting<'_>,
    site: Site<'_>,
) -> Result<Stage> {
    for (key, count, limit) in [
        ("triggers", triggers.len(), TRIGGERS),
        ("nodes", table.nodes.len(), NODES),
        ("scripts", table.scripts.len(), SCRIPTS),
        ("agents", table.agents.len(), AGENTS),
    ] {
        site.key(key).unscaled().at_most("their number", count as u64, limit as u64)?;
    }
    let mut markers = vec![Vec::new(); table.platforms.len()];
    for (marker, site) in site.key("markers").items(&table.markers) {
        let set = setting.names.platforms.find(&marker.platforms, site.key("platforms"))?;
        markers[set].push((marker, site));
    }
    let platforms = site.key("platforms").items(&table.platforms).enumerate();
    let platforms = platforms.map(|(index, (set, site))| {
        let is_observer = usage.observing.contains(&Party::Platforms(index));
        set.compile(&markers[index], is_observer, setting, site)
    });
    let pieces = (0..table.solids.len())
        .map(Piece::Solids)
        .chain((0..table.platforms.len()).map(Piece::Platforms))
        .chain((0..table.vines.len()).map(Piece::Vines))
        .chain((0..triggers.len()).map(Piece::Trigger));
    each(&table.agents, site.key("agents"), check_agent)?;
    Ok(Stage {
        solids: each(&table.solids, site.key("solids"), |set, site| set.compile(setting, site))?,
        platforms: platforms.collect::<Result<_>>()?,
        vines: each(&table.vines, site.key("vines"), |set, site| set.compile(site))?,
        triggers,
        nodes: each(&table.nodes, site.key("nodes"), |set, site| {
            set.compile(setting, site).map(Arc::new)
        })?,
        scripts: each(&table.scripts, site.key("scripts"), |one, site| one.compile(setting, site))?,
        agents: table.agents.clone(),
        first_pieces: pieces.filter(|piece| !usage.added.contains(piece)).collect(),
    })
}

fn script_warnings(
    stage: &Stage,
    groups: &[Group],
    commands: &[(TimedCommand, Site<'_>)],
    folder: &Path,
    root: Site<'_>,
) -> Vec<Diagnostic> {
    let triggers = root.key("triggers").items(&stage.triggers);
    let triggered = triggers.flat_map(|(plan, site)| site.key("actions").items(&plan.actions));
    let timed = commands.iter().map(|(command, site)| (&command.action, *site));
    let mut scripts: Vec<_> = root.key("scripts").items(&stage.scripts).collect();
    let mut events: Vec<_> = stage.triggers.iter().map(|plan| &*plan.template.name).collect();
    events.extend(groups.iter().flat_map(|group| &group.orders).filter_map(|order| order.signal()));
    for (action, site) in timed.chain(triggered) {
        match action {
            Action::Signal(event) => events.push(event),
            Action::Order(_, order) => events.extend(order.signal()),
            Action::Stage(Change::ReplaceScript(_, script)) => {
                scripts.push((script, site.key("replace_script")))
            }
            _ => {}
        }
    }
    let written = scripts.into_iter().map(|(script, site)| Written { script, folder, site });
    written.flat_map(|script| script.warnings(&events)).collect()
}
