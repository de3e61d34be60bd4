//! The units' part of a tick: motion, the grid, contacts, and who may sleep.

use std::time::Duration;

use super::circles::{Members, Room, encircle};
use super::index::Grids;
use super::riding::Footprints;
use super::rows::{Groups, Intent, Motion, Place, footing};
use super::{Context, Index, Profile, Table, Units, classic, contact, motion};
use crate::lanes::{At, Column, Lanes};
use crate::model::{Footing, Ice};
use crate::store::{SHARD, SlotList, SlotSet, Stopwatch, Workers, lanes_of};

/// What a tick did to one shard's units.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// Those that were awake and did not move. They are now asleep.
    pub still: SlotSet,
    /// Pawns that reached their goals.
    pub arrived: SlotSet,
    /// The slot in the shard, and the footing before and after.
    pub footings: Vec<(u32, Footing, Footing)>,
    /// Bodies that may be on a platform, or come onto one.
    pub(super) near_decks: SlotSet,
    /// The furthest that contacts pushed any, squared.
    pub(super) pushed: f32,
}

impl Report {
    #[inline(always)]
    pub(super) fn note_footings<L: Lanes>(
        &mut self,
        at: At<L>,
        slots: &Column,
        before: L,
        after: L,
        context: &Context,
    ) {
        if context.reports_footing {
            let changed = at.bits((after - before).abs().is_gt(L::zero()));
            let (before, after) = (at.spill(before), at.spill(after));
            for lane in lanes_of(changed) {
                let (from, to) =
                    (footing::decode(before.lane(lane)), footing::decode(after.lane(lane)));
                // The lanes that pad a block repeat its last unit.
                if self.footings.last() != Some(&(slots.0[lane], from, to)) {
                    self.footings.push((slots.0[lane], from, to));
                }
            }
        }
    }
}

/// Buffers that hold nothing that matters from one tick to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub index: Index,
    pub reports: Vec<Report>,
    contacts: contact::Scratch,
    footprints: Footprints,
    found: Vec<u32>,
}

/// What one tick's work on units came to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Pairs of bodies that collided.
    pub contacts: u64,
    /// The time spent on motion, the grid and contacts.
    pub times: [Duration; 3],
}

/// All of one shard that a task may change.
pub(super) struct Shard<'a> {
    pub index: usize,
    pub places: &'a mut [Place],
    pub motions: &'a mut [Motion],
    pub intents: &'a mut [Intent],
    /// Its rows of the target table.
    pub published: &'a mut [Place],
    pub groups: &'a mut Groups,
    pub report: &'a mut Report,
}

impl Units {
    /// Moves every unit through a tick, and shows missiles where that leaves them.
    pub fn step(
        &mut self,
        context: &Context,
        scratch: &mut Scratch,
        workers: &Workers,
        watch: &mut Stopwatch,
    ) -> Tally {
        let Scratch { index, reports, contacts, footprints, found } = scratch;
        let mut tally = Tally::default();
        reports.resize_with(self.table.groups.len(), Report::default);
        let may_ride = self.may_ride(context);
        if may_ride {
            self.carry_riders(context, footprints, reports, workers);
        } else {
            reports.iter_mut().for_each(|report| report.near_decks = SlotSet::default());
        }
        tally.times[0] = watch.lap();
        let any =
            |set: fn(&Groups) -> SlotSet| self.table.groups.iter().any(|g| !set(g).is_empty());
        let is_classic = matches!(context.physics.ice, Ice::Classic(_));
        let collides =
            any(|g| g.awake & g.colliders) || (is_classic && any(|g| g.awake & g.bodies));

        let mut grids = any(|groups| groups.awake).then(|| index.take());
        match &mut grids {
            Some(grids) if collides => grids.tidy(&self.table, context.backend, workers),
            Some(grids) => grids.forget_the_woken(&self.table),
            None => {}
        }
        let mut grids = grids.filter(|_| collides);
        tally.times[1] = watch.lap();
        self.move_all(context, reports, grids.as_deref_mut(), workers);
        tally.times[0] += watch.lap();

        if let Some(grids) = grids {
            grids.moving.build(&mut grids.intakes, context.backend, workers);
            tally.times[1] += watch.lap();
            tally.contacts = self.collide(context, grids, contacts, reports, workers);
            if let Ice::Classic(ice) = &context.physics.ice {
                tally.contacts += classic::take_turns(self, ice, context, grids, reports, found);
            }
            index.offer();
            tally.times[2] = watch.lap();
        }
        if may_ride {
            self.seat_riders(context, reports, workers);
            tally.times[0] += watch.lap();
        }
        for (groups, report) in self.table.groups.iter_mut().zip(&*reports) {
            (groups.lagging, groups.placed) = (groups.awake, SlotSet::default());
            groups.awake = (groups.awake & groups.live()) - report.still;
        }
        // Missiles see the removed units' rows in this very tick, and let go of them.
        self.table.slots.recycle();
        tally
    }

