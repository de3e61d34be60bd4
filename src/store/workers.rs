//! Runs fixed chunks of work on a world's threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{Scope, ThreadPool, Yield};

use super::projection::{CORES, ForkCost, Projection, TIMED_AS};
use super::stopwatch::Stopwatch;
use super::thread_pool::{OwnPool, fence, host_pool_is_alive, is_in_another};
use crate::lanes::DefaultFloatMode;

/// How often the caller yields to the helpers before it sleeps until they are done.
const PATIENCE: usize = 512;
/// With this many tasks for each thread, heavy and light ones even out.
const TASKS_FOR_A_THREAD: usize = 8;

/// The calling thread, and a rayon pool of helpers.
#[derive(Debug)]
pub(crate) struct Workers {
    /// `None` if the helpers are those of whichever pool the caller is in.
    own_threads: Option<usize>,
    /// How many [`SpinGuard`]s have ended.
    spins_ended: OnceLock<Arc<AtomicUsize>>,
    /// Started when first needed, so that small worlds cost no threads.
    helpers: Mutex<Option<Arc<OwnPool>>>,
    /// Only for one thread whose tasks are timed.
    projection: Option<Mutex<Projection>>,
}

/// With no pool, the scope is in the caller's, or else in the global one.
fn in_place_scope<'scope>(pool: Option<&ThreadPool>, work: impl FnOnce(&Scope<'scope>)) {
    match pool {
        Some(pool) => pool.in_place_scope(work),
        None => rayon::in_place_scope(work),
    }
}

/// See [`Workers::keep_awake`].
pub(crate) struct SpinGuard(Arc<AtomicUsize>);

