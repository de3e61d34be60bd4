//! One shard's flight as several tasks, for when threads would otherwise have no shard to take.
//!
//! The tasks only fly pages and keep what that finds. Taking missiles out moves others between pages, so
//! it waits for them all.

use std::time::Duration;

use super::report::Report;
use super::step::ShardScratch;
use super::storage::Shard;
use crate::lanes::BLOCK;
use crate::missile::kernels::{ProbeResults, fly_page};
use crate::missile::plan::Context;
use crate::missile::records::Findings;
use crate::store::{PAGE_BLOCKS, PageRun, Stopwatch};

/// These hold some 700 missiles.
const PAGES_IN_A_TASK: usize = 8;

/// What flying one page found.
#[derive(Debug, Default)]
pub(crate) struct FlownPage {
    blocks: [Findings; PAGE_BLOCKS],
    probed: ProbeResults,
    time: Duration,
}

pub(crate) struct FlightTask<'a>(PageRun<'a>, &'a mut [FlownPage]);

impl FlightTask<'_> {
    #[inline(never)]
    pub fn run(self, context: &Context, scratch: &mut ShardScratch) {
        let mut watch = Stopwatch::start(context.timing);
        for (page, flown) in self.0.pages().zip(self.1) {
            let Some((id, mut page)) = page else { continue };
            let layout = &context.plans.layouts[id.pool];
            fly_page(&mut page, layout, context, &mut scratch.pages, &mut flown.probed);
            let steps = &scratch.pages.steps[..id.len.div_ceil(BLOCK)];
            flown.blocks.iter_mut().zip(steps).for_each(|(kept, step)| *kept = Findings::of(step));
            flown.time = watch.lap();
        }
    }
}

impl Shard {
    /// They follow [`Self::begin_tick`].
    pub fn flight_tasks<'a>(
        &'a mut self,
        flown: &'a mut Vec<FlownPage>,
    ) -> impl DoubleEndedIterator<Item = FlightTask<'a>> {
        flown.resize_with(flown.len().max(self.pools.page_count()), FlownPage::default);
        let runs = self.pools.runs(PAGES_IN_A_TASK).zip(flown.chunks_mut(PAGES_IN_A_TASK));
        runs.map(|(pages, flown)| FlightTask(pages, flown))
    }

    /// Does what is left of [`Self::step`] once those have run.
    #[inline(never)]
    pub fn finish_flight(
        &mut self,
        flown: &mut [FlownPage],
        context: &Context,
        report: &mut Report,
        scratch: &mut ShardScratch,
    ) {
        let (mut next, mut watch) = (self.pools.first_page(), Stopwatch::start(context.timing));
        while let Some(id) = next {
            next = self.pools.page_after(id);
            let FlownPage { blocks, probed, time } = &mut flown[id.number()];
            let blocks = blocks[..id.len.div_ceil(BLOCK)].iter();
            blocks.zip(&mut scratch.pages.steps).for_each(|(kept, step)| kept.restore(step));
            if context.plans.layouts[id.pool].probe.is_some() {
                report.probed.take_from(probed);
            }
            report.tally.busy[1] += *time;
            self.clear_page(id, context, report, scratch);
        }
        report.tally.busy[1] += watch.lap();
        self.resolve(context, report, &mut scratch.changes);
        report.tally.busy[2] = watch.lap();
    }
}
