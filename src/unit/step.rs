//! The units' part of a tick: motion, the grid, contacts, and who may sleep.

use std::time::Duration;

use super::contact::{ClassicScratch, ContactScratch, take_turns};
use super::index::{Grids, Index, Members, ShardScratch, encircle};
use super::motion::{DeckScratch, PART, PartScratch, Report, Shard};
use super::physics::Context;
use super::table::Units;
use crate::model::Ice;
use crate::store::{Bits, PerThread, SHARD, Stopwatch, Workers};

/// Fewer units than this are not worth a second thread.
const FEWEST_IN_PARTS: usize = 4 * PART;

/// Buffers that hold nothing that matters from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub index: Index,
    pub reports: Vec<Report>,
    shards: PerThread<ShardScratch>,
    parts: PartScratch,
    contacts: ContactScratch,
    classic: ClassicScratch,
    decks: DeckScratch,
    may_ride: bool,
}

/// What one tick's work on units came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Pairs of bodies that collided.
    pub contacts: u64,
    /// The time spent on motion, the grid and contacts.
    pub times: [Duration; 3],
}

impl Units {
    /// Readies the units for a tick, and takes those that a wall was put on out of it.
    pub fn begin_tick(&mut self, context: &Context, scratch: &mut Scratch) {
        // Missiles read a removed unit's row in the tick that recycles its slot, so it goes in the next.
        if self.trim() {
            scratch.index.reset();
        }
        scratch.reports.resize_with(self.table.groups.len(), Report::default);
        scratch.reports.iter_mut().for_each(|report| report.pins.clear());
        for (slot, to) in self.take_refuges(context) {
            let hover = self.table.profile(slot).hover();
            let ground = context.terrain.map_or(0.0, |terrain| terrain.height(to.x, to.y));
            let is_held = self.table.motions[slot].footing.is_supported();
            let z = if is_held { ground + hover } else { self.table.position(slot).z };
            self.set_position(slot, to.extend(z), context, &mut scratch.index);
        }
    }

    /// Works out what the platforms' moves do to bodies, and adds those that they pin to the reports.
    /// It is to be called again if any takes its move back.
    pub fn meet_decks(&mut self, context: &Context, scratch: &mut Scratch, workers: &Workers) {
        scratch.may_ride = self.may_ride(context);
        if scratch.may_ride {
            self.plan_shoves(context, &mut scratch.decks, &mut scratch.reports, workers);
        } else {
            scratch.reports.iter_mut().for_each(Report::clear_decks);
        }
    }

    /// Notes who is pinned, and leaves one pin in the reports for each body that was not before.
    pub fn keep_new_pins(&mut self, reports: &mut [Report]) {
        for (groups, Report { pins, .. }) in self.table.groups.iter_mut().zip(reports) {
            if !(pins.is_empty() && groups.pinned.is_empty()) {
                let before = std::mem::take(&mut groups.pinned);
                pins.sort_unstable();
                pins.dedup_by_key(|&mut (slot, _)| slot);
                pins.iter().for_each(|&(slot, _)| groups.pinned.insert(slot as usize));
                pins.retain(|&(slot, _)| !before.contains(slot as usize));
            }
        }
    }

    /// Moves every unit through the rest of a tick, and shows missiles where that leaves them.
    pub fn step(
        &mut self,
        context: &Context,
        scratch: &mut Scratch,
        workers: &Workers,
        watch: &mut Stopwatch,
    ) -> Tally {
        let Scratch { index, reports, shards, parts, contacts, classic, may_ride, .. } = scratch;
        let (mut tally, may_ride) = (Tally::default(), *may_ride);
        if may_ride {
            self.shove(reports, workers);
        }
        tally.times[0] = watch.lap();
        let (groups, is_classic) =
            (&self.table.groups, matches!(context.physics.ice, Ice::Classic(_)));
        let collides = groups.iter().any(|it| {
            !it.awake.and(if is_classic { &it.bodies } else { &it.colliders }).is_empty()
        });
        let mut grids = groups.iter().any(|it| !it.awake.is_empty()).then(|| index.take());
        match &mut grids {
            Some(grids) if collides => grids.tidy(&self.table, context.backend, workers),
            Some(grids) => grids.forget_the_woken(&self.table),
            None => {}
        }
        let mut grids = grids.filter(|_| collides);
        tally.times[1] = watch.lap();
        self.move_all(context, reports, grids.as_deref_mut(), (shards, parts), workers);
        tally.times[0] += watch.lap();

        if let Some(grids) = grids {
            grids.moving.build(&mut grids.intakes, context.backend, workers);
            tally.times[1] += watch.lap();
            tally.contacts = self.collide(context, grids, contacts, reports, workers);
            if let Ice::Classic(ice) = &context.physics.ice {
                tally.contacts += take_turns(self, ice, context, grids, reports, classic);
            }
            index.offer();
            tally.times[2] = watch.lap();
        }
        if may_ride {
            self.seat_riders(context, reports, workers);
            tally.times[0] += watch.lap();
        }
        for (groups, report) in self.table.groups.iter_mut().zip(&*reports) {
            groups.end_tick(&report.still);
        }
        // Missiles see the removed units' rows in this very tick, and let go of them.
        self.table.slots.recycle();
        tally
    }

    pub fn awake_bodies(&self) -> usize {
        self.table.groups.iter().map(|groups| groups.awake.and(&groups.bodies).len()).sum()
    }

    /// How many threads their shards can keep busy.
    pub fn useful_threads(&self) -> usize {
        let busy = self.table.groups.iter().filter(|groups| !groups.awake.is_empty()).count();
        busy.min(self.len() / SHARD)
    }

    #[inline(never)]
    fn move_all(
        &mut self,
        context: &Context,
        reports: &mut [Report],
        grids: Option<&mut Grids>,
        (scratch, parts): (&mut PerThread<ShardScratch>, &mut PartScratch),
        workers: &Workers,
    ) {
        let useful_threads = self.useful_threads();
        self.table.targets.begin_tick();
        // With shards enough, it is better to fill the grid while each is in cache.
        let is_in_parts = grids.is_some()
            && self.len() >= FEWEST_IN_PARTS
            && workers.task_len(self.len(), [PART, SHARD]) < SHARD / 2;
        if is_in_parts {
            self.advance_in_parts(reports, parts, context, workers);
        }
        let (shards, profiles) = self.shards(reports);
        let Some(Grids { moving, intakes, rests, .. }) = grids else {
            // With no grid to fill, a shard of spheres is too little work to wake a thread for.
            return scratch.for_each(workers, useful_threads / 4, shards, |scratch, mut shard| {
                shard.advance(&mut scratch.list, profiles, context);
            });
        };
        scratch.for_each(
            workers,
            useful_threads,
            shards.zip(intakes),
            |scratch, (mut shard, intake)| {
                if !is_in_parts {
                    shard.advance(&mut scratch.list, profiles, context);
                }
                let Shard { index, positions, motions, groups, .. } = shard;
                let (rests, first_id) = (&rests[index], (index * SHARD) as u32);
                encircle(
                    context.backend,
                    &Members { positions, motions, groups, rests, first_id },
                    moving,
                    scratch,
                    intake,
                );
            },
        );
    }
}
