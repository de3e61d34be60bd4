//! The one way into a world.
//!
//! The engine is private to this file, so no method elsewhere can change the state but through
//! [`World::submit`] and its forms for batches, each of which sets the float mode, checks and records.

use std::fmt;

use super::change::{Batch, Change};
use super::engine::{Buffers, Engine};
use super::recording::Recording;
use super::state::{State, StateHash};
use super::stats::Stats;
use crate::lanes::{DefaultFloatMode, Prefetch};
use crate::model::{Applied, Command, Event, EventMask, Launch, Result};

/// A batch that is checked and made as a whole, so that threads can share the work.
pub(super) trait ListChange {
    fn check(&self, engine: &Engine) -> Result<()>;

    fn make(&self, engine: &mut Engine);

    /// Records changes that have the same effect, one after another.
    fn record(&self, recording: &mut Recording);
}

/// A simulation.
///
/// The same commands give the same events and the same [state hash](Self::state_hash) at any thread
/// count, on every [`Simd`](crate::Simd) back end and on every CPU.
///
/// ```
/// use enfilade::{EventKind, Launch, Mover, Outcome, Phase, Unit, Vec3, World, vec3};
///
/// let rocket = Mover::builder("Rocket").phase(Phase::guidance().speed(16.0)).build()?;
/// let mut world = World::builder().seed(7).movers([rocket]).build()?;
/// let tank = world.spawn(Unit::at(vec3(10.0, 0.0, 0.0)).radius(0.5))?;
/// world.launch(Launch::new(world.mover("Rocket")?, Vec3::ZERO, tank))?;
/// while world.missile_count() > 0 {
///     for event in world.step() {
///         assert_eq!(event.kind, EventKind::Ended(Outcome::Arrived));
///     }
/// }
/// assert_eq!(world.tick(), 19);
/// # Ok::<(), enfilade::Error>(())
/// ```
pub struct World {
    /// Boxed, since its kilobytes would be copied on the stack wherever a world is moved.
    engine: Box<Engine>,
    recording: Option<Recording>,
    /// The share of a tick that [`Self::advance`] has been given and has not run.
    pub(super) leftover: f64,
    /// The ticks that saves and replays do not count.
    pub(super) warm_up: u64,
    /// The buffers of [`Self::launch_batches`].
    pub(super) launch_lists: Vec<Vec<Launch>>,
}

