//! Runs fixed chunks of work on a world's threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder, Yield};

use crate::lanes::DefaultFloatMode;

/// How often the caller yields to the helpers before it sleeps until they are done.
const PATIENCE: usize = 512;

/// The calling thread, and a rayon pool of helpers. The global pool is not the default, because it
/// hangs after a `fork`.
#[derive(Debug)]
pub(crate) struct Workers {
    /// `None` if the helpers are those of whichever pool the caller is in.
    own_threads: Option<usize>,
    /// How many [`Vigil`]s have ended.
    vigils: OnceLock<Arc<AtomicUsize>>,
    /// Started when first needed, so that small worlds cost no threads.
    helpers: Mutex<Option<Helpers>>,
}

/// A pool, and the process that has its threads. A `fork` copies the pool but not the threads.
#[derive(Debug)]
struct Helpers {
    /// `None` if it could not be started.
    pool: Option<Arc<ThreadPool>>,
    process: u32,
}

impl Helpers {
    fn new(pool: Option<Arc<ThreadPool>>) -> Self {
        Self { pool, process: this_process() }
    }

    fn are_here(&self) -> bool {
        self.process == this_process()
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        if !self.are_here() {
            // Ending a pool takes locks that its lost threads may hold.
            std::mem::forget(self.pool.take());
        }
    }
}

/// Only Unix forks, and wasm has no process to ask about.
fn this_process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}

/// With no pool, the scope is in the caller's, or else in the global one.
fn in_place_scope<'scope>(pool: Option<&ThreadPool>, work: impl FnOnce(&Scope<'scope>)) {
    match pool {
        Some(pool) => pool.in_place_scope(work),
        None => rayon::in_place_scope(work),
    }
}

/// See [`Workers::keep_awake`].
pub(crate) struct Vigil(Arc<AtomicUsize>);

impl Drop for Vigil {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
    }
}

impl Workers {
    pub fn new(threads: usize) -> Self {
        Self { own_threads: Some(threads), ..Self::borrowing() }
    }

    /// Uses as many threads as the caller's pool has, the caller being one of them.
    pub fn borrowing() -> Self {
        Self { own_threads: None, vigils: OnceLock::new(), helpers: Mutex::new(None) }
    }

    pub fn threads(&self) -> usize {
        self.own_threads.unwrap_or_else(rayon::current_num_threads)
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
        let helpers = self.threads().min(useful_threads).saturating_sub(1);
        let pool = (helpers > 0).then(|| self.own_pool()).flatten();
        if helpers == 0 || (pool.is_none() && self.own_threads.is_some()) {
            let mut scratch = Scratch::default();
            return chunks.for_each(|chunk| work(&mut scratch, chunk));
        }
        let chunks = Mutex::new(chunks);
        let take = |from_front: bool| {
            let mut chunks = chunks.lock().unwrap_or_else(PoisonError::into_inner);
            if from_front { chunks.next() } else { chunks.next_back() }
        };
        let drain = |from_front: bool| {
            let (_mode, mut scratch) = (DefaultFloatMode::enter(), Scratch::default());
            while let Some(chunk) = take(from_front) {
                work(&mut scratch, chunk);
            }
        };
        let busy = AtomicUsize::new(helpers);
        in_place_scope(pool.as_deref(), |scope| {
            for _ in 0..helpers {
                scope.spawn(|_| {
                    drain(false);
                    busy.fetch_sub(1, Relaxed);
                });
            }
            drain(true);
            // The scope would go to sleep, and waking takes longer than the last chunk is likely to.
            (0..PATIENCE)
                .take_while(|_| busy.load(Relaxed) > 0)
                .for_each(|_| std::thread::yield_now());
        });
    }

    /// Keeps some helpers looking for work until the result is dropped.
    ///
    /// Left to themselves they fall asleep between stages, and waking takes as long as a short stage.
    /// A host's pool has work of its own, and is left alone.
    pub fn keep_awake(&self, useful_threads: usize) -> Option<Vigil> {
        let helpers = self.own_threads?.min(useful_threads).saturating_sub(1);
        let pool = (helpers > 0).then(|| self.own_pool()).flatten()?;
        let vigil = Vigil(Arc::clone(self.vigils.get_or_init(Arc::default)));
        for _ in 0..helpers {
            let (vigils, ended) = (Arc::clone(&vigil.0), vigil.0.load(Relaxed));
            pool.spawn(move || {
                while vigils.load(Relaxed) == ended {
                    if rayon::yield_now() != Some(Yield::Executed) {
                        std::thread::yield_now();
                    }
                }
            });
        }
        Some(vigil)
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

    fn own_pool(&self) -> Option<Arc<ThreadPool>> {
        let threads = self.own_threads?;
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(threads - 1);
            builder.thread_name(|index| format!("enfilade-{index}")).build().ok().map(Arc::new)
        };
        let mut helpers = self.helpers.lock().unwrap_or_else(PoisonError::into_inner);
        helpers.take_if(|helpers| !helpers.are_here());
        helpers.get_or_insert_with(|| Helpers::new(start())).pool.clone()
    }
}
