//! The first stages of a shard's tick: launching what is queued, and flying.

use super::report::Report;
use super::storage::{AHEAD, Shard};
use crate::lanes::{BLOCK, Prefetch};
use crate::missile::flight::Missile;
use crate::missile::kernels::{Flagged, PageScratch, fly_page};
use crate::missile::plan::{Context, Plans};
use crate::missile::records::Origin;
use crate::model::{Attachments, EventMask};
use crate::store::{PoolIndex, SHARD, Stopwatch};

#[derive(Debug, Default)]
pub(crate) struct ShardScratch {
    flagged: Vec<Flagged>,
    pub report: Report,
}

impl Shard {
    /// Runs every stage but the conclusion.
    pub fn step(&mut self, context: &Context, scratch: &mut ShardScratch, pages: &mut PageScratch) {
        let ShardScratch { flagged, report } = scratch;
        report.clear();
        self.endings.clear();
        if self.slots.len() == 0 {
            return;
        }
        let mut watch = Stopwatch::start(context.timing);
        self.launch(context, report);
        let launching = watch.lap();
        self.fly(context, pages, flagged, report);
        let flying = watch.lap();
        self.resolve(context, flagged, report);
        report.tally.busy = [launching, flying, watch.lap()];
    }

    #[inline(never)]
    fn launch(&mut self, context: &Context, report: &mut Report) {
        let Some(&last) = self.queued.last() else { return };
        self.prepare_pools(context.plans);
        self.pools.prefetch_tops();
        let new_slots = (last.slot() + 1).saturating_sub(self.origins.dense_len());
        self.origins.lengthen(last.slot() + 1, last);
        self.pool_indices.lengthen(last.slot() + 1, PoolIndex::default());
        // Aiming is a short loop of its own, so that its cache misses and divisions overlap.
        for origin in &mut self.queued {
            origin.aim(context.targets.before(origin.target_row(context.targets)));
        }
        let (mut queued, mut missile) = (std::mem::take(&mut self.queued), Missile::blank());
        let is_watched = context.events.contains(EventMask::LAUNCHES)
            || context.events.contains(EventMask::PHASES);
        queued.iter().take(AHEAD).for_each(|origin| self.prefetch_launch(origin, context.plans));
        for (index, origin) in queued.iter().enumerate() {
            if let Some(later) = queued.get(index + AHEAD) {
                self.prefetch_launch(later, context.plans);
            }
            missile.launch(origin, context);
            self.insert(&missile, origin, context);
            self.origins[origin.slot()] = *origin;
            if is_watched {
                report.launched(origin, &self.payload_of(origin), &missile, context);
            }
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

    #[inline(always)]
    fn prefetch_launch(&self, origin: &Origin, plans: &Plans) {
        Prefetch::of(plans.first_phase(origin.mover)).next::<2>();
        self.origins.prefetch::<2>(origin.slot());
        self.pool_indices.prefetch::<1>(origin.slot());
        self.prefetch_payload(origin.slot());
    }

    #[inline(never)]
    fn fly(
        &mut self,
        context: &Context,
        pages: &mut PageScratch,
        flagged: &mut Vec<Flagged>,
        report: &mut Report,
    ) {
        flagged.clear();
        report.tally.steps = self.slots.len() as u64;
        self.pools.for_each_page(|page| {
            report.tally.lanes += page.len.next_multiple_of(BLOCK) as u64;
            let layout = &context.plans.layouts[page.pool];
            fly_page(page, layout, context, pages, flagged, &mut report.probed);
        });
    }
}
