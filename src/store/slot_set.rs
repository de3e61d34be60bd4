//! Sets of the slots in one shard.

use super::{Digest, Hashed, Workers, ones};
use crate::lanes::{BLOCK, Column, lanes_of};

/// How many consecutive slots are stored together.
pub(crate) const SHARD: usize = 4096;

/// A bit for each slot of a shard.
pub(crate) type SlotSet = BitSet<{ SHARD / 64 }>;

/// A bit for each of some consecutive slots. A slot is known by its remainder, so a world's will do.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct BitSet<const WORDS: usize> {
    /// See [`Bits::span`].
    span: usize,
    words: [u64; WORDS],
}

/// A set, or a combination of sets that is worked out as it is read. That stops at their last members, so a small
/// world does not pay for whole shards.
pub(crate) trait Bits: Copy {
    /// All words from this one on are empty.
    fn span(self) -> usize;

    fn word(self, index: usize) -> u64;

    #[inline(always)]
    fn words(self) -> impl Iterator<Item = u64> {
        (0..self.span()).map(move |index| self.word(index))
    }

    /// The members that are in another set, or else those that are not.
    #[inline(always)]
    fn filter<Other: Bits>(self, other: Other, is_in_it: bool) -> Filtered<Self, Other> {
        Filtered(self, other, if is_in_it { 0 } else { u64::MAX })
    }

    #[inline(always)]
    fn and<Other: Bits>(self, other: Other) -> Filtered<Self, Other> {
        self.filter(other, true)
    }

    #[inline(always)]
    fn without<Other: Bits>(self, other: Other) -> Filtered<Self, Other> {
        self.filter(other, false)
    }

    #[inline(always)]
    fn or<Other: Bits>(self, other: Other) -> Union<Self, Other> {
        Union(self, other)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.words().all(|word| word == 0)
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.words().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn iter(self) -> impl Iterator<Item = usize> {
        ones(self.words())
    }
}

/// The last field flips the second set's bits.
#[derive(Clone, Copy)]
pub(crate) struct Filtered<A, B>(A, B, u64);

#[derive(Clone, Copy)]
pub(crate) struct Union<A, B>(A, B);

impl<const WORDS: usize> Bits for &BitSet<WORDS> {
    #[inline(always)]
    fn span(self) -> usize {
        self.span.min(WORDS)
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.words[index % WORDS]
    }
}

impl<A: Bits, B: Bits> Bits for Filtered<A, B> {
    #[inline(always)]
    fn span(self) -> usize {
        self.0.span()
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0.word(index) & (self.1.word(index) ^ self.2)
    }
}

impl<A: Bits, B: Bits> Bits for Union<A, B> {
    #[inline(always)]
    fn span(self) -> usize {
        self.0.span().max(self.1.span())
    }

    #[inline(always)]
    fn word(self, index: usize) -> u64 {
        self.0.word(index) | self.1.word(index)
    }
}

impl<const WORDS: usize> Default for BitSet<WORDS> {
    fn default() -> Self {
        Self { span: 0, words: [0; WORDS] }
    }
}

impl<const WORDS: usize> BitSet<WORDS> {
    pub const ALL: Self = Self { span: WORDS, words: [u64::MAX; WORDS] };

    #[inline(always)]
    pub fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn word_mut(&mut self, index: usize) -> &mut u64 {
        self.span = self.span.max(index % WORDS + 1);
        &mut self.words[index % WORDS]
    }

    #[inline(always)]
    pub fn words_mut(&mut self, count: usize) -> &mut [u64] {
        self.span = self.span.max(count);
        &mut self.words[..count]
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: usize) {
        *self.word_mut(slot / 64) |= 1 << (slot % 64);
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, member: bool) {
        let word = self.word_mut(slot / 64);
        *word = *word & !(1 << (slot % 64)) | u64::from(member) << (slot % 64);
    }

    /// Inserts the slots of a block for which a lane's bit is set.
    #[inline(always)]
    pub fn insert_lanes(&mut self, slots: &Column, lanes: u16) {
        lanes_of(lanes).for_each(|lane| self.insert(slots.0[lane] as usize));
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        // A call to fill memory costs more than a small world's one word.
        match std::mem::take(&mut self.span) {
            0 | 1 => self.words[0] = 0,
            _ => self.words = [0; WORDS],
        }
    }

    #[inline(always)]
    pub fn assign(&mut self, other: impl Bits) {
        self.clear();
        self.add(other);
    }

    #[inline(always)]
    pub fn add(&mut self, other: impl Bits) {
        let words = self.words_mut(other.span()).iter_mut();
        words.zip(other.words()).for_each(|(own, other)| *own |= other);
    }

    #[inline(always)]
    pub fn remove(&mut self, other: impl Bits) {
        self.words.iter_mut().zip(other.words()).for_each(|(own, other)| *own &= !other);
    }

    #[inline(always)]
    pub fn retain(&mut self, other: impl Bits) {
        (0..self.span()).for_each(|index| self.words[index] &= other.word(index));
    }

    /// The members among `len` slots, counted from the `first`. Both are multiples of 64.
    #[inline(always)]
    pub fn run<const OWN: usize>(&self, first: usize, len: usize) -> BitSet<OWN> {
        let mut run = BitSet::default();
        run.words[..len / 64].copy_from_slice(&self.words[first / 64..][..len / 64]);
        run.span = self.span.saturating_sub(first / 64).min(len / 64);
        run
    }

    /// The reverse of [`Self::run`].
    #[inline]
    pub fn set_run(&mut self, first: usize, len: usize, run: &Self) {
        self.words_mut((first + len) / 64)[first / 64..].copy_from_slice(&run.words[..len / 64]);
    }

    /// How many members come before a slot.
    #[inline]
    pub fn rank(&self, slot: usize) -> usize {
        let word = slot / 64 % WORDS;
        let earlier: u32 = self.words[..word].iter().map(|word| word.count_ones()).sum();
        (earlier + (self.words[word] & !(u64::MAX << (slot % 64))).count_ones()) as usize
    }
}

impl Hashed for SlotSet {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_words(&self.words);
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
    pub fn fill(&mut self, set: impl Bits) {
        let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut self.blocks);
        let mut len = 0;
        for (first, word) in (0..).step_by(64).zip(set.words()) {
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

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Each block, and how many of its lanes count. The others repeat the last.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = (&Column, usize)> {
        let blocks = self.blocks[..self.len.div_ceil(BLOCK)].iter().enumerate();
        blocks.map(|(index, block)| (block, (self.len - index * BLOCK).min(BLOCK)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn sets_of_different_spans_combine_as_plain_sets_do() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut own, mut model) = (SlotSet::default(), BTreeSet::new());
        for _ in 0..3000 {
            let end = [1, 64, 65, 700, SHARD][random.usize(..5)];
            let slots = BTreeSet::from_iter((0..random.usize(..40)).map(|_| random.usize(..end)));
            let mut other = SlotSet::default();
            slots.iter().for_each(|&slot| other.insert(slot));
            assert!(own.and(&other).iter().eq(&model & &slots));
            assert!(own.without(&other).iter().eq(&model - &slots));
            assert!(own.or(&other).iter().eq(&model | &slots));
            (_, model) = match random.u8(..5) {
                0 => (own.assign(&other), slots),
                1 => (own.remove(&other), &model - &slots),
                2 => (own.retain(&other), &model & &slots),
                _ => (own.add(&other), &model | &slots),
            };
            assert_eq!((own.len(), own.is_empty()), (model.len(), model.is_empty()));
            assert_eq!(own.rank(end - 1), model.range(..end - 1).count());
        }
    }
}
