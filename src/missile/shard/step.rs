//! The first stages of a shard's tick: launching what is queued, and flying.

use super::endings::Endings;
use super::report::{Report, event};
use super::resolve::{make_changes, take_out};
use super::storage::Shard;
use super::zones::screen_for_zones;
use crate::lanes::BLOCK;
use crate::missile::flight::Changes;
use crate::missile::kernels::{PageScratch, fly_page};
use crate::missile::plan::Context;
use crate::missile::records::{Origin, Probe};
use crate::model::{Attachments, EventKind, EventMask};
use crate::store::{PageId, PoolIndex, Stopwatch};

/// This many launches fill their batches well, and those stay in the second-level cache.
const LAUNCHES_AT_ONCE: usize = 512;

/// A thread's buffers for stepping one shard after another.
#[derive(Debug, Default)]
pub(crate) struct ShardScratch {
    pub(super) pages: PageScratch,
    pub(super) changes: Changes,
    pub(super) spare_endings: Endings,
    /// For each slot whose flight has ended, its index among the endings.
    pub(super) ending_of: Vec<u16>,
}

impl Shard {
    /// Runs every stage but the conclusion.
    pub fn step(&mut self, context: &Context, report: &mut Report, scratch: &mut ShardScratch) {
        self.begin_tick(context, report, scratch);
        if self.slots.len() == 0 {
            return;
        }
        let mut watch = Stopwatch::start(context.timing);
        self.fly(context, report, scratch);
        report.tally.busy[1] = watch.lap();
        self.resolve(context, report, &mut scratch.changes);
        report.tally.busy[2] = watch.lap();
    }

    /// Forgets the tick before, and launches.
    pub fn begin_tick(
        &mut self,
        context: &Context,
        report: &mut Report,
        scratch: &mut ShardScratch,
    ) {
        report.clear();
        self.endings.clear();
        if !context.plans.parts.is_drawn {
            self.endings.swap_trails(&mut scratch.spare_endings);
        }
        report.tally.steps = self.slots.len() as u64;
        if let Some(&last) = self.queued.last() {
            let mut watch = Stopwatch::start(context.timing);
            self.launch(last, context, report, &mut scratch.changes);
            report.tally.busy[0] = watch.lap();
        }
    }

    #[inline(never)]
    fn launch(
        &mut self,
        last: Origin,
        context: &Context,
        report: &mut Report,
        changes: &mut Changes,
    ) {
        self.prepare_pools(context.plans);
        let new_slots = (last.slot() + 1).saturating_sub(self.origins.dense_len());
        self.origins.lengthen(last.slot() + 1, last);
        self.pool_indices.lengthen(last.slot() + 1, PoolIndex::default());
        let (mut queued, mut lines) =
            (std::mem::take(&mut self.queued), std::mem::take(&mut self.queued_lines));
        for (origins, lines) in
            queued.chunks_mut(LAUNCHES_AT_ONCE).zip(lines.chunks_mut(LAUNCHES_AT_ONCE))
        {
            // Aiming is a short loop of its own, so that its cache misses overlap.
            let mut rows = [0; LAUNCHES_AT_ONCE];
            for ((origin, line), row) in origins.iter_mut().zip(&mut *lines).zip(&mut rows) {
                *row = origin.target_row(context.targets);
                origin.aim(line, context.targets.before(*row));
                self.origins.prefetch::<1>(origin.slot());
                self.prefetch_payload(origin.slot());
            }
            for ((origin, line), &row) in origins.iter().zip(&*lines).zip(&rows) {
                self.origins[origin.slot()] = *origin;
                let probe = || Probe::new(&self.payloads[origin.slot()], context.munitions);
                changes.add_launch((origin, line, row), probe, context);
            }
            changes.pools().for_each(|pool| self.pools.prefetch_top(pool));
            make_changes(context.backend, self, changes, true, context, report);
        }
        if context.events.contains(EventMask::LAUNCHES) {
            report.launches.extend(queued.iter().zip(&lines).map(|(origin, line)| {
                let (payload, moment) = (self.payload_of(origin), (line.from, 0.0));
                event((origin, line.point), &payload, EventKind::Launched, 0, moment, context)
            }));
        }
        report.tally.launched = queued.len() as u64;
        if context.plans.parts.is_drawn || !self.queued_attachments.is_empty() {
            self.lines.lengthen(self.origins.dense_len(), lines[0]);
            queued.iter().zip(&lines).for_each(|(origin, line)| self.lines[origin.slot()] = *line);
        }
        if !self.queued_attachments.is_empty() {
            self.attachments.lengthen(self.origins.dense_len(), Attachments::new());
            let attached = queued.iter().filter(|origin| origin.has(Origin::ATTACHED));
            for (origin, attachments) in attached.zip(self.queued_attachments.drain(..)) {
                self.attachments[origin.slot()] = attachments;
            }
        }
        // The burst that first fills a shard is seldom repeated, so its buffers are not worth keeping.
        if new_slots < self.size / 16 {
            queued.clear();
            lines.clear();
            (self.queued, self.queued_lines) = (queued, lines);
        }
    }

    #[inline(never)]
    fn fly(&mut self, context: &Context, report: &mut Report, scratch: &mut ShardScratch) {
        let mut next = self.pools.first_page();
        while let Some(id) = next {
            next = self.pools.page_after(id);
            let (layout, mut page) = (&context.plans.layouts[id.pool], self.pools.page(id, next));
            fly_page(&mut page, layout, context, &mut scratch.pages, &mut report.probed);
            page.finish();
            self.clear_page(id, context, report, scratch);
        }
    }

    /// Takes out of a page that has flown the missiles that the scratch's steps flag. Pages must come in the
    /// order of [`Pools::first_page`](crate::store::Pools::first_page).
    #[inline(always)]
    pub(super) fn clear_page(
        &mut self,
        id: PageId,
        context: &Context,
        report: &mut Report,
        scratch: &mut ShardScratch,
    ) {
        report.tally.lanes += id.len.next_multiple_of(BLOCK) as u64;
        let steps = &mut scratch.pages.steps[..id.len.div_ceil(BLOCK)];
        let layout = &context.plans.layouts[id.pool];
        if layout.probe.is_some() {
            self.stop_those_that_hit(id, steps, context, report);
        }
        if !context.zones.is_empty() {
            let lanes = id.lanes_where(steps, |step| !step.flagged());
            let blocks = (self.pools.block(id.place(0)), &lanes[..steps.len()]);
            screen_for_zones(context.backend, blocks, layout, context, &mut report.near_zones);
        }
        take_out(context.backend, self, id, steps, context, &mut scratch.changes);
    }
}
