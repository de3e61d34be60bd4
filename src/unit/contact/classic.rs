//! Classic ice. Each unit's turn sees the turns before it, so this is one loop in id order.

use crate::lanes::{Lanes, V2};
use crate::model::{ClassicIce, Footing, Surface};
use crate::space::{Circle, CircleTree, LazyTree};
use crate::store::{SHARD, lengthen};
use crate::unit::index::{Area, Grids, circle_of};
use crate::unit::motion::Report;
use crate::unit::physics::Context;
use crate::unit::table::{Groups, Table, Units};

/// A collision factor over 1 would otherwise let a chain of collisions overflow.
const FASTEST: f32 = 1.0e9;
/// A search of the grids wastes nothing up to this many tests.
const FREE_TESTS: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct ClassicScratch {
    found: Vec<u32>,
    /// The colliders, if they are too piled up for the grids. It is kept up to date after each turn,
    /// and hides those that cannot be struck.
    tree: LazyTree,
    /// By slot: where each is in the tree.
    indices: Vec<u32>,
}

impl ClassicScratch {
    /// The lowest slot in an area that can be struck, other than `slot`.
    fn first_in(
        &mut self,
        area: Area,
        slot: usize,
        table: &Table,
        context: &Context,
        grids: &Grids,
    ) -> Option<usize> {
        if let Some(tree) = self.tree.get_mut() {
            tree.replace(self.indices[slot] as usize, hidden(table, slot));
            return tree.first_within(area.centre, area.range).map(|other| other as usize);
        }
        self.found.clear();
        let tested = grids.gather(table, area, context.backend, &mut self.found);
        if tested > FREE_TESTS {
            self.count_waste(tested - FREE_TESTS, table, context);
        }
        let others = self.found.iter().map(|&other| other as usize);
        others.filter(|&other| other != slot && can_be_struck(table, other, context)).min()
    }

    #[cold]
    fn count_waste(&mut self, tests: usize, table: &Table, context: &Context) {
        let colliders = || table.slots.iter().filter(|&slot| is_collider(table, slot));
        self.tree.waste(tests, table.slots.len(), &|circles| {
            circles.extend(colliders().map(|slot| circle_of(table, slot)));
        });
        if let Some(tree) = self.tree.get() {
            lengthen(&mut self.indices, table.positions.len(), || 0);
            (0..)
                .zip(tree.circles())
                .for_each(|(index, one)| self.indices[one.id as usize] = index);
            colliders().for_each(|slot| self.refresh(table, slot, context));
        }
    }

    #[inline]
    fn refresh(&mut self, table: &Table, slot: usize, context: &Context) {
        if let Some(tree) = self.tree.get_mut().filter(|_| is_collider(table, slot)) {
            let is_shown = can_be_struck(table, slot, context);
            let circle = if is_shown { circle_of(table, slot) } else { hidden(table, slot) };
            tree.replace(self.indices[slot] as usize, circle);
        }
    }
}

fn hidden(table: &Table, slot: usize) -> Circle {
    Circle { id: CircleTree::HIDDEN, ..circle_of(table, slot) }
}

fn is_collider(table: &Table, slot: usize) -> bool {
    table.groups[slot / SHARD].colliders.contains(slot)
}

fn can_be_struck(table: &Table, slot: usize, context: &Context) -> bool {
    let is_flagged = table.groups[slot / SHARD].struck.contains(slot);
    is_collider(table, slot) && !is_flagged && is_on_ice(table, slot, context)
}

/// Gives the number of collisions.
#[inline(never)]
pub(crate) fn take_turns(
    units: &mut Units,
    ice: &ClassicIce,
    context: &Context,
    grids: &mut Grids,
    reports: &mut [Report],
    scratch: &mut ClassicScratch,
) -> u64 {
    let (table, slack_before, mut collisions) = (&mut units.table, grids.slack, 0);
    scratch.tree.expire();
    for (shard, report) in reports.iter_mut().enumerate() {
        let Groups { awake, bodies, carried, .. } = table.groups[shard];
        let members = (awake & bodies) - carried;
        for slot in members.iter().map(|slot| shard * SHARD + slot) {
            table.groups[shard].struck.set(slot, false);
            if is_on_ice(table, slot, context) {
                collisions += u64::from(strike(table, slot, ice, context, grids, scratch));
                let (before, footing_before) = (table.point(slot), table.footing(slot));
                slide(table, slot, ice, context);
                grids.slack =
                    grids.slack.at_least(slack_before + (table.point(slot) - before).length());
                let footing = table.footing(slot);
                if context.reports_footing && footing != footing_before {
                    report.footings.push(((slot % SHARD) as u32, footing_before, footing));
                }
            }
            let is_skater = is_on_ice(table, slot, context);
            let groups = &mut table.groups[shard];
            groups.skaters.set(slot, is_skater);
            groups.struck.set(slot, is_skater && groups.struck.contains(slot));
            scratch.refresh(table, slot, context);
        }
    }
    collisions
}

/// A jump does not take a unit off the ice.
fn is_on_ice(table: &Table, slot: usize, context: &Context) -> bool {
    let is_above_ice = || context.surface_at(table.point(slot)) == Surface::Ice;
    let footing = table.motions[slot].footing;
    footing.is(Footing::Ice) || (footing.is(Footing::Airborne) && is_above_ice())
}

/// The first step. A collision flags this unit, so only the first that is not flagged is struck.
fn strike(
    table: &mut Table,
    slot: usize,
    ice: &ClassicIce,
    context: &Context,
    grids: &Grids,
    scratch: &mut ClassicScratch,
) -> bool {
    if !is_collider(table, slot) {
        return false;
    }
    let own = table.motions[slot].slide;
    let ahead =
        table.point(slot) + V2::new(own[0] / ice.units_per_cell, own[1] / ice.units_per_cell);
    let area = Area::of_centres(ahead, ice.collision_range / ice.units_per_cell);
    let Some(other) = scratch.first_in(area, slot, table, context, grids) else { return false };
    let theirs = table.motions[other].slide;
    let taken = [0, 1]
        .map(|axis| ((own[axis] + theirs[axis]) * ice.collision_factor).within(-FASTEST, FASTEST));
    (table.motions[other].slide, table.motions[slot].slide) = (taken, taken.map(|speed| -speed));
    [slot, other].into_iter().for_each(|slot| table.groups[slot / SHARD].struck.insert(slot));
    scratch.refresh(table, other, context);
    true
}

/// The other three steps.
fn slide(table: &mut Table, slot: usize, ice: &ClassicIce, context: &Context) {
    let (start, bounds) = (table.positions[slot], context.physics.bounds);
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
