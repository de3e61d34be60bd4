//! Looking up a row of a table for each lane.
//!
//! Loading rows and transposing them beats the CPU's gather instructions. One comparison in lanes
//! stands for all of the bounds checks.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::{At, Column, Ints, Lanes, Mask};

/// An index for each lane, for plain code to read.
pub(crate) struct Indices<L: Lanes>(Column, PhantomData<L>);

impl<L: Lanes> Indices<L> {
    #[inline(always)]
    pub fn new(indices: L::Ints) -> Self {
        Self(At::covering(0).spill(L::from_bits(indices)), PhantomData)
    }

    /// Gives each lane's. They are loaded from memory: extracting them from their register would take the vector ports,
    /// which are the scarcer.
    #[inline(always)]
    pub fn reader(&self) -> impl Fn(usize) -> usize {
        if L::WIDTH > 1 {
            // Without this the compiler would extract them to store them one by one.
            std::hint::black_box(self);
        }
        #[inline(always)]
        |lane| match L::WIDTH {
            1 => self.0.0[lane] as usize,
            // SAFETY: it is read through a reference. That is volatile to keep it a load.
            _ => unsafe { std::ptr::read_volatile(&self.0.0[lane]) as usize },
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..L::WIDTH).map(self.reader())
    }
}

/// Four numbers for each lane, from the `len` entries of `table` that begin at its start. Those must
/// be in its first 4 GB.
#[inline(always)]
pub(crate) fn gather_runs<L: Lanes, T>(
    starts: L::Ints,
    table: &[T],
    len: usize,
    pick: impl Fn(&[T]) -> [f32; 4],
) -> [L; 4] {
    let last = table.len().checked_sub(len).expect("the table holds a run");
    let last = L::Ints::repeat(last.min(u32::MAX as usize / size_of::<T>()) as u32);
    assert!(starts.lesser(last).is_eq(starts).all(), "an index is too high");
    let offsets = Indices::<L>::new(starts.times(size_of::<T>() as u32));
    let offset_of = offsets.reader();
    L::from_rows(
        #[inline(always)]
        |lane| {
            let offset = offset_of(lane);
            // SAFETY: no start is past `last`, so each run is in the table, and no offset has wrapped.
            pick(unsafe { std::slice::from_raw_parts(table.as_ptr().byte_add(offset), len) })
        },
    )
}

impl<L: Lanes> At<L> {
    /// Looks up four numbers for each lane, from the row of `table` that `index` names.
    #[inline(always)]
    pub fn gather<T>(self, index: &Column, table: &[T], pick: impl Fn(&T) -> [f32; 4]) -> [L; 4] {
        gather_runs(
            index.ints(self),
            table,
            1,
            #[inline(always)]
            |rows| pick(&rows[0]),
        )
    }

    /// As [`Self::gather`], for rows that all lanes often share.
    #[inline(always)]
    pub fn look_up<T>(self, index: &Column, table: &[T], pick: impl Fn(&T) -> [f32; 4]) -> [L; 4] {
        let first = index.0[self.first()];
        if index.ints(self).is_eq(L::Ints::repeat(first)).all() {
            let [a, b, c, d] = pick(&table[first as usize]);
            return [L::splat(a), L::splat(b), L::splat(c), L::splat(d)];
        }
        self.gather(index, table, pick)
    }

    /// As [`Self::gather`], for indices that rise until the last is repeated. They are often
    /// consecutive, and then one address serves all.
    #[inline(always)]
    pub fn gather_rising<T>(
        self,
        index: &Column,
        table: &[T],
        pick: impl Fn(&T) -> [f32; 4],
    ) -> [L; 4] {
        match self.run(index).and_then(|first| table.get(first..first + L::WIDTH)) {
            Some(run) => L::from_rows(
                #[inline(always)]
                |lane| pick(&run[lane]),
            ),
            None => self.gather(index, table, pick),
        }
    }

    /// The reverse of [`Self::gather_rising`].
    #[inline(always)]
    pub fn scatter_rising<T>(
        self,
        index: &Column,
        table: &mut [T],
        values: [L; 4],
        put: impl Fn(&mut T, [f32; 4]),
    ) {
        match self.run(index).and_then(|first| table.get_mut(first..first + L::WIDTH)) {
            Some(run) => L::to_rows(
                values,
                #[inline(always)]
                |lane, row| put(&mut run[lane], row),
            ),
            None => self.scatter(index, table, values, put),
        }
    }

    /// Four numbers for each lane, from its place in the block.
    #[inline(always)]
    pub fn gather_with(self, row: impl Fn(usize) -> [f32; 4]) -> [L; 4] {
        L::from_rows(
            #[inline(always)]
            |lane| row(self.first() + lane),
        )
    }

    /// The reverse of [`Self::gather`].
    #[inline(always)]
    pub fn scatter<T>(
        self,
        index: &Column,
        table: &mut [T],
        values: [L; 4],
        put: impl Fn(&mut T, [f32; 4]),
    ) {
        L::to_rows(
            values,
            #[inline(always)]
            |lane, row| put(&mut table[index.0[self.first() + lane] as usize], row),
        );
    }

    /// The first of some rising indices, if they are consecutive.
    #[inline(always)]
    fn run(self, index: &Column) -> Option<usize> {
        let [first, .., next_to_last, last] = index.0[self.first()..][..L::WIDTH] else {
            return None;
        };
        (last == first + (L::WIDTH as u32 - 1) && next_to_last + 1 == last)
            .then_some(first as usize)
    }
}
