//! Applying the nudges to a shard's bodies. A push meets walls and slopes as any step does, and takes
//! nobody off firm ground over a brink or into deep water.

use wide::f32x4;

use super::task::Task;
use crate::lanes::{Lanes, Prefetch, V2, each_at_up_to, kernel};
use crate::model::Ice;
use crate::store::{Bits, SHARD, SlotList, SlotSet, lengthen};
use crate::unit::motion::{BodyLanes, Shard, concede};
use crate::unit::physics::Context;
use crate::unit::table::Profile;

/// A thread's buffers for putting a shard's nudges in slot order.
#[derive(Debug, Default)]
pub(super) struct NudgeScratch {
    /// By slot in the shard. Only those of this tick's nudges mean anything.
    changes: Vec<[f32; 4]>,
    nudged: Box<SlotSet>,
    list: Box<SlotList>,
}

impl Shard<'_> {
    #[inline(never)]
    pub(super) fn take_nudges(
        &mut self,
        tasks: &[Task],
        scratch: &mut NudgeScratch,
        profiles: &[Profile],
        context: &Context,
    ) {
        lengthen(&mut scratch.changes, self.positions.len(), || [0.0; 4]);
        scratch.nudged.clear();
        for nudge in tasks.iter().flat_map(|task| task.by_shard.addressed_to(self.index)) {
            let slot = nudge.slot as usize % SHARD;
            let change = &mut scratch.changes[slot];
            // It has two at most, so their order does not show in the sum.
            let earlier = if scratch.nudged.contains(slot) { *change } else { [0.0; 4] };
            *change = (f32x4::from(earlier) + f32x4::from(nudge.change)).to_array();
            scratch.nudged.insert(slot);
            Prefetch::entry(self.positions, slot).next::<1>();
            Prefetch::entry(self.motions, slot).next::<1>();
            Prefetch::entry(self.published, slot).next::<1>();
        }
        self.report.pushed = 0.0;
        for (is_near, context) in context.split() {
            scratch.list.fill(scratch.nudged.filter(&self.report.near_decks, is_near));
            nudges(context.backend, self, scratch, profiles, &context);
        }
        let nudged = &*scratch.nudged;
        for slot in
            nudged.and(&self.groups.pawns).iter().filter(|&slot| !self.helms[slot].is_guided)
        {
            let [.., x, y] = scratch.changes[slot];
            concede(
                &mut self.intents[slot],
                &self.positions[slot],
                &self.motions[slot],
                V2::new(x, y),
            );
        }
        self.groups.awake.add(nudged);
        self.report.still.remove(nudged);
    }
}

kernel! {
    fn nudges(shard: &mut Shard, scratch: &NudgeScratch, profiles: &[Profile], context: &Context) = apply
}

#[inline(always)]
fn apply<L: Lanes>(
    shard: &mut Shard,
    scratch: &NudgeScratch,
    profiles: &[Profile],
    context: &Context,
) {
    let mut furthest = shard.report.pushed;
    for (slots, len) in scratch.list.blocks() {
        for at in each_at_up_to::<L>(len) {
            let mut body = BodyLanes::load(at, slots, shard.positions, shard.motions, profiles);
            let [kick_x, kick_y, push_x, push_y] = at.gather(slots, &scratch.changes, |row| *row);
            if let Ice::Physical(ice) = &context.physics.ice {
                body.slide = (body.slide + V2::new(kick_x, kick_y)).capped(L::splat(ice.top_speed));
            }
            let (push, from, footing_before) =
                (V2::new(push_x, push_y), body.position, body.footing);
            let floor = body.travel_safely(at, (push, 0.0), [!L::no_lanes(); 2], context);
            body.settle(&floor, push.length(), context.physics);
            body.store(at, slots, shard.positions, shard.motions);
            let place = [body.position.x, body.position.y, body.z, body.radius];
            at.scatter(slots, shard.published, place, |to, row| *to = row);
            shard.report.note_footings(at, slots, footing_before, body.footing, context);
            let moved = at.spill((body.position - from).length_squared());
            furthest = moved
                .0
                .into_iter()
                .fold(furthest, |most, bits| f32::from_bits(bits).at_least(most));
        }
    }
    shard.report.pushed = furthest;
}
