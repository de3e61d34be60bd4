//! Takes the proposed step: tests it for arrival, moves the missile, and watches for its outro.

use super::Context;
use super::flight::{Step, Taken};
use super::layout::Layout;
use super::outro::is_crossed;
use super::overlay::SwayColumns;
use super::state::CoreColumns;
use crate::lanes::{At, Column, Lanes, Mask, V3, each_at, kernel};
use crate::store::{BlockSet, Page, view, view_mut};

/// Lets an impact range of 0 be met in spite of rounding, within 512 cells of the origin.
pub(super) const TOLERANCE: f32 = 2.5e-4;

/// A step as its target sees it, measured the way that the arrival test measures.
pub(super) struct Approach<L: Lanes> {
    /// The share of the step at which it is nearest, were it to go on for ever.
    nearest_at: L,
    start: V3<L>,
    motion: V3<L>,
}

impl<L: Lanes> Approach<L> {
    /// `drift` is how far the target moves in the whole tick.
    #[inline(always)]
    pub fn new(core: &CoreColumns, at: At<L>, step: &Step, drift: V3<L>) -> Self {
        let (depth, span) = (core.depth.get(at), step.ends_at.get(at).at_most(L::one()));
        let start = core.position.get(at) - core.aim.get(at);
        let motion = step.motion.get(at) - drift * span;
        let (start, motion) = (start.with_z(start.z * depth), motion.with_z(motion.z * depth));
        Self { nearest_at: -start.dot(motion) / motion.length_squared().nonzero(), start, motion }
    }

    #[inline(always)]
    pub fn arrives(&self, reach: L) -> L::Mask {
        let miss = self.start + self.motion * self.nearest_at.within(L::zero(), L::one());
        let lenient = reach + TOLERANCE;
        miss.length_squared().is_le(lenient * lenient.abs())
    }

    /// The share of the step at which it first comes within reach, for lanes that arrive.
    #[inline(always)]
    fn entry(&self, reach: L) -> L {
        let miss_squared = (self.start + self.motion * self.nearest_at).length_squared();
        let half_chord_squared = (reach * reach - miss_squared).at_least(L::zero());
        let early = (half_chord_squared / self.motion.length_squared().nonzero()).sqrt();
        (self.nearest_at - early).within(L::zero(), L::one())
    }
}

kernel! {
    pub(super) fn advance(
        page: &mut Page,
        layout: &Layout,
        context: &Context,
        steps: &mut [Step],
        taken: &mut [Taken],
    ) = advance_page
}

#[inline(always)]
fn advance_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    steps: &mut [Step],
    taken: &mut [Taken],
) {
    let mut arriving = BlockSet::default();
    for (index, ((block, step), taken)) in page.blocks().zip(&*steps).zip(&mut *taken).enumerate() {
        test_arrival::<L>(view_mut(block, 0), context, step, taken);
        arriving.insert_if(taken.arrivals != 0, index);
    }
    for index in arriving {
        stop_at_target::<L>(page.block(index), layout, &mut steps[index], &mut taken[index]);
    }
    for ((block, step), taken) in page.blocks().zip(steps).zip(taken) {
        take_step::<L>(block, layout, context, step, taken);
    }
}

#[inline(always)]
fn test_arrival<L: Lanes>(
    core: &mut CoreColumns,
    context: &Context,
    step: &Step,
    taken: &mut Taken,
) {
    for at in each_at::<L>() {
        let target = context.targets.sight(at, &core.target, core.aim.get(at));
        target.forget_if_gone(at, &mut core.target);
        let (drift, reach) =
            (target.position - core.aim.get(at), core.reach.get(at) + target.radius);
        taken.aim.set(at, target.position);
        taken.drift.set(at, drift);
        taken.reach.set(at, reach);
        taken.arrivals |= at.bits(Approach::new(core, at, step, drift).arrives(reach));
    }
}

/// Cuts short the steps that arrive.
#[inline(always)]
fn stop_at_target<L: Lanes>(block: &[Column], layout: &Layout, step: &mut Step, taken: &mut Taken) {
    let core = view::<CoreColumns>(block, 0);
    for at in each_at::<L>() {
        let (approach, reach) =
            (Approach::new(core, at, step, taken.drift.get(at)), taken.reach.get(at));
        let (arrives, ends_at) = (approach.arrives(reach), step.ends_at.get(at));
        let share = arrives.select(approach.entry(reach), L::one());
        step.motion.set(at, step.motion.get(at) * share);
        step.ends_at.set(at, arrives.select(ends_at.at_most(L::one()) * share, ends_at));
        taken.course.set(at, true_position(block, layout, at) - core.previous.get(at));
    }
}

#[inline(always)]
fn take_step<L: Lanes>(
    block: &mut [Column],
    layout: &Layout,
    context: &Context,
    step: &mut Step,
    taken: &mut Taken,
) {
    for at in each_at::<L>() {
        let previous = true_position(block, layout, at);
        let core = view_mut::<CoreColumns>(block, 0);
        core.previous.set(at, previous);
        core.previous_forward.set(at, core.forward.get(at));
        core.previous_up.set(at, core.up.get(at));
        core.forward.set(at, step.forward.get(at));
        core.up.set(at, step.up.get(at));

        let (motion, aim) = (step.motion.get(at), taken.aim.get(at));
        let (position, length) = (core.position.get(at) + motion, motion.length());
        let (flown, ticks_left) = (core.flown.get(at) + length, core.ticks_left.get(at) - 1.0);
        core.position.set(at, position);
        core.aim.set(at, aim);
        core.flown.set(at, flown);
        core.ticks_left.set(at, ticks_left);
        taken.length.set(at, length);

        let gap = aim - position;
        if layout.key.has_overlays() {
            gauge(at, gap.with_z(gap.z * core.depth.get(at)), length, taken);
        }
        let crossed = is_crossed(core.cue.get(at), flown, gap);
        let over = step.ends_at.get(at).is_le(L::one()) | ticks_left.is_le(L::zero());
        step.alerts |= at.bits(crossed | over | !context.bounds.contains(position));
    }
}

/// Measures how near the end of the flight is.
#[inline(always)]
fn gauge<L: Lanes>(at: At<L>, gap: V3<L>, length: L, taken: &mut Taken) {
    let distance = gap.length();
    // Both parts of the closing are times the distance, which saves a division.
    let own = (length * distance).nonzero();
    let receding = taken.drift.get(at).dot(gap).at_most(L::zero());
    taken.left.set(at, distance - taken.reach.get(at));
    taken.own_share.set(at, own / (own - receding));
}

#[inline(always)]
fn true_position<L: Lanes>(block: &[Column], layout: &Layout, at: At<L>) -> V3<L> {
    let position = view::<CoreColumns>(block, 0).position.get(at);
    if !layout.key.has_overlays() {
        return position;
    }
    position + view::<SwayColumns>(block, layout.overlays).offset.get(at)
}
