//! Lines as short path data.

use svg::node::element::path::Data;

/// A point on the page in pixels, from the top left; or a pair of values on a chart.
pub type Point = [f64; 2];

/// How far a line may stray from its points, in pixels.
const TOLERANCE: f64 = 0.15;

/// A line through the points, without those that would not show.
pub fn path_data(points: &[Point]) -> Data {
    let mut corners = corners(points).into_iter().map(|corner| corner.map(rounded));
    let Some([x, y]) = corners.next() else { return Data::new() };
    Data::new().move_to((x, y)).line_to(corners.flatten().collect::<Vec<_>>())
}

/// To a tenth of a pixel.
pub fn rounded(pixels: f64) -> f32 {
    ((pixels * 10.0).round() / 10.0) as f32
}

/// Douglas and Peucker's simplification. Both ends are kept, even if they are one point.
fn corners(points: &[Point]) -> Vec<Point> {
    let Some(&first) = points.first() else { return Vec::new() };
    let (mut corners, mut pending) = (vec![first], vec![(0, points.len() - 1)]);
    while let Some((from, to)) = pending.pop() {
        let stray = |index: usize| (index, distance(points[index], points[from], points[to]));
        match (from + 1..to).map(stray).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((furthest, by)) if by > TOLERANCE => {
                pending.extend([(furthest, to), (from, furthest)]);
            }
            _ => corners.push(points[to]),
        }
    }
    corners
}

/// From a point to a segment. The distance to its whole line would lose a path that doubles back.
fn distance(point: Point, from: Point, to: Point) -> f64 {
    let dot = |a: Point, b: Point| a[0] * b[0] + a[1] * b[1];
    let [segment, offset] = [to, point].map(|[x, y]| [x - from[0], y - from[1]]);
    let share =
        (dot(offset, segment) / dot(segment, segment).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    let rest = [offset[0] - share * segment[0], offset[1] - share * segment[1]];
    dot(rest, rest).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_and_turning_points_stay() {
        let there_and_back = [[0.0, 0.0], [4.0, 0.1], [9.0, 0.0], [6.0, 0.0], [3.0, 0.0]];
        assert_eq!(corners(&there_and_back), [[0.0, 0.0], [9.0, 0.0], [3.0, 0.0]]);
        let ring = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
        assert_eq!(corners(&ring), ring);
        assert_eq!(corners(&[[2.0, 2.0]]), [[2.0, 2.0]; 2]);
    }
}
