//! Choosing the levels and the cells for a set of circles.

use wide::f32x4;

use super::circle::Circle;
use crate::lanes::Lanes;

/// Smaller circles than this are all taken for points.
const SMALLEST: f32 = 1.0 / 64.0;
/// Radii are counted in classes, two to each doubling.
const CLASSES: usize = 64;
/// A level takes larger circles while its cells are, on average, within this factor of the area
/// that each circle would need.
const OVERSIZE: f32 = 6.0;

/// The fewest buckets in a band, and the most bands.
const BAND: usize = 4096;
const BANDS: usize = 256;
/// How many builds a layout serves at most, and the cells round the circles that it leaves for them
/// to move into.
const BUILDS: u32 = 32;
const MARGIN: f32 = 4.0;

/// Where a set of circles is, and what sizes it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct CircleStats {
    /// The least and the greatest X, Y and radius.
    low: f32x4,
    high: f32x4,
    /// How many there are of each class, and the largest.
    classes: [(u32, f32); CLASSES],
}

impl Default for CircleStats {
    fn default() -> Self {
        let (low, high) = (f32x4::splat(f32::MAX), f32x4::splat(f32::MIN));
        Self { low, high, classes: [(0, 0.0); CLASSES] }
    }
}

impl CircleStats {
    #[inline(always)]
    pub fn of(circles: &[Circle]) -> Self {
        let mut stats = Self::default();
        // Four run side by side, since each step waits for the one before.
        let (mut lows, mut highs) = ([stats.low; 4], [stats.high; 4]);
        let mut take = |lane: usize, circle: Circle| {
            let row: f32x4 = bytemuck::cast(circle);
            (lows[lane], highs[lane]) = (row.fast_min(lows[lane]), row.fast_max(highs[lane]));
        };
        let (fours, rest) = circles.as_chunks::<4>();
        fours.iter().for_each(|four| (0..4).for_each(|lane| take(lane, four[lane])));
        rest.iter().for_each(|&circle| take(0, circle));
        stats.low = lows.into_iter().fold(stats.low, f32x4::fast_min);
        stats.high = highs.into_iter().fold(stats.high, f32x4::fast_max);
        let (least, greatest) = (stats.low.to_array()[2], stats.high.to_array()[2]);
        if greatest <= 2.0 * least.at_least(SMALLEST) {
            stats.count(greatest, circles.len() as u32);
        } else {
            circles.iter().for_each(|circle| stats.count(circle.radius, 1));
        }
        stats
    }

    #[inline(always)]
    fn count(&mut self, radius: f32, circles: u32) {
        let class = (radius.at_least(SMALLEST).to_bits() - SMALLEST.to_bits()) >> 22;
        let (count, largest) = &mut self.classes[(class as usize).min(CLASSES - 1)];
        (*count, *largest) = (*count + circles, radius.at_least(*largest));
    }

    pub fn add(&mut self, other: &Self) {
        (self.low, self.high) = (self.low.fast_min(other.low), self.high.fast_max(other.high));
        for (own, other) in self.classes.iter_mut().zip(other.classes) {
            *own = (own.0 + other.0, own.1.at_least(other.1));
        }
    }
}

/// The buckets for circles up to some size. Two that overlap are at most a cell apart.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub largest: f32,
    pub cell: f32,
    /// The largest radius that the cells have room for.
    room: f32,
    pub per_length: f32,
    /// The column and the row before the first that is used.
    pub corner: [u32; 2],
    /// The buckets from a cell to the one in the next row.
    pub stride: u32,
    /// Wraps a bucket's number round. It is all ones if every cell has a bucket of its own.
    pub mask: u32,
    pub first: u32,
    pub buckets: u32,
}

impl Level {
    fn new(
        largest: f32,
        count: u32,
        low: [f32; 2],
        high: [f32; 2],
        first: u32,
        margin: f32,
    ) -> Self {
        let furthest = low.iter().chain(&high).fold(0.0, |most, at| at.abs().at_least(most));
        // The margins outweigh rounding, and keep the numbers of the cells small enough to round.
        let least = 2.002 * (1.05 * largest).at_least(SMALLEST) + furthest * 1.0e-6;
        // Where circles are sparse, larger cells save a query many rows. They may be only clustered,
        // though, so the cells must not grow much.
        let most = if largest < SMALLEST { least + 4.0 } else { 3.0 * least };
        let spacing = ((high[0] - low[0]) * (high[1] - low[1]) / count as f32).sqrt();
        let cell = (0.8 * spacing).within(least, most).at_least(least + margin);
        let per_length = 1.0 / cell;

        let corner = low.map(|at| whole(at * per_length) - 1);
        let [columns, rows] = [0, 1].map(|axis| whole(high[axis] * per_length) - corner[axis] + 2);
        let (buckets, stride, mask) =
            if u64::from(columns) * u64::from(rows) <= 3 * u64::from(count) + 64 {
                (columns * rows, columns, u32::MAX)
            } else {
                // Steps of the golden ratio spread any number of rows evenly round the table.
                let buckets = (count + count / 2).max(64).next_power_of_two();
                (buckets, (f64::from(buckets) * 0.618_033_988_75) as u32 | 1, buckets - 1)
            };
        let room = (cell - furthest * 1.0e-6) / 2.002;
        Self { largest, cell, room, per_length, corner, stride, mask, first, buckets }
    }

