//! The obstacles and the graphs that a world's bodies have needed so far.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use glam::Vec2;

use super::clearance::{Clearance, Ground};
use super::graph::Graph;
use super::lattice::Lattice;
use super::map::Map;
use super::obstacles::{Area, Obstacles};
use super::passage::Passage;
use crate::space::Terrain;
use crate::store::Workers;

/// The oldest are dropped once there are this many sets of obstacles, or the graphs have this many tiles.
const MOST_OBSTACLES: usize = 64;
const MOST_TILES: usize = 1 << 22;
/// The most graphs that are built before they are needed, and the most cells between them.
const PREPARED_GRAPHS: usize = 8;
const PREPARED_CELLS: usize = 1 << 23;

/// Any thread can ask for one, which is then built or repaired. Checkpoints share them.
#[derive(Debug, Default)]
pub(crate) struct Maps {
    cache: RwLock<Cache>,
    /// The first few sets of obstacles again. Threads would contend for the lock and the counts in every decision.
    lent: [OnceLock<Arc<Obstacles>>; 4],
}

#[derive(Clone, Debug, Default)]
struct Cache {
    obstacles: Vec<Arc<Obstacles>>,
    graphs: Vec<Arc<Graph>>,
}

impl Maps {
    /// Within a task, `workers` must be one thread: another might take up a task that waits for the lock.
    pub fn clearance<'a>(
        &'a self,
        ground: Ground<'a>,
        passage: Passage,
        workers: &Workers,
    ) -> Clearance<'a> {
        if let Some(lent) =
            self.lent.iter().map_while(OnceLock::get).find(|it| it.limits == passage.limits)
        {
            return Clearance::new(ground, Cow::Borrowed(lent), passage.radius);
        }
        let find =
            |cache: &Cache| cache.obstacles.iter().find(|it| it.limits == passage.limits).cloned();
        let obstacles = self.get(find, |cache| {
            cache.obstacles.drain(..usize::from(cache.obstacles.len() == MOST_OBSTACLES));
            cache.obstacles.push(Arc::new(Obstacles::new(ground.terrain, passage.limits, workers)));
        });
        _ = self.lent.iter().find(|it| it.get().is_none()).map(|it| it.set(Arc::clone(&obstacles)));
        Clearance::new(ground, Cow::Owned(obstacles), passage.radius)
    }

    /// As [`Self::clearance`].
    pub fn map<'a>(&'a self, ground: Ground<'a>, passage: Passage, workers: &Workers) -> Map<'a> {
        let clearance = self.clearance(ground, passage, workers);
        let lattice = Lattice::new(&clearance);
        let serves = |graph: &Graph| graph.serves(passage, &lattice);
        let find =
            |cache: &Cache| cache.graphs.iter().find(|it| serves(it) && !it.is_stale()).cloned();
        let graph = self.get(find, |Cache { graphs, .. }| {
            if let Some(graph) = graphs.iter_mut().find(|it| serves(it)) {
                let own = Clearance::new(ground, clearance.obstacles.clone(), graph.passage.radius);
                return Arc::make_mut(graph).repair(&own, workers);
            }
            graphs.drain(..usize::from(graphs.len() * lattice.tile_count() > MOST_TILES));
            let sibling = graphs.iter().find(|it| it.is_sibling(passage, &lattice));
            graphs.push(Arc::new(Graph::new(
                passage,
                &clearance,
                sibling.map(|it| &**it),
                workers,
            )));
        });
        Map::new(clearance, graph)
    }

    /// Builds a map before it is needed, unless that may be a waste of much time.
    pub fn prepare(&self, ground: Ground, passage: Passage, workers: &Workers) {
        let (cells, built) =
            (ground.terrain.surfaces(), self.cache.read().map_or(0, |cache| cache.graphs.len()));
        if cells.columns * cells.rows * (built + 1) <= PREPARED_CELLS
            && built < PREPARED_GRAPHS
            && !self.clearance(ground, passage, workers).is_open()
        {
            self.map(ground, passage, workers);
        }
    }

    /// Follows a change to the surfaces or the solids in the box between two corners.
    pub fn terrain_changed(
        &mut self,
        terrain: &Terrain,
        [low, high]: [Vec2; 2],
        workers: &Workers,
    ) {
        self.lent = Default::default();
        let (cells, cache) =
            (terrain.surfaces(), self.cache.get_mut().unwrap_or_else(PoisonError::into_inner));
        let [(west, south), (east, north)] = [low, high].map(|corner| cells.cell_of(corner));
        let span = |first: i32, last: i32, count: usize| {
            first.clamp(0, count as i32 - 1)..=last.clamp(0, count as i32 - 1)
        };
        let area: Area = [span(west, east, cells.columns), span(south, north, cells.rows)];
        cache.obstacles.iter_mut().for_each(|it| Arc::make_mut(it).update(terrain, &area, workers));
        cache.graphs.iter_mut().for_each(|graph| Arc::make_mut(graph).invalidate(&area));
    }

    fn get<T>(&self, find: impl Fn(&Cache) -> Option<T>, mut improve: impl FnMut(&mut Cache)) -> T {
        let found = find(&self.cache.read().unwrap_or_else(PoisonError::into_inner));
        found.unwrap_or_else(|| {
            let mut cache = self.cache.write().unwrap_or_else(PoisonError::into_inner);
            loop {
                match find(&cache) {
                    Some(found) => return found,
                    None => improve(&mut cache),
                }
            }
        })
    }
}

impl Clone for Maps {
    fn clone(&self) -> Self {
        let cache = self.cache.read().unwrap_or_else(PoisonError::into_inner).clone();
        Self { cache: cache.into(), lent: Default::default() }
    }
}
