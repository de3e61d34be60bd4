//! The storage that lanes load from: one field of eight entities.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{BLOCK, Column, Frame, Lanes, Mask, V2, V3};

/// One level vector field of each entity in a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Column2 {
    pub x: Column,
    pub y: Column,
}

/// One vector field of each entity in a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Column3 {
    pub x: Column,
    pub y: Column,
    pub z: Column,
}

/// An orientation of each entity in a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FrameColumns {
    pub forward: Column3,
    pub up: Column3,
}

/// Which lanes of a block a kernel is working on: all eight, or one on the scalar back end.
#[derive(Clone, Copy)]
pub(crate) struct At<L> {
    first: usize,
    lanes: PhantomData<L>,
}

/// The positions that between them cover a block.
#[inline(always)]
pub(crate) fn each_at<L: Lanes>() -> impl Iterator<Item = At<L>> {
    (0..BLOCK / L::WIDTH).map(|index| At { first: index * L::WIDTH, lanes: PhantomData })
}

/// The positions that cover the first `len` lanes of a block.
#[inline(always)]
pub(crate) fn each_at_up_to<L: Lanes>(len: usize) -> impl Iterator<Item = At<L>> {
    each_at().take(if L::WIDTH == 1 { len } else { 1 })
}

impl At<f32> {
    /// The first lane, for code that handles one entity.
    pub const FIRST: Self = Self { first: 0, lanes: PhantomData };
}

impl<L: Lanes> At<L> {
    /// Looks up four numbers for each lane, from the row of `table` that `index` names.
    ///
    /// Loading rows and transposing them beats the CPU's gather instructions.
    #[inline(always)]
    pub fn gather<T>(self, index: &Column, table: &[T], pick: impl Fn(&T) -> [f32; 4]) -> [L; 4] {
        L::from_rows(
            #[inline(always)]
            |lane| pick(&table[index.0[self.first + lane] as usize]),
        )
    }

    /// As [`Self::gather`], for indices that rise until the last is repeated. They are often
    /// consecutive, and then one check and one address serve all.
    #[inline(always)]
    pub fn gather_rising<T>(
        self,
        index: &Column,
        table: &[T],
        pick: impl Fn(&T) -> [f32; 4],
    ) -> [L; 4] {
        match index.run().and_then(|first| table.get(first..)?.first_chunk::<BLOCK>()) {
            Some(run) => self.gather_with(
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
        match index.run().and_then(|first| table.get_mut(first..)?.first_chunk_mut::<BLOCK>()) {
            Some(run) => L::to_rows(
                values,
                #[inline(always)]
                |lane, row| put(&mut run[self.first + lane], row),
            ),
            None => self.scatter(index, table, values, put),
        }
    }

    /// Four numbers for each lane, from its place in the block.
    #[inline(always)]
    pub fn gather_with(self, row: impl Fn(usize) -> [f32; 4]) -> [L; 4] {
        L::from_rows(
            #[inline(always)]
            |lane| row(self.first + lane),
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
            |lane, row| put(&mut table[index.0[self.first + lane] as usize], row),
        );
    }

    /// A column that holds the value in these lanes, for plain code to read or for a look-up.
    #[inline(always)]
    pub fn spill(self, value: L) -> Column {
        let mut column = Column::default();
        column.set(self, value);
        column
    }

    /// As [`Self::gather`], for rows that a whole block often shares.
    #[inline(always)]
    pub fn look_up<T>(self, index: &Column, table: &[T], pick: impl Fn(&T) -> [f32; 4]) -> [L; 4] {
        if L::is_uniform(index) {
            let [a, b, c, d] = pick(&table[index.0[0] as usize]);
            return [L::splat(a), L::splat(b), L::splat(c), L::splat(d)];
        }
        self.gather(index, table, pick)
    }

    /// The lanes whose words have any of these bits.
    #[inline(always)]
    pub fn flagged(self, words: &Column, bits: u32) -> L::Mask {
        let flags = L::from_counts(
            #[inline(always)]
            |lane| i32::from(words.0[self.first + lane] & bits != 0),
        );
        flags.is_gt(L::zero())
    }

    /// The mask as one bit for each entity of the block.
    #[inline(always)]
    pub fn bits(self, mask: L::Mask) -> u8 {
        mask.bits() << self.first
    }
}

impl Column {
    /// The first of a block of rising indices, if they are consecutive.
    #[inline(always)]
    fn run(&self) -> Option<usize> {
        let [first, .., next_to_last, last] = self.0;
        (next_to_last == first + 6 && last == first + 7).then_some(first as usize)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        f32::from_bits(self.0[lane])
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, at: At<L>) -> L {
        L::load(self, at.first)
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, value: L) {
        value.store(self, at.first);
    }
}

impl Column2 {
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, value: V2<L>) {
        self.x.set(at, value.x);
        self.y.set(at, value.y);
    }
}

impl Column3 {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, at: At<L>) -> V3<L> {
        V3::new(self.x.get(at), self.y.get(at), self.z.get(at))
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, value: V3<L>) {
        self.x.set(at, value.x);
        self.y.set(at, value.y);
        self.z.set(at, value.z);
    }
}

impl FrameColumns {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, at: At<L>) -> Frame<L> {
        Frame { forward: self.forward.get(at), up: self.up.get(at) }
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, value: Frame<L>) {
        self.forward.set(at, value.forward);
        self.up.set(at, value.up);
    }
}
