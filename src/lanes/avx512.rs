//! The sixteen-lane back end for x86-64 CPUs with AVX-512, chosen at run time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Neg, Not};

use bytemuck::cast;

use super::avx2::{self, Avx2};
use super::packing::for_each_column;
use super::traits::{BLOCK, Column, Ints, Lanes, Mask, operator};

/// Proof that this CPU has the parts of AVX-512 that all but the Xeon Phi do, and AVX2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detected(());

impl Detected {
    pub fn new() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        avx2::Detected::new().filter(|_| has_all).map(|_| Self(()))
    }
}

/// Sixteen numbers.
///
/// Only [`kernel!`](super::kernel) may name this type, and it asks for a [`Detected`] first.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(__m512);

#[derive(Clone, Copy)]
pub(crate) struct Avx512Ints(__m512i);

#[derive(Clone, Copy)]
pub(crate) struct Avx512Mask(__mmask16);

/// Runs intrinsics that touch no memory.
macro_rules! avx {
    ($intrinsics:expr) => {
        // SAFETY: they need only AVX-512, and code over `Avx512` runs only once that is `Detected`.
        unsafe { $intrinsics }
    };
}

operator!(Avx512 and f32, Add::add, |a, b| avx!(_mm512_add_ps(a, b)));
operator!(Avx512 and f32, Sub::sub, |a, b| avx!(_mm512_sub_ps(a, b)));
operator!(Avx512 and f32, Mul::mul, |a, b| avx!(_mm512_mul_ps(a, b)));
operator!(Avx512, Div::div, |a, b| avx!(_mm512_div_ps(a, b)));
operator!(Avx512Ints, BitAnd::bitand, |a, b| avx!(_mm512_and_si512(a, b)));
operator!(Avx512Ints, BitOr::bitor, |a, b| avx!(_mm512_or_si512(a, b)));
operator!(Avx512Ints, BitXor::bitxor, |a, b| avx!(_mm512_xor_si512(a, b)));
operator!(Avx512Mask, BitAnd::bitand, |a, b| a & b);
operator!(Avx512Mask, BitOr::bitor, |a, b| a | b);

const SIGN: __m512 = bytemuck::must_cast([-0.0_f32; BLOCK]);

impl Neg for Avx512 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx!(_mm512_xor_ps(self.0, SIGN)))
    }
}

