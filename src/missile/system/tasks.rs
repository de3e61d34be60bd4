//! How a tick of missiles is cut into tasks.
//!
//! A whole shard is the cheapest task, since its stages meet it in cache. The few that are left over after
//! each thread has had as many would keep most threads waiting, so those are cut finer.

use super::missiles::Missiles;
use super::scratch::Scratch;
use crate::missile::plan::Context;
use crate::missile::shard::{Report, Shard, ShardScratch};
use crate::store::{SHARD, Stopwatch, Workers};

/// Flying this many takes about as long as waking a thread.
const FLIGHTS_FOR_A_THREAD: usize = 1024;
/// With this many shards for each thread, the further stages cost more than the wait that they save.
const PLENTY: usize = 2;

impl Missiles {
    pub(super) fn step_shards(
        &mut self,
        context: &Context,
        scratch: &mut Scratch,
        workers: &Workers,
    ) {
        let Scratch { reports, active, threads, flown, encounters, drains, .. } = scratch;
        drains.clear();
        drains.resize(context.zones.all.len(), 0.0);
        let (reports, may_intercept) =
            (&mut reports[..*active], context.targets.has_missiles() || !context.zones.is_empty());
        let conclude = |scratch: &mut ShardScratch, (shard, report): (&mut Shard, &mut Report)| {
            let mut watch = Stopwatch::start(context.timing);
            shard.conclude(context, report, scratch);
            report.tally.busy[2] += watch.lap();
        };

        let first_shared = whole_shards(&self.shards[..*active], workers.planned_threads());
        let (whole, shared) = self.shards[..*active].split_at_mut(first_shared);
        let useful_threads = useful_threads_for(missiles_in(whole));
        let tasks = whole.iter_mut().zip(&mut *reports);
        threads.for_each(workers, useful_threads, tasks, |scratch, (shard, report)| {
            shard.step(context, report, scratch);
            if !may_intercept {
                conclude(scratch, (shard, report));
            }
        });

        if !shared.is_empty() {
            let (reports, missiles) = (&mut reports[first_shared..], missiles_in(shared));
            let useful_threads = useful_threads_for(missiles);
            let tasks = shared.iter_mut().zip(&mut *reports);
            threads.for_each(workers, useful_threads, tasks, |scratch, (shard, report)| {
                shard.begin_tick(context, report, scratch);
            });
            flown.resize_with(flown.len().max(shared.len()), Vec::new);
            let tasks = shared.iter_mut().zip(&mut *flown);
            let tasks = tasks.flat_map(|(shard, flown)| shard.flight_tasks(flown));
            threads.for_each(workers, missiles / FLIGHTS_FOR_A_THREAD, tasks, |scratch, task| {
                task.run(context, scratch);
            });
            let tasks = shared.iter_mut().zip(reports).zip(flown);
            threads.for_each(
                workers,
                useful_threads,
                tasks,
                |scratch, ((shard, report), flown)| {
                    shard.finish_flight(flown, context, report, scratch);
                    if !may_intercept {
                        conclude(scratch, (shard, report));
                    }
                },
            );
        }

        if may_intercept {
            self.intercept(context, reports, (encounters, drains));
            threads.for_each(
                workers,
                useful_threads_for(self.len),
                self.shards.iter_mut().zip(reports),
                conclude,
            );
        }
    }
}

/// How many of the first shards are each one task.
fn whole_shards(shards: &[Shard], threads: usize) -> usize {
    let even = shards.len() - shards.len() % threads;
    let left_over = &shards[even..];
    let is_worth_cutting = shards.len() < PLENTY * threads
        && 2 * left_over.len() <= threads
        && missiles_in(left_over) >= 2 * FLIGHTS_FOR_A_THREAD * left_over.len();
    if is_worth_cutting { even } else { shards.len() }
}

fn missiles_in(shards: &[Shard]) -> usize {
    shards.iter().map(|shard| shard.slots.len()).sum()
}

/// Below half of a shard for a thread, waking it costs about as much as it saves.
fn useful_threads_for(missiles: usize) -> usize {
    (missiles + SHARD / 2) / SHARD
}
