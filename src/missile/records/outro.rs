//! The marks at which a phase hands over to the next.

use serde::{Deserialize, Serialize};

use super::draw::{Draw, Draws};
use crate::lanes::{Column, Ints, Lanes, Mask, V3};
use crate::model::{Outro, Varied};
use crate::space::Approach;
use crate::store::Record;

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
}

impl<L: Lanes> Mark<L> {
    /// How far it is from the start or the end.
    #[inline(always)]
    pub fn distance(self) -> L {
        self.0.abs()
    }

    /// Its distance from the start of a flight of this length.
    #[inline(always)]
    pub fn along(self, length: L) -> L {
        self.is_from_end().select(length + self.0, self.0)
    }

    /// The lanes in which it is not [`Mark::NEVER`].
    #[inline(always)]
    pub fn exists(self) -> L::Mask {
        self.0.is_lt(L::splat(Mark::NEVER.0))
    }

    /// Variance never takes a mark that counts from the end to the start.
    #[inline(always)]
    fn draw(varied: [L; 2], draws: Draws<L>, purpose: Draw, counter: L::Ints) -> Self {
        let drawn = draws.draw(varied, purpose, counter);
        Self(Self(varied[0]).is_from_end().select(drawn.at_most(L::splat(Mark::AT_END)), drawn))
    }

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

/// The base and the range of each of an outro's marks. One that is missing is [`Mark::NEVER`].
pub(crate) fn outro_row(outro: Option<Outro>) -> [f32; 4] {
    let marks = [outro.map(|it| it.blend_at), outro.and_then(|it| it.stop_at)];
    let [blend_at, stop_at] = marks.map(|mark| mark.unwrap_or(Varied::new(Mark::NEVER.0, 0.0)));
    [blend_at.base, blend_at.range, stop_at.base, stop_at.range]
}

/// An outro with its variance drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marks<L> {
    pub blend_at: Mark<L>,
    pub stop_at: Mark<L>,
}

impl<L: Lanes> Marks<L> {
    /// From an [`outro_row`].
    #[inline(always)]
    pub fn draw(row: [L; 4], draws: Draws<L>, purpose: Draw, phase: L::Ints) -> Self {
        let ([start, start_range, stop, stop_range], counter) = (row, phase.shifted_left(1));
        let blend_at = Mark::draw([start, start_range], draws, purpose, counter);
        let (has_stop, from_end) = (Mark(stop).exists(), Mark(start).is_from_end());
        if !has_stop.any() {
            return Self { blend_at, stop_at: blend_at };
        }
        let Mark(drawn) = Mark::draw([stop, stop_range], draws, purpose, counter.plus(1));
        let stop = (from_end & stop.abs().is_le(L::zero())).select(L::splat(Mark::AT_END), drawn);
        // Variance may close a blend, but not move the end of a phase past its StopAt. A StopAt
        // that was written before BlendAt just leaves no blend.
        let are_alike = has_stop & from_end.agrees(Mark(stop).is_from_end());
        let start = are_alike.select(blend_at.0.at_most(stop.at_least(start)), blend_at.0);
        let stop = are_alike.select(stop.at_least(start), has_stop.select(stop, start));
        Self { blend_at: Mark(start), stop_at: Mark(stop) }
    }

    /// The length of a blend that starts now, if the missile flies straight on for `left` more.
    #[inline(always)]
    pub fn blend_length(self, flown: L, left: L) -> L {
        let (Self { blend_at, stop_at }, length) = (self, flown + left);
        let are_alike = blend_at.is_from_end().agrees(stop_at.is_from_end());
        let unlike = stop_at.along(length) - blend_at.along(length).at_least(flown);
        are_alike.select(stop_at.0 - blend_at.0, unlike)
    }
}
