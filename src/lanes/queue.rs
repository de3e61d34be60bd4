//! Packing the few lanes that need some costly work side by side, and spreading its results back.

use bytemuck::{Zeroable, must_cast_slice, must_cast_slice_mut};

use super::{BLOCK, Column, Lanes, Mask};

/// A field's entries, with room for a whole vector to be written after the last.
type Field = [Column; Queue::<0>::CAPACITY / BLOCK + 1];

/// Entries of `N` fields. Push some lanes, work on its [vectors](Self::take_vectors), and pop them in the same order.
pub(crate) struct Queue<const N: usize> {
    fields: Box<[Field; N]>,
    next: usize,
}

impl<const N: usize> Default for Queue<N> {
    fn default() -> Self {
        Self { fields: vec![Field::zeroed(); N].try_into().expect("it has that length"), next: 0 }
    }
}

impl<const N: usize> std::fmt::Debug for Queue<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Queue").finish_non_exhaustive()
    }
}

impl<const N: usize> Queue<N> {
    pub const CAPACITY: usize = 8 * BLOCK;

    #[inline(always)]
    pub fn clear(&mut self) {
        self.next = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.next
    }

    /// Whether another block might not fit.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.next + BLOCK > Self::CAPACITY
    }

    /// Adds an entry for each `wanted` lane, with its first few fields.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, wanted: L::Mask, values: &[L]) {
        let first = self.advance::<L>(wanted);
        for (field, value) in self.fields.iter_mut().zip(values) {
            value.pack(wanted, window(field, first));
        }
    }

    /// Gives the first entry of each vector, and goes back to the front. The last vector is filled with copies.
    #[inline(always)]
    pub fn take_vectors<L: Lanes>(&mut self) -> impl Iterator<Item = usize> + use<L, N> {
        let len = std::mem::take(&mut self.next);
        if !len.is_multiple_of(L::WIDTH) {
            for field in &mut *self.fields {
                *window(field, len) = [window(field, len - 1)[0]; BLOCK];
            }
        }
        (0..len).step_by(L::WIDTH)
    }

    /// The first `M` fields of a vector.
    #[inline(always)]
    pub fn get<L: Lanes, const M: usize>(&self, first: usize) -> [L; M] {
        let mut values = [L::zero(); M];
        for (value, field) in values.iter_mut().zip(&*self.fields) {
            *value = L::load(&field[first / BLOCK], first % BLOCK);
        }
        values
    }

    #[inline(always)]
    pub fn set<L: Lanes, const M: usize>(&mut self, first: usize, values: [L; M]) {
        for (field, value) in self.fields.iter_mut().zip(values) {
            value.store(&mut field[first / BLOCK], first % BLOCK);
        }
    }

    /// The next entries, in the `wanted` lanes. The other lanes mean nothing.
    #[inline(always)]
    pub fn pop<L: Lanes, const M: usize>(&mut self, wanted: L::Mask) -> [L; M] {
        let (first, mut values) = (self.advance::<L>(wanted), [L::zero(); M]);
        for (value, field) in values.iter_mut().zip(&*self.fields) {
            let entries = must_cast_slice(field)[first..].first_chunk();
            *value = L::spread(entries.expect("the queue has room"), wanted);
        }
        values
    }

    #[inline(always)]
    fn advance<L: Lanes>(&mut self, wanted: L::Mask) -> usize {
        let first = self.next;
        self.next += wanted.bits().count_ones() as usize;
        first
    }
}

#[inline(always)]
fn window(field: &mut Field, first: usize) -> &mut [u32; BLOCK] {
    must_cast_slice_mut(field)[first..].first_chunk_mut().expect("the queue has room")
}
