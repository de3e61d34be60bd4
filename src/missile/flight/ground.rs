//! Missiles and the ground: at their launch, at their end, and as they are drawn.

use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::drivers::ThrustColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{
    ClearanceColumns, CoreColumns, Deflection, GroundMode, Probe, ProbeColumns,
};
use crate::space::Profile;
use crate::store::{view, view_mut};

/// Starts the clearance of missiles that have just been launched. Those of the `wanted` lanes that are to be
/// kept above the ground start no lower than on it.
#[inline(always)]
pub(super) fn start_clearance<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    at: At<L>,
    wanted: L::Mask,
    context: &Context,
) {
    let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) else { return };
    let position = view::<CoreColumns>(block, 0).position.get(at);
    let (ground, state) =
        (terrain.height(position.x, position.y), view_mut::<ClearanceColumns>(block, offset));
    state.deflection.set(at, Deflection::<L>::none().0);
    state.held.set(at, (position.z - ground).at_least(L::zero()));

    let is_buried = wanted & position.z.is_lt(ground);
    if is_buried.any() {
        let phase = &view::<ThrustColumns>(block, Layout::LEG).phase;
        let [clearance, .., mode] = at.look_up(phase, &context.plans.rows, |row| row.clearance);
        let hits_terrain = match layout.probe {
            Some(offset) => {
                at.flagged(&view::<ProbeColumns>(block, offset).flags, Probe::HITS_TERRAIN)
            }
            None => L::no_lanes(),
        };
        let rises =
            is_buried & GroundMode(mode).unless_stopped(hits_terrain, clearance).heeds_ground();
        let core = view_mut::<CoreColumns>(block, 0);
        core.position.z.set_where(at, rises, ground);
        core.previous.z.set_where(at, rises, ground);
    }
}

/// Each point, or the ground above it if its phase keeps to that.
#[inline(always)]
pub(super) fn lifted_onto_ground<L: Lanes>(
    at: At<L>,
    point: V3<L>,
    phase: &Column,
    context: &Context,
) -> V3<L> {
    let Some(terrain) = context.terrain else { return point };
    let [.., mode] = at.look_up(phase, &context.plans.rows, |row| row.clearance);
    let lifted = point.z.at_least(terrain.height(point.x, point.y));
    point.with_z(GroundMode(mode).heeds_ground().select(lifted, point.z))
}

/// Where flights' last moves end. Only one that began above the ground is lifted onto it.
#[inline(always)]
pub(crate) fn resting_place<L: Lanes>(
    at: At<L>,
    [from, to]: [V3<L>; 2],
    phase: &Column,
    context: &Context,
) -> V3<L> {
    let lifted = lifted_onto_ground(at, to, phase, context);
    if !lifted.z.is_gt(to.z).any() {
        return to;
    }
    let was_buried = lifted_onto_ground(at, from, phase, context).z.is_gt(from.z + 0.01);
    (lifted.z.is_gt(to.z) & !was_buried).select3(lifted, to)
}

/// Whether a move would take a missile in this phase into ground that it heeds.
pub(crate) fn runs_aground(from: V3, motion: V3, phase: u32, context: &Context) -> bool {
    let heeds = GroundMode(context.plans.rows[phase as usize].clearance[3]).heeds_ground();
    context.terrain.filter(|_| heeds).is_some_and(|terrain| {
        let [_, steepest] = terrain.highest_and_steepest(from.x, from.y, motion.flat_length());
        let mut profile = Profile::new(terrain, true, from, motion, steepest);
        profile.rise_to_clear(true, motion.z) > motion.z
    })
}
