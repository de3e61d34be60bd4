//! Finding the missiles that have flown into barriers and jammers.

use super::report::{Crossing, Encounter, Met, Report};
use super::storage::Shard;
use crate::lanes::{At, BLOCK, Lanes, Mask, Queue, V3, each_at_up_to, kernel, lanes_of};
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::Context;
use crate::missile::records::CoreColumns;
use crate::model::Driver;
use crate::space::{Targets, ZoneKind};
use crate::store::view;

kernel! {
    /// It follows the resolving of the tick's flights, so it goes through those that have ended too.
    pub(super) fn meet_zones(shard: &Shard, context: &Context, report: &mut Report) = screen
}

#[inline(always)]
fn screen<L: Lanes>(shard: &Shard, context: &Context, report: &mut Report) {
    let mut crossings = std::mem::take(&mut report.crossings);
    let near = report.near_zones.get_or_insert_default();
    let mut next = shard.pools.first_page();
    while let Some(page) = next {
        next = shard.pools.page_after(page);
        let layout = &context.plans.layouts[page.pool];
        for first in (0..page.len).step_by(BLOCK) {
            let (block, len) = (shard.pools.block(page.place(first / BLOCK)), page.len - first);
            let core = view::<CoreColumns>(block, 0);
            for at in each_at_up_to::<L>(len) {
                let (from, mut to) = (core.previous.get(at), core.position.get(at));
                if layout.key.has_overlays() {
                    to = to + view::<SwayColumns>(block, layout.overlays).offset.get(at);
                }
                let is_near = at.below(len) & context.zones.may_near([from, to]);
                near.push(is_near, &[from.x, from.y, from.z, to.x, to.y, to.z, core.slot.get(at)]);
            }
            if near.is_full() {
                list_crossings::<L>(near, shard, context, &mut crossings);
            }
        }
    }
    list_crossings::<L>(near, shard, context, &mut crossings);
    for trail in (0..shard.endings.len()).map(|index| shard.endings.trail(index)) {
        let ends = [trail.previous, trail.position];
        if context.zones.may_meet::<f32>(ends) {
            crossings.push(Crossing { slot: trail.slot, ends, ends_at: Some(trail.fraction) });
        }
    }
    // A second pass, so that the prefetches of the cold records overlap.
    crossings.drain(..).for_each(|crossing| shard.test_zones(crossing, context, report));
    report.crossings = crossings;
}

/// Empties a queue of moves and their slots.
#[inline(always)]
fn list_crossings<L: Lanes>(
    near: &mut Queue<7>,
    shard: &Shard,
    context: &Context,
    crossings: &mut Vec<Crossing>,
) {
    let len = near.len();
    for first in near.take_vectors::<L>() {
        let [x, y, z, east, north, up] = near.get::<L, _>(first);
        let meets = context.zones.may_meet([V3::new(x, y, z), V3::new(east, north, up)]);
        for lane in lanes_of((meets & At::<L>::covering(0).below(len - first)).bits()) {
            let [x, y, z, east, north, up, slot] = near.get::<f32, _>(first + lane);
            let (slot, ends) = (slot.to_bits(), [V3::new(x, y, z), V3::new(east, north, up)]);
            shard.origins.prefetch::<1>(slot as usize);
            shard.prefetch_payload(slot as usize);
            crossings.push(Crossing { slot, ends, ends_at: None });
        }
    }
}

impl Shard {
    #[inline(never)]
    fn test_zones(
        &self,
        Crossing { slot, ends, ends_at }: Crossing,
        context: &Context,
        report: &mut Report,
    ) {
        let span = ends_at.unwrap_or(1.0);
        let (missile, payload) = (self.origins[slot as usize].id, self.payload(slot as usize));
        let mut is_jammed = false;
        if payload.is_returning {
            return;
        }
        context.zones.near(payload.team, ends, |index, zone| match zone.kind {
            ZoneKind::Jammer => is_jammed |= zone.holds(ends[1]),
            ZoneKind::Barrier { points, .. } => {
                let entry = zone.entry(ends, [0.0, span]).filter(|_| points >= payload.damage);
                let with = Met::Barrier(index);
                report.encounters.extend(entry.map(|share| Encounter {
                    fraction: share * span,
                    missile,
                    with,
                }));
            }
        });
        if is_jammed && ends_at.is_none() {
            let place = self.pool_indices[slot as usize];
            let (core, driver) =
                (self.core(place), self.layout(place, context.plans).newest_leg().0.driver());
            let tracks = driver == Driver::Guidance && core.target != Targets::FIXED_POINT;
            report.jammed.extend(tracks.then_some((missile, core.aim)));
        }
    }
}
