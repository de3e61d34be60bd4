//! The eight-lane back end for x86-64 CPUs with AVX2, chosen at run time.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::{Neg, Not};

use bytemuck::{cast, must_cast_mut, must_cast_ref};

use super::packing::{copy_lanes, for_each_column, lanes_of};
use super::traits::{BLOCK, Column, Ints, Lanes, Mask, operator};

/// Proof that this CPU has AVX2, and the instructions for bits that came with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detected(());

impl Detected {
    pub fn new() -> Option<Self> {
        let has_bits = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") && has_bits)
            .then_some(Self(()))
    }
}

/// Eight numbers, or eight truth values as all-ones and all-zeros.
///
/// Only [`kernel!`](super::kernel) may name this type, and it asks for a [`Detected`] first.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(__m256);

#[derive(Clone, Copy)]
pub(crate) struct Avx2Ints(__m256i);

/// Runs code whose only need is the instructions.
macro_rules! avx {
    ($intrinsics:expr) => {
        // SAFETY: they need only AVX2, and code over `Avx2` runs only once that is `Detected`.
        unsafe { $intrinsics }
    };
}

operator!(Avx2 and f32, Add::add, |a, b| avx!(_mm256_add_ps(a, b)));
operator!(Avx2 and f32, Sub::sub, |a, b| avx!(_mm256_sub_ps(a, b)));
operator!(Avx2 and f32, Mul::mul, |a, b| avx!(_mm256_mul_ps(a, b)));
operator!(Avx2, Div::div, |a, b| avx!(_mm256_div_ps(a, b)));
operator!(Avx2, BitAnd::bitand, |a, b| avx!(_mm256_and_ps(a, b)));
operator!(Avx2, BitOr::bitor, |a, b| avx!(_mm256_or_ps(a, b)));
operator!(Avx2Ints, BitAnd::bitand, |a, b| avx!(_mm256_and_si256(a, b)));
operator!(Avx2Ints, BitOr::bitor, |a, b| avx!(_mm256_or_si256(a, b)));
operator!(Avx2Ints, BitXor::bitxor, |a, b| avx!(_mm256_xor_si256(a, b)));

const SIGN: __m256 = bytemuck::must_cast([-0.0_f32; 8]);
const TRUE: __m256 = bytemuck::must_cast([u32::MAX; 8]);

impl Neg for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, SIGN)))
    }
}

impl Not for Avx2 {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, TRUE)))
    }
}

