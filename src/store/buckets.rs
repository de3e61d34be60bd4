//! How one parallel stage hands items to the next with no lock: each sender sorts its own items by
//! receiver, and each receiver reads its run of every sender's.

use crate::lanes::Prefetch;

#[derive(Debug)]
pub(crate) struct Buckets<T> {
    pub items: Vec<T>,
    /// Where each receiver's run starts, and where the last one ends.
    starts: Vec<u32>,
}

impl<T> Default for Buckets<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: Vec::new() }
    }
}

impl<T: Copy + Default> Buckets<T> {
    /// Replaces the contents with `items`, by a stable counting sort.
    #[inline(always)]
    pub fn sort(&mut self, items: &[T], receivers: usize, receiver_of: impl Fn(usize) -> usize) {
        self.items.resize(items.len(), T::default());
        self.starts.clear();
        self.starts.resize(receivers + 1, 0);
        let (sorted, next) = (self.items.as_mut_slice(), &mut self.starts[1..]);
        // The writes scatter over the list, which defeats the hardware prefetcher.
        let (mut destination, per_line) = (Prefetch::of(sorted), (64 / size_of::<T>()).max(1));
        for first in (0..items.len()).step_by(4 * per_line) {
            destination.next::<4>();
            (first..items.len().min(first + 4 * per_line))
                .for_each(|index| next[receiver_of(index)] += 1);
        }
        counts_to_starts(next, 0);
        for (index, &item) in items.iter().enumerate() {
            let place = &mut next[receiver_of(index)];
            sorted[*place as usize] = item;
            *place += 1;
        }
    }

    #[inline(always)]
    pub fn addressed_to(&self, receiver: usize) -> &[T] {
        &self.items[self.starts[receiver] as usize..self.starts[receiver + 1] as usize]
    }

    /// How many items come before each receiver's run, and then how many there are in all.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }
}

/// Replaces each count with the sum of `first` and the counts before it.
#[inline(always)]
pub(crate) fn counts_to_starts(counts: &mut [u32], first: u32) {
    let mut sum = first;
    for count in counts {
        sum += std::mem::replace(count, sum);
    }
}

/// A list cut into runs at rising offsets, of which the first is 0 and the last is its length.
pub(crate) struct Runs<'a, T> {
    pub list: &'a mut [T],
    pub offsets: &'a [u32],
}

impl<'a, T> Iterator for Runs<'a, T> {
    type Item = &'a mut [T];

    fn next(&mut self) -> Option<Self::Item> {
        let &[start, end] = self.offsets.first_chunk()?;
        self.offsets = &self.offsets[1..];
        self.list.split_off_mut(..(end - start) as usize)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.offsets.len() - 1, Some(self.offsets.len() - 1))
    }
}

impl<T> DoubleEndedIterator for Runs<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let &[start, end] = self.offsets.last_chunk()?;
        self.offsets.split_off_last();
        let kept = self.list.len() - (end - start) as usize;
        self.list.split_off_mut(kept..)
    }
}

impl<T> ExactSizeIterator for Runs<'_, T> {}
