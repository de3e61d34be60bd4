//! Takes the proposed step: tests it for arrival, moves the missile, and watches for its outro.

use super::arrival::{TOLERANCE, approach, put_off_arrival};
use super::outro::stop_at_outro;
use crate::lanes::{At, Lanes, Mask, each_at, kernel};
use crate::missile::drivers::DriverKind;
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Core, CoreColumns, Mark, Step};
use crate::space::{Bounds, TargetView};
use crate::store::{BlockSet, Page, Record, split, view, view_mut};

kernel! {
    pub(crate) fn advance(page: &mut Page, layout: &Layout, context: &Context, steps: &mut [Step]) = advance_page
}

#[inline(always)]
fn advance_page<L: Lanes>(page: &mut Page, layout: &Layout, context: &Context, steps: &mut [Step]) {
    let sway = layout.key.has_overlays().then_some(layout.overlays - Core::WIDTH);
    let (targets, bounds) = (context.targets.view(), context.bounds);
    for (block, step) in page.blocks().zip(&mut *steps) {
        let (core, rest) = split::<CoreColumns>(block, 0);
        let sway = sway.map(|offset| view::<SwayColumns>(rest, offset));
        for at in each_at::<L>() {
            take_step(core, sway, at, step, targets, bounds);
            // In a world with terrain, clearance has measured the step as it was proposed.
            if sway.is_some() && layout.clearance.is_none() {
                step.result.stride.set(at, step.result.length.get(at));
            }
        }
    }
    if layout.key.driver == DriverKind::Ballistic {
        for index in BlockSet::of(steps, |step| step.arrivals != 0) {
            for at in each_at::<L>() {
                put_off_arrival(page.block(index), layout, at, context, &mut steps[index]);
            }
        }
    }
    // A ballistic arc may have crossed an altitude instead.
    let has_altitudes = layout.key.driver == DriverKind::Ballistic;
    for index in
        BlockSet::of(steps, |step| step.crossings != 0 || (has_altitudes && step.alerts != 0))
    {
        for at in each_at::<L>() {
            stop_at_outro(page.block(index), layout, at, context, &mut steps[index]);
        }
    }
    for index in BlockSet::of(steps, |step| step.arrivals != 0) {
        for at in each_at::<L>() {
            stop_at_target(view_mut(page.block(index), 0), at, &mut steps[index]);
        }
    }
}

#[inline(always)]
fn take_step<L: Lanes>(
    core: &mut CoreColumns,
    sway: Option<&SwayColumns>,
    at: At<L>,
    step: &mut Step,
    targets: TargetView,
    bounds: Bounds,
) {
    let (start, old_aim) = (core.position.get(at), core.aim.get(at));
    let previous = match sway {
        Some(sway) => start + sway.offset.get(at),
        None => start,
    };
    step.result.course.set(at, previous - core.previous.get(at));
    core.previous.set(at, previous);

    let target = targets.sight(at, &core.target, old_aim);
    target.forget_if_gone(at, &mut core.target, &mut step.losses);
    let (drift, reach) = (target.position - old_aim, core.reach.get(at) + target.radius);
    core.aim.set(at, target.position);
    step.result.drift.set(at, drift);
    step.result.reach.set(at, reach);

    let motion = step.motion.get(at);
    let (position, length) = (start + motion, motion.length());
    let (flown, ticks_left) = (core.flown.get(at) + length, core.ticks_left.get(at) - 1.0);
    core.position.set(at, position);
    core.flown.set(at, flown);
    core.ticks_left.set(at, ticks_left);

    let (gap, cue) = (target.position - position, Mark(core.cue.get(at)));
    let crossed = cue.is_crossed(flown, gap);
    step.crossings |= at.bits(cue.may_be_crossed(flown, gap, motion - drift));
    let over = step.ends_at.get(at).is_le(L::one()) | ticks_left.is_le(L::zero());
    step.alerts |= at.bits(crossed | over | !bounds.contains(position));

    let miss = approach(core, at, step, start - old_aim, drift).miss(reach + TOLERANCE);
    step.result.miss.set(at, miss);
    step.arrivals |= at.bits(miss.is_le(L::zero()));
    if sway.is_some() {
        step.result.gauge(at, gap.with_z(gap.z * core.depth.get(at)), length);
    }
}

/// Takes those that arrived back to where they came within reach.
#[inline(always)]
fn stop_at_target<L: Lanes>(core: &mut CoreColumns, at: At<L>, step: &mut Step) {
    let (end, motion, drift) =
        (core.position.get(at), step.motion.get(at), step.result.drift.get(at));
    let approach = approach(core, at, step, (end - motion) - (core.aim.get(at) - drift), drift);
    let (arrived, ends_at) = (step.result.has_arrived(at), step.ends_at.get(at));
    let share = approach.entry(step.result.reach.get(at));
    core.position.set(at, arrived.select3(end - motion + motion * share, end));
    step.motion.set(at, arrived.select3(motion * share, motion));
    step.ends_at.set(at, arrived.select(ends_at.at_most(L::one()) * share, ends_at));
}
