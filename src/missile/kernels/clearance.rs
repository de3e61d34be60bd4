//! Keeps missiles off the ground.

use super::advance::{TOLERANCE, approach};
use crate::lanes::{At, Column, Lanes, Mask, V3, each_at, kernel};
use crate::missile::drivers::ThrustColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    ClearanceColumns, CoreColumns, GroundMode, GroundTest, Probe, ProbeColumns, Step,
};
use crate::space::Terrain;
use crate::store::{Page, split, view, view_mut};

/// Clearance fades to nothing over this many times its own height from the target.
const FADE_RUN: f32 = 2.0;

/// The height that a missile at `point` must not be below, or minus infinity.
#[inline(always)]
pub(crate) fn ground_below<L: Lanes>(
    at: At<L>,
    phase: &Column,
    point: V3<L>,
    context: &Context,
) -> L {
    let nothing = L::splat(f32::NEG_INFINITY);
    let Some(terrain) = context.terrain else { return nothing };
    let [.., mode] = at.look_up(phase, &context.plans.rows, |row| row.clearance);
    GroundMode(mode).heeds_ground().select(terrain.height(point.x, point.y), nothing)
}

/// As [`ground_below`], for one missile.
#[inline(always)]
pub(crate) fn lifted_onto_ground(point: V3, phase: u32, context: &Context) -> V3 {
    let heeds = |[.., mode]: [f32; 4]| GroundMode(mode).heeds_ground();
    match context.terrain.filter(|_| heeds(context.plans.rows[phase as usize].clearance)) {
        Some(terrain) => point.with_z(point.z.at_least(terrain.height(point.x, point.y))),
        None => point,
    }
}

kernel! {
    /// Lifts the `steps` that would pass too near the ground.
    pub(crate) fn clearance(
        page: &mut Page,
        layout: &Layout,
        offset: usize,
        terrain: &Terrain,
        context: &Context,
        steps: &mut [Step],
    ) = clear_page
}

#[inline(always)]
fn clear_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    offset: usize,
    terrain: &Terrain,
    context: &Context,
    steps: &mut [Step],
) {
    // The ground that a block needs comes in from memory while earlier blocks are lifted.
    const AHEAD: usize = 2;
    for turn in 0..steps.len() + AHEAD {
        if let Some(step) = steps.get_mut(turn) {
            test_against_ceiling::<L>(page.block(turn), layout, terrain, context, step);
        }
        let Some(index) = turn.checked_sub(AHEAD) else { continue };
        let (core, rest) = split::<CoreColumns>(page.block(index), 0);
        let state = view_mut::<ClearanceColumns>(rest, offset - Layout::LEG);
        for at in each_at::<L>() {
            clear_lanes(core, state, at, terrain, context, &mut steps[index]);
        }
    }
}

#[inline(always)]
fn test_against_ceiling<L: Lanes>(
    block: &[Column],
    layout: &Layout,
    terrain: &Terrain,
    context: &Context,
    step: &mut Step,
) {
    let (core, thrust) = (view::<CoreColumns>(block, 0), view::<ThrustColumns>(block, Layout::LEG));
    for at in each_at::<L>() {
        let [clearance, lookahead, acceleration, mode] =
            at.look_up(&thrust.phase, &context.plans.rows, |row| row.clearance);
        let mut heeds = GroundMode(mode).heeds_ground();
        if let Some(offset) = layout.probe {
            let flags = &view::<ProbeColumns>(block, offset).flags;
            heeds = heeds & !(at.flagged(flags, Probe::HITS_TERRAIN) & clearance.is_le(L::zero()));
        }
        let motion = step.motion.get(at);
        let end = core.position.get(at) + motion;
        let mut low = heeds & end.z.is_le(clearance + terrain.highest());
        if low.any() {
            low = heeds & end.z.is_le(terrain.ceiling(end.x, end.y, lookahead) + clearance);
        }
        let GroundTest { is_low, row } = &mut step.ground_test;
        is_low.set(at, low.select(L::one(), L::zero()));
        row[0].set(at, heeds.select(clearance, L::zero()));
        row[1].set(at, lookahead);
        row[2].set(at, acceleration);
        row[3].set(at, mode);
        if context.exceeds_cache() && (low.any() || layout.key.has_overlays()) {
            let ahead = end + motion * (lookahead / motion.flat_length().nonzero());
            // Overlays look at the ground however high they are.
            let wanted = if layout.key.has_overlays() { !L::no_lanes() } else { low };
            terrain.prefetch_heights_for(wanted, end.x, end.y);
            terrain.prefetch_heights_for(low, ahead.x, ahead.y);
        }
    }
}

#[inline(always)]
fn clear_lanes<L: Lanes>(
    core: &CoreColumns,
    state: &mut ClearanceColumns,
    at: At<L>,
    terrain: &Terrain,
    context: &Context,
    step: &mut Step,
) {
    let GroundTest { is_low, row } = &step.ground_test;
    let (low, clearance) = (is_low.get(at).is_gt(L::zero()), row[0].get(at));
    if !low.any() {
        state.climb.set(at, L::zero());
        state.held.set(at, clearance);
        return;
    }

    let (lookahead, acceleration, mode) = (row[1].get(at), row[2].get(at), row[3].get(at));
    let (start, motion) = (core.position.get(at), step.motion.get(at));
    let end = start + motion;
    let aim = core.aim.get(at);
    let target = context.targets.view().sight(at, &core.target, aim);
    let holds = GroundMode(mode).holds_near_target();
    let to_target = (target.position - end).flat_length();
    let ground = terrain.height_for(low, end.x, end.y);
    let wanted_here = faded(clearance, to_target, holds);
    let mut top = ground + wanted_here;
    let looks = low & lookahead.is_gt(L::zero());
    if looks.any() {
        // Ground beyond the target is no obstacle.
        let (heading, furthest) =
            (motion.flat().direction_or(V3::zero()), lookahead.at_most(to_target));
        for share in [0.5, 1.0] {
            let distance = furthest * share;
            let ahead = end + heading * distance;
            let wanted = faded(clearance, to_target - distance, holds);
            let height = terrain.height_for(looks, ahead.x, ahead.y);
            top = looks.select(top.at_least(height + wanted), top);
        }
    }

    let climbing = low & end.z.is_lt(top);
    let climb = (state.climb.get(at) + acceleration).at_most(top - start.z);
    let held = (state.held.get(at) + motion.flat_length()).at_most(clearance);
    let height = end.z.at_least(start.z + climb).at_least(ground + held.at_most(wanted_here));
    // Lifting the end of a step that passes through the target would make it miss.
    let approach = approach(core, at, step, start - aim, target.position - aim);
    let reach = core.reach.get(at) + target.radius + TOLERANCE;
    let striking = approach.miss(reach).is_le(L::zero()) & !holds;
    step.motion.z.set(at, (climbing & !striking).select(height - start.z, motion.z));
    state.climb.set(at, climbing.select(climb.at_least(L::zero()), L::zero()));
    let gained = held.at_least(height - ground).at_most(clearance);
    state.held.set(at, low.select(gained, clearance));
}

#[inline(always)]
fn faded<L: Lanes>(clearance: L, to_target: L, holds: L::Mask) -> L {
    holds.select(clearance, clearance.at_most(to_target * (1.0 / FADE_RUN)))
}
