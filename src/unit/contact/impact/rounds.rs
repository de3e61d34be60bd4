//! Sharing the squares out among the threads, round after round, until no island meets that of another.

use std::ops::Range;

use super::islands::Islands;
use super::member::Member;
use super::solver::{Round, Solver};
use crate::lanes::{Lanes, kernel};
use crate::model::Ice;
use crate::store::{Buckets, PerThread, Workers, lengthen};
use crate::unit::contact::snapshot::Snapshot;
use crate::unit::contact::task::{Nudge, Task};
use crate::unit::contact::touch::Seed;

/// The seeds that are worth waking a thread to solve, and to look over.
const SOLVED: usize = 32;
const SCANNED: usize = 1024;
/// A square that is solved again with this many seeds and half of them all would go on meeting others for many rounds.
/// All are then joined, as they are after the most rounds.
const GIANT: usize = 64;
const ROUNDS: u32 = 16;
/// A square's side in the first round, in the grid's cells. Each round doubles it.
const SQUARE: f32 = 32.0;
/// How many seeds ahead the circles are prefetched. What leads to those is, twice as far ahead.
const AHEAD: usize = 8;

/// A seed that is to be solved in this round.
#[derive(Clone, Copy, Debug, Default)]
struct Due {
    square: u32,
    number: u32,
    seed: Seed,
}

/// A task's seeds.
#[derive(Debug, Default)]
struct Outbox {
    /// The number of the first.
    first: u32,
    /// Those that are due in this round, and the same by bin.
    due: Vec<Due>,
    by_bin: Buckets<Due>,
}

/// What one round's solution of an island does to a body.
#[derive(Debug)]
struct Outcome {
    seed: u32,
    round: u32,
    nudge: Nudge,
    impacts: u32,
}

/// Some squares.
#[derive(Debug, Default)]
struct Bin {
    seeds: Vec<Due>,
    outcomes: Vec<Outcome>,
    contested: Vec<u32>,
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
        let mut squares_per_cell =
            snapshot.grids.moving.finest_cell().map_or(0.0, |cell| 1.0 / (SQUARE * cell));
        for number in 0.. {
            let due = self.post(tasks, total, (number, squares_per_cell), workers);

            let Self { islands, outboxes, bins, solvers } = self;
            let (outboxes, bins) = (&outboxes[..tasks.len()], &mut bins[..tasks.len()]);
            let round = Round { islands, snapshot, top_speed: ice.top_speed };
            let giants = if number == 0 { 0..0 } else { GIANT.max(total / 2)..total };
            let numbered = bins.iter_mut().enumerate();
            solvers.for_each(workers, due / SOLVED, numbered, |solver, (index, bin)| {
                bin.seeds.clear();
                outboxes.iter().for_each(|from| bin.seeds.extend(from.by_bin.addressed_to(index)));
                solve_islands(snapshot.context.backend, bin, solver, (number, &giants), &round);
            });
            if bins.iter().all(|bin| bin.contested.is_empty() && !bin.has_giant) {
                return;
            } else if number >= ROUNDS || bins.iter().any(|bin| bin.has_giant) {
                islands.join_all(number + 1);
            } else {
                bins.iter()
                    .flat_map(|bin| &bin.contested)
                    .for_each(|&seed| islands.postpone(seed, number + 1));
            }
            squares_per_cell /= 2.0;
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
            task.seeds.iter().flat_map(|seed| seed.slots).for_each(|slot| islands.prefetch(slot));
            (outbox.first..)
                .zip(&task.seeds)
                .for_each(|(number, seed)| islands.plant(number, seed));
        });
    }

    /// Sorts the seeds that are due in a round by bin, and gives how many they are.
    fn post(
        &mut self,
        tasks: &[Task],
        total: usize,
        (round, squares_per_cell): (u32, f32),
        workers: &Workers,
    ) -> usize {
        let islands = &self.islands;
        workers.sum(total / SCANNED, self.outboxes.iter_mut().zip(tasks), |(outbox, task)| {
            let Outbox { first, due, by_bin } = outbox;
            due.clear();
            for (number, &seed) in (*first..).zip(&task.seeds) {
                due.extend(islands.enter(number, round, squares_per_cell).map(|square| Due {
                    square,
                    number,
                    seed,
                }));
            }
            // Fibonacci hashing deals any row or block of squares out evenly.
            let hash = |index: usize| u64::from(due[index].square.wrapping_mul(0x9e37_79b9));
            by_bin.sort(due, tasks.len(), |index| {
                ((hash(index) * tasks.len() as u64) >> 32) as usize
            });
            due.len() as u64
        }) as usize
    }

    /// Adds one task's share of the results to its nudges. Gives how many impacts those bodies had.
    #[inline]
    pub fn hand_over(&self, task: usize, nudges: &mut Vec<Nudge>) -> u64 {
        let mut impacts = 0;
        for outcome in self.bins.get(task).map_or(&[][..], |bin| &bin.outcomes) {
            if self.islands.stands(outcome.seed, outcome.round) {
                nudges.push(outcome.nudge);
                impacts += u64::from(outcome.impacts);
            }
        }
        impacts
    }
}

kernel! {
    /// `turn` is the round's number, and how many seeds make a giant.
    fn solve_islands(bin: &mut Bin, solver: &mut Solver, turn: (u32, &Range<usize>), round: &Round) = solve
}

#[inline(always)]
fn solve<L: Lanes>(
    bin: &mut Bin,
    solver: &mut Solver,
    (number, giants): (u32, &Range<usize>),
    round: &Round,
) {
    let (Bin { seeds, outcomes, contested, has_giant }, grid) = (bin, &round.snapshot.grids.moving);
    seeds.sort_unstable_by_key(|due| due.square);
    *has_giant = false;
    let (mut far, mut near) = (seeds.iter(), seeds.iter());
    let mut left = seeds.len();
    for own in seeds.chunk_by(|one, next| one.square == next.square) {
        if giants.contains(&own.len()) {
            *has_giant = true;
            break;
        }
        left -= own.len();
        while far.len() + 2 * AHEAD > left
            && let Some(Due { seed, .. }) = far.next()
        {
            seed.slots.into_iter().for_each(|slot| round.prefetch(slot));
            grid.prefetch_buckets(seed.place);
        }
        while near.len() + AHEAD > left
            && let Some(Due { seed, .. }) = near.next()
        {
            grid.prefetch_circles(seed.place);
        }
        solver.solve::<L>(own.iter().map(|due| (due.number, due.seed.slots)), round);
        for &Member { disc, seed, impacts, .. } in solver.struck() {
            outcomes.push(Outcome { seed, round: number, nudge: disc.nudge(), impacts });
        }
    }
    contested.clear();
    contested.append(&mut solver.contested);
}
