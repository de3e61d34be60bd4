//! Where a straight move crosses the boundary of a region or of a range.
//!
//! It works in `f64`, in which products of coordinates are all but exact. A point on an edge counts as
//! a little east of it, and by less still north (simulation of simplicity). Points and moves share that
//! rule, so a unit that walks along an edge does not flicker in and out.

use glam::Vec2;

use crate::lanes::{Lanes, V3};
use crate::model::Region;

/// The width that a rectangle with none is given, in cells, so that it can be crossed.
const HAIRLINE: f32 = 1.0e-6;

type Point = [f64; 2];

pub(super) fn contains(region: &Region, point: Vec2) -> bool {
    match *region {
        Region::Disc(centre, radius) => {
            let [x, y] = offset(centre, point);
            x * x + y * y < f64::from(radius) * f64::from(radius)
        }
        Region::Rectangle(low, high) => {
            point.cmpge(low).all() && point.cmplt(widened(low, high)).all()
        }
        Region::Polygon(ref corners) => {
            let is_west = |&(a, b): &(Vec2, Vec2)| {
                let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
                (low.y..high.y).contains(&point.y)
                    && cross(offset(low, high), offset(low, point)) <= 0.0
            };
            edges(corners).filter(is_west).count() % 2 == 1
        }
    }
}

/// Replaces `out` with where the whole line of a move goes in and out by turns, as shares of the move.
/// The move must have some length. Touching is not crossing.
pub(super) fn crossings(region: &Region, from: Vec2, to: Vec2, out: &mut Vec<f64>) {
    out.clear();
    match *region {
        Region::Disc(centre, radius) => {
            let ([x, y], [east, north]) = (offset(centre, from), offset(from, to));
            out.extend(roots([x, y, 0.0], [east, north, 0.0], radius).into_iter().flatten());
        }
        Region::Rectangle(low, high) => {
            let high = widened(low, high);
            cross_edges(&[low, low.with_x(high.x), high, low.with_y(high.y)], from, to, out);
        }
        Region::Polygon(ref corners) => cross_edges(corners, from, to, out),
    }
}

/// The shares of a move between which its line is within range of the origin.
pub(super) fn within_range(from: V3, to: V3, range: f32) -> Option<[f64; 2]> {
    let [from, to] = [from, to].map(|point| [point.x, point.y, point.z].map(f64::from));
    roots(from, [0, 1, 2].map(|axis| to[axis] - from[axis]), range)
}

fn roots(from: [f64; 3], step: [f64; 3], radius: f32) -> Option<[f64; 2]> {
    let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let (a, half_b) = (dot(step, step), dot(from, step));
    let c = dot(from, from) - f64::from(radius) * f64::from(radius);
    let discriminant = half_b * half_b - a * c;
    (radius > 0.0 && discriminant > 0.0)
        .then(|| [-1.0, 1.0].map(|sign| (sign * discriminant.sqrt() - half_b) / a))
}

fn cross_edges(corners: &[Vec2], from: Vec2, to: Vec2, out: &mut Vec<f64>) {
    let step = offset(from, to);
    let tie_is_left = if step[1] != 0.0 { step[1] > 0.0 } else { step[0] < 0.0 };
    let is_left = |side: f64| if side == 0.0 { tie_is_left } else { side > 0.0 };
    for (a, b) in edges(corners) {
        let [side_a, side_b] = [a, b].map(|corner| cross(step, offset(from, corner)));
        if is_left(side_a) != is_left(side_b) {
            out.push(cross(offset(from, a), offset(a, b)) / (side_b - side_a));
        }
    }
    out.sort_unstable_by(f64::total_cmp);
    // Two crossings at one point, as at a corner, cancel.
    let mut kept = 0;
    for index in 0..out.len() {
        if kept > 0 && out[kept - 1] == out[index] {
            kept -= 1;
        } else {
            out[kept] = out[index];
            kept += 1;
        }
    }
    out.truncate(kept);
}

fn widened(low: Vec2, high: Vec2) -> Vec2 {
    let widen = |low: f32, high: f32| {
        if high > low { high } else { low.next_up().at_least(low + HAIRLINE) }
    };
    Vec2::new(widen(low.x, high.x), widen(low.y, high.y))
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn offset(from: Vec2, to: Vec2) -> Point {
    [f64::from(to.x) - f64::from(from.x), f64::from(to.y) - f64::from(from.y)]
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
