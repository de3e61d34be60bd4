//! What more cores would make of the tasks that one thread has timed.

use std::time::Duration;

/// The numbers of cores that are projected to.
pub(crate) const CORES: [usize; 4] = [2, 4, 16, 64];
/// The timed tasks are cut for this many.
pub(super) const TIMED_AS: usize = 16;

/// What it costs to share out a stage and to wait for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ForkCost {
    /// With one helper, and for each further one.
    pub first: Duration,
    pub further: Duration,
}

#[derive(Debug, Default)]
pub(crate) struct Projection {
    /// The tasks of the stage in progress.
    pub(super) tasks: Vec<Duration>,
    /// What this itself has taken, which is no part of the work.
    pub(super) overhead: Duration,
    /// For each of [`CORES`].
    tallies: [Tally; CORES.len()],
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    /// How much sooner the stages' last tasks would have ended.
    saved: Duration,
    forks: u64,
    further_helpers: u64,
}

impl Projection {
    /// Schedules the stage's tasks as `Workers::for_each` does. The core that is free first takes the next: the caller
    /// from the front, and a helper from the back.
    pub(super) fn end_stage(&mut self, useful_threads: usize) {
        let total: Duration = self.tasks.iter().sum();
        for (cores, tally) in CORES.into_iter().zip(&mut self.tallies) {
            let (threads, mut ends) = (cores.min(useful_threads), [0; CORES[CORES.len() - 1]]);
            let mut tasks = self.tasks.iter();
            while let Some(core) = (0..threads).min_by_key(|&core| ends[core])
                && let Some(task) = if core == 0 { tasks.next() } else { tasks.next_back() }
            {
                ends[core] += task.as_nanos() as u64;
            }
            tally.saved += total - Duration::from_nanos(ends.into_iter().max().unwrap_or(0));
            tally.forks += 1;
            tally.further_helpers += threads as u64 - 2;
        }
        self.tasks.clear();
    }

    /// For each of [`CORES`], how many times as fast work that took `elapsed` would be.
    pub fn speedups(&self, elapsed: Duration, cost: ForkCost) -> [f64; CORES.len()] {
        let elapsed = elapsed.saturating_sub(self.overhead);
        self.tallies.map(|Tally { saved, forks, further_helpers }| {
            let forking = cost.first.as_secs_f64() * forks as f64
                + cost.further.as_secs_f64() * further_helpers as f64;
            let projected = elapsed.saturating_sub(saved).as_secs_f64() + forking;
            if projected > 0.0 { elapsed.as_secs_f64() / projected } else { 1.0 }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serial_work_the_longest_task_and_forks_all_count() {
        let seconds = Duration::from_secs;
        let mut projection = Projection::default();
        projection.tasks.extend([10, 10, 30, 10, 10].map(seconds));
        projection.end_stage(5);
        let cost = ForkCost { first: seconds(2), further: seconds(1) };
        // 30 s are serial. The long task starts after two others, or else at once.
        let times = [30.0 + 50.0 + 2.0, 30.0 + 30.0 + 4.0, 30.0 + 30.0 + 5.0, 30.0 + 30.0 + 5.0];
        assert_eq!(projection.speedups(seconds(100), cost), times.map(|time| 100.0 / time));
    }
}
