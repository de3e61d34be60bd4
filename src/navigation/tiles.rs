//! What a search knows of each cell, kept in tiles that are made as it reaches them.

use std::sync::{Arc, OnceLock};

use super::cell::Cell;
use super::work::{self, Work};
use crate::store::{Digest, Hashed, Workers};

const SIDE: usize = 32;
const CELLS: usize = SIDE * SIDE;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Mark {
    #[default]
    Unknown,
    Closed,
    /// It can be crossed, but a cheaper path from it may yet be found.
    Open,
    Settled,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub mark: Mark,
    /// The cost of the best path to the goal that is known.
    pub cost: u32,
    /// A later cell of that path, which can be walked to in a straight line.
    pub toward: Cell,
}

/// A column for each field, which saves the padding.
#[derive(Clone, Debug)]
struct Tile {
    marks: [Mark; CELLS],
    costs: [u32; CELLS],
    towards: [Cell; CELLS],
    /// It is kept until the tile is written, so a state hash visits only the cells near a frontier.
    hash: OnceLock<u64>,
}

impl Tile {
    fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut digest = Digest::new(b"tile    ");
            for at in 0..CELLS {
                digest.add(self.marks[at] as u8);
                digest.add_words(&[self.costs[at], self.towards[at].to_bits()]);
            }
            digest.finish()
        })
    }
}

/// Clones share each tile until it is written, so a checkpoint copies only a search's frontier.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles {
    rows: Vec<Vec<Option<Arc<Tile>>>>,
    len: usize,
}

impl Hashed for Tiles {
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add(self.len as u64);
        for (row, tiles) in (0..).zip(&self.rows) {
            for (column, tile) in (0..).zip(tiles) {
                tile.iter().for_each(|tile| digest.add_words(&[row, column, tile.hash()]));
            }
        }
    }
}

impl Tiles {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Node {
        let (row, column, at) = locate(cell);
        let Some(Some(tile)) = self.rows.get(row).and_then(|row| row.get(column)) else {
            return Node::default();
        };
        Node { mark: tile.marks[at], cost: tile.costs[at], toward: tile.towards[at] }
    }

    /// The cells that are not unknown, row by row.
    pub fn known(&self) -> impl Iterator<Item = (Cell, Node)> {
        let cells = (0..self.rows.len() * SIDE).flat_map(|y| {
            let tiles = self.rows[y / SIDE].iter().enumerate().filter(|(_, tile)| tile.is_some());
            let columns = tiles.flat_map(|(column, _)| column * SIDE..(column + 1) * SIDE);
            columns.map(move |x| Cell { x: x as i16, y: y as i16 })
        });
        cells.map(|cell| (cell, self.get(cell))).filter(|(_, node)| node.mark != Mark::Unknown)
    }

    /// Drops what is said of a cell before the first column or row, which is never open.
    #[inline]
    pub fn set(&mut self, cell: Cell, node: Node, work: &mut Work) {
        if cell.x < 0 || cell.y < 0 {
            return;
        }
        let (row, column, at) = locate(cell);
        let tile = match self.rows.get_mut(row).and_then(|row| row.get_mut(column)) {
            Some(Some(tile)) => tile,
            _ => self.allocate(row, column, work),
        };
        let tile = Arc::make_mut(tile);
        tile.hash.take();
        (tile.marks[at], tile.costs[at], tile.towards[at]) = (node.mark, node.cost, node.toward);
    }

    #[cold]
    fn allocate(&mut self, row: usize, column: usize, work: &mut Work) -> &mut Arc<Tile> {
        work.spent += work::TILE;
        self.len += 1;
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        let row = &mut self.rows[row];
        row.resize(row.len().max(column + 1), None);
        row[column].insert(Arc::new(Tile {
            marks: [Mark::Unknown; CELLS],
            costs: [0; CELLS],
            towards: [Cell::default(); CELLS],
            hash: OnceLock::new(),
        }))
    }
}

/// A tile's row and column, and the cell's index in it. Negative cells fall past the last tile.
#[inline]
fn locate(cell: Cell) -> (usize, usize, usize) {
    let (x, y) = (usize::from(cell.x as u16), usize::from(cell.y as u16));
    (y / SIDE, x / SIDE, y % SIDE * SIDE + x % SIDE)
}
