//! Building the grid, by a counting sort in two passes.
//!
//! One pass would scatter circles over the whole table, with a cache miss for each. So each shard
//! first sorts its own by band, and then each band, which fits in cache, is sorted by bucket.

use super::circle::{Circle, GROUP};
use super::layout::{CircleStats, Layout};
use super::pairs::UNROLLED;
use super::search::Grid;
use super::sort::SortScratch;
use crate::lanes::{BLOCK, Backend, Lanes, Prefetch, kernel};
use crate::store::{Buckets, Runs, SHARD, Workers, counts_to_starts, lengthen};

/// Up to this many circles are left as a list, since testing them all costs less than sorting them.
const FEW: usize = 32;
/// How many circles have their buckets found at once.
const BATCH: usize = 256;

/// One shard's input to a build.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    by_band: Buckets<Circle>,
    /// They are put off until a build has need of them, unless the grid has a layout.
    stats: Option<CircleStats>,
    /// Whether it is sorted by the bands that the grid had when it was filled.
    is_sorted: bool,
}

impl Intake {
    pub fn len(&self) -> usize {
        self.by_band.items.len()
    }

    /// `fill` gets space for `count` circles, which is at most a shard, rounded up to whole blocks.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, fill: impl FnOnce(&mut [Circle])) {
        self.by_band.items.resize(count.next_multiple_of(BLOCK), Circle::default());
        fill(&mut self.by_band.items);
        self.by_band.items.truncate(count);
        self.stats = None;
        self.is_sorted = false;
    }

    /// As [`Self::fill`], for a grid that is built over and over. Its layout seldom changes, so the
    /// first pass is done at once, while the circles are in cache.
    #[inline(always)]
    pub fn refill(
        &mut self,
        grid: &Grid,
        scratch: &mut SortScratch,
        count: usize,
        fill: impl FnOnce(&mut [Circle]),
    ) {
        if grid.is_list() {
            return self.fill(count, fill);
        }
        let circles = scratch.circles(count);
        fill(circles);
        self.is_sorted = grid.layout.admits(self.stats.insert(CircleStats::of(&circles[..count])));
        if self.is_sorted {
            scratch.sort_into(&mut self.by_band, count, &grid.layout);
        } else {
            circles[..count].clone_into(&mut self.by_band.items);
        }
    }
}

/// One task's part of the grid.
struct Band<'a> {
    index: usize,
    first_bucket: u32,
    first_circle: u32,
    /// Where each of its buckets ends, which is where the next starts.
    ends: &'a mut [u32],
    circles: &'a mut [Circle],
}

impl Grid {
    #[inline]
    pub fn build(&mut self, intakes: &mut [Intake], backend: Backend, workers: &Workers) {
        self.len = intakes.iter().map(Intake::len).sum();
        if self.len > FEW {
            return self.sort(intakes, backend, workers);
        }
        self.layout.levels.clear();
        self.circles.clear();
        intakes.iter().for_each(|intake| self.circles.extend(&intake.by_band.items));
        self.circles.extend([Circle::default(); GROUP]);
    }

    #[inline(never)]
    fn sort(&mut self, intakes: &mut [Intake], backend: Backend, workers: &Workers) {
        let Self { layout, starts, band_starts, circles, len, scratch } = self;
        let mut all = CircleStats::default();
        for Intake { by_band, stats, .. } in intakes.iter_mut().filter(|intake| intake.len() > 0) {
            all.add(stats.get_or_insert_with(|| CircleStats::of(&by_band.items)));
        }
        let is_kept = layout.adapt(&all, *len);
        let (layout, band_size, useful_threads) = (&*layout, layout.band_size(), *len / SHARD);
        let is_unsorted = |intake: &Intake| !(is_kept && intake.is_sorted);
        if intakes.iter().any(is_unsorted) {
            let unsorted = intakes.iter_mut().filter(|intake| is_unsorted(intake));
            scratch.for_each(workers, useful_threads, unsorted, |scratch, intake| {
                sort_by_band(backend, &mut intake.by_band, layout, scratch);
            });
        }

        band_starts.clear();
        band_starts.resize(layout.buckets.div_ceil(band_size) + 1, 0);
        for intake in &*intakes {
            band_starts
                .iter_mut()
                .zip(intake.by_band.starts())
                .for_each(|(sum, start)| *sum += start);
        }
        lengthen(starts, layout.buckets + 1, || 0);
        lengthen(circles, *len + UNROLLED, Circle::default);
        let runs = Runs { list: &mut circles[..*len], offsets: band_starts };
        let bands = starts[1..=layout.buckets].chunks_mut(band_size).zip(runs).enumerate();
        workers.for_each(useful_threads, bands, |(), (index, (ends, circles))| {
            let (first_bucket, first_circle) = ((index * band_size) as u32, band_starts[index]);
            let band = Band { index, first_bucket, first_circle, ends, circles };
            sort_by_bucket(backend, band, intakes, layout);
        });
    }
}

kernel! {
    fn sort_by_band(by_band: &mut Buckets<Circle>, layout: &Layout, scratch: &mut SortScratch) = first_pass
}

kernel! {
    fn sort_by_bucket(band: Band, intakes: &[Intake], layout: &Layout) = second_pass
}

// These two are plain loops, which the compiler vectorises for the back end.
#[allow(clippy::extra_unused_type_parameters)]
#[inline(always)]
fn first_pass<L: Lanes>(by_band: &mut Buckets<Circle>, layout: &Layout, scratch: &mut SortScratch) {
    let count = by_band.items.len();
    scratch.circles(count)[..count].copy_from_slice(&by_band.items);
    scratch.sort_into(by_band, count, layout);
}

#[allow(clippy::extra_unused_type_parameters)]
#[inline(always)]
fn second_pass<L: Lanes>(band: Band, intakes: &[Intake], layout: &Layout) {
    let Band { index, first_bucket, first_circle, ends, circles: sorted } = band;
    let mut buckets = [0; BATCH];
    // The writes scatter over the band, which defeats the hardware prefetcher.
    let mut destination = Prefetch::of(sorted);
    ends.fill(0);
    for (sender, intake) in intakes.iter().enumerate() {
        if let Some(later) = intakes.get(sender + 2) {
            Prefetch::of(later.by_band.addressed_to(index)).all();
        }
        for circles in intake.by_band.addressed_to(index).chunks(BATCH) {
            layout.find_buckets(circles, &mut buckets);
            (0..circles.len().div_ceil(16)).for_each(|_| destination.next::<4>());
            for bucket in &buckets[..circles.len()] {
                ends[(bucket - first_bucket) as usize] += 1;
            }
        }
    }
    counts_to_starts(ends, first_circle);
    for intake in intakes {
        for circles in intake.by_band.addressed_to(index).chunks(BATCH) {
            layout.find_buckets(circles, &mut buckets);
            for (circle, bucket) in circles.iter().zip(&buckets) {
                let end = &mut ends[(bucket - first_bucket) as usize];
                sorted[(*end - first_circle) as usize] = *circle;
                *end += 1;
            }
        }
    }
}