impl Not for Avx512Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl Lanes for Avx512 {
    type Mask = Avx512Mask;
    type Ints = Avx512Ints;
    type Narrow = Avx2;
    const WIDTH: usize = BLOCK;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx!(_mm512_set1_ps(value)))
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
        // Lanes n, n + 4, n + 8 and n + 12 share a register, so that all quarters transpose at once.
        transpose_quarters([
            join([row(0), row(4), row(8), row(12)]),
            join([row(1), row(5), row(9), row(13)]),
            join([row(2), row(6), row(10), row(14)]),
            join([row(3), row(7), row(11), row(15)]),
        ])
    }

    #[inline(always)]
    fn to_rows(values: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
        let [a, b, c, d] = transpose_quarters(values);
        let [a, b, c, d]: [[[f32; 4]; 4]; 4] = [cast(a.0), cast(b.0), cast(c.0), cast(d.0)];
        for quarter in 0..4 {
            put(4 * quarter, a[quarter]);
            put(4 * quarter + 1, b[quarter]);
            put(4 * quarter + 2, c[quarter]);
            put(4 * quarter + 3, d[quarter]);
        }
    }

    #[inline(always)]
    fn from_counts(of: impl Fn(usize) -> i32) -> Self {
        let low = [of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)];
        let high = [of(8), of(9), of(10), of(11), of(12), of(13), of(14), of(15)];
        Avx512Ints(cast([low, high])).to_float()
    }

    #[inline(always)]
    fn whole(self) -> (Self, Avx512Ints) {
        let whole = Avx512Ints(avx!(_mm512_cvttps_epi32(self.0)));
        (whole.to_float(), whole)
    }

    #[inline(always)]
    fn to_bits(self) -> Avx512Ints {
        Avx512Ints(cast(self.0))
    }

    #[inline(always)]
    fn from_bits(bits: Avx512Ints) -> Self {
        Self(cast(bits.0))
    }

    /// Packing and spreading the lanes' numbers once leaves one permutation for each column.
    #[inline(always)]
    fn move_lanes<const N: usize>(parts: [&[Column]; N], from: u16, block: &mut [Column], to: u16) {
        let sources = avx!({
            let first = _mm512_set1_epi32(from.trailing_zeros() as i32);
            _mm512_maskz_expand_epi32(
                to,
                _mm512_mask_compress_epi32(first, from, cast(Column::LANES)),
            )
        });
        for_each_column(
            parts,
            block,
            #[inline(always)]
            |source, target| {
                *target = cast(avx!(_mm512_mask_permutexvar_ps(
                    cast(*target),
                    to,
                    sources,
                    cast(*source)
                )));
            },
        );
    }

    #[inline(always)]
    fn pack(self, wanted: Avx512Mask, to: &mut [u32; BLOCK]) {
        let sources =
            avx!(_mm512_mask_compress_epi32(cast(Column::LANES), wanted.0, cast(Column::LANES)));
        *to = cast(avx!(_mm512_permutexvar_ps(sources, self.0)));
    }

    #[inline(always)]
    fn spread(from: &[u32; BLOCK], wanted: Avx512Mask) -> Self {
        let sources =
            avx!(_mm512_mask_expand_epi32(cast(Column::LANES), wanted.0, cast(Column::LANES)));
        Self(avx!(_mm512_permutexvar_ps(sources, cast(*from))))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx!(_mm512_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx!(_mm512_andnot_ps(SIGN, self.0)))
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self(avx!(_mm512_xor_ps(self.0, _mm512_and_ps(sign.0, SIGN))))
    }

    #[inline(always)]
    fn is_lt(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx!(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn is_le(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx!(_mm512_cmp_ps_mask::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(avx!(_mm512_min_ps(self.0, limit.0)))
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(avx!(_mm512_max_ps(self.0, limit.0)))
    }
}

#[inline(always)]
fn join(rows: [[f32; 4]; 4]) -> Avx512 {
    let [a, b, c, d]: [__m128; 4] = cast(rows);
    Avx512(avx!({
        let half = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(a), b);
        _mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(half, c), d)
    }))
}

/// Transposes the four first quarters, the four second quarters, and so on.
#[inline(always)]
fn transpose_quarters([Avx512(a), Avx512(b), Avx512(c), Avx512(d)]: [Avx512; 4]) -> [Avx512; 4] {
    avx!({
        let (ab_low, ab_high) = (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm512_unpacklo_ps(c, d), _mm512_unpackhi_ps(c, d));
        [
            Avx512(_mm512_shuffle_ps::<0x44>(ab_low, cd_low)),
            Avx512(_mm512_shuffle_ps::<0xee>(ab_low, cd_low)),
            Avx512(_mm512_shuffle_ps::<0x44>(ab_high, cd_high)),
            Avx512(_mm512_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    })
}

impl Mask<Avx512> for Avx512Mask {
    #[inline(always)]
    fn select(self, yes: Avx512, no: Avx512) -> Avx512 {
        Avx512(avx!(_mm512_mask_blend_ps(self.0, no.0, yes.0)))
    }

    #[inline(always)]
    fn bits(self) -> u16 {
        self.0
    }
}

impl Ints<Avx512> for Avx512Ints {
    #[inline(always)]
    fn repeat(value: u32) -> Self {
        Self(avx!(_mm512_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(avx!(_mm512_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn wrapping_mul(self, other: Self) -> Self {
        Self(avx!(_mm512_mullo_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(avx!(_mm512_sllv_epi32(self.0, Self::repeat(bits).0)))
    }

    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(avx!(_mm512_srlv_epi32(self.0, Self::repeat(bits).0)))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(avx!(_mm512_min_epu32(self.0, other.0)))
    }

    #[inline(always)]
    fn is_eq(self, other: Self) -> Avx512Mask {
        Avx512Mask(avx!(_mm512_cmpeq_epi32_mask(self.0, other.0)))
    }

    #[inline(always)]
    fn to_float(self) -> Avx512 {
        Avx512(avx!(_mm512_cvtepi32_ps(self.0)))
    }
}
