//! Where a body can get to, and A* over the portals that lead there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::board::{MOVES, Nodes};
use super::cluster::{key_of, parts_of};
use super::lattice::{Node, STRIDE, difference, distance, sum};
use super::map::{Blocker, Map};
use super::tile::{STEP, Tile};
use crate::lanes::{Lanes, V2};

/// A path by portals zigzags, and so is longer than the estimate by a few per cent. Without this allowance all
/// that lie in a wide ellipse would be tried.
const GREED: f32 = 1.04;
/// That of a hasty search, which tries little but what leads toward the goal.
const HASTY_GREED: f32 = 2.5;
/// In units of work, each of which is about one edge or one step of a wave: a portal, a shortcut, a tile that is
/// made for one search, and all else in a search.
const PORTAL_WORK: u32 = 4;
const SHORTCUT_WORK: u32 = 2;
const PATCH_WORK: u32 = 1000;
const FIXED_WORK: u32 = 500;
/// The work after which a search round bodies gives up. Regions say nothing of those.
const DETOUR_WORK: u32 = 200_000;

/// What a search knows of a portal, by which it has entered that portal's tile.
#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The rest means nothing unless this is the search's own.
    search: u32,
    /// The least cost at which it was crossed either way, which spares a look at the tile beyond.
    least: u32,
    cost: u32,
    /// The key of the one before, and which of its shortcuts led here if it has them.
    from: u32,
    shortcut: u16,
}

#[derive(Debug, Default)]
pub(crate) struct SearchScratch {
    visits: Vec<Visit>,
    searches: u32,
    /// Estimates and keys, so that ties do not depend on ids.
    open: BinaryHeap<Reverse<u64>>,
    ends: [Vec<End>; 2],
    pub(super) waves: Vec<Nodes>,
    pub(super) turns: Vec<Node>,
    pub(super) trail: Vec<V2>,
    pub(super) blockers: Vec<Blocker>,
    /// The work that has been done. It depends only on the terrain and on what was asked.
    pub work: u32,
    /// Whether any route will do, if it is found sooner.
    pub is_hasty: bool,
}

const NO_KEY: u32 = u32::MAX;

/// A node of a tile, and the cost of getting there if that can be done.
type End = (Node, (), Option<u32>);

/// The nodes that can reach each other.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    Wide(u32),
    /// It lies inside one tile, and has this node.
    Pocket(Node),
}

/// The nearest that a body can get to a goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub end: V2,
    /// Whether that is at the goal, or as near as its radius allows.
    pub is_there: bool,
    pub(super) nodes: [Node; 2],
}

