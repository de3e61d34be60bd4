//! The points that one viewer sees, by Franklin and Ray's XDraw with an octant in each lane.
//!
//! It works outward in square rings. A point's horizon is interpolated between those of the two points of the ring
//! before that its line of sight passes between.

use super::fog::{View, Viewer};
use super::grid::{Area, Key, Tile, nearest_point};
use super::relief::is_solid;
use crate::lanes::portable::Portable;
use crate::lanes::{Column, Ints, Lanes, Mask, V2, lanes_of};

/// A point of the ground is seen if what stands this many cells above it would be.
const STATURE: f32 = 0.5;
/// Below any horizon.
const OPEN: f32 = -1.0e9;
/// The points along a strip.
const STRIP: usize = 32;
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
    pub heights: Vec<f32>,
    /// Both are along a ring, and use half of each column.
    ring: Vec<Column>,
    horizons: Vec<Column>,
}

impl Viewshed {
    /// Makes it all that is in range.
    pub fn open(&mut self, viewer: Viewer, view: &View) {
        let (Area { low, high }, sight) = (viewer.area(view), viewer.sight);
        let (side, centre) =
            ((high[0] - low[0] + 1) as usize, view.place - V2::new(low[0] as f32, low[1] as f32));
        self.viewer = viewer;
        self.words.clear();
        for first in (0..side).step_by(STRIP) {
            self.words.extend((0..side).map(|row| {
                let spare = sight * sight - (row as f32 - centre.y) * (row as f32 - centre.y);
                let (half, middle) = (spare.at_least(0.0).sqrt(), centre.x - first as f32);
                // How many of the strip's points are short of each end.
                let west = STRIP as u32
                    - (STRIP as f32 - (middle - half)).within(0.0, STRIP as f32) as u32;
                let east = (middle + half + 1.0).within(0.0, STRIP as f32) as u32;
                [if spare < 0.0 { 0 } else { (((1_u64 << east) - 1) >> west << west) as u32 }; 2]
            }));
        }
    }

    /// The point that a viewer looks from: the nearest of the four round it that no solid has raised past its eye.
    fn eye_of(view: &View, area: &Area, heights: &[f32]) -> [i32; 2] {
        let (side, [x, y]) = (area.high[0] - area.low[0] + 1, nearest_point(view.place));
        let offset = view.place - V2::new(x as f32, y as f32);
        let [other_x, other_y] = [(x, offset.x), (y, offset.y)]
            .map(|(at, offset)| if offset < 0.0 { at - 1 } else { at + 1 });
        let [second, third] = if offset.x.abs() > offset.y.abs() {
            [[other_x, y], [x, other_y]]
        } else {
            [[x, other_y], [other_x, y]]
        };
        let is_open = |&[x, y]: &[i32; 2]| {
            let height = heights[((y - area.low[1]) * side + x - area.low[0]) as usize];
            !is_solid(height) || height < view.eye
        };
        [[x, y], second, third, [other_x, other_y]].into_iter().find(is_open).unwrap_or([x, y])
    }

    /// The square whose heights [`Self::shade`] needs.
    #[inline]
    pub fn surroundings(viewer: &Viewer, view: &View) -> Area {
        Area::around(nearest_point(view.place), viewer.sight as i32 + 3)
    }

    /// Takes out the ground that is hidden. The scratch has the heights of its surroundings.
    pub fn shade(
        &mut self,
        view: &View,
        ViewshedScratch { heights, ring, horizons }: &mut ViewshedScratch,
    ) {
        let (area, own) = (Self::surroundings(&self.viewer, view), self.viewer.area(view));
        let (stride, side) = (area.high[0] - area.low[0] + 1, own.high[0] - own.low[0] + 1);
        let eye = Self::eye_of(view, &area, heights);
        let middle = (eye[1] - area.low[1]) * stride + eye[0] - area.low[0];
        let reach =
            self.viewer.sight + (view.place - V2::new(eye[0] as f32, eye[1] as f32)).length();
        let rings = (reach as i32).min(self.viewer.sight as i32 + 2);
        let steps = OCTANTS.map(|octant| octant.map(|[x, y]| y * stride + x));
        ring.resize(rings as usize + 1, Column::default());
        horizons.resize(rings as usize + 1, Column::default());
        horizons.iter_mut().for_each(|column| Portable::splat(OPEN).store(column, 0));
        let height_of_eye =
            view.eye.at_least(heights[middle as usize].at_most(view.eye + 1.0) + STATURE);
        for out in 1..=rings {
            let len = ((reach * reach - (out * out) as f32).at_least(0.0).sqrt() as i32).min(out)
                as usize
                + 1;
            for (lane, [outward, along]) in steps.into_iter().enumerate() {
                let mut at = middle + out * outward;
                for column in &mut ring[..len] {
                    (column.0[lane], at) = (heights[at as usize].to_bits(), at + along);
                }
            }
            let nearness = 1.0 / out as f32;
            for along in (0..len).rev() {
                let [before, beside] = [along.min(out as usize - 1), along.saturating_sub(1)]
                    .map(|at| Portable::load(&horizons[at], 0));
                let (horizon, height) = (
                    before + (beside - before) * (along as f32 * nearness),
                    Portable::load(&ring[along], 0),
                );
                let slope = (height - height_of_eye) * nearness;
                let top = slope
                    + height
                        .to_bits()
                        .has(1)
                        .select(Portable::zero(), Portable::splat(STATURE * nearness));
                horizon.at_least(slope).store(&mut horizons[along], 0);
                for [outward, across] in
                    lanes_of(top.is_lt(horizon).bits()).map(|lane| OCTANTS[lane % 8])
                {
                    let [x, y] = [0, 1].map(|axis| {
                        eye[axis] - own.low[axis]
                            + outward[axis] * out
                            + across[axis] * along as i32
                    });
                    if (0..side).contains(&x) && (0..side).contains(&y) {
                        self.words[x as usize / STRIP * side as usize + y as usize][0] &=
                            !(1 << (x as usize % STRIP));
                    }
                }
            }
        }
    }

    /// Adds it to a tile that it overlaps.
    #[inline]
    pub fn paint(&self, key: Key, tile: &mut Tile) {
        let Some(area) = self.viewer.view.map(|view| self.viewer.area(&view)) else { return };
        let ([_, rows], [x, y]) = (area.within(key), Area::of(key).low);
        let (side, first_row) = (
            (area.high[0] - area.low[0] + 1) as usize,
            (y + *rows.start() as i32 - area.low[1]) as usize,
        );
        for (strip, shift) in self.words.chunks(side).zip((area.low[0] - x..).step_by(STRIP)) {
            if (1 - STRIP as i32..64).contains(&shift) {
                let (left, right) = (shift.max(0), (-shift).max(0));
                for (row, words) in tile.seen[rows.clone()].iter_mut().zip(&strip[first_row..]) {
                    *row = [0, 1].map(|kind| row[kind] | u64::from(words[kind]) >> right << left);
                }
            }
        }
    }
}
