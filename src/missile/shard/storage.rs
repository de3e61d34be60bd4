//! A fixed range of id slots with all of their missiles: the unit of parallel work.
//!
//! They are few enough that their hot records stay in the second-level cache from flight to
//! resolution, and enough that the part-filled last blocks of the pools are a small share of them.

use super::by_slot::BySlot;
use super::trail::Ending;
use crate::lanes::{Prefetch, V3};
use crate::missile::flight::{Missile, overlay_offset, start_clearance, start_overlays};
use crate::missile::plan::{Context, Layout, Plans};
use crate::missile::records::{Core, Origin, Payload, Probe};
use crate::model::{Attachments, Handle, Launch, MissileId, Munition, UnitId};
use crate::store::{
    Digest, Hashed, PoolIndex, Pools, Record, SHARD, SlotSet, Slots, Workers, state,
};

/// How many missiles ahead memory is fetched, where they are handled one by one.
pub(crate) const AHEAD: usize = 6;

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Shard {
        first_slot: usize,
        pub slots: Slots,
        /// There are none until a missile flies: see [`Self::prepare_pools`].
        pub pools: Pools,
        pub pool_indices: BySlot<PoolIndex> => derived,
        pub origins: BySlot<Origin> => by(digest_origins),
        pub attachments: BySlot<Attachments> => by(digest_attachments),
        pub payloads: BySlot<Payload> => by(digest_payloads),
        /// Each piercing missile's slot with each unit that it has passed through, in order.
        pub pierced: Vec<(u32, UnitId)>,
        /// The missiles that were given a cargo.
        pub carriers: SlotSet => derived,
        /// The launches since the latest tick, in slot order. They are in no pool yet.
        pub queued: Vec<Origin>,
        pub queued_attachments: Vec<Attachments> => serialised,
        /// The missiles that ended in the latest tick, kept to be drawn. Their order means nothing.
        pub endings: Vec<Ending> => derived,
    }
}

impl Shard {
    pub fn new(first_slot: usize, slots: Slots) -> Self {
        Self { first_slot, slots, ..Self::default() }
    }

    /// Whether a tick would find nothing to do or to clear.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.slots.in_use() == 0 && self.endings.is_empty()
    }

    #[inline]
    pub fn prepare_pools(&mut self, plans: &Plans) {
        if self.pools.count() == 0 {
            self.pools = Pools::new(plans.layouts.iter().map(|layout| layout.width));
        }
    }

    pub fn attachments(&self, slot: usize) -> Attachments {
        let is_attached = self.origins[slot].has(Origin::ATTACHED);
        if is_attached { self.attachments[slot] } else { Attachments::new() }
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

    /// Takes a slot for a launch. All else waits for the tick, where it is done in parallel.
    #[inline]
    pub fn queue_launch(
        &mut self,
        launch: &Launch,
        payload: &Payload,
        munitions: &[Munition],
        key: u64,
        tick: u64,
    ) -> Option<MissileId> {
        let (slot, generation) = self.slots.claim(SHARD)?;
        let id = MissileId(Handle::new(self.first_slot + slot, generation));
        Prefetch::beyond(&self.queued, 6).next::<2>();
        self.queued.push(Origin::new(id, launch, key, tick));
        if *payload != Payload::NONE {
            self.store_payload(payload, munitions);
        }
        self.queued_attachments.extend(launch.attachments);
        Some(id)
    }

    /// Gives it to the latest launch.
    #[inline(never)]
    fn store_payload(&mut self, payload: &Payload, munitions: &[Munition]) {
        let Some(origin) = self.queued.last_mut() else { return };
        let slot = origin.slot();
        self.payloads.insert(slot, *payload);
        // The next free slots are a little further on.
        self.payloads.prefetch::<4>(slot + 48);
        self.carriers.set(slot, payload.cargo.is_some());
        origin.flags |= Origin::HAS_PAYLOAD;
        if let Some(munition) = payload.munition(munitions) {
            origin.impact_range += munition.radius;
            origin.flags |= Origin::PROBES * u8::from(Probe::is_needed(munition));
            origin.flags |= Origin::LEADS * u8::from(munition.leads);
        }
    }

    /// Drops a queued launch.
    pub fn cancel(&mut self, index: usize) {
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
        let mut missile = Missile::blank();
        missile.load(self.pools.block(place), place.lane(), self.layout(place, plans));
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

    /// Puts a missile that has just been launched in its pool.
    #[inline(always)]
    pub fn insert(&mut self, missile: &Missile, origin: &Origin, context: &Context) {
        let pool = missile.pool(context.plans);
        let (place, layout) = (self.pools.push(pool), &context.plans.layouts[pool]);
        let (block, lane) = (self.pools.block_mut(place), place.lane());
        missile.core.write_to(block, 0, lane);
        missile.write_changes(block, lane, layout);
        if layout.key.has_overlays() {
            start_overlays(block, lane, layout, missile, origin, context);
        }
        if let Some(offset) = layout.probe {
            Probe::new(&self.payloads[origin.slot()], context.munitions)
                .write_to(block, offset, lane);
        }
        start_clearance(block, lane, layout, context);
        self.pools.pad(place);
        self.pool_indices[origin.slot()] = place;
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
        self.pool_indices[missile.core.slot as usize] = to;
        self.remove(from);
    }

    #[inline(always)]
    pub fn remove(&mut self, place: PoolIndex) {
        if self.pools.swap_remove(place) {
            let moved = Core::read_from(self.pools.block(place), 0, place.lane()).slot;
            self.pool_indices[moved as usize] = place;
        }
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
        self.attachments.compact(&self.slots, None);
        // Retargeting can give any of them a payload, which must not lengthen the list again.
        let is_sparse = self.origins.dense_len() == 0;
        self.payloads.compact(&self.slots, is_sparse.then_some(Payload::NONE));
        self.pierced.shrink_to_fit();
        self.queued.shrink_to_fit();
        self.queued_attachments.shrink_to_fit();
        self.endings = Vec::new();
    }

    /// Moves the flying missiles to new pools, in this order.
    pub fn repack(&mut self, flying: Vec<usize>, plans: &Plans) {
        let old = std::mem::take(&mut self.pools);
        for slot in flying {
            self.prepare_pools(plans);
            self.pool_indices[slot] = self.pools.push_copy(&old, self.pool_indices[slot]);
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

    fn digest_attachments(&self, digest: &mut Digest, _: &Workers) {
        if !self.attachments.is_empty() {
            let attached = self.flying().filter(|&slot| self.origins[slot].has(Origin::ATTACHED));
            attached.for_each(|slot| digest.add_serialised(&self.attachments[slot]));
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
