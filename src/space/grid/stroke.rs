//! Finding the circles that short, thick lines touch.

use super::layout::{Level, ROUNDER};
use super::{Circle, Grid, load};
use crate::lanes::{At, BLOCK, Column, Lanes, V2, each_at};
use crate::store::{Record, lanes_of, record};

/// The circles that are tested at once from each of two rows.
const RUN: usize = BLOCK / 2;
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
        let (east, north) = (x - self.middle.x, y - self.middle.y);
        let along = (east * self.inverse.x + north * self.inverse.y).within(-L::one(), L::one());
        let gap = V2::new(east - along * self.half.x, north - along * self.half.y);
        let reach = radius + self.radius;
        gap.length_squared().is_le(reach * reach)
    }
}

/// The cells that each lane's stroke covers.
#[derive(Default)]
struct Cover {
    /// The bucket of the south-west one.
    corner: Column,
    columns: Column,
    rows: Column,
}

impl Grid {
    /// Visits a lane and an id for each circle that one of some lanes' strokes touches, maybe more than
    /// once.
    ///
    /// Most strokes cover two rows with a few circles each, so those share one test in lanes. Nothing
    /// depends on its result unless a circle is touched, and so one search overlaps the next.
    #[inline(always)]
    pub fn along<L: Lanes>(&self, strokes: &Strokes, lanes: u8, mut visit: impl FnMut(usize, u32)) {
        for level in &self.layout.levels {
            let Cover { mut corner, columns, rows } = self.cover::<L>(level, strokes);
            let starts = &self.starts[level.first as usize..];
            let (mut left, mut rows_done) = (lanes, 0);
            while left != 0 {
                let (mut above, mut trouble) = (Column::default(), Column::default());
                for lane in 0..BLOCK {
                    above.0[lane] = corner.0[lane].wrapping_add(level.stride) & level.mask;
                    // Such a row wraps round the end of the table.
                    let end = corner.0[lane].max(above.0[lane]).wrapping_add(columns.0[lane]);
                    let is_wide = (columns.0[lane] | rows.0[lane]) >= WIDEST;
                    trouble.0[lane] = u32::from((end > level.buckets) | is_wide);
                }
                let slow = left & trouble.lanes_over::<L>(0);
                for lane in lanes_of(slow) {
                    self.along_slowly(&Stroke::read(strokes, lane), &mut |id| visit(lane, id));
                }
                for lane in lanes_of(left & !slow) {
                    let run = |first: u32| {
                        [
                            starts[first as usize] as usize,
                            starts[(first + columns.0[lane]) as usize] as usize,
                        ]
                    };
                    self.test_runs::<L>(
                        strokes,
                        lane,
                        [run(corner.0[lane]), run(above.0[lane])],
                        &mut visit,
                    );
                }
                rows_done += 2;
                left &= !slow & rows.lanes_over::<L>(rows_done);
                for lane in 0..BLOCK {
                    corner.0[lane] = above.0[lane].wrapping_add(level.stride) & level.mask;
                }
            }
        }
    }

    #[inline(always)]
    fn cover<L: Lanes>(&self, level: &Level, strokes: &Strokes) -> Cover {
        let mut ends = [[Column::default(); 2]; 2];
        let axes = [(&strokes.middle.x, &strokes.half.x), (&strokes.middle.y, &strokes.half.y)];
        for (axis, (middle, half)) in axes.into_iter().enumerate() {
            let (low, high) = (L::splat(self.layout.low[axis]), L::splat(self.layout.high[axis]));
            for at in each_at::<L>() {
                let (middle, reach) =
                    (middle.get(at), half.get(at).abs() + strokes.radius.get(at) + level.largest);
                ends[axis][0]
                    .set(at, (middle - reach).within(low, high) * level.per_length + ROUNDER);
                ends[axis][1]
                    .set(at, (middle + reach).within(low, high) * level.per_length + ROUNDER);
            }
        }
        let ([[west, east], [south, north]], mut cover) = (ends, Cover::default());
        for lane in 0..BLOCK {
            let (column, row) = (west.0[lane], south.0[lane]);
            cover.corner.0[lane] = level
                .bucket(column.wrapping_sub(level.corner[0]), row.wrapping_sub(level.corner[1]));
            cover.columns.0[lane] = east.0[lane].wrapping_sub(column).wrapping_add(1);
            cover.rows.0[lane] = north.0[lane].wrapping_sub(row).wrapping_add(1);
        }
        cover
    }

    #[inline(always)]
    fn test_runs<L: Lanes>(
        &self,
        strokes: &Strokes,
        lane: usize,
        [[mut lower, lower_end], [mut upper, upper_end]]: [[usize; 2]; 2],
        visit: &mut impl FnMut(usize, u32),
    ) {
        loop {
            let (one, other) =
                (&self.circles[lower..lower + RUN], &self.circles[upper..upper + RUN]);
            let block: [Circle; BLOCK] =
                [one[0], one[1], one[2], one[3], other[0], other[1], other[2], other[3]];
            let mut touched = 0;
            for at in each_at::<L>() {
                touched |= at.bits(Stroke::read(strokes, lane).touches(load(at, &block)));
            }
            for place in lanes_of(touched) {
                let (index, end) = match place.checked_sub(RUN) {
                    None => (lower + place, lower_end),
                    Some(place) => (upper + place, upper_end),
                };
                if index < end {
                    visit(lane, self.circles[index].id);
                }
            }
            if (lower_end - lower).max(upper_end - upper) <= RUN {
                return;
            }
            (lower, upper) = (lower_end.min(lower + RUN), upper_end.min(upper + RUN));
        }
    }

    #[cold]
    #[inline(never)]
    fn along_slowly(&self, stroke: &Stroke, visit: &mut dyn FnMut(u32)) {
        self.outward(stroke.middle, stroke.half.length() + stroke.radius, |circle, _| {
            if stroke.touches([circle.x, circle.y, circle.radius]) {
                visit(circle.id);
            }
        });
    }
}
