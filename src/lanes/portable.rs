//! The eight-lane back end that any CPU runs: SSE2, NEON or wasm, as `wide` was compiled.

use std::ops::{Neg, Not};

use bytemuck::cast;
use wide::{f32x4, f32x8, i32x8, u32x8};

use super::traits::{BLOCK, Column, Lanes, Mask, operator};

/// Eight numbers, or eight truth values as all-ones and all-zeros.
#[derive(Clone, Copy)]
pub(crate) struct Portable(f32x8);

operator!(Portable and f32, Add::add, |a, b| a + b);
operator!(Portable and f32, Sub::sub, |a, b| a - b);
operator!(Portable and f32, Mul::mul, |a, b| a * b);
operator!(Portable, Div::div, |a, b| a / b);
operator!(Portable, BitAnd::bitand, |a, b| a & b);
operator!(Portable, BitOr::bitor, |a, b| a | b);

impl Neg for Portable {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0 ^ f32x8::splat(-0.0))
    }
}

impl Not for Portable {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Lanes for Portable {
    type Mask = Self;
    const WIDTH: usize = BLOCK;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(f32x8::splat(value))
    }

    #[inline(always)]
    fn load(column: &Column, _: usize) -> Self {
        Self(cast(*column))
    }

    #[inline(always)]
    fn store(self, column: &mut Column, _: usize) {
        *column = cast(self.0);
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let low = f32x4::transpose(cast([row(0), row(1), row(2), row(3)]));
        let high = f32x4::transpose(cast([row(4), row(5), row(6), row(7)]));
        [
            Self(cast([low[0], high[0]])),
            Self(cast([low[1], high[1]])),
            Self(cast([low[2], high[2]])),
            Self(cast([low[3], high[3]])),
        ]
    }

    #[inline(always)]
    fn to_rows(values: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
        let [a, b, c, d]: [[f32x4; 2]; 4] =
            cast([values[0].0, values[1].0, values[2].0, values[3].0]);
        let low = f32x4::transpose([a[0], b[0], c[0], d[0]]);
        let high = f32x4::transpose([a[1], b[1], c[1], d[1]]);
        let rows: [[f32; 4]; BLOCK] = cast([low, high]);
        for (lane, row) in rows.into_iter().enumerate() {
            put(lane, row);
        }
    }

    #[inline(always)]
    fn from_counts(of: impl Fn(usize) -> i32) -> Self {
        Self(
            i32x8::from_array([of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)])
                .round_float(),
        )
    }

    #[inline(always)]
    fn is_uniform(column: &Column) -> bool {
        cast::<_, u32x8>(*column).simd_eq(u32x8::splat(column.0[0])).all()
    }

    #[inline(always)]
    fn whole(self) -> (Self, [u32; BLOCK]) {
        let whole = self.0.trunc_int();
        (Self(whole.round_float()), cast(whole))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self(self.0 ^ (sign.0 & f32x8::splat(-0.0)))
    }

    #[inline(always)]
    fn is_lt(self, other: Self) -> Self {
        Self(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn is_le(self, other: Self) -> Self {
        Self(self.0.simd_le(other.0))
    }

    // SSE's minimum and maximum break ties as `Lanes` asks, in one instruction. NEON's do not.
    #[cfg(target_feature = "sse2")]
    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(self.0.fast_min(limit.0))
    }

    #[cfg(target_feature = "sse2")]
    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(self.0.fast_max(limit.0))
    }
}

impl Mask<Portable> for Portable {
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(self.0.select(yes.0, no.0))
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        self.0.to_bitmask() as u8
    }
}
