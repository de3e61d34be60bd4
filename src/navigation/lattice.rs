//! The nodes that routes are searched over, and the tiles that they are cut into.
//!
//! Nodes are a cell apart. They are at the cells' middles for a body that is up to an odd number of cells
//! wide, and else at their corners, so every corridor along an axis that it fits in has a row of them.

use super::clearance::{Clearance, GRAZE};
use super::obstacles::Area;
use crate::lanes::V2;

/// The nodes along a tile's side. It shares the last with the next tile.
pub(super) const SIDE: usize = 32;
pub(super) const STRIDE: i32 = SIDE as i32 - 1;

/// A column and a row.
pub(super) type Node = [i32; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    /// The body's width in cells, squared and rounded up. Among cells, no more of its size can matter.
    pub gauge: i32,
    /// That width, rounded up.
    pub width: i32,
    /// How many nodes and how many tiles there are along each axis.
    pub nodes: [i32; 2],
    pub tiles: [i32; 2],
    first: V2,
    spacing: f32,
}

impl Lattice {
    pub fn new(clearance: &Clearance) -> Self {
        let cells = clearance.cells();
        let width = 2.0 * clearance.radius * (1.0 - GRAZE) / cells.size;
        let gauge = (width * width).ceil() as i32;
        let width = (gauge - 1).isqrt() + 1;
        let nodes = [cells.columns, cells.rows].map(|count| count as i32 + 1 - width % 2);
        let tiles = nodes.map(|count| ((count + STRIDE - 2) / STRIDE).max(1));
        let first = (cells.origin + (width % 2) as f32 * (cells.size / 2.0)).into();
        Self { gauge, width, nodes, tiles, first, spacing: cells.size }
    }

    #[inline]
    pub fn point(&self, [x, y]: Node) -> V2 {
        self.first + V2::new(x as f32, y as f32) * self.spacing
    }

    /// The nearest node.
    #[inline]
    pub fn node(&self, point: V2) -> Node {
        let V2 { x, y } = (point - self.first) * (1.0 / self.spacing);
        [
            ((x + 0.5) as i32).clamp(0, self.nodes[0] - 1),
            ((y + 0.5) as i32).clamp(0, self.nodes[1] - 1),
        ]
    }

    #[inline]
    pub fn has(&self, [x, y]: Node) -> bool {
        (0..self.nodes[0]).contains(&x) && (0..self.nodes[1]).contains(&y)
    }

    pub fn tile_count(&self) -> usize {
        (self.tiles[0] * self.tiles[1]) as usize
    }

    /// The index of the tile at a column and a row of tiles, if there is one.
    #[inline]
    pub fn tile_at(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let is_inside = (0..self.tiles[0]).contains(&x) && (0..self.tiles[1]).contains(&y);
        is_inside.then(|| (y * self.tiles[0] + x) as usize)
    }

    /// The column and the row of a tile.
    #[inline]
    pub fn place_of(&self, tile: usize) -> [i32; 2] {
        [tile as i32 % self.tiles[0], tile as i32 / self.tiles[0]]
    }

    /// A tile's first node.
    #[inline]
    pub fn corner_of(&self, tile: usize) -> Node {
        self.place_of(tile).map(|at| at * STRIDE)
    }

    /// The last tile that has a node, and its place there.
    #[inline]
    pub fn locate(&self, node: Node) -> (usize, Node) {
        let [x, y] = [0, 1].map(|axis| (node[axis] / STRIDE).min(self.tiles[axis] - 1));
        ((y * self.tiles[0] + x) as usize, [node[0] - x * STRIDE, node[1] - y * STRIDE])
    }

    /// The tiles that have a node within `margin` of some nodes.
    pub fn tiles_over(&self, nodes: &Area, margin: i32) -> Area {
        [0, 1].map(|axis| {
            let tile = |node: i32| (node / STRIDE).clamp(0, self.tiles[axis] - 1);
            tile(nodes[axis].start() - margin - 1)..=tile(nodes[axis].end() + margin)
        })
    }

    /// The indices of those of an area's tiles that exist.
    pub fn each_tile(&self, [columns, rows]: Area) -> impl Iterator<Item = usize> + use<> {
        let lattice = *self;
        rows.flat_map(move |y| columns.clone().filter_map(move |x| lattice.tile_at([x, y])))
    }
}

#[inline]
pub(super) fn sum(one: Node, other: Node) -> Node {
    [one[0] + other[0], one[1] + other[1]]
}

#[inline]
pub(super) fn difference(one: Node, other: Node) -> Node {
    [one[0] - other[0], one[1] - other[1]]
}

#[inline]
pub(super) fn distance(one: Node, other: Node) -> f32 {
    let [x, y] = difference(one, other);
    V2::new(x as f32, y as f32).length()
}
