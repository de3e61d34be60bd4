//! The order of a contact stage's passes.

use std::sync::atomic::AtomicU32;

use super::enemies::{find_intruders, has_enemies, retreat};
use super::impact::Impacts;
use super::nudge::NudgeScratch;
use super::search::{self, Seekers};
use super::snapshot::Snapshot;
use super::task::Task;
use crate::lanes::Lanes;
use crate::space::LazyTree;
use crate::store::{Bits, PerThread, SHARD, SlotSet, Workers, lengthen};
use crate::unit::index::Grids;
use crate::unit::motion::Report;
use crate::unit::physics::Context;
use crate::unit::table::Units;

/// The bodies that are worth a thread, and the most tasks. Each shard reads from every task.
const RUN: usize = 1024;
const TASKS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct ContactScratch {
    /// By slot. Only those of bodies with pushes in this tick mean anything.
    cutoffs: Vec<AtomicU32>,
    tasks: Vec<Task>,
    sleepers: Vec<u32>,
    /// The bodies that go back in this round, and all that have in this tick, in order.
    intruders: Vec<u32>,
    retreated: Vec<u32>,
    /// By shard: those that nothing but a push would have moved.
    idle: Vec<SlotSet>,
    tree: LazyTree,
    impacts: Impacts,
    nudges: PerThread<NudgeScratch>,
}

impl Units {
    /// Gives the number of impacts, and of pairs that pushed each other.
    #[inline(never)]
    pub(in crate::unit) fn collide(
        &mut self,
        context: &Context,
        grids: &mut Grids,
        scratch: &mut ContactScratch,
        reports: &mut [Report],
        workers: &Workers,
    ) -> u64 {
        let ContactScratch { cutoffs, tasks, sleepers, tree, impacts, .. } = scratch;
        tree.expire();
        lengthen(cutoffs, self.table.positions.len(), AtomicU32::default);
        let snapshot = Snapshot { table: &self.table, grids, tree, cutoffs, context };
        let (len, shards) = (grids.moving.len(), reports.len());
        let run = len.div_ceil(TASKS).max(workers.task_len(len, [RUN / 4, RUN]));
        let useful_threads = len / RUN;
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

        impacts.resolve(&tasks[..awake_tasks], &snapshot, workers);
        let tasks = &mut tasks[..used];
        workers.for_each(useful_threads, tasks.iter_mut().enumerate(), |(), (index, task)| {
            task.sides = task.sum_pushes(&snapshot) + impacts.hand_over(index, &mut task.nudges);
            let Task { nudges, by_shard, .. } = task;
            by_shard.sort(nudges, shards, |index| nudges[index].slot as usize / SHARD);
        });
        let count = tasks.iter().map(|task| task.sides).sum::<u64>() / 2;
        grids.slack = 0.0;
        if tasks.iter().all(|task| task.nudges.is_empty()) {
            return count;
        }
        let may_intrude = has_enemies(&self.table);
        if may_intrude {
            scratch.idle.resize_with(shards, SlotSet::default);
            for ((idle, groups), report) in
                scratch.idle.iter_mut().zip(&self.table.groups).zip(&*reports)
            {
                idle.assign(groups.asleep().or(&report.still));
            }
        }
        self.apply_nudges(used, (context, grids), scratch, reports, workers);
        if may_intrude {
            self.part_enemies(used, (context, grids), scratch, reports, workers);
            // One that is wedged would otherwise be pushed and sent back for ever.
            for slot in scratch.retreated.iter().map(|&slot| slot as usize) {
                if scratch.idle[slot / SHARD].contains(slot) {
                    self.table.motions[slot].step = [0.0; 2];
                    reports[slot / SHARD].still.insert(slot);
                }
            }
        }
        count
    }

    /// Applies those of so many tasks.
    fn apply_nudges(
        &mut self,
        used: usize,
        (context, grids): (&Context, &mut Grids),
        ContactScratch { tasks, nudges, .. }: &mut ContactScratch,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        let useful_threads =
            tasks[..used].iter().map(|task| task.nudges.len()).sum::<usize>() / (RUN / 4);
        let (shards, profiles) = self.shards(reports);
        nudges.for_each(workers, useful_threads, shards, |scratch, mut shard| {
            shard.take_nudges(&tasks[..used], scratch, profiles, context);
        });
        let pushed = reports.iter().fold(0.0, |most, report| report.pushed.at_least(most));
        grids.slack = grids.slack.at_least(pushed.sqrt());
    }

    #[inline(never)]
    fn part_enemies(
        &mut self,
        mut used: usize,
        (context, grids): (&Context, &mut Grids),
        scratch: &mut ContactScratch,
        reports: &mut [Report],
        workers: &Workers,
    ) {
        scratch.retreated.clear();
        let mut has_heap = false;
        loop {
            let ContactScratch { cutoffs, tasks, intruders: fresh, retreated, idle, tree, .. } =
                scratch;
            let snapshot = Snapshot { table: &self.table, grids, tree, cutoffs, context };
            let useful_threads =
                tasks[..used].iter().map(|task| task.nudges.len()).sum::<usize>() / (RUN / 4);
            workers.for_each(useful_threads, tasks[..used].iter_mut(), |(), task| {
                find_intruders(context.backend, task, &snapshot, idle);
            });
            has_heap |= tasks[..used].iter().any(|task| task.has_heap);
            fresh.clear();
            let intruders = tasks[..used].iter().flat_map(|task| {
                task.intruders.iter().chain(task.bystanders.iter().filter(|_| !has_heap))
            });
            fresh.extend(intruders.filter(|slot| retreated.binary_search(slot).is_err()));
            if fresh.is_empty() {
                return;
            }
            fresh.sort_unstable();
            fresh.dedup();
            retreated.extend(&*fresh);
            retreated.sort_unstable();
            let Task { nudges, by_shard, .. } = &mut tasks[0];
            nudges.clear();
            nudges.extend(fresh.iter().map(|&slot| retreat(slot, &self.table)));
            by_shard.sort(nudges, reports.len(), |index| nudges[index].slot as usize / SHARD);
            used = 1;
            self.apply_nudges(used, (context, grids), scratch, reports, workers);
        }
    }
}
