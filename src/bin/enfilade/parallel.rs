//! Doing whole runs side by side.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::{Context, Result};

use crate::interrupt;

/// Works on runs until they are done, one fails, or a signal comes. `work` gives `None` once its second argument says
/// that the run is no longer wanted.
pub fn spread<T: Send>(
    runs: &[usize],
    threads: usize,
    work: impl Fn(usize, &dyn Fn() -> bool) -> enfilade::Result<Option<T>> + Sync,
    mut keep: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    interrupt::listen()?;
    let (next, has_failed, work) = (&AtomicUsize::new(0), &AtomicBool::new(false), &work);
    let is_wanted = || !has_failed.load(Relaxed) && !interrupt::is_requested();
    let (sender, results) = mpsc::channel();
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(runs.len())) {
            scope.spawn(move || {
                while let Some(&run) = runs.get(next.fetch_add(1, Relaxed)).filter(|_| is_wanted())
                {
                    _ = sender.send((run, work(run, &is_wanted)));
                }
            });
        }
        // Runs that finish after a failure are still worth keeping.
        let mut outcome = Ok(());
        for (run, result) in results {
            let result = result.with_context(|| format!("run {run} failed"));
            let kept = result.and_then(|result| result.map_or(Ok(()), |result| keep(run, result)));
            has_failed.fetch_or(kept.is_err(), Relaxed);
            outcome = outcome.and(kept);
        }
        outcome
    })
}
