//! Finding the circles that short, thick lines touch.

use super::circle::{GROUP, test_group};
use super::layout::{Level, ROUNDER};
use super::search::Grid;
use crate::lanes::{At, BLOCK, Column, Lanes, Prefetch, V2, each_at, lanes_of};
use crate::store::{LaneSet, PAGE_BLOCKS, Record, record};

/// The blocks of strokes that are searched for together.
pub(crate) const BATCH: usize = PAGE_BLOCKS;
/// The circles that are tested at once from each of two rows.
const RUN: usize = GROUP / 2;
/// The cache lines that are fetched for the caller with each stroke.
const LINES: usize = 3;
/// A stroke that covers more cells than this either way is searched for as a disc.
const WIDEST: u32 = 32;

record! {
    /// All that is within a radius of a line.
    struct Stroke / Strokes {
        middle: V2,
        /// From there to one end, and that divided by the square of its length.
        half: V2,
        inverse: V2,
        radius: f32,
    }
}

impl Strokes {
    /// Each is widened a little, for rounding.
    #[inline(always)]
    pub fn set<L: Lanes>(&mut self, at: At<L>, from: V2<L>, motion: V2<L>, radius: L) {
        let half = motion * L::splat(0.5);
        let size = from.x.abs() + from.y.abs() + motion.x.abs() + motion.y.abs() + radius;
        self.middle.set(at, from + half);
        self.half.set(at, half);
        self.inverse.set(at, half * (L::one() / half.length_squared().nonzero()));
        self.radius.set(at, radius + size * 1.0e-6);
    }
}

impl Stroke {
    #[inline(always)]
    fn touches<L: Lanes>(&self, [x, y, radius]: [L; 3]) -> L::Mask {
        let line = [splat(self.middle), splat(self.half), splat(self.inverse)];
        touch(line, V2::new(x, y), radius + self.radius)
    }
}

#[inline(always)]
fn splat<L: Lanes>(V2 { x, y }: V2) -> V2<L> {
    V2::new(L::splat(x), L::splat(y))
}

/// Whether a point is within reach of a stroke's line.
#[inline(always)]
fn touch<L: Lanes>([middle, half, inverse]: [V2<L>; 3], point: V2<L>, reach: L) -> L::Mask {
    let offset = point - middle;
    let along = offset.dot(inverse).within(-L::one(), L::one());
    (offset - half * along).length_squared().is_le(reach * reach)
}

/// The cells that each of a block's strokes covers.
#[derive(Clone, Copy, Default)]
struct Cover {
    /// The buckets of the south-west one, and of the one north of that.
    corner: Column,
    above: Column,
    columns: Column,
    rows: Column,
    /// A bit for each that is beyond all of the circles.
    outside: u16,
    /// A bit for each that is not within two rows, or whose rows wrap round the end of the table.
    awkward: u16,
}

/// Where a run of circles starts and ends.
type Run = [usize; 2];

impl Grid {
    /// Visits a place in the batch and an id for each circle that one of the `wanted` strokes touches,
    /// maybe more than once. There is a bit for each. Gives the work of the full searches, in circles
    /// tested.
    ///
    /// Most strokes cover two rows with a few circles each, and touch none. So a first pass tests those
    /// circles at once, with no branch to wait for, and leaves few strokes to be searched for in full.
    /// It needs little from memory, so meanwhile it fetches what lies `ahead` of the caller.
    #[inline(always)]
    pub fn along<L: Lanes>(
        &self,
        strokes: &[Strokes; BATCH],
        wanted: [u16; BATCH],
        ahead: &mut Prefetch,
        mut visit: impl FnMut(usize, u32),
    ) -> usize {
        if self.is_list() {
            self.along_list::<L>(strokes, wanted, visit);
            return 0;
        }
        let (mut covers, mut work) = ([Cover::default(); BATCH], 0);
        for level in &self.layout.levels {
            let starts = &self.starts[level.first as usize..];
            let (mut near, mut awkward) = ([0; BATCH], [0; BATCH]);
            for block in (0..BATCH).filter(|&block| wanted[block] != 0) {
                let cover = &mut covers[block];
                self.cover::<L>(level, &strokes[block], cover);
                near[block] = wanted[block] & !cover.outside;
                awkward[block] = near[block] & cover.awkward;
            }
            let [wanted, awkward] = [near, awkward].map(LaneSet::of_blocks).map(LaneSet::bits);
            for first in [0, 64] {
                let (mut plain, mut left) =
                    (((wanted & !awkward) >> first) as u64, (awkward >> first) as u64);
                while plain != 0 {
                    let bit = plain.trailing_zeros() as usize;
                    plain &= plain - 1;
                    ahead.split_off(LINES).next::<LINES>();
                    let (block, lane) = ((first + bit) / BLOCK % BATCH, bit % BLOCK);
                    let Cover { corner, above, columns, .. } = &covers[block];
                    let [[lower, lower_end], [upper, upper_end]] =
                        runs(starts, [corner.0[lane], above.0[lane]], columns.0[lane]);
                    let touched =
                        self.test::<L>(&Stroke::read(&strokes[block], lane), lower, upper);
                    let has_more = (lower_end - lower).max(upper_end - upper) > RUN;
                    left |= u64::from((touched != 0) | has_more) << bit;
                }
                while left != 0 {
                    let place = first + left.trailing_zeros() as usize;
                    left &= left - 1;
                    let (block, lane) = (place / BLOCK % BATCH, place % BLOCK);
                    work += self.search::<L>(
                        level,
                        &Stroke::read(&strokes[block], lane),
                        (&covers[block], lane),
                        #[inline(always)]
                        |id| visit(place, id),
                    );
                }
            }
        }
        work
    }

