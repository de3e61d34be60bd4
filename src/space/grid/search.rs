//! Finding the circles that overlap one.

use std::ops::{ControlFlow, Range};

use super::layout::Level;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Column, Lanes, each_at};
use crate::store::lanes_of;

/// How many circles are sifted before the few that overlap something are looked at.
const BATCH: usize = 128;

/// Hears of the overlaps of one circle after another.
pub(crate) trait Overlaps {
    /// Whether a circle wants to hear of its overlaps.
    fn seeks(&self, id: u32) -> bool;
    /// All calls for one circle come together. `Break` skips the rest of them.
    fn found(&mut self, own: Circle, other: Circle) -> ControlFlow<()>;
}

/// The overlaps of a circle in its own level, as the first index and a bit for each lane of the
/// three rows around it.
#[derive(Clone, Copy, Default)]
struct Sifted {
    index: u32,
    firsts: [u32; 3],
    /// [`Self::UNKNOWN`] if the rows do not fit in lanes.
    hits: u32,
}

impl Sifted {
    const UNKNOWN: u32 = u32::MAX;
}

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

    /// For each of a run of this grid's circles, finds the others that it overlaps, here and in
    /// `apart`. Going in the grid's order keeps all of them in cache.
    #[inline(always)]
    pub fn overlaps_of<L: Lanes>(&self, run: Range<usize>, apart: &Self, out: &mut impl Overlaps) {
        let is_alone = self.layout.levels.len() == 1 && apart.len == 0;
        let mut sifted = [Sifted::default(); BATCH];
        for level in &self.layout.levels {
            let own = self.circles_of(level);
            let (start, end) = (run.start.max(own.start), run.end.min(own.end));
            for first in (start..end).step_by(BATCH) {
                let count =
                    self.sift::<L>(level, first..end.min(first + BATCH), is_alone, &mut sifted);
                for sifted in &sifted[..count] {
                    let circle = self.circle(sifted.index as usize);
                    if out.seeks(circle.id) {
                        _ = self.report::<L>(
                            level,
                            circle,
                            sifted,
                            (!is_alone).then_some(apart),
                            out,
                        );
                    }
                }
            }
        }
    }

    /// Tests each circle against its three rows with no branch on the result, which a CPU could
    /// not predict. Gives how many it kept.
    #[inline(always)]
    fn sift<L: Lanes>(
        &self,
        level: &Level,
        run: Range<usize>,
        drops_the_lonely: bool,
        out: &mut [Sifted; BATCH],
    ) -> usize {
        let starts = &self.starts[level.first as usize..][..level.buckets as usize + 1];
        let (xs, ys, radii) =
            (&self.xs[run.clone()], &self.ys[run.clone()], &self.radii[run.clone()]);
        let mut buckets = [0; BATCH];
        for ((bucket, &x), &y) in buckets.iter_mut().zip(xs).zip(ys) {
            *bucket = level.bucket_at(x, y);
        }
        let (columns, mut count) = (self.columns(), 0);
        for ((((index, &bucket), &x), &y), &radius) in run.zip(&buckets).zip(xs).zip(ys).zip(radii)
        {
            let probe = [L::splat(x), L::splat(y), L::splat(radius)];
            let middles =
                [bucket.wrapping_sub(level.stride), bucket, bucket.wrapping_add(level.stride)];
            let (mut firsts, mut hits) = ([0; 3], 0);
            for row in 0..3 {
                let west = (middles[row] & level.mask).wrapping_sub(1) as usize;
                match starts.get(west..).and_then(<[u32]>::first_chunk::<4>) {
                    Some(&[first, _, _, end]) if end - first <= BLOCK as u32 => {
                        let lanes = columns.touching(first as usize, probe);
                        firsts[row] = first;
                        hits |= (u32::from(lanes) & !(u32::MAX << (end - first))) << (row * BLOCK);
                    }
                    _ => hits = Sifted::UNKNOWN,
                }
            }
            if hits != Sifted::UNKNOWN {
                hits &= !(1 << (BLOCK as u32 + index as u32 - firsts[1]));
            }
            out[count % BATCH] = Sifted { index: index as u32, firsts, hits };
            count += usize::from((hits != 0) | !drops_the_lonely);
        }
        count
    }

    #[inline(always)]
    fn report<L: Lanes>(
        &self,
        own_level: &Level,
        own: Circle,
        sifted: &Sifted,
        apart: Option<&Self>,
        out: &mut impl Overlaps,
    ) -> ControlFlow<()> {
        let is_known = sifted.hits != Sifted::UNKNOWN;
        let mut hits = if is_known { sifted.hits } else { 0 };
        while hits != 0 {
            let bit = hits.trailing_zeros() as usize;
            out.found(own, self.circle(sifted.firsts[bit / BLOCK] as usize + bit % BLOCK))?;
            hits &= hits - 1;
        }
        if is_known && apart.is_none() {
            return ControlFlow::Continue(());
        }
        for grid in [Some(self), apart].into_iter().flatten() {
            for level in grid.layout.levels.iter().rev() {
                if !(is_known && std::ptr::eq(level, own_level)) {
                    grid.search_level::<L>(
                        level,
                        own,
                        #[inline(always)]
                        |other| {
                            if other.id == own.id {
                                ControlFlow::Continue(())
                            } else {
                                out.found(own, other)
                            }
                        },
                    )?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn search_level<L: Lanes>(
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
                        let circle = self.circle(first + lane);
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
    fn circles_of(&self, level: &Level) -> Range<usize> {
        let start = |bucket: u32| self.starts[bucket as usize] as usize;
        start(level.first)..start(level.first + level.buckets)
    }

    #[inline(always)]
    fn columns(&self) -> Columns<'_> {
        let len = self.xs.len();
        Columns([&self.xs, &self.ys[..len], &self.radii[..len]])
    }
}

/// The Xs, the Ys and the radii, known to be of one length.
#[derive(Clone, Copy)]
struct Columns<'a>([&'a [f32]; 3]);

impl Columns<'_> {
    /// A bit for each of the eight circles from `first` on that touches the probe.
    #[inline(always)]
    fn touching<L: Lanes>(self, first: usize, [x, y, radius]: [L; 3]) -> u8 {
        let [xs, ys, radii] = self.0;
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
