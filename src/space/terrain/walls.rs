//! The solids that block. Bodies and routes meet their true outlines.
//!
//! All of it is derived from the world's solids, and lies over the paint without changing it.

use std::ops::Range;
use std::sync::Arc;

use super::Surfaces;
use crate::lanes::{Lanes, V2, V3};
use crate::space::shapes::{Aabb, Gap, Leaf, Shape, Tree};
use crate::store::shorten;

/// A wall that reaches no further than this share of a cell into it leaves the cell open.
const GRAZE: f32 = 1.0e-3;

/// Checkpoints share it until a wall comes or goes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    /// By the solid's slot.
    shapes: Arc<Vec<Option<Shape>>>,
    tree: Option<Tree>,
    /// How many reach past the terrain, where there are no cells to tell of them.
    overhanging: usize,
}

/// The columns and the rows of some cells.
type Block = [Range<usize>; 2];

impl Walls {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tree.is_none()
    }

    #[inline(always)]
    pub fn overhang(&self) -> bool {
        self.overhanging > 0
    }

    pub(super) fn add(&mut self, walls: impl Iterator<Item = (u32, Shape)>, cells: &mut Surfaces) {
        let mut changed: Option<Aabb> = None;
        for (slot, shape) in walls {
            let bounds = shape.bounds();
            let shapes = Arc::make_mut(&mut self.shapes);
            shapes.resize(shapes.len().max(slot as usize + 1), None);
            shapes[slot as usize] = Some(shape);
            match &mut self.tree {
                Some(tree) => tree.insert(Leaf(bounds, slot)),
                None => self.tree = Some(Tree::build(&mut [Leaf(bounds, slot)])),
            }
            self.overhanging += usize::from(overhangs(&bounds, cells));
            rasterise(&shape, block_under(&bounds, cells), true, cells);
            changed = Some(changed.map_or(bounds, |changed| changed.union(bounds)));
        }
        if let Some([columns, rows]) = changed.map(|bounds| block_under(&bounds, cells)) {
            cells.measure_clearance(columns, rows);
        }
    }

    pub(super) fn remove(&mut self, slot: u32, cells: &mut Surfaces) {
        let Some(&Some(shape)) = self.shapes.get(slot as usize) else { return };
        let shapes = Arc::make_mut(&mut self.shapes);
        shapes[slot as usize] = None;
        shorten(shapes, shapes.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        let bounds = shape.bounds();
        self.tree.take_if(|tree| !tree.remove(Leaf(bounds, slot)));
        self.overhanging -= usize::from(overhangs(&bounds, cells));
        let block = block_under(&bounds, cells);
        rasterise(&shape, block.clone(), false, cells);
        // Other walls may share some of those cells.
        let (middle, half) = ((bounds.low + bounds.high) * 0.5, (bounds.high - bounds.low) * 0.5);
        let (middle, size) = (V2::new(middle.x, middle.y), cells.size);
        self.near(middle, V2::new(half.x + 2.0 * size, half.y + 2.0 * size), |_, other| {
            let [columns, rows] = block_under(&other.bounds(), cells);
            let shared = rows.start.max(block[1].start)..rows.end.min(block[1].end);
            rasterise(other, [columns, shared], true, cells);
        });
        let [columns, rows] = block;
        cells.measure_clearance(columns, rows);
    }

    pub(super) fn clear(&mut self, cells: &mut Surfaces) {
        if !std::mem::take(self).is_empty() {
            (0..cells.rows).for_each(|row| cells.cover(row, 0..cells.columns, false));
            cells.measure_clearance(0..cells.columns, 0..cells.rows);
        }
    }

    /// The gap from the nearest wall that is within `reach`, and stands higher than `height`.
    #[inline]
    pub fn nearest(&self, point: V2, reach: f32, height: f32) -> Option<Gap> {
        let mut nearest: Option<(Gap, u32)> = None;
        self.near(point, V2::new(reach, reach), |slot, shape| {
            let gap = shape.gap(point);
            let least = nearest.map_or((reach, 0), |(gap, slot)| (gap.distance, slot));
            if (gap.distance, slot) < least && shape.heights().end > height {
                nearest = Some((gap, slot));
            }
        });
        nearest.map(|(gap, _)| gap)
    }

    /// The top of the highest wall within `reach`, or a height far below everything.
    pub fn highest(&self, point: V2, reach: f32) -> f32 {
        let mut highest = f32::MIN;
        self.near(point, V2::new(reach, reach), |_, shape| {
            if shape.gap(point).distance < reach {
                highest = highest.at_least(shape.heights().end);
            }
        });
        highest
    }

    /// Whether the line between two points meets a wall.
    fn cross(&self, from: V2, to: V2) -> bool {
        let (line, mut crosses) = (to - from, false);
        self.near((from + to) * 0.5, V2::new(line.x.abs(), line.y.abs()) * 0.5, |_, shape| {
            // Newton's method never overshoots the first root of a convex function.
            let mut share = 0.0;
            for _ in 0..16 {
                let gap = shape.gap(from + line * share);
                let closing = -gap.normal.dot(line);
                crosses |= gap.distance < GRAZE;
                if crosses || closing * (1.0 - share) <= gap.distance {
                    break;
                }
                share += gap.distance / closing;
            }
        });
        crosses
    }

    /// A point that is beside a wall, in a cell that the wall touches, taken straight out to an open
    /// cell on its own side. Any other point is left as it is. `None` if there is no such cell.
    #[inline]
    pub fn step_clear(&self, mut point: V2, cells: &Surfaces) -> Option<V2> {
        for _ in 0..8 {
            if self.is_empty() || !cells.is_covered(point.into()) {
                return Some(point);
            }
            let gap = self.nearest(point, 2.0 * cells.size, f32::MIN)?;
            let next = point + gap.normal * (cells.size / 4.0);
            point = (gap.distance > 0.0 && !self.cross(point + gap.normal * GRAZE, next))
                .then_some(next)?;
        }
        None
    }

    /// Visits those that may be within `reach` of a point along each axis, with their slots, in no order.
    #[inline]
    pub fn near<'a>(&'a self, point: V2, reach: V2, mut visit: impl FnMut(u32, &'a Shape)) {
        let Some(tree) = &self.tree else { return };
        let half = V3::new(reach.x.at_least(0.0), reach.y.at_least(0.0), f32::MAX);
        let column = Aabb::around(V3::new(point.x, point.y, 0.0), half);
        tree.overlapping(&column, &mut |Leaf(_, slot)| {
            self.shapes[slot as usize].iter().for_each(|shape| visit(slot, shape));
        });
    }
}