    /// The strokes are in the lanes.
    #[inline(always)]
    fn along_list<L: Lanes>(
        &self,
        strokes: &[Strokes; BATCH],
        wanted: [u16; BATCH],
        mut visit: impl FnMut(usize, u32),
    ) {
        for (block, Strokes { middle, half, inverse, radius }) in strokes.iter().enumerate() {
            for at in each_at::<L>() {
                if wanted[block] & at.bits(!L::no_lanes()) == 0 {
                    continue;
                }
                let line = [middle.get(at), half.get(at), inverse.get(at)];
                for circle in self.circles() {
                    let touches = touch(
                        line,
                        V2::new(L::splat(circle.x), L::splat(circle.y)),
                        radius.get(at) + circle.radius,
                    );
                    for lane in lanes_of(wanted[block] & at.bits(touches)) {
                        visit(block * BLOCK + lane, circle.id);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn cover<L: Lanes>(&self, level: &Level, strokes: &Strokes, cover: &mut Cover) {
        (cover.outside, cover.awkward) = (0, 0);
        let mut ends = [[Column::default(); 2]; 2];
        let axes = [(&strokes.middle.x, &strokes.half.x), (&strokes.middle.y, &strokes.half.y)];
        for (axis, (middle, half)) in axes.into_iter().enumerate() {
            let (low, high) = (L::splat(self.layout.low[axis]), L::splat(self.layout.high[axis]));
            for at in each_at::<L>() {
                let (middle, reach) =
                    (middle.get(at), half.get(at).abs() + strokes.radius.get(at) + level.largest);
                cover.outside |=
                    at.bits((middle + reach).is_lt(low) | (middle - reach).is_gt(high));
                ends[axis][0]
                    .set(at, (middle - reach).within(low, high) * level.per_length + ROUNDER);
                ends[axis][1]
                    .set(at, (middle + reach).within(low, high) * level.per_length + ROUNDER);
            }
        }
        let ([[west, east], [south, north]], mut faults) = (ends, Column::default());
        for lane in 0..BLOCK {
            let (column, row) = (west.0[lane], south.0[lane]);
            let corner = level
                .bucket(column.wrapping_sub(level.corner[0]), row.wrapping_sub(level.corner[1]));
            let (above, columns, rows) = (
                level.above(corner),
                east.0[lane].wrapping_sub(column).wrapping_add(1),
                north.0[lane].wrapping_sub(row).wrapping_add(1),
            );
            (cover.corner.0[lane], cover.above.0[lane]) = (corner, above);
            (cover.columns.0[lane], cover.rows.0[lane]) = (columns, rows);
            faults.0[lane] =
                u32::from((corner.max(above).wrapping_add(columns) > level.buckets) | (rows > 2));
        }
        for at in each_at::<L>() {
            cover.awkward |= at.bits(at.flagged(&faults, 1));
        }
    }

    /// A bit for each of the first circles of two runs that a stroke touches, whether or not the runs
    /// are that long.
    #[inline(always)]
    fn test<L: Lanes>(&self, stroke: &Stroke, lower: usize, upper: usize) -> u16 {
        let (one, other) = (&self.circles[lower..lower + RUN], &self.circles[upper..upper + RUN]);
        let group = [one[0], one[1], one[2], one[3], other[0], other[1], other[2], other[3]];
        test_group::<L::Narrow>(
            &group,
            #[inline(always)]
            |circles| stroke.touches(circles),
        )
    }

    #[inline(always)]
    fn search<L: Lanes>(
        &self,
        level: &Level,
        stroke: &Stroke,
        (cover, lane): (&Cover, usize),
        mut visit: impl FnMut(u32),
    ) -> usize {
        let mut work = 0;
        let (mut corner, columns, rows) =
            (cover.corner.0[lane], cover.columns.0[lane], cover.rows.0[lane]);
        for _ in 0..rows.div_ceil(2) {
            let above = level.above(corner);
            if corner.max(above) + columns > level.buckets || columns | rows >= WIDEST {
                return work + self.search_as_disc(stroke, &mut visit);
            }
            let [[mut lower, lower_end], [mut upper, upper_end]] =
                runs(&self.starts[level.first as usize..], [corner, above], columns);
            while (lower < lower_end) | (upper < upper_end) {
                work += GROUP;
                let within = |len: usize| (1 << len.min(RUN)) - 1;
                let within = within(lower_end - lower) | within(upper_end - upper) << RUN;
                for place in lanes_of(within & self.test::<L>(stroke, lower, upper)) {
                    visit(self.circles[if place < RUN { lower } else { upper } + place % RUN].id);
                }
                (lower, upper) = (lower_end.min(lower + RUN), upper_end.min(upper + RUN));
            }
            corner = level.above(above);
        }
        work
    }

    #[cold]
    #[inline(never)]
    fn search_as_disc(&self, stroke: &Stroke, visit: &mut dyn FnMut(u32)) -> usize {
        let (_, work) =
            self.outward(stroke.middle, stroke.half.length() + stroke.radius, |circle, _| {
                if stroke.touches([circle.x, circle.y, circle.radius]) {
                    visit(circle.id);
                }
            });
        work
    }
}

#[inline(always)]
fn runs(starts: &[u32], [lower, upper]: [u32; 2], columns: u32) -> [Run; 2] {
    let start = |bucket: u32| starts[bucket as usize] as usize;
    [[start(lower), start(lower + columns)], [start(upper), start(upper + columns)]]
}
