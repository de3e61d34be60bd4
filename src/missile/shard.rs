//! A fixed range of id slots with all of their missiles: the unit of parallel work.

use super::clearance::Clearance;
use super::flight::{self, Notice, PageScratch};
use super::layout::Layout;
use super::payload::Payload;
use super::probe::Probe;
use super::report::{Ending, Report};
use super::state::{Core, Missile, Origin};
use super::{Context, Plans, overlay};
use crate::lanes::{BLOCK, Prefetch, V3};
use crate::model::{Attachments, EventMask, Handle, Launch, MissileId, Munition, UnitId};
use crate::store::{
    PoolIndex, Pools, Record, SlotSet, Slots, Stopwatch, clone_reusing_buffers, lengthen,
    reserve_at_once,
};

/// Few enough that a shard's hot records stay in the second-level cache from flight to resolution,
/// and enough that the part-filled last blocks of its pools are a small share of them.
pub(super) const SLOTS: usize = 4096;
/// How many missiles ahead memory is fetched, where they are handled one by one.
pub(super) const AHEAD: usize = 6;

#[derive(Debug)]
pub(super) struct Shard {
    first_slot: usize,
    pub slots: Slots,
    pub pools: Pools,
    /// By slot. They grow as slots are first used.
    pub places: Vec<PoolIndex>,
    pub origins: Vec<Origin>,
    pub attachments: Vec<Attachments>,
    pub payloads: Vec<Payload>,
    /// Each piercing missile's slot with each unit that it has passed through, in order.
    pub pierced: Vec<(u32, UnitId)>,
    /// The missiles that were given a cargo.
    pub carriers: SlotSet,
    /// The launches since the latest tick, in slot order. They are in no pool yet.
    pub booked: Vec<Origin>,
    pub booked_attachments: Vec<Attachments>,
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
    payloads,
    pierced,
    carriers,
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
            payloads: Vec::new(),
            pierced: Vec::new(),
            carriers: SlotSet::default(),
            booked: Vec::new(),
            booked_attachments: Vec::new(),
            endings: Vec::new(),
        }
    }

    pub fn attachments(&self, slot: usize) -> Attachments {
        let is_attached = self.origins[slot].has(Origin::ATTACHED);
        if is_attached { self.attachments[slot] } else { Attachments::new() }
    }

    /// That of a missile that has flown.
    #[inline(always)]
    pub fn payload(&self, slot: usize) -> Payload {
        self.brief_of(&self.origins[slot])
    }

    #[inline(always)]
    pub fn brief_of(&self, origin: &Origin) -> Payload {
        if origin.has(Origin::HAS_PAYLOAD) { self.payloads[origin.slot()] } else { Payload::NONE }
    }

    /// Its place among the bookings, if it has not flown yet.
    #[inline]
    pub fn booking(&self, slot: usize) -> Option<usize> {
        self.booked.binary_search_by_key(&slot, Origin::slot).ok()
    }

    /// That of any live missile.
    #[inline]
    pub fn origin(&self, slot: usize) -> &Origin {
        self.booking(slot).map_or_else(|| &self.origins[slot], |index| &self.booked[index])
    }

    /// Takes a slot for a launch. All else waits for the tick, where it is done in parallel.
    #[inline]
    pub fn book(
        &mut self,
        launch: &Launch,
        payload: &Payload,
        munitions: &[Munition],
        key: u64,
        tick: u64,
    ) -> Option<MissileId> {
        let (slot, generation) = self.slots.claim(SLOTS)?;
        let id = MissileId(Handle::new(self.first_slot + slot, generation));
        Prefetch::beyond(&self.booked, 6).next::<2>();
        self.booked.push(Origin::new(id, launch, key, tick));
        if *payload != Payload::NONE {
            self.keep_brief(payload, munitions);
        }
        self.booked_attachments.extend(launch.attachments);
        Some(id)
    }

    /// Gives it to the latest booking.
    #[inline(never)]
    fn keep_brief(&mut self, payload: &Payload, munitions: &[Munition]) {
        let Some(origin) = self.booked.last_mut() else { return };
        let slot = origin.slot();
        lengthen(&mut self.payloads, slot + 1, || Payload::NONE);
        self.payloads[slot] = *payload;
        // The next free slots are a little further on.
        Prefetch::entry(&self.payloads, slot + 48).next::<4>();
        self.carriers.set(slot, payload.cargo.is_some());
        origin.flags |= Origin::HAS_PAYLOAD;
        if let Some(munition) = payload.munition(munitions) {
            origin.impact_range += munition.radius;
            origin.flags |= Origin::PROBES * u8::from(Probe::is_needed(munition));
            origin.flags |= Origin::LEADS * u8::from(munition.leads);
        }
    }

    /// Drops a booking.
    pub fn cancel(&mut self, index: usize) {
        if self.booked.remove(index).has(Origin::ATTACHED) {
            let earlier = self.booked[..index].iter().filter(|origin| origin.has(Origin::ATTACHED));
            _ = self.booked_attachments.remove(earlier.count());
        }
    }

    /// All but the conclusion.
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
        let new_slots = (last.slot() + 1).saturating_sub(self.origins.len());
        if new_slots > 0 {
            reserve_at_once(&mut self.origins, last.slot() + 1, SLOTS);
            reserve_at_once(&mut self.places, last.slot() + 1, SLOTS);
            self.origins.resize(last.slot() + 1, *last);
            self.places.resize(last.slot() + 1, PoolIndex::default());
        }
        // A short loop first, in which many launches wait for memory and for division at once.
        for origin in &mut self.booked {
            origin.aim(context.targets.before(origin.target_row(context.targets)));
        }
        let (mut booked, mut missile) = (std::mem::take(&mut self.booked), Missile::blank());
        let is_watched = context.events.contains(EventMask::LAUNCHES)
            || context.events.contains(EventMask::PHASES);
        booked.iter().take(AHEAD).for_each(|origin| self.prefetch_launch(origin, context.plans));
        for (index, origin) in booked.iter().enumerate() {
            if let Some(later) = booked.get(index + AHEAD) {
                self.prefetch_launch(later, context.plans);
            }
            missile.launch(origin, context);
            self.insert(&missile, origin, context);
            self.origins[origin.slot()] = *origin;
            if is_watched {
                report.launched(origin, &self.brief_of(origin), &missile, context);
            }
        }
        report.tally.launched = booked.len() as u64;
        if !self.booked_attachments.is_empty() {
            self.attachments.resize(self.origins.len(), Attachments::new());
            let attached = booked.iter().filter(|origin| origin.has(Origin::ATTACHED));
            for (origin, attachments) in attached.zip(self.booked_attachments.drain(..)) {
                self.attachments[origin.slot()] = attachments;
            }
        }
        // The burst that first fills a shard is seldom repeated, so its buffer is not worth keeping.
        if new_slots < SLOTS / 16 {
            booked.clear();
            self.booked = booked;
        }
    }

    #[inline(always)]
    fn prefetch_launch(&self, origin: &Origin, plans: &Plans) {
        Prefetch::of(plans.first_phase(origin.mover)).next::<2>();
        Prefetch::of(&self.origins[origin.slot()]).next::<2>();
        Prefetch::of(&self.places[origin.slot()]).next::<1>();
        self.prefetch_brief(origin.slot());
    }

    #[inline(always)]
    pub fn prefetch_brief(&self, slot: usize) {
        self.payloads.get(slot).into_iter().for_each(|payload| Prefetch::of(payload).next::<2>());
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
            let layout = &context.plans.layouts[page.pool];
            flight::fly(page, layout, context, pages, notices, &mut report.findings);
        });
    }

    /// A flying missile, and its true position.
    #[inline]
    pub fn read(&self, slot: usize, plans: &Plans) -> (Missile, V3) {
        let place = self.places[slot];
        let mut missile = Missile::blank();
        missile.load(self.pools.block(place), place.lane(), self.layout(place, plans));
        (missile, self.true_position(place, plans))
    }

    #[inline(always)]
    pub fn true_position(&self, place: PoolIndex, plans: &Plans) -> V3 {
        let (block, lane) = (self.pools.block(place), place.lane());
        Core::read_from(block, 0, lane).position
            + overlay::offset(block, lane, self.layout(place, plans))
    }

    #[inline(always)]
    pub fn layout<'a>(&self, place: PoolIndex, plans: &'a Plans) -> &'a Layout {
        &plans.layouts[self.pools.pool_of(place)]
    }

    /// Puts a missile that has just been launched in its pool.
    #[inline(always)]
    pub fn insert(&mut self, missile: &Missile, origin: &Origin, context: &Context) {
        let pool = missile.pool(context.plans);
        let (place, layout) = (self.pools.push(pool), &context.plans.layouts[pool]);
        let (block, lane) = (self.pools.block_mut(place), place.lane());
        missile.core.write_to(block, 0, lane);
        missile.write_changes(block, lane, layout);
        if layout.key.has_overlays() {
            overlay::start_overlays(block, lane, layout, missile, origin, context);
        }
        if let Some(offset) = layout.probe {
            Probe::new(&self.payloads[origin.slot()], context.munitions)
                .write_to(block, offset, lane);
        }
        if let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) {
            Clearance::at_launch(origin.from, terrain).write_to(block, offset, lane);
        }
        self.pools.pad(place);
        self.places[origin.slot()] = place;
    }

    /// Moves a missile to another pool, with the records that all of its pools have in common:
    /// those before its leg, and those after any blend.
    #[inline(always)]
    pub fn migrate(&mut self, missile: &Missile, from: PoolIndex, plans: &Plans) {
        let (pool, old) = (missile.pool(plans), self.layout(from, plans));
        let (to, new) = (self.pools.push(pool), &plans.layouts[pool]);
        self.pools.copy_lane(from, to, Core::WIDTH);
        self.pools.copy_lane(
            from.skip(old.overlays),
            to.skip(new.overlays),
            old.width - old.overlays,
        );
        missile.write_changes(self.pools.block_mut(to), to.lane(), new);
        self.pools.pad(to);
        self.places[missile.core.slot as usize] = to;
        self.remove(from);
    }

    #[inline(always)]
    pub fn remove(&mut self, place: PoolIndex) {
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

    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        let flying = self.live().filter(|(_, booking)| booking.is_none());
        let mut slots: Vec<_> = flying.map(|(slot, _)| slot).collect();
        slots.sort_by_key(|&slot| crate::store::mix(seed ^ slot as u64));
        let mut pools = Self::new(0, plans).pools;
        for slot in slots {
            let from = self.places[slot];
            let (to, width) =
                (pools.push(self.pools.pool_of(from)), self.layout(from, plans).width);
            for (new, old) in pools.block_mut(to)[..width].iter_mut().zip(self.pools.block(from)) {
                new.0[to.lane()] = old.0[from.lane()];
            }
            pools.pad(to);
            self.places[slot] = to;
        }
        self.pools = pools;
        self.endings.reverse();
    }
}
