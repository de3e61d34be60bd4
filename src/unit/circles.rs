//! The circles that stand for units in the grids. Each holds its unit, and the way that it came.

use super::Table;
use super::rows::{Groups, Motion, Place, Rows};
use crate::lanes::{BLOCK, Backend, Column, Lanes, Mask, V2, each_at, kernel};
use crate::space::{Grid, Intake, SortScratch};
use crate::store::{SHARD, SlotList, SlotSet};

/// A circle's id is its unit's slot, and these flags.
pub(super) const SLOT: u32 = (1 << 29) - 1;
/// It is in the grid of sleepers.
pub(super) const RESTING: u32 = 1 << 29;
pub(super) const ASLEEP: u32 = 1 << 30;
pub(super) const INTANGIBLE: u32 = 1 << 31;

/// The share of its radius that is left off the start of a unit's way. A graze there is too slight
/// to matter, and without it the circles of slow units overlap only where the units do.
const UNSWEPT: f32 = 0.25;

/// Some of a shard's units.
pub(super) struct Members<'a> {
    pub places: &'a [Place],
    pub motions: &'a [Motion],
    pub groups: &'a Groups,
    pub chosen: &'a SlotSet,
    /// The shard's first slot, and the flags that all have.
    pub first_id: u32,
}

/// A thread's room to work on a shard in.
#[derive(Default)]
pub(super) struct Room {
    pub list: SlotList,
    bench: SortScratch,
}

kernel! {
    pub(super) fn encircle(members: &Members, grid: &Grid, room: &mut Room, intake: &mut Intake) = fill
}

#[inline(always)]
fn fill<L: Lanes>(
    members: &Members,
    grid: &Grid,
    Room { list, bench }: &mut Room,
    intake: &mut Intake,
) {
    let &Members { places, motions, groups, chosen, first_id } = members;
    let (asleep, intangible) = (*chosen - groups.awake, *chosen - groups.colliders);
    let has_flags = !(asleep | intangible).is_empty();
    list.fill(chosen);
    intake.refill(
        grid,
        bench,
        chosen.len(),
        #[inline(always)]
        |circles| {
            for ((slots, _), circles) in list.blocks().zip(circles.as_chunks_mut::<BLOCK>().0) {
                let mut ids = *slots;
                ids.0.iter_mut().for_each(|id| *id |= first_id);
                if has_flags {
                    for (id, slot) in ids.0.iter_mut().zip(slots.0) {
                        *id |= u32::from(asleep.contains(slot as usize)) * ASLEEP;
                        *id |= u32::from(intangible.contains(slot as usize)) * INTANGIBLE;
                    }
                }
                for at in each_at::<L>() {
                    let [x, y, _, radius] = at.gather_rising(slots, places, |place| *place);
                    let [_, _, east, north] = at.gather_rising(slots, motions, Motion::first);
                    let (step, id) = (V2::new(east, north), ids.get(at));
                    let run = step.length();
                    let half_run = (run - radius * UNSWEPT).at_least(L::zero()) * 0.5;
                    let half = step * (half_run / run.nonzero());
                    // A point touches nothing. That flag is the sign bit.
                    let id = radius.is_le(L::zero()).select(-id.abs(), id);
                    let rows = [x - half.x, y - half.y, radius + half_run, id];
                    let lanes = &Column([0, 1, 2, 3, 4, 5, 6, 7]);
                    at.scatter(lanes, circles, rows, |circle, row| *circle = bytemuck::cast(row));
                }
            }
        },
    );
}

impl Table {
    /// Fills each shard's intake with its `chosen` units, on this thread.
    pub(super) fn encircle(
        &self,
        chosen: impl Fn(usize) -> SlotSet,
        flags: u32,
        grid: &Grid,
        backend: Backend,
        intakes: &mut [Intake],
    ) {
        let mut room = Room::default();
        for (shard, (groups, intake)) in self.groups.iter().zip(intakes).enumerate() {
            let (first, chosen) = (shard * SHARD, &chosen(shard));
            let (places, motions) = (&self.places[first..], &self.motions[first..]);
            let members =
                Members { places, motions, groups, chosen, first_id: first as u32 | flags };
            encircle(backend, &members, grid, &mut room, intake);
        }
    }
}
