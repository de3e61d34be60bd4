//! Counts of work, by which tests tell linear from quadratic without a clock.

#[cfg(test)]
thread_local! {
    /// The steps that this thread's searches have taken, such as testing one circle.
    pub(crate) static STEPS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
    /// Keeps this thread from building a `LazyTree`, so that answers can be compared.
    pub(crate) static WITHOUT_TREES: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Does nothing outside tests.
#[inline(always)]
pub(crate) fn count_steps(_steps: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _steps);
}
