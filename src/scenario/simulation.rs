//! Playing a scene into a world.

use std::fmt;
use std::time::Duration;

use super::Scenario;
use super::launcher::Launcher;
use super::members::set_of;
use super::scene::Scene;
use super::site::Scale;
use super::state::State;
use crate::lanes::{DefaultFloatMode, Simd};
use crate::model::{
    Diagnostic, Error, Event, EventKind, EventMask, PlatformId, Result, StageEvent, TriggerId,
    UnitId, VineId,
};
use crate::store::Stopwatch;
use crate::world::{Checkpoint, Replay, World};

/// How a [`Scenario`](super::Scenario) is run. Of these, only the seed affects what happens.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RunSettings {
    seed: Option<u64>,
    threads: Option<usize>,
    simd: Simd,
    timing: bool,
    events: EventMask,
}

impl RunSettings {
    /// The scenario's own seed, and a world's defaults for the rest.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this seed in place of the scenario's.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// As [`WorldBuilder::threads`](crate::WorldBuilder::threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// As [`WorldBuilder::simd`](crate::WorldBuilder::simd).
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Sets whether each stage is timed, for [`Simulation::stages`]. By default it is not.
    pub fn timing(self, timing: bool) -> Self {
        Self { timing, ..self }
    }

    /// As [`WorldBuilder::event_mask`](crate::WorldBuilder::event_mask), for the events of
    /// missiles, units and the stage.
    pub fn event_mask(self, events: EventMask) -> Self {
        Self { events, ..self }
    }
}

/// A running [`Scenario`](super::Scenario): a world, and what is still to happen in it.
pub struct Simulation {
    world: World,
    pub(super) state: State,
    events: EventMask,
    timing: bool,
    commands_time: Duration,
    /// The units that the latest tick struck off their groups, with those groups.
    fallen: Vec<(UnitId, usize)>,
    pub(super) hash_was_verified: Option<bool>,
}

impl Simulation {
    pub(super) fn start(mut scene: Scene, settings: &RunSettings) -> Result<Self> {
        let &RunSettings { seed, threads, simd, timing, events } = settings;
        let mut builder =
            std::mem::take(&mut scene.world).simd(simd).timing(timing).event_mask(events);
        if let Some(seed) = seed {
            builder = builder.seed(seed);
        }
        if let Some(threads) = threads {
            builder = builder.threads(threads);
        }
        let mut world = builder.build()?;
        let state = State::new(scene, &mut world)?;
        let mut simulation = Self::of(world, state);
        for _ in 0..simulation.state.scene.warm_up {
            simulation.step()?;
        }
        simulation.world.end_warm_up();
        simulation.reset_stats();
        Ok(simulation)
    }

    pub(super) fn of(world: World, state: State) -> Self {
        let (events, timing) = (world.event_mask(), world.is_timed());
        Self {
            world,
            state,
            events,
            timing,
            commands_time: Duration::ZERO,
            fallen: Vec::new(),
            hash_was_verified: None,
        }
    }

    /// Issues the commands and the launches that are due, runs one tick, and gives its missiles'
    /// events. Those of units are in [`World::unit_events`], and the rest in [`Self::stage_events`].
    ///
    /// It can go on past [`Self::last_tick`].
    ///
    /// # Errors
    ///
    /// [`Error::Full`](crate::Error::Full) if the world has no room for a launch or a unit, and
    /// [`Error::OrderRefused`](crate::Error::OrderRefused) if a controller of the host's refuses a
    /// command. The tick is then not run, and some of its commands have been issued. A
    /// trigger's action can fail in the same ways, after the tick has been run.
    pub fn step(&mut self) -> Result<&[Event]> {
        let _mode = DefaultFloatMode::enter();
        let mut watch = Stopwatch::start(self.timing);
        self.state.issue_commands(&mut self.world)?;
        self.commands_time += watch.lap();

        // A launcher that keeps a number in the air must see endings, whether or not the host does.
        let counts_endings = self.state.scene.launchers.iter().any(Launcher::keeps_a_number);
        let own_events = if counts_endings { EventMask::ENDINGS } else { EventMask::NONE };
        let reacts = self.state.scene.stage.needs_events();
        let stage_events = if reacts { EventMask::STAGE } else { EventMask::NONE };
        self.world.set_event_mask(self.events | own_events | stage_events);
        let deaths_before = self.world.stats().deaths;
        self.world.step();
        watch.lap();

        self.fallen.clear();
        if self.world.stats().deaths > deaths_before {
            self.state.members.bury(&mut self.fallen, &self.world);
        }
        self.state.take_results(split_at_endings(self.world.events()).1, &self.world);
        if reacts {
            self.state.react(&mut self.world)?;
            self.world.record_as_reactions();
        }
        let (others, _) = split_at_endings(self.world.events());
        self.commands_time += watch.lap();
        Ok(if self.events.contains(EventMask::ENDINGS) { self.world.events() } else { others })
    }