impl Lanes for Avx2 {
    type Mask = Self;
    type Ints = Avx2Ints;
    type Narrow = Self;
    const WIDTH: usize = 8;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx!(_mm256_set1_ps(value)))
    }

    #[inline(always)]
    fn load(column: &Column, first: usize) -> Self {
        Self(must_cast_ref::<_, [__m256; 2]>(column)[first / 8])
    }

    #[inline(always)]
    fn store(self, column: &mut Column, first: usize) {
        must_cast_mut::<_, [__m256; 2]>(column)[first / 8] = self.0;
    }

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let rows: [__m128; 8] =
            cast([row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]);
        // Lanes n and n + 4 share a register, so that both halves transpose at once.
        transpose_halves(avx!([
            Self(_mm256_set_m128(rows[4], rows[0])),
            Self(_mm256_set_m128(rows[5], rows[1])),
            Self(_mm256_set_m128(rows[6], rows[2])),
            Self(_mm256_set_m128(rows[7], rows[3])),
        ]))
    }

    #[inline(always)]
    fn to_rows(values: [Self; 4], mut put: impl FnMut(usize, [f32; 4])) {
        let [a, b, c, d] = transpose_halves(values);
        let [a, b, c, d]: [[[f32; 4]; 2]; 4] = [cast(a.0), cast(b.0), cast(c.0), cast(d.0)];
        put(0, a[0]);
        put(1, b[0]);
        put(2, c[0]);
        put(3, d[0]);
        put(4, a[1]);
        put(5, b[1]);
        put(6, c[1]);
        put(7, d[1]);
    }

    #[inline(always)]
    fn from_counts(of: impl Fn(usize) -> i32) -> Self {
        let counts = cast([of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)]);
        Self(avx!(_mm256_cvtepi32_ps(counts)))
    }

    #[inline(always)]
    fn whole(self) -> (Self, Avx2Ints) {
        let whole = Avx2Ints(avx!(_mm256_cvttps_epi32(self.0)));
        (whole.to_float(), whole)
    }

    #[inline(always)]
    fn to_bits(self) -> Avx2Ints {
        Avx2Ints(cast(self.0))
    }

    #[inline(always)]
    fn from_bits(bits: Avx2Ints) -> Self {
        Self(cast(bits.0))
    }

    #[inline(always)]
    fn move_lanes<const N: usize>(parts: [&[Column]; N], from: u16, block: &mut [Column], to: u16) {
        // A few lanes are quicker to copy.
        if from.count_ones() <= 3 {
            copy_lanes(parts, from, block, to);
        } else {
            avx!(permute_lanes(parts, from, block, to));
        }
    }

    #[inline(always)]
    fn pack(self, wanted: Self, to: &mut [u32; BLOCK]) {
        must_cast_mut::<_, [[u32; 8]; 2]>(to)[0] =
            cast(permuted(self, PACKINGS[usize::from(wanted.bits() as u8)][0]).0);
    }

    #[inline(always)]
    fn spread(from: &[u32; BLOCK], wanted: Self) -> Self {
        let packed = Self(cast(must_cast_ref::<_, [[u32; 8]; 2]>(from)[0]));
        permuted(packed, PACKINGS[usize::from(wanted.bits() as u8)][1])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self(avx!(_mm256_andnot_ps(SIGN, self.0)))
    }

    #[inline(always)]
    fn times_sign_of(self, sign: Self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, _mm256_and_ps(sign.0, SIGN))))
    }

    #[inline(always)]
    fn is_lt(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn is_le(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn at_most(self, limit: Self) -> Self {
        Self(avx!(_mm256_min_ps(self.0, limit.0)))
    }

    #[inline(always)]
    fn at_least(self, limit: Self) -> Self {
        Self(avx!(_mm256_max_ps(self.0, limit.0)))
    }
}

/// Transposes the four low halves, and the four high halves.
#[inline(always)]
fn transpose_halves([Avx2(a), Avx2(b), Avx2(c), Avx2(d)]: [Avx2; 4]) -> [Avx2; 4] {
    avx!({
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            Avx2(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
            Avx2(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Avx2(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    })
}

impl Mask<Avx2> for Avx2 {
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        Self(avx!(_mm256_blendv_ps(no.0, yes.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u16 {
        avx!(_mm256_movemask_ps(self.0)) as u16
    }

    #[inline(always)]
    fn all(self) -> bool {
        self.bits() == 0xff
    }
}

impl Ints<Avx2> for Avx2Ints {
    #[inline(always)]
    fn repeat(value: u32) -> Self {
        Self(avx!(_mm256_set1_epi32(value as i32)))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(avx!(_mm256_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn wrapping_mul(self, other: Self) -> Self {
        Self(avx!(_mm256_mullo_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn shifted_left(self, bits: u32) -> Self {
        Self(avx!(_mm256_sllv_epi32(self.0, Self::repeat(bits).0)))
    }

    #[inline(always)]
    fn shifted_right(self, bits: u32) -> Self {
        Self(avx!(_mm256_srlv_epi32(self.0, Self::repeat(bits).0)))
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(avx!(_mm256_min_epu32(self.0, other.0)))
    }

    #[inline(always)]
    fn is_eq(self, other: Self) -> Avx2 {
        Avx2(cast(avx!(_mm256_cmpeq_epi32(self.0, other.0))))
    }

    #[inline(always)]
    fn to_float(self) -> Avx2 {
        Avx2(avx!(_mm256_cvtepi32_ps(self.0)))
    }
}

/// For each set of lanes, the permutations that pack them and spread them again.
static PACKINGS: [[u32; 2]; 256] = {
    let (mut table, mut index) = ([[0; 2]; 256], 0);
    while index < 256 * 8 {
        let (lanes, lane) = (index / 8, index as u32 % 8);
        if lanes >> lane & 1 == 1 {
            let rank = (lanes as u32 % (1 << lane)).count_ones();
            table[lanes][0] |= lane << (4 * rank);
            table[lanes][1] |= rank << (4 * lane);
        }
        index += 1;
    }
    table
};

/// `sources` has four bits for each lane: the number of its source.
#[inline(always)]
fn permuted(Avx2(values): Avx2, sources: u32) -> Avx2 {
    Avx2(avx!({
        let shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
        _mm256_permutevar8x32_ps(
            values,
            _mm256_srlv_epi32(_mm256_set1_epi32(sources as i32), shifts),
        )
    }))
}

/// AVX2 cannot pack, so each half of the block is permuted from both halves of the source. `pext` and `pdep` could
/// list the lanes' numbers with no loop, but they take hundreds of cycles on AMD's CPUs before Zen 3.
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[inline(never)]
fn permute_lanes<const N: usize>(parts: [&[Column]; N], from: u16, block: &mut [Column], to: u16) {
    const ONES: u64 = 0x1111_1111_1111_1111;
    let first = u64::from(from.trailing_zeros());
    // Four bits for each lane of the block: the number of its source.
    let mut sources = ONES * first;
    for (from, to) in lanes_of(from).zip(lanes_of(to)) {
        sources ^= (from as u64 ^ first) << (4 * to);
    }
    for half in [0, 8].into_iter().filter(|half| (to >> half) as u8 != 0) {
        let sources = _mm256_srlv_epi32(
            _mm256_set1_epi32((sources >> (4 * half)) as i32),
            _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28),
        );
        // A blend goes by the top bits.
        let is_high = Avx2(cast(_mm256_slli_epi32::<28>(sources)));
        let is_written = Avx2(cast(_mm256_sllv_epi32(
            _mm256_set1_epi32((to >> half).into()),
            _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24),
        )));
        for_each_column(parts, block, |source, target| {
            let moved =
                |first| Avx2(_mm256_permutevar8x32_ps(Avx2::load(source, first).0, sources));
            let moved = is_high.select(moved(8), moved(0));
            is_written.select(moved, Avx2::load(target, half)).store(target, half);
        });
    }
}
