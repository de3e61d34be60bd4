//! The world: commands in, the order of a tick, events out.

mod advance;
mod animations;
mod arms;
mod builder;
mod commands;
mod diff;
mod fighting;
mod ground;
mod missiles;
mod pawns;
mod platforms;
mod queries;
mod replay;
mod saved;
mod scripts;
mod solids;
mod stage;
mod stats;
mod tick;
mod traces;
mod triggers;
mod units;
mod vines;

use std::fmt;
use std::sync::Arc;

pub use advance::Advance;
pub use builder::WorldBuilder;
pub use diff::diff;
use replay::Recording;
pub use replay::{Playback, Replay};
pub(crate) use saved::Loaded;
use serde::{Deserialize, Serialize};
use stage::{Stage, StageScratch};
pub use stats::Stats;

use crate::combat::{self, Combat};
use crate::control::{self, Controllers, Roster};
use crate::lanes::Backend;
use crate::missile::{self, Missiles, Plans};
use crate::model::{Command, Damage, Event, EventMask, Lod, Movers, Packet, UnitEvent, UnitId};
use crate::space::{DeckIndex, Decks, Terrain};
use crate::store::{Digest, Workers, clone_reusing_buffers};
use crate::unit::{self, Physics, Units};

/// What never changes in a world. Checkpoints share it.
#[derive(Debug)]
struct Rules {
    seed: u64,
    physics: Physics,
    roster: Roster,
    movers: Movers,
    plans: Plans,
    /// What `plans` and `roster` were made with, for saves.
    longest_flight: f32,
    lod: Lod,
}

/// All that decides a world's future.
#[derive(Debug)]
struct State {
    rules: Arc<Rules>,
    tick: u64,
    /// Its surfaces and its water can change.
    terrain: Option<Terrain>,
    units: Units,
    controllers: Controllers,
    missiles: Missiles,
    stage: Stage,
    combat: Combat,
}

clone_reusing_buffers!(State { rules, tick, terrain, units, controllers, missiles, stage, combat });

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
    controllers: control::Scratch,
    units: unit::Scratch,
    missiles: missile::Scratch,
    stage: StageScratch,
    combat: combat::Scratch,
    commands: Vec<(UnitId, Command)>,
    travellers: Vec<([u32; 2], u32)>,
    events: Vec<Event>,
    unit_events: Vec<UnitEvent>,
    damage: Vec<Damage>,
    packets: Vec<Packet>,
    /// Those of one tick, on their way to `packets`.
    new_packets: Vec<Packet>,
}

impl Scratch {
    fn clear_reports(&mut self) {
        self.events.clear();
        self.unit_events.clear();
        self.stage.events.clear();
        self.damage.clear();
        self.packets.clear();
    }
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
    /// The share of a tick that [`Self::advance`] has been given and has not run.
    leftover: f64,
    recording: Option<Recording>,
}

impl World {
    /// Starts to describe a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::default()
    }

    /// A hash of the seed, the tick, the terrain's surfaces and water, and every entity. Peers in step
    /// have the same one.
    ///
    /// It is computed on request, on the world's threads.
    pub fn state_hash(&self) -> StateHash {
        let State { rules, tick, terrain, units, controllers, missiles, stage, combat } =
            &self.state;
        let workers = &self.settings.workers;
        let mut digest = Digest::new(b"enfilade");
        digest.add_serialised(
            &terrain.as_ref().map(|terrain| (terrain.surfaces().digest(), terrain.water_level())),
        );
        digest.add_words(&[
            rules.seed,
            *tick,
            units.hash(workers),
            controllers.hash(&rules.roster, workers),
            missiles.hash(workers),
            combat.hash(workers),
        ]);
        stage.digest(&units.table.targets, &mut digest);
        StateHash(digest.finish())
    }

    /// Copies the state, to [restore](Self::restore) it later.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { state: self.state.clone(), recording: self.recording.clone() }
    }

    /// As [`Self::checkpoint`], into the buffers of an earlier one.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) {
        checkpoint.state.clone_from(&self.state);
        checkpoint.recording.clone_from(&self.recording);
    }

    /// Goes back to a checkpoint. From there, the same commands give the same ids, events and
    /// hashes as before.
    ///
    /// A checkpoint of another world brings that world's movers, controllers and terrain with it. Threads, the
    /// back end, the event mask, the [`Stats`] and the time left over by [`Self::advance`]
    /// stay as they are.
    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.state.clone_from(&checkpoint.state);
        if let Some(recording) = &mut self.recording {
            recording.restore(&checkpoint.state, checkpoint.recording.as_ref());
        }
        self.scratch.units.index.reset();
        self.scratch.stage.decks.expire();
        self.scratch.clear_reports();
    }

    /// Chooses which events [`Self::step`] reports.
    pub fn set_event_mask(&mut self, events: EventMask) {
        self.settings.events = events;
    }

    /// Its event mask, and whether it times its stages.
    pub(crate) fn reporting(&self) -> (EventMask, bool) {
        (self.settings.events, self.settings.timing)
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
    #[inline]
    fn for_units<'a>(
        &'a self,
        terrain: &'a Option<Terrain>,
        stage: &'a Stage,
        index: &'a DeckIndex,
        settings: &Settings,
    ) -> unit::Context<'a> {
        let decks = Decks { source: &stage.platforms, index, backend: settings.backend };
        unit::Context {
            physics: &self.physics,
            terrain: terrain.as_ref(),
            decks: (!decks.is_empty()).then_some(decks),
            backend: settings.backend,
            reports_footing: settings.events.contains(EventMask::FOOTING),
        }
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
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

/// The hash of a world's state. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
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
