//! Finding the circles that overlap one.

use std::ops::{ControlFlow, Range};

use super::layout::Level;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Column, Lanes, Prefetch, each_at};
use crate::store::lanes_of;

impl Grid {
    /// Visits each circle that overlaps or touches `probe` once, the largest levels first.
    #[inline(always)]
    pub fn overlapping<L: Lanes>(
        &self,
        probe: Circle,
        mut visit: impl FnMut(Circle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for level in self.layout.levels.iter().rev() {
            self.search_level::<L>(level, probe, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    /// The side of the smallest cells.
    pub fn finest_cell(&self) -> Option<f32> {
        self.layout.levels.first().map(|level| level.cell)
    }

    #[inline(always)]
    pub(super) fn search_level<L: Lanes>(
        &self,
        level: &Level,
        probe: Circle,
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
        let (columns, lanes) =
            (self.columns(), [L::splat(probe.x), L::splat(probe.y), L::splat(probe.radius)]);
        if !takes_all && rows <= 16 {
            // Each row is a cache miss or two for each column, which had better overlap.
            for row in south..south + rows {
                let first = starts[level.bucket(west, row) as usize] as usize;
                for column in
                    [columns.xs, columns.ys, columns.radii, bytemuck::cast_slice(columns.ids)]
                {
                    Prefetch::entry(column, first).next::<1>();
                }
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
                    let within = !(u32::MAX << (end - first).min(BLOCK)) as u8;
                    for lane in lanes_of(columns.touching(first, lanes) & within) {
                        let circle = columns.circle(first + lane);
                        // Two of the rows may share buckets.
                        if !may_repeat || level.row(circle.y) == row {
                            visit(circle)?;
                        }
                    }
                    first += BLOCK;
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

    #[inline(always)]
    pub(super) fn columns(&self) -> Columns<'_> {
        let len = self.xs.len();
        Columns {
            xs: &self.xs,
            ys: &self.ys[..len],
            radii: &self.radii[..len],
            ids: &self.ids[..len],
        }
    }
}

/// The circles' fields, known to be of one length, so that one check covers them all.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub xs: &'a [f32],
    pub ys: &'a [f32],
    pub radii: &'a [f32],
    pub ids: &'a [u32],
}

impl Columns<'_> {
    #[inline(always)]
    pub fn circle(self, index: usize) -> Circle {
        Circle {
            x: self.xs[index],
            y: self.ys[index],
            radius: self.radii[index],
            id: self.ids[index],
        }
    }

    /// A bit for each of the eight circles from `first` on that touches the probe.
    #[inline(always)]
    fn touching<L: Lanes>(self, first: usize, [x, y, radius]: [L; 3]) -> u8 {
        let Self { xs, ys, radii, .. } = self;
        let (xs, ys, radii) =
            (Column::of(xs, first), Column::of(ys, first), Column::of(radii, first));
        let mut bits = 0;
        for at in each_at::<L>() {
            let (east, north, reach) = (xs.get(at) - x, ys.get(at) - y, radii.get(at) + radius);
            bits |= at.bits((east * east + north * north).is_le(reach * reach));
        }
        bits
    }
}
