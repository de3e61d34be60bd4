//! What a shard tells the world about a tick.

use std::time::Duration;

use crate::lanes::{Queue, V3};
use crate::missile::kernels::ProbeResults;
use crate::missile::plan::Context;
use crate::missile::records::{LineOfFire, Origin, Payload};
use crate::model::{
    Event, EventKind, MissileId, MoverId, Outcome, Struck, Target, Team, UnitId, WeaponId,
};

/// A missile's passing through a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piercing {
    pub slot: u32,
    pub unit: UnitId,
    pub position: V3,
    pub aim: V3,
    pub fraction: f32,
    /// The place in its mover of its newest phase.
    pub phase: u32,
}

/// A missile's meeting with something that other shards' missiles may meet too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Encounter {
    pub fraction: f32,
    pub missile: MissileId,
    pub with: Met,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Met {
    /// The zone of this index, from outside.
    Barrier(usize),
    /// One that it arrived at.
    Missile(MissileId),
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub launches: Vec<Event>,
    pub phases: Vec<Event>,
    /// Piercings and turnings back.
    pub combat_events: Vec<Event>,
    pub endings: Vec<Event>,
    pub impacts: Vec<Impact>,
    pub retarget_requests: Vec<RetargetRequest>,
    /// The guided missiles that are in an enemy's jammer, each with where its target is.
    pub jammed: Vec<(MissileId, V3)>,
    /// The bookings of those that are no longer on their way.
    pub releases: Vec<(UnitId, f32)>,
    pub cargo_moves: Vec<CargoMove>,
    pub probed: ProbeResults,
    pub tally: Tally,
    /// Scratch, from which the lists above are made.
    pub piercings: Vec<Piercing>,
    pub near_zones: NearZones,
    pub encounters: Vec<Encounter>,
    /// The endings whose missiles set off again, and on what lines.
    pub relaunches: Vec<(usize, LineOfFire)>,
    /// Each slot's index among the endings. It is a sparse set: never cleared, and verified on use.
    pub ending_of: Vec<u16>,
    /// What one move touched, and at what share of it.
    pub obstacles: Vec<(f32, Struck)>,
    /// The same of the units in crowded layers, by slot.
    pub first_touches: Vec<(f32, u32)>,
}

/// The moves of a shard's missiles that may meet a zone.
#[derive(Debug, Default)]
pub(crate) struct NearZones {
    /// The ends and the slots of those that are near one, and have yet to be tested against it.
    pub(super) queue: Option<Queue<7>>,
    pub(super) crossings: Vec<Crossing>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    pub slot: u32,
    pub ends: [V3; 2],
    /// The fraction of the tick at which its flight ended, if it did.
    pub ends_at: Option<f32>,
}

impl Report {
    pub fn clear(&mut self) {
        let events =
            [&mut self.launches, &mut self.phases, &mut self.combat_events, &mut self.endings];
        events.into_iter().for_each(Vec::clear);
        self.probed.touches.clear();
        self.probed.interceptable.iter_mut().for_each(Vec::clear);
        self.impacts.clear();
        self.retarget_requests.clear();
        self.cargo_moves.clear();
        self.piercings.clear();
        self.encounters.clear();
        self.jammed.clear();
        self.releases.clear();
        self.tally = Tally::default();
    }
}

#[inline(always)]
pub(crate) fn event(
    (origin, aim): (&Origin, V3),
    payload: &Payload,
    kind: EventKind,
    phase: u32,
    (position, fraction): (V3, f32),
    context: &Context,
) -> Event {
    Event {
        kind,
        missile: origin.id,
        mover: origin.plan.mover(),
        phase: phase as u8,
        launcher: origin.launcher,
        target: origin.target(aim),
        struck: None,
        tag: origin.tag,
        launcher_tag: payload.launcher_tag,
        target_tag: payload.target_tag,
        position: position.into(),
        fraction,
        seconds: context.plans.rate.seconds(origin.age(context.tick) as f32 + fraction),
    }
}

/// The event of a missile that follows nothing. A target that is gone leaves only its last position.
#[inline(always)]
pub(crate) fn without_target(event: Event, aim: V3) -> Event {
    Event { target: Target::Point(aim.into()), target_tag: 0, ..event }
}

/// A shot going off, or passing through a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub missile: MissileId,
    pub tag: u64,
    pub launcher: Option<UnitId>,
    pub payload: Payload,
    /// The unit that it reached or hit.
    pub victim: Option<UnitId>,
    /// Whether that is the one that it was fired at.
    pub is_aimed: bool,
    /// Whether any splash and any chain of its munition apply, and whether any cluster does.
    pub bursts: bool,
    pub scatters: bool,
    /// `None` for a weapon that strikes at once.
    pub mover: Option<MoverId>,
    /// The share of a whole blow that it deals. Only a beam's is under 1.
    pub part: f32,
    /// A point of its path that is just short of its position, and so outside what stopped it.
    pub approach: V3,
    pub position: V3,
    pub fraction: f32,
}

/// A missile that has lost its target and wants another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RetargetRequest {
    pub missile: MissileId,
    pub position: V3,
    pub range: f32,
    pub team: Team,
    pub weapon: Option<WeaponId>,
    pub seeks_a_missile: bool,
}

/// Where a missile has taken a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CargoMove {
    pub unit: UnitId,
    pub position: V3,
    pub is_last: bool,
}

/// What one tick's work on missiles came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub launched: u64,
    /// The flights that ended, by outcome.
    pub outcomes: [u64; Outcome::COUNT],
    pub steps: u64,
    /// Lanes stepped, padding included.
    pub lanes: u64,
    pub migrations: u64,
    /// Time spent launching, flying and resolving, summed over the threads.
    pub busy: [Duration; 3],
}

impl Tally {
    pub fn add(mut self, other: &Self) -> Self {
        self.launched += other.launched;
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(sum, count)| *sum += count);
        self.steps += other.steps;
        self.lanes += other.lanes;
        self.migrations += other.migrations;
        self.busy.iter_mut().zip(other.busy).for_each(|(sum, time)| *sum += time);
        self
    }
}
