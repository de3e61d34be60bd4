//! Keeps missiles off the ground.

use super::Context;
use super::advance::{TOLERANCE, approach};
use super::drivers::{Thrust, ThrustColumns};
use super::flight::Step;
use super::layout::Layout;
use super::plan::Rate;
use super::probe::{Probe, ProbeColumns};
use super::state::CoreColumns;
use crate::lanes::{At, Column, Lanes, Mask, V3, each_at, kernel};
use crate::model::Phase;
use crate::space::Terrain;
use crate::store::{Page, Record, record, split, view, view_mut};

/// Clearance fades to nothing over this many times its own height from the target.
const FADE_RUN: f32 = 2.0;

/// How a phase treats the ground, as its row stores it.
const IGNORES: f32 = 0.0;
const FADES: f32 = 1.0;
const HOLDS: f32 = 2.0;

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Clearance / ClearanceColumns {
        /// How fast it is climbing for the ground ahead.
        climb: f32,
        /// The clearance that it has gained so far. One that starts low rises to the rest, rather
        /// than jumping to it.
        held: f32,
    }
}

impl Clearance {
    pub fn at_launch(position: V3, terrain: &Terrain) -> Self {
        Self {
            climb: 0.0,
            held: (position.z - terrain.height(position.x, position.y)).at_least(0.0),
        }
    }
}

pub(super) fn row(phase: &Phase, rate: Rate) -> [f32; 4] {
    let mode = match (phase.ignores_terrain, phase.clearance_near_target) {
        (Some(true), _) => IGNORES,
        (_, Some(true)) => HOLDS,
        _ => FADES,
    };
    let acceleration = rate.per_tick_squared(phase.clearance_acceleration.unwrap_or(0.0));
    [phase.clearance.unwrap_or(0.0), phase.clearance_lookahead.unwrap_or(0.0), acceleration, mode]
}

/// The height that a missile at `point` must not be below, or minus infinity.
#[inline(always)]
pub(super) fn ground_below<L: Lanes>(
    at: At<L>,
    phase: &Column,
    point: V3<L>,
    context: &Context,
) -> L {
    let nothing = L::splat(f32::NEG_INFINITY);
    let Some(terrain) = context.terrain else { return nothing };
    let [.., mode] = at.look_up(phase, &context.plans.rows, |row| row.clearance);
    mode.is_gt(L::splat(IGNORES)).select(terrain.height(point.x, point.y), nothing)
}

/// As [`ground_below`], for one missile.
#[inline(always)]
pub(super) fn lifted_onto_ground(point: V3, phase: u32, context: &Context) -> V3 {
    let heeds = |[.., mode]: [f32; 4]| mode > IGNORES;
    match context.terrain.filter(|_| heeds(context.plans.rows[phase as usize].clearance)) {
        Some(terrain) => point.with_z(point.z.at_least(terrain.height(point.x, point.y))),
        None => point,
    }
}

kernel! {
    /// Lifts the `steps` that would pass too near the ground.
    pub(super) fn clearance(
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
    for (block, step) in page.blocks().zip(steps) {
        let flags = match layout.probe {
            Some(offset) => view::<ProbeColumns>(block, offset).flags,
            None => Column::default(),
        };
        let (core, rest) = split::<CoreColumns>(block, 0);
        let (thrust, rest) = split::<ThrustColumns>(rest, 0);
        let state = view_mut::<ClearanceColumns>(rest, offset - Layout::LEG - Thrust::WIDTH);
        for at in each_at::<L>() {
            let mut row = at.look_up(&thrust.phase, &context.plans.rows, |row| row.clearance);
            if layout.probe.is_some() {
                let [clearance, .., mode] = &mut row;
                let crashes = at.flagged(&flags, Probe::HITS_TERRAIN) & clearance.is_le(L::zero());
                *mode = crashes.select(L::splat(IGNORES), *mode);
            }
            clear_lanes(core, state, at, row, terrain, context, step);
        }
    }
}

#[inline(always)]
fn clear_lanes<L: Lanes>(
    core: &CoreColumns,
    state: &mut ClearanceColumns,
    at: At<L>,
    [clearance, lookahead, acceleration, mode]: [L; 4],
    terrain: &Terrain,
    context: &Context,
    step: &mut Step,
) {
    let (start, motion) = (core.position.get(at), step.motion.get(at));
    let end = start + motion;
    let heeds = mode.is_gt(L::splat(IGNORES));
    let mut low = heeds & end.z.is_le(clearance + terrain.highest());
    if low.any() {
        low = heeds & end.z.is_le(terrain.ceiling(end.x, end.y, lookahead) + clearance);
    }
    let held_if_clear = heeds.select(clearance, L::zero());
    if !low.any() {
        state.climb.set(at, L::zero());
        state.held.set(at, held_if_clear);
        return;
    }

    let aim = core.aim.get(at);
    let target = context.targets.view().sight(at, &core.target, aim);
    let holds = mode.is_ge(L::splat(HOLDS));
    let to_target = (target.position - end).flat_length();
    let ground = terrain.height(end.x, end.y);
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
            top = looks.select(top.at_least(terrain.height(ahead.x, ahead.y) + wanted), top);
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
    state.held.set(at, low.select(gained, held_if_clear));
}

#[inline(always)]
fn faded<L: Lanes>(clearance: L, to_target: L, holds: L::Mask) -> L {
    holds.select(clearance, clearance.at_most(to_target * (1.0 / FADE_RUN)))
}
