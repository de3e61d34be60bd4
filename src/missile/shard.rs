//! A fixed range of id slots with all of their missiles: the unit of parallel work.

use super::flight::{self, Notice, PageScratch};
use super::layout::Layout;
use super::report::{Ending, Report};
use super::state::{Core, Missile, Origin};
use super::{Context, Plans};
use crate::lanes::{BLOCK, Prefetch};
use crate::model::{Attachments, Handle, Launch, MissileId};
use crate::store::{Digest, Place, Pools, Record, Slots, Stopwatch, clone_reusing_buffers};

/// Few enough that a shard's hot records stay in the second-level cache from flight to resolution,
/// and enough that the part-filled last blocks of its pools are a small share of them.
pub(super) const SLOTS: usize = 4096;

#[derive(Debug)]
pub(super) struct Shard {
    first_slot: usize,
    pub slots: Slots,
    pub pools: Pools,
    /// By slot. They grow as slots are first used.
    places: Vec<Place>,
    pub origins: Vec<Origin>,
    attachments: Vec<Attachments>,
    /// The launches since the latest tick, in slot order. They are in no pool yet.
    pub booked: Vec<Origin>,
    booked_attachments: Vec<Attachments>,
    /// The missiles that ended in the latest tick, kept to be drawn. Their order means nothing.
    pub endings: Vec<Ending>,
}

clone_reusing_buffers!(Shard {
    first_slot,
    slots,
    pools,
    places,
    origins,
    attachments,
    booked,
    booked_attachments,
    endings
});

#[derive(Debug, Default)]
pub(super) struct ShardScratch {
    notices: Vec<Notice>,
    pub report: Report,
}

impl Shard {
    pub fn new(first_slot: usize, plans: &Plans) -> Self {
        Self {
            first_slot,
            slots: Slots::default(),
            pools: Pools::new(plans.layouts.iter().map(|layout| layout.width)),
            places: Vec::new(),
            origins: Vec::new(),
            attachments: Vec::new(),
            booked: Vec::new(),
            booked_attachments: Vec::new(),
            endings: Vec::new(),
        }
    }

    pub fn attachments(&self, slot: usize) -> Attachments {
        if self.origins[slot].has_attachments { self.attachments[slot] } else { Attachments::new() }
    }

    /// Takes a slot for a launch. All else waits for the tick, where it is done in parallel.
    #[inline]
    pub fn book(&mut self, launch: &Launch, key: u64, tick: u64) -> Option<MissileId> {
        let (slot, generation) = self.slots.claim(SLOTS)?;
        let id = MissileId(Handle::new(self.first_slot + slot, generation));
        self.booked.push(Origin::new(id, launch, key, tick));
        self.booked_attachments.extend(launch.attachments);
        Some(id)
    }

    pub fn step(&mut self, context: &Context, scratch: &mut ShardScratch, pages: &mut PageScratch) {
        let ShardScratch { notices, report } = scratch;
        report.clear();
        self.endings.clear();
        if self.slots.len() == 0 {
            return;
        }
        let mut watch = Stopwatch::start(context.timing);
        self.launch(context, report);
        let launching = watch.lap();
        self.fly(context, pages, notices, report);
        let flying = watch.lap();
        self.resolve(context, notices, report);
        report.tally.busy = [launching, flying, watch.lap()];
    }

