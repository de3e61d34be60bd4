//! What a back end provides.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

use bytemuck::{Pod, Zeroable};

/// How many entities share a block of columns. A `u16` has a bit for each.
pub(crate) const BLOCK: usize = 16;

/// One 32-bit field, a number or an index, of each entity in a block. It fills a cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Column(pub [u32; BLOCK]);

/// One, eight or sixteen `f32`s, operated on side by side.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    type Mask: Mask<Self>;
    type Ints: Ints<Self>;
    /// The same instructions with at most eight lanes, for work that comes in short runs.
    type Narrow: Lanes;
    const WIDTH: usize;

    fn splat(value: f32) -> Self;
    fn load(column: &Column, first: usize) -> Self;
    fn store(self, column: &mut Column, first: usize);
    /// Transposes a row of four numbers for each lane into four lane values.
    fn from_rows(row_of_lane: impl Fn(usize) -> [f32; 4]) -> [Self; 4];
    /// The reverse of [`Self::from_rows`].
    fn to_rows(values: [Self; 4], put: impl FnMut(usize, [f32; 4]));
    /// A whole number, under 2^24, for each lane.
    fn from_counts(count_of_lane: impl Fn(usize) -> i32) -> Self;
    /// The whole part of each lane, which must be from 0 to 2^24, as a number and as an index.
    fn whole(self) -> (Self, Self::Ints);
    fn to_bits(self) -> Self::Ints;
    fn from_bits(bits: Self::Ints) -> Self;

    /// Copies the lanes `from` of some columns to the lanes `to` of a block, in order. The `parts` follow each
    /// other in the block. `to` has as many lanes, or else all, and then the rest get the first of `from`.
    fn move_lanes<const N: usize>(parts: [&[Column]; N], from: u16, block: &mut [Column], to: u16);

    /// Writes the `wanted` lanes side by side. What follows them means nothing.
    #[inline(always)]
    fn pack(self, wanted: Self::Mask, to: &mut [u32; BLOCK]) {
        let (mut column, mut next) = (Column::default(), 0);
        self.store(&mut column, 0);
        for lane in 0..Self::WIDTH {
            to[next % BLOCK] = column.0[lane];
            next += usize::from(wanted.bits() >> lane & 1);
        }
    }

    /// The reverse of [`Self::pack`]. The other lanes mean nothing.
    #[inline(always)]
    fn spread(from: &[u32; BLOCK], wanted: Self::Mask) -> Self {
        let (mut column, mut next) = (Column::default(), 0);
        for lane in 0..Self::WIDTH {
            column.0[lane] = from[next % BLOCK];
            next += usize::from(wanted.bits() >> lane & 1);
        }
        Self::load(&column, 0)
    }

    fn sqrt(self) -> Self;
    fn abs(self) -> Self;
    /// Negates the lanes in which `sign` has its sign bit set.
    fn times_sign_of(self, sign: Self) -> Self;
    fn is_lt(self, other: Self) -> Self::Mask;
    fn is_le(self, other: Self) -> Self::Mask;

    #[inline(always)]
    fn is_gt(self, other: Self) -> Self::Mask {
        other.is_lt(self)
    }

    #[inline(always)]
    fn is_ge(self, other: Self) -> Self::Mask {
        other.is_le(self)
    }

    /// The lesser of the two; `limit` on a tie between zeros, or for NaN.
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        self.is_lt(limit).select(self, limit)
    }

    /// The greater of the two; `limit` on a tie between zeros, or for NaN.
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        self.is_gt(limit).select(self, limit)
    }

    /// Clamps to `low..=high`. If they cross, `high` wins.
    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.at_least(low).at_most(high)
    }

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn first(self) -> f32 {
        let mut column = Column::default();
        self.store(&mut column, 0);
        column.lane(0)
    }

    #[inline(always)]
    fn no_lanes() -> Self::Mask {
        Self::one().is_lt(Self::zero())
    }

    /// Raises a divisor that may be 0 just enough to keep the quotient finite.
    #[inline(always)]
    fn nonzero(self) -> Self {
        self.at_least(Self::splat(1.0e-18))
    }
}

/// A `u32` for each lane.
pub(crate) trait Ints<L: Lanes>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    fn repeat(value: u32) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn shifted_left(self, bits: u32) -> Self;
    fn shifted_right(self, bits: u32) -> Self;
    fn lesser(self, other: Self) -> Self;
    fn is_eq(self, other: Self) -> L::Mask;
    /// Each must be under 2^24.
    fn to_float(self) -> L;

    #[inline(always)]
    fn plus(self, value: u32) -> Self {
        self.wrapping_add(Self::repeat(value))
    }

    #[inline(always)]
    fn times(self, value: u32) -> Self {
        self.wrapping_mul(Self::repeat(value))
    }

    /// The lanes that have any of these bits.
    #[inline(always)]
    fn has(self, bits: u32) -> L::Mask {
        !(self & Self::repeat(bits)).is_eq(Self::repeat(0))
    }
}

/// A truth value for each lane.
///
/// A kernel may skip work when `any` is false, but what it does otherwise must leave the other
/// lanes' bits alone: which missiles share a block is not part of the state.
pub(crate) trait Mask<L>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    fn select(self, yes: L, no: L) -> L;
    /// One bit for each lane, the first lane lowest.
    fn bits(self) -> u16;

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    fn all(self) -> bool {
        !(!self).any()
    }

    /// The lanes in which the two are the same.
    #[inline(always)]
    fn agrees(self, other: Self) -> Self {
        (self & other) | !(self | other)
    }

    #[inline(always)]
    fn select3<V: Select<L>>(self, yes: V, no: V) -> V {
        V::select(self, yes, no)
    }
}

/// A vector of lanes, which a mask chooses between component by component.
pub(crate) trait Select<L> {
    fn select(mask: impl Mask<L>, yes: Self, no: Self) -> Self;
}

/// Implements a binary operator for a back end's type, and optionally with a plain `f32` too.
macro_rules! operator {
    ($type:ident, $trait:ident::$method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($body)
            }
        }
    };
    ($type:ident and f32, $trait:ident::$method:ident, |$a:ident, $b:ident| $body:expr) => {
        operator!($type, $trait::$method, |$a, $b| $body);
        impl std::ops::$trait<f32> for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                std::ops::$trait::$method(self, Self::splat(other))
            }
        }
    };
}
pub(super) use operator;
