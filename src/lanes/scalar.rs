//! The one-lane back end. Code that handles a single entity uses the same functions through it.

use super::packing::copy_lanes;
use super::{Column, Ints, Lanes, Mask};

impl Lanes for f32 {
    type Mask = bool;
    type Ints = u32;
    type Narrow = Self;
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn load(column: &Column, first: usize) -> Self {
        Self::from_bits(column.0[first])
    }

    #[inline(always)]
    fn store(self, column: &mut Column, first: usize) {
        column.0[first] = self.to_bits();
    }

    #[inline(always)]
    fn from_rows(row_of_lane: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        row_of_lane(0)
    }

    #[inline(always)]
    fn to_rows(values: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
        put(0, values);
    }

    #[inline(always)]
    fn from_counts(count_of_lane: impl Fn(usize) -> i32) -> Self {
        count_of_lane(0) as f32
    }

    #[inline(always)]
    fn whole(self) -> (Self, u32) {
        let whole = self as i32;
        (whole as f32, whole as u32)
    }

    #[inline(always)]
    fn to_bits(self) -> u32 {
        f32::to_bits(self)
    }

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        f32::from_bits(bits)
    }

    #[inline(always)]
    fn move_lanes<const N: usize>(parts: [&[Column]; N], from: u16, block: &mut [Column], to: u16) {
        copy_lanes(parts, from, block, to);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self::from_bits(self.to_bits() ^ (sign.to_bits() & 0x8000_0000))
    }

    #[inline(always)]
    fn is_lt(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn is_le(self, other: Self) -> bool {
        self <= other
    }
}

impl Ints<f32> for u32 {
    #[inline(always)]
    fn repeat(value: u32) -> Self {
        value
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u32::wrapping_add(self, other)
    }

    #[inline(always)]
    fn wrapping_mul(self, other: Self) -> Self {
        u32::wrapping_mul(self, other)
    }

    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn is_eq(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn to_float(self) -> f32 {
        self as f32
    }
}

impl Mask<f32> for bool {
    #[inline(always)]
    fn select(self, yes: f32, no: f32) -> f32 {
        if self { yes } else { no }
    }

    #[inline(always)]
    fn bits(self) -> u16 {
        u16::from(self)
    }
}
