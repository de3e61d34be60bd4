//! A straight move, as a sphere that it may come near sees it.

use crate::lanes::{Lanes, V3};

pub(crate) struct Approach<L = f32> {
    start: V3<L>,
    motion: V3<L>,
    /// The share of the move at which it is nearest, were it to go on for ever.
    nearest_at: L,
}

impl<L: Lanes> Approach<L> {
    /// `start` is from the sphere's centre, and `motion` is less the sphere's own.
    #[inline(always)]
    pub fn new(start: V3<L>, motion: V3<L>) -> Self {
        Self { start, motion, nearest_at: -start.dot(motion) / motion.length_squared().nonzero() }
    }

    /// A number that is not above zero if the move comes within reach. None is within a negative one.
    #[inline(always)]
    pub fn miss(&self, reach: L) -> L {
        let nearest = self.start + self.motion * self.nearest_at.within(L::zero(), L::one());
        nearest.length_squared() - reach * reach.abs()
    }

    /// The share of the move at which it first comes within reach, for lanes that do.
    #[inline(always)]
    pub fn entry(&self, reach: L) -> L {
        let miss_squared = (self.start + self.motion * self.nearest_at).length_squared();
        let half_chord_squared = (reach * reach - miss_squared).at_least(L::zero());
        let early = (half_chord_squared / self.motion.length_squared().nonzero()).sqrt();
        (self.nearest_at - early).within(L::zero(), L::one())
    }
}
