//! Keeping enemies out of each other.
//!
//! A push is worked out from the contacts before it, so it can put a body into one that it did not touch. A walker
//! that has so come into an enemy takes back its whole move. That can put it into another that followed it, so this
//! goes on in rounds. Each body goes back once at most, and all were apart where they began.

use std::ops::ControlFlow;

use super::snapshot::Snapshot;
use super::sweep::{ENTANGLED, are_level};
use super::task::{Nudge, Task};
use crate::lanes::{Lanes, Prefetch, V2, kernel};
use crate::model::Footing;
use crate::space::Circle;
use crate::store::{Bits, SHARD, SlotSet};
use crate::unit::index::SLOT;
use crate::unit::table::Table;

/// The overlap that counts, as a share of the sum of the radii. Bodies that began [`ENTANGLED`] may push through
/// others, or a heap of several teams could never spread.
const OVERLAP: f32 = 0.003;
/// A body with more neighbours than this is in a heap, and is let be.
const MOST_NEIGHBOURS: usize = 256;

/// Whether any two bodies that collide are enemies.
pub(super) fn has_enemies(table: &Table) -> bool {
    let slots = table.groups.iter().enumerate();
    let slots = slots
        .flat_map(|(shard, groups)| groups.colliders.iter().map(move |own| shard * SHARD + own));
    let mut teams = slots.map(|slot| table.teams[slot]).filter(|team| team.number().is_some());
    teams.next().is_some_and(|first| teams.any(|team| team.opposes(first)))
}

kernel! {
    pub(super) fn find_intruders(task: &mut Task, snapshot: &Snapshot, idle: &[SlotSet]) = find
}

/// Lists the bodies that must go back because of where the task's nudges have put theirs.
#[inline(always)]
fn find<L: Lanes>(
    Task { nudges, intruders, bystanders, has_heap, .. }: &mut Task,
    snapshot: &Snapshot,
    idle: &[SlotSet],
) {
    let (table, is_idle) = (snapshot.table, |slot: usize| idle[slot / SHARD].contains(slot));
    intruders.clear();
    bystanders.clear();
    *has_heap = false;
    for slot in nudges.iter().map(|nudge| nudge.slot as usize) {
        table.prefetch(slot);
        Prefetch::entry(table.targets.moves()[0], slot).next::<1>();
    }
    for slot in nudges.iter().map(|nudge| nudge.slot as usize).filter(|&slot| walks(table, slot)) {
        let first = intruders.len();
        let flow = walkers_near::<L>(
            slot,
            snapshot,
            #[inline(always)]
            |other| {
                if !table.teams[other].opposes(table.teams[slot]) {
                    return ControlFlow::Continue(());
                }
                let (now, before) =
                    (overlap(table, slot, other), overlap_before(table, slot, other));
                if now > OVERLAP.at_least(before) {
                    for [one, other] in [[slot, other], [other, slot]] {
                        let toward = table.point(other) - table.point(one);
                        intruders
                            .extend((travel(table, one).dot(toward) > 0.0).then_some(one as u32));
                    }
                    // Whichever has moved goes back, if neither went toward the other.
                    let stays = |slot| !intruders[first..].contains(&(slot as u32));
                    if stays(slot) && stays(other) {
                        intruders.extend([slot, other].map(|slot| slot as u32));
                    }
                }
                *has_heap |= before > ENTANGLED && is_idle(slot) && is_idle(other);
                if before > ENTANGLED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        if flow.is_break() {
            intruders.truncate(first);
        }
    }
    let mut kept = 0;
    for index in 0..intruders.len() {
        let slot = intruders[index] as usize;
        let mut is_calm = is_idle(slot);
        let flow = walkers_near::<L>(
            slot,
            snapshot,
            #[inline(always)]
            |other| {
                is_calm &= is_idle(other);
                match table.teams[other].opposes(table.teams[slot])
                    && overlap_before(table, slot, other) > ENTANGLED
                {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            },
        );
        let goes_back = flow.is_continue() && !travel(table, slot).is_zero();
        bystanders.extend((goes_back && is_calm).then_some(slot as u32));
        intruders[kept] = slot as u32;
        kept += usize::from(goes_back && !is_calm);
    }
    intruders.truncate(kept);
}

/// The nudge that takes a body back to where it began the tick.
pub(super) fn retreat(slot: u32, table: &Table) -> Nudge {
    let V2 { x, y } = -travel(table, slot as usize);
    Nudge { slot, change: [0.0, 0.0, x, y] }
}

/// Visits the walkers that a body touches now or did as the tick began, and perhaps more.
#[inline(always)]
fn walkers_near<L: Lanes>(
    slot: usize,
    snapshot: &Snapshot,
    mut visit: impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let (table, V2 { x, y }, mut count) = (snapshot.table, snapshot.table.point(slot), 0);
    // Circles leave a quarter of a radius off the start of a sweep.
    let radius = 1.25 * table.radius(slot) + travel(table, slot).length() + snapshot.grids.slack;
    snapshot.around::<L>(
        Circle { x, y, radius, id: slot as u32 },
        table.radius(slot),
        #[inline(always)]
        |circle| {
            let other = (circle.id & SLOT) as usize;
            count += 1;
            match other != slot && walks(table, other) {
                _ if count > MOST_NEIGHBOURS => ControlFlow::Break(()),
                true => visit(other),
                false => ControlFlow::Continue(()),
            }
        },
    )
}

/// Ice and platforms move bodies by rules of their own.
#[inline(always)]
fn walks(table: &Table, slot: usize) -> bool {
    matches!(table.footing(slot), Footing::Ground | Footing::Swimming | Footing::Flying)
        && table.teams[slot].number().is_some()
        && table.platform(slot).is_none()
        && !table.groups[slot / SHARD].placed.contains(slot)
}

#[inline(always)]
fn travel(table: &Table, slot: usize) -> V2 {
    let before = table.position_before(slot);
    table.point(slot) - V2::new(before.x, before.y)
}

#[inline(always)]
fn overlap(table: &Table, one: usize, other: usize) -> f32 {
    overlap_at(
        table,
        [one, other],
        table.point(one) - table.point(other),
        table.position(one).z - table.position(other).z,
    )
}

#[inline(always)]
fn overlap_before(table: &Table, one: usize, other: usize) -> f32 {
    let offset = table.position_before(one) - table.position_before(other);
    overlap_at(
        table,
        [one, other],
        V2::new(offset.x, offset.y),
        table.position(one).z - table.position(other).z,
    )
}

/// As a share of the sum of their radii.
#[inline(always)]
fn overlap_at(table: &Table, [one, other]: [usize; 2], offset: V2, rise: f32) -> f32 {
    let (reach, distance) = (table.radius(one) + table.radius(other), offset.length());
    if are_level(rise, reach, distance) { 1.0 - distance / reach } else { 0.0 }
}
