//! A scenario with every name resolved and every number checked and scaled.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::description::Scenario;
use crate::scenario::armoury::Arsenal;
use crate::scenario::combat::Launcher;
use crate::scenario::commands::{Step, TriggerTemplate};
use crate::scenario::read::{Location, SceneryIndex};
use crate::scenario::scenery::{PlatformSet, SolidSet, VineSet};
use crate::scenario::scripting::NodeSet;
use crate::scenario::units::{Group, Observers};
use crate::{Agent, Diagnostic, MoverId, Policy, Script, World};

/// The tick to stop at, unless the file says.
pub(crate) const DEFAULT_TICKS: u32 = 320;

/// It never changes. Each list is in the order written, unless it says otherwise.
#[derive(Default)]
pub(crate) struct Scene {
    /// What it was compiled from, for saves. Only the empty scene has no scenario.
    pub scenario: Option<Scenario>,
    /// Those that a launcher draws from if it names none.
    pub default_movers: Arc<[MoverId]>,
    /// The text of each script's file, by its path as the scenario writes that.
    pub script_files: BTreeMap<String, String>,
    pub ticks: u64,
    pub warm_up: u64,
    pub stops_when_decided: bool,
    pub arsenal: Arsenal,
    pub alliances: Vec<Vec<u8>>,
    pub groups: Vec<Group>,
    /// The groups that no command spawns.
    pub first_groups: Vec<usize>,
    pub observers: Observers,
    pub launchers: Vec<Launcher>,
    pub solids: Vec<SolidSet>,
    pub platforms: Vec<PlatformSet>,
    pub vines: Vec<VineSet>,
    pub triggers: Vec<TriggerTemplate>,
    /// The scenery that no command adds, with the triggers last.
    pub first_scenery: Vec<SceneryIndex>,
    pub nodes: Vec<NodeSet>,
    pub scripts: Vec<Script>,
    pub agents: Vec<Agent>,
    pub policies: Vec<Policy>,
    /// By tick, and then as written.
    pub commands: Vec<TimedStep>,
    pub script_warnings: Vec<Diagnostic>,
}

pub(crate) struct TimedStep {
    pub tick: u64,
    /// Its index among the `[[commands]]` as they are written.
    pub index: usize,
    pub step: Step,
}

impl Scene {
    /// One that does nothing to a world which has come to its tick by other means.
    pub fn empty(world: &World) -> Self {
        let warm_up = world.warm_up();
        Self {
            ticks: world.tick() - warm_up + u64::from(DEFAULT_TICKS),
            warm_up,
            ..Self::default()
        }
    }

    /// The commands that come just before one of the world's ticks.
    pub fn commands_before(&self, world_tick: u64) -> &[TimedStep] {
        let first = |tick| self.commands.partition_point(|command| command.tick < tick);
        let tick = world_tick.checked_sub(self.warm_up);
        tick.map_or(&[], |tick| &self.commands[first(tick)..first(tick + 1)])
    }

    pub fn has_platforms_on_vines(&self) -> bool {
        self.platforms.iter().any(|set| set.vines().is_some())
    }

    /// Whether a trigger's filters by tag and by unit let a group's units through.
    pub fn notices(&self, trigger: usize, group: usize) -> bool {
        let TriggerTemplate { template, only_group, .. } = &self.triggers[trigger];
        only_group.is_none_or(|only| only == group)
            && template.only_tag.is_none_or(|tag| tag == self.groups[group].template.tag)
    }

    pub fn groups_noticed_by(&self, trigger: usize) -> impl Iterator<Item = usize> {
        let groups =
            self.triggers[trigger].only_group.map_or(0..self.groups.len(), |only| only..only + 1);
        groups.filter(move |&group| self.notices(trigger, group))
    }

    /// The timed commands, each with its table.
    pub fn timed_steps<'a>(
        &self,
        root: Location<'a>,
    ) -> impl Iterator<Item = (&Step, Location<'a>)> {
        self.commands.iter().map(move |one| (&one.step, root.key("commands").item(one.index)))
    }

    /// One trigger's actions, each with its table.
    pub fn trigger_steps<'a>(
        &self,
        trigger: usize,
        root: Location<'a>,
    ) -> impl Iterator<Item = (&Step, Location<'a>)> {
        root.key("triggers").item(trigger).key("actions").items(&self.triggers[trigger].steps)
    }

    /// The timed commands, and then all triggers' actions.
    pub fn steps<'a>(&self, root: Location<'a>) -> impl Iterator<Item = (&Step, Location<'a>)> {
        let triggered = (0..self.triggers.len()).flat_map(move |one| self.trigger_steps(one, root));
        self.timed_steps(root).chain(triggered)
    }
}
