//! Finding the missiles that have flown into barriers and jammers.

use super::report::{Crossing, Encounter, Met, NearZones, Report};
use super::storage::Shard;
use crate::lanes::{At, Column, Lanes, Mask, Queue, V3, each_at, kernel, lanes_of};
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, ProbeColumns};
use crate::model::Driver;
use crate::space::{Targets, ZoneKind, Zones};
use crate::store::view;

kernel! {
    /// Takes some lanes of each of some blocks, whose missiles fly on. It is called while they are in cache.
    pub(super) fn screen_for_zones(blocks: (&[Column], &[u16]), layout: &Layout, context: &Context, near: &mut NearZones) = screen
}

#[inline(always)]
fn screen<L: Lanes>(
    (blocks, lanes): (&[Column], &[u16]),
    layout: &Layout,
    context: &Context,
    NearZones { queue, crossings }: &mut NearZones,
) {
    let queue = queue.get_or_insert_default();
    for (block, &lanes) in blocks.chunks(layout.width).zip(lanes) {
        let core = view::<CoreColumns>(block, 0);
        for at in each_at::<L>() {
            let (from, mut to) = (core.previous.get(at), core.position.get(at));
            if layout.key.has_overlays() {
                to = to + view::<SwayColumns>(block, layout.overlays).offset.get(at);
            }
            let teams = layout.probe.map(
                #[inline(always)]
                |offset| view::<ProbeColumns>(block, offset).team.ints(at),
            );
            let is_near = at.mask(lanes) & context.zones.may_near([from, to], teams);
            queue.push(is_near, &[from.x, from.y, from.z, to.x, to.y, to.z, core.slot.get(at)]);
        }
        if queue.is_full() {
            list_crossings(context.backend, queue, context.zones, crossings);
        }
    }
}

kernel! {
    fn list_crossings(queue: &mut Queue<7>, zones: &Zones, crossings: &mut Vec<Crossing>) = drain
}

#[inline(always)]
fn drain<L: Lanes>(queue: &mut Queue<7>, zones: &Zones, crossings: &mut Vec<Crossing>) {
    let len = queue.len();
    for first in queue.take_vectors::<L>() {
        let [x, y, z, east, north, up] = queue.get::<L, _>(first);
        let meets = zones.may_meet([V3::new(x, y, z), V3::new(east, north, up)]);
        for lane in lanes_of((meets & At::<L>::covering(0).below(len - first)).bits()) {
            let [x, y, z, east, north, up, slot] = queue.get::<f32, _>(first + lane);
            let ends = [V3::new(x, y, z), V3::new(east, north, up)];
            crossings.push(Crossing { slot: slot.to_bits(), ends, ends_at: None });
        }
    }
}

impl Shard {
    /// It follows the resolving of the tick's flights, so it goes through those that have ended too.
    #[inline(never)]
    pub(super) fn meet_zones(&self, context: &Context, report: &mut Report) {
        let mut crossings = std::mem::take(&mut report.near_zones.crossings);
        if let Some(queue) = &mut report.near_zones.queue {
            list_crossings(context.backend, queue, context.zones, &mut crossings);
        }
        for trail in (0..self.endings.len()).map(|index| self.endings.trail(index)) {
            let ends = [trail.previous, trail.position];
            if context.zones.may_near::<f32>(ends, None) && context.zones.may_meet::<f32>(ends) {
                crossings.push(Crossing { slot: trail.slot, ends, ends_at: Some(trail.fraction) });
            }
        }
        for slot in crossings.iter().map(|crossing| crossing.slot as usize) {
            self.origins.prefetch::<1>(slot);
            self.prefetch_payload(slot);
        }
        crossings.drain(..).for_each(|crossing| self.test_zones(crossing, context, report));
        report.near_zones.crossings = crossings;
    }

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
