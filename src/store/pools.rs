//! Structure-of-arrays pools that share one arena of pages.
//!
//! A pool is a stack of pages, all full but the top one. A page is a run of blocks, and a block
//! is a column for each field of eight entities. Pools differ only in how many columns that is,
//! so a page that one gives up serves any other, and a steady population allocates nothing however
//! it shifts between them.

use super::clone_reusing_buffers;
use crate::lanes::{BLOCK, Column};

/// The size of a page. With a kernel's scratch it stays in the first-level cache between passes.
pub(crate) const PAGE_COLUMNS: usize = 256;

const NO_PAGE: u32 = u32::MAX;

/// Where an entity is: the first column of its block, and its lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(u32);

impl Place {
    #[inline]
    fn new(column: usize, lane: usize) -> Self {
        Self((column * BLOCK + lane) as u32)
    }

    #[inline]
    fn column(self) -> usize {
        self.0 as usize / BLOCK
    }

    #[inline]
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
}

impl Page<'_> {
    #[inline(always)]
    pub fn blocks(&mut self) -> impl Iterator<Item = &mut [Column]> {
        // `chunks_exact_mut` would divide to find its length, which is slow next to a short loop.
        let (mut rest, width) = (&mut *self.columns, self.width);
        std::iter::from_fn(move || rest.split_off_mut(..width))
    }
}

#[derive(Debug)]
pub(crate) struct Pools {
    arena: Vec<Column>,
    headers: Vec<PageHeader>,
    free: u32,
    pools: Vec<Pool>,
}

clone_reusing_buffers!(Pools { arena, headers, free, pools });

impl Pools {
    /// An empty pool for each block width.
    pub fn new(widths: impl Iterator<Item = usize>) -> Self {
        let pool = |width| {
            let page_capacity = PAGE_COLUMNS / width * BLOCK;
            Pool { width, page_capacity, top: NO_PAGE, top_len: page_capacity, len: 0 }
        };
        let pools = widths.map(pool).collect();
        Self { arena: Vec::new(), headers: Vec::new(), free: NO_PAGE, pools }
    }

    /// How many entities a pool holds.
    #[inline]
    pub fn len(&self, index: usize) -> usize {
        self.pools[index].len
    }

    #[inline]
    pub fn pool_of(&self, place: Place) -> usize {
        self.headers[place.column() / PAGE_COLUMNS].pool as usize
    }

    /// The columns from the start of an entity's block on.
    #[inline]
    pub fn block(&self, place: Place) -> &[Column] {
        &self.arena[place.column()..]
    }

    #[inline]
    pub fn block_mut(&mut self, place: Place) -> &mut [Column] {
        &mut self.arena[place.column()..]
    }

    /// Adds an entity to a pool. `write` must set its lane in every column of the block.
    #[inline]
    pub fn push(&mut self, index: usize, write: impl FnOnce(&mut [Column], usize)) -> Place {
        if self.pools[index].top_len == self.pools[index].page_capacity {
            self.add_page(index);
        }
        let pool = &mut self.pools[index];
        pool.top_len += 1;
        pool.len += 1;
        let place = pool.last();
        let block = &mut self.arena[place.column()..][..pool.width];
        write(block, place.lane());
        if place.lane() == 0 {
            // The block last served some other pool, so its spare lanes would be nonsense here.
            block.iter_mut().for_each(|column| column.0 = [column.0[0]; BLOCK]);
        }
        place
    }

    fn add_page(&mut self, index: usize) {
        if self.free == NO_PAGE {
            self.free = self.headers.len() as u32;
            self.headers.push(PageHeader { pool: 0, below: NO_PAGE });
            self.arena.resize(self.headers.len() * PAGE_COLUMNS, Column::default());
        }
        let (page, pool) = (self.free, &mut self.pools[index]);
        let header = &mut self.headers[page as usize];
        self.free = header.below;
        *header = PageHeader { pool: index as u32, below: pool.top };
        (pool.top, pool.top_len) = (page, 0);
    }

    /// Removes an entity by moving its pool's last one into its place. Returns whether another
    /// entity is there now.
    #[inline]
    pub fn swap_remove(&mut self, place: Place) -> bool {
        let index = self.pool_of(place);
        let pool = &mut self.pools[index];
        let last = pool.last();
        let arena = std::cell::Cell::from_mut(bytemuck::cast_slice_mut::<_, u32>(&mut self.arena));
        let words = |place: Place| {
            let block = &arena.as_slice_of_cells()[place.column() * BLOCK..][..pool.width * BLOCK];
            block.chunks_exact(BLOCK).map(move |column| &column[place.lane()])
        };
        words(place).zip(words(last)).for_each(|(to, from)| to.set(from.get()));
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

    #[inline]
    pub fn for_each_page(&mut self, index: usize, mut visit: impl FnMut(Page)) {
        let Pool { width, page_capacity, top: mut page, top_len: mut len, .. } = self.pools[index];
        while page != NO_PAGE {
            let first_column = page as usize * PAGE_COLUMNS;
            let columns = &mut self.arena[first_column..][..len.div_ceil(BLOCK) * width];
            visit(Page { columns, width, len });
            (page, len) = (self.headers[page as usize].below, page_capacity);
        }
    }
}

impl Pool {
    #[inline]
    fn last(&self) -> Place {
        let (block, lane) = ((self.top_len - 1) / BLOCK, (self.top_len - 1) % BLOCK);
        Place::new(self.top as usize * PAGE_COLUMNS + block * self.width, lane)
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
        let mut expected: BTreeMap<u32, (usize, Place)> = BTreeMap::new();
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
            let fill = |block: &mut [Column], lane: usize| {
                block.iter_mut().zip(name..).for_each(|(column, word)| column.0[lane] = word);
            };
            expected.insert(name, (pool, pools.push(pool, fill)));
        }
        let mut found = BTreeMap::new();
        for (pool, width) in WIDTHS.into_iter().enumerate() {
            pools.for_each_page(pool, |page| {
                for (block, lane) in (0..page.len).map(|index| (index / BLOCK, index % BLOCK)) {
                    let word = |column: usize| page.columns[block * width + column].0[lane];
                    assert_eq!(word(width - 1), word(0) + width as u32 - 1);
                    found.insert(word(0), pool);
                }
            });
        }
        assert!(found.into_iter().eq(expected.iter().map(|(&name, &(pool, _))| (name, pool))));
        assert!(expected.iter().all(|(&name, &(_, at))| pools.block(at)[0].0[at.lane()] == name));
        assert!(pools.headers.len() <= 500 / (PAGE_COLUMNS / 100 * BLOCK) + 3);
    }
}
