//! All of the tiles for one kind of body, with its connected regions.

use std::sync::Arc;

use super::board::{Board, MOVES, Nodes};
use super::clearance::Clearance;
use super::cluster::{self, Cluster};
use super::lattice::{Lattice, sum};
use super::obstacles::Area;
use super::passage::Passage;
use super::survey::Survey;
use super::tile::Tile;
use crate::store::Workers;

/// Surveying this many tiles takes about as long as waking a thread.
const TILES_FOR_A_THREAD: usize = 16;
/// With more changes than this to repair, one area round them all is.
const MOST_CHANGES: usize = 256;

/// Every portal has an id, which lists of them are indexed by. A tile that is repaired takes new ones, so ids
/// depend on history, and must not show in a result.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub passage: Passage,
    pub lattice: Lattice,
    /// Each with the id of its first portal.
    pub tiles: Vec<(Arc<Tile>, u32)>,
    /// Row by row.
    clusters: Vec<Option<Arc<Cluster>>>,
    /// By id: a number that is the same for all the portals that can reach each other.
    pub regions: Vec<u32>,
    /// How many ids there were when all were last in use.
    fresh_ids: usize,
    /// The tile that all of the empty ones share.
    clear: Arc<Tile>,
    /// How many tiles have fitted nodes, which hold only for this very radius.
    fitted: usize,
    /// The tiles under which the terrain has changed. No two areas are near each other.
    stale: Vec<Area>,
}

impl Graph {
    /// It shares what it can with a `sibling`, which is of the same limits and gauge.
    pub fn new(
        passage: Passage,
        clearance: &Clearance,
        sibling: Option<&Self>,
        workers: &Workers,
    ) -> Self {
        let lattice = Lattice::new(clearance);
        let clear = Arc::new(Tile::new(Board::linked(Nodes::ALL), Nodes::default()));
        let tiles = vec![(Arc::clone(&clear), 0); lattice.tile_count()];
        let (regions, stale) = Default::default();
        let [columns, rows] =
            lattice.tiles.map(|count| (count as usize).div_ceil(cluster::SIDE as usize));
        let clusters = vec![None; columns * rows];
        let mut graph = Self {
            passage,
            lattice,
            tiles,
            clusters,
            regions,
            fresh_ids: 0,
            clear,
            fitted: 0,
            stale,
        };
        graph.survey(0..lattice.tile_count(), clearance, sibling, workers);
        graph.make_clusters(&lattice.tiles.map(|count| 0..=count - 1), workers);
        graph.label_all();
        graph
    }

    /// Whether it is right for another body too, once it is up to date.
    pub fn serves(&self, passage: Passage, lattice: &Lattice) -> bool {
        self.is_sibling(passage, lattice) && (self.fitted == 0 || self.passage == passage)
    }

    pub fn is_sibling(&self, passage: Passage, lattice: &Lattice) -> bool {
        self.passage.limits == passage.limits && self.lattice.gauge == lattice.gauge
    }

    pub fn is_stale(&self) -> bool {
        !self.stale.is_empty()
    }

    /// Notes that some cells have changed.
    pub fn invalidate(&mut self, cells: &Area) {
        let mut area = self.lattice.tiles_over(cells, Survey::reach(&self.lattice));
        loop {
            let is_near = |other: &Area| {
                let overlaps = |axis: usize| {
                    *other[axis].start() <= area[axis].end() + 2
                        && *area[axis].start() <= other[axis].end() + 2
                };
                self.stale.len() >= MOST_CHANGES || (overlaps(0) && overlaps(1))
            };
            let Some(index) = self.stale.iter().position(is_near) else { break };
            let other = self.stale.swap_remove(index);
            area = [0, 1].map(|axis| {
                *area[axis].start().min(other[axis].start())
                    ..=*area[axis].end().max(other[axis].end())
            });
        }
        self.stale.push(area);
    }

    /// Surveys the stale tiles again. The regions are labelled anew only if an area now joins the tiles
    /// round it in another way, which most buildings do not.
    pub fn repair(&mut self, clearance: &Clearance, workers: &Workers) {
        let mut keeps_regions = true;
        for area in std::mem::take(&mut self.stale) {
            let outer = area.clone().map(|it| it.start() - 1..=it.end() + 1);
            let before = self.rim_of(&outer, &area, &self.local_regions(&outer));
            self.survey(self.lattice.each_tile(area.clone()), clearance, None, workers);
            self.make_clusters(&area, workers);
            let local = self.local_regions(&outer);
            let after = self.rim_of(&outer, &area, &local);
            keeps_regions &= before.iter().map(|it| it.1).eq(after.iter().map(|it| it.1));
            if keeps_regions {
                self.label_area(&outer, &area, &local, &after);
            }
        }
        if !keeps_regions || self.regions.len() > 2 * self.fresh_ids {
            self.label_all();
        }
    }

    fn survey(
        &mut self,
        tiles: impl Iterator<Item = usize>,
        clearance: &Clearance,
        sibling: Option<&Self>,
        workers: &Workers,
    ) {
        let survey = Survey { clearance, lattice: self.lattice };
        let mut made = Vec::from_iter(tiles.map(|index| (index, None)));
        workers.for_each(made.len() / TILES_FOR_A_THREAD, made.chunks_mut(4), |(), made| {
            for (index, tile) in made {
                let (board, fitted) = survey.tile(*index);
                let alike = [
                    Some(&self.clear),
                    Some(&self.tiles[*index].0),
                    sibling.map(|it| &it.tiles[*index].0),
                ];
                let alike =
                    alike.into_iter().flatten().find(|it| it.board == board && it.fitted == fitted);
                *tile = Some(alike.map_or_else(|| Arc::new(Tile::new(board, fitted)), Arc::clone));
            }
        });
        for (index, tile) in made.into_iter().filter_map(|(index, tile)| Some((index, tile?))) {
            self.fitted += usize::from(!tile.fitted.is_empty());
            self.fitted -= usize::from(!self.tiles[index].0.fitted.is_empty());
            self.tiles[index].0 = tile;
        }
    }

