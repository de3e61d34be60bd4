//! One tile's nodes as bitboards, and breadth-first waves that move all of them at once.

use wide::u32x4;

use std::array::from_fn;

use super::lattice::{Node, SIDE, sum};

/// East, north, west and south.
pub(super) const MOVES: [Node; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The rows in each quarter of a tile.
const QUARTER: usize = SIDE / 4;

/// A word for each row, and a bit for each column. A vector has one row from each quarter, so the rows next to those are
/// another whole vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Nodes([u32x4; QUARTER]);

impl Nodes {
    pub const ALL: Self = Self([u32x4::MAX; QUARTER]);

    pub fn from_rows(row: impl Fn(usize) -> u32) -> Self {
        Self(from_fn(|y| u32x4::from_array(from_fn(|quarter| row(quarter * QUARTER + y)))))
    }

    #[inline(always)]
    fn row(&self, y: usize) -> u32 {
        self.0[y % QUARTER].as_array()[y / QUARTER]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % QUARTER].as_mut_array()[y / QUARTER]
    }

    /// Each node moved a row to the south, or to the north.
    #[inline(always)]
    fn southward(&self) -> Self {
        let [_, a, b, c] = self.0[0].to_array();
        Self(from_fn(|y| self.0.get(y + 1).copied().unwrap_or(u32x4::from_array([a, b, c, 0]))))
    }

    #[inline(always)]
    fn northward(&self) -> Self {
        let [a, b, c, _] = self.0[QUARTER - 1].to_array();
        Self(from_fn(|y| if y > 0 { self.0[y - 1] } else { u32x4::from_array([0, a, b, c]) }))
    }

    pub fn of(node: Node) -> Self {
        let mut nodes = Self::default();
        nodes.set(node, true);
        nodes
    }

    /// It has none that is outside the tile.
    #[inline(always)]
    pub fn has(&self, [x, y]: Node) -> bool {
        ((x | y) as usize) < SIDE && self.row(y as usize % SIDE) >> x & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, [x, y]: Node, is_member: bool) {
        let row = self.row_mut(y as usize);
        *row = *row & !(1 << x) | u32::from(is_member) << x;
    }

    pub fn iter(self) -> impl Iterator<Item = Node> {
        (0..SIDE as i32).flat_map(move |y| {
            let mut row = self.row(y as usize);
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as i32)?;
                row &= row - 1;
                Some([x, y])
            })
        })
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, join: impl Fn(u32x4, u32x4) -> u32x4) -> Self {
        Self(from_fn(|y| join(self.0[y], other.0[y])))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(u32x4::ZERO, |any, &rows| any | rows) == u32x4::ZERO
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// Where the body fits.
    pub open: Nodes,
    /// The nodes from which it can go to the next one east, and north.
    pub east: Nodes,
    pub north: Nodes,
}

impl Board {
    /// With a link between every two open neighbours.
    pub fn linked(open: Nodes) -> Self {
        let north = open.zip(&open.southward(), |one, other| one & other);
        Self { open, east: Nodes(open.0.map(|row| row & row >> 1)), north }
    }

    /// With some nodes closed.
    pub fn without(&self, closed: &Nodes) -> Self {
        let left = Self::linked(self.open.zip(closed, |open, closed| open & !closed));
        let both = |one, other| one & other;
        Self {
            east: left.east.zip(&self.east, both),
            north: left.north.zip(&self.north, both),
            ..left
        }
    }

    /// Whether a body can make one of the [`MOVES`] from a node.
    #[inline]
    pub fn allows(&self, node: Node, step: Node) -> bool {
        let links = if step[1] == 0 { &self.east } else { &self.north };
        links.has(if step[0] + step[1] > 0 { node } else { sum(node, step) })
    }

    /// The nodes that a wave has reached after its step of this number, or `None` if there are no more.
    /// 41 steps in 100 take in the diagonals too, so it is an octagon that grows a node a step.
    #[inline(always)]
    pub fn spread(&self, reached: &Nodes, step: u32) -> Option<Nodes> {
        let (across, along) = (self.across(reached), self.along(reached));
        let next = if step * 53 % 128 < 53 {
            // Both ways round, so that it cuts no corner.
            self.along(&across).zip(&self.across(&along), |one, other| one & other)
        } else {
            across.zip(&along, |one, other| one | other)
        };
        (!next.zip(reached, |next, old| next ^ old).is_empty()).then_some(next)
    }

    /// All that can be reached from some nodes.
    pub fn flood(&self, mut reached: Nodes) -> Nodes {
        loop {
            let next = self.along(&self.across(&reached));
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// Appends the nodes at which a short path turns, and its end. Gives whether there is one.
    pub fn trace(&self, from: Node, to: Node, waves: &mut Vec<Nodes>, out: &mut Vec<Node>) -> bool {
        waves.clear();
        let mut reached = Nodes::of(to);
        while !reached.has(from) {
            waves.push(reached);
            let Some(next) = self.spread(&reached, waves.len() as u32) else { return false };
            reached = next;
        }
        let (mut node, mut heading) = (from, MOVES[0]);
        for wave in waves.iter().rev() {
            while !wave.has(node) {
                let moves = |node| {
                    [heading].into_iter().chain(MOVES).filter(move |&it| self.allows(node, it))
                };
                let arrives = |node| moves(node).find(|&step| wave.has(sum(node, step)));
                let nears = || moves(node).find(|&step| arrives(sum(node, step)).is_some());
                let step = arrives(node).or_else(nears).expect("a wave grows by two moves at most");
                out.extend((step != heading).then_some(node));
                (node, heading) = (sum(node, step), step);
            }
        }
        out.push(to);
        true
    }

    #[inline(always)]
    fn across(&self, nodes: &Nodes) -> Nodes {
        nodes.zip(&self.east, |row, east| row | (row & east) << 1 | row >> 1 & east)
    }

    #[inline(always)]
    fn along(&self, nodes: &Nodes) -> Nodes {
        let from_north = nodes.southward().zip(&self.north, |rows, north| rows & north);
        let from_south = nodes.zip(&self.north, |rows, north| rows & north).northward();
        nodes
            .zip(&from_north.zip(&from_south, |one, other| one | other), |own, others| own | others)
    }
}
