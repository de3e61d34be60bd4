//! Building the grid, by a counting sort in two passes.
//!
//! One pass would scatter circles over the whole table, with a cache miss for each. So each shard
//! first sorts its own by band, and then each band, which fits in cache, is sorted by bucket.

use super::layout::{Census, Layout};
use super::pairs::STROKE;
use super::{Circle, Grid};
use crate::lanes::{BLOCK, Backend, Lanes, Prefetch, kernel};
use crate::store::{Mailbag, Runs, SHARD, Workers, counts_to_starts, lengthen};

/// The fewest buckets in a band, and the most bands.
const BAND: usize = 4096;
const BANDS: usize = 256;
/// How many circles have their buckets found at once.
const BATCH: usize = 256;

/// One shard's circles, on their way into a grid.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    bag: Mailbag<Circle>,
    census: Census,
}

impl Intake {
    /// `fill` gets room for `count` circles, which is at most a shard, rounded up to whole blocks.
    #[inline(always)]
    pub fn fill(&mut self, count: usize, fill: impl FnOnce(&mut [Circle])) {
        self.bag.items.resize(count.next_multiple_of(BLOCK), Circle::default());
        fill(&mut self.bag.items);
        self.bag.items.truncate(count);
        self.census = Census::of(&self.bag.items);
    }
}

/// A thread's room to sort a shard in.
struct Bench {
    circles: [Circle; SHARD],
    buckets: [u32; SHARD],
}

impl Default for Bench {
    fn default() -> Self {
        Self { circles: [Circle::default(); SHARD], buckets: [0; SHARD] }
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
        layout.fit(&census);
        *len = intakes.iter().map(|intake| intake.bag.items.len()).sum();
        if *len == 0 {
            return;
        }
        let band_size = layout.buckets.div_ceil(BANDS).max(BAND).next_power_of_two();
        let (layout, useful_threads) = (&*layout, *len / SHARD);
        workers.for_each(useful_threads, intakes.iter_mut(), |bench, intake| {
            sort_by_band(backend, &mut intake.bag, layout, band_size, bench);
        });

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
    fn sort_by_band(bag: &mut Mailbag<Circle>, layout: &Layout, band_size: usize, bench: &mut Bench) = by_band
}

kernel! {
    fn sort_by_bucket(band: Band, intakes: &[Intake], layout: &Layout) = by_bucket
}

// These two are plain loops, which the compiler vectorises for the back end.
#[allow(clippy::extra_unused_type_parameters)]
#[inline(always)]
fn by_band<L: Lanes>(
    bag: &mut Mailbag<Circle>,
    layout: &Layout,
    band_size: usize,
    bench: &mut Bench,
) {
    let len = bag.items.len();
    let (circles, buckets) = (&mut bench.circles[..len], &mut bench.buckets[..len]);
    circles.copy_from_slice(&bag.items);
    layout.find_buckets(circles, buckets);
    let (bands, shift) = (layout.buckets.div_ceil(band_size), band_size.trailing_zeros());
    bag.sort(circles, bands, |index| buckets[index] as usize >> shift);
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
