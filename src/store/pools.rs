//! Structure-of-arrays pools that share one arena of pages.
//!
//! A pool is a stack of pages, all full but the top one. A page is a run of blocks, and a block
//! is a column for each field of eight entities. Pools differ only in how many columns that is,
//! so a page that one gives up serves any other, and a steady population allocates nothing however
//! it shifts between them.

use std::cell::Cell;
use std::ops::Range;

use wide::u32x8;

use super::{Digest, Workers, reserve_at_once, state};
use crate::lanes::{BLOCK, Column, Prefetch};

/// The size of a page. With a kernel's scratch it stays in the first-level cache between passes.
pub(crate) const PAGE_COLUMNS: usize = 384;

/// Enough for a full shard of nearly any missiles.
const LIKELY_PAGES: usize = 128;

const NO_PAGE: u32 = u32::MAX;

/// Where an entity is: the first column of its block, and its lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PoolIndex(u32);

impl PoolIndex {
    #[inline(always)]
    fn new(column: usize, lane: usize) -> Self {
        Self((column * BLOCK + lane) as u32)
    }

    #[inline(always)]
    fn column(self) -> usize {
        self.0 as usize / BLOCK
    }

    /// The same lane, this many columns on.
    #[inline(always)]
    pub fn skip(self, columns: usize) -> Self {
        Self(self.0 + (columns * BLOCK) as u32)
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % BLOCK
    }
}

#[derive(Clone, Copy, Debug)]
struct Pool {
    /// Columns in a block.
    width: usize,
    /// Entities in a full page.
    page_capacity: usize,
    top: u32,
    /// Entities in the top page.
    top_len: usize,
    len: usize,
}

#[derive(Clone, Copy, Debug)]
struct PageHeader {
    pool: u32,
    /// The next page down in its pool, or in the stack of free pages.
    below: u32,
}

/// The blocks in use of one page. The lanes after the last entity hold copies of entities that
/// are or were in the pool, so kernels can step them and ignore the result.
pub(crate) struct Page<'a> {
    pub columns: &'a mut [Column],
    pub width: usize,
    /// How many entities it holds.
    pub len: usize,
    pub pool: usize,
    first_column: usize,
    /// The page that comes next.
    ahead: Prefetch,
}

impl Page<'_> {
    /// Each block also fetches a little of the next page, which is thus in cache by its turn.
    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = &mut [Column]> {
        // A plain pool has two passes, and between them these cover most drivers' blocks.
        const LINES: usize = 10;
        // `chunks_exact_mut` would divide to find its length, which is slow next to a short loop.
        let mut ahead = self.ahead.split_off(self.len.div_ceil(BLOCK) * LINES);
        let (mut rest, width) = (&mut *self.columns, self.width);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let block = rest.split_off_mut(..width)?;
                ahead.next::<LINES>();
                Some(block)
            },
        )
    }

    /// Takes over the fetching of the next page, for a pass that has more time to hide it in.
    #[inline(always)]
    pub fn take_ahead(&mut self) -> Prefetch {
        std::mem::replace(&mut self.ahead, Prefetch::of(self.columns))
    }

    #[inline(always)]
    pub fn block(&mut self, index: usize) -> &mut [Column] {
        &mut self.columns[index * self.width..]
    }

    #[inline(always)]
    pub fn place(&self, block: usize, lane: usize) -> PoolIndex {
        PoolIndex::new(self.first_column + block * self.width, lane)
    }
}

/// Some of a page's blocks.
#[derive(Default)]
pub(crate) struct BlockSet(u32);

impl BlockSet {
    #[inline(always)]
    pub fn of<T>(blocks: &[T], wanted: impl Fn(&T) -> bool) -> Self {
        Self(blocks.iter().rev().fold(0, |set, block| set << 1 | u32::from(wanted(block))))
    }

    #[inline(always)]
    pub fn insert_if(&mut self, wanted: bool, block: usize) {
        self.0 |= u32::from(wanted) << block;
    }
}

impl Iterator for BlockSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let block = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        block
    }
}

state! {
    /// Its hash is a sum over the entities, so their pools and their order do not show in it.
    #[derive(Debug)]
    pub(crate) struct Pools {
        arena: Vec<Column> => by(digest_entities),
        headers: Vec<PageHeader> => derived,
        /// The top of the stack of free pages.
        free: u32 => derived,
        pools: Vec<Pool> => derived,
    }
}

impl Default for Pools {
    fn default() -> Self {
        Self::new(std::iter::empty())
    }
}

impl Pools {
    /// An empty pool for each block width, which must be no more than a page.
    pub fn new(widths: impl Iterator<Item = usize>) -> Self {
        let pool = |width| {
            let page_capacity = PAGE_COLUMNS / width * BLOCK;
            Pool { width, page_capacity, top: NO_PAGE, top_len: page_capacity, len: 0 }
        };
        let pools = widths.map(pool).collect();
        Self { arena: Vec::new(), headers: Vec::new(), free: NO_PAGE, pools }
    }

