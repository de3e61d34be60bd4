//! What the benchmarks share.

#[cfg(unix)]
mod profiler;

use std::time::Duration;

use criterion::Criterion;

/// Short runs, with flamegraphs for `--profile-time`.
pub fn criterion() -> Criterion {
    let criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    #[cfg(unix)]
    let criterion = criterion.with_profiler(profiler::Flamegraphs::default());
    criterion.configure_from_args()
}
