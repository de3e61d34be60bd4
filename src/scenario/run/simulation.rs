//! Playing a scene into a world.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::director::Director;
use super::prepare::{Prepared, prepare};
use crate::scenario::combat::Launcher;
use crate::scenario::members::{release_spare, set_of};
use crate::scenario::read::Scale;
use crate::scenario::scene::{Scenario, Scene};
use crate::{
    Checkpoint, DefaultFloatMode, Diagnostic, Error, Event, EventKind, EventMask, PlatformId,
    Replay, Result, Simd, StageEvent, TriggerId, UnitId, VineId, World, WorldBuilder,
};

/// How a [`Scenario`](crate::Scenario) is run. Of these, only the seed affects what happens.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct RunSettings {
    seed: Option<u64>,
    threads: Option<usize>,
    simd: Simd,
    timing: bool,
    headless: bool,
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

    /// As [`WorldBuilder::headless`](crate::WorldBuilder::headless).
    pub fn headless(self, headless: bool) -> Self {
        Self { headless, ..self }
    }

    /// As [`WorldBuilder::event_mask`](crate::WorldBuilder::event_mask), for the events of
    /// missiles, units and scenery.
    pub fn event_mask(self, events: EventMask) -> Self {
        Self { events, ..self }
    }

    pub(crate) fn apply(&self, builder: WorldBuilder) -> WorldBuilder {
        let &Self { seed, threads, simd, timing, headless, events } = self;
        let builder = builder.simd(simd).timing(timing).headless(headless).event_mask(events);
        let builder = seed.into_iter().fold(builder, WorldBuilder::seed);
        threads.into_iter().fold(builder, WorldBuilder::threads)
    }
}

/// A running [`Scenario`](crate::Scenario): a world, and what is still to happen in it.
pub struct Simulation {
    world: World,
    pub(super) director: Director,
    events: EventMask,
    commands_time: Duration,
    /// The units that the latest tick dropped from their groups, with those groups.
    fallen: Vec<(UnitId, usize)>,
    pub(super) hash_was_verified: Option<bool>,
}

impl Scenario {
    /// Builds the world and runs the warm-up, if there is one.
    ///
    /// # Errors
    ///
    /// As for [`Self::check`] and [`WorldBuilder::build`](crate::WorldBuilder::build).
    pub fn start(&self, settings: &RunSettings) -> Result<Simulation> {
        let _mode = DefaultFloatMode::enter();
        let Prepared { scene, builder, .. } = prepare(self, None)?;
        let mut simulation = Simulation::of(settings.apply(builder).build()?, Director::new(scene));
        simulation.set_up()?;
        Ok(simulation)
    }

    pub(crate) fn blueprint(&self, settings: &RunSettings) -> Result<Blueprint> {
        let _mode = DefaultFloatMode::enter();
        let Prepared { scene, builder, .. } = prepare(self, None)?;
        let settings = settings.clone().threads(1);
        Ok(Blueprint { scene, empty: settings.apply(builder).build()?.checkpoint(), settings })
    }
}

/// A scenario that has been read and checked, from which many simulations start. They share its scene, its movers and
/// its terrain, and each runs on one thread.
pub(crate) struct Blueprint {
    scene: Arc<Scene>,
    /// Its world, before anything is put in it.
    empty: Checkpoint,
    settings: RunSettings,
}

impl Blueprint {
    /// One that is still to be [started](Self::start).
    pub fn blank(&self) -> Result<Simulation> {
        Ok(self.settings.apply(World::builder()).build()?.into())
    }

    /// Starts a simulation afresh, in the buffers that it has.
    pub fn start(&self, simulation: &mut Simulation, seed: u64) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        simulation.world.stop_recording();
        simulation.world.restore(&self.empty.with_seed(seed));
        simulation.director = Director::new(Arc::clone(&self.scene));
        simulation.fallen.clear();
        simulation.set_up()
    }
}

/// A simulation with no scenario, for a host that treats worlds with one and without alike.
impl From<World> for Simulation {
    fn from(world: World) -> Self {
        let director = Director::new(Scene::empty(&world).into());
        Self::of(world, director)
    }
}

impl Simulation {
    pub(super) fn of(world: World, director: Director) -> Self {
        Self {
            events: world.event_mask(),
            world,
            director,
            commands_time: Duration::ZERO,
            fallen: Vec::new(),
            hash_was_verified: None,
        }
    }

    /// Fills its empty world, and runs the warm-up.
    fn set_up(&mut self) -> Result<()> {
        self.director.set_up(&mut self.world)?;
        for _ in 0..self.director.scene.warm_up {
            self.step()?;
        }
        self.world.end_warm_up();
        self.reset_stats();
        Ok(())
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
        let is_timed = self.world.is_timed();
        let started = is_timed.then(Instant::now);
        self.director.issue_commands(&mut self.world)?;
        self.commands_time += started.map_or(Duration::ZERO, |started| started.elapsed());

        // The scenario must see some events whether or not the host does.
        let (scene, mut mask) = (&self.director.scene, self.events);
        let (mounts_platforms, has_triggers) =
            (scene.has_platforms_on_vines(), !scene.triggers.is_empty());
        if scene.launchers.iter().any(Launcher::keeps_a_number) {
            mask = mask | EventMask::ENDINGS;
        }
        if mounts_platforms {
            mask = mask | EventMask::STAGE;
        }
        self.world.set_event_mask(mask);
        let deaths_before = self.world.deaths();
        self.world.step();

        let started = is_timed.then(Instant::now);
        self.director.take_results(split_at_endings(self.world.events()).1, &self.world);
        self.fallen.clear();
        release_spare(&mut self.fallen);
        if self.world.deaths() > deaths_before {
            self.drop_fallen();
        }
        if mounts_platforms {
            self.director.mount_platforms(&mut self.world)?;
        }
        if mounts_platforms || has_triggers {
            if self.director.perform_deferred(&mut self.world)? {
                self.drop_fallen();
            }
            self.world.record_as_reactions();
        }
        let (others, _) = split_at_endings(self.world.events());
        self.commands_time += started.map_or(Duration::ZERO, |started| started.elapsed());
        Ok(if self.events.contains(EventMask::ENDINGS) { self.world.events() } else { others })
    }