    /// As [`World::stage_events`], but none unless the mask asks for them. The world's own are there
    /// whenever the scenario needs them.
    pub fn stage_events(&self) -> &[StageEvent] {
        if self.events.contains(EventMask::STAGE) { self.world.stage_events() } else { &[] }
    }

    /// Chooses which events the next ticks report. Use this in place of
    /// [`World::set_event_mask`], which each step overrides so that launchers see what they need.
    pub fn set_event_mask(&mut self, events: EventMask) {
        self.events = events;
    }

    /// How many ticks are complete. Unlike the world's own count, this leaves out the warm-up.
    pub fn tick(&self) -> u64 {
        self.world.tick().saturating_sub(self.state.scene.warm_up)
    }

    /// The tick at which the scenario says to stop.
    pub fn last_tick(&self) -> u64 {
        self.state.scene.ticks
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for commands of the host's own. Step and restore it through the simulation.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The units that the scenario has spawned in a group, if it has that group, but for those that
    /// it has removed or that have died.
    pub fn group(&self, name: &str) -> Option<&[UnitId]> {
        self.groups().find(|(known, _)| *known == name).map(|(_, members)| members)
    }

    /// Each group's name and units, in the order written.
    pub fn groups(&self) -> impl Iterator<Item = (&str, &[UnitId])> {
        let names = self.state.scene.groups.iter().map(|group| &*group.name);
        names.zip(self.state.members.units.iter().map(Vec::as_slice))
    }

    /// The units that left their groups as the latest tick ended, each with its group's name: those
    /// that died, and with them any that the host had removed.
    pub fn fallen(&self) -> impl Iterator<Item = (&str, UnitId)> {
        self.fallen.iter().map(|&(unit, group)| (&*self.state.scene.groups[group].name, unit))
    }

    /// Each set of platforms, in the order written: its name, and its platforms in id order.
    pub fn platform_sets(&self) -> impl Iterator<Item = (&str, &[PlatformId])> {
        let names = self.state.scene.stage.platforms.iter().map(|set| &*set.name);
        names.zip(self.state.members.platforms.iter().map(Vec::as_slice))
    }

    /// Each set of vines, in the order written: its name, and its vines in id order.
    pub fn vine_sets(&self) -> impl Iterator<Item = (&str, &[VineId])> {
        let names = self.state.scene.stage.vines.iter().map(|set| &*set.name);
        names.zip(self.state.members.vines.iter().map(Vec::as_slice))
    }

    /// The name of a platform's set, if the scenario added it and has not removed it.
    pub fn platform_name(&self, platform: PlatformId) -> Option<&str> {
        let set = set_of(&self.state.members.platforms, platform)?;
        Some(&self.state.scene.stage.platforms[set].name)
    }

    /// The name of a vine's set, if the scenario added it and has not removed it.
    pub fn vine_name(&self, vine: VineId) -> Option<&str> {
        Some(&self.state.scene.stage.vines[set_of(&self.state.members.vines, vine)?].name)
    }

    /// The names of the scenario's triggers, in the order written, whether they are there now or not.
    pub fn trigger_names(&self) -> impl Iterator<Item = &str> {
        self.state.scene.stage.triggers.iter().map(|plan| &*plan.template.name)
    }

    /// The name of a trigger that the scenario added.
    pub fn trigger_name(&self, trigger: TriggerId) -> Option<&str> {
        let index = self.state.members.trigger_index(trigger)?;
        Some(&self.state.scene.stage.triggers[index].template.name)
    }

    /// The name of the launcher whose missiles carry this tag. Launchers use tags from 2^63 up.
    pub fn launcher_name(&self, tag: u64) -> Option<&str> {
        self.state.scene.launchers.get(Launcher::index_of(tag)).map(|launcher| &*launcher.name)
    }

    /// As [`Stats::stages`](crate::Stats::stages), after a stage `commands` for the scenario's own
    /// work.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        std::iter::once(("commands", self.commands_time)).chain(self.world.stats().stages())
    }

