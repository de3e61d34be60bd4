//! Changing a flight from outside, between two ticks. Each method needs a missile that exists.

use super::missiles::Missiles;
use crate::lanes::{At, Prefetch, V3};
use crate::missile::drivers::ThrustColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, Origin, Payload, PhaseLanes, Probe, locate};
use crate::missile::shard::{CargoMove, Shard, event, without_target};
use crate::model::{Alliances, Event, EventKind, MissileId, Outcome, Target, UnitId};
use crate::space::Targets;
use crate::store::{Record, view, view_mut};

impl Missiles {
    /// Prefetches the records that [`Self::retarget`] will read.
    #[inline]
    pub fn prefetch_records(&self, id: MissileId) {
        let (shard, slot) = (&self.shards[locate(id).0], locate(id).1);
        shard.origins.prefetch::<1>(slot);
        shard.pool_indices.prefetch::<1>(slot);
        shard.prefetch_payload(slot);
    }

    /// The same for its block, which is found through those records.
    #[inline]
    pub fn prefetch_block(&self, id: MissileId) {
        let (shard, slot) = (&self.shards[locate(id).0], locate(id).1);
        if shard.queue_index(slot).is_none() {
            Prefetch::of(shard.pools.block(shard.pool_indices[slot])).next::<24>();
        }
    }

    #[inline]
    pub fn payload(&self, id: MissileId) -> Payload {
        let (shard, slot) = (&self.shards[locate(id).0], locate(id).1);
        shard.payload_of(shard.origin(slot))
    }

    /// Each unit that a missile is expected to harm, and by how much.
    pub fn bookings(&self) -> impl Iterator<Item = (UnitId, f32)> {
        let origins = self
            .shards
            .iter()
            .flat_map(|shard| shard.slots.iter().map(move |slot| (shard, shard.origin(slot))));
        origins.filter_map(|(shard, origin)| {
            Some((origin.quarry()?.unit()?, shard.payload_of(origin).booked))
        })
    }

    /// Puts each missile on the side that its team is now on.
    pub fn realign(&mut self, alliances: &Alliances, context: &Context) {
        for shard in self.shards.iter_mut() {
            for slot in Vec::from_iter(
                shard.slots.iter().filter(|&slot| shard.origin(slot).has(Origin::HAS_PAYLOAD)),
            ) {
                let payload = &mut shard.payloads[slot];
                payload.team = alliances.team(payload.team.number());
                let probe = Probe::new(payload, context.munitions);
                let place = shard.queue_index(slot).is_none().then(|| shard.pool_indices[slot]);
                if let Some((place, offset)) =
                    place.and_then(|place| Some((place, shard.layout(place, context.plans).probe?)))
                {
                    probe.write_to(shard.pools.block_mut(place), offset, place.lane());
                }
            }
        }
    }

    /// Gives the target that it had. A new one that is an extra target must have its row already.
    pub fn retarget(
        &mut self,
        id: MissileId,
        target: Target,
        tag: u64,
        context: &Context,
    ) -> Target {
        let (shard, slot) = (&mut self.shards[locate(id).0], locate(id).1);
        let queue_index = shard.queue_index(slot);
        let mut origin = *shard.origin(slot);
        let (old, payload) = (shard.target(slot), shard.payload_of(&origin));
        origin.set_target(target);
        if tag != 0 || origin.has(Origin::HAS_PAYLOAD) {
            origin.flags |= Origin::HAS_PAYLOAD;
            shard.payloads.insert(
                slot,
                Payload { target_tag: tag, is_returning: false, booked: 0.0, ..payload },
            );
        }
        match queue_index {
            Some(index) => {
                shard.queued[index] = origin;
                if let Target::Point(point) = target {
                    shard.queued_lines[index].point = point.into();
                }
            }
            None => shard.redirect(origin, target, context),
        }
        old
    }

    /// Gives the target that it had, and where it leaves any cargo. The next tick reports it.
    pub fn remove(
        &mut self,
        id: MissileId,
        outcome: Outcome,
        context: &Context,
    ) -> (Target, Option<CargoMove>) {
        let (shard, slot) = (&mut self.shards[locate(id).0], locate(id).1);
        let (status, origin) = (shard.status(slot, context), *shard.origin(slot));
        let (payload, position) = (shard.payload_of(&origin), status.position.into());
        let phase = u32::from(status.phase) + u32::from(status.blend.is_some());
        let report = |kind| Event {
            seconds: status.seconds,
            target: status.target,
            ..event((&origin, position), &payload, kind, phase, (position, 0.0), context)
        };
        let ending = report(EventKind::Ended(outcome));
        let ending =
            shard.lost_aim(slot, context).map_or(ending, |aim| without_target(ending, aim));
        match shard.queue_index(slot) {
            Some(index) => {
                self.unreported.push(report(EventKind::Launched));
                shard.cancel(index);
            }
            None => {
                let place = shard.pool_indices[slot];
                shard.remove::<f32>(place, 1 << place.lane());
            }
        }
        self.unreported.push(ending);
        let unreported = self.unreported.len();
        self.unreported.note(unreported);
        shard.slots.release(slot);
        shard.set_carrier(slot, false);
        shard.pierced.retain(|&(piercer, _)| piercer as usize != slot);
        self.len -= 1;
        (status.target, payload.cargo.map(|unit| CargoMove { unit, position, is_last: true }))
    }
}

impl Shard {
    /// Where its target last was, if that is gone.
    fn lost_aim(&self, slot: usize, context: &Context) -> Option<V3> {
        let origin = self.origin(slot);
        let (row, aim) = if self.queue_index(slot).is_some() {
            let row = origin.target_row(context.targets);
            (row, context.targets.after(row).0)
        } else {
            let core = self.read(slot, context.plans).0.core;
            (core.target, core.aim)
        };
        let is_removed = |unit: UnitId| !context.units.holds(unit.0.slot(), unit.0.generation());
        let is_gone =
            row == Targets::FIXED_POINT || origin.target(aim).unit().is_some_and(is_removed);
        (origin.target.is_some() && is_gone).then_some(aim)
    }

    /// An arc that has begun keeps its goal.
    fn redirect(&mut self, origin: Origin, target: Target, context: &Context) {
        let (slot, row) = (origin.slot(), origin.target_row(context.targets));
        let (aim, radius) = match target {
            Target::Point(point) => (point.into(), 0.0),
            _ => context.targets.after(row),
        };
        if context.plans.keeps_line(&origin) {
            let line = &mut self.lines[slot];
            line.point = if origin.target.is_none() { aim } else { line.point };
            line.target_radius = radius;
        }
        self.origins[slot] = origin;
        let (place, lane) = (self.pool_indices[slot], self.pool_indices[slot].lane());
        let phases = &view::<ThrustColumns>(self.pools.block(place), Layout::LEG).phase;
        let phase = PhaseLanes::new(At::<f32>::covering(lane), phases, &context.plans.rules);
        let [_, depth] = phase.arrival_test(origin.impact_range, origin.target.is_none());
        let core = view_mut::<CoreColumns>(self.pools.block_mut(place), 0);
        row.write(&mut core.target, lane);
        aim.write(&mut core.aim, lane);
        depth.write(&mut core.depth, lane);
    }
}
