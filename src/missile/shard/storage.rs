//! A fixed range of id slots with all of their missiles.
//!
//! They are few enough that their hot records stay in cache from flight to resolution, and enough that
//! the part-filled last blocks of the pools are a small share of them.

use std::ops::Range;

use super::by_slot::BySlot;
use super::endings::Endings;
use crate::lanes::{Column, Lanes, Prefetch, V3};
use crate::missile::flight::{Missile, Packed, ZEROS, overlay_offset};
use crate::missile::plan::{Context, Layout, Plans};
use crate::missile::records::{Core, CoreColumns, LineOfFire, Origin, Payload, Probe};
use crate::model::{
    Attachments, Handle, Launch, MissileId, Munition, Outcome, Struck, Target, UnitId,
};
use crate::store::{Digest, Hashed, PoolIndex, Pools, Record, SHARD, Slots, Workers, state, view};

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Shard {
        first_slot: usize,
        pub size: usize => derived,
        pub slots: Slots,
        /// There are none until a missile flies: see [`Self::prepare_pools`].
        pub pools: Pools,
        pub pool_indices: BySlot<PoolIndex> => derived,
        pub origins: BySlot<Origin> => by(digest_origins),
        /// Only for the missiles that [keep theirs](Plans::keeps_line).
        pub lines: BySlot<LineOfFire> => derived,
        pub attachments: BySlot<Attachments> => by(digest_attachments),
        pub payloads: BySlot<Payload> => by(digest_payloads),
        /// Each piercing missile's slot with each unit that it has passed through, in order.
        pub pierced: Vec<(u32, UnitId)>,
        /// A bit for each missile that was given a cargo.
        pub carriers: Vec<u64> => derived,
        /// The launches since the latest tick, in slot order. They are in no pool yet.
        pub queued: Vec<Origin>,
        pub queued_lines: Vec<LineOfFire>,
        pub queued_attachments: Vec<Attachments> => serialised,
        pub endings: Endings => derived,
    }
}

impl Shard {
    pub fn new(span: Range<usize>, slots: Slots) -> Self {
        Self { first_slot: span.start, size: span.len(), slots, ..Self::default() }
    }

    /// How many more launches it can take.
    #[inline]
    pub fn room(&self) -> usize {
        self.slots.room(self.size)
    }