impl Map<'_> {
    /// It heeds no bodies. `None` if the body cannot set out at all.
    pub fn reach(&self, from: V2, goal: V2, scratch: &mut SearchScratch) -> Option<Reach> {
        let start = self.start_from(from)?;
        let region = self.region_of(start);
        if let Some((end, node)) = self.beside(goal, region) {
            return Some(Reach { end, is_there: true, nodes: [start, node] });
        }
        let node = self.nearest_in(region, goal, start, scratch);
        let place = self.place(node)?;
        let mut end = place;
        // Each try goes on toward the goal, and is pushed back out to the edge. Most edges lie along an axis.
        let stride = self.clearance.cell().at_most(0.9 * self.clearance.radius);
        for [x, y] in
            [[1.0, 1.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 1.0]]
        {
            let step = V2::new((goal.x - end.x) * x, (goal.y - end.y) * y).capped(stride);
            let is_better =
                |&it: &V2| (goal - it).length() < (goal - end).length() && self.sees(place, it);
            end = self.clearance.eased(end + step).filter(is_better).unwrap_or(end);
        }
        Some(Reach { end, is_there: false, nodes: [start, node] })
    }

    /// Whether [`Self::reach`] would be there.
    pub fn joins(&self, from: V2, goal: V2) -> bool {
        self.start_from(from).and_then(|start| self.beside(goal, self.region_of(start))).is_some()
    }

    /// Where a body in a region stands to be at a goal, with its node.
    fn beside(&self, goal: V2, region: Region) -> Option<(V2, Node)> {
        let end = self.clearance.eased(goal)?;
        self.node_from(end).filter(|&node| self.is_in(node, region)).map(|node| (end, node))
    }

    /// As [`Self::reach`] among bodies, for an end that can be reached but for them. Only a search can
    /// tell whether it can be now.
    pub(super) fn reach_past_bodies(
        &self,
        from: V2,
        Reach { end, is_there, .. }: Reach,
    ) -> Option<Reach> {
        let covers = |it: &&Blocker| (it.centre - end).length() < it.radius + self.clearance.radius;
        let Some(cover) = self.blockers.iter().find(covers) else {
            return Some(Reach {
                end,
                is_there,
                nodes: [self.start_from(from)?, self.node_from(end)?],
            });
        };
        let near_side = cover.centre + (from - cover.centre).capped(cover.radius);
        let rings =
            (((cover.radius + self.clearance.radius) / self.clearance.cell()) as i32 + 8).min(64);
        let node =
            self.nearest_node(near_side, rings, |to| !self.clearance.crosses_a_wall(end, to))?;
        Some(Reach { end: self.place(node)?, is_there, nodes: [self.start_from(from)?, node] })
    }

    fn region_of(&self, node: Node) -> Region {
        let (index, own) = self.lattice().locate(node);
        let (tile, first) = &self.graph.tiles[index];
        let exit = tile.exit_from(own);
        exit.map_or(Region::Pocket(node), |exit| {
            Region::Wide(self.graph.regions[*first as usize + exit])
        })
    }

    fn is_in(&self, node: Node, region: Region) -> bool {
        let (tile, own) = self.lattice().locate(node);
        match region {
            Region::Wide(_) => self.region_of(node) == region,
            Region::Pocket(_) => self.nodes_in(region, tile).is_some_and(|nodes| nodes.has(own)),
        }
    }

    /// Those of a tile's nodes that are in a region, if any are.
    fn nodes_in(&self, region: Region, index: usize) -> Option<Nodes> {
        let ((tile, first), mut seeds) = (&self.graph.tiles[index], Nodes::default());
        match region {
            Region::Wide(label) => {
                let portals = tile.portals.iter().zip(&self.graph.regions[*first as usize..]);
                portals
                    .filter(|&(_, &it)| it == label)
                    .for_each(|(it, _)| seeds.set(it.node(), true));
            }
            Region::Pocket(node) => {
                let (own_tile, own) = self.lattice().locate(node);
                seeds.set(own, own_tile == index);
            }
        }
        (!seeds.is_empty()).then(|| tile.board.flood(seeds))
    }

    /// A region's nearest node to a goal, and of two the nearer to the start. It looks in rings of tiles.
    fn nearest_in(
        &self,
        region: Region,
        goal: V2,
        start: Node,
        scratch: &mut SearchScratch,
    ) -> Node {
        let (lattice, cell) = (self.lattice(), self.clearance.cell());
        let rank = |node| ((lattice.point(node) - goal).length() / cell, distance(node, start));
        let (middle, mut best) = (lattice.node(goal), (rank(start), start));
        let [x, y] = lattice.place_of(lattice.locate(middle).0);
        for ring in 0..lattice.tiles[0].max(lattice.tiles[1]) {
            if ((ring - 1) * STRIDE) as f32 > best.0.0 {
                break;
            }
            let sides = |at| {
                [[x + at, y - ring], [x - at, y + ring], [x + ring, y + at], [x - ring, y - at]]
            };
            let places = (-ring..ring).flat_map(sides).chain((ring == 0).then_some([x, y]));
            for index in places.filter_map(|place| lattice.tile_at(place)) {
                let corner = lattice.corner_of(index);
                let closest =
                    [0, 1].map(|axis| middle[axis].clamp(corner[axis], corner[axis] + STRIDE));
                scratch.work += 1;
                let may_win = rank(closest).0 <= best.0.0;
                let Some(nodes) = may_win.then(|| self.nodes_in(region, index)).flatten() else {
                    continue;
                };
                scratch.work += 200;
                for node in nodes.iter().map(|own| sum(corner, own)) {
                    best = if rank(node) < best.0 { (rank(node), node) } else { best };
                }
            }
        }
        best.1
    }

    /// The two nodes, with the portals between them.
    pub(super) fn search(
        &self,
        [start, goal]: [Node; 2],
        scratch: &mut SearchScratch,
    ) -> Option<Vec<Node>> {
        let (lattice, first_work) = (self.lattice(), scratch.work);
        scratch.begin(self.ids);
        scratch.work += FIXED_WORK + PATCH_WORK * self.patch_count() as u32;
        let [(first_tile, own_start), (last_tile, own_goal)] =
            [start, goal].map(|it| lattice.locate(it));
        let [mut exits, mut entries] = std::mem::take(&mut scratch.ends);
        for (ends, index, own) in
            [(&mut exits, first_tile, own_start), (&mut entries, last_tile, own_goal)]
        {
            let goal = (first_tile == last_tile).then_some(own_goal);
            scratch.work += measure_portals(self.tile(index).0, own, goal, ends);
        }
        let direct = exits.pop_if(|_| first_tile == last_tile).and_then(|direct| direct.2);
        let mut best = (direct.unwrap_or(u32::MAX), NO_KEY);
        // For a goal that bodies have shut in, it would try the whole map.
        if reached(&entries[..self.tile(last_tile).0.portals.len()], 0).next().is_some() {
            self.leave(first_tile, reached(&exits, 0), (NO_KEY, 0, goal), scratch);
        }
        // Shortcuts know nothing of bodies, and would pass over either end.
        let ends = [first_tile, last_tile].map(|tile| self.graph.cluster_of(tile));
        let cluster_of = |tile| {
            let index = self.graph.cluster_of(tile);
            self.graph.cluster(index).filter(|_| self.blockers.is_empty() && !ends.contains(&index))
        };

        while let Some(Reverse(entry)) = scratch.open.pop() {
            let (estimate, key) = ((entry >> 32) as u32, entry as u32);
            let is_spent = !self.blockers.is_empty() && scratch.work - first_work > DETOUR_WORK;
            if estimate >= best.0 || is_spent {
                break;
            }
            let (index, portal) = parts_of(key);
            let (tile, first) = self.tile(index);
            let cost = scratch.visits[first + portal].cost;
            if estimate
                != cost
                    + estimate_from(
                        sum(lattice.corner_of(index), tile.portals[portal].node()),
                        goal,
                        scratch.is_hasty,
                    )
            {
                continue;
            }
            if let Some(rest) = (index == last_tile).then(|| entries[portal].2).flatten() {
                best = best.min((cost + rest, key));
            }
            if let Some(cluster) = cluster_of(index) {
                scratch.work += PORTAL_WORK;
                for (number, shortcut) in (0..).zip(cluster.shortcuts_from(key)) {
                    let (index, exit) = parts_of(shortcut.exit);
                    self.leave(
                        index,
                        [(exit, cost + shortcut.cost)].into_iter(),
                        (key, number, goal),
                        scratch,
                    );
                    scratch.work += SHORTCUT_WORK;
                }
                continue;
            }
            if self.is_patched(index) {
                let from = tile.portals[portal].node();
                scratch.work += PORTAL_WORK + measure_portals(tile, from, None, &mut exits);
                let others = reached(&exits, cost).filter(|&(other, _)| other != portal);
                self.leave(index, others, (key, 0, goal), scratch);
                continue;
            }
            let edges = tile.edges_of(portal);
            scratch.work += PORTAL_WORK + edges.len() as u32;
            let costs = edges.iter().map(|edge| (edge.portal.into(), cost + u32::from(edge.cost)));
            self.leave(index, costs, (key, 0, goal), scratch);
        }
        scratch.ends = [exits, entries];

        let (mut nodes, mut key) = (vec![goal], (best.0 < u32::MAX).then_some(best.1)?);
        while key != NO_KEY {
            let (index, portal) = parts_of(key);
            let (tile, first) = self.tile(index);
            nodes.push(sum(lattice.corner_of(index), tile.portals[portal].node()));
            let Visit { from, shortcut, .. } = scratch.visits[first + portal];
            if let Some(cluster) = (from != NO_KEY).then(|| cluster_of(parts_of(from).0)).flatten()
            {
                nodes
                    .extend(cluster.nodes_of(&cluster.shortcuts_from(from)[usize::from(shortcut)]));
            }
            key = from;
        }
        nodes.push(start);
        nodes.reverse();
        Some(nodes)
    }

    /// Goes through some of a tile's portals, at these costs, into the tiles beyond.
    #[inline(always)]
    fn leave(
        &self,
        index: usize,
        costs: impl Iterator<Item = (usize, u32)>,
        (from, shortcut, goal): (u32, u16, Node),
        SearchScratch { visits, searches, open, is_hasty, .. }: &mut SearchScratch,
    ) {
        let ((tile, first), lattice) = (self.tile(index), self.lattice());
        let place = lattice.place_of(index);
        let goal = difference(goal, place.map(|at| at * STRIDE));
        // A portal is not opened again for less than this, or the greed would have many tried over and over.
        let gain = if *is_hasty { u32::MAX / 2 } else { STEP };
        for (own, cost) in costs {
            let visit = &mut visits[first + own];
            // Going back out by one that it came in by leads nowhere new either.
            if visit.search == *searches && visit.least <= cost + gain {
                continue;
            }
            (visit.search, visit.least) = (*searches, cost);
            let portal = &tile.portals[own];
            let Some(next) = lattice.tile_at(sum(place, MOVES[usize::from(portal.side) % 4]))
            else {
                continue;
            };
            let (beyond, its_first) = self.tile(next);
            let (twin, estimate) =
                (tile.twin(own, beyond), cost + estimate_from(portal.node(), goal, *is_hasty));
            visits[its_first + twin] =
                Visit { search: *searches, least: cost, cost, from, shortcut };
            open.push(Reverse(u64::from(estimate) << 32 | u64::from(key_of(next, twin))));
        }
    }
}

/// Lists the costs from a node to each of a tile's portals, and then to any goal. Gives the work done.
fn measure_portals(tile: &Tile, from: Node, goal: Option<Node>, ends: &mut Vec<End>) -> u32 {
    let nodes = tile.portals.iter().map(|portal| portal.node()).chain(goal);
    ends.clear();
    ends.extend(nodes.map(|node| (node, (), None)));
    2 * tile.measure(from, ends)
}

/// The portals that can be reached, with their costs on top of some.
fn reached(ends: &[End], cost: u32) -> impl Iterator<Item = (usize, u32)> {
    ends.iter().enumerate().filter_map(move |(portal, end)| Some((portal, cost + end.2?)))
}

#[inline(always)]
fn estimate_from(node: Node, goal: Node, is_hasty: bool) -> u32 {
    let greed = if is_hasty { HASTY_GREED } else { GREED };
    (distance(node, goal) * (greed * STEP as f32)) as u32
}

impl SearchScratch {
    fn begin(&mut self, ids: usize) {
        if self.searches == u32::MAX {
            (self.searches, self.visits) = (0, Vec::new());
        }
        self.searches += 1;
        self.visits.resize(self.visits.len().max(ids), Visit::default());
        self.open.clear();
    }
}
