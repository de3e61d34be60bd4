//! A search outward from a goal, one cell at a time: A* if it aims at a cell, else Dijkstra's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::cell::{Area, Cell, DIAGONAL, MOVES, STRAIGHT};
use super::ground::Ground;
use super::guidance::Guidance;
use super::tiles::{Mark, Node, Tiles};
use super::work::{self, Work};
use crate::store::{Digest, Workers, mix, state};

/// A search gives up when it has more tiles: 18 MB, which covers a square of 1,440 cells.
pub(super) const TILES: usize = 2048;
/// The longest line that smoothing looks along, in cells.
pub(super) const SIGHT: u16 = 64;

state! {
    #[derive(Debug, Default)]
    pub(super) struct Search {
        pub tiles: Tiles,
        /// The bounds of its ends and of the cells that it has settled.
        pub explored: Area => serialised,
        pub aim: Option<Cell> => serialised,
        /// The estimate of the whole path, then of the part that is left, then the cell. No two entries
        /// are equal, so the order does not depend on how the heap is built.
        pub frontier: BinaryHeap<Reverse<u128>> => by(digest_frontier),
    }
}

impl Search {
    pub fn new(goal: Cell, aim: Option<Cell>, work: &mut Work) -> Self {
        let explored = Area::between(goal, aim.unwrap_or(goal));
        let mut search = Self { explored, aim, ..Self::default() };
        search.offer(goal, 0, goal, work);
        search
    }

    /// Settles the best cell of the frontier and gives it, or `None` if that entry was stale. The
    /// error says why the search can go no further.
    pub fn advance(&mut self, ground: &Ground, work: &mut Work) -> Result<Option<Cell>, Guidance> {
        work.spent += work::SETTLE;
        if self.tiles.len() > TILES {
            return Err(Guidance::TooFar);
        }
        let Reverse(entry) = self.frontier.pop().ok_or(Guidance::Unreachable)?;
        let cell = Cell::from_bits(entry as u32);
        let Node { mark, cost, toward } = self.tiles.get(cell);
        if mark == Mark::Settled {
            return Ok(None);
        }
        // A path is smoothed afterwards, since most of the cells that it settles are not on it.
        let toward = if self.aim.is_some() { toward } else { self.corner(cell, toward, work) };
        self.tiles.set(cell, Node { mark: Mark::Settled, cost, toward }, work);
        self.explored = self.explored.including(cell);

        let mut around = [Node::default(); MOVES.len()];
        for (node, step) in around.iter_mut().zip(MOVES) {
            *node = self.tiles.get(cell.moved(step));
            if node.mark == Mark::Unknown {
                *node = self.survey(cell.moved(step), ground, work);
            }
        }
        let is_open = |index: usize| around[index % 8].mark != Mark::Closed;
        for (index, node) in around.iter().enumerate() {
            let is_diagonal = index % 2 == 1;
            let cost = cost + if is_diagonal { DIAGONAL } else { STRAIGHT };
            let cuts_corner = is_diagonal && !(is_open(index - 1) && is_open(index + 1));
            if node.mark == Mark::Open && cost < node.cost && !cuts_corner {
                self.offer(cell.moved(MOVES[index]), cost, cell, work);
            }
        }
        Ok(Some(cell))
    }

    /// A sum, since the order of a heap's array depends on its history.
    fn digest_frontier(&self, digest: &mut Digest, _: &Workers) {
        let hashes =
            self.frontier.iter().map(|&Reverse(all)| mix(mix((all >> 64) as u64) ^ all as u64));
        digest.add(hashes.fold(0, u64::wrapping_add));
    }

    fn offer(&mut self, cell: Cell, cost: u32, toward: Cell, work: &mut Work) {
        self.tiles.set(cell, Node { mark: Mark::Open, cost, toward }, work);
        self.frontier.push(entry(cell, cost, self.aim));
    }

    /// Asks the terrain about a cell, which a search does only once.
    #[inline(never)]
    fn survey(&mut self, cell: Cell, ground: &Ground, work: &mut Work) -> Node {
        let mark = if ground.is_open(cell, work) { Mark::Open } else { Mark::Closed };
        let node = Node { mark, cost: u32::MAX, toward: cell };
        self.tiles.set(cell, node, work);
        node
    }

    /// The corner that a cell's parent walks to, if the cell sees it too, or else the parent.
    /// Deciding this now is what makes a look-up in a field a single read.
    fn corner(&self, cell: Cell, parent: Cell, work: &mut Work) -> Cell {
        let corner = self.tiles.get(parent).toward;
        // Every line to the corner leaves by one of two sides. If the cells beyond both see it,
        // there is no need to look, however far off it is.
        let (x, y) = cell.heading(corner);
        let is_inherited = [(x, 0), (0, y)].into_iter().all(|step| {
            let side = cell.moved(step);
            let node = self.tiles.get(side);
            side == cell || side == corner || (node.mark == Mark::Settled && node.toward == corner)
        });
        let is_open = |cell| {
            work.spent += 1;
            matches!(self.tiles.get(cell).mark, Mark::Open | Mark::Settled)
        };
        let sees = is_inherited || (cell.moves_to(corner) <= SIGHT && cell.sweep(corner, is_open));
        if sees { corner } else { parent }
    }
}

/// What a frontier holds for a cell that is reached at a cost.
#[inline]
pub(super) fn entry(cell: Cell, cost: u32, aim: Option<Cell>) -> Reverse<u128> {
    let left = aim.map_or(0, |aim| cell.least_cost_to(aim));
    Reverse(u128::from(cost + left) << 64 | u128::from(left) << 32 | u128::from(cell.to_bits()))
}
