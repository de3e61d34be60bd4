//! A tile's portals, and the costs between them.

use super::board::{Board, MOVES, Nodes};
use super::lattice::{Node, STRIDE, distance};

/// The cost of going from a node to the next.
pub(super) const STEP: u32 = 16;
/// The most nodes along a side that one portal stands for.
const SPAN: i32 = 11;

/// A node on one of a tile's sides. The tile beyond has its twin, since it finds the same ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Portal {
    node: [u8; 2],
    /// Its side's place among the [`MOVES`].
    pub side: u8,
    /// The first of the portals that it can reach in this tile, itself included.
    pub region: u8,
    /// Where its edges end.
    last_edge: u16,
}

impl Portal {
    #[inline(always)]
    pub fn node(&self) -> Node {
        self.node.map(i32::from)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub portal: u8,
    pub cost: u16,
}

#[derive(Debug)]
pub(super) struct Tile {
    pub board: Board,
    /// The nodes that may have been pushed from their places.
    pub fitted: Nodes,
    /// Whether every node and link is open.
    pub is_clear: bool,
    /// Side by side, and then in order along each.
    pub portals: Vec<Portal>,
    /// Where each side's begin.
    sides: [u8; 4],
    edges: Vec<Edge>,
    /// The portals' nodes.
    exits: Nodes,
}

impl Tile {
    pub fn new(board: Board, fitted: Nodes) -> Self {
        let mut tile = Self::without_edges(board, fitted);
        tile.join_portals();
        tile
    }

    /// Its portals have no edges, and no regions.
    pub fn without_edges(board: Board, fitted: Nodes) -> Self {
        let is_clear = board == Board::linked(Nodes::ALL);
        let (portals, edges, exits) = Default::default();
        let mut tile = Self { board, fitted, is_clear, portals, sides: [0; 4], edges, exits };
        (0..4).for_each(|side| tile.place_portals(side));
        tile
    }

    /// Spreads them over each run of linked nodes.
    fn place_portals(&mut self, side: usize) {
        self.sides[side] = self.portals.len() as u8;
        let level = if side < 2 { STRIDE } else { 0 };
        let node = |at: i32| if side.is_multiple_of(2) { [level, at] } else { [at, level] };
        let mut first = 0;
        for last in 0..=STRIDE {
            if self.board.allows(node(last), MOVES[1 - side % 2]) {
                continue;
            }
            let len = if self.board.open.has(node(last)) { last + 1 - first } else { 0 };
            let count = (len + SPAN - 1) / SPAN;
            for node in (0..count).map(|index| node(first + (2 * index + 1) * len / (2 * count))) {
                let (side, region) = (side as u8, self.portals.len() as u8);
                self.portals.push(Portal {
                    node: node.map(|at| at as u8),
                    side,
                    region,
                    last_edge: 0,
                });
                self.exits.set(node, true);
            }
            first = last + 1;
        }
    }

    /// Each sends a wave to the later ones of its region. The first of a region finds which those are.
    fn join_portals(&mut self) {
        let (mut pairs, mut found) = (Vec::new(), Vec::new());
        for own in 0..self.portals.len() {
            let Portal { region, .. } = self.portals[own];
            let later = self.portals[own + 1..].iter().zip(own as u8 + 1..);
            let wanted = later.filter(|&(other, index)| {
                other.region == if usize::from(region) == own { index } else { region }
            });
            found.clear();
            found.extend(wanted.map(|(other, index)| (other.node(), index, None)));
            self.measure(self.portals[own].node(), &mut found);
            for (other, cost) in
                found.iter().filter_map(|&(_, other, cost)| Some((other, cost? as u16)))
            {
                self.portals[usize::from(other)].region = region;
                pairs.extend([(own as u8, other, cost), (other, own as u8, cost)]);
            }
        }
        pairs.sort_unstable();
        self.edges = pairs.iter().map(|&(_, portal, cost)| Edge { portal, cost }).collect();
        for (own, portal) in (0..).zip(&mut self.portals) {
            portal.last_edge = pairs.partition_point(|pair| pair.0 <= own) as u16;
        }
    }

    /// Fills in the cost from a node to each of some others that it can reach. Gives how many steps the wave took.
    pub fn measure<T>(&self, from: Node, others: &mut [(Node, T, Option<u32>)]) -> u32 {
        // A wave is up to 8% too fast between the axes and the diagonals, so a straight line is the least.
        let cost =
            |steps: u32, to| Some((steps * STEP).max((distance(from, to) * STEP as f32) as u32));
        if self.is_clear {
            others.iter_mut().for_each(|other| other.2 = cost(0, other.0));
            return 0;
        }
        let (mut left, mut reached, mut steps) = (Nodes::default(), Some(Nodes::of(from)), 0);
        others.iter().for_each(|other| left.set(other.0, true));
        while let Some(wave) = reached {
            let met = wave.zip(&left, |wave, left| wave & left);
            if !met.is_empty() {
                others
                    .iter_mut()
                    .filter(|it| met.has(it.0))
                    .for_each(|it| it.2 = cost(steps, it.0));
                left = left.zip(&met, |left, met| left & !met);
            }
            steps += 1;
            reached = (!left.is_empty()).then(|| self.board.spread(&wave, steps)).flatten();
        }
        steps
    }

    #[inline(always)]
    pub fn edges_of(&self, portal: usize) -> &[Edge] {
        let first = portal.checked_sub(1).map_or(0, |before| self.portals[before].last_edge);
        &self.edges[first.into()..self.portals[portal].last_edge.into()]
    }

    /// The index of a portal's twin, in the tile beyond its side.
    #[inline(always)]
    pub fn twin(&self, portal: usize, beyond: &Self) -> usize {
        let side = usize::from(self.portals[portal].side) % 4;
        portal - usize::from(self.sides[side]) + usize::from(beyond.sides[side ^ 2])
    }

    /// A portal that can be reached from a node, if any can.
    pub fn exit_from(&self, node: Node) -> Option<usize> {
        if self.is_clear {
            return Some(0);
        }
        let mut reached = Nodes::of(node);
        while reached.zip(&self.exits, |reached, exits| reached & exits).is_empty() {
            reached = self.board.spread(&reached, 0)?;
        }
        self.portals.iter().position(|portal| reached.has(portal.node()))
    }
}
