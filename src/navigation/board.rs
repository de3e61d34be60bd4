//! One tile's nodes as bitboards, and breadth-first waves that move all of them at once.

use std::array::from_fn;

use super::lattice::{Node, SIDE, sum};

/// East, north, west and south.
pub(super) const MOVES: [Node; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A word for each row, and a bit for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Nodes(pub [u32; SIDE]);

impl Nodes {
    pub fn of(node: Node) -> Self {
        let mut nodes = Self::default();
        nodes.set(node, true);
        nodes
    }

    /// It has none that is outside the tile.
    #[inline(always)]
    pub fn has(&self, [x, y]: Node) -> bool {
        ((x | y) as usize) < SIDE && self.0[y as usize % SIDE] >> x & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, [x, y]: Node, is_member: bool) {
        self.0[y as usize] = self.0[y as usize] & !(1 << x) | u32::from(is_member) << x;
    }

    pub fn iter(self) -> impl Iterator<Item = Node> {
        (0..).zip(self.0).flat_map(|(y, mut row)| {
            std::iter::from_fn(move || {
                let x = (row != 0).then(|| row.trailing_zeros() as i32)?;
                row &= row - 1;
                Some([x, y])
            })
        })
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, join: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|y| join(self.0[y], other.0[y])))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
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
        let north = Nodes(from_fn(|y| open.0[y] & open.0.get(y + 1).unwrap_or(&0)));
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
    #[inline]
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
        let mut next = *nodes;
        for y in 0..SIDE - 1 {
            next.0[y] |= nodes.0[y + 1] & self.north.0[y];
        }
        for y in 1..SIDE {
            next.0[y] |= nodes.0[y - 1] & self.north.0[y - 1];
        }
        next
    }
}
