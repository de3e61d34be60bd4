//! The units' grids, and the queries that they answer.
//!
//! A tick with collisions builds them. Otherwise the first query does, so a world that never asks
//! pays nothing.

use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Table;
use super::circles::{RESTING, SLOT};
use super::rows::{Groups, Place, plane};
use crate::lanes::{Backend, Lanes, V2, kernel};
use crate::space::{Circle, Grid, Intake};
use crate::store::{SHARD, SlotSet, Workers};

#[derive(Debug, Default)]
pub(super) struct Grids {
    /// Built anew each time.
    pub moving: Grid,
    /// Sleepers, which are not sorted again. Those that have woken since are passed over.
    pub resting: Grid,
    /// For each shard, the units whose circles in `resting` still hold.
    pub rests: Vec<SlotSet>,
    pub intakes: Vec<Intake>,
    /// No unit is further than this outside its circle.
    pub slack: f32,
    /// The work that an up-to-date `resting` would have saved, in units sorted.
    waste: usize,
}

impl Grids {
    /// Sorts the sleepers once leaving them has cost more than that will.
    pub fn tidy(&mut self, table: &Table, backend: Backend, workers: &Workers) {
        self.forget_the_woken(table);
        let count = |set: fn(&Groups) -> SlotSet| table.groups.iter().map(|g| set(g).len()).sum();
        let sleepers: usize = count(|groups| groups.live() - groups.awake);
        // A second grid is one more for every moving body to search, which only a majority repays.
        if 3 * sleepers < 2 * table.slots.len() {
            self.resting.clear();
            self.rests.fill(SlotSet::default());
            return;
        }
        let rested: usize = self.rests.iter().map(SlotSet::len).sum();
        self.waste += (sleepers - rested) + (self.resting.len() - rested) / 4;
        if self.waste > sleepers {
            self.waste = 0;
            for (shard, groups) in table.groups.iter().enumerate() {
                self.rests[shard] = groups.live() - groups.awake;
            }
            table.encircle(
                |shard| self.rests[shard],
                RESTING,
                &self.resting,
                backend,
                &mut self.intakes,
            );
            self.resting.build(&mut self.intakes, backend, workers);
        }
    }

    pub fn forget_the_woken(&mut self, table: &Table) {
        self.rests.resize_with(table.groups.len(), SlotSet::default);
        self.intakes.resize_with(table.groups.len(), Intake::default);
        for (rests, groups) in self.rests.iter_mut().zip(&table.groups) {
            *rests = *rests - groups.awake;
        }
    }

    /// Whether a circle is its unit's current one.
    #[inline(always)]
    pub fn holds(&self, id: u32) -> bool {
        let slot = (id & SLOT) as usize;
        id & RESTING == 0 || self.rests[slot / SHARD].contains(slot)
    }

    /// Appends the slots of the units in an area, in no order.
    #[inline]
    pub fn gather(&self, table: &Table, area: Area, backend: Backend, out: &mut Vec<u32>) {
        range_query(backend, self, table, area, out);
    }
}

/// A disc in the ground plane.
#[derive(Clone, Copy)]
pub(super) struct Area {
    centre: V2,
    range: f32,
    /// 1 if a unit is in it when its edge is, and 0 if its centre must be.
    edges: f32,
}

impl Area {
    #[inline]
    pub fn of_centres(centre: V2, range: f32) -> Self {
        Self { centre, range, edges: 0.0 }
    }

    /// A removed unit has a negative radius.
    #[inline(always)]
    fn holds(self, place: &Place) -> bool {
        let reach = self.range + self.edges * place[3];
        ((plane(place) - self.centre).length_squared() <= reach * reach) & (place[3] >= 0.0)
    }
}

kernel! {
    fn range_query(grids: &Grids, table: &Table, area: Area, out: &mut Vec<u32>) = in_range
}

#[inline(always)]
fn in_range<L: Lanes>(grids: &Grids, table: &Table, area: Area, out: &mut Vec<u32>) {
    let Area { centre, range, .. } = area;
    let rounding = (centre.x.abs() + centre.y.abs() + range) * 1.0e-6;
    let probe = Circle { x: centre.x, y: centre.y, radius: range + grids.slack + rounding, id: 0 };
    let first = out.len();
    for grid in [&grids.moving, &grids.resting] {
        _ = grid.overlapping::<L>(
            probe,
            #[inline(always)]
            |circle| {
                if grids.holds(circle.id) {
                    out.push(circle.id & SLOT);
                    table.prefetch((circle.id & SLOT) as usize);
                }
                ControlFlow::Continue(())
            },
        );
    }
    // By now the places have been fetched, side by side.
    let mut kept = first;
    for index in first..out.len() {
        out[kept] = out[index];
        kept += usize::from(area.holds(&table.places[out[index] as usize]));
    }
    out.truncate(kept);
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    ready: OnceLock<Grids>,
    /// The grids while they are out of date.
    spare: Mutex<Grids>,
    /// Units that were added or moved since the grids were built. Each query tests them all.
    displaced: Vec<u32>,
}

