//! Missiles.
//!
//! Id slots are cut into [`shard`]s of a fixed size. A shard owns everything about its missiles,
//! so one task launches, flies, moves and retires them with no locks and no serial merge, and
//! events come out in id order by joining the shards' lists.
//!
//! In a shard, missiles are pooled by [`layout`]. Each tick every page of every pool goes through
//! the lane kernels in [`flight`]. Those flag the few missiles that have reached something, and
//! [`resolve`] deals with them one by one.
//!
//! Inside this module lengths are in cells, times in ticks and angles in turns.

mod advance;
mod amend;
mod blend;
mod clearance;
mod conclude;
mod drivers;
mod flight;
mod hash;
mod hits;
mod intercept;
mod layout;
mod outro;
mod overlay;
mod payload;
mod phases;
mod plan;
mod pose;
mod probe;
mod report;
mod resolve;
mod saved;
mod saved_flight;
mod shard;
mod state;
mod status;

use std::time::Duration;

pub(crate) use payload::{Delivery, Impact, Orphan, Payload};
pub(crate) use plan::Plans;
pub use pose::MissilePose;
use report::Interception;
pub(crate) use saved::SavedMissiles;
use shard::{SLOTS, Shard, ShardScratch};
pub(crate) use status::Course;
pub use status::MissileStatus;

use crate::lanes::Backend;
use crate::model::limits::ENTITIES;
use crate::model::{
    Error, Event, EventKind, EventMask, Handle, Launch, MissileId, Munition, Outcome, Result,
    Struck,
};
use crate::space::trace::Geometry;
use crate::space::{Bounds, BroadPhase, Circle, Targets, Terrain};
use crate::store::{Slots, Stopwatch, Workers, clone_reusing_buffers};

/// What missiles can see during a tick. None of it changes while they are stepped.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub plans: &'a Plans,
    pub targets: &'a Targets,
    pub terrain: Option<&'a Terrain>,
    pub munitions: &'a [Munition],
    /// For hits. The muster is up to date only in a tick in which there can be any.
    pub broad_phase: &'a BroadPhase,
    pub geometry: Geometry<'a>,
    pub units: &'a Slots,
    pub bounds: Bounds,
    pub seed: u64,
    /// How many ticks were complete before the one being stepped or drawn.
    pub tick: u64,
    pub backend: Backend,
    pub events: EventMask,
    pub timing: bool,
}

impl Context<'_> {
    /// Whether what missiles look up is too much to stay in a core's cache.
    #[inline(always)]
    fn is_sprawling(&self) -> bool {
        let heights = self.terrain.map_or(0, |terrain| size_of_val(terrain.samples().0));
        heights + size_of_val(self.targets.moves()[1]) > 1 << 20
    }

    /// Which of a missile's two frames is the one from before this tick.
    #[inline(always)]
    fn frame_before(&self) -> usize {
        self.tick as usize % 2
    }

    #[inline(always)]
    fn frame_after(&self) -> usize {
        self.frame_before() ^ 1
    }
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
    fn add(mut self, other: &Self) -> Self {
        self.launched += other.launched;
        self.outcomes.iter_mut().zip(other.outcomes).for_each(|(sum, count)| *sum += count);
        self.steps += other.steps;
        self.lanes += other.lanes;
        self.migrations += other.migrations;
        self.busy.iter_mut().zip(other.busy).for_each(|(sum, time)| *sum += time);
        self
    }
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    shards: Vec<ShardScratch>,
    interceptions: Vec<Interception>,
    /// The events of the missiles that were removed before the latest tick.
    removals: Vec<Event>,
}

/// Each of these is about the latest tick, and is in id order.
impl Scratch {
    /// Launches, phase changes, piercings and turnings back, and then endings.
    #[inline(never)]
    pub fn collect_events(&self, mask: EventMask, events: &mut Vec<Event>) {
        let reports = || self.shards.iter().map(|shard| &shard.report);
        let removals = |wanted, is_launch| {
            let all = if mask.contains(wanted) { &self.removals[..] } else { &[] };
            all.iter().filter(move |event| (event.kind == EventKind::Launched) == is_launch)
        };
        events.extend(removals(EventMask::LAUNCHES, true));
        reports().for_each(|report| events.extend_from_slice(&report.launches));
        reports().for_each(|report| events.extend_from_slice(&report.phases));
        reports().for_each(|report| events.extend_from_slice(&report.passages));
        events.extend(removals(EventMask::ENDINGS, false));
        reports().for_each(|report| events.extend_from_slice(&report.endings));
    }

    /// Each shard's impacts and orphans.
    pub fn aftermath(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&[Impact], &[Orphan])> + ExactSizeIterator + Clone {
        self.shards.iter().map(|shard| (&shard.report.impacts[..], &shard.report.orphans[..]))
    }

    pub fn deliveries(&self) -> impl Iterator<Item = &Delivery> {
        self.shards.iter().flat_map(|shard| &shard.report.deliveries)
    }

    /// A point for each interceptable missile of the team with this index, in no order. Its id is the
    /// missile's slot. Those that ended are among them.
    pub fn exposed(&self, team: usize) -> impl Iterator<Item = Circle> {
        (0..).step_by(SLOTS).zip(&self.shards).flat_map(move |(first, shard)| {
            shard.report.findings.exposed[team]
                .iter()
                .map(move |&one| Circle { id: first + one.id, ..one })
        })
    }
}

