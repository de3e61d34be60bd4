//! Structure-of-arrays pools that share one arena of pages.
//!
//! A pool is a stack of pages, all full but the top one. A page is a run of blocks, and a block
//! is a column for each field of sixteen entities. Pools differ only in how many columns that is,
//! so a page that one gives up serves any other, and a steady population allocates nothing however
//! it shifts between them.

use super::page::{PAGE_BLOCKS, PAGE_COLUMNS, Page, PageId, PoolIndex};
use super::{Digest, Workers, reserve_at_once, state};
use crate::lanes::{BLOCK, Column, Lanes, Prefetch, first_lanes, lanes_of, lowest_lanes};

/// Nearly any missiles fill their pages better than this.
const FEWEST_IN_A_PAGE: usize = 32;

const NO_PAGE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Pool {
    /// The columns in a block, and how many of the first of those are hashed.
    width: u16,
    hashed: u16,
    /// Entities in a full page, and in the top one.
    page_capacity: u16,
    top_len: u16,
    top: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct PageHeader {
    /// `None` if it is free.
    pool: Option<u16>,
    /// The next page down in its pool, or in the stack of free pages.
    below: u32,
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
        likely_pages: usize => derived,
    }
}

impl Default for Pools {
    fn default() -> Self {
        Self::new(std::iter::empty(), 0)
    }
}

impl Pools {
    /// An empty pool for each width of block, which must be no more than a page. Each comes with how
    /// many of its first columns are hashed. Together they will hold up to `most` entities.
    pub fn new(widths: impl Iterator<Item = (usize, usize)>, most: usize) -> Self {
        let pool = |(width, hashed): (usize, usize)| {
            let page_capacity = (PAGE_BLOCKS.min(PAGE_COLUMNS / width) * BLOCK) as u16;
            let (width, hashed) = (width as u16, hashed as u16);
            Pool { width, hashed, page_capacity, top_len: page_capacity, top: NO_PAGE, len: 0 }
        };
        let (pools, likely_pages) = (widths.map(pool).collect(), most / FEWEST_IN_A_PAGE);
        Self { arena: Vec::new(), headers: Vec::new(), free: NO_PAGE, pools, likely_pages }
    }

