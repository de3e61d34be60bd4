//! The eight-lane back end that any CPU runs: SSE2, NEON or wasm, as `wide` was compiled.
//!
//! Tests also have it with sixteen lanes, so that a machine without AVX-512 checks that width.

use std::ops::{Neg, Not};

use bytemuck::{cast, must_cast_mut, must_cast_ref};
use wide::{f32x4, f32x8, i32x8, u32x8};
#[cfg(test)]
use wide::{f32x16, i32x16, u32x16};

use super::packing::copy_lanes;
use super::traits::{BLOCK, Column, Ints, Lanes, Mask, operator};

macro_rules! back_end {
    ($name:ident, $ints:ident: $width:literal lanes of $f32:ident, $i32:ident, $u32:ident) => {
        /// Numbers, or truth values as all-ones and all-zeros.
        #[derive(Clone, Copy)]
        pub(crate) struct $name($f32);

        #[derive(Clone, Copy)]
        pub(crate) struct $ints($u32);

        operator!($name and f32, Add::add, |a, b| a + b);
        operator!($name and f32, Sub::sub, |a, b| a - b);
        operator!($name and f32, Mul::mul, |a, b| a * b);
        operator!($name, Div::div, |a, b| a / b);
        operator!($name, BitAnd::bitand, |a, b| a & b);
        operator!($name, BitOr::bitor, |a, b| a | b);
        operator!($ints, BitAnd::bitand, |a, b| a & b);
        operator!($ints, BitOr::bitor, |a, b| a | b);
        operator!($ints, BitXor::bitxor, |a, b| a ^ b);

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(self.0 ^ $f32::splat(-0.0))
            }
        }

        impl Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                Self(!self.0)
            }
        }

        impl Lanes for $name {
            type Mask = Self;
            type Ints = $ints;
            type Narrow = Portable;
            const WIDTH: usize = $width;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                Self($f32::splat(value))
            }

            #[inline(always)]
            fn load(column: &Column, first: usize) -> Self {
                Self(must_cast_ref::<_, [$f32; BLOCK / $width]>(column)[first / $width])
            }

            #[inline(always)]
            fn store(self, column: &mut Column, first: usize) {
                must_cast_mut::<_, [$f32; BLOCK / $width]>(column)[first / $width] = self.0;
            }

            #[inline(always)]
            fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
                let mut values = [[f32x4::ZERO; $width / 4]; 4];
                for (quad, first) in (0..$width).step_by(4).enumerate() {
                    let rows = [row(first), row(first + 1), row(first + 2), row(first + 3)];
                    for (value, part) in values.iter_mut().zip(f32x4::transpose(cast(rows))) {
                        value[quad] = part;
                    }
                }
                let [a, b, c, d] = values;
                [Self(cast(a)), Self(cast(b)), Self(cast(c)), Self(cast(d))]
            }

            #[inline(always)]
            fn to_rows([a, b, c, d]: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
                let [a, b, c, d]: [[f32x4; $width / 4]; 4] = cast([a.0, b.0, c.0, d.0]);
                for quad in 0..$width / 4 {
                    let rows = f32x4::transpose([a[quad], b[quad], c[quad], d[quad]]);
                    for (lane, row) in rows.into_iter().enumerate() {
                        put(4 * quad + lane, cast(row));
                    }
                }
            }

            #[inline(always)]
            fn from_counts(of: impl Fn(usize) -> i32) -> Self {
                Self($i32::from_array(std::array::from_fn(of)).round_float())
            }

            #[inline(always)]
            fn whole(self) -> (Self, $ints) {
                let whole = self.0.trunc_int();
                (Self(whole.round_float()), $ints(cast(whole)))
            }

            #[inline(always)]
            fn to_bits(self) -> $ints {
                $ints(cast(self.0))
            }

            #[inline(always)]
            fn from_bits(bits: $ints) -> Self {
                Self(cast(bits.0))
            }

            #[inline(always)]
            fn move_lanes<const N: usize>(
                parts: [&[Column]; N],
                from: u16,
                block: &mut [Column],
                to: u16,
            ) {
                copy_lanes(parts, from, block, to);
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
                Self(self.0 ^ (sign.0 & $f32::splat(-0.0)))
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

        impl Mask<$name> for $name {
            #[inline(always)]
            fn select(self, yes: Self, no: Self) -> Self {
                Self(self.0.select(yes.0, no.0))
            }

            #[inline(always)]
            fn bits(self) -> u16 {
                self.0.to_bitmask() as u16
            }
        }

        impl Ints<$name> for $ints {
            #[inline(always)]
            fn repeat(value: u32) -> Self {
                Self($u32::splat(value))
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }

            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self {
                Self(self.0 * other.0)
            }

            #[inline(always)]
            fn shifted_left(self, bits: u32) -> Self {
                Self(self.0 << bits)
            }

            #[inline(always)]
            fn shifted_right(self, bits: u32) -> Self {
                Self(self.0 >> bits)
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            #[inline(always)]
            fn is_eq(self, other: Self) -> $name {
                $name(cast(self.0.simd_eq(other.0)))
            }

            #[inline(always)]
            fn to_float(self) -> $name {
                $name(cast::<_, $i32>(self.0).round_float())
            }
        }
    };
}

back_end!(Portable, PortableInts: 8 lanes of f32x8, i32x8, u32x8);
#[cfg(test)]
back_end!(Portable16, Portable16Ints: 16 lanes of f32x16, i32x16, u32x16);
