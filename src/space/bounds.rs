//! The box that a world fills.

use glam::{Vec2, Vec3};

use crate::lanes::{Lanes, V3};
use crate::model::limits::{COORDINATE, check_vector};
use crate::model::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub low: V3,
    pub high: V3,
}

impl Bounds {
    pub fn new(low: Vec3, high: Vec3) -> Result<Self> {
        check_vector("the bounds' low corner", low, COORDINATE)?;
        check_vector("the bounds' high corner", high, COORDINATE)?;
        if !low.cmplt(high).all() {
            let expected = format_args!("more than the low corner, {low}, on every axis");
            return Err(Error::invalid("the bounds' high corner", high, expected));
        }
        Ok(Self { low: low.into(), high: high.into() })
    }

    /// The corners of an area, each taken to the nearest point inside.
    pub fn clip(&self, low: Vec2, high: Vec2) -> (Vec2, Vec2) {
        let inside = |point: Vec2| Vec3::from(self.confine(V3::from(point.extend(0.0)))).truncate();
        (inside(low), inside(high))
    }

    /// The nearest point inside.
    #[inline(always)]
    pub fn confine<L: Lanes>(&self, V3 { x, y, z }: V3<L>) -> V3<L> {
        let (low, high) = (V3::splat(self.low), V3::splat(self.high));
        V3::new(x.within(low.x, high.x), y.within(low.y, high.y), z.within(low.z, high.z))
    }

    #[inline(always)]
    pub fn contains<L: Lanes>(&self, point: V3<L>) -> L::Mask {
        let (low, high) = (V3::splat(self.low), V3::splat(self.high));
        (point.x.is_ge(low.x) & point.y.is_ge(low.y) & point.z.is_ge(low.z))
            & (point.x.is_le(high.x) & point.y.is_le(high.y) & point.z.is_le(high.z))
    }
}
