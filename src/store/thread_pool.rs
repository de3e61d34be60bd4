//! The rayon pools that a world's work can run on, made safe across `fork` and inside other pools.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::thread::{self, JoinHandle};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A world's own pool. Dropping it joins its threads, so a host can then unload the library.
#[derive(Debug)]
pub(super) struct OwnPool {
    /// `None` if it could not be started.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    /// The process that has the threads. A `fork` copies the pool but not them.
    process: u32,
}

impl OwnPool {
    pub fn start(count: usize) -> Self {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            let builder = thread::Builder::new().name(format!("enfilade-{}", worker.index()));
            builder.spawn(|| worker.run()).map(|thread| threads.push(thread))
        });
        Self { pool: builder.build().ok(), threads, process: this_process() }
    }

    pub fn get(&self) -> Option<&ThreadPool> {
        self.pool.as_ref()
    }

    pub fn has_its_threads(&self) -> bool {
        self.process == this_process()
    }
}

impl Drop for OwnPool {
    fn drop(&mut self) {
        let (pool, threads) = (self.pool.take(), std::mem::take(&mut self.threads));
        if self.has_its_threads() {
            drop(pool);
            threads.into_iter().for_each(|thread| _ = thread.join());
        } else {
            // Ending a pool takes locks that its lost threads may hold.
            std::mem::forget((pool, threads));
        }
    }
}

/// Only Unix forks, and wasm has no process to ask about.
fn this_process() -> u32 {
    if cfg!(unix) { std::process::id() } else { 1 }
}

/// Whether a scope in the caller's pool, or else in the global one, is sure to end.
///
/// A pool's own thread can always do the jobs itself. The global pool has no threads after a `fork`,
/// and nothing tells so, so it is used only once it has run a job in this process.
pub(super) fn host_pool_is_alive() -> bool {
    static ASKED_IN: AtomicU32 = AtomicU32::new(0);
    static ANSWERED_IN: AtomicU32 = AtomicU32::new(0);
    if rayon::current_thread_index().is_some() {
        return true;
    }
    let process = this_process();
    if ASKED_IN.swap(process, Relaxed) != process {
        rayon::spawn(move || ANSWERED_IN.store(process, Relaxed));
    }
    ANSWERED_IN.load(Relaxed) == process
}

/// Whether the caller is a thread of some other rayon pool. Such a thread runs that pool's jobs
/// whenever rayon has it wait, and they may want a lock that it holds.
pub(super) fn is_in_another(pool: &ThreadPool) -> bool {
    rayon::current_thread_index().is_some() && pool.current_thread_index().is_none()
}

/// Waits, without rayon's help, until each of a pool's threads is done with the job that it is in.
pub(super) fn fence(pool: &ThreadPool) {
    let left = Arc::new(AtomicUsize::new(pool.current_num_threads()));
    let counter = Arc::clone(&left);
    pool.spawn_broadcast(move |_| _ = counter.fetch_sub(1, Release));
    while left.load(Acquire) > 0 {
        thread::yield_now();
    }
}
