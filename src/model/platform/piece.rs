//! The arc-length table of a path.

use std::ops::Range;

use super::curve::{Cubic, cut_line, cut_spline};
use super::orient::orient;
use super::path::{PathBuilder, Rumble};
use crate::lanes::{Frame, V3};

/// A point within this many cells of the one before repeats it.
const SAME_POINT: f32 = 1.0e-4;

/// A part of a path along which the position is one cubic and the rotation one blend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    /// The distances along the path between which it lies. They are doubles so that a slow
    /// platform far along a long path still gains its full step.
    pub start: f64,
    pub end: f64,
    /// The position, by distance from `start`.
    pub curve: Cubic,
    /// The listed points that are at `start`, and those at `end`.
    pub points: [Range<u16>; 2],
    pub rumble: Option<Rumble>,
    /// The heading of a level deck at `start`, and what it gains by `end`, in turns.
    pub yaw: f32,
    pub yaw_change: f32,
    /// The path's own rotation at `start`, and what its axes gain by `end`.
    pub frame: Frame,
    pub frame_change: Frame,
}

impl Piece {
    /// How much of the piece a distance is. One with no length gives 0.
    #[inline]
    pub fn share(&self, distance: f64) -> f32 {
        if self.end > self.start { (distance / (self.end - self.start)) as f32 } else { 0.0 }
    }

    /// The yaw at a distance along the path.
    #[inline]
    pub fn yaw_at(&self, distance: f64) -> f32 {
        self.yaw + self.yaw_change * self.share(distance - self.start)
    }

    /// The blend of the axes at a distance along the path, which is not yet orthonormal.
    #[inline]
    pub fn axes_at(&self, distance: f64) -> Frame {
        let (share, change) = (self.share(distance - self.start), self.frame_change);
        Frame {
            forward: self.frame.forward + change.forward * share,
            up: self.frame.up + change.up * share,
        }
    }
}

/// A place that one or more consecutive points name.
struct Stop {
    position: V3,
    points: Range<u16>,
}

/// The pieces of a path that has passed its checks, in order. There is at least one.
pub(super) fn compile(path: &PathBuilder) -> Vec<Piece> {
    let stops = stops(path);
    let stretches = stops.len() - 1;
    if stretches == 0 {
        let (curve, all) = (Cubic::line(stops[0].position, V3::zero()), stops[0].points.clone());
        return vec![Piece { curve, points: [all, 0..0], frame: Frame::EAST, ..Piece::default() }];
    }
    let chord = |index: usize| stops[index + 1].position - stops[index].position;
    let (mut pieces, mut arcs, mut end) = (Vec::<Piece>::new(), Vec::new(), 0.0);
    for (index, (from, to)) in stops.iter().zip(&stops[1..]).enumerate() {
        if path.spline {
            let neighbours = if path.closed {
                [(index + stretches - 1) % stretches, (index + 1) % stretches]
            } else {
                [index.saturating_sub(1), (index + 1).min(stretches - 1)]
            };
            cut_spline(from.position, to.position, neighbours.map(chord), &mut arcs);
        } else {
            cut_line(from.position, to.position, &mut arcs);
        }
        let rumble = path.rumbles.get(&u32::from(from.points.end - 1)).copied();
        let first = pieces.len();
        for arc in arcs.drain(..) {
            let start = end;
            end += f64::from(arc.length);
            pieces.push(Piece { start, end, curve: arc.curve, rumble, ..Piece::default() });
        }
        let last = pieces.len() - 1;
        pieces[first].points[0] = from.points.clone();
        pieces[last].points[1] = to.points.clone();
    }
    orient(&mut pieces, path.closed);
    pieces
}

/// Merges repeated points. A closed path ends with a stop at its first point.
fn stops(path: &PathBuilder) -> Vec<Stop> {
    let is_at = |stop: &Stop, position: V3| (stop.position - position).length() < SAME_POINT;
    let mut stops = Vec::<Stop>::new();
    for (&point, index) in path.points.iter().zip(0..) {
        match stops.last_mut() {
            Some(stop) if is_at(stop, point.into()) => stop.points.end += 1,
            _ => stops.push(Stop { position: point.into(), points: index..index + 1 }),
        }
    }
    if path.closed && stops.len() > 1 {
        let (position, count) = (stops[0].position, path.points.len() as u16);
        let mut points = count..count;
        // The second stop is apart from the first, so this leaves at least those two.
        while let Some(repeat) = stops.pop_if(|stop| is_at(stop, position)) {
            points.start = repeat.points.start;
        }
        stops.push(Stop { position, points });
    }
    stops
}