    /// How many pools there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.pools.len()
    }

    /// How many entities a pool holds, or 0 if there is no such pool.
    #[inline(always)]
    pub fn len(&self, index: usize) -> usize {
        self.pools.get(index).map_or(0, |pool| pool.len as usize)
    }

    #[inline(always)]
    pub fn pool_of(&self, place: PoolIndex) -> usize {
        self.headers[place.column() / PAGE_COLUMNS].pool.unwrap_or_default().into()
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

    /// Adds some lanes of a block to a pool, and tells `placed` where each of them went.
    #[inline(always)]
    pub fn append<L: Lanes>(
        &mut self,
        index: usize,
        (block, mut lanes): (&[Column], u16),
        mut placed: impl FnMut(usize, PoolIndex),
    ) {
        while lanes != 0 {
            if self.pools[index].top_len == self.pools[index].page_capacity {
                self.add_page(index);
            }
            let pool = &mut self.pools[index];
            let first = pool.place(pool.top_len);
            let from = lowest_lanes(lanes, BLOCK - first.lane());
            let count = from.count_ones();
            (pool.top_len, pool.len) = (pool.top_len + count as u16, pool.len + count);
            // A new block last served some other pool, so all of its lanes are written.
            let to = match first.lane() {
                0 => u16::MAX,
                lane => first_lanes(count as usize) << lane,
            };
            let parts = [&block[..pool.width.into()]];
            L::move_lanes(parts, from, &mut self.arena[first.column()..], to);
            let mut place = first;
            for lane in lanes_of(from) {
                placed(lane, place);
                place = place.next_lane();
            }
            lanes ^= from;
            if first.lane() == 0 {
                self.prefetch_next(index);
            }
        }
    }

    /// Removes some lanes of the block at `place`, and closes the gaps with their pool's last entities.
    /// It tells `placed` of each of those before it moves: its block and lane, and where it is going.
    #[inline(always)]
    pub fn remove<L: Lanes>(
        &mut self,
        place: PoolIndex,
        mut gaps: u16,
        mut placed: impl FnMut(&[Column], usize, PoolIndex),
    ) {
        let index = self.pool_of(place);
        while gaps != 0 {
            let pool = &mut self.pools[index];
            let (last, width) = (pool.place(pool.top_len - 1), usize::from(pool.width));
            let closed;
            if last.column() == place.column() {
                let (gap, block) =
                    (gaps.ilog2() as usize, &mut self.arena[place.column()..][..width]);
                closed = 1 << gap;
                if gap != last.lane() {
                    placed(block, last.lane(), place.with_lane(gap));
                    copy_lane(block, last.lane(), gap);
                }
            } else {
                closed = lowest_lanes(gaps, last.lane() + 1);
                let count = closed.count_ones() as usize;
                let first = last.lane() + 1 - count;
                let blocks = [last, place].map(|it| it.column()..it.column() + width);
                let [top, block] = self.arena.get_disjoint_mut(blocks).expect("blocks lie apart");
                lanes_of(closed)
                    .zip(first..)
                    .for_each(|(gap, lane)| placed(top, lane % BLOCK, place.with_lane(gap)));
                L::move_lanes([top], first_lanes(count) << first, block, closed);
            }
            gaps ^= closed;
            pool.len -= closed.count_ones();
            pool.top_len -= closed.count_ones() as u16;
            if pool.top_len == 0 {
                let (page, freed) = (pool.top, PageHeader { pool: None, below: self.free });
                pool.top = std::mem::replace(&mut self.headers[page as usize], freed).below;
                (pool.top_len, self.free) = (pool.page_capacity, page);
            }
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.arena.shrink_to_fit();
        self.headers.shrink_to_fit();
    }

    fn add_page(&mut self, index: usize) {
        if self.free == NO_PAGE {
            self.free = self.headers.len() as u32;
            self.headers.push(PageHeader { pool: None, below: NO_PAGE });
            let columns = self.headers.len() * PAGE_COLUMNS;
            // A pool that overflows a page is the sign of a crowd.
            let likely =
                if self.pools[index].len > 0 { self.likely_pages * PAGE_COLUMNS } else { 0 };
            reserve_at_once(&mut self.arena, columns, likely);
            self.arena.resize(columns, Column::default());
        }
        let (page, pool) = (self.free, &mut self.pools[index]);
        let header = &mut self.headers[page as usize];
        self.free = header.below;
        *header = PageHeader { pool: Some(index as u16), below: pool.top };
        (pool.top, pool.top_len) = (page, 0);
    }

    /// Fetches the block that the next entities of a pool will be written to.
    #[inline(always)]
    pub fn prefetch_top(&self, index: usize) {
        let pool = &self.pools[index];
        if pool.top_len < pool.page_capacity {
            Prefetch::of(&self.block(pool.place(pool.top_len))[..pool.width.into()]).all();
        }
    }

    /// Fetches the block after that in which a pool's last entity is.
    #[inline(always)]
    fn prefetch_next(&self, index: usize) {
        let pool = &self.pools[index];
        let first = match pool.top_len.next_multiple_of(BLOCK as u16) {
            next if next < pool.page_capacity => pool.place(next).column(),
            _ => (self.free as usize).saturating_mul(PAGE_COLUMNS),
        };
        let block = self.arena.get(first..).and_then(|rest| rest.get(..pool.width.into()));
        block.into_iter().for_each(|block| Prefetch::of(block).all());
    }

    fn digest_entities(&self, digest: &mut Digest, _: &Workers) {
        let mut sum = 0_u64;
        for page in std::iter::successors(self.first_page(), |&page| self.page_after(page)) {
            let (blocks, hashed) =
                (self.arena[page.columns()].chunks(page.width), self.pools[page.pool].hashed);
            for (block, first) in blocks.zip((0..page.len).step_by(BLOCK)) {
                let lanes =
                    digest_lanes(&block[..hashed.into()]).into_iter().take(page.len - first);
                sum = lanes.fold(sum, |sum, lane| sum.wrapping_add(lane.finish()));
            }
        }
        digest.add(sum);
    }

    /// Pages come pool by pool, and from the top down.
    ///
    /// Removing entities in that order, and from the last block of each page, never moves one that is
    /// still to be visited.
    #[inline(always)]
    pub fn first_page(&self) -> Option<PageId> {
        self.first_page_from(0)
    }

    /// It must be asked before any of the page's entities are removed.
    #[inline(always)]
    pub fn page_after(&self, page: PageId) -> Option<PageId> {
        match self.headers[page.first_column / PAGE_COLUMNS].below {
            NO_PAGE => self.first_page_from(page.pool + 1),
            below => {
                let len = self.pools[page.pool].page_capacity.into();
                Some(PageId { first_column: below as usize * PAGE_COLUMNS, len, ..page })
            }
        }
    }

    /// Lends a page. Passes over it fetch the `next`.
    #[inline(always)]
    pub fn page(&mut self, page: PageId, next: Option<PageId>) -> Page<'_> {
        let ahead = Prefetch::of(&self.arena[next.unwrap_or(page).columns()]);
        Page { columns: &mut self.arena[page.columns()], width: page.width, len: page.len, ahead }
    }

    /// How many pages there are, free ones included.
    pub fn page_count(&self) -> usize {
        self.headers.len()
    }

    /// Lends all of the pages at once, this many to a run, in the order of their numbers.
    pub fn runs(
        &mut self,
        pages: usize,
    ) -> impl DoubleEndedIterator<Item = PageRun<'_>> + ExactSizeIterator {
        let (runs, pools) = (
            self.arena.chunks_mut(pages * PAGE_COLUMNS).zip(self.headers.chunks(pages)),
            &self.pools,
        );
        runs.enumerate().map(move |(index, (columns, headers))| PageRun {
            first: index * pages,
            columns,
            headers,
            pools,
        })
    }

    /// The top page of the first pool from this one on that has any.
    #[inline(always)]
    fn first_page_from(&self, first: usize) -> Option<PageId> {
        let pool = first + self.pools[first..].iter().position(|pool| pool.len > 0)?;
        let Pool { top, top_len, width, .. } = self.pools[pool];
        let first_column = top as usize * PAGE_COLUMNS;
        Some(PageId { first_column, pool, width: width.into(), len: top_len.into() })
    }
}

