//! A shard's cold records, by slot.

use std::ops::{Index, IndexMut};

use crate::lanes::Prefetch;
use crate::missile::records::LARGE_SHARD;
use crate::store::{SHARD, Slots, reserve_at_once};

/// A plain list while the shard is well filled. [`Self::compact`] moves a few survivors' entries to a
/// sorted list, so that one in a high slot does not keep those of all the slots below.
#[derive(Debug)]
pub(crate) struct BySlot<T> {
    dense: Vec<T>,
    /// Entries beyond the end of `dense`, in slot order.
    sparse: Vec<(usize, T)>,
}

impl<T: Copy> BySlot<T> {
    /// Gives every slot below `len` an entry.
    #[inline]
    pub fn lengthen(&mut self, len: usize, filler: T) {
        if len > self.dense.len() {
            reserve_at_once(&mut self.dense, len, if len > SHARD { LARGE_SHARD } else { SHARD });
            self.dense.resize(len, filler);
            let covered = self.sparse.partition_point(|&(slot, _)| slot < len);
            self.sparse.drain(..covered).for_each(|(slot, entry)| self.dense[slot] = entry);
        }
    }

    #[inline]
    pub fn insert(&mut self, slot: usize, entry: T) {
        if slot >= self.dense.len() && self.find(slot).is_none() {
            self.lengthen(slot + 1, entry);
        }
        self[slot] = entry;
    }

    /// How many of the lowest slots all have an entry.
    #[inline]
    pub fn dense_len(&self) -> usize {
        self.dense.len()
    }

    pub fn is_empty(&self) -> bool {
        self.dense.is_empty() && self.sparse.is_empty()
    }

    #[inline(always)]
    pub fn prefetch<const LINES: usize>(&self, slot: usize) {
        self.dense.get(slot).into_iter().for_each(|entry| Prefetch::of(entry).next::<LINES>());
    }

    /// Drops the entries of all but the live slots. One of those that has none gets `filler`, if given.
    pub fn compact(&mut self, slots: &Slots, filler: Option<T>) {
        if 2 * slots.len() <= self.dense.len() || self.dense.is_empty() {
            let old =
                |slot| self.dense.get(slot).or_else(|| Some(&self.sparse[self.find(slot)?].1));
            let kept = slots.iter().filter_map(|slot| Some((slot, old(slot).copied().or(filler)?)));
            *self = Self { sparse: kept.collect(), dense: Vec::new() };
        }
        self.dense.shrink_to_fit();
        self.sparse.shrink_to_fit();
    }

    #[cold]
    fn find(&self, slot: usize) -> Option<usize> {
        self.sparse.binary_search_by_key(&slot, |&(slot, _)| slot).ok()
    }
}

const HAS_AN_ENTRY: &str = "only a slot that was given an entry is read";

impl<T: Copy> Index<usize> for BySlot<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: usize) -> &T {
        self.dense.get(slot).unwrap_or_else(|| &self.sparse[self.find(slot).expect(HAS_AN_ENTRY)].1)
    }
}

impl<T: Copy> IndexMut<usize> for BySlot<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut T {
        if slot < self.dense.len() {
            return &mut self.dense[slot];
        }
        let index = self.find(slot).expect(HAS_AN_ENTRY);
        &mut self.sparse[index].1
    }
}

impl<T> Default for BySlot<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: Vec::new() }
    }
}

impl<T: Copy> Clone for BySlot<T> {
    fn clone(&self) -> Self {
        Self { dense: self.dense.clone(), sparse: self.sparse.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.dense.clone_from(&source.dense);
        self.sparse.clone_from(&source.sparse);
    }
}
