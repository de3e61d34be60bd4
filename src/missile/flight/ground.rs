//! One missile and the ground: at its launch, at its end, and as it is drawn.

use crate::lanes::{Column, Lanes, V3};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Clearance, CoreColumns, Deflection, GroundMode, Probe};
use crate::space::{Profile, Terrain};
use crate::store::{Record, view_mut};

/// The terrain, unless there is none or the phase ignores it.
#[inline(always)]
fn heeded<'a>(phase: u32, context: &Context<'a>) -> Option<&'a Terrain> {
    let mode = || GroundMode(context.plans.rows[phase as usize].clearance[3]);
    context.terrain.filter(|_| mode().heeds_ground())
}

/// Starts the clearance of a missile that has just been put in its pool. One that is to be kept above
/// the ground starts no lower than on it.
#[inline(always)]
pub(crate) fn start_clearance(
    block: &mut [Column],
    lane: usize,
    layout: &Layout,
    context: &Context,
) {
    let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) else { return };
    let position = V3::read(&view_mut::<CoreColumns>(block, 0).position, lane);
    let ground = terrain.height(position.x, position.y);
    let held = (position.z - ground).at_least(0.0);
    Clearance { deflection: Deflection::none(), held }.write_to(block, offset, lane);
    if position.z < ground {
        let [clearance, .., mode] =
            context.plans.rows[layout.phases(block, lane)[0] as usize].clearance;
        let flags = layout.probe.map_or(0, |offset| Probe::read_from(block, offset, lane).flags);
        if GroundMode(mode)
            .unless_stopped(flags & Probe::HITS_TERRAIN != 0, clearance)
            .heeds_ground()
        {
            let core = view_mut::<CoreColumns>(block, 0);
            ground.write(&mut core.position.z, lane);
            ground.write(&mut core.previous.z, lane);
        }
    }
}

/// A point, or the ground above it if the phase keeps to that.
#[inline(always)]
pub(crate) fn lifted_onto_ground(point: V3, phase: u32, context: &Context) -> V3 {
    heeded(phase, context)
        .map_or(point, |terrain| point.with_z(point.z.at_least(terrain.height(point.x, point.y))))
}

/// Where a flight's last move ends. Only one that began above the ground is lifted onto it.
#[inline(always)]
pub(crate) fn resting_place(from: V3, to: V3, phase: u32, context: &Context) -> V3 {
    let lifted = lifted_onto_ground(to, phase, context);
    let was_buried = || lifted_onto_ground(from, phase, context).z > from.z + 0.01;
    if lifted.z > to.z && was_buried() { to } else { lifted }
}

/// Whether a move would take a missile in this phase into ground that it heeds.
pub(crate) fn runs_aground(from: V3, motion: V3, phase: u32, context: &Context) -> bool {
    heeded(phase, context).is_some_and(|terrain| {
        let [_, steepest] = terrain.highest_and_steepest(from.x, from.y, motion.flat_length());
        let mut profile = Profile::new(terrain, true, from, motion, steepest);
        profile.rise_to_clear(true, motion.z) > motion.z
    })
}
