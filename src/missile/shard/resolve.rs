//! Takes flagged missiles out of their pools, and puts those that fly on into the pools of their new phases.

use super::report::{Encounter, Met, Report, event};
use super::storage::Shard;
use super::zones::screen_for_zones;
use crate::lanes::{Lanes, V3, kernel, lanes_of};
use crate::missile::flight::{Change, Changes, Packed, overlay_offset};
use crate::missile::plan::Context;
use crate::missile::records::{CoreColumns, Step};
use crate::model::{EventKind, EventMask, Outcome};
use crate::space::Targets;
use crate::store::{PageId, Record, columns_of, view};

kernel! {
    /// It follows the page's flight at once, while that is in the first-level cache.
    pub(super) fn take_out(
        shard: &mut Shard,
        page: PageId,
        steps: &[Step],
        context: &Context,
        changes: &mut Changes,
    ) = take_out_flagged
}

#[inline(always)]
fn take_out_flagged<L: Lanes>(
    shard: &mut Shard,
    page: PageId,
    steps: &[Step],
    context: &Context,
    changes: &mut Changes,
) {
    let (pool, layout) = (page.pool, &context.plans.layouts[page.pool]);
    for (index, flagged) in page.blocks_downward(steps, Step::flagged) {
        let (place, step) = (page.place(index), &steps[index]);
        let (block, lanes) = (&shard.pools.block(place)[..layout.width], flagged & !step.stops);
        for lane in lanes_of(lanes) {
            let slot = view::<CoreColumns>(block, 0).slot.0[lane] as usize;
            shard.origins.prefetch::<1>(slot);
            shard.payloads.prefetch::<2>(slot);
        }
        let packed =
            Packed { pool, layout, block, lanes: lanes & step.arrivals, ends_at: &step.ends_at };
        if packed.lanes != 0 {
            let course = layout.earlier_frame.map(|_| columns_of(&step.result.course));
            shard.endings.append::<L>(packed, course, Outcome::Arrived);
        }
        changes.add_flagged::<L>(Packed { lanes: lanes & !step.arrivals, ..packed });
        shard.remove::<L>(place, flagged);
    }
}

impl Shard {
    #[inline(never)]
    pub(super) fn resolve(
        &mut self,
        context: &Context,
        report: &mut Report,
        changes: &mut Changes,
    ) {
        changes.pools().for_each(|pool| self.pools.prefetch_top(pool));
        changes.add_births(|slot| &self.origins[slot], context);
        make_changes(context.backend, self, changes, false, context, report);
        self.endings.finish(context);
        if !context.zones.is_empty() {
            self.meet_zones(context, report);
        }
        if !context.targets.has_missiles() {
            return;
        }
        for (index, fate) in self.endings.fates.iter().enumerate() {
            let trail = self.endings.trail(index);
            if fate.outcome == Outcome::Arrived && Targets::is_extra(trail.target) {
                let (origin, fraction) = (&self.origins[trail.slot as usize], trail.fraction);
                let interception =
                    |victim| Encounter { fraction, missile: origin.id, with: Met::Missile(victim) };
                report.encounters.extend(origin.target(trail.aim).missile().map(interception));
            }
        }
    }

    #[inline(never)]
    fn report_phases(
        &self,
        began: Packed,
        is_launch: bool,
        context: &Context,
        report: &mut Report,
    ) {
        let (Packed { layout, block, lanes, .. }, core) =
            (began, view::<CoreColumns>(began.block, 0));
        report.phases.extend(lanes_of(lanes).map(|lane| {
            let origin = &self.origins[core.slot.0[lane] as usize];
            let phase = context.plans.phases[layout.phases(block, lane)[1] as usize].index;
            let position = || V3::read(&core.position, lane) + overlay_offset(block, lane, layout);
            let moment =
                if is_launch { (V3::read(&core.previous, lane), 0.0) } else { (position(), 1.0) };
            let (aim, payload) = (V3::read(&core.aim, lane), self.payload_of(origin));
            event((origin, aim), &payload, EventKind::PhaseBegan, phase, moment, context)
        }));
    }
}

kernel! {
    /// Makes the changes that are due. `is_launch` says whether the missiles have yet to fly.
    pub(super) fn make_changes(
        shard: &mut Shard,
        changes: &mut Changes,
        is_launch: bool,
        context: &Context,
        report: &mut Report,
    ) = settle_and_spread
}

#[inline(always)]
fn settle_and_spread<L: Lanes>(
    shard: &mut Shard,
    changes: &mut Changes,
    is_launch: bool,
    context: &Context,
    report: &mut Report,
) {
    let migrations = changes.settle::<L>(
        context,
        #[inline(always)]
        |change, packed @ Packed { pool, layout, block, lanes, .. }| match change {
            Change::Settled => {
                if !(is_launch || context.zones.is_empty()) {
                    screen_for_zones(
                        context.backend,
                        (block, &[lanes]),
                        layout,
                        context,
                        &mut report.near_zones,
                    );
                }
                shard.pools.append::<L>(pool, (block, lanes), |lane, place| {
                    shard.pool_indices[view::<CoreColumns>(block, 0).slot.0[lane] as usize] = place;
                });
            }
            Change::Ended(outcome) => shard.endings.append::<L>(packed, None, outcome),
            Change::PhaseBegan if context.events.contains(EventMask::PHASES) => {
                shard.report_phases(packed, is_launch, context, report);
            }
            Change::PhaseBegan => {}
        },
    );
    report.tally.migrations += if is_launch { 0 } else { migrations };
}
