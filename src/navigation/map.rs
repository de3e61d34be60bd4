//! A graph as one search sees it, with the nodes closed that some bodies stand on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::board::Nodes;
use super::clearance::Clearance;
use super::graph::Graph;
use super::lattice::{Lattice, Node, STRIDE, difference, sum};
use super::survey::Survey;
use super::tile::Tile;
use crate::lanes::{Lanes, V2};
use crate::store::state;

state! {
    copy
    /// A body that will not make way.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Blocker {
        pub centre: V2,
        pub radius: f32,
    }
}

impl Blocker {
    /// Whether a body of this radius would run into it along a line. One that is touching it may leave.
    pub fn bars(&self, from: V2, to: V2, radius: f32) -> bool {
        let (line, toward, reach) = (to - from, self.centre - from, radius + self.radius);
        let share = (toward.dot(line) / line.length_squared().nonzero()).at_most(1.0);
        share > 0.0 && (toward - line * share).length_squared() < 0.98 * reach * reach
    }

    /// Whether any of some [bars](Self::bars) a line. Most are far to one side, which takes no division to tell.
    #[inline]
    pub fn any_bars(all: &[Self], [from, to]: [V2; 2], radius: f32) -> bool {
        let (across, length) = ((to - from).left(), (to - from).length());
        all.iter().any(|it| {
            (it.centre - from).dot(across).abs() <= (radius + it.radius) * length
                && it.bars(from, to, radius)
        })
    }
}

pub(crate) struct Map<'a> {
    pub clearance: Clearance<'a>,
    pub(super) graph: Arc<Graph>,
    pub(super) blockers: &'a [Blocker],
    /// The tiles that those stand on, in order, each with its index and its first id. A search leaves by few of
    /// their portals, so it measures their edges as it needs them.
    patches: Vec<(usize, Tile, u32)>,
    /// One more than the last id of a portal.
    pub(super) ids: usize,
}

impl<'a> Map<'a> {
    pub(super) fn new(clearance: Clearance<'a>, graph: Arc<Graph>) -> Self {
        Self { clearance, ids: graph.regions.len(), graph, blockers: &[], patches: Vec::new() }
    }

    /// As [`Self::with`], for lines of sight alone.
    pub(super) fn past<'b>(&self, blockers: &'b [Blocker]) -> Map<'b>
    where
        'a: 'b,
    {
        Map { blockers, ..Map::new(self.clearance.clone(), Arc::clone(&self.graph)) }
    }

    /// The same ground, with these bodies on it in place of any others.
    pub fn with<'b>(&self, blockers: &'b [Blocker]) -> Map<'b>
    where
        'a: 'b,
    {
        let mut map = self.past(blockers);
        let (lattice, mut closed) = (self.graph.lattice, Vec::<(usize, Nodes)>::new());
        for blocker in blockers {
            // No link between two open nodes can then pass over its middle.
            let reach =
                (blocker.radius + self.clearance.radius).at_least(0.75 * self.clearance.cell());
            let [low, high] =
                [-reach, reach].map(|it| lattice.node(blocker.centre + V2::new(it, it)));
            for tile in
                lattice.each_tile(lattice.tiles_over(&[low[0]..=high[0], low[1]..=high[1]], 0))
            {
                let at = closed.binary_search_by_key(&tile, |it| it.0);
                let at =
                    at.unwrap_or_else(|at| (closed.insert(at, (tile, Nodes::default())), at).1);
                let corner = lattice.corner_of(tile);
                let span = |axis: usize| {
                    (low[axis] - corner[axis]).max(0)..(high[axis] - corner[axis]).min(STRIDE) + 1
                };
                for y in span(1) {
                    let is_near = |x| {
                        (lattice.point(sum(corner, [x, y])) - blocker.centre).length_squared()
                            < reach * reach
                    };
                    *closed[at].1.row_mut(y as usize) |=
                        span(0).fold(0, |row, x| row | u32::from(is_near(x)) << x);
                }
            }
        }
        for (index, closed) in closed {
            let Tile { board, fitted, .. } = &*self.graph.tiles[index].0;
            let (tile, first) =
                (Tile::without_edges(board.without(&closed), *fitted), map.ids as u32);
            map.ids += tile.portals.len();
            map.patches.push((index, tile, first));
        }
        map
    }

    /// How many tiles the bodies stand on.
    pub(super) fn patch_count(&self) -> usize {
        self.patches.len()
    }

    #[inline]
    pub(super) fn is_patched(&self, tile: usize) -> bool {
        self.patches.binary_search_by_key(&tile, |patch| patch.0).is_ok()
    }

    #[inline(always)]
    pub(super) fn lattice(&self) -> &Lattice {
        &self.graph.lattice
    }

    /// With the id of its first portal.
    #[inline(always)]
    pub(super) fn tile(&self, index: usize) -> (&Tile, usize) {
        match self.patches.binary_search_by_key(&index, |patch| patch.0) {
            Ok(at) => (&self.patches[at].1, self.patches[at].2 as usize),
            Err(_) => (&self.graph.tiles[index].0, self.graph.tiles[index].1 as usize),
        }
    }

    /// Where the body stands at a node, if that is open.
    pub(super) fn place(&self, node: Node) -> Option<V2> {
        let lattice = *self.lattice();
        let (tile, own) = lattice.has(node).then(|| lattice.locate(node))?;
        let tile = Some(self.tile(tile).0).filter(|tile| tile.board.open.has(own))?;
        match tile.fitted.has(own) {
            true => Survey { clearance: &self.clearance, lattice }.fitted(node),
            false => Some(lattice.point(node)),
        }
    }

    /// As [`Clearance::sees`], and past the bodies too.
    #[inline]
    pub fn sees(&self, from: V2, to: V2) -> bool {
        self.clearance.sees(from, to)
            && !Blocker::any_bars(self.blockers, [from, to], self.clearance.radius)
    }

    /// The nearest open node that the body can get to from a place where it fits.
    pub(super) fn node_from(&self, place: V2) -> Option<Node> {
        self.nearest_node(place, 3, |to| {
            let length = (to - place).length();
            let is_near = self.blockers.is_empty() && length < 2.0 * self.clearance.cell();
            self.sees(place, to)
                || (is_near && self.clearance.around((place + to) * 0.5, length).links(place, to))
        })
    }

    /// The node by which a body joins the graph. It can stand where it does not fit, such as at a brink or in a
    /// cell that is steep only in part.
    pub(super) fn start_from(&self, point: V2) -> Option<Node> {
        match self.clearance.eased(point) {
            Some(place) => self.node_from(place),
            None => {
                let rings = self.lattice().width / 2 + 3;
                self.nearest_node(point, rings, |to| !self.clearance.crosses_a_wall(point, to))
            }
        }
    }

    pub(super) fn nearest_node(
        &self,
        point: V2,
        rings: i32,
        will_do: impl Fn(V2) -> bool,
    ) -> Option<Node> {
        let middle = self.lattice().node(point);
        let is_good = |node: &Node| self.place(*node).is_some_and(&will_do);
        Some(middle).filter(is_good).or_else(|| {
            let square =
                (-rings..=rings).flat_map(|y| (-rings..=rings).map(move |x| sum(middle, [x, y])));
            let mut nodes =
                Vec::from_iter(square.filter(|&node| difference(node, middle) != [0, 0]));
            nodes.sort_by_cached_key(|&node| {
                (self.lattice().point(node) - point).length_squared().to_bits()
            });
            nodes.into_iter().find(is_good)
        })
    }
}
