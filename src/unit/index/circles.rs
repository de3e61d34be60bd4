//! The circles that stand for units in the grids. Each bounds its unit, swept along its step.

use crate::lanes::{BLOCK, Lanes, Mask, V2, each_at, kernel};
use crate::space::{Circle, Grid, Intake, SortScratch};
use crate::store::{Bits, SHARD, SlotList, SlotSet};
use crate::unit::table::{Groups, Motion, PositionRow, Rows, Table};

/// A circle's id is its unit's slot, and these flags.
pub(crate) const SLOT: u32 = (1 << 29) - 1;
/// It is in the grid of sleepers.
pub(crate) const RESTING: u32 = 1 << 29;
pub(crate) const ASLEEP: u32 = 1 << 30;
pub(crate) const INTANGIBLE: u32 = 1 << 31;

/// The share of its radius that is left off the start of a unit's sweep. A graze there is too slight
/// to matter, and without it the circles of slow units overlap only where the units do.
const UNSWEPT: f32 = 0.25;

/// Some of a shard's units.
pub(crate) struct Members<'a> {
    pub positions: &'a [PositionRow],
    pub motions: &'a [Motion],
    pub groups: &'a Groups,
    /// Those that are for the grid of sleepers. The others are for the other grid.
    pub rests: &'a SlotSet,
    /// The shard's first slot, and the flags that all have.
    pub first_id: u32,
}

/// A thread's buffers for moving a shard's units and sorting their circles.
#[derive(Debug, Default)]
pub(crate) struct ShardScratch {
    pub list: Box<SlotList>,
    sort: SortScratch,
}

kernel! {
    pub(crate) fn encircle(members: &Members, grid: &Grid, scratch: &mut ShardScratch, intake: &mut Intake) = fill
}

#[inline(always)]
fn fill<L: Lanes>(
    members: &Members,
    grid: &Grid,
    ShardScratch { list, sort }: &mut ShardScratch,
    intake: &mut Intake,
) {
    let &Members { positions, motions, groups, rests, first_id } = members;
    let chosen = groups.live().filter(rests, first_id & RESTING != 0);
    let has_flags = !chosen.without(groups.awake.and(&groups.colliders)).is_empty();
    list.fill(chosen);
    intake.refill(
        grid,
        sort,
        list.len(),
        #[inline(always)]
        |circles| {
            for ((slots, _), circles) in list.blocks().zip(circles.as_chunks_mut::<BLOCK>().0) {
                let mut ids = *slots;
                ids.0.iter_mut().for_each(|id| *id |= first_id);
                if has_flags {
                    for (id, slot) in ids.0.iter_mut().zip(slots.0) {
                        *id |= u32::from(!groups.awake.contains(slot as usize)) * ASLEEP;
                        *id |= u32::from(!groups.colliders.contains(slot as usize)) * INTANGIBLE;
                    }
                }
                for at in each_at::<L>() {
                    let [x, y, _, radius] = at.gather_rising(slots, positions, |row| *row);
                    let [_, _, east, north] = at.gather_rising(slots, motions, Motion::first);
                    let (step, id) = (V2::new(east, north), ids.get(at));
                    let run = step.length();
                    let half_run = (run - radius * UNSWEPT).at_least(L::zero()) * 0.5;
                    let half = step * (half_run / run.nonzero());
                    // A point touches nothing. That flag is the sign bit.
                    let id = radius.is_le(L::zero()).select(-id.abs(), id);
                    let rows = [x - half.x, y - half.y, radius + half_run, id];
                    L::to_rows(rows, |lane, row| circles[at.first() + lane] = bytemuck::cast(row));
                }
            }
        },
    );
}

impl<'a> Members<'a> {
    pub fn of(table: &'a Table, shard: usize, rests: &'a SlotSet, flags: u32) -> Self {
        let first = shard * SHARD;
        let (positions, motions) = (&table.positions[first..], &table.motions[first..]);
        Self {
            positions,
            motions,
            groups: &table.groups[shard],
            rests,
            first_id: first as u32 | flags,
        }
    }
}

/// A unit's own circle, with no sweep and no flags.
#[inline(always)]
pub(crate) fn circle_of(table: &Table, slot: usize) -> Circle {
    let [x, y, _, radius] = table.positions[slot];
    Circle { x, y, radius, id: slot as u32 }
}
