//! The marks at which a phase hands over to the next.

use serde::{Deserialize, Serialize};

use super::draw::Draw;
use crate::lanes::{Column, Lanes, Mask, V3};
use crate::model::{Outro, Varied};
use crate::space::Approach;
use crate::store::{KeyedRng, Record};

/// A point of a flight, measured either from its start or back from its end.
///
/// The sign says which, as it does in catalogs. That keeps a mark to one column of the hot record,
/// where a flag would add a second. Only the methods here read the sign.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Mark<L = f32>(pub L);

impl Mark {
    pub const NEVER: Self = Self(f32::INFINITY);
    pub const AT_ONCE: Self = Self(0.0);
    /// The last mark that counts from the end. Zero itself would count from the start.
    const AT_END: f32 = -1.0e-6;

    /// How far it is from the start or the end.
    #[inline(always)]
    pub fn distance(self) -> f32 {
        self.0.abs()
    }

    /// Its distance from the start of a flight of this length.
    #[inline(always)]
    pub fn along(self, length: f32) -> f32 {
        if self.is_from_end() { length + self.0 } else { self.0 }
    }
}

impl<L: Lanes> Mark<L> {
    #[inline(always)]
    pub fn is_from_end(self) -> L::Mask {
        self.0.is_lt(L::zero())
    }

    #[inline(always)]
    pub fn is_crossed(self, flown: L, to_target: V3<L>) -> L::Mask {
        let from_end = self.is_from_end();
        (from_end & to_target.length_squared().is_le(self.0 * self.0))
            | (!from_end & flown.is_ge(self.0))
    }

    /// A cheap test that misses no step that crossed it, even one that came out at its far side.
    /// `closing` is the step less the target's move.
    #[inline(always)]
    pub fn may_be_crossed(self, flown: L, to_target: V3<L>, closing: V3<L>) -> L::Mask {
        let passed = (-to_target.dot(closing)).at_least(L::zero());
        let from_end = self.is_from_end();
        (from_end & to_target.length_squared().is_le(self.0 * self.0 + passed))
            | (!from_end & flown.is_ge(self.0))
    }

    /// The share of a step of this length at which it was crossed, or else `never`.
    #[inline(always)]
    pub fn crossing(self, flown: L, length: L, approach: &Approach<L>, never: L) -> L {
        let by_target =
            approach.miss(-self.0).is_le(L::zero()).select(approach.entry(-self.0), never);
        let share = (L::one() - (flown - self.0) / length.nonzero()).at_least(L::zero());
        self.is_from_end().select(by_target, flown.is_ge(self.0).select(share, never))
    }
}

impl Record for Mark {
    type Columns = Column;

    #[inline(always)]
    fn read(column: &Column, lane: usize) -> Self {
        Self(f32::read(column, lane))
    }

    #[inline(always)]
    fn write(&self, column: &mut Column, lane: usize) {
        self.0.write(column, lane);
    }
}

/// An outro with its variance drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks {
    pub blend_at: Mark,
    pub stop_at: Mark,
}

impl Marks {
    #[inline(always)]
    pub fn draw(outro: &Outro, rng: KeyedRng, purpose: Draw, phase: u32) -> Self {
        let draw = |mark: Varied, counter| {
            let drawn = rng.draw(mark, purpose, 2 * phase + counter);
            if Mark(mark.base).is_from_end() { drawn.at_most(Mark::AT_END) } else { drawn }
        };
        let marks = |blend_at, stop_at| Self { blend_at: Mark(blend_at), stop_at: Mark(stop_at) };
        let blend_at = draw(outro.blend_at, 0);
        let Some(stop) = outro.stop_at else { return marks(blend_at, blend_at) };
        let from_end = Mark(outro.blend_at.base).is_from_end();
        let stop_at = if from_end && stop.base == 0.0 { Mark::AT_END } else { draw(stop, 1) };
        if from_end != Mark(stop_at).is_from_end() {
            return marks(blend_at, stop_at);
        }
        // Variance may close a blend, but not move the end of a phase past its StopAt. A StopAt
        // that was written before BlendAt just leaves no blend.
        let blend_at = blend_at.at_most(stop_at.at_least(outro.blend_at.base));
        marks(blend_at, stop_at.at_least(blend_at))
    }

    /// The length of a blend that starts now, if the missile flies straight on for `left` more.
    #[inline(always)]
    pub fn blend_length(self, flown: f32, left: impl FnOnce() -> f32) -> f32 {
        if self.blend_at.is_from_end() == self.stop_at.is_from_end() {
            return self.stop_at.0 - self.blend_at.0;
        }
        let length = flown + left();
        self.stop_at.along(length) - self.blend_at.along(length).at_least(flown)
    }
}
