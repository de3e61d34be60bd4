//! A fixed range of id slots with all of their missiles: the unit of parallel work.

use super::clearance::lifted_onto_ground;
use super::flight::{self, Notice, PageScratch};
use super::layout::Layout;
use super::phases::Moment;
use super::state::{Core, CoreColumns, Missile, Origin};
use super::{Context, Plans, Tally};
use crate::lanes::{BLOCK, V3};
use crate::model::{Attachments, Event, EventKind, EventMask, Handle, Launch, MissileId, Outcome};
use crate::store::{
    Digest, Place, Pools, Record, Slots, Stopwatch, clone_reusing_buffers, set_bits, view,
};

/// Few enough that a shard's hot records stay in the second-level cache from flight to resolution,
/// and enough that the part-filled last blocks of its pools are a small share of them.
pub(super) const SLOTS: usize = 4096;

/// A missile that ended in the latest tick. It stays in its pool until the next, to be drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ending {
    pub notice: Notice,
    pub position: V3,
}

#[derive(Debug)]
pub(super) struct Shard {
    first_slot: usize,
    pub slots: Slots,
    pools: Pools,
    /// By slot. They grow as slots are first used.
    places: Vec<Place>,
    pub origins: Vec<Origin>,
    attachments: Vec<Attachments>,
    /// The slots that were launched since the latest tick, in order. They are in no pool yet.
    pub booked: Vec<u32>,
    /// In slot order.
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
    endings
});

#[derive(Debug, Default)]
pub(super) struct ShardEvents {
    pub launches: Vec<Event>,
    pub phases: Vec<Event>,
    pub endings: Vec<Event>,
}