impl World {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            engine: Box::new(engine),
            recording: None,
            leftover: 0.0,
            warm_up: 0,
            launch_lists: Vec::new(),
        }
    }

    /// Makes all of the changes or none, and hands `made` the id of each thing that they add.
    #[inline]
    pub(super) fn submit_all<C: Change>(
        &mut self,
        changes: impl Batch<C>,
        mut made: impl FnMut(C::Made),
    ) -> Result<()> {
        let (_mode, recording) = (DefaultFloatMode::enter(), &mut self.recording);
        self.engine.change_all(changes, |change, id| {
            if let Some(recording) = recording {
                recording.push(change);
            }
            made(id);
        })
    }

    #[inline]
    pub(super) fn submit<C: Change>(&mut self, change: C) -> Result<C::Made> {
        let mut made = None;
        self.submit_all(std::iter::once(change), |id| made = Some(id))?;
        Ok(made.expect("only a second change can be redundant"))
    }

    pub(super) fn submit_lists(&mut self, lists: impl ListChange) -> Result<()> {
        let _mode = DefaultFloatMode::enter();
        lists.check(&self.engine)?;
        lists.make(&mut self.engine);
        self.recording.iter_mut().for_each(|recording| lists.record(recording));
        Ok(())
    }

    /// Lends the engine in the default float mode.
    #[inline]
    pub(super) fn read<T>(&self, work: impl FnOnce(&Engine) -> T) -> T {
        DefaultFloatMode::run(|| work(&self.engine))
    }

    /// The engine, for a reader that only copies or lends what is there, and does no arithmetic.
    #[inline(always)]
    pub(super) fn peek(&self) -> &Engine {
        &self.engine
    }

    /// Does what a command says.
    ///
    /// # Errors
    ///
    /// As for the method of the same name.
    pub fn apply(&mut self, command: &Command) -> Result<Applied> {
        self.submit(command)
    }

    /// Runs one tick, and gives its missiles' events: launches, phase changes, piercings and turnings
    /// back, and then endings, each in the order of their missiles' ids. Those of missiles that were
    /// removed lead their kinds. See also [`Self::damage`], [`Self::unit_events`],
    /// [`Self::stage_events`] and [`Self::packets`].
    pub fn step(&mut self) -> &[Event] {
        self.run_ticks(1);
        &self.engine.scratch.events
    }

    /// Afterwards the lists of events hold those of all of the ticks.
    pub(super) fn run_ticks(&mut self, ticks: u32) {
        let (_mode, Self { engine, recording, .. }) = (DefaultFloatMode::enter(), self);
        engine.clear_scratch();
        for _ in 0..ticks {
            recording.iter_mut().for_each(|recording| recording.begin_tick(engine));
            engine.run_tick();
            recording.iter_mut().for_each(|recording| recording.end_tick(engine));
        }
    }

    /// Prefetches what a small world's tick reads, so that the misses overlap.
    pub(crate) fn prefetch(&self) {
        let Engine { state, scratch, .. } = &*self.engine;

        Prefetch::of(&*self.engine).all();
        state.units.prefetch_all();
        state.controllers.prefetch_all();
        state.combat.prefetch_all();
        scratch.combat.sight.prefetch_all();
    }

    /// Swaps its buffers for others, which shows in no result.
    pub(crate) fn trade_buffers(&mut self, buffers: &mut Buffers) {
        self.engine.scratch.trade(buffers);
    }

    /// A hash of all that decides the future: what the world was built with, its tick, its terrain
    /// and every entity. Peers in step have the same one.
    ///
    /// It is computed on request, on the world's threads.
    pub fn state_hash(&self) -> StateHash {
        self.read(|engine| engine.state.hash(&engine.settings.workers))
    }

    /// Copies the state, to [restore](Self::restore) it later.
    pub fn checkpoint(&self) -> Checkpoint {
        let _mode = DefaultFloatMode::enter();
        Checkpoint { state: self.engine.state.clone(), recording: self.recording.clone() }
    }

    /// As [`Self::checkpoint`], into the buffers of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) {
        let _mode = DefaultFloatMode::enter();
        checkpoint.state.copy_from(&self.engine.state, &self.engine.settings.workers);
        checkpoint.recording.clone_from(&self.recording);
    }

    /// Goes back to a checkpoint. From there, the same commands give the same ids, events and
    /// hashes as before.
    ///
    /// A checkpoint of another world brings that world's movers, controllers and terrain with it.
    /// Threads, the back end, the event mask, the [`Stats`] and the time left over by
    /// [`Self::advance`] stay as they are.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        let _mode = DefaultFloatMode::enter();
        self.engine.restore(&checkpoint.state);
        self.warm_up = self.warm_up.min(checkpoint.tick());
        if let Some(recording) = &mut self.recording {
            recording.restore(&checkpoint.state, checkpoint.recording.as_ref());
        }
    }

    /// Begins a [`Replay`](crate::Replay) from the present state, in place of any that is under way.
    /// The hash is noted at every tick that is a multiple of `hash_interval`, or with 0 only at the
    /// end.
    ///
    /// [Restoring](Self::restore) a checkpoint takes the replay back with it. One that was taken
    /// while nothing was recorded becomes the replay's start.
    pub fn start_recording(&mut self, hash_interval: u32) {
        let _mode = DefaultFloatMode::enter();
        self.recording = Some(Recording::new(&self.engine.state, hash_interval));
    }

    /// Stops recording, and drops what was recorded.
    pub fn stop_recording(&mut self) {
        self.recording = None;
    }

    pub(super) fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    /// Has a replay count the commands since the latest tick as a part of that tick, so that seeking
    /// to it shows their effects. It suits a host that reacts to a tick's events before it draws.
    pub fn record_as_reactions(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.close_reactions(self.engine.state.tick);
        }
    }

    /// Takes the ticks so far as a warm-up. Saves, replays and [`diff`](crate::diff) count their ticks
    /// from here, and the [`Stats`] start again.
    pub fn end_warm_up(&mut self) {
        self.warm_up = self.engine.state.tick;
        self.reset_stats();
    }

    /// How many of the ticks were a [warm-up](Self::end_warm_up).
    pub fn warm_up(&self) -> u64 {
        self.warm_up
    }

    /// Chooses which events [`Self::step`] reports.
    pub fn set_event_mask(&mut self, events: EventMask) {
        self.engine.settings.events = events;
    }

    /// Starts the [`Stats`] again.
    pub fn reset_stats(&mut self) {
        self.engine.stats = Stats::default();
        self.engine.settings.workers.reset_projection();
    }

    #[cfg(test)]
    pub(crate) fn shuffle_pools(&mut self, seed: u64) {
        let State { missiles, rules, .. } = &mut self.engine.state;
        missiles.shuffle(&rules.plans, seed);
    }

    #[cfg(test)]
    pub(crate) fn set_backend(&mut self, backend: crate::lanes::Backend) {
        self.engine.settings.backend = backend;
    }

    #[cfg(test)]
    pub(crate) fn drop_scratch(&mut self) {
        self.engine.scratch = Default::default();
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("tick", &self.tick())
            .field("units", &self.unit_count())
            .field("missiles", &self.missile_count())
            .finish_non_exhaustive()
    }
}

/// A world's state at one moment, in memory.
///
/// ```
/// use enfilade::{Unit, Vec3, World};
///
/// let mut world = World::builder().build()?;
/// world.spawn(Unit::at(Vec3::ZERO).velocity(Vec3::X))?;
/// let (checkpoint, hash) = (world.checkpoint(), world.state_hash());
/// world.step();
/// world.restore(&checkpoint);
/// assert_eq!((world.tick(), world.state_hash()), (0, hash));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    state: State,
    /// The history that led to it, if that was being recorded.
    recording: Option<Recording>,
}

impl Checkpoint {
    /// How many ticks were complete when it was taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// A copy that draws all chance from another seed, and shares its movers and its terrain with this one.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        let (_mode, mut state) = (DefaultFloatMode::enter(), self.state.clone());
        state.reseed(seed);
        Self { state, recording: None }
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}
