//! Compiling each of a scenario's tables into its part of a [`Scene`].

use std::path::Path;

use indexmap::IndexSet;

use super::compiled::{DEFAULT_TICKS, Scene, TimedStep};
use super::table::SceneTable;
use super::usage::Usage;
use crate::limits::{AGENTS, ARMS, ENTITIES, NODES, POLICIES, SCRIPTS, TRIGGERS};
use crate::scenario::armoury::Armoury;
use crate::scenario::combat::Launcher;
use crate::scenario::commands::{Step, action_key, check_alliances};
use crate::scenario::read::{Context, Location, SceneryIndex, Selector, Symbols};
use crate::scenario::scenery::{PlatformSet, VineTable};
use crate::scenario::scripting::{LocatedScript, check_agent};
use crate::scenario::units::{GroupOrder, Observers};
use crate::{Diagnostic, Result};

impl SceneTable {
    /// The scene has no scenario or script files yet.
    pub fn compile(
        &self,
        armoury: &Armoury<'_>,
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<Scene> {
        for (key, count, limit) in [
            ("munitions", self.munitions.len(), ARMS),
            ("weapons", self.weapons.len(), ARMS),
            ("triggers", self.triggers.len(), TRIGGERS),
            ("nodes", self.nodes.len(), NODES),
            ("scripts", self.scripts.len(), SCRIPTS),
            ("agents", self.agents.len(), AGENTS),
            ("policies", self.policies.len(), POLICIES),
        ] {
            root.key(key).unscaled().at_most("their number", count as u64, limit)?;
        }
        macro_rules! compile {
            ($list:ident) => {
                root.key(stringify!($list))
                    .each(&self.$list, |one, loc| one.compile(context, loc))?
            };
        }
        let with_cause = Symbols { has_cause: true, ..context.names.clone() };
        armoury.compile_own(context)?;
        let mut scene = Scene {
            default_movers: context.default_movers.clone(),
            ticks: self.ticks.unwrap_or(DEFAULT_TICKS).into(),
            warm_up: context.warm_up.into(),
            stops_when_decided: self.stop_when_decided,
            alliances: check_alliances(&self.alliances, root.key("alliances"))?,
            observers: Observers::compile(&self.observers, context.names, root.key("observers"))?,
            commands: self.compile_commands(context, root)?,
            triggers: root
                .key("triggers")
                .each(&self.triggers, |one, loc| one.compile(context, &with_cause, loc))?,
            agents: root
                .key("agents")
                .each(&self.agents, check_agent)
                .map(|_| self.agents.clone())?,
            solids: compile!(solids),
            vines: root.key("vines").each(&self.vines, VineTable::compile)?,
            nodes: compile!(nodes),
            scripts: compile!(scripts),
            ..Scene::default()
        };

        let usage = Usage::of(&scene.observers, scene.steps(root).map(|(step, _)| step));
        scene.platforms = self.compile_platforms(&usage, context, root)?;
        for (index, (table, loc)) in root.key("units").items(&self.units).enumerate() {
            let is_observer = usage.observing.contains(&Selector::Group(index));
            let group =
                table.compile(is_observer, &scene.groups, &scene.platforms, context, loc)?;
            scene.groups.push(group);
        }
        for (index, (table, loc)) in root.key("policies").items(&self.policies).enumerate() {
            scene.policies.push(table.compile(index, &mut scene.groups, context, loc)?);
        }
        scene.launchers = self.compile_launchers(&usage, context, root)?;
        scene.first_groups =
            (0..self.units.len()).filter(|group| !usage.spawned.contains(group)).collect();
        scene.first_scenery = (0..self.solids.len())
            .map(SceneryIndex::Solids)
            .chain((0..self.platforms.len()).map(SceneryIndex::Platforms))
            .chain((0..self.vines.len()).map(SceneryIndex::Vines))
            .chain((0..self.triggers.len()).map(SceneryIndex::Trigger))
            .filter(|scenery| !usage.added.contains(scenery))
            .collect();
        scene.script_warnings = script_warnings(&scene, context.folder, root);
        scene.arsenal = armoury.finish(context)?;
        Ok(scene)
    }

    fn compile_commands(
        &self,
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<Vec<TimedStep>> {
        let mut commands = Vec::new();
        for (index, (table, loc)) in root.key("commands").items(&self.commands).enumerate() {
            let (tick, step) = table.compile_timed(context, loc)?;
            commands.push(TimedStep { tick, index, step });
        }
        commands.sort_by_key(|command| command.tick);
        Ok(commands)
    }

    fn compile_platforms(
        &self,
        usage: &Usage,
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<Vec<PlatformSet>> {
        let mut markers = vec![Vec::new(); self.platforms.len()];
        for (marker, loc) in root.key("markers").items(&self.markers) {
            let set = context.names.platforms.find(&marker.platforms, loc.key("platforms"))?;
            markers[set].push((marker, loc));
        }
        let sets = root.key("platforms").items(&self.platforms).enumerate();
        sets.map(|(index, (set, loc))| {
            let is_observer = usage.observing.contains(&Selector::Platforms(index));
            set.compile(&markers[index], is_observer, context, loc)
        })
        .collect()
    }

    fn compile_launchers(
        &self,
        usage: &Usage,
        context: &Context<'_>,
        root: Location<'_>,
    ) -> Result<Vec<Launcher>> {
        let (list, mut launchers) = (root.key("launchers"), Vec::new());
        for (index, (table, loc)) in list.items(&self.launchers).enumerate() {
            launchers.push(table.compile(index, usage.launched.contains(&index), context, loc)?);
        }
        let mut watched = usage.watched.clone();
        watched.extend(launchers.iter().flat_map(Launcher::selectors));
        for (index, launcher) in launchers.iter_mut().enumerate() {
            launcher.is_watched = watched.contains(&Selector::Missiles(index));
        }
        let launched = launchers.iter().map(|launcher| u64::from(launcher.count)).sum();
        list.at_most("the sum of `keep` and `salvo`", launched, ENTITIES).map(|()| launchers)
    }
}

fn script_warnings(scene: &Scene, folder: &Path, root: Location<'_>) -> Vec<Diagnostic> {
    let mut scripts: Vec<_> = root.key("scripts").items(&scene.scripts).collect();
    let mut events: IndexSet<_> =
        scene.triggers.iter().map(|trigger| &*trigger.template.name).collect();
    let first_orders = scene.groups.iter().flat_map(|group| &group.orders);
    events.extend(first_orders.filter_map(GroupOrder::signal));
    for (step, loc) in scene.steps(root) {
        match step {
            Step::Signal(event) => _ = events.insert(event),
            Step::Order(_, order) => events.extend(order.signal()),
            Step::ReplaceScript(_, script) => scripts.push((script, action_key(loc))),
            _ => {}
        }
    }
    let scripts = scripts.into_iter().map(|(script, loc)| LocatedScript { script, folder, loc });
    scripts.flat_map(|script| script.warnings(&events)).collect()
}