#[derive(Debug, Default)]
pub(super) struct ShardScratch {
    notices: Vec<Notice>,
    pub events: ShardEvents,
    pub tally: Tally,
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
            endings: Vec::new(),
        }
    }

    /// How many more launches it can book before the next tick.
    pub fn room(&self) -> usize {
        SLOTS - self.slots.len() - self.endings.len()
    }

    pub fn holds(&self, slot: usize, generation: u32) -> bool {
        self.slots.holds(slot, generation)
    }

    pub fn uses_pool(&self, pool: usize) -> bool {
        self.pools.len(pool) > 0
    }

    #[inline]
    pub fn id(&self, slot: usize) -> MissileId {
        MissileId(Handle::new(self.first_slot + slot, self.slots.generation(slot)))
    }

    pub fn attachments(&self, slot: usize) -> Attachments {
        if self.origins[slot].has_attachments { self.attachments[slot] } else { Attachments::new() }
    }

    /// Takes a slot for a launch. All else waits for the tick, where it is done in parallel.
    #[inline]
    pub fn book(&mut self, launch: &Launch, key: u64, tick: u64) -> Option<MissileId> {
        let (slot, generation) = self.slots.claim(SLOTS)?;
        let origin = Origin::new(launch, key, tick);
        match self.origins.get_mut(slot) {
            Some(used_before) => *used_before = origin,
            None => self.origins.resize(slot + 1, origin),
        }
        if let Some(attachments) = launch.attachments {
            self.attachments.resize(self.origins.len(), attachments);
            self.attachments[slot] = attachments;
        }
        self.booked.push(slot as u32);
        Some(MissileId(Handle::new(self.first_slot + slot, generation)))
    }

    pub fn step(&mut self, context: &Context, scratch: &mut ShardScratch) {
        let ShardEvents { launches, phases, endings } = &mut scratch.events;
        [launches, phases, endings].into_iter().for_each(Vec::clear);
        scratch.tally = Tally::default();
        if self.slots.len() == 0 && self.endings.is_empty() {
            return;
        }
        let mut watch = Stopwatch::start(context.timing);
        self.clear_endings();
        let clearing = watch.lap();
        self.launch(context, scratch);
        let launching = watch.lap();
        self.fly(context, scratch);
        let flying = watch.lap();
        self.resolve(context, scratch);
        scratch.tally.busy = [launching, flying, clearing + watch.lap()];
    }

    #[inline(never)]
    fn clear_endings(&mut self) {
        for index in 0..self.endings.len() {
            self.remove(self.endings[index].notice.slot as usize);
        }
        self.endings.clear();
        self.slots.recycle();
    }

    #[inline(never)]
    fn launch(&mut self, context: &Context, scratch: &mut ShardScratch) {
        self.places.resize(self.origins.len(), Place::default());
        for index in 0..self.booked.len() {
            let slot = self.booked[index] as usize;
            let missile = Missile::launch(slot, &mut self.origins[slot], context);
            self.insert(slot, &missile, context.plans);
            if context.events.contains(EventMask::LAUNCHES) {
                let (kind, position) = (EventKind::Launched, missile.core.position);
                scratch.events.launches.push(self.event(slot, kind, 0, position, 0.0, context));
            }
            self.report_phases(slot, 0, &missile, 0.0, context, &mut scratch.events);
        }
        scratch.tally.launched = self.booked.len() as u64;
        self.booked.clear();
    }

    #[inline(never)]
    fn fly(&mut self, context: &Context, scratch: &mut ShardScratch) {
        let mut page_scratch = PageScratch::default();
        scratch.notices.clear();
        for (pool, layout) in context.plans.layouts.iter().enumerate() {
            scratch.tally.lanes += self.pools.len(pool).next_multiple_of(BLOCK) as u64;
            self.pools.for_each_page(pool, |mut page| {
                flight::fly(&mut page, layout, context, &mut page_scratch, &mut scratch.notices);
            });
        }
        scratch.tally.steps = self.slots.len() as u64;
    }

    /// Acts on the notices in slot order, since the order of the pools must not show.
    #[inline(never)]
    fn resolve(&mut self, context: &Context, scratch: &mut ShardScratch) {
        if !scratch.notices.is_empty() {
            let (mut noticed, mut index_of) = ([0_u64; SLOTS / 64], [0_u16; SLOTS]);
            for (index, notice) in scratch.notices.iter().enumerate() {
                noticed[notice.slot as usize / 64] |= 1 << (notice.slot % 64);
                index_of[notice.slot as usize] = index as u16;
            }
            for slot in set_bits(&noticed) {
                self.act_on(scratch.notices[usize::from(index_of[slot])], context, scratch);
            }
        }
        scratch.events.phases.sort_unstable_by_key(|event| (event.missile, event.phase));
    }

    #[inline]
    fn act_on(&mut self, notice: Notice, context: &Context, scratch: &mut ShardScratch) {
        let (slot, plans) = (notice.slot as usize, context.plans);
        let (place, origin) = (self.places[slot], &self.origins[slot]);
        let pool = self.pools.pool_of(place);
        let layout = &plans.layouts[pool];
        if notice.arrived {
            // Most notices are arrivals, and those need few of the missile's columns.
            let (block, lane) = (self.pools.block(place), place.lane());
            let position = V3::read(&view::<CoreColumns>(block, 0).position, lane);
            let phases = layout.phases(block, lane);
            return self.end(notice, Outcome::Arrived, position, phases, context, scratch);
        }
        let mut missile = self.read(slot, plans);
        let phase_before = missile.newest_phase(plans).index;
        if let Some(outcome) =
            missile.resolve(&Moment { origin, context, age: origin.age(context.tick + 1) })
        {
            let phases = layout.phases(self.pools.block(place), place.lane());
            return self.end(notice, outcome, missile.true_position(), phases, context, scratch);
        }
        if missile.pool(plans) == pool {
            missile.write(self.pools.block_mut(place), place.lane(), layout);
        } else {
            self.remove(slot);
            self.insert(slot, &missile, plans);
            scratch.tally.migrations += 1;
        }
        self.report_phases(slot, phase_before, &missile, 1.0, context, &mut scratch.events);
    }

    #[inline]
    fn end(
        &mut self,
        notice: Notice,
        outcome: Outcome,
        position: V3,
        [phase, newest_phase]: [u32; 2],
        context: &Context,
        scratch: &mut ShardScratch,
    ) {
        let (slot, position) = (notice.slot as usize, lifted_onto_ground(position, phase, context));
        if context.events.contains(EventMask::ENDINGS) {
            let (kind, index) =
                (EventKind::Ended(outcome), context.plans.phases[newest_phase as usize].index);
            let event = self.event(slot, kind, index, position, notice.fraction, context);
            scratch.events.endings.push(event);
        }
        *match outcome {
            Outcome::Arrived => &mut scratch.tally.arrived,
            Outcome::Landed => &mut scratch.tally.landed,
            Outcome::Expired => &mut scratch.tally.expired,
        } += 1;
        self.endings.push(Ending { notice, position });
        self.slots.release(slot);
    }

    #[inline]
    fn report_phases(
        &self,
        slot: usize,
        phase_before: u32,
        missile: &Missile,
        fraction: f32,
        context: &Context,
        events: &mut ShardEvents,
    ) {
        if context.events.contains(EventMask::PHASES) {
            let (kind, position) = (EventKind::PhaseBegan, missile.true_position());
            for phase in phase_before + 1..=missile.newest_phase(context.plans).index {
                events.phases.push(self.event(slot, kind, phase, position, fraction, context));
            }
        }
    }

    #[inline]
    fn event(
        &self,
        slot: usize,
        kind: EventKind,
        phase: u32,
        position: V3,
        fraction: f32,
        context: &Context,
    ) -> Event {
        let origin = &self.origins[slot];
        Event {
            kind,
            missile: self.id(slot),
            mover: origin.mover,
            phase: phase as u8,
            launcher: origin.launcher,
            target: origin.target,
            tag: origin.tag,
            position: position.into(),
            fraction,
            seconds: context.plans.rate.seconds(origin.age(context.tick) as f32 + fraction),
        }
    }

    #[inline]
    pub fn read(&self, slot: usize, plans: &Plans) -> Missile {
        let place = self.places[slot];
        Missile::read(self.pools.block(place), place.lane(), self.layout(place, plans))
    }

    #[inline]
    fn layout<'a>(&self, place: Place, plans: &'a Plans) -> &'a Layout {
        &plans.layouts[self.pools.pool_of(place)]
    }

    #[inline]
    fn insert(&mut self, slot: usize, missile: &Missile, plans: &Plans) {
        let pool = missile.pool(plans);
        let write = |block: &mut _, lane| missile.write(block, lane, &plans.layouts[pool]);
        self.places[slot] = self.pools.push(pool, write);
    }

    #[inline]
    fn remove(&mut self, slot: usize) {
        let place = self.places[slot];
        if self.pools.swap_remove(place) {
            let moved = Core::read_from(self.pools.block(place), 0, place.lane()).slot;
            self.places[moved as usize] = place;
        }
    }

    /// The live slots in order, each with whether its missile is in a pool yet.
    pub fn live(&self) -> impl Iterator<Item = (usize, bool)> {
        let mut booked = self.booked.iter().peekable();
        self.slots.iter().map(move |slot| (slot, booked.next_if_eq(&&(slot as u32)).is_none()))
    }

    pub fn hash(&self, plans: &Plans) -> u64 {
        let mut slots = Digest::new(b"mslslots");
        slots.add(self.first_slot as u64);
        self.slots.digest(&mut slots);
        self.live().fold(slots.finish(), |sum, (slot, is_flying)| {
            let mut digest = Digest::new(b"missiles");
            digest.add(self.id(slot).to_bits());
            self.origins[slot].digest(&mut digest);
            if is_flying {
                let place = self.places[slot];
                let block = &self.pools.block(place)[..self.layout(place, plans).width];
                block.iter().for_each(|column| digest.add(column.0[place.lane()]));
            }
            sum.wrapping_add(digest.finish())
        })
    }

    #[cfg(test)]
    pub fn shuffle(&mut self, plans: &Plans, seed: u64) {
        let flying = self.live().filter_map(|(slot, is_flying)| is_flying.then_some(slot));
        let ended = self.endings.iter().map(|ending| ending.notice.slot as usize);
        let mut all: Vec<_> =
            flying.chain(ended).map(|slot| (slot, self.read(slot, plans))).collect();
        all.sort_by_key(|&(slot, _)| crate::store::mix(seed ^ slot as u64));
        self.pools = Self::new(0, plans).pools;
        all.iter().for_each(|(slot, missile)| self.insert(*slot, missile, plans));
    }
}
