//! Clamping by comparison. The standard `min` and `max` may give either zero on a tie.

use glam::Vec3;

use crate::limits::COORDINATE;

#[inline(always)]
pub(crate) fn at_most(value: f32, limit: f32) -> f32 {
    if value < limit { value } else { limit }
}

#[inline(always)]
pub(crate) fn at_least(value: f32, limit: f32) -> f32 {
    if value > limit { value } else { limit }
}

/// The nearest point that a world accepts. Rounding, drift or a launch distance can pass the limit.
#[inline]
pub(crate) fn within_limits(point: Vec3) -> Vec3 {
    point.map(|coordinate| at_most(at_least(coordinate, -COORDINATE), COORDINATE))
}
