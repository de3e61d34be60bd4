//! Two hash grids of units: one for those that move, and one for sleepers.

use std::ops::ControlFlow;

use super::circles::{Members, RESTING, SLOT, ShardScratch, encircle};
use crate::lanes::{Backend, Lanes, V2, kernel};
use crate::space::{Circle, Grid, Intake};
use crate::store::{Bits, PerThread, SHARD, SlotSet, Workers};
use crate::unit::table::{PositionRow, Table, plane};

#[derive(Debug, Default)]
pub(crate) struct Grids {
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
    pub waste: usize,
    scratch: PerThread<ShardScratch>,
}

impl Grids {
    /// Sorts the sleepers once leaving them has cost more than that will.
    pub fn tidy(&mut self, table: &Table, backend: Backend, workers: &Workers) {
        self.forget_the_woken(table);
        let sleepers: usize = table.groups.iter().map(|groups| groups.asleep().len()).sum();
        // A second grid is one more for every moving body to search, which only a majority repays.
        if 3 * sleepers < 2 * table.slots.len() {
            self.resting.clear();
            self.rests.iter_mut().for_each(SlotSet::clear);
            return;
        }
        let rested: usize = self.rests.iter().map(Bits::len).sum();
        self.waste += (sleepers - rested) + (self.resting.len() - rested) / 4;
        if self.waste > sleepers {
            self.waste = 0;
            for (shard, groups) in table.groups.iter().enumerate() {
                self.rests[shard].assign(groups.asleep());
            }
            self.sort(table, RESTING, backend, workers);
        }
    }

    /// Builds both where the units are, for a query that no tick has built them for.
    pub fn build(&mut self, table: &Table, backend: Backend, workers: &Workers) {
        self.tidy(table, backend, workers);
        self.sort(table, 0, backend, workers);
        self.slack = 0.0;
    }

    /// Builds the grid whose circles have these flags.
    fn sort(&mut self, table: &Table, flags: u32, backend: Backend, workers: &Workers) {
        let Self { moving, resting, rests, intakes, scratch, .. } = self;
        let grid = if flags == RESTING { resting } else { moving };
        let (useful_threads, shards) = (table.slots.len() / SHARD, intakes.iter_mut().enumerate());
        scratch.for_each(workers, useful_threads, shards, |scratch, (shard, intake)| {
            encircle(
                backend,
                &Members::of(table, shard, &rests[shard], flags),
                grid,
                scratch,
                intake,
            );
        });
        grid.build(intakes, backend, workers);
    }

    pub fn forget_the_woken(&mut self, table: &Table) {
        self.rests.resize_with(table.groups.len(), SlotSet::default);
        self.intakes.resize_with(table.groups.len(), Intake::default);
        for (rests, groups) in self.rests.iter_mut().zip(&table.groups) {
            rests.remove(&groups.awake);
        }
    }

    /// Whether a circle is its unit's current one.
    #[inline(always)]
    pub fn holds(&self, id: u32) -> bool {
        let slot = (id & SLOT) as usize;
        id & RESTING == 0 || self.rests[slot / SHARD].contains(slot)
    }

    /// Appends the slots of the units in an area, in no order. Gives how many circles it tested.
    #[inline]
    pub fn gather(&self, table: &Table, area: Area, backend: Backend, out: &mut Vec<u32>) -> usize {
        let mut tested = 0;
        range_query(backend, self, table, area, out, &mut tested);
        tested
    }
}

/// A disc in the ground plane.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub centre: V2,
    pub range: f32,
    /// The share of a unit's radius that adds to the range.
    radius_share: f32,
}

impl Area {
    #[inline]
    pub fn of_centres(centre: V2, range: f32) -> Self {
        Self { centre, range, radius_share: 0.0 }
    }

    #[inline]
    pub fn of_edges(centre: V2, range: f32) -> Self {
        Self { centre, range, radius_share: 1.0 }
    }

    /// How far off the centre of a unit of this radius can be.
    #[inline(always)]
    pub fn reach(self, radius: f32) -> f32 {
        self.range + self.radius_share * radius
    }

    /// A removed unit's row has a negative radius, which spares a read of the slots.
    #[inline(always)]
    pub fn holds(self, row: &PositionRow) -> bool {
        let reach = self.reach(row[3]);
        ((plane(row) - self.centre).length_squared() <= reach * reach) & (row[3] >= 0.0)
    }
}

kernel! {
    fn range_query(grids: &Grids, table: &Table, area: Area, out: &mut Vec<u32>, total: &mut usize) = in_range
}

#[inline(always)]
fn in_range<L: Lanes>(
    grids: &Grids,
    table: &Table,
    area: Area,
    out: &mut Vec<u32>,
    total: &mut usize,
) {
    let Area { centre, range, .. } = area;
    let rounding = (centre.x.abs() + centre.y.abs() + range) * 1.0e-6;
    let probe = Circle { x: centre.x, y: centre.y, radius: range + grids.slack + rounding, id: 0 };
    let (first, mut tested) = (out.len(), 0);
    for grid in [&grids.moving, &grids.resting] {
        _ = grid.overlapping_counted::<L>(
            probe,
            &mut tested,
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
    // A second pass, so that the prefetches of the rows overlap.
    let mut kept = first;
    for index in first..out.len() {
        // Reading it again after the write would make each turn wait for the one before.
        let slot = out[index];
        out[kept] = slot;
        kept += usize::from(area.holds(&table.positions[slot as usize]));
    }
    out.truncate(kept);
    *total = tested;
}
