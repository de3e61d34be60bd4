//! The first pass of a build: sorting one shard's circles by band.

use super::circle::Circle;
use super::layout::Layout;
use crate::lanes::BLOCK;
use crate::store::{Buckets, lengthen};

/// Circles that are yet to be sorted, and their buckets.
#[derive(Debug, Default)]
pub(crate) struct SortScratch {
    circles: Vec<Circle>,
    buckets: Vec<u32>,
}

impl SortScratch {
    /// Space for `count` circles, rounded up to whole blocks.
    #[inline(always)]
    pub(super) fn circles(&mut self, count: usize) -> &mut [Circle] {
        let len = count.next_multiple_of(BLOCK);
        if len > self.circles.len() {
            self.grow(len.next_power_of_two());
        }
        &mut self.circles[..len]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        lengthen(&mut self.circles, len, Circle::default);
        lengthen(&mut self.buckets, len, || 0);
    }

    #[inline(always)]
    pub(super) fn sort_into(
        &mut self,
        sorted: &mut Buckets<Circle>,
        count: usize,
        layout: &Layout,
    ) {
        let (circles, buckets, band_size) =
            (&self.circles[..count], &mut self.buckets[..count], layout.band_size());
        layout.find_buckets(circles, buckets);
        let (bands, shift) = (layout.buckets.div_ceil(band_size), band_size.trailing_zeros());
        sorted.sort(circles, bands, |index| buckets[index] as usize >> shift);
    }
}