    /// The index of the cluster that has a tile.
    #[inline(always)]
    pub fn cluster_of(&self, tile: usize) -> usize {
        let [x, y] = self.lattice.place_of(tile).map(|at| at / cluster::SIDE);
        (y * ((self.lattice.tiles[0] - 1) / cluster::SIDE + 1) + x) as usize
    }

    #[inline(always)]
    pub fn cluster(&self, index: usize) -> Option<&Cluster> {
        self.clusters[index].as_deref()
    }

    /// Makes those that have any of an area's tiles.
    fn make_clusters(&mut self, area: &Area, workers: &Workers) {
        let [columns, rows] =
            area.clone().map(|it| it.start() / cluster::SIDE..=it.end() / cluster::SIDE);
        let mut made =
            Vec::from_iter(rows.flat_map(|y| columns.clone().map(move |x| ([x, y], None))));
        workers.for_each(made.len() / 4, made.iter_mut(), |(), (place, cluster)| {
            *cluster = Cluster::new(*place, &self.lattice, &self.tiles).map(Arc::new);
        });
        for (place, cluster) in made {
            let first = self.lattice.tile_at(place.map(|at| at * cluster::SIDE));
            if let Some(index) = first.map(|tile| self.cluster_of(tile)) {
                self.clusters[index] = cluster;
            }
        }
    }

    /// For each portal of an area's tiles in turn, the first of them that it can reach within the area.
    fn local_regions(&self, area: &Area) -> Vec<u32> {
        let (mut parents, mut firsts) = (Vec::<u32>::new(), Vec::<(usize, usize)>::new());
        let root = |parents: &mut [u32], mut at: usize| {
            while parents[at] as usize != at {
                parents[at] = parents[parents[at] as usize];
                at = parents[at] as usize;
            }
            at
        };
        for index in self.lattice.each_tile(area.clone()) {
            let (tile, first) = (&self.tiles[index].0, parents.len());
            firsts.push((index, first));
            parents.extend(tile.portals.iter().map(|it| first as u32 + u32::from(it.region)));
            // The tiles to the west and the south have come before.
            let earlier = [2, 3].map(|side| {
                let beyond =
                    self.lattice.tile_at(sum(self.lattice.place_of(index), MOVES[side]))?;
                Some(firsts[firsts.binary_search_by_key(&beyond, |it| it.0).ok()?])
            });
            for (own, portal) in tile.portals.iter().enumerate().filter(|(_, it)| it.side >= 2) {
                let Some((beyond, its_first)) = earlier[usize::from(portal.side) - 2] else {
                    continue;
                };
                let twin = its_first + tile.twin(own, &self.tiles[beyond].0);
                let [one, other] = [first + own, twin].map(|at| root(&mut parents, at));
                parents[one.max(other)] = one.min(other) as u32;
            }
        }
        (0..parents.len()).map(|at| root(&mut parents, at) as u32).collect()
    }

    /// Each portal of an area's tiles in turn: its tile, its index there, and whether that is in the `inner` area.
    fn portals_of(&self, outer: &Area, inner: &Area) -> Vec<(usize, usize, bool)> {
        let portals = self.lattice.each_tile(outer.clone()).flat_map(|index| {
            let [x, y] = self.lattice.place_of(index);
            let is_inner = inner[0].contains(&x) && inner[1].contains(&y);
            (0..self.tiles[index].0.portals.len()).map(move |own| (index, own, is_inner))
        });
        portals.collect()
    }

    /// For each portal round the inner area: its local region, and the id of the first such in that.
    fn rim_of(&self, outer: &Area, inner: &Area, local: &[u32]) -> Vec<(u32, u32)> {
        let mut firsts = vec![None; local.len()];
        let rim =
            self.portals_of(outer, inner).into_iter().zip(local).filter(|(portal, _)| !portal.2);
        rim.map(|((tile, own, _), &region)| {
            (region, *firsts[region as usize].get_or_insert(self.tiles[tile].1 + own as u32))
        })
        .collect()
    }

    /// Gives the inner area's portals new ids, and the labels of the rim that they reach.
    fn label_area(&mut self, outer: &Area, inner: &Area, local: &[u32], rim: &[(u32, u32)]) {
        let mut labels = vec![None; local.len()];
        rim.iter()
            .for_each(|&(region, id)| labels[region as usize] = Some(self.regions[id as usize]));
        let portals = self.portals_of(outer, inner).into_iter().zip(local);
        for ((tile, own, _), &region) in portals.filter(|(portal, _)| portal.2) {
            let id = self.regions.len() as u32;
            if own == 0 {
                self.tiles[tile].1 = id;
            }
            self.regions.push(*labels[region as usize].get_or_insert(id));
        }
    }

    fn label_all(&mut self) {
        self.regions = self.local_regions(&self.lattice.tiles.map(|count| 0..=count - 1));
        self.fresh_ids = 0;
        for (tile, first) in &mut self.tiles {
            *first = self.fresh_ids as u32;
            self.fresh_ids += tile.portals.len();
        }
    }
}
