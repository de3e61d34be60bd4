//! Boxes along the world's axes.

use wide::f32x4;

use crate::lanes::{Lanes, V3};

/// All that is from one corner to another, with its faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub low: V3,
    pub high: V3,
}

impl Aabb {
    #[inline]
    pub fn around(centre: V3, half: V3) -> Self {
        Self { low: centre - half, high: centre + half }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let each = |a: V3, b: V3, pick: fn(f32, f32) -> f32| {
            V3::new(pick(a.x, b.x), pick(a.y, b.y), pick(a.z, b.z))
        };
        Self {
            low: each(self.low, other.low, f32::at_most),
            high: each(self.high, other.high, f32::at_least),
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        // Six comparisons of plain numbers become as many branches, which cannot be predicted.
        let row = |V3 { x, y, z }: V3| f32x4::from_array([x, y, z, z]);
        (row(self.low).simd_le(row(other.high)) & row(other.low).simd_le(row(self.high))).all()
    }
}

/// More than rounding can move a point that is worked out from numbers of this size.
#[inline]
pub(super) fn rounding_error(size: V3) -> f32 {
    (size.x.abs() + size.y.abs() + size.z.abs() + 1.0) * 16.0 * f32::EPSILON
}
