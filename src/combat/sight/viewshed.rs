//! The points that one viewer sees, by Franklin and Ray's XDraw with an octant in each lane.
//!
//! It works outward in square rings. A point's horizon is interpolated between those of the two points of the ring
//! before that its line of sight passes between.

use super::relief::{Patch, is_solid};
use crate::combat::fog::grid::{Area, Key, Tile, nearest_point};
use crate::combat::fog::{View, Viewer};
use crate::lanes::portable::Portable;
use crate::lanes::{
    Backend, Column, Indices, Ints, Lanes, Mask, Prefetch, V2, gather_runs, kernel, lanes_of,
};
use crate::store::lengthen;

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
    horizons: Horizons,
    /// All that is in range of the latest coarse viewer, whose sight this is.
    disc: (f32, Vec<[u32; 2]>),
}

/// By step. Each uses half of a column.
#[derive(Debug, Default)]
struct Horizons {
    heights: Vec<Column>,
    /// They follow one that is open.
    slopes: Vec<Column>,
    /// A bit for each octant whose point is hidden.
    hidden: Vec<u8>,
}

/// A point of each octant.
#[derive(Debug)]
struct Step {
    /// How far each is from the eye, in a patch's list and in the plane.
    offsets: Column,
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
                offsets: Column(std::array::from_fn(|lane| {
                    (points[lane % 8][1] * side + points[lane % 8][0]) as u32
                })),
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
    pub fn prefetch_all(&self) {
        Prefetch::start(&self.words[..]);
    }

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
            let middle = Portable::splat(centre.x - first as f32);
            for rows in (0..side).step_by(Portable::WIDTH) {
                let north = Portable::from_counts(|lane| (rows + lane) as i32) - centre.y;
                let spare = Portable::splat(sight * sight) - north * north;
                let (half, strip) =
                    (spare.at_least(Portable::zero()).sqrt(), Portable::splat(STRIP as f32));
                // How many of the strip's points are not short of the west end, and how many are short of the east one.
                let ends = [
                    strip - (middle - half),
                    spare.is_lt(Portable::zero()).select(Portable::zero(), middle + half + 1.0),
                ];
                let [west, east] = ends.map(|end| {
                    Indices::<Portable>::new(end.within(Portable::zero(), strip).whole().1)
                });
                let (west, east) = (west.reader(), east.reader());
                self.words.extend((0..Portable::WIDTH.min(side - rows)).map(|lane| {
                    [(((1_u64 << east(lane)) - 1) & (u64::MAX << (STRIP - west(lane)))) as u32; 2]
                }));
            }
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
        backend: Backend,
        ViewshedScratch { walks, horizons, .. }: &mut ViewshedScratch,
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
        let height =
            view.eye.at_least(patch.heights[middle as usize].at_most(view.eye + 1.0) + STATURE);
        find_horizons(backend, steps, &patch.heights, (middle as u32, height), horizons);
        for (step, &hidden) in steps.iter().zip(&horizons.hidden) {
            for point in lanes_of(hidden.into()).map(|lane| step.points[lane % 8]) {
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

kernel! {
    /// `eye` is its place among the ground's heights, and its own height.
    fn find_horizons(steps: &[Step], ground: &[f32], eye: (u32, f32), horizons: &mut Horizons) = sweep
}

#[inline(always)]
fn sweep<L: Lanes>(steps: &[Step], ground: &[f32], eye: (u32, f32), horizons: &mut Horizons) {
    lengthen(&mut horizons.heights, steps.len(), Column::default);
    lengthen(&mut horizons.slopes, steps.len() + 1, || Column([OPEN.to_bits(); _]));
    horizons.hidden.clear();
    horizons.hidden.resize(steps.len(), 0);
    for first in (0..OCTANTS.len()).step_by(L::Narrow::WIDTH) {
        sweep_octants::<L::Narrow>(first, steps, ground, eye, horizons);
    }
}

#[inline(always)]
fn sweep_octants<L: Lanes>(
    first: usize,
    steps: &[Step],
    ground: &[f32],
    (middle, eye): (u32, f32),
    Horizons { heights, slopes, hidden }: &mut Horizons,
) {
    // All the loads come first, so that their misses overlap.
    for (column, step) in heights.iter_mut().zip(steps) {
        let places = L::load(&step.offsets, first).to_bits().plus(middle);
        let [height, ..] = gather_runs::<L, _>(
            places,
            ground,
            1,
            #[inline(always)]
            |run| [run[0]; 4],
        );
        height.store(column, first);
    }
    for (index, ((step, height), hidden)) in steps.iter().zip(&*heights).zip(hidden).enumerate() {
        let (before, beside) = (
            L::load(&slopes[step.earlier[0] as usize], first),
            L::load(&slopes[step.earlier[1] as usize], first),
        );
        let (horizon, height) = (before + (beside - before) * step.share, L::load(height, first));
        let slope = (height - eye) * step.nearness;
        let top =
            slope + height.to_bits().has(1).select(L::zero(), L::splat(STATURE * step.nearness));
        horizon.at_least(slope).store(&mut slopes[index + 1], first);
        *hidden |= (top.is_lt(horizon).bits() << first) as u8;
    }
}
