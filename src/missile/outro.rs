//! The marks at which a phase hands over.
//!
//! A mark is one number: from 0 up it is a distance flown, and below 0 a distance left.

use super::state::{Core, Draw};
use crate::lanes::{Lanes, V3};
use crate::model::{Outro, Varied};
use crate::store::KeyedRng;

pub(super) const NEVER: f32 = f32::INFINITY;
/// The last mark that counts from the target. Zero itself would count from the launch.
const AT_TARGET: f32 = -1.0e-6;

#[inline(always)]
pub(super) fn is_crossed<L: Lanes>(mark: L, flown: L, to_target: V3<L>) -> L::Mask {
    let from_target = mark.is_lt(L::zero());
    (from_target & to_target.length_squared().is_le(mark * mark))
        | (!from_target & flown.is_ge(mark))
}

impl Core {
    #[inline(always)]
    pub fn has_crossed(&self, mark: f32) -> bool {
        is_crossed(mark, self.flown, self.aim - self.position)
    }

    /// The distance flown at which it would cross a mark, flying straight at the target from here.
    pub fn flown_at(&self, mark: f32) -> f32 {
        if mark < 0.0 { self.flown + self.distance_left() + mark } else { mark }
    }
}

/// An outro with its variance drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Marks {
    pub blend_at: f32,
    pub stop_at: f32,
}

impl Marks {
    #[inline(always)]
    pub fn draw(outro: &Outro, rng: KeyedRng, purpose: Draw, phase: u32) -> Self {
        let draw = |mark: Varied, counter| {
            let drawn = rng.draw(mark, purpose, 2 * phase + counter);
            if mark.base < 0.0 { drawn.at_most(AT_TARGET) } else { drawn }
        };
        let blend_at = draw(outro.blend_at, 0);
        let Some(stop) = outro.stop_at else {
            return Self { blend_at, stop_at: blend_at };
        };
        let from_target = outro.blend_at.base < 0.0;
        let stop_at = if from_target && stop.base == 0.0 { AT_TARGET } else { draw(stop, 1) };
        if from_target != (stop_at < 0.0) {
            return Self { blend_at, stop_at };
        }
        // Variance may close a blend, but not move the end of a phase past its StopAt. A StopAt
        // that was written before BlendAt just leaves no blend.
        let blend_at = blend_at.at_most(stop_at.at_least(outro.blend_at.base));
        Self { blend_at, stop_at: stop_at.at_least(blend_at) }
    }

    /// The length of a blend that starts now.
    #[inline(always)]
    pub fn blend_length(self, core: &Core) -> f32 {
        if (self.blend_at < 0.0) == (self.stop_at < 0.0) {
            return self.stop_at - self.blend_at;
        }
        core.flown_at(self.stop_at) - core.flown_at(self.blend_at).at_least(core.flown)
    }
}
