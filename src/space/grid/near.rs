//! Two more searches: for eight points at once, and outward from one until the nearest is found.

use super::layout::Level;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Column, Column2, Lanes, V2};

/// The circles in the four cells round each lane's point: a run in one row, and one in the next.
#[derive(Default)]
struct Runs {
    first: Column,
    first_len: Column,
    /// Where the second would start if it were numbered on from the first.
    second: Column,
    len: Column,
}

impl Grid {
    /// Visits the circles that may hold the `wanted` lanes' points, one for each lane at a time: a
    /// table, an index into it for each lane, and the lanes for which that means anything.
    ///
    /// Gives the few lanes that it could not search for.
    #[inline(always)]
    pub fn near_each(
        &self,
        points: &Column2,
        wanted: u8,
        mut visit: impl FnMut(&[Circle], &Column, u8),
    ) -> u8 {
        let mut unsure = 0;
        for level in &self.layout.levels {
            let runs = self.runs_near(level, points, wanted, &mut unsure);
            let mut longest = 0;
            for len in runs.len.0 {
                longest = longest.max(len);
            }
            for turn in 0..longest {
                let mut index = Column::default();
                for lane in 0..BLOCK {
                    let (first, second) = (runs.first.0[lane], runs.second.0[lane]);
                    let run = if turn < runs.first_len.0[lane] { first } else { second };
                    index.0[lane] =
                        if turn < runs.len.0[lane] { run.wrapping_add(turn) } else { 0 };
                }
                let lanes = runs.len.lanes_where(
                    #[inline(always)]
                    |len| turn < len,
                );
                visit(&self.circles, &index, lanes);
            }
        }
        unsure & wanted
    }

    #[inline(always)]
    fn runs_near(&self, level: &Level, points: &Column2, wanted: u8, unsure: &mut u8) -> Runs {
        let (low, high, half) = (self.layout.low, self.layout.high, 0.5 * level.cell);
        let (mut south, mut north) = (Column::default(), Column::default());
        for lane in 0..BLOCK {
            let column = level.column((points.x.lane(lane) - half).within(low[0], high[0]));
            let row = level.row((points.y.lane(lane) - half).within(low[1], high[1]));
            south.0[lane] = level.bucket(column, row);
            north.0[lane] = level.bucket(column, row.wrapping_add(1));
        }
        // The second cell of a run that starts in the last bucket is back at the first.
        let last = level.buckets - 2;
        for buckets in [&south, &north] {
            *unsure |= buckets.lanes_where(
                #[inline(always)]
                |bucket| bucket > last,
            );
        }
        let (starts, mut runs) = (&self.starts[level.first as usize..], Runs::default());
        for lane in 0..BLOCK {
            let (south, north) = (south.0[lane].min(last), north.0[lane].min(last));
            let (south, north) = (&starts[south as usize..][..3], &starts[north as usize..][..3]);
            let first_len = south[2] - south[0];
            (runs.first.0[lane], runs.first_len.0[lane]) = (south[0], first_len);
            runs.second.0[lane] = north[0].wrapping_sub(first_len);
            runs.len.0[lane] = (first_len + north[2] - north[0]) * u32::from(wanted >> lane & 1);
        }
        runs
    }

    /// Visits once each circle that reaches to within `range` of a point, and gives the range. A visit
    /// may shorten it, and since rows are taken outward from the point, that spares most of the rest.
    #[inline]
    pub fn outward(
        &self,
        centre: V2,
        mut range: f32,
        mut visit: impl FnMut(Circle, &mut f32),
    ) -> f32 {
        let (low, high) = (self.layout.low, self.layout.high);
        let rounding = (centre.x.abs() + centre.y.abs()) * 1.0e-6;
        let mut test = |circle: Circle, range: &mut f32| {
            let reach = (*range + circle.radius) * 1.0001 + rounding;
            if (V2::new(circle.x, circle.y) - centre).length_squared() <= reach * reach {
                visit(circle, range);
            }
        };
        let inside = V2::new(centre.x.within(low[0], high[0]), centre.y.within(low[1], high[1]));
        for level in &self.layout.levels {
            let reach = |range: f32| (range + level.largest) * 1.0002 + 2.0 * rounding;
            if (inside - centre).length_squared() > reach(range) * reach(range) {
                continue;
            }
            let column = |x: f32| level.column(x.within(low[0], high[0]));
            let row = |y: f32| level.row(y.within(low[1], high[1]));
            let sides = |range: f32| {
                let V2 { x, y } = centre;
                let reach = reach(range);
                ([column(x - reach), column(x + reach)], [row(y - reach), row(y + reach)])
            };
            let ([mut west, mut east], [mut south, mut north]) = sides(range);
            // Where cells outnumber buckets, going through all the circles is the least work.
            if u64::from(east - west + 4) * u64::from(north - south + 1) >= u64::from(level.buckets)
                && level.mask != u32::MAX
            {
                self.circles[self.circles_of(level)].iter().for_each(|&one| test(one, &mut range));
                continue;
            }
            let (middle, mut step) = (row(centre.y), 0);
            while middle + step <= north || middle >= south + step {
                let range_before = range;
                let above = (middle + step <= north).then_some(middle + step);
                let below = (step > 0 && middle >= south + step).then(|| middle - step);
                for row in [above, below].into_iter().flatten() {
                    self.along_row(level, row, [west, east], |circle| test(circle, &mut range));
                }
                if range < range_before {
                    ([west, east], [south, north]) = sides(range);
                }
                step += 1;
            }
        }
        range
    }

    /// The columns must be fewer than the level's buckets.
    #[inline(always)]
    fn along_row(
        &self,
        level: &Level,
        row: u32,
        [west, east]: [u32; 2],
        mut visit: impl FnMut(Circle),
    ) {
        let starts = &self.starts[level.first as usize..];
        let (mut bucket, mut left) = (level.bucket(west, row), east - west + 1);
        while left > 0 {
            let taken = left.min(level.buckets - bucket);
            let run = starts[bucket as usize] as usize..starts[(bucket + taken) as usize] as usize;
            for &circle in &self.circles[run] {
                // Two of the rows may share buckets.
                if level.mask == u32::MAX || level.row(circle.y) == row {
                    visit(circle);
                }
            }
            (bucket, left) = (0, left - taken);
        }
    }
}