    /// How many threads their motion can keep busy.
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
        workers: &Workers,
    ) {
        let useful_threads = self.useful_threads();
        self.table.targets.begin_tick();
        let (shards, profiles) = self.shards(reports);
        let Some(Grids { moving, intakes, rests, .. }) = grids else {
            // With no grid to fill, a shard of spheres is too little work to wake a thread for.
            return workers.for_each(useful_threads / 4, shards, |list, mut shard| {
                shard.advance(list, profiles, context);
            });
        };
        workers.for_each(
            useful_threads,
            shards.zip(intakes),
            |room: &mut Room, (mut shard, intake)| {
                shard.advance(&mut room.list, profiles, context);
                let Shard { index, places, motions, groups, .. } = shard;
                let (chosen, first_id) = (&(groups.live() - rests[index]), (index * SHARD) as u32);
                encircle(
                    context.backend,
                    &Members { places, motions, groups, chosen, first_id },
                    moving,
                    room,
                    intake,
                );
            },
        );
    }

    pub(super) fn shards<'a>(
        &'a mut self,
        reports: &'a mut [Report],
    ) -> (impl DoubleEndedIterator<Item = Shard<'a>> + ExactSizeIterator + Send, &'a [Profile])
    {
        let Table { places, motions, groups, targets, profiles, .. } = &mut self.table;
        let rows = places.chunks_mut(SHARD).zip(motions.chunks_mut(SHARD));
        let rows =
            rows.zip(self.intents.chunks_mut(SHARD).zip(targets.rows_mut().chunks_mut(SHARD)));
        let shards = rows.zip(groups.iter_mut().zip(reports)).enumerate().map(
            |(index, (((places, motions), (intents, published)), (groups, report)))| Shard {
                index,
                places,
                motions,
                intents,
                published,
                groups,
                report,
            },
        );
        (shards, profiles.all())
    }
}

impl Shard<'_> {
    #[inline(never)]
    fn advance(&mut self, list: &mut SlotList, profiles: &[Profile], context: &Context) {
        (self.report.still, self.report.arrived) = Default::default();
        self.report.footings.clear();
        let Groups { spheres, bodies, pawns, awake, carried, lagging, .. } = *self.groups;
        let kernels = [
            (spheres, motion::drift as fn(_, &mut Shard, &_, &_, &Context)),
            (bodies - pawns, motion::slide),
            (pawns, motion::walk),
        ];
        for (members, kernel) in kernels {
            for (members, context) in
                context.split((members & awake) - carried, self.report.near_decks)
            {
                list.fill(&members);
                kernel(context.backend, self, list, profiles, &context);
            }
        }
        // A run with any change is copied whole, which costs less than picking through it.
        let runs = self.places.chunks(64).zip(self.published.chunks_mut(64));
        for ((places, published), changed) in runs.zip((awake | lagging).0) {
            if changed != 0 {
                published.copy_from_slice(places);
            }
        }
    }
}
