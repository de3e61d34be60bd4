//! The level above tiles: a square of them, with shortcuts between the portals on its rim.
//!
//! In a maze the estimate says little, and a search tries half of all portals. Shortcuts skip those inside. Where
//! portals are richly joined there would be more shortcuts than edges, so such a cluster has none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Arc;

use super::board::MOVES;
use super::lattice::{Lattice, Node, sum};
use super::tile::Tile;

/// The tiles along a cluster's side.
pub(super) const SIDE: i32 = 5;
/// Making the shortcuts is given up once it has tried each of the cluster's portals this many times.
const MOST_TRIES: usize = 48;
/// Nor is it begun if a portal has more edges than this, on average.
const MOST_EDGES: usize = 6;

/// The best way from one portal on the rim to another.
#[derive(Debug)]
pub(super) struct Shortcut {
    /// The [key](key_of) of the one that it leaves by.
    pub exit: u32,
    pub cost: u32,
    nodes: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Cluster {
    /// The key of each portal on the rim, in order, and where its shortcuts end.
    gates: Vec<(u32, u32)>,
    shortcuts: Vec<Shortcut>,
    /// The portals that each shortcut passes, the last first.
    nodes: Vec<[u16; 2]>,
}

/// A tile and a portal there in one number. Unlike an id, it does not depend on history.
#[inline(always)]
pub(super) fn key_of(tile: usize, portal: usize) -> u32 {
    (tile << 8 | portal) as u32
}

#[inline(always)]
pub(super) fn parts_of(key: u32) -> (usize, usize) {
    (key as usize >> 8, key as usize & 0xff)
}

/// A portal of the cluster that is being made.
struct Entry<'a> {
    key: u32,
    tile: &'a Tile,
    /// The place of its tile's first portal, and of its twin unless it is on the rim.
    first: usize,
    twin: Option<usize>,
}

impl Cluster {
    /// The one at a column and a row of clusters, if it is worth having.
    pub fn new(place: [i32; 2], lattice: &Lattice, tiles: &[(Arc<Tile>, u32)]) -> Option<Self> {
        let entries = entries_of(place, lattice, tiles);
        let edges = entries.iter().map(|it| it.tile.edges_of(parts_of(it.key).1).len());
        if edges.sum::<usize>() > MOST_EDGES * entries.len() {
            return None;
        }
        let node = |entry: &Entry| {
            let (index, portal) = parts_of(entry.key);
            sum(lattice.corner_of(index), entry.tile.portals[portal].node()).map(|at| at as u16)
        };
        let (mut cluster, mut tries) = (Self::default(), MOST_TRIES * entries.len());
        // By the portal that a tile is left by: the latest search to do so, and the portal left by before.
        let (mut left, mut open) = (vec![(usize::MAX, 0); entries.len()], BinaryHeap::new());
        for gate in (0..entries.len()).filter(|&at| entries[at].twin.is_none()) {
            left[gate].0 = gate;
            let mut entered = Some((gate, 0, gate));
            while let Some((own, cost, before)) = entered {
                let Entry { key, tile, first, .. } = entries[own];
                for edge in tile.edges_of(parts_of(key).1) {
                    tries = tries.checked_sub(1)?;
                    open.push(Reverse((
                        cost + u32::from(edge.cost),
                        first + usize::from(edge.portal),
                        before,
                    )));
                }
                entered = None;
                while let Some(Reverse((cost, exit, before))) = open.pop() {
                    if left[exit].0 == gate {
                        continue;
                    }
                    left[exit] = (gate, before);
                    if let Some(twin) = entries[exit].twin {
                        (left[twin].0, entered) = (gate, Some((twin, cost, exit)));
                        break;
                    }
                    let start = cluster.nodes.len() as u32;
                    let passed = std::iter::successors(Some(before), |&at| Some(left[at].1));
                    cluster
                        .nodes
                        .extend(passed.take_while(|&at| at != gate).map(|at| node(&entries[at])));
                    let nodes = start..cluster.nodes.len() as u32;
                    cluster.shortcuts.push(Shortcut { exit: entries[exit].key, cost, nodes });
                }
            }
            cluster.gates.push((entries[gate].key, cluster.shortcuts.len() as u32));
        }
        Some(cluster)
    }

    /// Those from a portal on its rim.
    #[inline(always)]
    pub fn shortcuts_from(&self, key: u32) -> &[Shortcut] {
        let gate = self.gates.partition_point(|gate| gate.0 < key);
        let first = gate.checked_sub(1).map_or(0, |before| self.gates[before].1);
        &self.shortcuts[first as usize..self.gates[gate].1 as usize]
    }

    /// The portals between a shortcut's ends, the last first.
    pub fn nodes_of(&self, Shortcut { nodes, .. }: &Shortcut) -> impl Iterator<Item = Node> {
        self.nodes[nodes.start as usize..nodes.end as usize].iter().map(|node| node.map(i32::from))
    }
}

/// A cluster's portals, in the order of their keys.
fn entries_of<'a>(
    place: [i32; 2],
    lattice: &Lattice,
    tiles: &'a [(Arc<Tile>, u32)],
) -> Vec<Entry<'a>> {
    let mut count = 0;
    let firsts = Vec::from_iter(
        lattice.each_tile(place.map(|at| at * SIDE..=(at + 1) * SIDE - 1)).map(|index| {
            count += tiles[index].0.portals.len();
            (index, count - tiles[index].0.portals.len())
        }),
    );
    let mut entries = Vec::with_capacity(count);
    for &(index, first) in &firsts {
        let tile = &*tiles[index].0;
        entries.extend(tile.portals.iter().enumerate().map(|(own, portal)| {
            let beyond =
                lattice.tile_at(sum(lattice.place_of(index), MOVES[usize::from(portal.side)]));
            let beyond = firsts.iter().find(|it| Some(it.0) == beyond);
            let twin = beyond.map(|&(next, first)| first + tile.twin(own, &tiles[next].0));
            Entry { key: key_of(index, own), tile, first, twin }
        }));
    }
    entries
}
