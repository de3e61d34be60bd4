//! Finding the missiles that have flown into barriers and jammers.

use super::report::{Crossing, Encounter, Met, Report};
use super::storage::Shard;
use crate::lanes::{BLOCK, Lanes, V3, each_at_up_to, kernel, lanes_of};
use crate::missile::flight::overlay_offset;
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::Context;
use crate::missile::records::CoreColumns;
use crate::model::Driver;
use crate::space::{Targets, ZoneKind};
use crate::store::{Record, view};

kernel! {
    /// It follows the resolving of the tick's flights, so it goes through those that have ended too.
    pub(super) fn meet_zones(shard: &Shard, context: &Context, report: &mut Report) = screen
}

#[inline(always)]
fn screen<L: Lanes>(shard: &Shard, context: &Context, report: &mut Report) {
    let mut crossings = std::mem::take(&mut report.crossings);
    let mut list = |crossing: Crossing| {
        shard.origins.prefetch::<1>(crossing.slot as usize);
        shard.prefetch_payload(crossing.slot as usize);
        crossings.push(crossing);
    };
    let mut next = shard.pools.first_page();
    while let Some(page) = next {
        next = shard.pools.page_after(page);
        let layout = &context.plans.layouts[page.pool];
        let is_guided = layout.newest_leg().0.driver() == Driver::Guidance;
        for first in (0..page.len).step_by(BLOCK) {
            let (block, len) = (shard.pools.block(page.place(first / BLOCK)), page.len - first);
            let (core, mut near) = (view::<CoreColumns>(block, 0), 0);
            for at in each_at_up_to::<L>(len) {
                let mut end = core.position.get(at);
                if layout.key.has_overlays() {
                    end = end + view::<SwayColumns>(block, layout.overlays).offset.get(at);
                }
                near |=
                    at.bits(context.zones.may_meet(at.below(len), [core.previous.get(at), end]));
            }
            for lane in lanes_of(near) {
                let end = V3::read(&core.position, lane) + overlay_offset(block, lane, layout);
                let ends = [V3::read(&core.previous, lane), end];
                let tracks = is_guided && core.target.0[lane] != Targets::FIXED_POINT;
                let aim = tracks.then(|| V3::read(&core.aim, lane));
                list(Crossing { slot: core.slot.0[lane], ends, span: 1.0, aim });
            }
        }
    }
    for trail in (0..shard.endings.len()).map(|index| shard.endings.trail(index)) {
        let ends = [trail.previous, trail.position];
        if context.zones.may_meet::<f32>(true, ends) {
            list(Crossing { slot: trail.slot, ends, span: trail.fraction, aim: None });
        }
    }
    // A second pass, so that the prefetches of the cold records overlap.
    crossings.drain(..).for_each(|crossing| shard.test_zones(crossing, context, report));
    report.crossings = crossings;
}

impl Shard {
    #[inline(never)]
    fn test_zones(
        &self,
        Crossing { slot, ends, span, aim }: Crossing,
        context: &Context,
        report: &mut Report,
    ) {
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
        report.jammed.extend(aim.filter(|_| is_jammed).map(|aim| (missile, aim)));
    }
}