    /// Whether a tick would find nothing to do or to clear.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.slots.in_use() == 0 && self.endings.len() == 0
    }

    #[inline]
    pub fn prepare_pools(&mut self, plans: &Plans) {
        if self.pools.count() == 0 {
            let widths = |it: &Layout| (it.width, it.earlier_frame.unwrap_or(it.width));
            self.pools = Pools::new(plans.layouts.iter().map(widths), self.size);
        }
    }

    pub fn attachments(&self, slot: usize) -> Attachments {
        let is_attached = self.origins[slot].has(Origin::ATTACHED);
        if is_attached { self.attachments[slot] } else { Attachments::new() }
    }

    /// That of a missile that has flown, if it is kept.
    #[inline]
    pub fn line(&self, slot: usize, plans: &Plans) -> Option<LineOfFire> {
        plans.keeps_line(&self.origins[slot]).then(|| self.lines[slot])
    }

    /// What any live missile flies at.
    pub fn target(&self, slot: usize) -> Target {
        self.origin(slot).quarry().unwrap_or_else(|| {
            let queued = self.queue_index(slot).map(|index| self.queued_lines[index].point);
            Target::Point(queued.unwrap_or_else(|| self.core(self.pool_indices[slot]).aim).into())
        })
    }

    #[inline(always)]
    pub fn core(&self, place: PoolIndex) -> Core {
        Core::read_from(self.pools.block(place), 0, place.lane())
    }

    #[inline]
    pub fn set_carrier(&mut self, slot: usize, carries: bool) {
        if carries {
            self.carriers.resize(self.size / 64, 0);
        }
        if let Some(word) = self.carriers.get_mut(slot / 64) {
            *word = *word & !(1 << (slot % 64)) | u64::from(carries) << (slot % 64);
        }
    }

    /// The payload of a missile that has flown.
    #[inline(always)]
    pub fn payload(&self, slot: usize) -> Payload {
        self.payload_of(&self.origins[slot])
    }

    #[inline(always)]
    pub fn payload_of(&self, origin: &Origin) -> Payload {
        if origin.has(Origin::HAS_PAYLOAD) { self.payloads[origin.slot()] } else { Payload::NONE }
    }

    /// Its place in the queue, if it has not flown yet.
    #[inline]
    pub fn queue_index(&self, slot: usize) -> Option<usize> {
        self.queued.binary_search_by_key(&slot, Origin::slot).ok()
    }

    /// The origin of any live missile.
    #[inline]
    pub fn origin(&self, slot: usize) -> &Origin {
        self.queue_index(slot).map_or_else(|| &self.origins[slot], |index| &self.queued[index])
    }

    /// Makes room in one of its lists. Doubling would leave megabytes unused in a world of large shards.
    #[inline]
    pub fn reserve<T>(size: usize, list: &mut Vec<T>, more: usize) {
        if size > SHARD && list.len() + more > list.capacity() {
            list.reserve_exact(more + list.len() / 8 + more / 8);
        }
    }

    /// Takes a slot for a launch, which there must be room for.
    #[inline(always)]
    pub fn queue_launch(
        &mut self,
        launch: &Launch,
        payload: Option<Payload>,
        munitions: &[Munition],
        key: u64,
        tick: u64,
    ) -> MissileId {
        let (slot, generation) = self.slots.claim(self.size).expect("the shard has room");
        let id = MissileId(Handle::new(self.first_slot + slot, generation));
        Prefetch::beyond(&self.queued, 6).next::<1>();
        self.queued.push(Origin::new(id, launch, key, tick));
        self.queued_lines.push(LineOfFire::of(launch));
        if let Some(payload) = &payload {
            self.store_payload(payload, munitions);
        }
        if let Some(attachments) = launch.attachments {
            self.queued_attachments.push(attachments);
        }
        id
    }

    /// Gives it to the latest launch.
    #[inline(never)]
    fn store_payload(&mut self, payload: &Payload, munitions: &[Munition]) {
        let Some(origin) = self.queued.last_mut() else { return };
        let slot = origin.slot();
        self.payloads.insert(slot, *payload);
        // The next free slots are a little further on.
        self.payloads.prefetch::<4>(slot + 48);
        origin.flags |= Origin::HAS_PAYLOAD | (Origin::PROBES * u8::from(payload.falls));
        if let Some(munition) = payload.munition(munitions) {
            origin.impact_range += munition.radius;
            origin.flags |= Origin::PROBES * u8::from(Probe::is_needed(munition));
            origin.flags |= Origin::LEADS * u8::from(munition.leads);
        }
        self.set_carrier(slot, payload.cargo.is_some());
    }

    /// Drops a queued launch.
    pub fn cancel(&mut self, index: usize) {
        self.queued_lines.remove(index);
        if self.queued.remove(index).has(Origin::ATTACHED) {
            let earlier = self.queued[..index].iter().filter(|origin| origin.has(Origin::ATTACHED));
            _ = self.queued_attachments.remove(earlier.count());
        }
    }

    #[inline(always)]
    pub fn prefetch_payload(&self, slot: usize) {
        self.payloads.prefetch::<2>(slot);
    }

    /// A flying missile, and its true position.
    #[inline]
    pub fn read(&self, slot: usize, plans: &Plans) -> (Missile, V3) {
        let place = self.pool_indices[slot];
        let missile =
            Missile::read(self.pools.block(place), place.lane(), self.layout(place, plans));
        (missile, self.true_position(place, plans))
    }

    #[inline(always)]
    pub fn true_position(&self, place: PoolIndex, plans: &Plans) -> V3 {
        let (block, lane) = (self.pools.block(place), place.lane());
        Core::read_from(block, 0, lane).position
            + overlay_offset(block, lane, self.layout(place, plans))
    }

    #[inline(always)]
    pub fn layout<'a>(&self, place: PoolIndex, plans: &'a Plans) -> &'a Layout {
        &plans.layouts[self.pools.pool_of(place)]
    }

    /// Puts one missile of a block in a pool.
    pub fn insert(&mut self, pool: usize, block: &[Column], lane: usize) {
        let slot = view::<CoreColumns>(block, 0).slot.0[lane] as usize;
        let placed = |_, place| self.pool_indices[slot] = place;
        self.pools.append::<f32>(pool, (block, 1 << lane), placed);
    }

    /// Takes some lanes of the block at `place` out of their pool.
    #[inline(always)]
    pub fn remove<L: Lanes>(&mut self, place: PoolIndex, lanes: u16) {
        self.pools.remove::<L>(place, lanes, |block, lane, place| {
            self.pool_indices[view::<CoreColumns>(block, 0).slot.0[lane] as usize] = place;
        });
    }

    /// Lists a flight as ended at a true position and a fraction of the tick. The missile is yet to be
    /// taken out of its pool, and its slot stays taken until the tick is concluded.
    #[inline]
    pub fn stop(
        &mut self,
        place: PoolIndex,
        (outcome, struck): (Outcome, Option<Struck>),
        moment: (V3, f32),
        context: &Context,
    ) {
        let (pool, block) = (self.pools.pool_of(place), self.pools.block(place));
        let (layout, lanes) = (&context.plans.layouts[pool], 1 << place.lane());
        let stopped = Packed { pool, layout, block, lanes, ends_at: &ZEROS[0] };
        self.endings.append::<f32>(stopped, None, outcome);
        self.endings.stop(self.endings.len() - 1, moment, struck);
    }

    /// The live slots in order, each with its queued launch if it has not flown yet.
    pub fn live(&self) -> impl Iterator<Item = (usize, Option<&Origin>)> {
        let mut queued = self.queued.iter().peekable();
        self.slots.iter().map(move |slot| (slot, queued.next_if(|origin| origin.slot() == slot)))
    }

    /// The slots of the missiles that are in the pools, in order.
    pub fn flying(&self) -> impl Iterator<Item = usize> {
        self.live().filter(|(_, queued)| queued.is_none()).map(|(slot, _)| slot)
    }

    /// Frees all memory that the live missiles do not need. The latest tick can no longer be drawn.
    #[cold]
    pub fn compact(&mut self, plans: &Plans) {
        self.repack(self.flying().collect(), plans);
        self.slots.shrink_to_fit();
        self.pool_indices.compact(&self.slots, None);
        self.origins.compact(&self.slots, None);
        self.lines.compact(&self.slots, None);
        self.attachments.compact(&self.slots, None);
        // Retargeting can give any of them a payload, which must not lengthen the list again.
        let is_sparse = self.origins.dense_len() == 0;
        self.payloads.compact(&self.slots, is_sparse.then_some(Payload::NONE));
        self.pierced.shrink_to_fit();
        self.queued.shrink_to_fit();
        self.queued_lines.shrink_to_fit();
        self.queued_attachments.shrink_to_fit();
        self.endings = Endings::default();
    }

    /// Moves the flying missiles to new pools, in this order.
    pub fn repack(&mut self, flying: Vec<usize>, plans: &Plans) {
        let old = std::mem::take(&mut self.pools);
        for slot in flying {
            self.prepare_pools(plans);
            let place = self.pool_indices[slot];
            self.insert(old.pool_of(place), old.block(place), place.lane());
        }
        self.pools.shrink_to_fit();
    }

    fn digest_origins(&self, digest: &mut Digest, workers: &Workers) {
        // A chain of multiplications for each missile, so that they overlap.
        digest.add(self.flying().fold(0_u64, |sum, slot| {
            let mut own = Digest::new(b"origin  ");
            self.origins[slot].digest(&mut own, workers);
            sum.wrapping_add(own.finish())
        }));
    }

    /// A line of fire is hashed only here, where it decides the attachments of a return flight.
    fn digest_attachments(&self, digest: &mut Digest, workers: &Workers) {
        if !self.attachments.is_empty() {
            for slot in self.flying().filter(|&slot| self.origins[slot].has(Origin::ATTACHED)) {
                digest.add_serialised(&self.attachments[slot]);
                self.lines[slot].digest(digest, workers);
            }
        }
    }

    fn digest_payloads(&self, digest: &mut Digest, workers: &Workers) {
        if !self.payloads.is_empty() {
            for (slot, queued) in self.live() {
                if queued.unwrap_or_else(|| &self.origins[slot]).has(Origin::HAS_PAYLOAD) {
                    self.payloads[slot].digest(digest, workers);
                }
            }
        }
    }
}