    #[inline(never)]
    fn launch(&mut self, context: &Context, report: &mut Report) {
        let Some(last) = self.booked.last() else { return };
        self.pools.prefetch_tops();
        if self.origins.len() <= last.slot() {
            self.origins.resize(last.slot() + 1, *last);
            self.places.resize(last.slot() + 1, Place::default());
        }
        // A short loop first, in which many launches wait for memory and for division at once.
        for origin in &mut self.booked {
            Prefetch::of(&self.origins[origin.slot()]).all();
            Prefetch::of(&self.places[origin.slot()]).some::<1>();
            origin.aim(context.targets.before(origin.target_row()));
        }
        let mut booked = std::mem::take(&mut self.booked);
        for origin in &booked {
            let missile = Missile::launch(origin, context);
            self.insert(&missile, context.plans);
            self.origins[origin.slot()] = *origin;
            report.launched(origin, &missile, context);
        }
        if !self.booked_attachments.is_empty() {
            self.attachments.resize(self.origins.len(), Attachments::new());
            let attached = booked.iter().filter(|origin| origin.has_attachments);
            for (origin, attachments) in attached.zip(self.booked_attachments.drain(..)) {
                self.attachments[origin.slot()] = attachments;
            }
        }
        // Filling a shard at one go is seldom repeated, and not worth a lasting 96 bytes a slot.
        if booked.len() < SLOTS {
            booked.clear();
            self.booked = booked;
        }
    }

    #[inline(never)]
    fn fly(
        &mut self,
        context: &Context,
        pages: &mut PageScratch,
        notices: &mut Vec<Notice>,
        report: &mut Report,
    ) {
        notices.clear();
        report.tally.steps = self.slots.len() as u64;
        self.pools.for_each_page(|page| {
            report.tally.lanes += page.len.next_multiple_of(BLOCK) as u64;
            flight::fly(page, &context.plans.layouts[page.pool], context, pages, |notice| {
                Prefetch::of(&self.origins[notice.slot as usize]).all();
                notices.push(notice);
            });
        });
    }

    #[inline]
    pub fn read(&self, slot: usize, plans: &Plans) -> Missile {
        let place = self.places[slot];
        Missile::read(self.pools.block(place), place.lane(), self.layout(place, plans))
    }

    #[inline(always)]
    pub fn layout<'a>(&self, place: Place, plans: &'a Plans) -> &'a Layout {
        &plans.layouts[self.pools.pool_of(place)]
    }

    #[inline(always)]
    pub fn insert(&mut self, missile: &Missile, plans: &Plans) {
        let pool = missile.pool(plans);
        let write = |block: &mut _, lane| missile.write(block, lane, &plans.layouts[pool]);
        self.places[missile.core.slot as usize] = self.pools.push(pool, write);
    }

    #[inline(always)]
    pub fn remove(&mut self, place: Place) {
        if self.pools.swap_remove(place) {
            let moved = Core::read_from(self.pools.block(place), 0, place.lane()).slot;
            self.places[moved as usize] = place;
        }
    }

    /// The live slots in order, each with its booking if it has not flown yet.
    pub fn live(&self) -> impl Iterator<Item = (usize, Option<&Origin>)> {
        let mut booked = self.booked.iter().peekable();
        self.slots.iter().map(move |slot| (slot, booked.next_if(|origin| origin.slot() == slot)))
    }

    pub fn hash(&self, plans: &Plans) -> u64 {
        let mut slots = Digest::new(b"mslslots");
        slots.add(self.first_slot as u64);
        self.slots.digest(&mut slots);
        self.live().fold(slots.finish(), |sum, (slot, booking)| {
            let mut digest = Digest::new(b"missiles");
            booking.unwrap_or_else(|| &self.origins[slot]).digest(&mut digest);
            if booking.is_none() {
                let place = self.places[slot];
                let block = &self.pools.block(place)[..self.layout(place, plans).width];
                block.iter().for_each(|column| digest.add(column.0[place.lane()]));
            }
            sum.wrapping_add(digest.finish())
        })
    }

    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        let flying = self.live().filter(|(_, booking)| booking.is_none());
        let mut all: Vec<_> = flying.map(|(slot, _)| self.read(slot, plans)).collect();
        all.sort_by_key(|missile| crate::store::mix(seed ^ u64::from(missile.core.slot)));
        self.pools = Self::new(0, plans).pools;
        all.iter().for_each(|missile| self.insert(missile, plans));
        self.endings.reverse();
    }
}
