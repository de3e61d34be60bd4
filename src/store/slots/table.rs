//! Generational id slots.

use std::ops::Range;
use std::sync::Arc;

use super::packed::PackedGenerations;
use crate::lanes::Prefetch;
use crate::store::bits::{ones, set_bits};
use crate::store::{Digest, Hashed, Workers, mix};

/// Lists for this many slots are never worth shrinking.
const FEW: usize = 8192;

/// Generational slots. The lowest free one is always taken next, so that what is free is a set
/// with no order, and live entities stay packed at the low end.
///
/// A released slot is not free until [`Slots::recycle`]. Until then whatever still refers to it by
/// index finds its last occupant.
///
/// A free slot must remember its generation, or an id would repeat. Once few are live, the higher
/// slots' generations are packed, and checkpoints share them. When that happens never shows.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    /// Those of the lowest slots, a multiple of 64. They override `packed`.
    generations: Vec<u32>,
    packed: Option<Arc<PackedGenerations>>,
    /// The sum of each slot's generation times its [`weight`], so that a hash need not visit them.
    checksum: u64,
    /// A bit for each slot that has an occupant.
    live: Vec<u64>,
    /// A bit for each slot that is live or waits to be recycled. Its last word is not 0.
    taken: Vec<u64>,
    /// No word of `taken` before this one has a free slot.
    first_open_word: usize,
    len: usize,
    /// The ones in `taken`.
    taken_len: usize,
    /// Whether any slot has run out of generations.
    has_spent: bool,
}

/// It is odd, so a change to any one generation changes the checksum.
#[inline]
fn weight(slot: usize) -> u64 {
    mix(!(slot as u64)) | 1
}

impl Slots {
    pub fn prefetch_all(&self) {
        Prefetch::start(&self.generations[..]);
        Prefetch::start(&self.live[..]);
        Prefetch::start(&self.taken[..]);
    }

    /// `generations` are those of every slot that was ever used.
    pub(super) fn from_parts(
        generations: impl Iterator<Item = u32>,
        mut live: Vec<u64>,
        mut taken: Vec<u64>,
    ) -> Self {
        let (mut packed, mut checksum, mut has_spent) =
            (PackedGenerations::default(), 0_u64, false);
        let mut generations = generations.peekable();
        while generations.peek().is_some() {
            let group: [u32; 64] = std::array::from_fn(|_| generations.next().unwrap_or(0));
            for (slot, generation) in (packed.slots()..).zip(group) {
                checksum = checksum.wrapping_add(weight(slot).wrapping_mul(generation.into()));
            }
            has_spent |= group.contains(&u32::MAX);
            packed.push(group);
        }
        let words = taken.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        for bits in [&mut live, &mut taken] {
            bits.resize(words, 0);
            bits.shrink_to_fit();
        }
        let [len, taken_len] =
            [&live, &taken].map(|bits| bits.iter().map(|word| word.count_ones() as usize).sum());
        let packed = Some(Arc::new(packed));
        let mut slots =
            Self { packed, checksum, live, taken, len, taken_len, has_spent, ..Self::default() };
        slots.unpack(slots.in_use().min(4 * len));
        slots
    }

    /// Some of them, counted from 0. Both ends are multiples of 64.
    pub fn part(&self, span: Range<usize>) -> Self {
        let words =
            |bits: &[u64]| bits.iter().take(span.end / 64).skip(span.start / 64).copied().collect();
        let generations = span.clone().map(|slot| self.generation(slot));
        let generations = generations.take_while(|&generation| generation > 0);
        Self::from_parts(generations, words(&self.live), words(&self.taken))
    }

    /// How many slots are live.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// How many slots are live or wait to be recycled.
    pub fn taken(&self) -> usize {
        self.taken_len
    }

    /// How many times [`Self::claim`] will succeed.
    #[inline]
    pub fn room(&self, limit: usize) -> usize {
        let is_spent = |&slot: &usize| !self.is_taken(slot) && self.generation(slot) == u32::MAX;
        limit
            - self.taken_len
            - if self.has_spent { (0..limit).filter(is_spent).count() } else { 0 }
    }

    /// One more than the last slot that is live or waits to be recycled. Lists by slot need be no
    /// longer.
    #[inline]
    pub fn in_use(&self) -> usize {
        self.taken.last().map_or(0, |last| self.taken.len() * 64 - last.leading_zeros() as usize)
    }

    /// How many slots have had an occupant. They are the lowest.
    pub fn ever_used(&self) -> usize {
        let known = self.generations.len().max(self.packed.as_ref().map_or(0, |all| all.slots()));
        (0..known).rfind(|&slot| self.generation(slot) > 0).map_or(0, |last| last + 1)
    }

