//! A route: all of its portals, and the taut corners of the next stretch.
//!
//! Corners cost far more than portals, and a pawn may be sent elsewhere long before it needs them. So they are
//! made a few tiles ahead of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clearance::Clearance;
use super::corridor::Corridor;
use super::lattice::{Node, STRIDE, difference, sum};
use super::map::{Blocker, Map};
use super::search::{Reach, SearchScratch};
use super::taut::pull_taut;
use crate::lanes::{Lanes, V2};
use crate::model::limits::{FAR_OFF, check_vector};
use crate::model::{Result, ensure};
use crate::store::state;

/// With this many corners, the first no longer depends on where the stretch happens to end.
const CORNERS: usize = 3;
/// Nor does it matter if the stretch is this many of the terrain's cells long.
const FAR: f32 = 96.0;
/// How near to their best places corners are, in the terrain's cells.
const PRECISION: f32 = 0.125;
/// The units of work for each point of a stretch.
const POINT_WORK: u32 = 40;

state! {
    #[derive(Debug, Serialize, Deserialize)]
    pub(crate) struct Route {
        /// Its first node, its portals and its last node. Each two share a tile.
        nodes: Arc<[[u16; 2]]>,
        /// How many of them have been turned into corners.
        passed: usize,
        /// Where it leads. That is short of its goal if the goal cannot be reached.
        pub end: V2,
        /// Where to walk, in turn. There is always one.
        corners: Vec<V2>,
        /// Whether the first of those has been moved out from what it turns round.
        pub is_wide: bool,
        /// The bodies that it goes round.
        pub blockers: Arc<[Blocker]>,
    }
}

impl Route {
    /// `None` if the body cannot set out, or if the blockers leave no way.
    pub fn find(
        map: &Map,
        [from, goal]: [V2; 2],
        blockers: Arc<[Blocker]>,
        scratch: &mut SearchScratch,
    ) -> Option<Self> {
        Self::to(map, from, map.reach(from, goal, scratch)?, blockers, scratch)
    }

    /// As [`Self::find`], for one whose end is known.
    pub fn to(
        map: &Map,
        from: V2,
        mut reach: Reach,
        blockers: Arc<[Blocker]>,
        scratch: &mut SearchScratch,
    ) -> Option<Self> {
        let map = map.with(&blockers);
        if !blockers.is_empty() {
            reach = map.reach_past_bodies(from, reach)?;
        }
        let nodes =
            map.search(reach.nodes, scratch)?.into_iter().map(|node| node.map(|at| at as u16));
        let (nodes, corners) = (nodes.collect(), vec![map.place(reach.nodes[0])?]);
        let mut route = Self {
            nodes,
            passed: 1,
            end: reach.end,
            corners,
            is_wide: false,
            blockers: blockers.clone(),
        };
        route.extend_on(&map, from, FAR, scratch).then_some(route)
    }

    /// One that needs no map.
    pub fn by_way_of(corner: V2, end: V2, blockers: Arc<[Blocker]>) -> Self {
        Self {
            nodes: Arc::default(),
            passed: 1,
            end,
            corners: vec![corner, end],
            is_wide: false,
            blockers,
        }
    }

    #[inline]
    pub fn corners(&self) -> &[V2] {
        &self.corners
    }

