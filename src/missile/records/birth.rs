//! What a change of phase needs of a missile's origin, in columns.

use super::draw::seed_of;
use super::origin::Origin;
use crate::lanes::{At, Lanes, V3};
use crate::store::record;

record! {
    /// It goes with a missile only while that is out of its pool.
    struct Birth / BirthColumns {
        seed: u32,
        /// How many ticks it has flown.
        age: f32,
        impact_range: f32,
        /// Those of its [`Origin`], and [`AT_POINT`].
        flags: u32,
        facing: V3,
    }
}

const AT_POINT: u32 = 1 << u8::BITS;

impl Birth {
    #[inline(always)]
    pub fn new(origin: &Origin, world_seed: u64, age: u32) -> Self {
        Self {
            seed: seed_of(world_seed, origin.key),
            age: age as f32,
            impact_range: origin.impact_range,
            flags: u32::from(origin.flags) | (AT_POINT * u32::from(origin.target.is_none())),
            facing: origin.facing,
        }
    }
}

impl BirthColumns {
    /// The unit vector that the launcher faced along.
    #[inline(always)]
    pub fn facing<L: Lanes>(&self, at: At<L>) -> V3<L> {
        self.facing.get(at).direction_or(V3::splat(V3::X))
    }

    /// The lanes whose targets were points from the start.
    #[inline(always)]
    pub fn is_at_point<L: Lanes>(&self, at: At<L>) -> L::Mask {
        at.flagged(&self.flags, AT_POINT)
    }
}
