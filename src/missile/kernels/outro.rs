//! Cuts a step short at an outro, where the whole of it would rob the next phase of its part.

use super::arrival::TOLERANCE;
use crate::lanes::{At, Column, Lanes, Mask};
use crate::missile::drivers::{ArcColumns, ThrustColumns};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, GOES_ON, GroundMode, Mark, Step};
use crate::space::Approach;
use crate::store::{view, view_mut};

/// Takes those of the `wanted` lanes that went on to arrive, passed right through the outro, or are about to slow sharply,
/// back to their outros. The step has been taken, and tested for arrival.
#[inline(always)]
pub(super) fn stop_at_outro<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    at: At<L>,
    wanted: u16,
    context: &Context,
    step: &mut Step,
) {
    let pace = layout.pace(&block[Layout::LEG..], at);
    let (core, phase) =
        (view::<CoreColumns>(block, 0), &view::<ThrustColumns>(block, Layout::LEG).phase);
    let (end, motion, drift) =
        (core.position.get(at), step.motion.get(at), step.result.drift.get(at));
    let (gap, flown) = (core.aim.get(at) - end, core.flown.get(at));
    let (cue, length, never) = (Mark(core.cue.get(at)), motion.length(), L::splat(GOES_ON));
    let (has_crossed, may_have) = (cue.is_crossed(flown, gap), at.mask(step.crossings));
    let (arrives, lands) = (at.mask(step.arrivals), step.ends_at.get(at).is_le(L::one()));
    // Flying past the mark costs more time than stopping at it, if the speed is about to halve.
    let [.., next_speed] =
        at.look_up(phase, &context.plans.rules, |it| bytemuck::must_cast(it.exits));
    let slows = (next_speed * pace * 2.0).is_lt(length * 0.999);
    let is_marked = at.mask(wanted);
    step.alerts |= at.bits(may_have & has_crossed);
    if !((is_marked & (arrives | lands | slows)) | (may_have & !has_crossed)).any() {
        return;
    }

    let (start, span) = (drift - gap - motion, step.ends_at.get(at).at_most(L::one()));
    let at_cue = cue.crossing(flown, length, &Approach::new(start, motion - drift * span), never);
    // The two tests may round apart, and a neighbour in the block must not decide which is heeded.
    let at_cue = may_have.select(at_cue, never);
    let passes_through = at_cue.is_le(L::one()) & !has_crossed;
    let (at_end, reach) = (arrives.select(step.result.entry.get(at), L::one()), step.reach.get(at));
    let depth = core.depth.get(at);

    let share = match ArcColumns::of(layout.key.driver, &mut block[Layout::LEG..]) {
        Some(ArcColumns::Ballistic(arc)) => {
            arc.altitude_crossing(at, span * pace, never).at_most(at_cue)
        }
        _ => at_cue,
    };
    let mut cuts = is_marked & share.is_lt(at_end) & (arrives | lands | passes_through | slows);
    if layout.key.incoming.is_some() {
        // The incoming arc is complete, and must land.
        cuts = cuts & !lands;
    }
    let (cut, core) = (motion * share.at_most(L::one()), view_mut::<CoreColumns>(block, 0));
    let position = end - motion + cut;
    if cuts.any() {
        // A target must not get away, or through the missile, in the rest of the tick.
        let closing = cut - drift;
        let closing =
            Approach::new(start.with_z(start.z * depth), closing.with_z(closing.z * depth));
        let outruns = arrives & drift.length_squared().is_gt(length * length);
        cuts = cuts & !outruns & closing.miss(reach + TOLERANCE).is_gt(L::zero());
        if let Some(terrain) = context.terrain {
            // Only its arrival lifts a step that strikes a sunken target.
            let heeds = GroundMode(step.ground_test.row[3].get(at)).heeds_ground();
            let sinks =
                position.z.is_lt(terrain.height_for(cuts, position.x, position.y) - TOLERANCE);
            cuts = cuts & !(arrives & heeds & sinks);
        }
        core.position.set(at, cuts.select3(position, end));
        core.flown.set(at, cuts.select(flown - length * (L::one() - share), flown));
        step.motion.set(at, cuts.select3(cut, motion));
        step.ends_at.set(at, cuts.select(never, step.ends_at.get(at)));
        step.arrivals &= !at.bits(cuts);
        if layout.key.has_overlays() {
            let gap = core.aim.get(at) - core.position.get(at);
            step.result.gauge(at, gap.with_z(gap.z * depth), step.motion.get(at).length(), reach);
        }
    }
    let is_due = cuts.select(share, L::one()).is_ge(at_cue) & (cuts | passes_through);
    core.cue.set(at, is_due.select(L::splat(Mark::AT_ONCE.0), cue.0));
    step.alerts |= at.bits(cuts | is_due);
}
