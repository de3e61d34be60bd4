//! Searching outward from a point, until the nearest circle is found.

use super::circle::{Circle, GROUP, test_group, touch};
use super::layout::{Level, ROUNDER};
use super::search::Grid;
use crate::lanes::portable::Portable;
use crate::lanes::{Indices, Ints, Lanes, Mask, V2, first_lanes, lanes_of};

/// How many rows are looked into at once.
const ROWS: usize = Portable::WIDTH;

/// A search, as far as it has got.
struct Search<F> {
    centre: V2,
    range: f32,
    rounding: f32,
    /// The circles tested and the rows walked.
    work: usize,
    visit: F,
}

impl Grid {
    /// Visits once each circle that reaches to within `range` of a point. A visit may shorten the range,
    /// and since rows are taken outward from the point, that spares most of the rest. Gives the final
    /// range, and the work: the circles tested and the rows walked.
    #[inline]
    pub fn outward(
        &self,
        centre: V2,
        range: f32,
        visit: impl FnMut(Circle, &mut f32),
    ) -> (f32, usize) {
        let rounding = (centre.x.abs() + centre.y.abs()) * 1.0e-6;
        let mut search = Search { centre, range, rounding, work: 0, visit };
        if self.is_list() {
            search.run(self, [0, self.len], |_| true);
        }
        self.layout.levels.iter().for_each(|level| search.level(self, level));
        (search.range, search.work)
    }
}

impl<F: FnMut(Circle, &mut f32)> Search<F> {
    /// How far off the centre of any of a level's circles can be.
    #[inline(always)]
    fn reach(&self, level: &Level) -> f32 {
        (self.range + level.largest) * 1.0002 + 2.0 * self.rounding
    }

    #[inline(always)]
    fn level(&mut self, grid: &Grid, level: &Level) {
        let (low, high, centre) = (grid.layout.low, grid.layout.high, self.centre);
        let inside = V2::new(centre.x.within(low[0], high[0]), centre.y.within(low[1], high[1]));
        let reach = self.reach(level);
        if (inside - centre).length_squared() > reach * reach {
            return;
        }
        let cells =
            |axis: usize| (2.0 * reach).at_most(high[axis] - low[axis]) * level.per_length + 2.0;
        // Where cells outnumber buckets, going through all the circles is the least work.
        if level.mask != u32::MAX && (cells(0) + 2.0) * cells(1) >= level.buckets as f32 {
            let all = grid.circles_of(level);
            return self.run(grid, [all.start, all.end], |_| true);
        }
        let (middle, starts) = (level.row(inside.y), &grid.starts[level.first as usize..]);
        let [south, north] = [low[1], high[1]]
            .map(|y| Portable::splat(level.row(y).wrapping_sub(middle) as i32 as f32));
        // Turns 0, 1, 2 and 3 are the point's own row, and those 1 to the north, 1 to the south and 2 to the north.
        let offset_of = |turn: usize| (turn as i32 + 1) / 2 * (turn as i32 % 2 * 2 - 1);
        let mut turn = 0;
        'rows: loop {
            let (range, offsets) =
                (self.range, Portable::from_counts(|lane| offset_of(turn + lane)));
            let rows_off = (offsets - level.offset_in_row(inside.y)).abs() - 0.5;
            let rise = (rows_off * (level.cell * 0.9999) - 2.0 * self.rounding)
                .at_least(Portable::zero())
                + (inside.y - centre.y).abs();
            let spare = Portable::splat(self.reach(level) * self.reach(level)) - rise * rise;
            let in_reach =
                (spare.is_ge(Portable::zero()) & offsets.is_ge(south) & offsets.is_le(north))
                    .bits();
            let half = spare.at_least(Portable::zero()).sqrt();
            let [west, east] = [-half, half].map(|half| {
                let x = (half + centre.x).within(Portable::splat(low[0]), Portable::splat(high[0]));
                Indices::<Portable>::new(
                    (x * level.per_length + ROUNDER).to_bits().plus(level.corner[0].wrapping_neg()),
                )
            });
            let (west, east) = (west.reader(), east.reader());
            for lane in lanes_of(in_reach) {
                let row = middle.wrapping_add_signed(offset_of(turn + lane));
                let (mut bucket, mut left) =
                    (level.bucket(west(lane) as u32, row), (east(lane) - west(lane)) as u32 + 1);
                self.work += 1;
                // A row that wraps round the end of the table takes two turns.
                while left > 0 {
                    let taken = left.min(level.buckets - bucket);
                    let ends =
                        [bucket, bucket + taken].map(|bucket| starts[bucket as usize] as usize);
                    // Two of the rows may share buckets.
                    self.run(grid, ends, |circle| {
                        level.mask == u32::MAX || level.row(circle.y) == row
                    });
                    (bucket, left) = (0, left - taken);
                }
                if self.range < range {
                    turn += lane + 1;
                    continue 'rows;
                }
            }
            if in_reach >> (ROWS - 2) == 0 {
                return;
            }
            turn += ROWS;
        }
    }

    #[inline(always)]
    fn run(
        &mut self,
        grid: &Grid,
        [mut first, end]: [usize; 2],
        belongs: impl Fn(&Circle) -> bool,
    ) {
        self.work += end - first;
        while first < end {
            let (V2 { x, y }, group) = (self.centre, grid.group(first));
            let probe = Circle { x, y, radius: self.range * 1.0001 + self.rounding, id: 0 };
            let near = test_group::<Portable>(group, |[x, y, radius]| {
                touch([x, y, radius * 1.0001], &probe)
            });
            for circle in lanes_of(near & first_lanes(end - first))
                .map(|lane| group[lane % GROUP])
                .filter(&belongs)
            {
                (self.visit)(circle, &mut self.range);
            }
            first += GROUP;
        }
    }
}
