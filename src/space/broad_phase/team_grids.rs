//! A layer for each of several kinds of circle, so that a search never wades through the other kinds.

use std::cell::Cell;

use super::layer::{Layer, NO_HEIGHTS};
use super::tree::{Candidate, Extent, Rows, Wanted, edge_distance};
use crate::lanes::{Backend, Lanes, V2, V3};
use crate::space::{Circle, Intake, SortScratch};
use crate::store::{PerThread, SHARD, Workers, set_bits};

/// Sorting this many takes about as long as waking a thread.
const CIRCLES_FOR_A_THREAD: usize = 1024;
/// A search of the tree costs about as much as this many tests in the grid.
const FAIR_SEARCH: usize = 128;
/// Missiles that fan out from a point lie on an arc, much of which is equally near to within rounding,
/// and no tree can tell which wins without testing that much. So after this many tests in a pile, a
/// search becomes an approximate nearest neighbour search, whose cost does not grow with the pile.
const EXACT_TESTS: usize = 128;
/// It may then be out by this share of the distance, and by this share of a cell besides.
const TOLERANCE: f32 = 1.0 / 64.0;

/// What the searches of one stage choose among.
pub(crate) trait Candidates {
    /// The exact disc inside a circle.
    fn disc(&self, circle: Circle) -> (V2, f32);

    /// Bits that a search may ask for, and the same again if it is free. With none, no search accepts it.
    fn marks(&self, id: u32) -> [u64; 2];
}

/// A set of layers is a bit for each, by index.
///
/// The searches of one stage must agree on which circles they want, since they may share a tree.
/// [`Self::begin_stage`] lets them choose again.
#[derive(Debug, Default)]
pub(crate) struct TeamGrids {
    pub(super) layers: Vec<Layer>,
    /// Those that hold anything.
    pub(super) filled: u32,
    scratch: PerThread<(Vec<Circle>, SortScratch)>,
}

impl TeamGrids {
    /// Empties some layers.
    pub fn clear(&mut self, layers: u32) {
        self.filled &= !layers;
    }

    /// Sorts some layers anew, from `count` candidates that come in `parts`. `fill` lists the circles of a
    /// layer and a part, which must be no more than a shard's, and gives their heights.
    pub fn sort(
        &mut self,
        layers: u32,
        (parts, count): (usize, usize),
        backend: Backend,
        workers: &Workers,
        fill: impl Fn(usize, usize, &mut Vec<Circle>) -> [f32; 2] + Sync,
    ) {
        let Some(last) = layers.checked_ilog2() else { return };
        self.layers.resize_with(self.layers.len().max(last as usize + 1), Layer::default);
        let is_chosen = |(index, _): &(usize, &mut Layer)| layers >> index & 1 == 1;
        let all = &mut self.layers[..=last as usize];
        let tasks = all.iter_mut().enumerate().filter(is_chosen).flat_map(|(index, layer)| {
            layer.reset();
            let Layer { grid, intakes, part_heights, .. } = layer;
            intakes.resize_with(parts, Intake::default);
            part_heights.resize(parts, NO_HEIGHTS);
            let grid = &*grid;
            intakes.iter_mut().zip(part_heights).enumerate().map(move |part| (index, grid, part))
        });
        let useful_threads = count / CIRCLES_FOR_A_THREAD;
        self.scratch.for_each(workers, useful_threads, tasks, |(circles, scratch), task| {
            let (layer, grid, (part, (intake, heights))) = task;
            circles.clear();
            *heights = fill(layer, part, circles);
            intake.refill(grid, scratch, circles.len(), |room| {
                room[..circles.len()].copy_from_slice(circles)
            });
        });

        // A large layer's bands are shared out, and small layers are built side by side.
        let is_large =
            |layer: &Layer| layer.intakes.iter().map(Intake::len).sum::<usize>() >= 4 * SHARD;
        for (_, layer) in all.iter_mut().enumerate().filter(is_chosen) {
            if is_large(layer) {
                layer.build(backend, workers);
            }
        }
        let small =
            all.iter_mut().enumerate().filter(is_chosen).filter(|(_, layer)| !is_large(layer));
        workers.for_each(
            useful_threads.min(layers.count_ones() as usize),
            small,
            |(), (_, layer)| {
                layer.build(backend, &Workers::new(1));
            },
        );
        self.clear(layers);
        for index in set_bits(&[layers.into()]) {
            self.filled |= u32::from(self.layers[index].grid.len() > 0) << index;
        }
    }

    pub fn begin_stage(&mut self) {
        set_bits(&[self.filled.into()]).for_each(|index| self.layers[index].reset());
    }

    /// Keeps searches from wading through spheres that [`Self::within`] has stopped being given.
    pub fn refresh(&mut self) {
        set_bits(&[self.filled.into()]).for_each(|index| self.layers[index].refresh());
    }

