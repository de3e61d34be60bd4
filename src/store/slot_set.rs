//! Sets of the slots in one shard.

use std::ops::{BitAnd, BitOr, Sub};

use super::{Digest, Hashed, Workers, set_bits};
use crate::lanes::{BLOCK, Column, lanes_of};

/// How many consecutive slots are stored together.
pub(crate) const SHARD: usize = 4096;

/// A bit for each slot of a shard.
pub(crate) type SlotSet = BitSet<{ SHARD / 64 }>;

/// A bit for each of some consecutive slots. A slot is known by its remainder, so a world's will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BitSet<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> Default for BitSet<WORDS> {
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> BitSet<WORDS> {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub fn contains(&self, slot: usize) -> bool {
        self.0[slot / 64 % WORDS] >> (slot % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize) {
        self.0[slot / 64 % WORDS] |= 1 << (slot % 64);
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, member: bool) {
        let word = &mut self.0[slot / 64 % WORDS];
        *word = *word & !(1 << (slot % 64)) | u64::from(member) << (slot % 64);
    }

    /// One of the shorter sets that it can be cut into.
    #[inline(always)]
    pub fn part<const FEWER: usize>(&self, index: usize) -> BitSet<FEWER> {
        BitSet(self.0.as_chunks().0[index])
    }

    /// Inserts the slots of a block for which a lane's bit is set.
    #[inline(always)]
    pub fn insert_lanes(&mut self, slots: &Column, lanes: u16) {
        lanes_of(lanes).for_each(|lane| self.insert(slots.0[lane] as usize));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words().iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Its words, but only the first if the rest are empty. That is far cheaper to tell than to go through them, which a
    /// small world would spend a sixth of its tick on.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        let rest = || self.0[1..].iter().fold(0, |any, word| any | word);
        if self.0[1] == 0 && rest() == 0 { &self.0[..1] } else { &self.0 }
    }

    /// The members among `len` slots, counted from the `first`. Both are multiples of 64.
    #[inline]
    pub fn run(&self, first: usize, len: usize) -> Self {
        let mut run = Self::default();
        run.0[..len / 64].copy_from_slice(&self.0[first / 64..][..len / 64]);
        run
    }

    /// The reverse of [`Self::run`].
    #[inline]
    pub fn set_run(&mut self, first: usize, len: usize, run: &Self) {
        self.0[first / 64..][..len / 64].copy_from_slice(&run.0[..len / 64]);
    }

    /// How many members come before a slot.
    #[inline]
    pub fn rank(&self, slot: usize) -> usize {
        let word = slot / 64 % WORDS;
        let earlier: u32 = self.0[..word].iter().map(|word| word.count_ones()).sum();
        (earlier + (self.0[word] & !(u64::MAX << (slot % 64))).count_ones()) as usize
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(self.words())
    }

    #[inline(always)]
    fn zip(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl Hashed for SlotSet {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_words(&self.0);
    }
}

impl<const WORDS: usize> BitAnd for BitSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(&other, |own, other| own & other)
    }
}

impl<const WORDS: usize> BitOr for BitSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(&other, |own, other| own | other)
    }
}

impl<const WORDS: usize> Sub for BitSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(&other, |own, other| own & !other)
    }
}

/// The members of a set, packed into blocks so that a kernel's lanes are full.
#[derive(Debug)]
pub(crate) struct SlotList {
    blocks: [Column; SHARD / BLOCK],
    len: usize,
}

impl Default for SlotList {
    fn default() -> Self {
        Self { blocks: [Column::default(); SHARD / BLOCK], len: 0 }
    }
}

impl SlotList {
    #[inline(always)]
    pub fn fill(&mut self, set: &SlotSet) {
        let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut self.blocks);
        let mut len = 0;
        for (first, &word) in (0..).step_by(64).zip(set.words()) {
            if word == u64::MAX {
                slots[len..len + 64].iter_mut().zip(first..).for_each(|(out, slot)| *out = slot);
                len += 64;
                continue;
            }
            let mut rest = word;
            while rest != 0 {
                slots[len] = first + rest.trailing_zeros();
                (len, rest) = (len + 1, rest & (rest - 1));
            }
        }
        let last = slots[len.saturating_sub(1)];
        slots[len..len.next_multiple_of(BLOCK)].fill(last);
        self.len = len;
    }

    /// Each block, and how many of its lanes count. The others repeat the last.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (&Column, usize)> {
        let blocks = self.blocks[..self.len.div_ceil(BLOCK)].iter().enumerate();
        blocks.map(|(index, block)| (block, (self.len - index * BLOCK).min(BLOCK)))
    }
}
