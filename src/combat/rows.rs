//! A list by unit slot in which most rows may be the default.

use std::ops::Deref;

use crate::model::UnitId;
use crate::store::{Digest, Hashed, Workers, lengthen, shorten};
use crate::unit::Table;

/// The rows that one task hashes.
const PART: usize = 4096;

/// It ends at the last row that is not the default, so a world pays nothing for what no unit has.
#[derive(Debug, Default)]
pub(crate) struct Rows<T>(Vec<T>);

impl<T: Copy + Default + PartialEq> Rows<T> {
    #[inline(always)]
    pub fn get(&self, slot: usize) -> T {
        self.0.get(slot).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn get_ref(&self, slot: usize) -> Option<&T> {
        self.0.get(slot)
    }

    #[inline]
    pub fn set(&mut self, slot: usize, row: T) {
        if slot < self.0.len() || row != T::default() {
            lengthen(&mut self.0, slot + 1, T::default);
            self.0[slot] = row;
            if slot + 1 == self.0.len() {
                let len =
                    self.0.iter().rposition(|row| *row != T::default()).map_or(0, |last| last + 1);
                shorten(&mut self.0, len);
            }
        }
    }

    #[inline]
    pub fn edit<R>(&mut self, slot: usize, change: impl FnOnce(&mut T) -> R) -> R {
        let mut row = self.get(slot);
        let result = change(&mut row);
        self.set(slot, row);
        result
    }

    /// Rows that this leaves as the default still count in the length, so that must show in no result.
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }

    /// Those that are not the default, with their slots.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &T)> {
        self.0.iter().enumerate().filter(|(_, row)| **row != T::default())
    }

    pub fn save(&self, table: &Table) -> Vec<(UnitId, T)> {
        self.filled().map(|(slot, &row)| (table.id(slot), row)).collect()
    }
}

impl<T> Deref for Rows<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Copy> Clone for Rows<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
        shorten(&mut self.0, source.0.len());
    }
}

impl<T: Hashed + Default + PartialEq + Sync> Hashed for Rows<T> {
    fn digest(&self, digest: &mut Digest, workers: &Workers) {
        digest.add(workers.sum(
            self.0.len() / PART,
            self.0.chunks(PART).enumerate(),
            |(part, rows)| {
                let filled = (part * PART..).zip(rows).filter(|(_, row)| **row != T::default());
                filled.fold(0, |sum, (slot, row)| {
                    let mut own = Digest::new(b"row     ");
                    own.add(slot as u64);
                    row.digest(&mut own, workers);
                    own.finish().wrapping_add(sum)
                })
            },
        ));
    }
}
