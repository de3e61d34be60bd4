//! A list that all threads copy their own lists into.

use std::ops::Deref;

use super::buckets::Runs;
use super::workers::Workers;

/// Copying this many items takes about as long as waking a thread.
const ITEMS_FOR_A_THREAD: usize = 1024;

#[derive(Debug)]
pub(crate) struct Joined<T> {
    /// It keeps its length, so that threads have room to write to that no one had to fill first.
    items: Vec<T>,
    len: usize,
    offsets: Vec<u32>,
}

impl<T: Copy + Send + Sync> Joined<T> {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn extend(&mut self, items: impl Iterator<Item = T>) {
        items.for_each(|item| self.make_room(1, item)[0] = item);
    }

    /// Appends the lists, in order.
    pub fn join<'a>(
        &mut self,
        lists: impl DoubleEndedIterator<Item = &'a [T]> + ExactSizeIterator + Clone + Send,
        workers: &Workers,
    ) where
        T: 'a,
    {
        let Some(&filler) = lists.clone().flatten().next() else { return };
        let (mut offsets, mut total) = (std::mem::take(&mut self.offsets), 0);
        offsets.clear();
        offsets.push(0);
        for list in lists.clone() {
            total += list.len();
            offsets.push(total as u32);
        }
        let rooms = Runs { list: self.make_room(total, filler), offsets: &offsets };
        workers.for_each(total / ITEMS_FOR_A_THREAD, rooms.zip(lists), |(), (room, list)| {
            room.copy_from_slice(list);
        });
        self.offsets = offsets;
    }

    fn make_room(&mut self, count: usize, filler: T) -> &mut [T] {
        self.len += count;
        self.items.resize(self.items.len().max(self.len), filler);
        &mut self.items[self.len - count..self.len]
    }
}

impl<T> Default for Joined<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0, offsets: Vec::new() }
    }
}

impl<T> Deref for Joined<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