    /// Visits each sphere of some layers that is within `range` of a point at a fraction of the tick,
    /// in no order, with its offset from the point and the distance to its surface. `rows_of` gives the
    /// sphere for an id that is wanted. The result is how many tests that took.
    #[inline]
    pub fn within(
        &self,
        layers: u32,
        (centre, fraction, range): (V3, f32, f32),
        rows_of: impl Fn(u32) -> Option<Rows>,
        mut visit: impl FnMut(u32, V3, f32),
    ) -> usize {
        let measure = |[before, after]: Rows| {
            let point = |[x, y, z, _]: [f32; 4]| V3::new(x, y, z);
            let offset = point(before).lerp(point(after), fraction) - centre;
            let distance = (offset.length() - after[3]).at_least(0.0);
            (distance <= range).then_some((offset, distance))
        };
        let mut total = 0;
        for layer in set_bits(&[(layers & self.filled).into()]).map(|index| &self.layers[index]) {
            let mut found = 0;
            let mut test = |id| {
                if let Some((offset, distance)) = rows_of(id).and_then(measure) {
                    found += 1;
                    visit(id, offset, distance);
                }
            };
            let work = if layer.is_crowded() {
                let size = centre.length() + range;
                layer.tree(&|circle| rows_of(circle.id), None).search(
                    None,
                    &|extent: &Extent| measure(extent.enclosing_sphere(size)).map(|_| 0.0),
                    &mut (f32::INFINITY, u32::MAX),
                    &mut |(_, id), _| test(id),
                )
            } else {
                layer.grid.outward(V2::new(centre.x, centre.y), range, |one, _| test(one.id)).1
            };
            layer.charge(work, FAIR_SEARCH + 4 * found);
            total += work;
        }
        total
    }

    /// Visits the id of each circle of some layers that reaches to within `range` of a point, in no order.
    #[inline]
    pub fn around(&self, layers: u32, centre: V2, range: f32, mut visit: impl FnMut(u32)) {
        for layer in set_bits(&[(layers & self.filled).into()]).map(|index| &self.layers[index]) {
            layer.grid.outward(centre, range, |circle, _| visit(circle.id));
        }
    }

    /// The id of the disc whose edge is nearest and within `range`, the lowest on a tie, and its distance.
    /// In a [pile](Layer::is_pile) it may be further than that one by up to [`TOLERANCE`].
    ///
    /// `accepts` is asked only of discs that would be the nearest so far. It must refuse all that are not `wanted`,
    /// which only speeds up a search of a crowd.
    #[inline]
    pub fn nearest(
        &self,
        layers: u32,
        (from, range): (V2, f32),
        (candidates, wanted): (&impl Candidates, Wanted),
        mut accepts: impl FnMut(u32) -> bool,
    ) -> Option<(u32, f32)> {
        let mut best = (range, u32::MAX);
        for layer in set_bits(&[(layers & self.filled).into()]).map(|index| &self.layers[index]) {
            let work = if layer.is_pile || layer.is_crowded() {
                let marks_of = |id| candidates.marks(id);
                let rows_of = |circle: Circle| {
                    let (centre, radius) = candidates.disc(circle);
                    (marks_of(circle.id)[0] != 0).then_some([[centre.x, centre.y, 0.0, radius]; 2])
                };
                let (tests, has_any) = (Cell::new(0), Cell::new(best.1 != u32::MAX));
                let key = |extent: &Extent| {
                    let is_late = tests.replace(tests.get() + 1) >= EXACT_TESTS && has_any.get();
                    let settles = is_late && layer.is_pile && !extent.is_one_sphere();
                    let least = extent.least_edge_distance(from);
                    Some(if settles { least + (least + 1.0) * TOLERANCE } else { least })
                };
                let tree = layer.tree(&rows_of, Some(&marks_of));
                tree.search(Some((wanted, &marks_of)), &key, &mut best, &mut |found, best| {
                    if accepts(found.1) {
                        *best = found;
                        has_any.set(true);
                    }
                })
            } else {
                let nearest = |mut best: Candidate, accepts: &mut dyn FnMut(Candidate) -> bool| {
                    let (_, work) = layer.grid.outward(from, best.0, |circle, range| {
                        let (centre, radius) = candidates.disc(circle);
                        let found = (edge_distance(from, centre, radius), circle.id);
                        if found < best && accepts(found) {
                            (best, *range) = (found, found.0);
                        }
                    });
                    (best, work)
                };
                // Discs come in no order, and `accepts` may trace a line. So it is first asked only of the very nearest.
                let is_wanted = &mut |(_, id)| {
                    candidates.marks(id)[usize::from(wanted.only_free)] & wanted.marks != 0
                };
                let (first, mut work) = nearest(best, is_wanted);
                if first < best {
                    (best, work) = match accepts(first.1) {
                        true => (first, work),
                        false => nearest(best, &mut |found| found > first && accepts(found.1)),
                    };
                }
                work
            };
            layer.charge(work, FAIR_SEARCH);
        }
        (best.1 != u32::MAX).then_some((best.1, best.0))
    }
}
