//! Building the grid, by a counting sort in two passes.
//!
//! One pass would scatter circles over the whole table, with a cache miss for each. So each shard
//! first sorts its own by band, and then each band, which fits in cache, is sorted by bucket.

use super::layout::{Census, Layout};
use super::pairs::STROKE;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Backend, Lanes, Prefetch, kernel};
use crate::store::{Buckets, Runs, SHARD, Workers, counts_to_starts, lengthen};

/// How many circles have their buckets found at once.
const BATCH: usize = 256;

/// One shard's circles, on their way into a grid.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    bag: Buckets<Circle>,
    census: Census,
    /// Whether it is sorted by the bands that the grid had when it was filled.
    is_sorted: bool,
}

impl Intake {
    /// `fill` gets room for `count` circles, which is at most a shard, rounded up to whole blocks.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, fill: impl FnOnce(&mut [Circle])) {
        self.bag.items.resize(count.next_multiple_of(BLOCK), Circle::default());
        fill(&mut self.bag.items);
        self.bag.items.truncate(count);
        (self.census, self.is_sorted) = (Census::of(&self.bag.items), false);
    }

    /// As [`Self::fill`], for a grid that is built over and over. Its layout seldom changes, so the
    /// first pass is done at once, while the circles are in cache.
    #[inline(always)]
    pub fn refill(
        &mut self,
        grid: &Grid,
        bench: &mut Bench,
        count: usize,
        fill: impl FnOnce(&mut [Circle]),
    ) {
        fill(&mut bench.circles[..count.next_multiple_of(BLOCK)]);
        self.census = Census::of(&bench.circles[..count]);
        self.is_sorted = grid.layout.admits(&self.census);
        if self.is_sorted {
            bench.sort_into(&mut self.bag, count, &grid.layout);
        } else {
            bench.circles[..count].clone_into(&mut self.bag.items);
        }
    }
}

/// A thread's room to sort a shard in.
pub(crate) struct Bench {
    circles: [Circle; SHARD],
    buckets: [u32; SHARD],
}

impl Default for Bench {
    fn default() -> Self {
        Self { circles: [Circle::default(); SHARD], buckets: [0; SHARD] }
    }
}

impl Bench {
    #[inline(always)]
    fn sort_into(&mut self, bag: &mut Buckets<Circle>, count: usize, layout: &Layout) {
        let (circles, buckets, band_size) =
            (&self.circles[..count], &mut self.buckets[..count], layout.band_size());
        layout.find_buckets(circles, buckets);
        let (bands, shift) = (layout.buckets.div_ceil(band_size), band_size.trailing_zeros());
        bag.sort(circles, bands, |index| buckets[index] as usize >> shift);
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
    #[inline(never)]
    pub fn build(&mut self, intakes: &mut [Intake], backend: Backend, workers: &Workers) {
        let Self { layout, starts, band_starts, circles, len } = self;
        let mut census = Census::default();
        let filled = intakes.iter().filter(|intake| !intake.bag.items.is_empty());
        filled.for_each(|intake| census.add(&intake.census));
        *len = intakes.iter().map(|intake| intake.bag.items.len()).sum();
        let is_kept = layout.adapt(&census, *len);
        if *len == 0 {
            return;
        }
        let (layout, band_size, useful_threads) = (&*layout, layout.band_size(), *len / SHARD);
        let is_unsorted = |intake: &Intake| !(is_kept && intake.is_sorted);
        if intakes.iter().any(is_unsorted) {
            let unsorted = intakes.iter_mut().filter(|intake| is_unsorted(intake));
            workers.for_each(useful_threads, unsorted, |bench, intake| {
                sort_by_band(backend, &mut intake.bag, layout, bench);
            });
        }

        band_starts.clear();
        band_starts.resize(layout.buckets.div_ceil(band_size) + 1, 0);
        for intake in &*intakes {
            band_starts.iter_mut().zip(intake.bag.starts()).for_each(|(sum, start)| *sum += start);
        }
        lengthen(starts, layout.buckets + 1, || 0);
        lengthen(circles, *len + STROKE, Circle::default);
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
    fn sort_by_band(bag: &mut Buckets<Circle>, layout: &Layout, bench: &mut Bench) = by_band
}

kernel! {
    fn sort_by_bucket(band: Band, intakes: &[Intake], layout: &Layout) = by_bucket
}

// These two are plain loops, which the compiler vectorises for the back end.
#[allow(clippy::extra_unused_type_parameters)]
#[inline(always)]
fn by_band<L: Lanes>(bag: &mut Buckets<Circle>, layout: &Layout, bench: &mut Bench) {
    let count = bag.items.len();
    bench.circles[..count].copy_from_slice(&bag.items);
    bench.sort_into(bag, count, layout);
}

#[allow(clippy::extra_unused_type_parameters)]
#[inline(always)]
fn by_bucket<L: Lanes>(band: Band, intakes: &[Intake], layout: &Layout) {
    let Band { index, first_bucket, first_circle, ends, circles: sorted } = band;
    let mut buckets = [0; BATCH];
    // The circles land all over the band, where the CPU could not foresee.
    let mut room = Prefetch::of(sorted);
    ends.fill(0);
    for (sender, intake) in intakes.iter().enumerate() {
        if let Some(later) = intakes.get(sender + 2) {
            Prefetch::of(later.bag.addressed_to(index)).all();
        }
        for circles in intake.bag.addressed_to(index).chunks(BATCH) {
            layout.find_buckets(circles, &mut buckets);
            (0..circles.len().div_ceil(16)).for_each(|_| room.next::<4>());
            for bucket in &buckets[..circles.len()] {
                ends[(bucket - first_bucket) as usize] += 1;
            }
        }
    }
    counts_to_starts(ends, first_circle);
    for intake in intakes {
        for circles in intake.bag.addressed_to(index).chunks(BATCH) {
            layout.find_buckets(circles, &mut buckets);
            for (circle, bucket) in circles.iter().zip(&buckets) {
                let end = &mut ends[(bucket - first_bucket) as usize];
                sorted[(*end - first_circle) as usize] = *circle;
                *end += 1;
            }
        }
    }
}
