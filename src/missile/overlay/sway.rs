//! Moves the true position with the overlays, and paces the core so that the true speed holds.

use std::f32::consts::TAU;

use super::envelope::EnvelopeColumns;
use super::motion::{CycleColumns, SwingColumns};
use super::{OverlayRow, SwayColumns, layer_width};
use crate::lanes::{At, Column, Frame, Lanes, Mask, V3, cos, each_at, kernel, sin};
use crate::missile::Context;
use crate::missile::clearance::ground_below;
use crate::missile::drivers::{Thrust, ThrustColumns};
use crate::missile::flight::{Step, Taken};
use crate::missile::layout::Layout;
use crate::missile::state::CoreColumns;
use crate::model::mover::OverlayKind;
use crate::store::{Page, Record, split, view_mut};

/// The pace is a forecast. A true step may be this much too long before it is cut short.
const LEEWAY: f32 = 1.03;

/// What the overlays ask of some lanes.
struct Wanted<L: Lanes> {
    offset: V3<L>,
    /// The offset after another step like this one.
    next_offset: V3<L>,
    /// How far the overlays' own motion can take the offset in a tick.
    most_change: L,
    alerts: L::Mask,
}

/// How some lanes stand after their step.
#[derive(Clone, Copy)]
pub(super) struct Progress<L> {
    frame: Frame<L>,
    pub length: L,
    pub flown: L,
    pub left: L,
    /// The missile's own share of the closing: less than 1 if the target comes to meet it.
    pub own_share: L,
}

kernel! {
    pub(in crate::missile) fn overlays(
        page: &mut Page,
        layout: &Layout,
        context: &Context,
        steps: &mut [Step],
        taken: &[Taken],
    ) = sway_page
}

#[inline(always)]
fn sway_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    steps: &mut [Step],
    taken: &[Taken],
) {
    let [Some(first), second] = layout.key.overlays else { return };
    let rows = context.plans.overlay_rows.as_slice();
    for ((block, step), taken) in page.blocks().zip(steps).zip(taken) {
        let (core, rest) = split::<CoreColumns>(block, 0);
        let (thrust, rest) = split::<ThrustColumns>(rest, 0);
        let (sway, layers) =
            split::<SwayColumns>(rest, layout.overlays - Layout::LEG - Thrust::WIDTH);
        for at in each_at::<L>() {
            let gap = core.aim.get(at) - core.position.get(at);
            let gap = gap.with_z(gap.z * core.depth.get(at));
            let (length, distance) = (taken.length.get(at), gap.length());
            let oncoming = (taken.old_aim.get(at) - core.aim.get(at)).dot(gap).at_least(L::zero());
            // Both parts of the closing are times the distance, which saves a division.
            let own = (length * distance).nonzero();
            let progress = Progress {
                frame: core.frame(at),
                length,
                flown: core.flown.get(at),
                left: distance - taken.reach.get(at),
                own_share: own / (own + oncoming),
            };
            let mut wanted = advance_layer(first, layers, at, progress, rows);
            if let Some(second) = second {
                let other =
                    advance_layer(second, &mut layers[layer_width(first)..], at, progress, rows);
                wanted.offset = wanted.offset + other.offset;
                wanted.next_offset = wanted.next_offset + other.next_offset;
                wanted.most_change = wanted.most_change + other.most_change;
                wanted.alerts = wanted.alerts | other.alerts;
            }
            step.alerts |= at.bits(wanted.alerts);
            follow(
                wanted,
                core,
                sway,
                &thrust.phase,
                at,
                step.motion.get(at),
                progress.length,
                context,
            );
        }
    }
}

#[inline(always)]
fn advance_layer<L: Lanes>(
    kind: OverlayKind,
    columns: &mut [Column],
    at: At<L>,
    progress: Progress<L>,
    rows: &[OverlayRow],
) -> Wanted<L> {
    let (envelope, motion) = split::<EnvelopeColumns>(columns, 0);
    let scales = envelope.advance(at, progress);
    let (moved, alerts) = if kind == OverlayKind::Revolver {
        (view_mut::<SwingColumns>(motion, 0).advance(at), scales.at_knot)
    } else {
        let (moved, at_half) = view_mut::<CycleColumns>(motion, 0).advance(at, progress.length);
        (moved, scales.at_knot | at_half)
    };
    let next_angle = moved.angle + moved.change;

    let [x, y, z, _] = at.gather(&envelope.row, rows, |row| row.at_quarter_turn);
    let axis = progress.frame.to_world(V3::new(x, y, z));
    let mut offset = axis * (scales.now * sin(moved.angle));
    let mut next_offset = axis * (scales.next * sin(next_angle));
    if kind != OverlayKind::Wave {
        let [x, y, z, _] = at.gather(&envelope.row, rows, |row| row.at_start);
        let axis = progress.frame.to_world(V3::new(x, y, z));
        offset = offset + axis * (scales.now * cos(moved.angle));
        next_offset = next_offset + axis * (scales.next * cos(next_angle));
    }
    let most_change = (scales.next - scales.now).abs() + (scales.now * moved.change).abs() * TAU;
    Wanted { offset, next_offset, most_change, alerts }
}

/// Takes the offset as near to the wanted one as the phase's speed allows. The wanted offset leaps
/// when the missile's frame does, and then the true position has to catch up over a few ticks.
#[inline(always)]
#[allow(clippy::too_many_arguments, reason = "it is the second half of one loop body")]
fn follow<L: Lanes>(
    wanted: Wanted<L>,
    core: &mut CoreColumns,
    sway: &mut SwayColumns,
    phase: &Column,
    at: At<L>,
    motion: V3<L>,
    length: L,
    context: &Context,
) {
    let Wanted { mut offset, mut next_offset, most_change, .. } = wanted;
    let position = core.position.get(at);
    if context.terrain.is_some() {
        let lowest = ground_below(at, phase, position + offset, context) - position.z;
        offset.z = offset.z.at_least(lowest);
        next_offset.z = next_offset.z.at_least(lowest - motion.z);
    }

    let (old_offset, pace, slowest) =
        (sway.offset.get(at), core.pace.get(at), sway.slowest_pace.get(at));
    let true_step = motion + offset - old_offset;
    // Where the core can slow no further, the overlays still run their course.
    let unchecked = pace.is_le(slowest).select(length + most_change, L::zero());
    let allowed = (length * LEEWAY / pace).at_least(unchecked);
    let too_long = true_step.length_squared().is_gt(allowed * allowed);
    if too_long.any() {
        let mut reached = old_offset + true_step * (allowed / true_step.length()) - motion;
        if context.terrain.is_some() {
            let ground = ground_below(at, phase, position + reached, context);
            reached.z = reached.z.at_least(ground - position.z);
        }
        offset = too_long.select3(reached, offset);
    }
    sway.offset.set(at, offset);

    let next_true_step = (motion + next_offset - offset).length();
    core.pace.set(at, (length.nonzero() / next_true_step.nonzero()).within(slowest, L::one()));
}