impl Drop for SpinGuard {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// Counts a helper as done even if its work panics.
struct Busy<'a>(&'a AtomicUsize);

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { own_threads: Some(threads), ..Self::borrowing() }
    }

    /// Uses as many threads as the caller's pool has, the caller being one of them.
    pub fn borrowing() -> Self {
        Self {
            own_threads: None,
            spins_ended: OnceLock::new(),
            helpers: Mutex::new(None),
            projection: None,
        }
    }

    /// If there is one thread, has it time its tasks for [`Self::project`].
    pub fn timed(self) -> Self {
        Self { projection: (self.own_threads == Some(1)).then(Mutex::default), ..self }
    }

    /// Each number of cores, with how many times as fast it would do the work that took `elapsed`.
    pub fn project(&self, elapsed: Duration) -> Option<[(usize, f64); CORES.len()]> {
        let projection = self.projection.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let speedups = projection.speedups(elapsed, Self::fork_cost());
        Some(std::array::from_fn(|index| (CORES[index], speedups[index])))
    }

    pub fn reset_projection(&mut self) {
        self.projection.iter_mut().for_each(|projection| *projection = Mutex::default());
    }

    /// Times empty stages on two threads, and takes the medians. Further helpers' jobs go to the one.
    fn fork_cost() -> ForkCost {
        const FURTHER: u32 = 15;
        let workers = Self::new(2);
        let [one, many] = [1, 1 + FURTHER as usize].map(|helpers| {
            let mut times = [Duration::ZERO; 101];
            for time in &mut times {
                let start = Instant::now();
                workers.run(helpers, &|_| {});
                *time = start.elapsed();
            }
            *times.select_nth_unstable(50).1
        });
        ForkCost { first: one, further: many.saturating_sub(one) / FURTHER }
    }

    pub fn threads(&self) -> usize {
        self.own_threads.unwrap_or_else(rayon::current_num_threads)
    }

    /// How many threads to cut work for. One that times its tasks cuts them as many would.
    pub fn planned_threads(&self) -> usize {
        if self.projection.is_some() { TIMED_AS } else { self.threads() }
    }

    /// How many of `count` items to put in one task: a power of two, between two others. It must not show in a result.
    pub fn task_len(&self, count: usize, [least, most]: [usize; 2]) -> usize {
        match self.planned_threads() {
            1 => most,
            threads => {
                (count / (TASKS_FOR_A_THREAD * threads)).next_power_of_two().clamp(least, most)
            }
        }
    }

    /// Does `work` on each chunk, on no more than `useful_threads` threads, each of which brings
    /// its own scratch.
    ///
    /// The caller starts at once from the front while the helpers wake and start from the back.
    /// So work never waits for a wake-up, and most chunks meet the same core's cache each tick. It
    /// returns once every helper has had its turn, even one that found nothing left to do.
    pub fn for_each<T, Scratch: Default>(
        &self,
        useful_threads: usize,
        chunks: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(&mut Scratch, T) + Sync,
    ) {
        if self.is_serial(useful_threads) {
            let mut scratch = Scratch::default();
            return chunks.for_each(|chunk| work(&mut scratch, chunk));
        }
        self.share(useful_threads, chunks, work);
    }

    /// Whether a stage is a plain loop on the caller.
    #[inline(always)]
    pub(super) fn is_serial(&self, useful_threads: usize) -> bool {
        useful_threads <= 1 || self.planned_threads() == 1
    }

    #[inline(never)]
    pub(super) fn share<T, Scratch: Default>(
        &self,
        useful_threads: usize,
        chunks: impl DoubleEndedIterator<Item = T> + Send,
        work: impl Fn(&mut Scratch, T) + Sync,
    ) {
        let helpers = self.threads().min(useful_threads).saturating_sub(1);
        let chunks = Mutex::new(chunks);
        let take = |from_front: bool| {
            let mut chunks = chunks.lock().unwrap_or_else(PoisonError::into_inner);
            if from_front { chunks.next() } else { chunks.next_back() }
        };

        self.run(helpers, &|from_front| {
            // A stage inside a task finds it taken, and counts as a part of that task.
            let mut projection = self.projection.as_ref().and_then(|it| it.try_lock().ok());
            let (mut scratch, mut watch) =
                (Scratch::default(), Stopwatch::start(projection.is_some()));
            while let Some(chunk) = take(from_front) {
                work(&mut scratch, chunk);
                projection.iter_mut().for_each(|it| it.tasks.push(watch.lap()));
            }
            if let Some(projection) = &mut projection {
                projection.end_stage(useful_threads);
                projection.overhead += watch.lap();
            }
        });
    }

    /// Calls `drain` with `true` on the caller, and with `false` on up to this many helpers. It is not
    /// generic, so rayon's scope is compiled once, and a stage's scratch is on the stack only once.
    fn run(&self, helpers: usize, drain: &(dyn Fn(bool) + Sync)) {
        if helpers == 0 {
            return drain(true);
        }
        let own = self.own_pool();
        let pool = own.as_deref().and_then(OwnPool::get);
        if pool.is_none() && (own.is_some() || !host_pool_is_alive()) {
            return drain(true);
        }
        let busy = AtomicUsize::new(helpers);
        let wait = |turns| {
            (0..turns)
                .take_while(|_| busy.load(Relaxed) > 0)
                .for_each(|_| std::thread::yield_now());
        };
        in_place_scope(pool, |scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    let (_busy, _mode) = (Busy(&busy), DefaultFloatMode::enter());
                    drain(false);
                });
            }
            drain(true);
            match pool.filter(|pool| is_in_another(pool)) {
                // The scope must find nothing left to wait for.
                Some(pool) => {
                    wait(usize::MAX);
                    fence(pool);
                }
                // The scope would go to sleep, and waking takes longer than the last chunk is likely to.
                None => wait(PATIENCE),
            }
        });
    }

    /// Keeps some helpers looking for work until the result is dropped.
    ///
    /// Left to themselves they fall asleep between stages, and waking takes as long as a short stage.
    /// A host's pool has work of its own, and is left alone.
    pub fn keep_awake(&self, useful_threads: usize) -> Option<SpinGuard> {
        let helpers = self.own_threads?.min(useful_threads).saturating_sub(1);
        let own = (helpers > 0).then(|| self.own_pool()).flatten()?;
        let pool = own.get()?;
        let guard = SpinGuard(Arc::clone(self.spins_ended.get_or_init(Arc::default)));
        for _ in 0..helpers {
            let (spins_ended, ended) = (Arc::clone(&guard.0), guard.0.load(Relaxed));
            pool.spawn(move || {
                while spins_ended.load(Relaxed) == ended {
                    if rayon::yield_now() != Some(Yield::Executed) {
                        std::thread::yield_now();
                    }
                }
            });
        }
        Some(guard)
    }

    /// The wrapping sum of a number for each chunk, worked out as by [`Self::for_each`].
    pub fn sum<T>(
        &self,
        useful_threads: usize,
        chunks: impl DoubleEndedIterator<Item = T> + Send,
        number: impl Fn(T) -> u64 + Sync,
    ) -> u64 {
        let sum = AtomicU64::new(0);
        self.for_each(useful_threads, chunks, |(), chunk| {
            _ = sum.fetch_add(number(chunk), Relaxed)
        });
        sum.into_inner()
    }

    fn own_pool(&self) -> Option<Arc<OwnPool>> {
        let threads = self.own_threads?;
        let mut pool = self.helpers.lock().unwrap_or_else(PoisonError::into_inner);
        pool.take_if(|pool| !pool.has_its_threads());
        Some(Arc::clone(pool.get_or_insert_with(|| Arc::new(OwnPool::start(threads - 1)))))
    }
}
