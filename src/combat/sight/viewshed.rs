//! The points that one viewer sees, by Franklin and Ray's XDraw with an octant in each lane.
//!
//! It works outward in square rings. A point's horizon is interpolated between those of the two points of the ring
//! before that its line of sight passes between.

use super::relief::{Patch, is_solid};
use crate::combat::fog::grid::{Area, Key, Tile, nearest_point};
use crate::combat::fog::{View, Viewer};
use crate::lanes::portable::Portable;
use crate::lanes::{Column, Ints, Lanes, Mask, V2, lanes_of};

/// A point of the ground is seen if what stands this many cells above it would be.
const STATURE: f32 = 0.5;
/// Below any horizon.
const OPEN: f32 = -1.0e9;
/// The points along a strip.
const STRIP: usize = 32;
/// The most walks that a thread keeps.
const WALKS: usize = 16;
/// Each octant's step outward, and its step along a ring.
const OCTANTS: [[[i32; 2]; 2]; 8] = [
    [[1, 0], [0, 1]],
    [[1, 0], [0, -1]],
    [[-1, 0], [0, 1]],
    [[-1, 0], [0, -1]],
    [[0, 1], [1, 0]],
    [[0, 1], [-1, 0]],
    [[0, -1], [1, 0]],
    [[0, -1], [-1, 0]],
];

/// Bits for a viewer's square, as in a [`Tile`].
#[derive(Debug, Default)]
pub(super) struct Viewshed {
    /// What it is of, unless it is out of date.
    pub viewer: Viewer,
    /// Strip by strip from the west, and in each row by row.
    words: Vec<[u32; 2]>,
}

#[derive(Debug, Default)]
pub(super) struct ViewshedScratch {
    /// Each with the sight, the patch's side and the coarseness that it is for.
    walks: Vec<((f32, i32, bool), Vec<Step>)>,
    /// By step, after one that is open. Both use half of each column.
    heights: Vec<Column>,
    horizons: Vec<Column>,
    /// All that is in range of the latest coarse viewer, whose sight this is.
    disc: (f32, Vec<[u32; 2]>),
}

/// A point of each octant.
#[derive(Debug)]
struct Step {
    /// How far each is from the eye, in a patch's list and in the plane.
    offsets: [i32; 8],
    points: [[i16; 2]; 8],
    /// The places of the two horizons before it, and the share of the second.
    earlier: [u32; 2],
    share: f32,
    /// One over its ring's number.
    nearness: f32,
}

/// The steps out to some cells from an eye, so many cells at a time.
fn walk(reach: f32, stride: i32, side: i32) -> Vec<Step> {
    let (reach, mut steps, mut ring_before) = (reach / stride as f32, Vec::new(), 0..1);
    for out in 1..=reach as i32 {
        let (last, first) = (
            ((reach * reach - (out * out) as f32).at_least(0.0).sqrt() as i32).min(out),
            steps.len() as u32 + 1,
        );
        steps.extend((0..=last).map(|along| {
            let points = OCTANTS.map(|[outward, across]| {
                [0, 1].map(|axis| (outward[axis] * out + across[axis] * along) * stride)
            });
            Step {
                offsets: points.map(|[x, y]| y * side + x),
                points: points.map(|point| point.map(|at| at as i16)),
                earlier: [along as u32, (along as u32).saturating_sub(1)]
                    .map(|at| (ring_before.start + at).min(ring_before.end - 1)),
                share: along as f32 / out as f32,
                nearness: 1.0 / out as f32,
            }
        }));
        ring_before = first..steps.len() as u32 + 1;
    }
    steps
}

/// How far from its place, along each axis, a viewer needs heights.
#[inline]
pub(super) fn reach_of(sight: f32) -> i32 {
    sight as i32 + 3
}

impl Viewshed {
    /// Makes it all that is in range.
    #[inline]
    pub fn open(
        &mut self,
        viewer: Viewer,
        view: &View,
        ViewshedScratch { disc, .. }: &mut ViewshedScratch,
    ) {
        self.viewer = viewer;
        if view.is_coarse && disc.0 == viewer.sight {
            return self.words.clone_from(&disc.1);
        }
        let (Area { low, high }, sight) = (viewer.area(view), viewer.sight);
        let (side, centre) =
            ((high[0] - low[0] + 1) as usize, view.place - V2::new(low[0] as f32, low[1] as f32));
        self.words.clear();
        for first in (0..side).step_by(STRIP) {
            self.words.extend((0..side as i32).map(|row| {
                let spare = sight * sight - (row as f32 - centre.y) * (row as f32 - centre.y);
                let (half, middle) = (spare.at_least(0.0).sqrt(), centre.x - first as f32);
                // How many of the strip's points are short of each end.
                let west = STRIP as i32
                    - (STRIP as f32 - (middle - half)).within(0.0, STRIP as f32) as i32;
                let east = (middle + half + 1.0).within(0.0, STRIP as f32) as i32;
                [if spare < 0.0 { 0 } else { (((1_u64 << east) - 1) >> west << west) as u32 }; 2]
            }));
        }
        if view.is_coarse {
            disc.0 = sight;
            disc.1.clone_from(&self.words);
        }
    }

