//! Moves the true position with the overlays, and paces the core so that the true speed holds.

use std::f32::consts::TAU;

use bytemuck::Zeroable;

use super::envelope::{EnvelopeColumns, Progress};
use super::motion::{CycleColumns, SwingColumns};
use super::{OverlayRow, Sway, SwayColumns, layer_width};
use crate::lanes::{Column, Column3, Lanes, Mask, V3, cos, each_at, kernel, sin};
use crate::missile::Context;
use crate::missile::clearance::ground_below;
use crate::missile::drivers::{Thrust, ThrustColumns};
use crate::missile::flight::{MOST_BLOCKS, Step, Taken};
use crate::missile::layout::Layout;
use crate::missile::state::{Core, CoreColumns};
use crate::model::mover::OverlayKind;
use crate::store::{BlockSet, Page, Record, split, view_mut};

/// The pace is a forecast. A true step may be this much too long before it is cut short.
const LEEWAY: f32 = 1.03;

/// What one pass over a block hands to the next.
#[derive(Clone, Copy, Zeroable)]
struct Wanted {
    /// In the missile's frame.
    offset: Column3,
    /// The offset after another step like this one.
    next_offset: Column3,
    /// How far the overlays' own motion can take the offset in a tick.
    most_change: Column,
}

#[derive(Zeroable)]
pub(crate) struct OverlayScratch([Wanted; MOST_BLOCKS]);

kernel! {
    pub(in crate::missile) fn overlays(
        page: &mut Page,
        layout: &Layout,
        context: &Context,
        steps: &[Step],
        taken: &mut [Taken],
        scratch: &mut OverlayScratch,
    ) = sway_page
}

#[inline(always)]
fn sway_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    steps: &[Step],
    taken: &mut [Taken],
    OverlayScratch(wanted): &mut OverlayScratch,
) {
    let (rows, first) = (context.plans.overlay_rows.as_slice(), layout.overlays + Sway::WIDTH);
    let mut offset = first;
    for kind in layout.key.overlays.into_iter().flatten() {
        let mut at_knots = BlockSet::default();
        for (index, ((block, taken), wanted)) in
            page.blocks().zip(&mut *taken).zip(&mut *wanted).enumerate()
        {
            let (core, rest) = split::<CoreColumns>(block, 0);
            let layer = LayerColumns {
                kind,
                columns: &mut rest[offset - Core::WIDTH..],
                adds: offset > first,
            };
            at_knots.insert_if(layer.advance::<L>(core, rows, taken, wanted), index);
        }
        for index in at_knots {
            let envelope = view_mut::<EnvelopeColumns>(page.block(index), offset);
            for at in each_at::<L>() {
                taken[index].overlay_alerts |= at.bits(envelope.pass_knot(at));
            }
        }
        offset += layer_width(kind);
    }
    for (((block, step), taken), wanted) in page.blocks().zip(steps).zip(&*taken).zip(&*wanted) {
        follow::<L>(block, layout, context, step, taken, wanted);
    }
}

/// One overlay of a block.
struct LayerColumns<'a> {
    kind: OverlayKind,
    columns: &'a mut [Column],
    /// An earlier overlay has already said what it wants.
    adds: bool,
}

impl LayerColumns<'_> {
    /// Returns whether any of the block's envelopes has reached its knot.
    #[inline(always)]
    fn advance<L: Lanes>(
        self,
        core: &CoreColumns,
        rows: &[OverlayRow],
        taken: &mut Taken,
        wanted: &mut Wanted,
    ) -> bool {
        let mut any_at_knot = false;
        let (envelope, motion) = split::<EnvelopeColumns>(self.columns, 0);
        for at in each_at::<L>() {
            let length = taken.length.get(at);
            let (flown, left, own_share) =
                (core.flown.get(at), taken.left.get(at), taken.own_share.get(at));
            let scales = envelope.advance(at, Progress { length, flown, left, own_share });
            any_at_knot |= scales.at_knot.any();
            let moved = if self.kind == OverlayKind::Revolver {
                view_mut::<SwingColumns>(motion, 0).advance(at)
            } else {
                let (moved, at_half) = view_mut::<CycleColumns>(motion, 0).advance(at, length);
                taken.overlay_alerts |= at.bits(at_half);
                moved
            };

            let next_angle = moved.angle + moved.change;
            let [x, y, z, _] = at.look_up(&envelope.row, rows, |row| row.at_quarter_turn);
            let mut offset = V3::new(x, y, z) * (scales.now * sin(moved.angle));
            let mut next_offset = V3::new(x, y, z) * (scales.next * sin(next_angle));
            if self.kind != OverlayKind::Wave {
                let [x, y, z, _] = at.look_up(&envelope.row, rows, |row| row.at_start);
                offset = offset + V3::new(x, y, z) * (scales.now * cos(moved.angle));
                next_offset = next_offset + V3::new(x, y, z) * (scales.next * cos(next_angle));
            }
            let mut most_change =
                (scales.next - scales.now).abs() + (scales.now * moved.change).abs() * TAU;
            if self.adds {
                offset = offset + wanted.offset.get(at);
                next_offset = next_offset + wanted.next_offset.get(at);
                most_change = most_change + wanted.most_change.get(at);
            }
            wanted.offset.set(at, offset);
            wanted.next_offset.set(at, next_offset);
            wanted.most_change.set(at, most_change);
        }
        any_at_knot
    }
}

/// Takes the offset as near to the wanted one as the phase's speed allows. The wanted offset leaps
/// when the missile's frame does, and then the true position has to catch up over a few ticks.
#[inline(always)]
fn follow<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    context: &Context,
    step: &Step,
    taken: &Taken,
    wanted: &Wanted,
) {
    let (core, rest) = split::<CoreColumns>(block, 0);
    let (thrust, rest) = split::<ThrustColumns>(rest, 0);
    let sway = view_mut::<SwayColumns>(rest, layout.overlays - Layout::LEG - Thrust::WIDTH);
    for at in each_at::<L>() {
        let (frame, motion, length) = (core.frame(at), step.motion.get(at), taken.length.get(at));
        let mut offset = frame.to_world(wanted.offset.get(at));
        let mut next_offset = frame.to_world(wanted.next_offset.get(at));
        if context.terrain.is_some() {
            let position = core.position.get(at);
            let lowest = ground_below(at, &thrust.phase, position + offset, context) - position.z;
            offset.z = offset.z.at_least(lowest);
            next_offset.z = next_offset.z.at_least(lowest - motion.z);
        }

        let (pace, slowest) = (core.pace.get(at), sway.slowest_pace.get(at));
        // Where the core can slow no further, the overlays still run their course.
        let unchecked = pace.is_le(slowest).select(length + wanted.most_change.get(at), L::zero());
        let allowed = (length * LEEWAY / pace).at_least(unchecked);
        let true_step = motion + offset - sway.offset.get(at);
        let excess = (L::one() - allowed / true_step.length().nonzero()).at_least(L::zero());
        offset = offset - true_step * excess;
        let cut_short = excess.is_gt(L::zero());
        if context.terrain.is_some() && cut_short.any() {
            let position = core.position.get(at);
            let lowest = ground_below(at, &thrust.phase, position + offset, context) - position.z;
            offset.z = cut_short.select(offset.z.at_least(lowest), offset.z);
        }
        sway.offset.set(at, offset);

        let next_true_step = (motion + next_offset - offset).length();
        core.pace.set(at, (length.nonzero() / next_true_step.nonzero()).within(slowest, L::one()));
    }
}
