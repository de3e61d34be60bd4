//! Takes the proposed step: tests it for arrival, moves the missile, and watches for its outro.

use crate::lanes::{At, Lanes, Mask, V3, each_at, kernel};
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Core, CoreColumns, Mark, Step, StepResult};
use crate::space::{Approach, Bounds, TargetView};
use crate::store::{BlockSet, Page, Record, split, view, view_mut};

/// Lets an impact range of 0 be met in spite of rounding, within 512 cells of the origin.
pub(crate) const TOLERANCE: f32 = 2.5e-4;

/// A step as its target sees it, measured the way that the arrival test measures.
///
/// `start` is from the target to the missile, and `drift` the target's move in the whole tick.
#[inline(always)]
pub(crate) fn approach<L: Lanes>(
    core: &CoreColumns,
    at: At<L>,
    step: &Step,
    start: V3<L>,
    drift: V3<L>,
) -> Approach<L> {
    let (depth, span) = (core.depth.get(at), step.ends_at.get(at).at_most(L::one()));
    let motion = step.motion.get(at) - drift * span;
    Approach::new(start.with_z(start.z * depth), motion.with_z(motion.z * depth))
}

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

    let gap = target.position - position;
    let crossed = Mark(core.cue.get(at)).is_crossed(flown, gap);
    let over = step.ends_at.get(at).is_le(L::one()) | ticks_left.is_le(L::zero());
    step.alerts |= at.bits(crossed | over | !bounds.contains(position));

    let miss = approach(core, at, step, start - old_aim, drift).miss(reach + TOLERANCE);
    step.result.miss.set(at, miss);
    step.arrivals |= at.bits(miss.is_le(L::zero()));
    if sway.is_some() {
        step.result.gauge(at, gap.with_z(gap.z * core.depth.get(at)), length);
    }
}

impl StepResult {
    #[inline(always)]
    pub fn has_arrived<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.miss.get(at).is_le(L::zero())
    }

    /// Measures how near the end of the flight is.
    #[inline(always)]
    fn gauge<L: Lanes>(&mut self, at: At<L>, gap: V3<L>, length: L) {
        let distance = gap.length();
        // Both parts of the closing are times the distance, which saves a division.
        let own = (length * distance).nonzero();
        let receding = self.drift.get(at).dot(gap).at_most(L::zero());
        self.length.set(at, length);
        self.left.set(at, distance - self.reach.get(at));
        self.own_share.set(at, own / (own - receding));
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
    step.ends_at.set(at, arrived.select(ends_at.at_most(L::one()) * share, ends_at));
}