    /// Takes the lowest free slot below `limit`, a multiple of 64, and gives its new generation.
    #[inline(always)]
    pub fn claim(&mut self, limit: usize) -> Option<(usize, u32)> {
        loop {
            if self.taken.get(self.first_open_word).is_none_or(|&word| word == u64::MAX) {
                self.find_open_word(limit)?;
            }
            let word = self.first_open_word;
            let bit = self.taken[word].trailing_ones() as usize % 64;
            let slot = word * 64 + bit;
            if slot >= self.generations.len() {
                self.unpack(slot + 1);
            }
            self.taken[word] |= 1 << bit;
            self.taken_len += 1;
            // A slot that has run out of generations is passed over, so that no id ever repeats.
            if let Some(generation) = self.generations[slot].checked_add(1) {
                self.generations[slot] = generation;
                self.checksum = self.checksum.wrapping_add(weight(slot));
                self.live[word] |= 1 << bit;
                self.len += 1;
                self.has_spent |= generation == u32::MAX;
                return Some((slot, generation));
            }
        }
    }

    #[inline]
    fn find_open_word(&mut self, limit: usize) -> Option<()> {
        while self.taken.get(self.first_open_word) == Some(&u64::MAX) {
            self.first_open_word += 1;
        }
        if self.first_open_word == self.taken.len() {
            if self.first_open_word * 64 >= limit {
                return None;
            }
            self.taken.push(0);
            self.live.push(0);
        }
        // The generations that coming claims will read are a few words on.
        Prefetch::entry(&self.generations, (self.first_open_word + 6) * 64).next::<4>();
        Some(())
    }

    /// Lengthens the plain list of generations to hold this many.
    #[cold]
    fn unpack(&mut self, slots: usize) {
        let (packed, new) = (&self.packed, self.generations.len()..slots.next_multiple_of(64));
        self.generations.extend(new.map(|slot| packed.as_ref().map_or(0, |all| all.get(slot))));
    }

    #[inline]
    pub fn release(&mut self, slot: usize) {
        debug_assert!(self.is_live(slot));
        self.live[slot / 64] &= !(1 << (slot % 64));
        self.len -= 1;
    }

    /// Frees the released slots.
    pub fn recycle(&mut self) {
        while self.live.pop_if(|word| *word == 0).is_some() {}
        self.taken.clone_from(&self.live);
        (self.first_open_word, self.taken_len) = (0, self.len);
        self.give_back_memory();
    }

    /// Releases one slot and frees it at once, in amortised constant time.
    pub fn free(&mut self, slot: usize) {
        self.release(slot);
        self.taken[slot / 64] &= !(1 << (slot % 64));
        self.taken_len -= 1;
        while self.taken.pop_if(|word| *word == 0).is_some() {}
        self.live.truncate(self.taken.len());
        self.first_open_word = self.first_open_word.min(slot / 64).min(self.taken.len());
        self.give_back_memory();
    }

    fn give_back_memory(&mut self) {
        // Packing visits every slot, so it waits until a fair share of them would be saved.
        let worthwhile = FEW.max(self.packed.as_ref().map_or(0, |all| all.slots() / 16));
        if self.generations.len() > 8 * self.len + worthwhile {
            self.shrink_to_fit();
        } else if self.live.capacity() > 4 * self.live.len() + FEW / 64 {
            self.live.shrink_to_fit();
            self.taken.shrink_to_fit();
        }
    }

    /// Packs the generations, but for the lowest few.
    #[cold]
    pub fn shrink_to_fit(&mut self) {
        if self.generations.len() > (4 * self.len).next_multiple_of(64) {
            let generations = (0..self.ever_used()).map(|slot| self.generation(slot));
            *self = Self::from_parts(generations, self.live.clone(), self.taken.clone());
        }
    }

    #[inline]
    pub fn is_live(&self, slot: usize) -> bool {
        has_bit(&self.live, slot)
    }

    /// Whether it is live or waits to be recycled.
    #[inline]
    pub fn is_taken(&self, slot: usize) -> bool {
        has_bit(&self.taken, slot)
    }

    #[inline]
    pub fn holds(&self, slot: usize, generation: u32) -> bool {
        self.is_live(slot) && self.generation(slot) == generation
    }

    /// The generation of the slot's latest occupant, or 0 if it has had none.
    #[inline]
    pub fn generation(&self, slot: usize) -> u32 {
        self.generations.get(slot).copied().unwrap_or_else(|| self.packed_generation(slot))
    }

    #[cold]
    fn packed_generation(&self, slot: usize) -> u32 {
        self.packed.as_ref().map_or(0, |all| all.get(slot))
    }

    /// The live slots, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits(&self.live)
    }

    /// The slots that wait to be recycled, in order.
    pub fn released(&self) -> impl Iterator<Item = usize> {
        ones(self.taken.iter().zip(&self.live).map(|(taken, live)| taken & !live))
    }

    /// Hashes all that decides which ids come next.
    pub fn digest(&self, digest: &mut Digest) {
        digest.add_words(&[self.checksum, self.taken.len() as u64]);
        self.live.iter().chain(&self.taken).for_each(|&word| digest.add(word));
    }
}

