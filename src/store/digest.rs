//! The hash of one entity. A world adds these up, so the order of its entities does not matter.

use crate::lanes::V3;

/// Scrambles a number so that each bit of it affects every bit of the result. It is SplitMix64's
/// finaliser, and no two numbers give the same result.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Folds a sequence of words into a hash. A change to any one word changes the result.
#[derive(Clone, Copy)]
pub(crate) struct Digest(u64);

impl Digest {
    /// `kind` keeps different sorts of entity with the same words apart.
    #[inline]
    pub fn new(kind: &[u8; 8]) -> Self {
        Self(u64::from_le_bytes(*kind))
    }

    #[inline]
    pub fn add(&mut self, word: impl Into<u64>) {
        self.0 = (self.0.rotate_left(26) ^ word.into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    #[inline]
    pub fn add_vector(&mut self, vector: V3) {
        [vector.x, vector.y, vector.z].into_iter().for_each(|number| self.add(number.to_bits()));
    }

    #[inline]
    pub fn finish(self) -> u64 {
        mix(self.0)
    }
}
