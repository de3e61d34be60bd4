//! Cutting a path into the pieces of its arc-length table.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use super::curve::{Cubic, cut_line, cut_spline};
use super::orient::orient;
use super::{Piece, Rumble};
use crate::lanes::{Frame, V3};

/// A point within this many cells of the one before repeats it.
const SAME_POINT: f32 = 1.0e-4;

/// A place that one or more consecutive points name.
struct Stop {
    position: V3,
    points: Range<u16>,
}

/// The pieces of a path that has passed its checks, in order. There is at least one.
pub(super) fn measure(
    points: &[Vec3],
    spline: bool,
    closed: bool,
    rumbles: &BTreeMap<u32, Rumble>,
) -> Vec<Piece> {
    let stops = stops(points, closed);
    let stretches = stops.len() - 1;
    if stretches == 0 {
        let (curve, all) = (Cubic::line(stops[0].position, V3::zero()), stops[0].points.clone());
        return vec![Piece { curve, points: [all, 0..0], frame: Frame::EAST, ..Piece::default() }];
    }
    let chord = |index: usize| stops[index + 1].position - stops[index].position;
    let (mut pieces, mut arcs, mut end) = (Vec::<Piece>::new(), Vec::new(), 0.0);
    for (index, (from, to)) in stops.iter().zip(&stops[1..]).enumerate() {
        if spline {
            let neighbours = if closed {
                [(index + stretches - 1) % stretches, (index + 1) % stretches]
            } else {
                [index.saturating_sub(1), (index + 1).min(stretches - 1)]
            };
            cut_spline(from.position, to.position, neighbours.map(chord), &mut arcs);
        } else {
            cut_line(from.position, to.position, &mut arcs);
        }
        let rumble = rumbles.get(&u32::from(from.points.end - 1)).copied();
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
    orient(&mut pieces, closed);
    pieces
}

/// Merges repeated points. A closed path ends with a stop at its first point.
fn stops(points: &[Vec3], closed: bool) -> Vec<Stop> {
    let is_at = |stop: &Stop, position: V3| (stop.position - position).length() < SAME_POINT;
    let mut stops = Vec::<Stop>::new();
    for (&point, index) in points.iter().zip(0..) {
        match stops.last_mut() {
            Some(stop) if is_at(stop, point.into()) => stop.points.end += 1,
            _ => stops.push(Stop { position: point.into(), points: index..index + 1 }),
        }
    }
    if closed && stops.len() > 1 {
        let (position, count) = (stops[0].position, points.len() as u16);
        let mut points = count..count;
        // The second stop is apart from the first, so this leaves at least those two.
        while let Some(repeat) = stops.pop_if(|stop| is_at(stop, position)) {
            points.start = repeat.points.start;
        }
        stops.push(Stop { position, points });
    }
    stops
}
