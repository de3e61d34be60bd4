//! Changing a flight from outside, between two ticks. Each method needs a missile that exists.

use super::payload::{Delivery, Payload};
use super::phases::arrival_test;
use super::report::event;
use super::shard::{SLOTS, Shard};
use super::state::{CoreColumns, Origin};
use super::{Context, Missiles};
use crate::lanes::Prefetch;
use crate::model::{Event, EventKind, MissileId, Outcome, Target};
use crate::store::{Record, lengthen, view_mut};

impl Missiles {
    /// Asks for the records that [`Self::retarget`] will read.
    #[inline]
    pub fn prefetch_records(&self, id: MissileId) {
        let (shard, slot) = (&self.shards[id.0.slot() / SLOTS], id.0.slot() % SLOTS);
        Prefetch::entry(&shard.origins, slot).next::<2>();
        Prefetch::entry(&shard.places, slot).next::<1>();
        shard.prefetch_brief(slot);
    }

    /// The same for its block, which is found through those records.
    #[inline]
    pub fn prefetch_block(&self, id: MissileId) {
        let (shard, slot) = (&self.shards[id.0.slot() / SLOTS], id.0.slot() % SLOTS);
        if shard.booking(slot).is_none() {
            Prefetch::of(shard.pools.block(shard.places[slot])).next::<18>();
        }
    }

    /// Gives the target that it had. A new one that is a guest must have its row already.
    pub fn retarget(
        &mut self,
        id: MissileId,
        target: Target,
        tag: u64,
        context: &Context,
    ) -> Target {
        let (shard, slot) = (&mut self.shards[id.0.slot() / SLOTS], id.0.slot() % SLOTS);
        let booking = shard.booking(slot);
        let mut origin = *shard.origin(slot);
        let (old, payload) = (origin.target(), shard.brief_of(&origin));
        origin.set_target(target);
        if tag != 0 || origin.has(Origin::HAS_PAYLOAD) {
            origin.flags |= Origin::HAS_PAYLOAD;
            lengthen(&mut shard.payloads, slot + 1, || Payload::NONE);
            shard.payloads[slot] = Payload { target_tag: tag, is_returning: false, ..payload };
        }
        match booking {
            Some(index) => shard.booked[index] = origin,
            None => shard.redirect(origin, context),
        }
        old
    }

    /// Gives the target that it had, and where it leaves any cargo. The next tick reports it.
    pub fn remove(&mut self, id: MissileId, context: &Context) -> (Target, Option<Delivery>) {
        let (shard, slot) = (&mut self.shards[id.0.slot() / SLOTS], id.0.slot() % SLOTS);
        let (status, origin) = (shard.status(slot, context), *shard.origin(slot));
        let (payload, position) = (shard.brief_of(&origin), status.position.into());
        let phase = u32::from(status.phase) + u32::from(status.blend.is_some());
        let report = |kind| Event {
            seconds: status.seconds,
            ..event(&origin, &payload, kind, phase, (position, 0.0), context)
        };
        match shard.booking(slot) {
            Some(index) => {
                self.unreported.push(report(EventKind::Launched));
                shard.cancel(index);
            }
            None => shard.remove(shard.places[slot]),
        }
        self.unreported.push(report(EventKind::Ended(Outcome::Removed)));
        shard.slots.release(slot);
        shard.carriers.set(slot, false);
        shard.pierced.retain(|&(piercer, _)| piercer as usize != slot);
        self.len -= 1;
        (origin.target(), payload.cargo.map(|unit| Delivery { unit, position, is_last: true }))
    }
}

impl Shard {
    /// An arc that has begun keeps its goal.
    fn redirect(&mut self, mut origin: Origin, context: &Context) {
        let (slot, row) = (origin.slot(), origin.target_row(context.targets));
        let (aim, radius) = match origin.target() {
            Target::Point(point) => (point.into(), 0.0),
            _ => context.targets.after(row),
        };
        origin.target_radius = radius;
        self.origins[slot] = origin;
        let (place, lane) = (self.places[slot], self.places[slot].lane());
        let [phase, _] = self.layout(place, context.plans).phases(self.pools.block(place), lane);
        let (_, depth) = arrival_test(&context.plans.phases[phase as usize], &origin);
        let core = view_mut::<CoreColumns>(self.pools.block_mut(place), 0);
        row.write(&mut core.target, lane);
        aim.write(&mut core.aim, lane);
        depth.write(&mut core.depth, lane);
    }
}
