//! Three-dimensional vectors of lanes.

use std::ops::{Add, Mul, Neg, Sub};

use super::traits::Select;
use super::{Lanes, Mask, V2};

/// A vector in each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct V3<L = f32> {
    pub x: L,
    pub y: L,
    pub z: L,
}

impl<L: Lanes> Select<L> for V3<L> {
    #[inline(always)]
    fn select(mask: impl Mask<L>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }
}

impl<L: Lanes> V3<L> {
    #[inline(always)]
    pub const fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(vector: V3) -> Self {
        Self::new(L::splat(vector.x), L::splat(vector.y), L::splat(vector.z))
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat(V3::default())
    }

    #[inline(always)]
    pub fn with_z(self, z: L) -> Self {
        Self { z, ..self }
    }

    /// The part in the ground plane.
    #[inline(always)]
    pub fn plane(self) -> V2<L> {
        V2::new(self.x, self.y)
    }

    #[inline(always)]
    pub fn flat(self) -> Self {
        self.with_z(L::zero())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length_squared(self) -> L {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> L {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn flat_length(self) -> L {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The unit vector along one that is known not to be near zero.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        self * (L::one() / self.length())
    }

    /// The unit vector along this one, or `fallback` where it is too short to have a direction.
    #[inline(always)]
    pub fn direction_or(self, fallback: Self) -> Self {
        let pointless = self.length_squared().is_lt(L::splat(1.0e-12));
        let direction = self.normalized();
        if pointless.any() { pointless.select3(fallback, direction) } else { direction }
    }

    /// What is left without the part along a unit vector.
    #[inline(always)]
    pub fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    #[inline(always)]
    pub fn lerp(self, to: Self, share: L) -> Self {
        self + (to - self) * share
    }
}

impl<L: Lanes> Add for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<L: Lanes> Sub for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<L: Lanes> Mul<L> for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<L: Lanes> Neg for V3<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl V3 {
    pub const X: Self = Self::new(1.0, 0.0, 0.0);
    pub const Z: Self = Self::new(0.0, 0.0, 1.0);

    /// This vector and one more number, as a row to gather.
    #[inline]
    pub fn row(self, last: f32) -> [f32; 4] {
        [self.x, self.y, self.z, last]
    }
}

impl From<glam::Vec3> for V3 {
    #[inline]
    fn from(vector: glam::Vec3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

impl From<V3> for glam::Vec3 {
    #[inline]
    fn from(vector: V3) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}
