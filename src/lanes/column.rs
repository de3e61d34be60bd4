//! The storage that lanes load from: one field of a block of entities.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::{BLOCK, Column, Frame, Ints, Lanes, Mask, V2, V3};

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

/// Which lanes of a block a kernel is working on: all of them, half, or one on the scalar back end.
#[derive(Clone, Copy)]
pub(crate) struct At<L> {
    first: usize,
    lanes: PhantomData<L>,
}

/// The positions that between them cover a block.
#[inline(always)]
pub(crate) fn each_at<L: Lanes>() -> impl Iterator<Item = At<L>> {
    each_at_up_to(BLOCK)
}

/// The positions that cover the first `len` lanes of a block, of which there is at least one.
#[inline(always)]
pub(crate) fn each_at_up_to<L: Lanes>(len: usize) -> impl Iterator<Item = At<L>> {
    let count = if L::WIDTH == BLOCK { 1 } else { len.min(BLOCK).div_ceil(L::WIDTH) };
    (0..count).map(|index| At::covering(index * L::WIDTH))
}

impl At<f32> {
    /// The first lane, for code that handles one entity.
    pub const FIRST: Self = Self { first: 0, lanes: PhantomData };
}

impl<L: Lanes> At<L> {
    /// The position that includes a lane.
    #[inline(always)]
    pub fn covering(lane: usize) -> Self {
        Self { first: lane, lanes: PhantomData }
    }

    /// Its first lane. The mask also tells the compiler that no index from it is out of bounds.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.first & (BLOCK - L::WIDTH)
    }

    /// A column that holds the value in these lanes, for plain code to read or for a look-up.
    #[inline(always)]
    pub fn spill(self, value: L) -> Column {
        let mut column = Column::default();
        column.set(self, value);
        column
    }

    /// The lanes whose words have any of these bits.
    #[inline(always)]
    pub fn flagged(self, words: &Column, bits: u32) -> L::Mask {
        words.ints(self).has(bits)
    }

    /// The mask as one bit for each entity of the block.
    #[inline(always)]
    pub fn bits(self, mask: L::Mask) -> u16 {
        mask.bits() << self.first()
    }

    /// The reverse of [`Self::bits`].
    #[inline(always)]
    pub fn mask(self, bits: u16) -> L::Mask {
        const EACH: Column = {
            let (mut each, mut lane) = ([0; BLOCK], 0);
            while lane < BLOCK {
                each[lane] = 1 << lane;
                lane += 1;
            }
            Column(each)
        };
        self.flagged(&EACH, bits.into())
    }

    /// The lanes that are among the block's first `len`.
    #[inline(always)]
    pub fn below(self, len: usize) -> L::Mask {
        Column::LANES.ints(self).to_float().is_lt(L::splat(len as f32))
    }
}

impl Column {
    /// Each lane's number.
    pub const LANES: Self = Self([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

    #[inline(always)]
    pub fn ints<L: Lanes>(&self, at: At<L>) -> L::Ints {
        self.get(at).to_bits()
    }

    #[inline(always)]
    pub fn set_ints<L: Lanes>(&mut self, at: At<L>, value: L::Ints) {
        self.set(at, L::from_bits(value));
    }

    /// Leaves the other lanes as they are.
    #[inline(always)]
    pub fn set_where<L: Lanes>(&mut self, at: At<L>, lanes: L::Mask, value: L) {
        self.set(at, lanes.select(value, self.get(at)));
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        f32::from_bits(self.0[lane])
    }

    #[inline(always)]
    pub fn get<L: Lanes>(&self, at: At<L>) -> L {
        L::load(self, at.first())
    }

    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, value: L) {
        value.store(self, at.first());
    }
}

impl Column2 {
    #[inline(always)]
    pub fn get<L: Lanes>(&self, at: At<L>) -> V2<L> {
        V2::new(self.x.get(at), self.y.get(at))
    }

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
