//! Finding where in a tile a body fits.
//!
//! Among cells that is a dilation of their bits, which is exact but for gaps between two corners. Near those,
//! solids and the bounds, a node is pushed to the nearest place where the body fits, and its links are tried.
//! So a body is given every gap that is wider than itself, wherever that lies between the nodes.

use std::array::from_fn;

use super::board::{Board, MOVES, Nodes};
use super::clearance::Clearance;
use super::lattice::{Lattice, Node, SIDE, STRIDE, sum};
use crate::lanes::V2;

/// The cells that are read on each side of a tile.
const MARGIN: i32 = 48;
/// How far a node may be pushed, in cells: to any corner of its own square.
const PUSH: f32 = 0.75;
/// A channel of this many cells always has a path of nodes.
const ROOMY: f32 = 1.5;

pub(super) struct Survey<'a> {
    pub clearance: &'a Clearance<'a>,
    pub lattice: Lattice,
}

/// The cells in and around a tile.
struct Window([u128; SIDE + 2 * MARGIN as usize]);

impl Window {
    #[inline]
    fn row(&self, row: i32) -> u128 {
        self.0.get((row + MARGIN) as usize).copied().unwrap_or(0)
    }
}

impl Survey<'_> {
    /// How many cells from a node an obstacle can make a difference.
    pub fn reach(lattice: &Lattice) -> i32 {
        (lattice.width / 2 + Self::pinch_reach(lattice) + 3).min(MARGIN)
    }

    /// How far from its narrowest a gap between corners stays too tight for nodes.
    fn pinch_reach(lattice: &Lattice) -> i32 {
        (ROOMY + (0.75 * lattice.width as f32).sqrt()) as i32 + 1
    }

    /// Gives the nodes that were fitted one by one too.
    pub fn tile(&self, tile: usize) -> (Board, Nodes) {
        let (corner, reach) = (self.lattice.corner_of(tile), Self::reach(&self.lattice));
        let window = Window(from_fn(|index| match index as i32 - MARGIN {
            row if row < -reach || row > STRIDE + reach => 0,
            row => self.clearance.obstacles.window(corner[1] + row, corner[0] - MARGIN),
        }));
        let columns = (self.lattice.nodes[0] - corner[0]).min(SIDE as i32);
        let present = |y: usize| match corner[1] + (y as i32) < self.lattice.nodes[1] {
            true => u32::MAX >> (SIDE as i32 - columns),
            false => 0,
        };
        let (present, mut tight) = (Nodes::from_rows(present), self.near_outlines(corner));
        let mut open = present;
        if window.0.iter().any(|&row| row != 0) {
            open = open.zip(&self.dilated(&window), |present, closed| present & !closed);
            self.mark_pinches(&window, &mut tight);
        }
        let (mut board, tight) =
            (Board::linked(open), tight.zip(&present, |one, other| one & other));
        if !tight.is_empty() {
            self.fit_nodes(corner, &tight, &mut board);
        }
        (board, tight)
    }

    /// Where the body stands at a node that is fitted by itself.
    pub fn fitted(&self, node: Node) -> Option<V2> {
        let (point, push) = (self.lattice.point(node), PUSH * self.clearance.cell());
        self.clearance.around(point, push).fit(point, push)
    }

    /// The nodes at which the body overlaps a cell. Distances are in half cells, which makes them whole.
    fn dilated(&self, window: &Window) -> Nodes {
        let Lattice { gauge, width, .. } = self.lattice;
        let gap = |cell: i32| (2 * cell - width % 2).max(width % 2 - 2 * cell - 2).max(0);
        let mut closed = Nodes::default();
        for row in (-width..=width).filter(|&row| gap(row).pow(2) < gauge) {
            for column in (-width..=width).filter(|&it| gap(it).pow(2) + gap(row).pow(2) < gauge) {
                for y in 0..=STRIDE {
                    *closed.row_mut(y as usize) |=
                        (window.row(y + row) >> (MARGIN + column)) as u32;
                }
            }
        }
        closed
    }

    /// Marks the nodes round each gap between two facing corners that the body only just fits.
    fn mark_pinches(&self, window: &Window, tight: &mut Nodes) {
        let (gauge, reach) = (self.lattice.gauge, Self::pinch_reach(&self.lattice));
        if gauge == 1 {
            return;
        }
        let widest = (gauge as f32).sqrt() + ROOMY;
        let is_pinch =
            |x: i32, y: i32| (gauge..(widest * widest) as i32).contains(&(x * x + y * y));
        // The cells' corners that stick out from the south-west, the south-east, the north-west and the north-east.
        let corners = |y: i32| {
            let (south, north) = (window.row(y - 1), window.row(y));
            let cells = [south << 1, south, north << 1, north];
            let several = (cells[0] | cells[1]) & (cells[2] | cells[3])
                | cells[0] & cells[1]
                | cells[2] & cells[3];
            cells.map(|cell| cell & !several)
        };
        let (longest, rows) = (widest as i32, Self::reach(&self.lattice));
        for y in 1 - rows..=STRIDE + rows {
            let [south_west, south_east, ..] = corners(y);
            for rise in (1..=longest).filter(|_| south_west | south_east != 0) {
                let [.., north_west, north_east] = corners(y + rise);
                for run in (1..=longest).filter(|&run| is_pinch(run, rise)) {
                    let middles = (south_west & north_east >> run) << (run / 2)
                        | (south_east & north_west << run) >> (run / 2);
                    if middles != 0 {
                        let near =
                            (-reach..=reach).fold(0, |near, x| near | middles >> (MARGIN + x));
                        for row in
                            (y + rise / 2 - reach).max(0)..=(y + rise / 2 + reach).min(STRIDE)
                        {
                            *tight.row_mut(row as usize) |= near as u32;
                        }
                    }
                }
            }
        }
    }

    /// The nodes from which a move could take the body to a solid or to the bounds.
    fn near_outlines(&self, corner: Node) -> Nodes {
        let (clearance, cell, mut near) = (self.clearance, self.clearance.cell(), Nodes::default());
        let (reach, half) = (clearance.radius + cell, STRIDE as f32 * cell / 2.0);
        let middle = self.lattice.point(corner) + V2::new(half, half);
        let bounds = clearance.bounds_near(middle, half + reach + cell);
        for piece in bounds.chain(clearance.solids_near(middle, half + reach + cell)) {
            for y in 0..=STRIDE {
                let mut x = 0;
                while x <= STRIDE {
                    let spare = piece.gap(self.lattice.point(sum(corner, [x, y]))).distance - reach;
                    *near.row_mut(y as usize) |= u32::from(spare < 0.0) << x;
                    x += ((spare / cell) as i32).clamp(1, STRIDE);
                }
            }
        }
        near
    }

    fn fit_nodes(&self, corner: Node, tight: &Nodes, board: &mut Board) {
        let mut places = vec![None; SIDE * SIDE];
        let index = |[x, y]: Node| y as usize * SIDE + x as usize;
        for node in tight.iter() {
            places[index(node)] = self.fitted(sum(corner, node));
            board.open.set(node, places[index(node)].is_some());
        }
        *board = Board::linked(board.open);
        let place =
            |node| places[index(node)].unwrap_or_else(|| self.lattice.point(sum(corner, node)));
        for (links, step) in [(&mut board.east, MOVES[0]), (&mut board.north, MOVES[1])] {
            for node in links.iter().filter(|&node| tight.has(node) || tight.has(sum(node, step))) {
                let (from, to) = (place(node), place(sum(node, step)));
                let around = self.clearance.around((from + to) * 0.5, (to - from).length());
                links.set(node, around.links(from, to));
            }
        }
    }
}
