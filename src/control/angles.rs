//! Trigonometry for controllers. The standard library's gives different bits on different machines.

use glam::Vec2;

use crate::lanes::{DefaultFloatMode, V2, atan2};

/// The unit vector at this many degrees counter-clockwise from +X, the same on every machine.
///
/// ```
/// assert!(enfilade::direction_at(90.0).abs_diff_eq(enfilade::Vec2::Y, 1.0e-6));
/// ```
#[inline]
pub fn direction_at(degrees: f32) -> Vec2 {
    DefaultFloatMode::run(|| V2::from_angle(degrees % 360.0 / 360.0).into())
}

/// The degrees from +X to a vector, from -180 to 180 counter-clockwise, the same on every machine.
///
/// ```
/// assert!((enfilade::angle_of(enfilade::vec2(-2.0, 2.0)) - 135.0).abs() < 1.0e-3);
/// ```
#[inline]
pub fn angle_of(direction: Vec2) -> f32 {
    DefaultFloatMode::run(|| atan2(direction.y, direction.x) * 360.0)
}

/// As [`direction_at`], for an angle in whole turns, such as a random fraction.
#[inline]
pub fn direction_at_turns(turns: f32) -> Vec2 {
    DefaultFloatMode::run(|| V2::from_angle(turns % 1.0).into())
}