    fn drop_fallen(&mut self) {
        self.director.members.remove_dead(&mut self.fallen, &self.world);
        self.director.queues.iter_mut().for_each(|queue| queue.forget_removed(&self.world));
    }

    /// As [`World::stage_events`], but none unless the mask asks for them, even if the scenario has
    /// the world report them for its own use.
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
        self.world.tick().saturating_sub(self.director.scene.warm_up)
    }

    /// The tick at which the scenario says to stop. With `stop_when_decided` that becomes the present one, once the
    /// world [is decided](World::is_decided).
    pub fn last_tick(&self) -> u64 {
        let (scene, tick) = (&self.director.scene, self.tick());
        let is_over = scene.stops_when_decided && tick > 0 && self.world.is_decided();
        if is_over { scene.ticks.min(tick) } else { scene.ticks }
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
        let names = self.director.scene.groups.iter().map(|group| &*group.name);
        names.zip(self.director.members.units.iter().map(Vec::as_slice))
    }

    /// The units that left their groups as the latest tick ended, each with its group's name: those
    /// that died or that a trigger removed as its cause, and with them any that the host had removed.
    pub fn fallen(&self) -> impl Iterator<Item = (&str, UnitId)> {
        self.fallen.iter().map(|&(unit, group)| (&*self.director.scene.groups[group].name, unit))
    }

    /// Each set of platforms, in the order written: its name, and its platforms in id order.
    pub fn platform_sets(&self) -> impl Iterator<Item = (&str, &[PlatformId])> {
        let names = self.director.scene.platforms.iter().map(|set| &*set.name);
        names.zip(self.director.members.platforms.iter().map(Vec::as_slice))
    }

    /// Each set of vines, in the order written: its name, and its vines in id order.
    pub fn vine_sets(&self) -> impl Iterator<Item = (&str, &[VineId])> {
        let names = self.director.scene.vines.iter().map(|set| &*set.name);
        names.zip(self.director.members.vines.iter().map(Vec::as_slice))
    }

    /// The name of a platform's set, if the scenario added it and has not removed it.
    pub fn platform_name(&self, platform: PlatformId) -> Option<&str> {
        let set = set_of(&self.director.members.platforms, platform)?;
        Some(&self.director.scene.platforms[set].name)
    }

    /// The name of a vine's set, if the scenario added it and has not removed it.
    pub fn vine_name(&self, vine: VineId) -> Option<&str> {
        Some(&self.director.scene.vines[set_of(&self.director.members.vines, vine)?].name)
    }

    /// The names of the scenario's triggers, in the order written, whether they are there now or not.
    pub fn trigger_names(&self) -> impl Iterator<Item = &str> {
        self.director.scene.triggers.iter().map(|trigger| &*trigger.template.name)
    }

    /// The name of a trigger that the scenario added.
    pub fn trigger_name(&self, trigger: TriggerId) -> Option<&str> {
        let index = self.director.members.trigger_index(trigger)?;
        Some(&self.director.scene.triggers[index].template.name)
    }

    /// The name of the launcher whose missiles carry this tag. Launchers use tags from 2^63 up.
    pub fn launcher_name(&self, tag: u64) -> Option<&str> {
        self.director.scene.launchers.get(Launcher::index_of(tag)).map(|launcher| &*launcher.name)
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
        &self.director.scene.script_warnings
    }

    /// Whether it has a scenario. One that was [loaded](Self::load) from a world's save has none.
    pub fn has_scenario(&self) -> bool {
        self.director.scene.scenario.is_some()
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
        let _mode = DefaultFloatMode::enter();
        let Some(own) = &self.director.scene.scenario else {
            return Err(Error::Lacks { owner: "the save".into(), what: "scenario" });
        };
        let listed = |scenario: &Scenario| {
            let overrides =
                scenario.overrides().into_iter().map(|(key, value)| format!("`{key}={value}`"));
            overrides.reduce(|all, next| format!("{all}, {next}"))
        };
        if scenario.text() != own.text() {
            let found = format_args!("`{}`", scenario.document.source().name());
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
        SimulationCheckpoint { world: self.world.checkpoint(), director: self.director.clone() }
    }

    /// As [`Self::checkpoint`], into the buffers of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut SimulationCheckpoint) {
        self.world.checkpoint_into(&mut checkpoint.world);
        checkpoint.director.clone_from(&self.director);
    }

    /// Goes back to a checkpoint, as [`World::restore`] does.
    pub fn restore(&mut self, checkpoint: &SimulationCheckpoint) {
        self.world.restore(&checkpoint.world);
        self.director.clone_from(&checkpoint.director);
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
    director: Director,
}

impl fmt::Debug for SimulationCheckpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SimulationCheckpoint").field("world", &self.world).finish_non_exhaustive()
    }
}
