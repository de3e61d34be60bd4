//! Signed distances in the ground plane, from a point to a convex outline.

use crate::lanes::{Lanes, V2};

/// The most points of a hull: both ends of each edge of a box.
pub(super) const HULL_POINTS: usize = 24;
/// A shorter edge than this, in cells, has no normal to rely on.
const SHORTEST_EDGE: f32 = 1.0e-4;

/// How a point stands to an outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gap {
    /// The direction in which the distance grows fastest.
    pub normal: V2,
    /// It is negative inside.
    pub distance: f32,
}

impl Gap {
    /// From a rectangle along the axes, which is centred on the origin.
    #[inline]
    pub fn from_rectangle(half: V2, point: V2) -> Self {
        let beyond = V2::new(point.x.abs() - half.x, point.y.abs() - half.y);
        let outside = V2::new(beyond.x.at_least(0.0), beyond.y.at_least(0.0));
        let (V2 { x, y }, distance) = if outside.x > 0.0 && outside.y > 0.0 {
            (outside.direction(), outside.length())
        } else if beyond.x >= beyond.y {
            (V2::new(1.0, 0.0), beyond.x)
        } else {
            (V2::new(0.0, 1.0), beyond.y)
        };
        Self { normal: V2::new(x.times_sign_of(point.x), y.times_sign_of(point.y)), distance }
    }

    /// From the convex hull of some points, which it reorders. `None` if there are none.
    pub fn from_hull(points: &mut [V2], point: V2) -> Option<Self> {
        let mut buffer = [V2::zero(); 2 * HULL_POINTS];
        let hull = convex_hull(points, &mut buffer);
        let mut away = point - *hull.first()?;
        let mut face = Self { normal: V2::new(1.0, 0.0), distance: f32::MIN };
        for ends in hull.windows(2) {
            let (edge, offset) = (ends[1] - ends[0], point - ends[0]);
            let share = (offset.dot(edge) / edge.length_squared().nonzero()).within(0.0, 1.0);
            let from_edge = offset - edge * share;
            if from_edge.length_squared() < away.length_squared() {
                away = from_edge;
            }
            let normal = -edge.left().direction();
            if edge.length() > SHORTEST_EDGE && normal.dot(offset) > face.distance {
                face = Self { normal, distance: normal.dot(offset) };
            }
        }
        // Off the tip of a sliver, a point is behind every long edge and yet far from them all.
        let is_nearest_a_face = away.length() <= face.distance.abs() + SHORTEST_EDGE;
        Some(if is_nearest_a_face && face.distance > f32::MIN {
            face
        } else {
            Self { normal: away.direction(), distance: away.length() }
        })
    }

    /// From an outline that is larger by this much all round.
    #[inline]
    pub fn less(self, skin: f32) -> Self {
        Self { distance: self.distance - skin, ..self }
    }
}

/// Whether all of a line is this far from a rectangle along the axes, which is centred on the origin. The nearest point
/// of the line is an end, unless the line goes through the rectangle or past the corner that faces it.
#[inline]
pub(super) fn is_clear_of_rectangle(half: V2, [from, to]: [V2; 2], distance: f32) -> bool {
    let is_far = |V2 { x, y }: V2| {
        V2::new((x.abs() - half.x).at_least(0.0), (y.abs() - half.y).at_least(0.0)).length_squared()
            >= distance * distance
    };
    let line = to - from;
    let outward = line.left() * 1.0.times_sign_of(line.left().dot(from));
    let corner = V2::new(half.x.times_sign_of(outward.x), half.y.times_sign_of(outward.y));
    // It is times the line's length.
    let gap = (from - corner).dot(outward);
    let overlaps =
        |from: f32, to: f32, half: f32| (from.at_most(to) <= half) & (from.at_least(to) >= -half);
    let crosses = (gap <= 0.0) & overlaps(from.x, to.x, half.x) & overlaps(from.y, to.y, half.y);
    let passes = (gap >= 0.0) & ((corner - from).dot(line) > 0.0) & ((corner - to).dot(line) < 0.0);
    let grazes = passes & (gap * gap < distance * distance * line.length_squared());
    is_far(from) & is_far(to) & !crosses & !grazes
}

/// Andrew's monotone chain. It goes counter-clockwise, and ends where it began.
fn convex_hull<'a>(points: &mut [V2], hull: &'a mut [V2]) -> &'a [V2] {
    points.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    let mut len = 0;
    let lower = points.iter().enumerate().map(|(index, &point)| (index == 0, point));
    let upper = points.iter().rev().enumerate().map(|(index, &point)| (index == 1, point)).skip(1);
    let mut fixed = 0;
    for (starts_a_chain, point) in lower.chain(upper) {
        if starts_a_chain {
            fixed = len.max(1);
        }
        while len > fixed
            && (hull[len - 1] - hull[len - 2]).left().dot(point - hull[len - 1]) <= 0.0
        {
            len -= 1;
        }
        hull[len] = point;
        len += 1;
    }
    &hull[..len]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::KeyedRng;

    #[test]
    fn a_line_is_clear_of_a_rectangle_if_all_of_its_points_are() {
        let mut counts = [0; 2];
        for trial in 0..5000 {
            let draw = |counter| KeyedRng::new(1, trial).unit(0_u32, counter) * 2.0 - 1.0;
            // Whole numbers make lines along the axes, and lines of no length.
            let snap = |value: f32| if trial % 2 == 0 { value.round() } else { value };
            let [from, to] =
                [0, 2].map(|at| V2::new(snap(draw(at) * 4.0), snap(draw(at + 1) * 4.0)));
            let (half, distance) =
                (V2::new(draw(4).abs(), draw(5).abs()) * 2.0, draw(6).abs() + 0.02);
            let points = (0..=1000).map(|step| from + (to - from) * (step as f32 / 1000.0));
            let gaps = points.map(|point| Gap::from_rectangle(half, point).distance);
            let least = gaps.fold(f32::MAX, f32::at_most);
            if (least - distance).abs() > 0.01 {
                assert_eq!(
                    is_clear_of_rectangle(half, [from, to], distance),
                    least > distance,
                    "{trial}"
                );
                counts[usize::from(least > distance)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count > 1000), "{counts:?}");
    }

    #[test]
    fn a_hull_gives_the_gaps_of_the_rectangle_that_it_fills() {
        for trial in 0..5000 {
            let draw = |counter| KeyedRng::new(0, trial).unit(0_u32, counter) * 2.0 - 1.0;
            let half = V2::new(draw(0).at_least(0.0), draw(1).at_least(0.0)) * 3.0;
            let corner = |x: f32, y: f32| V2::new(x * half.x, y * half.y);
            let mut points = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 1.0)]
                .into_iter()
                .chain([(draw(2), draw(3)), (1.0, draw(4))])
                .map(|(x, y)| corner(x, y))
                .collect::<Vec<_>>();
            let point = V2::new(draw(5), draw(6)) * 4.0;
            let (found, expected) =
                (Gap::from_hull(&mut points, point).unwrap(), Gap::from_rectangle(half, point));
            assert!((found.distance - expected.distance).abs() < 2.0e-4, "{found:?} {expected:?}");
            assert!(found.normal.dot(expected.normal) > 0.99, "{found:?} {expected:?}");
        }
    }
}