    #[inline(always)]
    pub fn column(&self, x: f32) -> u32 {
        whole(x * self.per_length).wrapping_sub(self.corner[0])
    }

    #[inline(always)]
    pub fn row(&self, y: f32) -> u32 {
        whole(y * self.per_length).wrapping_sub(self.corner[1])
    }

    /// How far north of the middle of its row a Y is, in rows.
    #[inline(always)]
    pub fn offset_in_row(&self, y: f32) -> f32 {
        let rows = y * self.per_length;
        rows - ((rows + ROUNDER) - ROUNDER)
    }

    /// A cell's bucket, counted from this level's first.
    #[inline(always)]
    pub fn bucket(&self, column: u32, row: u32) -> u32 {
        row.wrapping_mul(self.stride).wrapping_add(column) & self.mask
    }

    /// The bucket of the cell in the next row.
    #[inline(always)]
    pub fn above(&self, bucket: u32) -> u32 {
        bucket.wrapping_add(self.stride) & self.mask
    }

    #[inline(always)]
    pub fn bucket_at(&self, x: f32, y: f32) -> u32 {
        self.bucket(self.column(x), self.row(y))
    }
}

/// Adding this leaves no bits for a fraction.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// The nearest whole number, plus a constant. Unlike a cast, this vectorises.
#[inline(always)]
fn whole(number: f32) -> u32 {
    (number + ROUNDER).to_bits()
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// From the smallest circles up.
    pub levels: Vec<Level>,
    /// No centre is outside these.
    pub low: [f32; 2],
    pub high: [f32; 2],
    pub buckets: usize,
    /// How many circles it was made for, and how many more builds it may serve.
    count: usize,
    builds_left: u32,
    margin: f32,
}

impl Layout {
    pub fn with_margin(margin: f32) -> Self {
        Self { margin, ..Self::default() }
    }

    /// Whether it has a place for all of these circles.
    #[inline]
    pub fn admits(&self, stats: &CircleStats) -> bool {
        let ([low_x, low_y, ..], [high_x, high_y, largest, _]) =
            (stats.low.to_array(), stats.high.to_array());
        let is_inside = low_x >= self.low[0]
            && low_y >= self.low[1]
            && high_x <= self.high[0]
            && high_y <= self.high[1];
        self.builds_left > 0
            && is_inside
            && matches!(*self.levels, [level] if largest <= level.room)
    }

    /// Makes it suit `count` circles, and gives whether their buckets are what they would have been.
    pub fn adapt(&mut self, stats: &CircleStats, count: usize) -> bool {
        let is_kept = self.admits(stats) && count.abs_diff(self.count) <= self.count / 8;
        if is_kept {
            self.levels[0].largest = stats.high.to_array()[2];
            self.builds_left -= 1;
        } else {
            self.fit(stats);
            (self.count, self.builds_left) = (count, BUILDS);
        }
        is_kept
    }

    fn fit(&mut self, stats: &CircleStats) {
        let ([low_x, low_y, ..], [high_x, high_y, ..]) =
            (stats.low.to_array(), stats.high.to_array());
        (self.low, self.high, self.buckets) =
            ([low_x - MARGIN, low_y - MARGIN], [high_x + MARGIN, high_y + MARGIN], 0);
        self.levels.clear();
        let (mut count, mut largest, mut per_area) = (0, 0.0, 0.0);
        for &(more, radius) in stats.classes.iter().filter(|class| class.0 > 0) {
            // Points touch nothing, so they need no cells of their own size.
            let area = if radius < SMALLEST { 1.0 } else { radius * radius };
            if count > 0
                && per_area * area > OVERSIZE * count as f32 + (OVERSIZE - 1.0) * more as f32
            {
                self.add_level(largest, count);
                (count, per_area) = (0, 0.0);
            }
            (count, largest, per_area) = (count + more, radius, per_area + more as f32 / area);
        }
        if count > 0 {
            self.add_level(largest, count);
        }
    }

    fn add_level(&mut self, largest: f32, count: u32) {
        let level =
            Level::new(largest, count, self.low, self.high, self.buckets as u32, self.margin);
        self.buckets += level.buckets as usize;
        self.levels.push(level);
    }

    /// How many buckets one task sorts.
    #[inline]
    pub fn band_size(&self) -> usize {
        self.buckets.div_ceil(BANDS).max(BAND).next_power_of_two()
    }

    /// Sets each circle's bucket.
    #[inline(always)]
    pub fn find_buckets(&self, circles: &[Circle], buckets: &mut [u32]) {
        let Some((top, lower)) = self.levels.split_last() else { return };
        for (circle, bucket) in circles.iter().zip(&mut *buckets) {
            *bucket = top.first + top.bucket_at(circle.x, circle.y);
        }
        for level in lower.iter().rev() {
            for (circle, bucket) in circles.iter().zip(&mut *buckets) {
                let own = level.first.wrapping_add(level.bucket_at(circle.x, circle.y));
                *bucket = if circle.radius <= level.largest { own } else { *bucket };
            }
        }
    }
}
