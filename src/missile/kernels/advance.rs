//! Takes the proposed step: tests it for arrival, moves the missile, and watches for its outro.

use super::arrival::{TOLERANCE, test_arrival};
use super::outro::stop_at_outro;
use crate::lanes::{At, Column, Lanes, Mask, V3, kernel};
use crate::missile::drivers::DriverKind;
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, Mark, Step};
use crate::space::Bounds;
use crate::store::{LaneSet, Page, split, view, view_mut};

kernel! {
    /// `pool` is its layout, and whether the steps have been taken already.
    pub(crate) fn advance(page: &mut Page, pool: (&Layout, bool), context: &Context, steps: &mut [Step]) = advance_page
}

#[inline(always)]
fn advance_page<L: Lanes>(
    page: &mut Page,
    (layout, has_moved): (&Layout, bool),
    context: &Context,
    steps: &mut [Step],
) {
    if !has_moved {
        let (layout, bounds) = (*layout, context.bounds);
        for (index, at) in page.vectors::<L>() {
            let (records, step) = (split::<CoreColumns>(page.block(index), 0), &mut steps[index]);
            let proposed = (step.motion.get(at), step.ends_at.get(at));
            take_step(
                records,
                &layout,
                at,
                proposed,
                (step.target.get(at), step.reach.get(at)),
                bounds,
                step,
            );
        }
    }
    // A ballistic arc may have crossed an altitude instead of a distance.
    let is_ballistic = layout.key.driver == DriverKind::Ballistic;
    let crossings = |step: &Step| step.crossings | if is_ballistic { step.alerts } else { 0 };
    for (index, at) in LaneSet::of(steps, |step| step.arrivals).vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        test_arrival(block, layout, at, context, step);
        stop_at_target(view_mut(block, 0), at, step.arrivals & !crossings(step), step);
    }
    for (index, at) in LaneSet::of(steps, crossings).vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        let crossed = crossings(step) & at.bits(!L::no_lanes());
        stop_at_outro(block, layout, at, crossed, context, step);
        if step.arrivals & crossed != 0 {
            stop_at_target(view_mut(block, 0), at, step.arrivals & crossed, step);
        }
    }
}

/// Takes a step that has this motion and end, toward targets that end the tick at `aim`. `rest` are the
/// columns after the core.
#[inline(always)]
pub(super) fn take_step<L: Lanes>(
    (core, rest): (&mut CoreColumns, &mut [Column]),
    layout: &Layout,
    at: At<L>,
    (motion, ends_at): (V3<L>, L),
    (aim, reach): (V3<L>, L),
    bounds: Bounds,
    step: &mut Step,
) {
    let (start, old_aim, has_overlays) =
        (core.position.get(at), core.aim.get(at), layout.key.has_overlays());
    let mut previous = start;
    if has_overlays {
        previous = start + view::<SwayColumns>(rest, layout.overlays - Layout::LEG).offset.get(at);
    }
    if layout.earlier_frame.is_some() || (has_overlays && layout.clearance.is_some()) {
        step.result.course.set(at, previous - core.previous.get(at));
    }
    core.previous.set(at, previous);

    let drift = aim - old_aim;
    core.aim.set(at, aim);
    step.result.drift.set(at, drift);

    let (position, length) = (start + motion, motion.length());
    let (flown, ticks_left) = (core.flown.get(at) + length, core.ticks_left.get(at) - 1.0);
    core.position.set(at, position);
    core.flown.set(at, flown);
    core.ticks_left.set(at, ticks_left);

    // These tests miss nothing and need no division. Exact ones follow for the few lanes that pass.
    let (gap, closing, depth) = (aim - position, motion - drift, core.depth.get(at));
    let (measured, within) = (gap.with_z(gap.z * depth), reach + TOLERANCE);
    let passed = (-measured.dot(closing)).at_least(L::zero());
    let is_near = measured.length_squared().is_le(within * within.abs() + passed + passed);
    let is_down = ends_at.is_le(L::one());
    step.arrivals |= at.bits(is_near | is_down);
    step.crossings |= at.bits(Mark(core.cue.get(at)).may_be_crossed(flown, gap, closing));
    step.alerts |= at.bits(is_down | ticks_left.is_le(L::zero()) | !bounds.contains(position));
    if has_overlays {
        step.result.gauge(at, measured, length, reach);
        // In a world with terrain, clearance has measured the step as it was proposed.
        if layout.clearance.is_none() {
            step.result.stride.set(at, length);
        }
    }
}

/// Takes some that arrived back to where they came within reach.
#[inline(always)]
fn stop_at_target<L: Lanes>(core: &mut CoreColumns, at: At<L>, arrivals: u16, step: &mut Step) {
    let (end, motion, ends_at) = (core.position.get(at), step.motion.get(at), step.ends_at.get(at));
    let (arrived, share) = (at.mask(arrivals), step.result.entry.get(at));
    core.position.set(at, arrived.select3(end - motion + motion * share, end));
    step.motion.set(at, arrived.select3(motion * share, motion));
    step.ends_at.set(at, arrived.select(ends_at.at_most(L::one()) * share, ends_at));
}
