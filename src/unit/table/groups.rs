//! Bit sets that say which kernels a shard's units need.

use crate::lanes::Prefetch;
use crate::store::{Bits, SlotSet, state};

state! {
    copy
    /// A shard's units, grouped by what must be done for them.
    #[derive(Debug, Default)]
    pub(crate) struct Groups {
        pub spheres: SlotSet,
        pub bodies: SlotSet,
        /// Bodies with a controller.
        pub pawns: SlotSet,
        /// Bodies that collide.
        pub colliders: SlotSet,
        /// Those that moved in the latest tick or were disturbed since, if only by being removed.
        pub awake: SlotSet,
        /// Bodies that stand on a platform, and those that were put somewhere since the latest tick.
        pub riders: SlotSet,
        pub placed: SlotSet,
        /// Bodies that a platform pinned in the latest tick.
        pub pinned: SlotSet,
        /// Those that a missile carries. Nothing else moves them.
        pub carried: SlotSet,
        /// Those that are out of date in the older half of the target table.
        pub lagging: SlotSet => derived,
        /// On classic ice: those that were there after their last turn, and those flagged as hit.
        pub skaters: SlotSet,
        pub struck: SlotSet,
    }
}

impl Groups {
    #[inline]
    pub fn live(&self) -> impl Bits {
        self.spheres.or(&self.bodies)
    }

    #[inline]
    pub fn asleep(&self) -> impl Bits {
        self.live().without(&self.awake)
    }

    pub(super) fn prefetch_all(&self) {
        let Self {
            spheres,
            bodies,
            pawns,
            colliders,
            awake,
            riders,
            placed,
            pinned,
            carried,
            lagging,
            ..
        } = self;
        [spheres, bodies, pawns, colliders, awake, riders, placed, pinned, carried, lagging]
            .into_iter()
            .for_each(|set| Prefetch::of(set).next::<1>());
    }

    /// Follows a tick in which some did not move.
    #[inline]
    pub fn end_tick(&mut self, still: &SlotSet) {
        self.lagging.assign(&self.awake);
        self.placed.clear();
        self.awake.retain(self.spheres.or(&self.bodies).without(still));
    }

    /// Leaves a removed unit awake, so that the next tick publishes it as gone.
    pub fn remove(&mut self, slot: usize) {
        #[rustfmt::skip]
        let Self {
            spheres, bodies, pawns, colliders, awake, riders, placed, pinned, carried, lagging: _, skaters, struck,
        } = self;
        for group in
            [spheres, bodies, pawns, colliders, riders, placed, pinned, carried, skaters, struck]
        {
            group.set(slot, false);
        }
        awake.insert(slot);
    }
}