    /// How many pools there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.pools.len()
    }

    /// How many entities a pool holds, or 0 if there is no such pool.
    #[inline(always)]
    pub fn len(&self, index: usize) -> usize {
        self.pools.get(index).map_or(0, |pool| pool.len)
    }

    #[inline(always)]
    pub fn pool_of(&self, place: PoolIndex) -> usize {
        self.headers[place.column() / PAGE_COLUMNS].pool as usize
    }

    /// The columns from the start of an entity's block on.
    #[inline(always)]
    pub fn block(&self, place: PoolIndex) -> &[Column] {
        &self.arena[place.column()..]
    }

    #[inline(always)]
    pub fn block_mut(&mut self, place: PoolIndex) -> &mut [Column] {
        &mut self.arena[place.column()..]
    }

    /// Adds an entity to a pool. Its lane must be set in every column, and then [`Self::pad`]ded.
    #[inline(always)]
    pub fn push(&mut self, index: usize) -> PoolIndex {
        if self.pools[index].top_len == self.pools[index].page_capacity {
            self.add_page(index);
        }
        let pool = &mut self.pools[index];
        pool.top_len += 1;
        pool.len += 1;
        pool.last()
    }

    /// Copies the first entity of a block to its other lanes. The block last served some other
    /// pool, so they would be nonsense here.
    #[inline(always)]
    pub fn pad(&mut self, place: PoolIndex) {
        if place.lane() == 0 {
            let width = self.pools[self.pool_of(place)].width;
            let (block, rest) = self.block_mut(place).split_at_mut(width);
            block.iter_mut().for_each(|column| *column = bytemuck::cast(u32x8::splat(column.0[0])));
            Prefetch::of(rest.get(..width).unwrap_or_default()).all();
        }
    }

    #[inline(always)]
    pub fn copy_lane(&mut self, from: PoolIndex, to: PoolIndex, columns: usize) {
        copy_lane(&mut self.arena, from, to, columns);
    }

    /// Adds a copy of an entity of other pools that have the same widths.
    pub fn push_copy(&mut self, other: &Self, from: PoolIndex) -> PoolIndex {
        let pool = other.pool_of(from);
        let (to, width) = (self.push(pool), self.pools[pool].width);
        for (new, old) in self.block_mut(to)[..width].iter_mut().zip(other.block(from)) {
            new.0[to.lane()] = old.0[from.lane()];
        }
        self.pad(to);
        to
    }

    pub fn shrink_to_fit(&mut self) {
        self.arena.shrink_to_fit();
        self.headers.shrink_to_fit();
    }

    fn add_page(&mut self, index: usize) {
        if self.free == NO_PAGE {
            self.free = self.headers.len() as u32;
            self.headers.push(PageHeader { pool: 0, below: NO_PAGE });
            let columns = self.headers.len() * PAGE_COLUMNS;
            // A pool that overflows a page is the sign of a crowd.
            let likely = if self.pools[index].len > 0 { LIKELY_PAGES * PAGE_COLUMNS } else { 0 };
            reserve_at_once(&mut self.arena, columns, likely);
            self.arena.resize(columns, Column::default());
        }
        let (page, pool) = (self.free, &mut self.pools[index]);
        let header = &mut self.headers[page as usize];
        self.free = header.below;
        *header = PageHeader { pool: index as u32, below: pool.top };
        (pool.top, pool.top_len) = (page, 0);
    }

    /// Removes an entity by moving its pool's last one into its place. Returns whether another
    /// entity is there now.
    #[inline(always)]
    pub fn swap_remove(&mut self, place: PoolIndex) -> bool {
        let index = self.pool_of(place);
        let pool = &mut self.pools[index];
        let last = pool.last();
        copy_lane(&mut self.arena, last, place, pool.width);
        pool.len -= 1;
        pool.top_len -= 1;
        if pool.top_len == 0 {
            let page = pool.top;
            pool.top = std::mem::replace(&mut self.headers[page as usize].below, self.free);
            pool.top_len = pool.page_capacity;
            self.free = page;
        }
        last != place
    }

    /// Fetches the blocks that pushes will write to first.
    pub fn prefetch_tops(&self) {
        for pool in self.pools.iter().filter(|pool| pool.len > 0) {
            Prefetch::of(&self.block(pool.last())[..pool.width]).all();
        }
    }

    fn digest_entities(&self, digest: &mut Digest, _: &Workers) {
        let mut sum = 0_u64;
        for pool in &self.pools {
            let (mut page, mut len) = (pool.top, pool.top_len);
            while page != NO_PAGE {
                let blocks = self.arena[self.columns(page, len)].chunks(pool.width);
                for (block, first) in blocks.zip((0..len).step_by(BLOCK)) {
                    let lanes = digest_lanes(block).into_iter().take(len - first);
                    sum = lanes.fold(sum, |sum, lane| sum.wrapping_add(lane.finish()));
                }
                (page, len) = (self.headers[page as usize].below, pool.page_capacity);
            }
        }
        digest.add(sum);
    }

    /// Visits every page, pool by pool and from the top down.
    ///
    /// Removing entities in that order, and from the end of each page, never moves one that is
    /// still to be removed.
    #[inline(always)]
    pub fn for_each_page(&mut self, mut visit: impl FnMut(&mut Page)) {
        let mut next = self.first_page_from(0);
        while let Some((page, len)) = next {
            let PageHeader { pool, below } = self.headers[page as usize];
            let pool = pool as usize;
            next = match below {
                NO_PAGE => self.first_page_from(pool + 1),
                _ => Some((below, self.pools[pool].page_capacity)),
            };
            let ahead = next.map(|(page, len)| Prefetch::of(&self.arena[self.columns(page, len)]));
            let (columns, width) = (self.columns(page, len), self.pools[pool].width);
            let (first_column, columns) = (columns.start, &mut self.arena[columns]);
            let ahead = ahead.unwrap_or(Prefetch::of(columns));
            let mut page = Page { columns, width, len, pool, first_column, ahead };
            visit(&mut page);
            page.ahead.all();
        }
    }

    /// The top page of the first pool from this one on that has any, and its number of entities.
    #[inline(always)]
    fn first_page_from(&self, pool: usize) -> Option<(u32, usize)> {
        self.pools[pool..].iter().find(|pool| pool.len > 0).map(|pool| (pool.top, pool.top_len))
    }

    #[inline(always)]
    fn columns(&self, page: u32, len: usize) -> Range<usize> {
        let (first, pool) = (page as usize * PAGE_COLUMNS, self.headers[page as usize].pool);
        first..first + len.div_ceil(BLOCK) * self.pools[pool as usize].width
    }
}

