//! Trigonometry for controllers. The standard library's gives different bits on different machines.

use std::hint::black_box;

use glam::Vec2;

use crate::lanes::{DefaultFloatMode, V2, atan2};

/// The unit vector at this many degrees counter-clockwise from +X, the same on every machine.
///
/// ```
/// assert!(enfilade::direction_at(90.0).abs_diff_eq(enfilade::Vec2::Y, 1.0e-6));
/// ```
#[inline]
pub fn direction_at(degrees: f32) -> Vec2 {
    in_default_mode(degrees, |degrees| V2::from_angle(degrees % 360.0 / 360.0).into())
}

/// The degrees from +X to a vector, from -180 to 180 counter-clockwise, the same on every machine.
///
/// ```
/// assert!((enfilade::angle_of(enfilade::vec2(-2.0, 2.0)) - 135.0).abs() < 1.0e-3);
/// ```
#[inline]
pub fn angle_of(direction: Vec2) -> f32 {
    in_default_mode(direction, |Vec2 { x, y }| atan2(y, x) * 360.0)
}

/// As [`direction_at`], for an angle in whole turns, such as a random fraction.
#[inline]
pub fn direction_at_turns(turns: f32) -> Vec2 {
    in_default_mode(turns, |turns| V2::from_angle(turns % 1.0).into())
}

/// The compiler does not know that arithmetic depends on the mode, and could move it out from under
/// the guard if the values did not pass through `black_box`.
#[inline(always)]
fn in_default_mode<T, U>(input: T, work: impl FnOnce(T) -> U) -> U {
    let _mode = DefaultFloatMode::enter();
    black_box(work(black_box(input)))
}
