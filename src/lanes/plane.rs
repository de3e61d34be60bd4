//! Vectors of lanes in the ground plane.

use std::ops::{Add, Mul, Neg, Sub};

use super::{Lanes, Mask, cos, sin};

/// A vector in each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct V2<L = f32> {
    pub x: L,
    pub y: L,
}

impl<L: Lanes> V2<L> {
    #[inline(always)]
    pub const fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(L::zero(), L::zero())
    }

    /// The unit vector at an angle in turns, counter-clockwise from +X.
    #[inline(always)]
    pub fn from_angle(angle: L) -> Self {
        Self::new(cos(angle), sin(angle))
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y))
    }

    /// This where the mask is set, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: L::Mask) -> Self {
        Self::select(mask, self, Self::zero())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x * other.x + self.y * other.y
    }

    /// Turned a quarter counter-clockwise.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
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
    pub fn is_zero(self) -> L::Mask {
        (self.x.abs() + self.y.abs()).is_le(L::zero())
    }

    /// The unit vector along this one, or zero for zero.
    #[inline(always)]
    pub fn direction(self) -> Self {
        self * (L::one() / self.length().nonzero())
    }

    /// Shortened to `limit`, if it is longer.
    #[inline(always)]
    pub fn capped(self, limit: L) -> Self {
        self * (limit / self.length().nonzero()).at_most(L::one())
    }
}

impl<L: Lanes> Add for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lanes> Mul<L> for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<L: Lanes> Neg for V2<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<glam::Vec2> for V2 {
    #[inline]
    fn from(vector: glam::Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl From<V2> for glam::Vec2 {
    #[inline]
    fn from(vector: V2) -> Self {
        Self::new(vector.x, vector.y)
    }
}