impl Index {
    /// Marks the grids out of date, and gives them to be worked on.
    pub(super) fn take(&mut self) -> &mut Grids {
        self.displaced.clear();
        let spare = self.spare.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(grids) = self.ready.take() {
            *spare = grids;
        }
        spare
    }

    /// Marks them up to date.
    pub(super) fn offer(&mut self) {
        self.ready = std::mem::take(self.take()).into();
    }

    /// Forgets all, for a table that has been replaced.
    pub fn reset(&mut self) {
        let grids = self.take();
        grids.resting.clear();
        grids.rests.clear();
        grids.intakes.iter_mut().for_each(|intake| intake.fill(0, |_| ()));
    }

    #[inline]
    pub(super) fn displace(&mut self, slot: usize) {
        let Some(grids) = self.ready.get() else { return };
        // From about here, testing them in each of as many queries costs more than sorting again.
        if self.displaced.len().pow(2) > 16 * (grids.moving.len() + 64) {
            self.take();
        } else {
            self.displaced.push(slot as u32);
        }
    }

    fn grids(&self, table: &Table, backend: Backend) -> &Grids {
        self.ready.get_or_init(|| {
            let mut grids =
                std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            // The other threads may be waiting for this very call.
            let alone = Workers::new(1);
            grids.tidy(table, backend, &alone);
            let unrested = |shard: usize| table.groups[shard].live() - grids.rests[shard];
            table.encircle(unrested, 0, &grids.moving, backend, &mut grids.intakes);
            grids.moving.build(&mut grids.intakes, backend, &alone);
            grids.slack = 0.0;
            grids
        })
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
        self.find(table, Area::of_centres(centre, range), backend, out);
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
        self.find(table, Area { centre, range, edges: 1.0 }, backend, out);
    }

    fn find(&self, table: &Table, area: Area, backend: Backend, out: &mut Vec<u32>) {
        out.clear();
        self.grids(table, backend).gather(table, area, backend, out);
        let is_near = |slot: &&u32| area.holds(&table.places[**slot as usize]);
        out.extend(self.displaced.iter().filter(is_near));
        out.sort_unstable();
        if !self.displaced.is_empty() {
            out.dedup();
        }
    }

    /// The slot of the nearest unit within `range` that is `wanted`, the lowest on a tie. `room` is
    /// only to work in.
    pub fn nearest(
        &self,
        table: &Table,
        (centre, range): (V2, f32),
        backend: Backend,
        room: &mut Vec<u32>,
        mut wanted: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let grids = self.grids(table, backend);
        let cell = grids.moving.finest_cell().or(grids.resting.finest_cell()).unwrap_or(range);
        let (mut searched, mut reach) = (-1.0, cell.at_most(range));
        let distance = |slot: u32| (plane(&table.places[slot as usize]) - centre).length_squared();
        loop {
            self.within(table, centre, reach, backend, room);
            let has_all = room.len() == table.slots.len();
            // The order in which `wanted` is asked does not depend on the size of the cells.
            room.retain(|&slot| distance(slot) > searched);
            room.sort_unstable_by_key(|&slot| (distance(slot).to_bits(), slot));
            let found = room.iter().map(|&slot| slot as usize).find(|&slot| wanted(slot));
            if found.is_some() || has_all || reach >= range {
                return found;
            }
            (searched, reach) = (reach * reach, (2.5 * reach).at_most(range));
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::lanes::Simd;
    use crate::model::{Body, Ice, Unit};
    use crate::space::Bounds;
    use crate::store::Stopwatch;
    use crate::unit::{Context, Physics, Scratch, Units};

    #[test]
    fn sleepers_sit_apart_and_are_not_sorted_again() {
        let bounds = Bounds::new(Vec3::splat(-999.0), Vec3::splat(999.0)).unwrap();
        let (physics, backend) =
            (&Physics::new(32.0, bounds, 9.8, Ice::default()), Backend::new(Simd::Auto).unwrap());
        let context =
            Context { physics, terrain: None, decks: None, backend, reports_footing: false };
        let (mut units, mut scratch) = (Units::default(), Scratch::default());
        for index in 0..100 {
            // The first is still falling when the test ends.
            let place = Vec3::new(2.0 * index as f32, 0.0, if index == 0 { 900.0 } else { 0.0 });
            units
                .spawn(&Unit::at(place).radius(0.5).body(Body::new()), &context, &mut scratch.index)
                .unwrap();
        }
        for tick in 0..40 {
            units.step(&context, &mut scratch, &Workers::new(1), &mut Stopwatch::start(false));
            let grids = scratch.index.ready.get().unwrap();
            // Only waste leads to another sort.
            assert!(
                tick < 3 || (grids.moving.len(), grids.resting.len(), grids.waste) == (1, 99, 0)
            );
        }
    }
}
