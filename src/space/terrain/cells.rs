//! A byte for each cell of a map, in tiles that are copied on write.
//!
//! Checkpoints share the tiles, so a paint copies only those that it changes. All that were never
//! written to are one tile.

use std::sync::Arc;

use crate::lanes::{Indices, Ints, Lanes, Prefetch};

/// A tile is 128 cells a side. The largest map then has about 4,096, which bounds what a copy of the table costs.
const SHIFT: u32 = 7;
const SIDE: usize = 1 << SHIFT;

type Tile = [u8; SIDE * SIDE];

/// The default has no tiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cells {
    /// Row by row, as are the cells in each.
    tiles: Arc<[Arc<Tile>]>,
    tile_columns: usize,
}

impl Cells {
    pub fn filled(columns: usize, rows: usize, byte: u8) -> Self {
        let (tile_columns, blank) = (columns.div_ceil(SIDE), Arc::new([byte; _]));
        Self { tiles: vec![blank; tile_columns * rows.div_ceil(SIDE)].into(), tile_columns }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Where a cell is, for [`Self::get`].
    #[inline(always)]
    pub fn index(&self, column: usize, row: usize) -> usize {
        ((row / SIDE * self.tile_columns + column / SIDE) * SIDE + row % SIDE) * SIDE
            + column % SIDE
    }

    /// As [`Self::index`], for each lane.
    #[inline(always)]
    pub fn indices<L: Lanes>(&self, columns: L::Ints, rows: L::Ints) -> Indices<L> {
        let tiles = rows.shifted_right(SHIFT).times(self.tile_columns as u32);
        let tiles = tiles.wrapping_add(columns.shifted_right(SHIFT));
        let within = L::Ints::repeat(SIDE as u32 - 1);
        Indices::new(
            (tiles.shifted_left(SHIFT) | rows & within).shifted_left(SHIFT) | columns & within,
        )
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u8 {
        self.tiles[index / size_of::<Tile>()][index % size_of::<Tile>()]
    }

    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let tile = &self.tiles[index / size_of::<Tile>()];
        Prefetch::entry(tile.as_slice(), index % size_of::<Tile>()).next::<1>();
    }

    /// Copies out the cells of a row from `first` on.
    pub fn read(&self, first: usize, row: usize, out: &mut [u8]) {
        for (index, run) in self.runs(first, row, out.len()) {
            let tile = &self.tiles[index / size_of::<Tile>()][index % size_of::<Tile>()..];
            out[run.clone()].copy_from_slice(&tile[..run.len()]);
        }
    }

    /// The reverse of [`Self::read`]. A tile in which nothing changes stays shared.
    pub fn write(&mut self, first: usize, row: usize, bytes: &[u8]) {
        for (index, run) in self.runs(first, row, bytes.len()) {
            let (tile, start) = (index / size_of::<Tile>(), index % size_of::<Tile>());
            let (within, bytes) = (start..start + run.len(), &bytes[run]);
            if self.tiles[tile][within.clone()] != *bytes {
                Arc::make_mut(&mut Arc::make_mut(&mut self.tiles)[tile])[within]
                    .copy_from_slice(bytes);
            }
        }
    }

    /// Cuts a stretch of a row at the tiles' edges. Each part has its index and its range in the stretch.
    fn runs(
        &self,
        first: usize,
        row: usize,
        len: usize,
    ) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> + use<> {
        let (mut start, row_index) = (0, self.index(0, row));
        std::iter::from_fn(move || {
            let column = first + start;
            let run = start..len.min(start + SIDE - column % SIDE);
            start = run.end;
            (!run.is_empty())
                .then(|| (row_index + column / SIDE * size_of::<Tile>() + column % SIDE, run))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_copies_only_the_tiles_that_it_changes() {
        let mut cells = Cells::filled(1000, 700, 7);
        (0..700).for_each(|row| cells.write(0, row, &[row as u8; 1000]));
        let copy = cells.clone();
        // It crosses three tiles, and leaves the first as it is.
        cells.write(SIDE - 1, 200, &[[200].as_slice(), &[1; SIDE + 1]].concat());
        let pairs = cells.tiles.iter().zip(copy.tiles.iter());
        assert_eq!(pairs.filter(|(own, other)| !Arc::ptr_eq(own, other)).count(), 2);
        let row = |cells: &Cells| Vec::from_iter((0..1000).map(|x| cells.get(cells.index(x, 200))));
        let expected = (0..1000).map(|x| if (SIDE..=2 * SIDE).contains(&x) { 1 } else { 200 });
        assert_eq!((row(&cells), row(&copy)), (expected.collect(), vec![200; 1000]));
    }
}
