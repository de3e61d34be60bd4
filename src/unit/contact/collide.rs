//! The order of a contact stage's passes.

use std::sync::atomic::AtomicU64;

use super::nudge::NudgeScratch;
use super::search::{self, Seekers};
use super::snapshot::Snapshot;
use super::task::Task;
use crate::lanes::Lanes;
use crate::space::LazyTree;
use crate::store::{PerThread, Workers, lengthen};
use crate::unit::index::Grids;
use crate::unit::motion::Report;
use crate::unit::physics::Context;
use crate::unit::table::Units;

/// The fewest bodies in one task, and the most tasks. Each shard reads from every task.
const RUN: usize = 1024;
const TASKS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct ContactScratch {
    /// By slot. Only those of bodies with contacts in this tick mean anything.
    summaries: Vec<AtomicU64>,
    tasks: Vec<Task>,
    sleepers: Vec<u32>,
    tree: LazyTree,
    nudges: PerThread<NudgeScratch>,
}

impl Units {
    /// Gives the number of pairs that collided.
    #[inline(never)]
    pub(in crate::unit) fn collide(
        &mut self,
        context: &Context,
        grids: &mut Grids,
        scratch: &mut ContactScratch,
        reports: &mut [Report],
        workers: &Workers,
    ) -> u64 {
        let ContactScratch { summaries, tasks, sleepers, tree, nudges } = scratch;
        tree.expire();
        lengthen(summaries, self.table.positions.len(), AtomicU64::default);
        let snapshot = Snapshot { table: &self.table, grids, tree, summaries, context };
        let (len, shards) = (grids.moving.len(), reports.len());
        let (run, useful_threads) = (len.div_ceil(TASKS).max(RUN), len / (2 * RUN));
        let awake_tasks = len.div_ceil(run);
        lengthen(tasks, awake_tasks, Task::default);
        workers.for_each(
            useful_threads,
            tasks[..awake_tasks].iter_mut().enumerate(),
            |(), (index, task)| {
                let seekers = Seekers::Awake(index * run..len.min((index + 1) * run));
                search::find_contacts(context.backend, task, seekers, &snapshot);
            },
        );

        // A sleeper seeks nothing until it is touched, and then it too has a side to agree on.
        sleepers.clear();
        tasks[..awake_tasks].iter().for_each(|task| sleepers.extend(&task.sleepers));
        sleepers.sort_unstable();
        sleepers.dedup();
        let runs = sleepers.chunks(sleepers.len().div_ceil(TASKS).max(RUN / 4));
        let used = awake_tasks + runs.len();
        lengthen(tasks, used, Task::default);
        workers.for_each(
            runs.len(),
            tasks[awake_tasks..used].iter_mut().zip(runs),
            |(), (task, slots)| {
                search::find_contacts(context.backend, task, Seekers::Asleep(slots), &snapshot);
            },
        );

        let tasks = &mut tasks[..used];
        workers.for_each(useful_threads, tasks.iter_mut(), |(), task| {
            task.sum_impulses(&snapshot, shards)
        });
        let (shards, profiles) = self.shards(reports);
        nudges.for_each(workers, useful_threads, shards, |scratch, mut shard| {
            shard.take_nudges(tasks, scratch, profiles, context);
        });
        grids.slack = reports.iter().fold(0.0, |most, report| report.pushed.at_least(most)).sqrt();
        tasks.iter().map(|task| task.agreed).sum::<u64>() / 2
    }
}
