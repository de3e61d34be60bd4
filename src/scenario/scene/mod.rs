//! The checked form of a whole scenario.

mod setting;
mod table;
mod usage;

use std::path::Path;

pub(super) use self::setting::{Directory, Setting};
pub(super) use self::table::SceneTable;
use self::table::WARM_UP_TICKS;
use self::usage::Usage;
use super::arms::Arms;
use super::command::{Action, TimedCommand};
use super::group::Group;
use super::inputs::{Inputs, ScriptFiles};
use super::launcher::{Launcher, Surroundings};
use super::lod::Observers;
use super::members::Party;
use super::paint;
use super::rehearsal::Rehearsal;
use super::site::Site;
use super::stage::{Change, Piece, Stage, TriggerPlan, Written, check_agent};
use super::{Scenario, VERSION};
use crate::formats::{Catalog, Document, Layers};
use crate::model::limits::{AGENTS, ENTITIES, NODES, SCRIPTS};
use crate::model::{Diagnostic, Result};
use crate::world::WorldBuilder;

const DEFAULT_TICKS: u32 = 320;
/// What a world holds.
const TRIGGERS: usize = 1 << 16;

/// A scenario with every name resolved and every number checked and scaled.
#[derive(Debug)]
pub(super) struct Scene {
    /// What it was compiled from, for saves. Only the empty scene has no scenario.
    pub scenario: Option<Scenario>,
    pub inputs: Inputs,
    pub world: WorldBuilder,
    pub ticks: u64,
    pub warm_up: u64,
    pub arms: Arms,
    pub groups: Vec<Group>,
    /// The groups that no command spawns.
    pub first_groups: Vec<usize>,
    pub observers: Observers,
    pub launchers: Vec<Launcher>,
    pub stage: Stage,
    /// By tick, and then as written.
    pub commands: Vec<TimedCommand>,
    pub script_warnings: Vec<Diagnostic>,
}

impl Scene {
    pub fn compile(scenario: &Scenario) -> Result<(Self, Catalog)> {
        Self::compile_with(scenario, None)
    }

    /// A scene that does nothing to a world which has come to a tick by other means.
    pub fn empty(warm_up: u64, tick: u64) -> Result<Self> {
        let (scene, _) =
            Self::compile(&Scenario::parse("empty", &format!("version = {VERSION}"))?)?;
        Ok(Self { scenario: None, ticks: tick + scene.ticks, warm_up, ..scene })
    }

    /// With `saved` inputs it reads no file, and the catalog has no movers.
    pub fn compile_with(scenario: &Scenario, saved: Option<Inputs>) -> Result<(Self, Catalog)> {
        let document = Document::parse(&scenario.source, VERSION)?;
        let table: SceneTable = document.root().read().map_err(|error| *error)?;
        let site = Site::root(document.root(), scenario.scale.along(table.scale_along));
        let may_read = saved.is_none();
        let (mut catalog, Inputs { movers, default_movers, mut terrain, script_files }) =
            match saved {
                Some(inputs) => (Layers::default().finish(), inputs),
                None => table.read_inputs(scenario, site)?,
            };
        let warm_up = site.key("warm_up").whole(table.warm_up, 0..=WARM_UP_TICKS)?;
        let (names, folder) = (&Directory::of(&table, site)?, &*scenario.folder);

        let bounds = table.bounds(site)?;
        let unmade_terrain = table.terrain.as_ref().filter(|_| may_read);
        let world = table.rules(scenario.base.clone(), site)?.bounds(bounds.0, bounds.1);
        let empty = world.clone().threads(1).build()?;
        let files = ScriptFiles::new(may_read.then_some(folder), script_files);
        let setting = Setting {
            names,
            world: &empty,
            movers: &movers,
            has_terrain: terrain.is_some() || unmade_terrain.is_some(),
            bounds,
            folder,
            script_files: &files,
        };

        let arms = Arms::compile((&table.munitions, &table.weapons), &movers, names, site)?;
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
        let script_warnings = script_warnings(&stage, &groups, &commands, folder, site);
        catalog.add_warnings(script_warnings.iter().cloned());

        let around = Surroundings {
            movers: &movers,
            default_movers: default_movers[..].into(),
            names,
            warm_up,
        };
        let mut launchers = (site.key("launchers").items(&table.launchers).enumerate())
            .map(|(index, (table, site))| {
                table.compile(index, usage.launched.contains(&index), &around, site)
            })
            .collect::<Result<Vec<_>>>()?;
        let mut watched = usage.watched;
        watched.extend(launchers.iter().flat_map(Launcher::parties));
        for (index, launcher) in launchers.iter_mut().enumerate() {
            launcher.is_watched = watched.contains(&Party::Missiles(index));
        }
        let launched = launchers.iter().map(|launcher| u64::from(launcher.count));
        let what = "the sum of `keep` and `salvo`";
        site.key("launchers").at_most(what, launched.sum(), ENTITIES as u64)?;

        // It can take seconds and hundreds of megabytes, so any other fault is found first.
        if let Some(table) = unmade_terrain {
            terrain = Some(table.compile(folder, site.key("terrain"))?);
        }
        for (action, site) in actions(&stage, &commands, site) {
            if let (Action::Paint(region, surface), Some(terrain)) = (action, &terrain) {
                paint::check_on(terrain, region, *surface, site.key("paint"))?;
            }
        }
        let world = terrain.clone().into_iter().fold(world, WorldBuilder::terrain);

        let scene = Self {
            scenario: Some(scenario.clone()),
            world: world.movers(movers.clone()),
            inputs: Inputs {
                movers,
                default_movers,
                terrain,
                script_files: files.texts.into_inner(),
            },
            ticks: table.ticks.unwrap_or(DEFAULT_TICKS).into(),
            warm_up: warm_up.into(),
            arms,
            groups,
            first_groups,
            observers,
            launchers,
            stage,
            commands: commands.into_iter().map(|(command, _)| command).collect(),
            script_warnings,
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
        nodes: each(&table.nodes, site.key("nodes"), |set, site| set.compile(setting, site))?,
        scripts: each(&table.scripts, site.key("scripts"), |one, site| one.compile(setting, site))?,
        agents: table.agents.clone(),
        first_pieces: pieces.filter(|piece| !usage.added.contains(piece)).collect(),
    })
}

/// Those of the commands, and then those of the triggers.
fn actions<'a, 's>(
    stage: &'a Stage,
    commands: &'a [(TimedCommand, Site<'s>)],
    root: Site<'s>,
) -> impl Iterator<Item = (&'a Action, Site<'s>)> {
    let triggers = root.key("triggers").items(&stage.triggers);
    let triggered = triggers.flat_map(|(plan, site)| site.key("actions").items(&plan.actions));
    commands.iter().map(|(command, site)| (&command.action, *site)).chain(triggered)
}

fn script_warnings(
    stage: &Stage,
    groups: &[Group],
    commands: &[(TimedCommand, Site<'_>)],
    folder: &Path,
    root: Site<'_>,
) -> Vec<Diagnostic> {
    let mut scripts: Vec<_> = root.key("scripts").items(&stage.scripts).collect();
    let mut events: Vec<_> = stage.triggers.iter().map(|plan| &*plan.template.name).collect();
    events.extend(groups.iter().flat_map(|group| &group.orders).filter_map(|order| order.signal()));
    for (action, site) in actions(stage, commands, root) {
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
