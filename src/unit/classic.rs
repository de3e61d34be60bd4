//! Classic ice. Each unit's turn sees the turns before it, so this is one loop in id order.

use super::index::{Area, Grids};
use super::rows::{Groups, footing, plane};
use super::step::Report;
use super::{Context, Table, Units};
use crate::lanes::{Lanes, V2};
use crate::model::{ClassicIce, Surface};
use crate::store::SHARD;

/// A collision factor over 1 would otherwise let a chain of collisions overflow.
const FASTEST: f32 = 1.0e9;

/// Gives the number of collisions.
#[inline(never)]
pub(super) fn take_turns(
    units: &mut Units,
    ice: &ClassicIce,
    context: &Context,
    grids: &mut Grids,
    reports: &mut [Report],
    found: &mut Vec<u32>,
) -> u64 {
    let (table, slack_before, mut collisions) = (&mut units.table, grids.slack, 0);
    for (shard, report) in reports.iter_mut().enumerate() {
        let Groups { awake, bodies, carried, .. } = table.groups[shard];
        let members = (awake & bodies) - carried;
        for slot in members.iter().map(|slot| shard * SHARD + slot) {
            table.groups[shard].struck.set(slot, false);
            if is_on_ice(table, slot, context) {
                collisions += u64::from(strike(table, slot, ice, context, grids, found));
                let (before, footing_before) =
                    (plane(&table.places[slot]), table.motions[slot].footing);
                slide(table, slot, ice, context);
                grids.slack = grids
                    .slack
                    .at_least(slack_before + (plane(&table.places[slot]) - before).length());
                let footing = table.motions[slot].footing;
                if context.reports_footing && footing != footing_before {
                    let (from, to) = (footing::decode(footing_before), footing::decode(footing));
                    report.footings.push(((slot % SHARD) as u32, from, to));
                }
            }
            let is_skater = is_on_ice(table, slot, context);
            let groups = &mut table.groups[shard];
            groups.skaters.set(slot, is_skater);
            groups.struck.set(slot, is_skater && groups.struck.contains(slot));
        }
    }
    collisions
}

/// A jump does not take a unit off the ice.
fn is_on_ice(table: &Table, slot: usize, context: &Context) -> bool {
    let is_above_ice = || context.surface_at(plane(&table.places[slot])) == Surface::Ice;
    let footing = table.motions[slot].footing;
    footing == footing::ICE || (footing == footing::AIRBORNE && is_above_ice())
}

/// The first step. A collision flags this unit, so only the first that is not flagged is struck.
fn strike(
    table: &mut Table,
    slot: usize,
    ice: &ClassicIce,
    context: &Context,
    grids: &Grids,
    found: &mut Vec<u32>,
) -> bool {
    if !table.groups[slot / SHARD].colliders.contains(slot) {
        return false;
    }
    let own = table.motions[slot].slide;
    let ahead = plane(&table.places[slot])
        + V2::new(own[0] / ice.units_per_cell, own[1] / ice.units_per_cell);
    found.clear();
    let area = Area::of_centres(ahead, ice.collision_range / ice.units_per_cell);
    grids.gather(table, area, context.backend, found);
    let can_be_struck = |&other: &usize| {
        let groups = &table.groups[other / SHARD];
        let is_free = groups.colliders.contains(other) && !groups.struck.contains(other);
        other != slot && is_free && is_on_ice(table, other, context)
    };
    let Some(other) = found.iter().map(|&other| other as usize).filter(can_be_struck).min() else {
        return false;
    };
    let theirs = table.motions[other].slide;
    let taken = [0, 1]
        .map(|axis| ((own[axis] + theirs[axis]) * ice.collision_factor).within(-FASTEST, FASTEST));
    (table.motions[other].slide, table.motions[slot].slide) = (taken, taken.map(|speed| -speed));
    [slot, other].into_iter().for_each(|slot| table.groups[slot / SHARD].struck.insert(slot));
    true
}

/// The other three steps.
fn slide(table: &mut Table, slot: usize, ice: &ClassicIce, context: &Context) {
    let (start, bounds) = (table.places[slot], context.physics.bounds);
    let is_open = |[x, y]: [f32; 2]| {
        let is_inside = (bounds.low.x..=bounds.high.x).contains(&x)
            && (bounds.low.y..=bounds.high.y).contains(&y);
        is_inside && context.surface_at(V2::new(x, y)) != Surface::Blocked
    };
    let was_skater = table.groups[slot / SHARD].skaters.contains(slot);
    let last = if was_skater { table.position_before(slot).row(0.0) } else { start };
    let mut position = [start[0], start[1]];
    for (axis, speed) in table.motions[slot].slide.iter_mut().enumerate() {
        let mut ahead = position;
        ahead[axis] += *speed / ice.units_per_cell;
        if is_open(ahead) {
            position = ahead;
        } else {
            *speed = 0.0;
        }
        let walked = (start[axis] - last[axis]) * ice.units_per_cell;
        *speed = (*speed + walked / ice.walk_divisor).within(-ice.speed_cap, ice.speed_cap);
        let lesser =
            ice.decelerations.into_iter().filter(|&deceleration| deceleration < speed.abs());
        *speed -= lesser.fold(0.0, f32::at_least).times_sign_of(*speed);
    }
    table.shift(slot, V2::new(position[0], position[1]), context);
}
