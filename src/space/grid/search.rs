//! The grid, and finding the circles that overlap one.

use std::ops::{ControlFlow, Range};

use super::circle::{Circle, GROUP, test_group, touch};
use super::layout::{Layout, Level};
use super::meter::count_steps;
use super::sort::SortScratch;
use crate::lanes::{Lanes, Prefetch, V2, first_lanes, lanes_of};
use crate::store::PerThread;

/// Circles sorted by bucket.
#[derive(Debug, Default)]
pub(crate) struct Grid {
    pub(super) layout: Layout,
    /// Where each bucket's circles start, and where the last one's end.
    pub(super) starts: Vec<u32>,
    /// The same for each band, which is a run of buckets that one task sorts.
    pub(super) band_starts: Vec<u32>,
    /// There are some to spare at the end, so that lanes can load from anywhere.
    pub(super) circles: Vec<Circle>,
    pub(super) len: usize,
    pub(super) scratch: PerThread<SortScratch>,
}

impl Grid {
    /// One whose cells are this much wider than they need be, for searches that are wide themselves.
    pub fn with_margin(margin: f32) -> Self {
        Self { layout: Layout::with_margin(margin), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
        self.layout.levels.clear();
    }

    /// Whether its circles are too few to have been sorted.
    #[inline(always)]
    pub(super) fn is_list(&self) -> bool {
        self.layout.levels.is_empty()
    }

    /// In the order of their buckets.
    pub fn circles(&self) -> &[Circle] {
        &self.circles[..self.len]
    }

    /// Visits each circle that overlaps or touches `probe` once, the largest levels first.
    #[inline(always)]
    pub fn overlapping<L: Lanes>(
        &self,
        probe: Circle,
        visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.overlapping_counted::<L>(probe, &mut 0, visit)
    }

    /// As [`Self::overlapping`], and adds the number of circles that it tests to `tested`.
    #[inline(always)]
    pub fn overlapping_counted<L: Lanes>(
        &self,
        probe: Circle,
        tested: &mut usize,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_list() {
            return self.search_list::<L>(probe, visit);
        }
        for level in self.layout.levels.iter().rev() {
            self.search_level::<L>(level, probe, tested, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Prefetches what a search close round a point reads first.
    #[inline(always)]
    pub fn prefetch_buckets(&self, point: V2) {
        self.for_rows_around(
            point,
            #[inline(always)]
            |bucket| Prefetch::entry(&self.starts, bucket).next::<1>(),
        );
    }

    /// Prefetches what it reads next.
    #[inline(always)]
    pub fn prefetch_circles(&self, point: V2) {
        self.for_rows_around(
            point,
            #[inline(always)]
            |bucket| {
                Prefetch::entry(&self.circles, self.starts[bucket] as usize).next::<3>();
            },
        );
    }

    /// Visits the first bucket of each of the three rows of three cells round a point.
    #[inline(always)]
    fn for_rows_around(&self, V2 { x, y }: V2, visit: impl Fn(usize)) {
        let (low, high) = (self.layout.low, self.layout.high);
        for level in &self.layout.levels {
            let (column, row) =
                (level.column(x.within(low[0], high[0])), level.row(y.within(low[1], high[1])));
            for row in row - 1..row + 2 {
                visit((level.first + level.bucket(column - 1, row)) as usize);
            }
        }
    }

    /// The side of the smallest cells.
    pub fn finest_cell(&self) -> Option<f32> {
        self.layout.levels.first().map(|level| level.cell)
    }

    #[inline(always)]
    pub(super) fn search_list<L: Lanes>(
        &self,
        probe: Circle,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut touched = self.touched_in_list::<L>(probe);
        while touched != 0 {
            visit(self.circles[touched.trailing_zeros() as usize])?;
            touched &= touched - 1;
        }
        ControlFlow::Continue(())
    }

    /// A bit for each circle.
    #[inline(always)]
    pub(super) fn touched_in_list<L: Lanes>(&self, probe: Circle) -> u64 {
        let mut touched = 0;
        for first in (0..self.len).step_by(GROUP) {
            let lanes = test_group::<L::Narrow>(
                self.group(first),
                #[inline(always)]
                |circles| touch(circles, &probe),
            );
            touched |= u64::from(lanes) << first;
        }
        touched & ((1 << self.len) - 1)
    }

    #[inline(always)]
    pub(super) fn search_level<L: Lanes>(
        &self,
        level: &Level,
        probe: Circle,
        tested: &mut usize,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (low, high) = (self.layout.low, self.layout.high);
        let reach =
            (probe.radius + level.largest) * 1.0001 + (probe.x.abs() + probe.y.abs()) * 2.0e-7;
        let column = |x: f32| level.column(x.within(low[0], high[0]));
        let row = |y: f32| level.row(y.within(low[1], high[1]));
        let (west, south) = (column(probe.x - reach), row(probe.y - reach));
        let (width, rows) = (column(probe.x + reach) - west + 1, row(probe.y + reach) - south + 1);

        // A probe that covers a good part of the table is better off going through it all.
        let takes_all = u64::from(width + 8) * u64::from(rows) >= u64::from(level.buckets);
        let (width, rows) = if takes_all { (level.buckets, 1) } else { (width, rows) };
        let may_repeat = level.mask != u32::MAX && !takes_all;
        let starts = &self.starts[level.first as usize..];
        if !takes_all && rows <= 16 {
            // Each row is a cache miss or two, so they are prefetched together.
            for row in south..south + rows {
                let first = starts[level.bucket(west, row) as usize] as usize;
                Prefetch::entry(&self.circles, first).next::<2>();
            }
        }
        for row in south..south + rows {
            let (mut bucket, mut left) =
                (if takes_all { 0 } else { level.bucket(west, row) }, width);
            // A row that wraps round the end of the table takes two turns.
            while left > 0 {
                let taken = left.min(level.buckets - bucket);
                let (mut first, end) =
                    (starts[bucket as usize] as usize, starts[(bucket + taken) as usize] as usize);
                while first < end {
                    *tested += GROUP;
                    count_steps(GROUP);
                    let group = self.group(first);
                    let lanes = test_group::<L::Narrow>(
                        group,
                        #[inline(always)]
                        |circles| touch(circles, &probe),
                    );
                    for lane in lanes_of(lanes & first_lanes(end - first)) {
                        let circle = group[lane % GROUP];
                        // Two of the rows may share buckets.
                        if !may_repeat || level.row(circle.y) == row {
                            visit(circle)?;
                        }
                    }
                    first += GROUP;
                }
                (bucket, left) = (0, left - taken);
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    pub(super) fn circles_of(&self, level: &Level) -> Range<usize> {
        let start = |bucket: u32| self.starts[bucket as usize] as usize;
        start(level.first)..start(level.first + level.buckets)
    }

    /// The eight circles from `first` on.
    #[inline(always)]
    pub(super) fn group(&self, first: usize) -> &[Circle; GROUP] {
        &self.circles[first..first + GROUP].as_chunks().0[0]
    }
}