/// Eight chains of multiplications overlap where one would wait for itself.
#[inline]
fn digest_lanes(block: &[Column]) -> [Digest; BLOCK] {
    let (mut digests, (pairs, rest)) = ([Digest::new(b"pooled  "); BLOCK], block.as_chunks::<2>());
    let mut add = |[low, high]: [&Column; 2]| {
        for (lane, digest) in digests.iter_mut().enumerate() {
            digest.add(u64::from(high.0[lane]) << 32 | u64::from(low.0[lane]));
        }
    };
    pairs.iter().for_each(|pair| add(pair.each_ref()));
    rest.iter().for_each(|last| add([last, &Column::default()]));
    digests
}

/// The two places may be in one block, hence the cells.
#[inline(always)]
fn copy_lane(arena: &mut [Column], from: PoolIndex, to: PoolIndex, width: usize) {
    let words = bytemuck::cast_slice_mut::<_, u32>(arena);
    let columns = Cell::from_mut(words).as_slice_of_cells().as_chunks::<BLOCK>().0;
    let copy = |source: &[[Cell<u32>; BLOCK]], target: &[[Cell<u32>; BLOCK]]| {
        for (source, target) in source.iter().zip(target) {
            target[to.lane()].set(source[from.lane()].get());
        }
    };
    // The compiler unrolls runs of a fixed length, but not the whole loop.
    let (source_runs, source_rest) = columns[from.column()..][..width].as_chunks::<8>();
    let (target_runs, target_rest) = columns[to.column()..][..width].as_chunks::<8>();
    source_runs.iter().zip(target_runs).for_each(|(source, target)| copy(source, target));
    copy(source_rest, target_rest);
}

impl Pool {
    #[inline(always)]
    fn last(&self) -> PoolIndex {
        let (block, lane) = ((self.top_len - 1) / BLOCK, (self.top_len - 1) % BLOCK);
        PoolIndex::new(self.top as usize * PAGE_COLUMNS + block * self.width, lane)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::store::mix;

    #[test]
    fn pools_agree_with_a_plain_map_and_share_their_pages() {
        const WIDTHS: [usize; 3] = [100, 31, 64];
        let mut pools = Pools::new(WIDTHS.into_iter());
        let mut expected: BTreeMap<u32, (usize, PoolIndex)> = BTreeMap::new();
        for name in 0..20_000_u32 {
            // The population stays level while it moves from one pool to the next.
            if expected.len() == 500 {
                let chosen = *expected.keys().nth(mix(name.into()) as usize % 500).unwrap();
                let (_, place) = expected.remove(&chosen).unwrap();
                if pools.swap_remove(place) {
                    expected.get_mut(&pools.block(place)[0].0[place.lane()]).unwrap().1 = place;
                }
            }
            let pool = name as usize / 7000;
            let place = pools.push(pool);
            let block = &mut pools.block_mut(place)[..WIDTHS[pool]];
            block.iter_mut().zip(name..).for_each(|(column, word)| column.0[place.lane()] = word);
            pools.pad(place);
            expected.insert(name, (pool, place));
        }
        let mut found = BTreeMap::new();
        pools.for_each_page(|page| {
            for (block, lane) in (0..page.len).map(|index| (index / BLOCK, index % BLOCK)) {
                let word = |column: usize| page.columns[block * page.width + column].0[lane];
                assert_eq!(word(WIDTHS[page.pool] - 1), word(0) + page.width as u32 - 1);
                found.insert(word(0), (page.pool, page.place(block, lane)));
            }
        });
        assert_eq!(found, expected);
        assert!(pools.headers.len() <= 500 / (PAGE_COLUMNS / 100 * BLOCK) + 3);
    }
}
