//! The nearest painted wall, cliff or deep water to a point, found among the cells around it.

use super::floor::Limits;
use crate::lanes::{Lanes, V2};
use crate::model::Surface;
use crate::space::Terrain;
use crate::space::shapes::Gap;

/// How far a painted wall stands above the ground, to a body that a deck carries over it.
const WALL_HEIGHT: f32 = 4.0;

/// Searches the cells of a grid. `gap_to` is given a cell's least corner and the gap from the whole
/// cell, and gives the gap from what is in it.
#[inline(always)]
fn nearest_in_cells(
    (origin, size): (V2, f32),
    point: V2,
    reach: f32,
    mut is_wanted: impl FnMut(i32, i32) -> bool,
    mut gap_to: impl FnMut(V2, Gap) -> Option<Gap>,
) -> Option<Gap> {
    let span =
        |at: f32| ((at - reach) / size).floor() as i32..=((at + reach) / size).floor() as i32;
    let (mut nearest, mut least) = (None, reach);
    for row in span(point.y - origin.y) {
        for column in span(point.x - origin.x).filter(|&column| is_wanted(column, row)) {
            let corner =
                |step: i32| origin + V2::new((column + step) as f32, (row + step) as f32) * size;
            let (low, high) = (corner(0), corner(1));
            let away =
                point - V2::new(point.x.within(low.x, high.x), point.y.within(low.y, high.y));
            let outward = if away.is_zero() { point - (low + high) * 0.5 } else { away };
            let whole = Gap { normal: outward.direction(), distance: away.length() };
            let gap = (whole.distance < least).then(|| gap_to(low, whole)).flatten();
            if let Some(gap) = gap.filter(|gap| gap.distance < least) {
                (nearest, least) = (Some(gap), gap.distance);
            }
        }
    }
    nearest
}

/// The nearest blocked cell. A rider, whose `feet` are given, passes over one that is far below.
pub(super) fn painted_wall(
    terrain: &Terrain,
    point: V2,
    reach: f32,
    feet: Option<f32>,
) -> Option<Gap> {
    let cells = terrain.surfaces();
    let is_blocked = |column, row| cells.get(column, row) == Surface::Blocked;
    nearest_in_cells((cells.origin.into(), cells.size), point, reach, is_blocked, |low, gap| {
        let ground = || terrain.height(low.x + cells.size / 2.0, low.y + cells.size / 2.0);
        let top = || ground().at_least(terrain.water_level().unwrap_or(f32::MIN)) + WALL_HEIGHT;
        feet.is_none_or(|feet| feet < top()).then_some(gap)
    })
}

/// The nearest ground that is too steep, and rises to over a step above the `feet` of a body at `from`.
/// A drop is no obstacle.
pub(super) fn cliff(
    terrain: &Terrain,
    point: V2,
    reach: f32,
    (from, feet): (V2, f32),
    limits: &Limits<f32>,
) -> Option<Gap> {
    if terrain.steepest_near(point.x, point.y, reach) <= limits.slope {
        return None;
    }
    // No cell of this size straddles two of the terrain's squares.
    let size = terrain.spacing()
        / (terrain.spacing() / terrain.surfaces().size - 0.01).ceil().at_least(1.0);
    nearest_in_cells(
        (terrain.surfaces().origin.into(), size),
        point,
        reach,
        |_, _| true,
        |low, gap| {
            let middle = low + V2::new(size, size) * 0.5;
            let relief = terrain.relief(middle.x, middle.y);
            let top = relief.height + (relief.slope.x.abs() + relief.slope.y.abs()) * (size / 2.0);
            let is_cliff = top > feet + limits.step_height
                && relief.slope.dot(middle - from) > 0.0
                && terrain.is_steep(middle, relief.slope, [limits.slope, limits.step_height]);
            let normal = if gap.distance > 0.0 { gap.normal } else { -relief.slope.direction() };
            is_cliff.then_some(Gap { normal, ..gap })
        },
    )
}

/// The nearest open water whose bed is below `shallows`. Its edge is found by marching squares.
pub(super) fn deep_water(terrain: &Terrain, point: V2, reach: f32, shallows: f32) -> Option<Gap> {
    let (cells, fall) =
        (terrain.surfaces(), reach * terrain.steepest_near(point.x, point.y, reach));
    if terrain.height(point.x, point.y) - fall >= shallows {
        return None;
    }
    let is_open = |column, row| cells.get(column, row) == Surface::Ground;
    nearest_in_cells((cells.origin.into(), cells.size), point, reach, is_open, |low, _| {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| {
            let offset = V2::new(x, y) * cells.size;
            (offset, shallows - terrain.height(low.x + offset.x, low.y + offset.y))
        });
        let (mut deep, mut len) = ([V2::zero(); 8], 0);
        for side in 0..4 {
            let ((from, depth), (to, next_depth)) = (corners[side], corners[(side + 1) % 4]);
            let shore = || from + (to - from) * (depth / (depth - next_depth));
            let crosses = (depth > 0.0) != (next_depth > 0.0);
            for corner in (depth > 0.0).then_some(from).into_iter().chain(crosses.then(shore)) {
                (deep[len], len) = (corner, len + 1);
            }
        }
        Gap::from_hull(&mut deep[..len], point - low)
    })
}
