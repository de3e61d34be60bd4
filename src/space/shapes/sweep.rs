//! The geometry of a trace, and the stretches of it that lie between planes.

use super::aabb::rounding_error;
use crate::lanes::{Lanes, V2, V3};
use crate::model::Surface;
use crate::model::trace::{Hit, Struck, Trace};

/// The least ground that one search of a grid covers along a sweep, in cells.
const SHORTEST_PIECE: f32 = 8.0;
/// A piece is at least this share of the way already gone, so no sweep has over 500 of them.
const PIECE_GROWTH: f32 = 1.0 / 64.0;

/// A sphere that moves along a line. Places on the line are distances from its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub from: V3,
    /// A unit vector, or zero if there is no length.
    pub direction: V3,
    pub length: f32,
    pub radius: f32,
}

impl Sweep {
    #[inline]
    pub fn new(from: V3, to: V3, radius: f32) -> Self {
        let line = to - from;
        let length = line.length();
        if length < 1.0e-12 {
            return Self { from, direction: V3::zero(), length: 0.0, radius };
        }
        // Unlike a product with the reciprocal, this is exact along an axis.
        let direction = V3::new(line.x / length, line.y / length, line.z / length);
        Self { from, direction, length, radius }
    }

    #[inline]
    pub fn of(trace: &Trace) -> Self {
        Self::new(trace.from.into(), trace.to.into(), trace.radius)
    }

    #[inline]
    pub fn at(&self, distance: f32) -> V3 {
        self.from + self.direction * distance
    }

    /// Improves on the `first` hit so far among things that are found by discs of the ground plane.
    /// `search` gets a centre and a range for each piece of the way, until no piece is nearer than a
    /// hit, and gives the first hit on whatever reaches into that disc.
    pub fn in_pieces(
        &self,
        mut first: Option<Hit>,
        mut search: impl FnMut(V2, f32) -> Option<Hit>,
    ) -> Option<Hit> {
        let (level_share, mut enter) = (self.direction.flat_length(), 0.0);
        let least = SHORTEST_PIECE.at_least(self.radius) / level_share.at_least(1.0e-6);
        loop {
            let end = first.map_or(self.length, |hit| hit.distance);
            let exit = (enter + least.at_least(enter * PIECE_GROWTH)).at_most(end);
            let middle = self.at(0.5 * (enter + exit));
            let rounding = rounding_error(self.from) + rounding_error(V3::X * exit);
            let range = 0.5 * (exit - enter) * level_share + self.radius + rounding;
            first = Hit::first(first, search(V2::new(middle.x, middle.y), range));
            if exit >= first.map_or(self.length, |hit| hit.distance) {
                return first;
            }
            enter = exit;
        }
    }

    #[inline]
    pub(in crate::space) fn span(&self) -> Span {
        Span { enter: 0.0, exit: self.length }
    }
}

/// A [`Hit`] that does not yet say what was struck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub distance: f32,
    pub point: V3,
    pub normal: V3,
}

impl Contact {
    #[inline]
    pub fn on(self, struck: Struck, surface: Surface) -> Hit {
        let (point, normal) = (self.point.into(), self.normal.into());
        Hit { point, normal, distance: self.distance, struck, surface }
    }
}

/// A stretch of a line, with both its ends.
#[derive(Clone, Copy, Debug)]
pub(in crate::space) struct Span {
    pub enter: f32,
    pub exit: f32,
}

impl Span {
    /// Where a number that begins as `start`, and grows by `rate` a cell, is from `low` to `high`.
    #[inline]
    pub fn between(start: f32, rate: f32, low: f32, high: f32) -> Self {
        if rate == 0.0 {
            let exit =
                if (low..=high).contains(&start) { f32::INFINITY } else { f32::NEG_INFINITY };
            return Self { enter: -exit, exit };
        }
        let (one, other) = ((low - start) / rate, (high - start) / rate);
        Self { enter: one.at_most(other), exit: one.at_least(other) }
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { enter: other.enter.at_least(self.enter), exit: other.exit.at_most(self.exit) }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.enter > self.exit
    }
}