fn overhangs(bounds: &Aabb, cells: &Surfaces) -> bool {
    let (low, high) = cells.extent();
    bounds.low.x < low.x || bounds.low.y < low.y || bounds.high.x > high.x || bounds.high.y > high.y
}

fn block_under(bounds: &Aabb, cells: &Surfaces) -> Block {
    let [(west, south), (east, north)] =
        [bounds.low, bounds.high].map(|corner| cells.cell_of(glam::Vec2::new(corner.x, corner.y)));
    let range = |first: i32, last: i32, count: usize| {
        (first.max(0) as usize).min(count)..(last.saturating_add(1).max(0) as usize).min(count)
    };
    [range(west, east, cells.columns), range(south, north, cells.rows)]
}

/// Covers or uncovers every cell of a block that a wall touches, however thin it is.
fn rasterise(shape: &Shape, [columns, rows]: Block, is_covered: bool, cells: &mut Surfaces) {
    let (size, graze) = (cells.size, GRAZE * cells.size);
    for row in rows {
        // How many cells from this one on are untouched, in either direction.
        let untouched = |column: usize| {
            let middle = V2::from(cells.corner_of(column as i32, row as i32) + size / 2.0);
            let Gap { normal, distance } = shape.gap(middle);
            let depth = (normal.x.abs() + normal.y.abs()) * (size / 2.0) - distance;
            // A wall with no thickness that lies along a cell's side must still cover something.
            let is_sheet = || shape.gap(middle - normal * (distance + 2.0 * graze)).distance > 0.0;
            let touches = depth > graze || (depth > -graze && is_sheet());
            if touches { 0 } else { ((distance / size) as usize).max(1) }
        };
        let Range { mut start, mut end } = columns;
        while let Some(skip @ 1..) = (start < end).then(|| untouched(start)) {
            start += skip;
        }
        while let Some(skip @ 1..) = (start < end).then(|| untouched(end - 1)) {
            end = end.saturating_sub(skip);
        }
        if start < end {
            cells.cover(row, start..end, is_covered);
        }
    }
}
