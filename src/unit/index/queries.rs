//! Range and nearest-neighbour queries.
//!
//! A tick with collisions builds the grids. Otherwise the first query does, so a world that never
//! asks pays nothing. Queries that test far more units than they need, as they do in a pile, soon
//! have a k-d tree built, and all go through that until a unit next moves.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::circles::circle_of;
use super::grids::{Area, Grids};
use crate::lanes::{Backend, Lanes, V2};
use crate::space::{Circle, LazyTree, NearestScratch};
use crate::store::{Workers, set_bits};
use crate::unit::table::Table;

/// A search of the grids wastes nothing up to this many tests, and these for each unit that it needs.
const FREE_TESTS: usize = 256;
const TESTS_PER_RESULT: usize = 4;
/// Testing this many units costs less than a search of the grids.
const FEW: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct QueryScratch {
    pub slots: Vec<u32>,
    pub queue: NearestScratch,
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    ready: OnceLock<Box<Grids>>,
    /// The grids while they are out of date.
    spare: Mutex<Option<Box<Grids>>>,
    /// Units that were added or moved since the grids were built, by where each was put along X, and the
    /// greatest of their radii.
    displaced: Vec<(f32, u32)>,
    widest: f32,
    tree: LazyTree,
}

impl Index {
    /// Marks the grids out of date, and gives them to be worked on.
    pub(in crate::unit) fn take(&mut self) -> &mut Grids {
        self.displaced.clear();
        self.widest = 0.0;
        self.tree.expire();
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(grids) = self.ready.take() {
            *spare = Some(grids);
        }
        spare.get_or_insert_default()
    }

    /// Marks up to date those that were [taken](Self::take).
    pub(in crate::unit) fn offer(&mut self) {
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.ready = spare.take().unwrap_or_default().into();
    }

    /// Forgets all, for a table that has been replaced.
    pub fn reset(&mut self) {
        let grids = self.take();
        grids.resting.clear();
        grids.rests.clear();
        grids.intakes.iter_mut().for_each(|intake| intake.fill(0, |_| ()));
    }

    /// It follows the move.
    #[inline]
    pub(in crate::unit) fn displace(&mut self, slot: usize, table: &Table) {
        self.tree.expire();
        let Some(grids) = self.ready.get() else { return };
        // From about here, keeping them in order costs more than sorting all again.
        if self.displaced.len().pow(2) > 16 * (grids.moving.len() + 64) {
            self.take();
        } else {
            let x = table.point(slot).x;
            self.displaced.insert(self.displaced.partition_point(|it| it.0 <= x), (x, slot as u32));
            self.widest = self.widest.at_least(table.radius(slot));
        }
    }

    pub(in crate::unit) fn grids(&self, table: &Table, backend: Backend) -> &Grids {
        self.ready.get_or_init(|| {
            let mut grids = self
                .spare
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take()
                .unwrap_or_default();
            // The other threads may be waiting for this very call.
            grids.build(table, backend, &Workers::new(1));
            grids
        })
    }

    /// As [`Grid::prefetch_buckets`](crate::space::Grid::prefetch_buckets), if the grids are built.
    #[inline]
    pub fn prefetch_buckets(&self, point: V2) {
        self.ready.get().into_iter().for_each(|grids| grids.moving.prefetch_buckets(point));
    }

    #[inline]
    pub fn prefetch_circles(&self, point: V2) {
        self.ready.get().into_iter().for_each(|grids| grids.moving.prefetch_circles(point));
    }

    /// Replaces `out` with the slots of the units whose centres are within `range`, in order.
    pub fn within(
        &self,
        table: &Table,
        centre: V2,
        range: f32,
        backend: Backend,
        out: &mut Vec<u32>,
    ) {
        self.gather(table, Area::of_centres(centre, range), usize::MAX, backend, out);
        out.sort_unstable();
    }

    /// As [`Self::within`], for the units whose edges are within `range`.
    pub fn touching(
        &self,
        table: &Table,
        centre: V2,
        range: f32,
        backend: Backend,
        out: &mut Vec<u32>,
    ) {
        self.gather(table, Area::of_edges(centre, range), usize::MAX, backend, out);
        out.sort_unstable();
    }

    /// Whether [`Self::touching`] would give any unit but the one in `slot`.
    pub fn touches_another(
        &self,
        table: &Table,
        (centre, range): (V2, f32),
        slot: usize,
        backend: Backend,
        scratch: &mut QueryScratch,
    ) -> bool {
        self.gather(table, Area::of_edges(centre, range), 2, backend, &mut scratch.slots);
        scratch.slots.iter().any(|&other| other as usize != slot)
    }