/// Some consecutive pages.
pub(crate) struct PageRun<'a> {
    first: usize,
    columns: &'a mut [Column],
    headers: &'a [PageHeader],
    pools: &'a [Pool],
}

impl<'a> PageRun<'a> {
    /// A free one is `None`.
    pub fn pages(self) -> impl Iterator<Item = Option<(PageId, Page<'a>)>> {
        let pages = self.columns.chunks_mut(PAGE_COLUMNS).zip(self.headers).zip(self.first..);
        pages.map(move |((columns, header), number)| {
            let pool = usize::from(header.pool?);
            let Pool { top, top_len, page_capacity, width, .. } = self.pools[pool];
            let len = usize::from(if number == top as usize { top_len } else { page_capacity });
            let id = PageId { first_column: number * PAGE_COLUMNS, pool, width: width.into(), len };
            let columns = &mut columns[..id.columns().len()];
            Some((id, Page { ahead: Prefetch::of(columns), columns, width: id.width, len }))
        })
    }
}

/// The lanes' chains of multiplications overlap where one would wait for itself.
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

#[inline(always)]
fn copy_lane(block: &mut [Column], from: usize, to: usize) {
    for column in block {
        column.0[to % BLOCK] = column.0[from % BLOCK];
    }
}

impl Pool {
    /// Where an entity of the top page is.
    #[inline(always)]
    fn place(&self, index: u16) -> PoolIndex {
        let (block, lane) = (usize::from(index) / BLOCK, usize::from(index) % BLOCK);
        PoolIndex::new(self.top as usize * PAGE_COLUMNS + block * usize::from(self.width), lane)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn pools_agree_with_a_plain_map_and_share_their_pages() {
        const WIDTHS: [usize; 3] = [100, 21, 64];
        let mut pools = Pools::new(WIDTHS.into_iter().map(|width| (width, width)), 516);
        let (mut expected, mut random) = (BTreeMap::new(), fastrand::Rng::with_seed(1));
        for turn in 0..3000 {
            // The population stays level while it moves from one pool to the next.
            while expected.len() > 500 {
                let place: PoolIndex = *random.choice(expected.values()).unwrap();
                let chosen = random.u16(..) & random.u16(..) | 1 << place.lane();
                let mut gaps = 0;
                expected.retain(|_, other: &mut PoolIndex| {
                    let goes =
                        other.with_lane(0) == place.with_lane(0) && chosen >> other.lane() & 1 == 1;
                    gaps |= u16::from(goes) << other.lane();
                    !goes
                });
                pools.remove::<f32>(place, gaps, |block, lane, place| {
                    assert!(expected.insert(block[0].0[lane], place).is_some());
                });
            }
            let words = |first| Column(Column::LANES.0.map(|lane| first + lane));
            let block = Vec::from_iter((16 * turn..).take(100).map(words));
            pools.append::<f32>(turn as usize / 1000, (&block, random.u16(..)), |lane, place| {
                expected.insert(block[0].0[lane], place);
            });
        }
        let mut found = BTreeMap::new();
        for page in std::iter::successors(pools.first_page(), |&page| pools.page_after(page)) {
            for index in 0..page.len {
                let place = page.place(index / BLOCK).with_lane(index % BLOCK);
                let word = |column: usize| pools.block(place)[column].0[place.lane()];
                assert_eq!(word(page.width - 1), word(0) + page.width as u32 - 1);
                assert_eq!(page.pool, word(0) as usize / 16_000);
                found.insert(word(0), place);
            }
        }
        assert_eq!(found, expected);
        assert!(pools.headers.len() <= 516 / (PAGE_COLUMNS / 100 * BLOCK) + 3);
    }
}
