//! Classic ice. Each unit's turn sees the turns before it, so this is one loop in id order.

use crate::lanes::{At, BLOCK, Column, Lanes, V2};
use crate::model::{ClassicIce, Footing, Surface};
use crate::space::{Circle, CircleTree, LazyTree};
use crate::store::{Bits, SHARD, lengthen};
use crate::unit::index::{Area, Grids, circle_of};
use crate::unit::motion::{BodyLanes, IntentLanes, Report};
use crate::unit::physics::Context;
use crate::unit::table::{Groups, Intent, Table, Units};

/// A collision factor over 1 would otherwise let a chain of collisions overflow.
const FASTEST: f32 = 1.0e9;
/// How far short a step that is taken in pieces may fall, as a share of its coordinates.
const ROUNDING: f32 = 1.0e-6;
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
    let (Units { table, intents, .. }, slack_before, mut collisions) = (units, grids.slack, 0);
    scratch.tree.expire();
    for (shard, report) in reports.iter_mut().enumerate() {
        let Groups { awake, bodies, carried, .. } = table.groups[shard];
        let members = awake.and(&bodies).without(&carried);
        for slot in members.iter().map(|slot| shard * SHARD + slot) {
            table.groups[shard].struck.set(slot, false);
            let (before, footing_before) = (table.point(slot), table.footing(slot));
            if matches!(footing_before, Footing::Ice | Footing::Airborne) {
                if is_on_ice(table, slot, context) {
                    collisions += u64::from(strike(table, slot, ice, context, grids, scratch));
                }
                match footing_before {
                    Footing::Ice => slide(table, slot, ice, context),
                    _ => coast(table, slot, ice, context),
                }
                if intents[slot].has_goal() && arrives(table, intents, slot) {
                    report.arrived.insert(slot);
                }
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

/// One that jumps can still strike and be struck.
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
    let start = table.positions[slot];
    let was_skater = table.groups[slot / SHARD].skaters.contains(slot);
    let last = if was_skater { table.position_before(slot).row(0.0) } else { start };
    let mut speeds = table.motions[slot].slide;
    table.edit_body(slot, context, 0.0, |body| {
        for (axis, along) in [V2::new(1.0, 0.0), V2::new(0.0, 1.0)].into_iter().enumerate() {
            let mut speed = speeds[axis];
            if speed != 0.0 && !goes(body, along * (speed / ice.units_per_cell), context) {
                speed = 0.0;
            }
            let walked = (start[axis] - last[axis]) * ice.units_per_cell;
            speed = (speed + walked / ice.walk_divisor).within(-ice.speed_cap, ice.speed_cap);
            let lesser = ice.decelerations.into_iter().filter(|&loss| loss < speed.abs());
            speeds[axis] = speed - lesser.fold(0.0, f32::at_least).times_sign_of(speed);
        }
        body.slide = V2::new(speeds[0], speeds[1]);
    });
    table.targets.rows_mut()[slot] = table.positions[slot];
}

/// In the air a slide neither gains nor slows.
fn coast(table: &mut Table, slot: usize, ice: &ClassicIce, context: &Context) {
    table.edit_body(slot, context, 0.0, |body| {
        body.travel(At::FIRST, body.slide * (1.0 / ice.units_per_cell), 0.0, context);
    });
    table.targets.rows_mut()[slot] = table.positions[slot];
}

/// Takes a step along one axis, as far as it can, and gives whether nothing stopped it. One that would
/// end out of bounds is not begun.
fn goes(body: &mut BodyLanes<f32>, step: V2, context: &Context) -> bool {
    let (to, run) = (body.position + step, step.length());
    if context.physics.confine(to, body.radius) != to {
        return false;
    }
    let floor = body.travel(At::FIRST, step, 0.0, context);
    body.settle(&floor, run, context.physics);
    let rounding = (to.x.abs() + to.y.abs() + run) * ROUNDING;
    (to - body.position).dot(step) <= rounding * run
}

/// Stops a pawn whose slide took it past its goal, and gives whether that did.
fn arrives(table: &Table, intents: &mut [Intent], slot: usize) -> bool {
    let (at, slots) = (At::FIRST, &Column([slot as u32; BLOCK]));
    let body = BodyLanes::load(at, slots, &table.positions, &table.motions, table.profiles.all());
    let mut steering = IntentLanes::load(at, slots, intents);
    let arrives = steering.arrive(&body, false);
    if arrives {
        steering.store_aim(at, slots, intents);
    }
    arrives
}