/// Every missile of a world.
#[derive(Debug, Default)]
pub(crate) struct Missiles {
    shards: Vec<Shard>,
    /// No shard before this one has a free slot.
    first_open: usize,
    len: usize,
    /// How many there have ever been, which is the next one's default key.
    launches: u64,
    /// The events of those that were removed since the latest tick.
    unreported: Vec<Event>,
}

clone_reusing_buffers!(Missiles { shards, first_open, len, launches, unreported });

impl Missiles {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Refuses a number of launches for which there might be no slots.
    #[inline]
    pub fn check_room(&self, count: usize) -> Result<()> {
        if count <= ENTITIES - self.len {
            return Ok(());
        }
        Err(Error::Full { what: "missiles", limit: ENTITIES })
    }

    /// Books a checked launch. The missile takes to the air in the step that follows `tick`.
    #[inline]
    pub fn launch(
        &mut self,
        launch: &Launch,
        payload: &Payload,
        munitions: &[Munition],
        plans: &Plans,
        tick: u64,
    ) -> MissileId {
        let key = launch.key.unwrap_or(self.launches);
        self.launches += 1;
        self.len += 1;
        loop {
            if self.first_open == self.shards.len() {
                self.shards.push(Shard::new(self.first_open * SLOTS, plans));
            }
            match self.shards[self.first_open].book(launch, payload, munitions, key, tick) {
                Some(id) => return id,
                None => self.first_open += 1,
            }
        }
    }

    pub fn step(&mut self, context: &Context, scratch: &mut Scratch, workers: &Workers) -> Tally {
        scratch.shards.resize_with(self.shards.len(), ShardScratch::default);
        scratch.removals.clear();
        scratch.removals.append(&mut self.unreported);
        // Below a full shard for each thread, waking it costs about as much as it saves.
        let (useful_threads, may_intercept) = (self.len / SLOTS, context.targets.shows_missiles());
        let conclude = |shard: &mut Shard, ShardScratch { report, .. }: &mut ShardScratch| {
            let mut watch = Stopwatch::start(context.timing);
            shard.conclude(context, report);
            report.tally.busy[2] += watch.lap();
        };
        let chunks = self.shards.iter_mut().zip(&mut scratch.shards);
        workers.for_each(useful_threads, chunks, |pages, (shard, scratch)| {
            shard.step(context, scratch, pages);
            if !may_intercept {
                conclude(shard, scratch);
            }
        });
        if may_intercept {
            self.intercept(context, scratch);
            let chunks = self.shards.iter_mut().zip(&mut scratch.shards);
            workers
                .for_each(useful_threads, chunks, |(), (shard, scratch)| conclude(shard, scratch));
        }

        let tallies = scratch.shards.iter().map(|shard| &shard.report.tally);
        let mut tally = tallies.fold(Tally::default(), Tally::add);
        self.len -= tally.outcomes.iter().sum::<u64>() as usize;
        self.first_open = 0;
        for event in &scratch.removals {
            match event.kind {
                EventKind::Ended(outcome) => tally.outcomes[outcome as usize] += 1,
                _ => tally.launched += 1,
            }
        }
        tally
    }

    /// The target row, the outcome and any obstacle of each flight that ended in the latest tick.
    /// Their order is that of the pools, so it must not show in what is done with them.
    pub fn endings(&self) -> impl Iterator<Item = (u32, Outcome, Option<Struck>)> {
        let endings = self.shards.iter().flat_map(|shard| &shard.endings);
        endings.map(|ending| (ending.trail.target, ending.outcome, ending.struck))
    }

    /// The shard of a missile that exists, and its slot there.
    #[inline]
    fn find(&self, id: MissileId) -> Option<(&Shard, usize)> {
        let (shard, slot) = (self.shards.get(id.0.slot() / SLOTS)?, id.0.slot() % SLOTS);
        shard.slots.holds(slot, id.0.generation()).then_some((shard, slot))
    }

    #[inline]
    pub fn check(&self, id: MissileId) -> Result<()> {
        self.find(id).map(drop).ok_or(Error::NoSuchMissile(id))
    }

    /// The missile in a slot that has had one, if it is still there.
    #[inline]
    pub fn in_slot(&self, slot: usize) -> Option<MissileId> {
        let (slots, own) = (&self.shards[slot / SLOTS].slots, slot % SLOTS);
        slots.is_live(own).then(|| MissileId(Handle::new(slot, slots.generation(own))))
    }

    pub fn status(&self, id: MissileId, context: &Context) -> Option<MissileStatus> {
        self.find(id).map(|(shard, slot)| shard.status(slot, context))
    }

    pub fn course(&self, id: MissileId, munitions: &[Munition], plans: &Plans) -> Option<Course> {
        self.find(id).map(|(shard, slot)| shard.course(slot, munitions, plans))
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        self.shards.iter().for_each(|shard| shard.statuses(context, out));
    }

    pub fn poses(&self, fraction: f32, context: &Context, out: &mut Vec<MissilePose>) {
        self.shards.iter().for_each(|shard| shard.poses(fraction, context, out));
    }

    /// How many pools hold a missile in some shard, and the bytes of all those missiles.
    pub fn pool_use(&self, plans: &Plans) -> (usize, usize) {
        plans.layouts.iter().enumerate().fold((0, 0), |(pools, bytes), (pool, layout)| {
            let len: usize = self.shards.iter().map(|shard| shard.pools.len(pool)).sum();
            (pools + usize::from(len > 0), bytes + len * layout.width * size_of::<f32>())
        })
    }

    /// Reorders every pool, which must change nothing that can be observed.
    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        self.shards.iter_mut().for_each(|shard| shard.shuffle(plans, seed));
    }
}
