//! The hash of one entity. A world adds these up, so the order of its entities does not matter.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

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

    /// Adds every byte of a value that has no padding.
    #[inline]
    pub fn add_words(&mut self, words: &impl bytemuck::Pod) {
        self.add_unmeasured(bytemuck::bytes_of(words));
    }

    /// Adds some bytes and how many they are.
    #[inline]
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        self.add(bytes.len() as u64);
        self.add_unmeasured(bytes);
    }

    #[inline(always)]
    fn add_unmeasured(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.add(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            self.add(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    /// Adds a value as it serialises, which leaves out padding and addresses.
    pub fn add_serialised(&mut self, value: &impl Serialize) {
        // A value that cannot be serialised whole still counts as far as it got.
        _ = postcard::serialize_with_flavor(value, &mut *self);
    }

    #[inline]
    pub fn finish(self) -> u64 {
        mix(self.0)
    }
}

impl Flavor for &mut Digest {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.add(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.add_bytes(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