    /// Whether its last corner is its end.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.passed > self.nodes.len()
    }

    /// Drops the first corner, unless that is the only one.
    pub fn pass_corner(&mut self) {
        self.corners.drain(..usize::from(self.corners.len() > 1));
        self.is_wide = false;
    }

    /// Gives the first corner a berth of up to this much, if there is room.
    pub fn widen(&mut self, clearance: &Clearance, from: V2, berth: f32) {
        self.is_wide = true;
        let &[corner, next, ..] = &self.corners[..] else { return };
        let (way, onward) = ((corner - from).direction(), (next - corner).direction());
        let outward =
            (way + onward).direction().left() * -(1.0.times_sign_of(way.left().dot(onward)));
        let sees = |from, to| {
            !Blocker::any_bars(&self.blockers, [from, to], clearance.radius)
                && clearance.sees_from(from, to)
        };
        let mut places =
            [1.0, 0.6, 0.35, 0.15].into_iter().map(|share| corner + outward * (share * berth));
        let has_room = |&place: &V2| {
            clearance.eased(place) == Some(place) && sees(from, place) && sees(place, next)
        };
        self.corners[0] = places.find(has_room).unwrap_or(corner);
    }

    /// Has a body that has strayed go by way of a point that sees the first corner.
    pub fn rejoin(&mut self, map: &Map, from: V2, by: V2, scratch: &mut SearchScratch) {
        self.corners.insert(0, by);
        let blockers = Arc::clone(&self.blockers);
        self.tighten(&map.past(&blockers), from, scratch);
    }

    /// Whether a body at this place is near enough to the end of the corners to need more.
    #[inline]
    pub fn runs_short(&self, place: V2, cell: f32) -> bool {
        self.is_shorter_than(place, FAR * cell / 2.0)
    }

    /// Makes more corners. Gives whether it could, which it cannot if a leg has been blocked.
    pub fn extend(&mut self, map: &Map, from: V2, scratch: &mut SearchScratch) -> bool {
        let blockers = Arc::clone(&self.blockers);
        self.extend_on(&map.with(&blockers), from, FAR, scratch)
    }

    /// All of its corners, and its end.
    pub fn into_points(mut self, map: &Map, mut from: V2, scratch: &mut SearchScratch) -> Vec<V2> {
        let mut points = Vec::new();
        while self.extend_on(map, from, f32::INFINITY, scratch) && !self.is_whole() {
            from = self.corners.remove(0);
            points.push(from);
        }
        points.append(&mut self.corners);
        points
    }

    /// About how far it is to its end from a place.
    pub fn rough_length(&self, map: &Map, mut place: V2) -> f32 {
        self.ahead(map).map(|to| (to - std::mem::replace(&mut place, to)).length()).sum()
    }

    /// Its corners, then its portals, then its end.
    fn ahead(&self, map: &Map) -> impl Iterator<Item = V2> {
        let later = self
            .nodes
            .iter()
            .skip(self.passed)
            .map(|node| map.lattice().point(node.map(i32::from)));
        self.corners.iter().copied().chain(later).chain([self.end])
    }

    /// Whether what is left of it may pass through the box between two corners.
    pub fn nears(&self, map: &Map, place: V2, [low, high]: [V2; 2]) -> bool {
        let (margin, mut from) = (0.5 * STRIDE as f32 * map.clearance.cell(), place);
        self.ahead(map).any(|to| {
            let start = std::mem::replace(&mut from, to);
            let overlaps = |one: f32, other: f32, low: f32, high: f32| {
                one.at_most(other) - margin <= high && one.at_least(other) + margin >= low
            };
            overlaps(start.x, to.x, low.x, high.x) && overlaps(start.y, to.y, low.y, high.y)
        })
    }

    /// For one from a save. Its nodes need not make sense, since a leg that fails is searched for again.
    pub fn check(&self) -> Result<()> {
        ensure(!self.corners.is_empty() && self.passed > 0, "its route has no corner")?;
        let blockers = self.blockers.iter().map(|it| (it.centre, it.radius));
        let mut points =
            self.corners.iter().chain([&self.end]).map(|&it| (it, 0.0)).chain(blockers);
        points.try_for_each(|(V2 { x, y }, z)| {
            check_vector("a point of its route", [x, y, z].into(), FAR_OFF)
        })
    }

    fn is_shorter_than(&self, place: V2, length: f32) -> bool {
        !self.is_whole()
            && self.corners.len() < CORNERS
            && self.corners.last().is_some_and(|&last| (last - place).length() < length)
    }

    fn extend_on(&mut self, map: &Map, from: V2, cells: f32, scratch: &mut SearchScratch) -> bool {
        while self.is_shorter_than(from, cells * map.clearance.cell()) {
            for _ in 0..2 {
                match self.nodes.get(self.passed - 1..=self.passed) {
                    Some(&[one, next]) => {
                        if !self.add_leg(map, [one, next].map(|it| it.map(i32::from)), scratch) {
                            return false;
                        }
                    }
                    _ if self.is_whole() => break,
                    _ => self.corners.push(self.end),
                }
                self.passed += 1;
            }
            self.tighten(map, from, scratch);
        }
        true
    }

    /// Two nodes on one side share two tiles, and the way may be far shorter in one.
    fn add_leg(&mut self, map: &Map, [from, to]: [Node; 2], scratch: &mut SearchScratch) -> bool {
        let (lattice, SearchScratch { waves, turns, work, .. }) = (map.lattice(), scratch);
        let shared = || {
            let has_both = |&index: &usize| {
                [from, to].iter().all(|&node| {
                    map.tile(index).0.board.open.has(difference(node, lattice.corner_of(index)))
                })
            };
            lattice.each_tile(lattice.tiles_over(&from.map(|at| at..=at), 0)).filter(has_both)
        };
        let cost_in = |&index: &usize| {
            let [from, to] = [from, to].map(|node| difference(node, lattice.corner_of(index)));
            let mut end = [(to, (), None)];
            map.tile(index).0.measure(from, &mut end);
            end[0].2.unwrap_or(u32::MAX)
        };
        let best =
            if shared().nth(1).is_some() { shared().min_by_key(cost_in) } else { shared().next() };
        best.is_some_and(|index| {
            let (corner, tile) = (lattice.corner_of(index), map.tile(index).0);
            let [from, to] = [from, to].map(|node| difference(node, corner));
            turns.clear();
            if tile.is_clear && tile.fitted.is_empty() {
                turns.push(to);
            } else if !tile.board.trace(from, to, waves, turns) {
                return false;
            }
            *work += POINT_WORK * turns.len() as u32;
            let mut node = from;
            for &turn in &*turns {
                // Fitted nodes are out of line, so each one counts.
                while node != turn && !tile.fitted.is_empty() {
                    node = sum(node, difference(turn, node).map(i32::signum));
                    self.corners
                        .extend((node != turn).then(|| map.place(sum(corner, node))).flatten());
                }
                self.corners.extend(map.place(sum(corner, turn)));
            }
            true
        })
    }

    fn tighten(&mut self, map: &Map, from: V2, scratch: &mut SearchScratch) {
        let SearchScratch { trail, blockers, .. } = scratch;
        trail.clear();
        trail.push(map.clearance.eased(from).unwrap_or(from));
        trail.append(&mut self.corners);
        let corridor = Corridor::new(map, trail, blockers);
        pull_taut(trail, PRECISION * map.clearance.cell(), |from, to| corridor.sees(from, to));
        trail.windows(2).for_each(|leg| map.clearance.bend([leg[0], leg[1]], &mut self.corners));
    }
}
