//! Scratch that is too large for a thread's stack.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::workers::Workers;

/// A buffer for each thread of a stage, which lasts from tick to tick.
#[derive(Debug, Default)]
pub(crate) struct PerThread<T>(Vec<Mutex<T>>);

impl<T: Default + Send> PerThread<T> {
    /// As [`Workers::for_each`]. A thread keeps one buffer for all of its chunks, so it stays in cache.
    pub fn for_each<Chunk>(
        &mut self,
        workers: &Workers,
        useful_threads: usize,
        chunks: impl DoubleEndedIterator<Item = Chunk> + Send,
        work: impl Fn(&mut T, Chunk) + Sync,
    ) {
        let threads = if useful_threads > 1 { workers.threads().min(useful_threads) } else { 1 };
        if self.0.len() < threads {
            self.0.resize_with(threads, Mutex::default);
        }
        if workers.is_serial(useful_threads) {
            let buffer = self.0[0].get_mut().unwrap_or_else(PoisonError::into_inner);
            return chunks.for_each(|chunk| work(buffer, chunk));
        }
        self.0.iter().for_each(Mutex::clear_poison);
        let free = || self.0.iter().find_map(|buffer| buffer.try_lock().ok());
        workers.share(useful_threads, chunks, |held: &mut Option<MutexGuard<T>>, chunk| {
            work(held.get_or_insert_with(|| free().expect("each thread has a buffer")), chunk);
        });
    }
}
