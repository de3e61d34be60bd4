//! Collisions between bodies, found after all have moved.
//!
//! No body waits for another. First each finds its own contacts from a snapshot, keeps the deepest
//! few, and posts a summary of them. Then each sums, in id order, those that the other side kept
//! too. Last, the sums go to the shards, which apply them.

mod impulse;
mod nudge;
mod search;
mod touch;

use std::sync::atomic::AtomicU64;

use impulse::Nudge;
use search::Seekers;
use touch::Contact;

use super::index::Grids;
use super::step::Report;
use super::{Context, Table, Units};
use crate::lanes::Lanes;
use crate::store::{Buckets, Workers, lengthen};

/// The fewest bodies in one task, and the most tasks. Each shard reads from every task.
const RUN: usize = 1024;
const TASKS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// By slot. Only those of bodies with contacts in this tick mean anything.
    summaries: Vec<AtomicU64>,
    tasks: Vec<Task>,
    sleepers: Vec<u32>,
}

/// The contacts of some bodies.
#[derive(Debug, Default)]
struct Task {
    /// Slots whose steps came near: the seeker's, and the other's with its flags.
    pairs: Vec<[u32; 2]>,
    /// Those of one body are together, in the order of the others' ids.
    contacts: Vec<Contact>,
    /// Sleepers that its bodies touched.
    sleepers: Vec<u32>,
    nudges: Vec<Nudge>,
    mail: Buckets<Nudge>,
    agreed: u64,
}

/// What every task sees.
#[derive(Clone, Copy)]
struct Snapshot<'a> {
    table: &'a Table,
    grids: &'a Grids,
    summaries: &'a [AtomicU64],
    context: &'a Context<'a>,
}

impl Units {
    /// Gives the number of pairs that collided.
    #[inline(never)]
    pub(super) fn collide(
        &mut self,
        context: &Context,
        grids: &mut Grids,
        scratch: &mut Scratch,
        reports: &mut [Report],
        workers: &Workers,
    ) -> u64 {
        let Scratch { summaries, tasks, sleepers } = scratch;
        lengthen(summaries, self.table.places.len(), AtomicU64::default);
        let snapshot = Snapshot { table: &self.table, grids, summaries, context };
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
        workers.for_each(useful_threads, shards, |inbox, mut shard| {
            shard.take_nudges(tasks, inbox, profiles, context);
        });
        grids.slack = reports.iter().fold(0.0, |most, report| report.pushed.at_least(most)).sqrt();
        tasks.iter().map(|task| task.agreed).sum::<u64>() / 2
    }
}