    /// Starts the world's [`Stats`](crate::Stats) and the times of [`Self::stages`] again.
    pub fn reset_stats(&mut self) {
        self.world.reset_stats();
        self.commands_time = Duration::ZERO;
    }

    /// What [`Scenario::check`] warns of in its scripts.
    pub fn script_warnings(&self) -> &[Diagnostic] {
        &self.state.scene.script_warnings
    }

    /// Whether it has a scenario. One that was [loaded](Self::load) from a world's save has none.
    pub fn has_scenario(&self) -> bool {
        self.state.scene.scenario.is_some()
    }

    /// Whether the save that it was [loaded](Self::load) from was checked against its hash, as all are
    /// but those of earlier rules. It is `None` if it was not loaded.
    pub fn hash_was_verified(&self) -> Option<bool> {
        self.hash_was_verified
    }

    /// Tells whether a save was made from a scenario, once it has been [loaded](Self::load).
    ///
    /// # Errors
    ///
    /// If the text is not its own scenario's, or the scenario has overrides or a scale and those are not.
    pub fn check_scenario(&self, scenario: &Scenario) -> Result<()> {
        let Some(own) = &self.state.scene.scenario else {
            return Err(Error::Lacks { owner: "the save".into(), what: "scenario" });
        };
        let listed = |scenario: &Scenario| {
            let overrides =
                scenario.overrides().into_iter().map(|(key, value)| format!("`{key}={value}`"));
            overrides.reduce(|all, next| format!("{all}, {next}"))
        };
        if scenario.text() != own.text() {
            let found = format_args!("`{}`", scenario.source.name());
            Err(Error::invalid("the scenario", found, "the text that the save was made from"))
        } else if ![Scale::ONE, own.scale].contains(&scenario.scale) {
            Err(Error::invalid(
                "the scale",
                scenario.scale.factor(),
                format_args!("the save's, {}", own.scale.factor()),
            ))
        } else if let Some(found) =
            listed(scenario).filter(|found| Some(found) != listed(own).as_ref())
        {
            let expected = format!("the save's: {}", listed(own).as_deref().unwrap_or("none"));
            Err(Error::invalid("the list of overrides", found, expected))
        } else {
            Ok(())
        }
    }

    /// As [`World::replay`], with ticks that leave out the warm-up. It holds the world and not the
    /// scenario. Start recording through [`Self::world_mut`].
    ///
    /// # Errors
    ///
    /// As for [`World::replay`].
    pub fn replay(&self) -> Result<Replay> {
        self.world.replay()
    }

    /// Copies the state, the world's included, to [restore](Self::restore) it later.
    pub fn checkpoint(&self) -> SimulationCheckpoint {
        SimulationCheckpoint { world: self.world.checkpoint(), state: self.state.clone() }
    }

    /// As [`Self::checkpoint`], into the buffers of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut SimulationCheckpoint) {
        self.world.checkpoint_into(&mut checkpoint.world);
        checkpoint.state.clone_from(&self.state);
    }

    /// Goes back to a checkpoint, as [`World::restore`] does.
    pub fn restore(&mut self, checkpoint: &SimulationCheckpoint) {
        self.world.restore(&checkpoint.world);
        self.state.clone_from(&checkpoint.state);
        self.fallen.clear();
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("world", &self.world).finish_non_exhaustive()
    }
}

/// A tick's endings come after all its other events.
fn split_at_endings(events: &[Event]) -> (&[Event], &[Event]) {
    events.split_at(events.partition_point(|event| !matches!(event.kind, EventKind::Ended(_))))
}

/// A [`Simulation`]'s state at one moment, in memory.
#[derive(Clone)]
pub struct SimulationCheckpoint {
    world: Checkpoint,
    state: State,
}

impl fmt::Debug for SimulationCheckpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimulationCheckpoint").field("world", &self.world).finish_non_exhaustive()
    }
}
