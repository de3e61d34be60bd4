//! Searching outward from a point, until the nearest circle is found.

use super::circle::Circle;
use super::layout::Level;
use super::search::Grid;
use crate::lanes::{Lanes, V2};

impl Grid {
    /// Visits once each circle that reaches to within `range` of a point. A visit may shorten the range,
    /// and since rows are taken outward from the point, that spares most of the rest. Gives the final
    /// range, and the work: the circles tested and the rows walked.
    #[inline]
    pub fn outward(
        &self,
        centre: V2,
        mut range: f32,
        mut visit: impl FnMut(Circle, &mut f32),
    ) -> (f32, usize) {
        let (low, high) = (self.layout.low, self.layout.high);
        let rounding = (centre.x.abs() + centre.y.abs()) * 1.0e-6;
        let (mut tested, mut rows) = (0, 0);
        let mut test = |circle: Circle, range: &mut f32| {
            tested += 1;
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
                    rows += 1;
                    self.along_row(level, row, [west, east], |circle| test(circle, &mut range));
                }
                if range < range_before {
                    ([west, east], [south, north]) = sides(range);
                }
                step += 1;
            }
        }
        (range, tested + rows)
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
