//! Deciding when to give memory back.

use std::ops::{Deref, DerefMut};

use crate::store::{Digest, Hashed, Workers};

/// Room for this many entities is always kept.
const SLACK: usize = 8192;
/// The unused room, summed over the ticks, at which it is given back. So room for a million goes at
/// once, and room for ten thousand outlasts a short lull.
const PATIENCE: usize = 1 << 19;

/// Buffers that grow with a population, and shrink once it has fallen to under a quarter of its peak.
///
/// A steady population never gets there, so it allocates nothing. The peak is no part of the hash,
/// and shrinking must change no result.
#[derive(Debug, Default)]
pub(crate) struct Elastic<T> {
    value: T,
    /// The greatest demand since it last shrank, in entities.
    peak: usize,
    waste: usize,
}

impl<T> Elastic<T> {
    pub fn new(value: T, demand: usize) -> Self {
        Self { value, peak: demand, waste: 0 }
    }

    /// Tells it of growth between two calls of [`Self::fit`].
    #[inline]
    pub fn note(&mut self, demand: usize) {
        self.peak = self.peak.max(demand);
    }

    /// Takes one tick's demand, and calls `shrink` if that is due. Gives whether it was.
    #[inline]
    pub fn fit(&mut self, demand: usize, shrink: impl FnOnce(&mut T)) -> bool {
        self.note(demand);
        let is_oversized = self.peak / 4 > demand + SLACK / 4;
        self.waste = if is_oversized { self.waste + self.peak - demand } else { 0 };
        if self.waste < PATIENCE {
            return false;
        }
        shrink(&mut self.value);
        (self.peak, self.waste) = (demand, 0);
        true
    }
}

impl<T: Clone> Clone for Elastic<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), ..*self }
    }

    /// Keeps the buffers, unless they are from a far higher peak.
    fn clone_from(&mut self, source: &Self) {
        if self.peak > 2 * source.peak + SLACK {
            *self = source.clone();
        } else {
            self.value.clone_from(&source.value);
            (self.peak, self.waste) = (self.peak.max(source.peak), source.waste);
        }
    }
}

impl<T: Hashed> Hashed for Elastic<T> {
    #[inline]
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        self.value.digest(digest, workers);
    }
}

impl<T> Deref for Elastic<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Elastic<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
