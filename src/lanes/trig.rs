//! Trigonometry from plain arithmetic, since the standard library's differs between platforms.
//!
//! Angles are in turns, which makes range reduction exact. The coefficients are minimax fits of
//! relative error.

use std::f32::consts::TAU;

use super::{Lanes, Mask};

const ARCTANGENT: [f32; 7] =
    [0.15915483, -0.053040795, 0.03164236, -0.021465523, 0.0133485, -0.00589079, 0.0012514911];

/// The same angle, from -0.5 to 0.5. It must be under 2^22 turns.
#[inline(always)]
pub(crate) fn wrap<L: Lanes>(angle: L) -> L {
    // Adding this leaves no bits for a fraction, so the sum is rounded to a whole number.
    const ROUNDER: f32 = 12_582_912.0;
    angle - (angle + ROUNDER - ROUNDER)
}

#[inline(always)]
pub(crate) fn sin<L: Lanes>(angle: L) -> L {
    let angle = wrap(angle);
    let size = angle.abs();
    sin_of_quarter(size.at_most(L::splat(0.5) - size)).times_sign_of(angle)
}

#[inline(always)]
pub(crate) fn cos<L: Lanes>(angle: L) -> L {
    sin_of_quarter(L::splat(0.25) - wrap(angle).abs())
}

#[inline(always)]
fn sin_of_quarter<L: Lanes>(angle: L) -> L {
    odd_polynomial(angle, [TAU, -41.34168, 81.602234, -76.57499, 39.710915])
}

/// The angle of the point (`x`, `y`), from -0.5 to 0.5; 0 at the origin.
#[inline(always)]
pub(crate) fn atan2<L: Lanes>(y: L, x: L) -> L {
    let (across, along) = (y.abs(), x.abs());
    let ratio = across.at_most(along) / across.at_least(along).nonzero();
    let eighth = odd_polynomial(ratio, ARCTANGENT);
    let quarter = across.is_gt(along).select(L::splat(0.25) - eighth, eighth);
    x.is_lt(L::zero()).select(L::splat(0.5) - quarter, quarter).times_sign_of(y)
}

/// The coefficients are those of x, x^3, x^5 and so on.
#[inline(always)]
fn odd_polynomial<L: Lanes, const N: usize>(x: L, coefficients: [f32; N]) -> L {
    let square = x * x;
    let mut sum = L::splat(coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum * square + coefficients[index];
    }
    sum * x
}
