//! Playing a scene into a world.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::command::Action;
use super::launcher::{Launcher, Progress};
use super::place::within_limits;
use super::scene::Scene;
use crate::lanes::{DefaultFloatMode, Simd};
use crate::model::{Event, EventKind, EventMask, Result, UnitId};
use crate::store::{Stopwatch, clone_reusing_buffers};
use crate::world::{Checkpoint, World};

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

    /// Chooses which events [`Simulation::step`] reports. The default is endings alone.
    pub fn event_mask(self, events: EventMask) -> Self {
        Self { events, ..self }
    }
}

/// All that changes in a simulation, beside its world.
#[derive(Debug)]
struct State {
    scene: Arc<Scene>,
    /// The units of each group, in the order in which they were spawned.
    groups: Vec<Vec<UnitId>>,
    launchers: Vec<Progress>,
}

clone_reusing_buffers!(State { scene, groups, launchers });

/// A running [`Scenario`](super::Scenario): a world, and what is still to happen in it.
pub struct Simulation {
    world: World,
    state: State,
    events: EventMask,
    timing: bool,
    commands_time: Duration,
}

impl Simulation {
    pub(super) fn start(mut scene: Scene, settings: &RunSettings) -> Result<Self> {
        let &RunSettings { seed, threads, simd, timing, events } = settings;
        let mut builder = std::mem::take(&mut scene.world).simd(simd).timing(timing);
        if let Some(seed) = seed {
            builder = builder.seed(seed);
        }
        if let Some(threads) = threads {
            builder = builder.threads(threads);
        }
        let mut world = builder.build()?;

        let mut groups = vec![Vec::new(); scene.groups.len()];
        for &group in &scene.first_groups {
            scene.groups[group].spawn(&mut world, &mut groups[group])?;
        }
        let launchers = vec![Progress::default(); scene.launchers.len()];
        let state = State { scene: Arc::new(scene), groups, launchers };
        let mut simulation = Self { world, state, events, timing, commands_time: Duration::ZERO };
        for _ in 0..simulation.state.scene.warm_up {
            simulation.step()?;
        }
        simulation.reset_stats();
        Ok(simulation)
    }

    /// Issues the commands and the launches that are due, runs one tick, and gives its events.
    ///
    /// It can go on past [`Self::last_tick`].
    ///
    /// # Errors
    ///
    /// [`Error::Full`](crate::Error::Full) if the world has no room for a launch or a unit. The
    /// tick is then not run, and some of its commands have been issued.
    pub fn step(&mut self) -> Result<&[Event]> {
        let _mode = DefaultFloatMode::enter();
        let mut watch = Stopwatch::start(self.timing);
        self.state.issue_commands(&mut self.world)?;
        self.commands_time += watch.lap();

        // A launcher that keeps a number in the air must see endings, whether or not the host does.
        let counts_endings = self.state.scene.launchers.iter().any(Launcher::keeps_a_number);
        let own_events = if counts_endings { EventMask::ENDINGS } else { EventMask::NONE };
        self.world.set_event_mask(self.events | own_events);
        let events = self.world.step();
        watch.lap();

        let first_ending = events.partition_point(|e| !matches!(e.kind, EventKind::Ended(_)));
        self.state.count_endings(&events[first_ending..]);
        self.commands_time += watch.lap();
        Ok(if self.events.contains(EventMask::ENDINGS) { events } else { &events[..first_ending] })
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

    /// The units that the scenario has spawned in a group and not removed, if it has that group.
    pub fn group(&self, name: &str) -> Option<&[UnitId]> {
        let index = self.state.scene.groups.iter().position(|group| group.name == name)?;
        Some(&self.state.groups[index])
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
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("world", &self.world).finish_non_exhaustive()
    }
}

impl State {
    #[inline(never)]
    fn issue_commands(&mut self, world: &mut World) -> Result<()> {
        let Self { scene, groups, launchers } = self;
        for (group, members) in scene.groups.iter().zip(&*groups) {
            group.patrol(world, members)?;
        }
        for command in scene.commands_before(world.tick()) {
            match command.action {
                Action::Launch(index) => {
                    let launcher = &scene.launchers[index];
                    launcher.fire(launcher.count, &mut launchers[index], groups, world)?;
                }
                Action::Spawn(group) => scene.groups[group].spawn(world, &mut groups[group])?,
                Action::Remove(group) => {
                    world.remove_units(survivors(&mut groups[group], world))?;
                    groups[group].clear();
                }
                Action::Move(group, ref shape) => {
                    let members = survivors(&mut groups[group], world);
                    let mut chance = scene.groups[group].chance(world, members);
                    for (index, &unit) in (0..).zip(members) {
                        let spot = shape.spot(index, members.len() as u32, &mut chance);
                        world.move_unit(unit, within_limits(spot))?;
                    }
                }
                Action::SetVelocity(group, velocity) => {
                    for &unit in survivors(&mut groups[group], world) {
                        world.set_velocity(unit, velocity)?;
                    }
                }
            }
        }
        for (launcher, progress) in scene.launchers.iter().zip(launchers) {
            launcher.fire(launcher.due(world.tick(), progress), progress, groups, world)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn count_endings(&mut self, endings: &[Event]) {
        for run in endings.chunk_by(|one, next| one.tag == next.tag) {
            if let Some(progress) = self.launchers.get_mut(Launcher::index_of(run[0].tag)) {
                progress.in_air = progress.in_air.saturating_sub(run.len() as u32);
            }
        }
    }
}

/// A group's members, less any that the host has removed.
fn survivors<'a>(members: &'a mut Vec<UnitId>, world: &World) -> &'a [UnitId] {
    members.retain(|&unit| world.position(unit).is_some());
    members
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
