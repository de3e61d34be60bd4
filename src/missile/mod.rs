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
mod blend;
mod clearance;
mod drivers;
mod flight;
mod layout;
mod outro;
mod overlay;
mod phases;
mod plan;
mod pose;
mod report;
mod resolve;
mod shard;
mod state;
mod status;

use std::time::Duration;

pub(crate) use plan::Plans;
pub use pose::Pose;
use shard::{SLOTS, Shard, ShardScratch};
pub use status::MissileStatus;

use crate::lanes::Backend;
use crate::model::limits::ENTITIES;
use crate::model::{Error, Event, EventMask, Launch, MissileId, Outcome, Result};
use crate::space::{Bounds, Targets, Terrain};
use crate::store::{Digest, Workers, clone_reusing_buffers};

/// What missiles can see during a tick. None of it changes while they are stepped.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub plans: &'a Plans,
    pub targets: &'a Targets,
    pub terrain: Option<&'a Terrain>,
    pub bounds: Bounds,
    pub seed: u64,
    /// How many ticks were complete before the one being stepped or drawn.
    pub tick: u64,
    pub backend: Backend,
    pub events: EventMask,
    pub timing: bool,
}

impl Context<'_> {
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
    pub arrived: u64,
    pub landed: u64,
    pub expired: u64,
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
        self.arrived += other.arrived;
        self.landed += other.landed;
        self.expired += other.expired;
        self.steps += other.steps;
        self.lanes += other.lanes;
        self.migrations += other.migrations;
        self.busy.iter_mut().zip(other.busy).for_each(|(sum, time)| *sum += time);
        self
    }
}

/// Buffers that hold nothing from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch(Vec<ShardScratch>);

impl Scratch {
    /// The latest tick's launches, then its phase changes, then its endings, each in id order.
    #[inline(never)]
    pub fn collect_events(&self, events: &mut Vec<Event>) {
        self.0.iter().for_each(|shard| events.extend_from_slice(&shard.report.launches));
        self.0.iter().for_each(|shard| events.extend_from_slice(&shard.report.phases));
        self.0.iter().for_each(|shard| events.extend_from_slice(&shard.report.endings));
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
}

clone_reusing_buffers!(Missiles { shards, first_open, len, launches });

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
    pub fn launch(&mut self, launch: &Launch, plans: &Plans, tick: u64) -> MissileId {
        let key = launch.key.unwrap_or(self.launches);
        self.launches += 1;
        self.len += 1;
        loop {
            if self.first_open == self.shards.len() {
                self.shards.push(Shard::new(self.first_open * SLOTS, plans));
            }
            match self.shards[self.first_open].book(launch, key, tick) {
                Some(id) => return id,
                None => self.first_open += 1,
            }
        }
    }

    pub fn step(&mut self, context: &Context, scratch: &mut Scratch, workers: &Workers) -> Tally {
        scratch.0.resize_with(self.shards.len(), ShardScratch::default);
        // Below a full shard for each thread, waking it costs about as much as it saves.
        let useful_threads = self.len / SLOTS;
        let chunks = self.shards.iter_mut().zip(&mut scratch.0);
        workers.for_each(useful_threads, chunks, |pages, (shard, scratch)| {
            shard.step(context, scratch, pages)
        });
        let tally =
            scratch.0.iter().fold(Tally::default(), |sum, shard| sum.add(&shard.report.tally));
        self.len -= (tally.arrived + tally.landed + tally.expired) as usize;
        self.first_open = 0;
        tally
    }

    /// The target row and the outcome of each flight that ended in the latest tick. Their order is
    /// that of the pools, so it must not show in what is done with them.
    pub fn endings(&self) -> impl Iterator<Item = (u32, Outcome)> {
        let endings = self.shards.iter().flat_map(|shard| &shard.endings);
        endings.map(|ending| (ending.trail.target, ending.outcome))
    }

    pub fn status(&self, id: MissileId, context: &Context) -> Option<MissileStatus> {
        let (shard, slot) = (self.shards.get(id.0.slot() / SLOTS)?, id.0.slot() % SLOTS);
        shard.slots.holds(slot, id.0.generation()).then(|| shard.status(slot, context))
    }

    pub fn statuses(&self, context: &Context, out: &mut Vec<MissileStatus>) {
        self.shards.iter().for_each(|shard| shard.statuses(context, out));
    }

    pub fn poses(&self, fraction: f32, context: &Context, out: &mut Vec<Pose>) {
        self.shards.iter().for_each(|shard| shard.poses(fraction, context, out));
    }

    /// How many pools hold a missile in some shard, and the bytes of all those missiles.
    pub fn pool_use(&self, plans: &Plans) -> (usize, usize) {
        plans.layouts.iter().enumerate().fold((0, 0), |(pools, bytes), (pool, layout)| {
            let len: usize = self.shards.iter().map(|shard| shard.pools.len(pool)).sum();
            (pools + usize::from(len > 0), bytes + len * layout.width * size_of::<f32>())
        })
    }

    pub fn hash(&self, plans: &Plans) -> u64 {
        let mut digest = Digest::new(b"launches");
        digest.add(self.launches);
        self.shards.iter().fold(digest.finish(), |sum, shard| sum.wrapping_add(shard.hash(plans)))
    }

    /// Reorders every pool, which must change nothing that can be observed.
    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        self.shards.iter_mut().for_each(|shard| shard.shuffle(plans, seed));
    }
}