    /// As [`Self::within`], into the scratch's slots, but for the nearest `limit` at most. The lower
    /// slot wins a tie.
    pub fn nearest_few(
        &self,
        table: &Table,
        (centre, range): (V2, f32),
        limit: usize,
        backend: Backend,
        QueryScratch { slots, queue }: &mut QueryScratch,
    ) {
        if let Some(tree) = self.tree.get() {
            let is_live = |slot| table.slots.is_live(slot as usize);
            slots.clear();
            slots.extend(tree.nearest_few((centre, range), limit, is_live, queue));
        } else {
            let tested =
                self.gather_from_grids(table, Area::of_centres(centre, range), backend, slots);
            if slots.len() > limit {
                slots.select_nth_unstable_by_key(limit, |&slot| rank(table, centre, slot));
                slots.truncate(limit);
            }
            self.count_waste(table, tested, slots.len());
        }
        slots.sort_unstable();
    }

    /// The slot of the nearest unit within `range` that is `wanted`, which is asked of them from the
    /// nearest on, the lowest slot first on a tie.
    pub fn nearest(
        &self,
        table: &Table,
        (centre, range): (V2, f32),
        backend: Backend,
        QueryScratch { slots, queue }: &mut QueryScratch,
        wanted: &mut dyn FnMut(usize) -> bool,
    ) -> Option<usize> {
        if let Some(tree) = self.tree.get() {
            let nearest = tree.nearest(centre, range, |squared| squared, queue);
            let mut nearest = nearest.map(|slot| slot as usize);
            return nearest.find(|&slot| table.slots.is_live(slot) && wanted(slot));
        }
        let grids = self.grids(table, backend);
        let cell = grids.moving.finest_cell().or(grids.resting.finest_cell()).unwrap_or(range);
        let (mut searched, mut reach) = (-1.0, cell.at_most(range));
        loop {
            let tested =
                self.gather_from_grids(table, Area::of_centres(centre, reach), backend, slots);
            let has_all = slots.len() == table.slots.len();
            slots.retain(|&slot| (table.point(slot as usize) - centre).length_squared() > searched);
            slots.sort_unstable_by_key(|&slot| rank(table, centre, slot));
            let found = slots.iter().position(|&slot| wanted(slot as usize));
            self.count_waste(table, tested, found.unwrap_or(slots.len()));
            if found.is_some() || has_all || reach >= range {
                return found.map(|index| slots[index] as usize);
            }
            (searched, reach) = (reach * reach, (2.5 * reach).at_most(range));
        }
    }

    /// Replaces `out` with the units in an area, in no order. It may stop once it has `enough`.
    fn gather(
        &self,
        table: &Table,
        area: Area,
        enough: usize,
        backend: Backend,
        out: &mut Vec<u32>,
    ) {
        let Some(tree) = self.tree.get() else {
            let tested = self.gather_from_grids(table, area, backend, out);
            return self.count_waste(table, tested, out.len().min(enough));
        };
        out.clear();
        let reach = |radius| Some(area.reach(radius));
        _ = tree.within(area.centre, reach, |Circle { id, .. }| {
            out.extend(table.slots.is_live(id as usize).then_some(id));
            if out.len() < enough { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    fn gather_from_grids(
        &self,
        table: &Table,
        area: Area,
        backend: Backend,
        out: &mut Vec<u32>,
    ) -> usize {
        out.clear();
        if table.positions.len() <= FEW {
            let held =
                table.positions.iter().rfold(0, |bits, row| bits << 1 | u64::from(area.holds(row)));
            out.extend(set_bits(&[held]).map(|slot| slot as u32));
            return table.positions.len();
        }
        let tested = self.grids(table, backend).gather(table, area, backend, out);
        let (x, reach, found) = (area.centre.x, area.reach(self.widest), out.len());
        let reach = reach + (x.abs() + reach) * 1.0e-6;
        let near = self.displaced[self.displaced.partition_point(|it| it.0 < x - reach)..].iter();
        let slots = near.take_while(|it| it.0 <= x + reach).map(|it| it.1);
        out.extend(slots.filter(|&slot| area.holds(&table.positions[slot as usize])));
        if out.len() > found {
            out.sort_unstable();
            out.dedup();
        }
        tested
    }

    #[inline]
    fn count_waste(&self, table: &Table, tested: usize, needed: usize) {
        if let Some(tests @ 1..) = tested.checked_sub(FREE_TESTS + TESTS_PER_RESULT * needed) {
            self.tree.waste(tests, table.slots.len(), &|circles| {
                circles.extend(table.slots.iter().map(|slot| circle_of(table, slot)));
            });
        }
    }
}

#[inline(always)]
fn rank(table: &Table, centre: V2, slot: u32) -> u64 {
    let squared = (table.point(slot as usize) - centre).length_squared();
    u64::from(squared.to_bits()) << 32 | u64::from(slot)
}
