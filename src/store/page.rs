//! A page of a pool, as kernels see it.

use crate::lanes::{At, BLOCK, Column, Lanes, Prefetch, first_lanes};

/// The size of a page. With a kernel's scratch it stays in the first-level cache between passes, and
/// the commonest widths of block leave little of it unused.
pub(crate) const PAGE_COLUMNS: usize = 192;
/// The most blocks in a page, however narrow they are.
pub(crate) const PAGE_BLOCKS: usize = u128::BITS as usize / BLOCK;

/// Where an entity is: the first column of its block, and its lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PoolIndex(u32);

impl PoolIndex {
    #[inline(always)]
    pub(super) fn new(column: usize, lane: usize) -> Self {
        Self((column * BLOCK + lane) as u32)
    }

    #[inline(always)]
    pub(super) fn column(self) -> usize {
        self.0 as usize / BLOCK
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % BLOCK
    }

    /// It must be in the same block to be used.
    #[inline(always)]
    pub(super) fn next_lane(self) -> Self {
        Self(self.0 + 1)
    }

    /// Another lane of the same block.
    #[inline(always)]
    pub fn with_lane(self, lane: usize) -> Self {
        Self::new(self.column(), lane)
    }
}

/// Which page it is, and what it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PageId {
    pub(super) first_column: usize,
    pub pool: usize,
    /// The columns in a block.
    pub width: usize,
    /// How many entities it holds.
    pub len: usize,
}

impl PageId {
    /// Its place among all the pages of its pools.
    #[inline]
    pub fn number(&self) -> usize {
        self.first_column / PAGE_COLUMNS
    }

    /// The first lane of one of its blocks.
    #[inline(always)]
    pub fn place(&self, block: usize) -> PoolIndex {
        PoolIndex::new(self.first_column + block * self.width, 0)
    }

    /// For each block, the entities that `lanes` picks.
    #[inline(always)]
    pub fn lanes_where<T>(&self, blocks: &[T], lanes: impl Fn(&T) -> u16) -> [u16; PAGE_BLOCKS] {
        let mut picked = [0; PAGE_BLOCKS];
        for (index, (picked, block)) in picked.iter_mut().zip(blocks).enumerate() {
            *picked = lanes(block) & first_lanes(self.len - index * BLOCK);
        }
        picked
    }

    /// Each block in which `lanes` picks any entity, with those, from the last down.
    #[inline(always)]
    pub fn blocks_downward<T>(&self, blocks: &[T], lanes: impl Fn(&T) -> u16) -> Downward {
        let picked = self.lanes_where(blocks, lanes);
        let left = picked.iter().rfold(0, |left, &lanes| left << 1 | u32::from(lanes != 0));
        Downward { picked, left }
    }

    #[inline(always)]
    pub(super) fn columns(&self) -> std::ops::Range<usize> {
        self.first_column..self.first_column + self.len.div_ceil(BLOCK) * self.width
    }
}

/// See [`PageId::blocks_downward`].
#[derive(Clone, Copy)]
pub(crate) struct Downward {
    picked: [u16; PAGE_BLOCKS],
    /// A bit for each block that is still to come.
    left: u32,
}

impl Iterator for Downward {
    type Item = (usize, u16);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let index = self.left.checked_ilog2()? as usize % PAGE_BLOCKS;
        self.left ^= 1 << index;
        Some((index, self.picked[index]))
    }
}

/// The blocks in use of one page. The lanes after the last entity hold copies of entities that
/// are or were in the pool, so kernels can step them and ignore the result.
pub(crate) struct Page<'a> {
    pub columns: &'a mut [Column],
    pub width: usize,
    pub len: usize,
    /// What is yet to be fetched of the page that comes next.
    pub(super) ahead: Prefetch,
}

impl Page<'_> {
    /// Each block and position in turn. Each also fetches a little of the next page, which is thus in
    /// cache by its turn.
    ///
    /// It is one flat loop, since the compiler would hoist every column's address out of an inner one.
    #[inline(always)]
    pub fn vectors<L: Lanes>(&mut self) -> impl Iterator<Item = (usize, At<L>)> + use<L> {
        let (mut next, end) = (0, self.len.next_multiple_of(BLOCK).min(PAGE_BLOCKS * BLOCK));
        let mut fetcher = self.fetcher();
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first = (next < end).then_some(next)?;
                next += L::WIDTH;
                let at = At::covering(first % BLOCK);
                fetcher.turn(at);
                Some((first / BLOCK, at))
            },
        )
    }

    /// A further share of the next page, for a long pass to fetch.
    #[inline(always)]
    pub fn fetcher(&mut self) -> Fetcher {
        Fetcher(self.ahead.split_off(self.len.div_ceil(BLOCK) * 2 * Fetcher::LINES))
    }

    /// Takes over the fetching of the next page, for a pass that has more time to hide it in.
    #[inline(always)]
    pub fn take_ahead(&mut self) -> Prefetch {
        std::mem::replace(&mut self.ahead, Prefetch::of(self.columns))
    }

    /// Fetches whatever the passes have not.
    #[inline(always)]
    pub fn finish(self) {
        self.ahead.all();
    }

    #[inline(always)]
    pub fn block(&mut self, index: usize) -> &mut [Column] {
        &mut self.columns[index * self.width..]
    }
}

/// Fetches a few cache lines for each position. Many at once would stall the loads that follow them.
pub(crate) struct Fetcher(Prefetch);

impl Fetcher {
    /// For half of a block. Three shares cover a plain pool's blocks.
    const LINES: usize = 4;

    #[inline(always)]
    pub fn turn<L: Lanes>(&mut self, at: At<L>) {
        match L::WIDTH {
            BLOCK => self.0.next::<{ 2 * Self::LINES }>(),
            _ if at.first().is_multiple_of(BLOCK / 2) => self.0.next::<{ Self::LINES }>(),
            _ => {}
        }
    }
}

/// Some of a page's entities, as a bit for each lane of each block.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneSet([u16; PAGE_BLOCKS]);

impl LaneSet {
    #[inline(always)]
    pub fn of_blocks(lanes: [u16; PAGE_BLOCKS]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    pub fn of<T>(blocks: &[T], lanes: impl Fn(&T) -> u16) -> Self {
        let mut set = Self::default();
        set.0.iter_mut().zip(blocks).for_each(|(own, block)| *own = lanes(block));
        set
    }

    #[inline(always)]
    pub fn insert(&mut self, block: usize, lanes: u16) {
        self.0[block % PAGE_BLOCKS] |= lanes;
    }

    #[inline(always)]
    pub fn lanes_in(&self, block: usize) -> u16 {
        self.0[block % PAGE_BLOCKS]
    }

    #[inline(always)]
    pub fn bits(self) -> u128 {
        self.0.iter().rev().fold(0, |bits, &lanes| bits << BLOCK | u128::from(lanes))
    }

    /// Each block and position that has any of them.
    #[inline(always)]
    pub fn vectors<L: Lanes>(self) -> impl Iterator<Item = (usize, At<L>)> {
        let mut bits = self.bits();
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let first =
                    (bits != 0).then(|| bits.trailing_zeros() as usize & !(L::WIDTH - 1))?;
                bits &= u128::MAX << first << L::WIDTH;
                Some((first / BLOCK, At::covering(first % BLOCK)))
            },
        )
    }
}
