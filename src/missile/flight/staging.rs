//! Blocks of missiles that are out of their pools.

use crate::lanes::{BLOCK, Column, Lanes, Prefetch, first_lanes, lowest_lanes};
use crate::missile::plan::Layout;
use crate::missile::records::Birth;
use crate::store::{Record, reserve_at_once};

/// Zeros to stand for any record that a missile lacks.
pub(crate) static ZEROS: [Column; 16] = [Column([0; BLOCK]); 16];

/// What has just happened to a batch's missiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    /// They have a place, an aim and a phase, and nothing else yet.
    Launched,
    /// The kernels flagged them in this tick.
    Flagged,
    /// Their newest leg is to begin.
    NewLeg,
    /// Their blend is over.
    BlendEnded,
}

const ENTRIES: usize = 4;
/// More than a full shard has in a steady tick.
const LIKELY_BATCHES: usize = 128;

/// One block of missiles of one pool. After its layout's columns come the fraction of the tick at which
/// each move ended, and a [`Birth`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub pool: usize,
    pub entry: Entry,
    pub len: usize,
    first_column: usize,
}

#[derive(Debug, Default)]
pub(super) struct Staging {
    pub batches: Vec<Batch>,
    /// It keeps its length, so that a new batch costs no clearing.
    columns: Vec<Column>,
    used: usize,
    /// The latest batch of each pool and entry. It is a sparse set: never cleared, and verified on use.
    latest: Vec<u32>,
}

#[inline(always)]
fn width_of(layout: &Layout) -> usize {
    layout.width + 1 + Birth::WIDTH
}

impl Staging {
    #[inline]
    pub fn clear(&mut self) {
        self.batches.clear();
        self.used = 0;
    }

    #[inline(always)]
    pub fn block(&mut self, batch: &Batch, layout: &Layout) -> &mut [Column] {
        &mut self.columns[batch.first_column..][..width_of(layout)]
    }

    /// Takes up to `count` lanes of one batch, and gives its block and the first of them.
    #[inline(always)]
    pub fn claim(
        &mut self,
        (pool, layout): (usize, &Layout),
        entry: Entry,
        count: usize,
    ) -> (&mut [Column], usize) {
        let key = pool * ENTRIES + entry as usize;
        let mut index = self.latest.get(key).map_or(usize::MAX, |&index| index as usize);
        let has_room = |it: &Batch| (it.pool == pool) & (it.entry == entry) & (it.len < BLOCK);
        if !self.batches.get(index).is_some_and(has_room) {
            index = self.batches.len();
            self.batches.push(Batch { pool, entry, len: 0, first_column: self.used });
            self.used += width_of(layout);
            if self.used > self.columns.len() || key >= self.latest.len() {
                self.grow(key);
            }
            self.latest[key] = index as u32;
            // Flying a shard has pushed these out of the cache since they were last used.
            Prefetch::of(
                &self.columns[self.used..self.columns.len().min(self.used + width_of(layout))],
            )
            .all();
        }
        let batch = &mut self.batches[index];
        let first = batch.len;
        batch.len = BLOCK.min(first + count);
        (&mut self.columns[batch.first_column..][..width_of(layout)], first)
    }

    #[cold]
    fn grow(&mut self, key: usize) {
        reserve_at_once(&mut self.columns, self.used, LIKELY_BATCHES * 64);
        reserve_at_once(&mut self.batches, self.used / 32, LIKELY_BATCHES);
        reserve_at_once(&mut self.latest, key + 1, LIKELY_BATCHES * ENTRIES);
        self.columns.resize(self.columns.len().max(self.used), Column::default());
        self.latest.resize(self.latest.len().max(key + 1), 0);
    }

    /// Packs some lanes of `parts`, which together are a batch's first columns. A batch's spare lanes repeat its
    /// first, so kernels can work on them and ignore the result.
    #[inline(always)]
    pub fn append<L: Lanes, const N: usize>(
        &mut self,
        pool: (usize, &Layout),
        entry: Entry,
        (parts, mut lanes): ([&[Column]; N], u16),
    ) {
        while lanes != 0 {
            let (block, first) = self.claim(pool, entry, lanes.count_ones() as usize);
            let from = lowest_lanes(lanes, BLOCK - first);
            let to = if first == 0 {
                u16::MAX
            } else {
                first_lanes(from.count_ones() as usize) << first
            };
            L::move_lanes(parts, from, block, to);
            lanes ^= from;
        }
    }
}
