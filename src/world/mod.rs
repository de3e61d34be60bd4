//! The world: commands in, the order of a tick, events out.

mod builder;
mod commands;
mod queries;
mod stats;

use std::fmt;
use std::sync::Arc;

pub use builder::WorldBuilder;
use stats::Stage;
pub use stats::Stats;

use crate::lanes::{Backend, DefaultFloatMode};
use crate::missile::{self, Missiles, Plans};
use crate::model::{Event, EventMask, Movers};
use crate::space::{Bounds, Targets, Terrain};
use crate::store::{Digest, Stopwatch, Workers, clone_reusing_buffers};
use crate::unit::Units;

/// What never changes in a world. Checkpoints share it.
#[derive(Debug)]
struct Rules {
    seed: u64,
    tick_rate: f32,
    bounds: Bounds,
    terrain: Option<Terrain>,
    movers: Movers,
    plans: Plans,
}

/// All that decides a world's future.
#[derive(Debug)]
struct State {
    rules: Arc<Rules>,
    tick: u64,
    units: Units,
    targets: Targets,
    missiles: Missiles,
}

clone_reusing_buffers!(State { rules, tick, units, targets, missiles });

/// How a world is run. None of it affects the state.
#[derive(Debug)]
struct Settings {
    backend: Backend,
    workers: Workers,
    events: EventMask,
    timing: bool,
}

/// Buffers that can be thrown away between ticks.
#[derive(Debug, Default)]
struct Scratch {
    missiles: missile::Scratch,
    events: Vec<Event>,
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
    state: State,
    settings: Settings,
    scratch: Scratch,
    stats: Stats,
}

impl World {
    /// Starts to describe a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// Runs one tick, and gives its events: launches, then phase changes, then endings, each in the
    /// order of their missiles' ids.
    pub fn step(&mut self) -> &[Event] {
        let _mode = DefaultFloatMode::enter();
        let Self { state, settings, scratch, stats } = self;
        let State { rules, tick, units, targets, missiles } = state;
        let mut watch = Stopwatch::start(settings.timing);

        units.step(1.0 / rules.tick_rate, rules.bounds, rules.terrain.as_ref(), targets);
        stats.add_time(Stage::Units, watch.lap());

        let context = rules.context(targets, *tick, settings);
        let tally = missiles.step(&context, &mut scratch.missiles, &settings.workers);
        stats.add_tick(&tally, units.len(), watch.lap());

        scratch.events.clear();
        scratch.missiles.collect_events(&mut scratch.events);
        stats.add_time(Stage::Events, watch.lap());

        *tick += 1;
        &scratch.events
    }

    /// A hash of the seed, the tick and every entity. Peers in step have the same one.
    ///
    /// It is computed on request, and takes longer than a tick does.
    pub fn state_hash(&self) -> StateHash {
        let State { rules, tick, units, targets, missiles } = &self.state;
        let mut digest = Digest::new(b"enfilade");
        for word in
            [rules.seed, *tick, units.hash(targets).wrapping_add(missiles.hash(&rules.plans))]
        {
            digest.add(word);
        }
        StateHash(digest.finish())
    }

    /// Copies the state, to [restore](Self::restore) it later.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.state.clone())
    }

    /// As [`Self::checkpoint`], into the buffers of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) {
        checkpoint.0.clone_from(&self.state);
    }

    /// Goes back to a checkpoint. From there, the same commands give the same ids, events and
    /// hashes as before.
    ///
    /// A checkpoint of another world brings that world's movers and terrain with it. Threads, the
    /// back end, the event mask and the [`Stats`] stay as they are.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.state.clone_from(&checkpoint.0);
        self.scratch.events.clear();
    }

    /// Chooses which events [`Self::step`] reports.
    pub fn set_event_mask(&mut self, events: EventMask) {
        self.settings.events = events;
    }

    #[cfg(test)]
    pub(crate) fn shuffle_pools(&mut self, seed: u64) {
        self.state.missiles.shuffle(&self.state.rules.plans, seed);
    }

    #[cfg(test)]
    pub(crate) fn drop_scratch(&mut self) {
        self.scratch = Scratch::default();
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

impl Rules {
    fn context<'a>(
        &'a self,
        targets: &'a Targets,
        tick: u64,
        settings: &Settings,
    ) -> missile::Context<'a> {
        missile::Context {
            plans: &self.plans,
            targets,
            terrain: self.terrain.as_ref(),
            bounds: self.bounds,
            seed: self.seed,
            tick,
            backend: settings.backend,
            events: settings.events,
            timing: settings.timing,
        }
    }
}

/// A world's state at one moment, in memory.
#[derive(Clone)]
pub struct Checkpoint(State);

impl Checkpoint {
    /// How many ticks were complete when it was taken.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

/// The hash of a world's state. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateHash(u64);

impl StateHash {
    /// The hash as a number.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StateHash({self})")
    }
}
