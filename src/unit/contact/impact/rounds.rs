//! Sharing the islands out among the threads, round after round, until none meets another.

use super::islands::Islands;
use super::solver::{Round, Solver};
use crate::lanes::{Lanes, kernel};
use crate::model::Ice;
use crate::store::{Buckets, PerThread, Workers, lengthen};
use crate::unit::contact::snapshot::Snapshot;
use crate::unit::contact::task::{Nudge, Task};

/// The seeds that are worth waking a thread to solve, and to look over.
const SOLVED: usize = 32;
const SCANNED: usize = 1024;
/// An island with this many seeds and a quarter of them all would go on meeting others for many rounds.
/// All are then joined, as they are after the most rounds.
const GIANT: usize = 64;
const ROUNDS: u32 = 16;
/// How many seeds ahead the bodies are prefetched.
const AHEAD: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Seed {
    island: u32,
    slots: [u32; 2],
}

/// A task's seeds.
#[derive(Debug, Default)]
struct Outbox {
    /// The number of the first.
    first: u32,
    /// Those that are due in this round, and the same by bin.
    due: Vec<Seed>,
    by_bin: Buckets<Seed>,
}

/// What one round's solution of an island does to a body.
#[derive(Debug)]
struct Outcome {
    island: u32,
    round: u32,
    nudge: Nudge,
    impacts: u32,
}

/// The islands of a run of roots. Seeds are in the order of the grid, so these lie near each other.
#[derive(Debug, Default)]
struct Bin {
    seeds: Vec<Seed>,
    outcomes: Vec<Outcome>,
    has_met_another: bool,
    has_giant: bool,
}

#[derive(Debug, Default)]
pub(in crate::unit::contact) struct Impacts {
    islands: Islands,
    /// One of each for every task.
    outboxes: Vec<Outbox>,
    bins: Vec<Bin>,
    solvers: PerThread<Solver>,
}

impl Impacts {
    /// Resolves the tasks' seeds, and all the impacts that follow from them.
    #[inline(never)]
    pub fn resolve(&mut self, tasks: &[Task], snapshot: &Snapshot, workers: &Workers) {
        self.bins.iter_mut().for_each(|bin| bin.outcomes.clear());
        let total = tasks.iter().map(|task| task.seeds.len()).sum();
        let (Ice::Physical(ice), 1..) = (&snapshot.context.physics.ice, total) else { return };
        self.plant(tasks, total, snapshot.table.positions.len(), workers);
        for number in 0.. {
            let due = self.post(tasks, total, number, workers);
            let Self { islands, outboxes, bins, solvers } = self;
            let (outboxes, bins) = (&outboxes[..tasks.len()], &mut bins[..tasks.len()]);
            let round = Round { number, islands, snapshot, top_speed: ice.top_speed };
            let numbered = bins.iter_mut().enumerate();
            solvers.for_each(workers, due / SOLVED, numbered, |solver, (index, bin)| {
                bin.seeds.clear();
                outboxes.iter().for_each(|from| bin.seeds.extend(from.by_bin.addressed_to(index)));
                solve_islands(snapshot.context.backend, bin, solver, total, &round);
            });
            if number == ROUNDS || bins.iter().any(|bin| bin.has_giant) {
                islands.join_all(number + 1);
            } else if !bins.iter().any(|bin| bin.has_met_another) {
                return;
            }
        }
    }

    fn plant(&mut self, tasks: &[Task], total: usize, slots: usize, workers: &Workers) {
        let Self { islands, outboxes, bins, .. } = self;
        islands.begin(total, slots);
        lengthen(outboxes, tasks.len(), Outbox::default);
        lengthen(bins, tasks.len(), Bin::default);
        let mut first = 0;
        for (outbox, task) in outboxes.iter_mut().zip(tasks) {
            (outbox.first, first) = (first, first + task.seeds.len() as u32);
        }
        workers.for_each(total / SOLVED / 4, outboxes.iter().zip(tasks), |(), (outbox, task)| {
            task.seeds.as_flattened().iter().for_each(|&slot| islands.prefetch(slot));
            for (seed, &slots) in (outbox.first..).zip(&task.seeds) {
                islands.plant(seed, slots);
            }
        });
    }

    /// Sorts the seeds that are due in a round by bin, and gives how many they are.
    fn post(&mut self, tasks: &[Task], total: usize, round: u32, workers: &Workers) -> usize {
        let (islands, bin_size) = (&self.islands, total.div_ceil(tasks.len()) as u32);
        workers.sum(total / SCANNED, self.outboxes.iter_mut().zip(tasks), |(outbox, task)| {
            let Outbox { first, due, by_bin } = outbox;
            due.clear();
            for (seed, &slots) in (*first..).zip(&task.seeds) {
                if let Some(island) = islands.enter(seed, round) {
                    due.push(Seed { island, slots });
                }
            }
            by_bin.sort(due, tasks.len(), |index| (due[index].island / bin_size) as usize);
            due.len() as u64
        }) as usize
    }

    /// Adds one task's share of the results to its nudges. Gives how many impacts those bodies had.
    #[inline]
    pub fn hand_over(&self, task: usize, nudges: &mut Vec<Nudge>) -> u64 {
        let mut impacts = 0;
        for outcome in self.bins.get(task).map_or(&[][..], |bin| &bin.outcomes) {
            if self.islands.stands(outcome.island, outcome.round) {
                nudges.push(outcome.nudge);
                impacts += u64::from(outcome.impacts);
            }
        }
        impacts
    }
}

kernel! {
    fn solve_islands(bin: &mut Bin, solver: &mut Solver, total: usize, round: &Round) = solve
}

#[inline(always)]
fn solve<L: Lanes>(bin: &mut Bin, solver: &mut Solver, total: usize, round: &Round) {
    let Bin { seeds, outcomes, has_met_another, has_giant } = bin;
    seeds.sort_unstable_by_key(|seed| seed.island);
    (solver.has_met_another, *has_giant) = (false, false);
    let mut fetched = 0;
    for own in seeds.chunk_by(|one, next| one.island == next.island) {
        let until = seeds.len().min(fetched.max(AHEAD) + own.len());
        for seed in &seeds[fetched..until] {
            for &slot in &seed.slots {
                round.snapshot.table.prefetch(slot as usize);
                round.islands.prefetch(slot);
            }
        }
        fetched = until;
        if (GIANT.max(total / 4)..total).contains(&own.len()) {
            *has_giant = true;
            break;
        }
        let island = own[0].island;
        solver.solve::<L>(island, own.iter().map(|seed| seed.slots), round);
        for (nudge, impacts) in solver.results() {
            outcomes.push(Outcome { island, round: round.number, nudge, impacts });
        }
    }
    *has_met_another = solver.has_met_another;
}