impl Hashed for Slots {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        self.digest(digest);
    }
}

impl Clone for Slots {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// Keeps the buffers, unless they are far too large.
    fn clone_from(&mut self, source: &Self) {
        let Self {
            generations,
            packed,
            checksum,
            live,
            taken,
            first_open_word,
            len,
            taken_len,
            has_spent,
        } = source;
        if self.generations.capacity() > 4 * generations.len() + FEW
            || self.live.capacity() > 4 * live.len() + FEW / 64
        {
            *self = Self::default();
        }
        self.generations.clone_from(generations);
        self.packed.clone_from(packed);
        self.live.clone_from(live);
        self.taken.clone_from(taken);
        (self.checksum, self.first_open_word, self.len) = (*checksum, *first_open_word, *len);
        (self.taken_len, self.has_spent) = (*taken_len, *has_spent);
    }
}

#[inline(always)]
fn has_bit(words: &[u64], index: usize) -> bool {
    words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Handle;
    use crate::store::{SavedSlots, decode, encode};

    fn hash(slots: &Slots) -> u64 {
        let mut digest = Digest::new(b"test    ");
        slots.digest(&mut digest);
        digest.finish()
    }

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
        slots.unpack(1);
        slots.generations[0] = u32::MAX - 1;
        slots.claim(64);
        slots.release(0);
        slots.recycle();
        assert_eq!(slots.room(64), 63);
        assert_eq!(slots.claim(64), Some((1, 1)));
        assert_eq!((slots.iter().collect(), slots.room(64)), (vec![1], 62));
    }

    #[test]
    fn packing_and_saving_change_no_id_and_no_hash() {
        let (mut slots, mut plain) = (Slots::default(), Vec::<(u32, bool)>::new());
        for round in 0..60_u64 {
            for _ in 0..mix(round) % 500 {
                let slot = plain.iter().position(|&(_, is_live)| !is_live).unwrap_or(plain.len());
                plain.resize(plain.len().max(slot + 1), (0, false));
                plain[slot] = (plain[slot].0 + 1, true);
                assert_eq!(slots.claim(1 << 20), Some((slot, plain[slot].0)));
            }
            let survivors = [2, 3, 100][round as usize % 3];
            for slot in slots.iter().collect::<Vec<_>>() {
                if !mix(round << 32 | slot as u64).is_multiple_of(survivors) {
                    if round % 5 == 0 {
                        slots.free(slot)
                    } else {
                        slots.release(slot)
                    }
                    plain[slot].1 = false;
                }
            }
            let expected = hash(&slots);
            if round % 2 == 0 {
                slots.shrink_to_fit();
            } else {
                let saved = decode(&encode(&slots.save(|id| id)).unwrap()).unwrap();
                slots = Slots::load(&saved, 1 << 20, |&id: &Handle| id).unwrap();
            }
            assert_eq!(hash(&slots), expected);
            slots.recycle();
            assert_eq!(slots.in_use(), plain.iter().rposition(|one| one.1).map_or(0, |at| at + 1));
            for (slot, &(generation, is_live)) in plain.iter().enumerate() {
                assert_eq!(slots.holds(slot, generation), is_live);
            }
        }
    }

    #[test]
    fn a_crowd_that_has_gone_leaves_little_behind() {
        let mut slots = Slots::default();
        (0..100_000).for_each(|_| _ = slots.claim(1 << 20));
        let mut copy = slots.clone();
        (0..100_000).filter(|&slot| slot != 77_777).for_each(|slot| slots.release(slot));
        slots.recycle();
        copy.clone_from(&slots);
        assert!(slots.generations.capacity() <= 64 && copy.generations.capacity() <= 64);
        assert_eq!(slots.save(|id| id).free[77_777..], [Handle::new(99_999, 1)]);
    }

    #[test]
    fn a_list_of_every_free_slot_loads_as_its_runs_do() {
        let load = |free: &[(usize, u32)]| {
            let free = free.iter().map(|&(slot, used)| Handle::new(slot, used)).collect();
            let saved = SavedSlots { live: vec![Handle::new(1, 7)], released: Vec::new(), free };
            let slots = Slots::load(&saved, 64, |&id| id).ok()?;
            Some((hash(&slots), encode(&saved).unwrap()))
        };
        let whole = load(&[(0, 2), (2, 2), (3, 5), (4, 5)]);
        assert!(whole.is_some() && whole == load(&[(0, 2), (2, 2), (4, 5)]));
        assert_ne!(whole, load(&[(0, 2), (2, 2), (4, 6)]));
        for wrong in [&[][..], &[(1, 1)], &[(4, 5), (2, 2)], &[(2, 2), (2, 2)], &[(64, 1)]] {
            assert_eq!(load(wrong), None, "{wrong:?}");
        }
    }
}