    /// The point that a viewer looks from: the nearest of the four round it that no solid has raised past its eye.
    #[inline]
    fn eye_of(view: &View, patch: &Patch) -> [i32; 2] {
        let [x, y] = nearest_point(view.place);
        let offset = view.place - V2::new(x as f32, y as f32);
        let [other_x, other_y] = [(x, offset.x), (y, offset.y)]
            .map(|(at, offset)| if offset < 0.0 { at - 1 } else { at + 1 });
        let [second, third] = if offset.x.abs() > offset.y.abs() {
            [[other_x, y], [x, other_y]]
        } else {
            [[x, other_y], [other_x, y]]
        };
        let is_open = |&point: &[i32; 2]| {
            let height = patch.heights[patch.index_of(point) as usize];
            !is_solid(height) || height < view.eye
        };
        [[x, y], second, third, [other_x, other_y]].into_iter().find(is_open).unwrap_or([x, y])
    }

    /// Takes out the ground that is hidden.
    pub fn shade(
        &mut self,
        view: &View,
        patch: &Patch,
        ViewshedScratch { walks, heights, horizons, .. }: &mut ViewshedScratch,
    ) {
        let (key, own) =
            ((self.viewer.sight, patch.side(), view.is_coarse), self.viewer.area(view));
        let index = walks.iter().position(|walk| walk.0 == key).unwrap_or_else(|| {
            walks.truncate(WALKS - 1);
            walks.push((
                key,
                if view.is_coarse {
                    walk(key.0 + 1.0, 2, key.1)
                } else {
                    walk(key.0 + 1.42, 1, key.1)
                },
            ));
            walks.len() - 1
        });
        let (steps, eye) = (&walks[index].1, Self::eye_of(view, patch));
        let (middle, side) = (patch.index_of(eye), own.high[0] - own.low[0] + 1);
        heights.resize(heights.len().max(steps.len()), Column::default());
        horizons.resize(horizons.len().max(steps.len() + 1), Column::default());
        // All the loads come first, so that their misses overlap.
        for (column, step) in heights.iter_mut().zip(steps) {
            (0..8).for_each(|lane| {
                column.0[lane] = patch.heights[(middle + step.offsets[lane]) as usize].to_bits()
            });
        }
        Portable::splat(OPEN).store(&mut horizons[0], 0);
        let height_of_eye =
            view.eye.at_least(patch.heights[middle as usize].at_most(view.eye + 1.0) + STATURE);
        for (index, (step, height)) in steps.iter().zip(&*heights).enumerate() {
            let [before, beside] = step.earlier.map(|at| Portable::load(&horizons[at as usize], 0));
            let (horizon, height) =
                (before + (beside - before) * step.share, Portable::load(height, 0));
            let slope = (height - height_of_eye) * step.nearness;
            let top = slope
                + height
                    .to_bits()
                    .has(1)
                    .select(Portable::zero(), Portable::splat(STATURE * step.nearness));
            horizon.at_least(slope).store(&mut horizons[index + 1], 0);
            for point in lanes_of(top.is_lt(horizon).bits()).map(|lane| step.points[lane % 8]) {
                let [x, y] = [0, 1].map(|axis| eye[axis] - own.low[axis] + i32::from(point[axis]));
                self.hide([x, y], side);
                if view.is_coarse {
                    [[x + 1, y], [x, y + 1], [x + 1, y + 1]]
                        .into_iter()
                        .for_each(|point| self.hide(point, side));
                }
            }
        }
    }

    #[inline(always)]
    fn hide(&mut self, [x, y]: [i32; 2], side: i32) {
        if (0..side).contains(&x) && (0..side).contains(&y) {
            self.words[x as usize / STRIP * side as usize + y as usize][0] &=
                !(1 << (x as usize % STRIP));
        }
    }

    /// Adds it to a tile that its area overlaps.
    #[inline(always)]
    pub fn paint(&self, area: &Area, key: Key, tile: &mut Tile) {
        let ([_, rows], [x, y]) = (area.within(key), Area::of(key).low);
        let (side, first_row) = (
            (area.high[0] - area.low[0] + 1) as usize,
            (y + *rows.start() as i32 - area.low[1]) as usize,
        );
        let (mut first, mut shift, rows) = (first_row, area.low[0] - x, &mut tile.seen[rows]);
        while first < self.words.len() && shift < 64 {
            if shift > -(STRIP as i32) {
                let (left, right) = (shift.max(0), (-shift).max(0));
                for (row, words) in rows.iter_mut().zip(&self.words[first..]) {
                    *row = [0, 1].map(|kind| row[kind] | u64::from(words[kind]) >> right << left);
                }
            }
            (first, shift) = (first + side, shift + STRIP as i32);
        }
    }
}
