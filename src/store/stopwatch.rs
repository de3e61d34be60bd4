//! Optional timing. It is the only clock that the simulation reads, and no result depends on it.

use std::time::{Duration, Instant};

/// Measures consecutive stretches of time, or nothing at all if it is off.
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    #[inline]
    pub fn start(on: bool) -> Self {
        Self(on.then(Instant::now))
    }

    /// The time since the start or the last lap.
    #[inline]
    pub fn lap(&mut self) -> Duration {
        self.0.as_mut().map_or(Duration::ZERO, |last| {
            let now = Instant::now();
            now - std::mem::replace(last, now)
        })
    }
}
