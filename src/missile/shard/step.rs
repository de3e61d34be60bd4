//! The first stages of a shard's tick: launching what is queued, and flying.

use super::report::{Report, event};
use super::resolve::{make_changes, take_out};
use super::storage::Shard;
use crate::lanes::BLOCK;
use crate::missile::flight::Changes;
use crate::missile::kernels::{PageScratch, fly_page};
use crate::missile::plan::Context;
use crate::missile::records::{Origin, Probe};
use crate::model::{Attachments, EventKind, EventMask};
use crate::store::{PoolIndex, SHARD, Stopwatch};

/// This many launches fill their batches well, and those stay in the second-level cache.
const LAUNCHES_AT_ONCE: usize = 512;

/// A thread's buffers for stepping one shard after another.
#[derive(Debug, Default)]
pub(crate) struct ShardScratch {
    pages: PageScratch,
    pub changes: Changes,
}

impl Shard {
    /// Runs every stage but the conclusion.
    pub fn step(&mut self, context: &Context, report: &mut Report, scratch: &mut ShardScratch) {
        report.clear();
        self.endings.clear();
        if self.slots.len() == 0 {
            return;
        }
        let mut watch = Stopwatch::start(context.timing);
        self.launch(context, report, &mut scratch.changes);
        let launching = watch.lap();
        self.fly(context, report, scratch);
        let flying = watch.lap();
        self.resolve(context, report, &mut scratch.changes);
        report.tally.busy = [launching, flying, watch.lap()];
    }

    #[inline(never)]
    fn launch(&mut self, context: &Context, report: &mut Report, changes: &mut Changes) {
        let Some(&last) = self.queued.last() else { return };
        self.prepare_pools(context.plans);
        let new_slots = (last.slot() + 1).saturating_sub(self.origins.dense_len());
        self.origins.lengthen(last.slot() + 1, last);
        self.pool_indices.lengthen(last.slot() + 1, PoolIndex::default());
        let mut queued = std::mem::take(&mut self.queued);
        for origins in queued.chunks_mut(LAUNCHES_AT_ONCE) {
            // Aiming is a short loop of its own, so that its cache misses overlap.
            let mut rows = [0; LAUNCHES_AT_ONCE];
            for (origin, row) in origins.iter_mut().zip(&mut rows) {
                *row = origin.target_row(context.targets);
                origin.aim(context.targets.before(*row));
                self.origins.prefetch::<2>(origin.slot());
            }
            for (origin, &row) in origins.iter().zip(&rows) {
                self.origins[origin.slot()] = *origin;
                let probe = || Probe::new(&self.payloads[origin.slot()], context.munitions);
                changes.add_launch((origin, row), probe, context);
            }
            changes.pools().for_each(|pool| self.pools.prefetch_top(pool));
            make_changes(context.backend, self, changes, true, context, report);
        }
        if context.events.contains(EventMask::LAUNCHES) {
            report.launches.extend(queued.iter().map(|origin| {
                let (payload, moment) = (self.payload_of(origin), (origin.from, 0.0));
                event(origin, &payload, EventKind::Launched, 0, moment, context)
            }));
        }
        report.tally.launched = queued.len() as u64;
        if !self.queued_attachments.is_empty() {
            self.attachments.lengthen(self.origins.dense_len(), Attachments::new());
            let attached = queued.iter().filter(|origin| origin.has(Origin::ATTACHED));
            for (origin, attachments) in attached.zip(self.queued_attachments.drain(..)) {
                self.attachments[origin.slot()] = attachments;
            }
        }
        // The burst that first fills a shard is seldom repeated, so its buffer is not worth keeping.
        if new_slots < SHARD / 16 {
            queued.clear();
            self.queued = queued;
        }
    }

    #[inline(never)]
    fn fly(&mut self, context: &Context, report: &mut Report, scratch: &mut ShardScratch) {
        report.tally.steps = self.slots.len() as u64;
        let mut next = self.pools.first_page();
        while let Some(id) = next {
            next = self.pools.page_after(id);
            report.tally.lanes += id.len.next_multiple_of(BLOCK) as u64;
            let (layout, mut page) = (&context.plans.layouts[id.pool], self.pools.page(id, next));
            fly_page(&mut page, layout, context, &mut scratch.pages, &mut report.probed);
            page.finish();
            let PageScratch { steps, batch, .. } = &mut scratch.pages;
            let steps = &mut steps[..id.len.div_ceil(BLOCK)];
            if layout.probe.is_some() {
                self.stop_those_that_hit(id, steps, batch.deferred_layers, context, report);
            }
            take_out(context.backend, self, id, steps, context, &mut scratch.changes);
        }
    }
}
