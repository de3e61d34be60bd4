//! Following one unit through a tick, into and out of a region or a sensor's sight.

use glam::Vec2;

use super::boundary;
use crate::lanes::{Lanes, V3};
use crate::model::{Region, UnitId};

/// A crossing within this share of a move of either end is at that end.
const AT_END: f64 = 1.0e-9;
/// The cells between the lines of sight that are tried along a move, and the most of them.
const GLIMPSE_SPACING: f32 = 0.25;
const MOST_GLIMPSES: f32 = 32.0;

/// Where a unit was when a share of the tick had passed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PathPoint {
    pub share: f32,
    pub position: V3,
}

/// A unit, as sensors know it.
#[derive(Clone, Copy)]
pub(crate) struct SensedUnit<'a> {
    pub id: UnitId,
    pub tag: u64,
    pub is_pawn: bool,
    /// Where it is now, which is the end of its path unless it was put elsewhere afterwards.
    pub position: V3,
    /// Its motion in this tick, of two points or more.
    pub path: &'a [PathPoint],
}

/// One end of a line of sight, through a tick.
#[derive(Clone, Copy)]
pub(crate) struct Viewpoint {
    pub from: V3,
    pub to: V3,
    /// From those to the eye.
    pub lift: V3,
    /// Whether it moves with a platform.
    pub rides: bool,
}

/// When in a tick something happened.
#[derive(Clone, Copy, Debug)]
pub(super) enum When {
    /// It was so as the tick began, as for a unit that was put there.
    Start,
    /// When this share of the tick had passed.
    At(f64),
    /// It was so by the end.
    End,
}

impl When {
    pub fn share(self) -> f64 {
        match self {
            Self::Start => 0.0,
            Self::At(share) => share,
            Self::End => 1.0,
        }
    }
}

/// Whether a sensor notices a unit, as the tick goes by.
pub(super) struct Presence<F> {
    pub is_present: bool,
    /// Is told of each change, with whether the unit is then present.
    pub on_change: F,
}

impl<F: FnMut(bool, When)> Presence<F> {
    fn set(&mut self, is_present: bool, when: When) {
        if std::mem::replace(&mut self.is_present, is_present) != is_present {
            (self.on_change)(is_present, when);
        }
    }

    pub fn sweep_region(&mut self, region: &Region, unit: SensedUnit, crossings: &mut Vec<f64>) {
        let level = |point: V3| Vec2::new(point.x, point.y);
        let mut has_moved = false;
        for leg in unit.path.windows(2) {
            let (from, to) = (level(leg[0].position), level(leg[1].position));
            if from == to {
                continue;
            }
            let (start, end) = (f64::from(leg[0].share), f64::from(leg[1].share));
            boundary::crossings(region, from, to, crossings);
            let behind = crossings.partition_point(|&share| share <= AT_END);
            self.set(behind % 2 == 1, if has_moved { When::At(start) } else { When::Start });
            for share in crossings[behind..].iter().take_while(|&&share| share < 1.0 - AT_END) {
                self.set(!self.is_present, When::At(start + (end - start) * share));
            }
            has_moved = true;
        }
        let is_inside = boundary::contains(region, level(unit.position));
        self.set(is_inside, if has_moved { When::End } else { When::Start });
    }

    /// The range is swept exactly, and the line of sight is tried at points along the move. Those can
    /// find a unit but not lose it, since a straight move may cut through ground that the unit went over.
    pub fn sweep_sight(
        &mut self,
        [watcher, unit]: [Viewpoint; 2],
        range: f32,
        is_clear: impl Fn(V3, V3) -> bool,
    ) {
        let (from, to) = (unit.from - watcher.from, unit.to - watcher.to);
        let [starts_near, ends_near] = [from, to].map(|gap| gap.length_squared() <= range * range);
        self.set(self.is_present && starts_near, When::Start);
        let [first, last] = boundary::within_range(from, to, range).unwrap_or([1.0, 0.0]);
        let first = if starts_near { 0.0 } else { first.max(0.0) };
        let last = if ends_near { 1.0 } else { last.min(1.0) };
        let mut found = (!starts_near && first < last).then_some(When::At(first));

        // Decks are where the tick left them, so they do not hide what they carried earlier in it.
        let may_glimpse = !(watcher.rides || unit.rides) || !(starts_near || ends_near);
        if !self.is_present && first < last && may_glimpse {
            let [own, other] = [watcher, unit].map(|end| (end.to - end.from).length());
            let cells = own.at_least(other) * (last - first) as f32;
            let parts = (cells / GLIMPSE_SPACING).ceil().at_most(MOST_GLIMPSES) as u32;
            let parts = if ends_near { parts } else { parts.max(2) };
            for part in 1..parts {
                let share = first + (last - first) * f64::from(part) / f64::from(parts);
                let eye = |end: Viewpoint| end.from.lerp(end.to, share as f32) + end.lift;
                let when = found.take().unwrap_or(When::At(share));
                if is_clear(eye(watcher), eye(unit)) {
                    self.set(true, when);
                    break;
                }
            }
        }
        let is_seen = ends_near && is_clear(watcher.to + watcher.lift, unit.to + unit.lift);
        self.set(is_seen, found.unwrap_or(When::End));
    }
}
