//! Which ids are in use.

mod saved;

pub(crate) use saved::SavedSlots;

use super::{Digest, clone_reusing_buffers};
use crate::lanes::Prefetch;

/// Generational slots. The lowest free one is always taken next, so that what is free is a set
/// with no order, and live entities stay packed at the low end.
///
/// A released slot is not free until [`Slots::recycle`]. Until then whatever still refers to it by
/// index finds its last occupant.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    generations: Vec<u32>,
    /// A bit for each slot that has an occupant.
    live: Vec<u64>,
    /// A bit for each slot that is live or waits to be recycled.
    taken: Vec<u64>,
    /// No word of `taken` before this one has a free slot.
    first_open_word: usize,
    len: usize,
}

clone_reusing_buffers!(Slots { generations, live, taken, first_open_word, len });

impl Slots {
    /// How many slots are live.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many slots are live or wait to be recycled.
    pub fn taken(&self) -> usize {
        self.taken.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Takes the lowest free slot below `limit`, a multiple of 64, and gives its new generation.
    #[inline]
    pub fn claim(&mut self, limit: usize) -> Option<(usize, u32)> {
        loop {
            while self.taken.get(self.first_open_word) == Some(&u64::MAX) {
                self.first_open_word += 1;
            }
            let word = self.first_open_word;
            if word == self.taken.len() {
                if word * 64 >= limit {
                    return None;
                }
                self.grow();
            }
            let bit = self.taken[word].trailing_ones() as usize;
            let slot = word * 64 + bit;
            // The generations that coming claims will read are a few words on.
            if let Some(ahead) = self.generations.get((word + 6) * 64) {
                Prefetch::of(ahead).next::<4>();
            }
            self.taken[word] |= 1 << bit;
            // A slot that has run out of generations is passed over, so that no id ever repeats.
            if let Some(generation) = self.generations[slot].checked_add(1) {
                self.generations[slot] = generation;
                self.live[word] |= 1 << bit;
                self.len += 1;
                return Some((slot, generation));
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.taken.push(0);
        self.live.push(0);
        self.generations.resize(self.taken.len() * 64, 0);
    }

    #[inline]
    pub fn release(&mut self, slot: usize) {
        debug_assert!(self.is_live(slot));
        self.live[slot / 64] &= !(1 << (slot % 64));
        self.len -= 1;
    }

    /// Frees the released slots.
    pub fn recycle(&mut self) {
        self.taken.copy_from_slice(&self.live);
        self.first_open_word = 0;
    }

    #[inline]
    pub fn is_live(&self, slot: usize) -> bool {
        self.live.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    #[inline]
    pub fn holds(&self, slot: usize, generation: u32) -> bool {
        self.is_live(slot) && self.generations[slot] == generation
    }

    /// The generation of the slot's latest occupant.
    #[inline]
    pub fn generation(&self, slot: usize) -> u32 {
        self.generations[slot]
    }

    /// The live slots, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(&self.live)
    }

    /// Hashes all that decides which ids come next.
    pub fn digest(&self, digest: &mut Digest) {
        self.generations.iter().for_each(|&generation| digest.add(generation));
        self.live.iter().chain(&self.taken).for_each(|&word| digest.add(word));
    }
}

/// The positions of the ones in a bit set, in order.
#[inline]
pub(crate) fn set_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| {
        let mut rest = word;
        std::iter::from_fn(move || {
            let bit = (rest != 0).then(|| index * 64 + rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            bit
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_slot_waits_for_recycling_and_returns_with_a_new_generation() {
        let mut slots = Slots::default();
        for slot in 0..64 {
            assert_eq!(slots.claim(64), Some((slot, 1)));
        }
        slots.release(9);
        slots.release(3);
        assert_eq!(slots.claim(64), None);
        slots.recycle();
        assert_eq!([slots.claim(64), slots.claim(64)], [Some((3, 2)), Some((9, 2))]);
        assert!(slots.holds(3, 2) && !slots.holds(3, 1) && !slots.holds(64, 1));
    }

    #[test]
    fn a_slot_with_no_generation_left_is_never_used_again() {
        let mut slots = Slots::default();
        slots.claim(64);
        slots.generations[0] = u32::MAX;
        slots.release(0);
        slots.recycle();
        assert_eq!(slots.claim(64), Some((1, 1)));
        assert_eq!(slots.iter().collect::<Vec<_>>(), [1]);
    }
}
