//! Takes the proposed step: tests it for arrival, moves the missile, and watches for its outro.

use super::Context;
use super::flight::{Step, Taken};
use super::layout::Layout;
use super::outro::is_crossed;
use super::overlay::SwayColumns;
use super::state::CoreColumns;
use crate::lanes::{At, Lanes, Mask, V3, each_at, kernel};
use crate::space::Sighting;
use crate::store::{Page, split, view};

/// Lets an impact range of 0 be met in spite of rounding, within 512 cells of the origin.
pub(super) const TOLERANCE: f32 = 2.5e-4;

/// A step as its target sees it, measured the way that the arrival test measures.
pub(super) struct Approach<L: Lanes> {
    /// The share of the step at which it is nearest, were it to go on for ever.
    nearest_at: L,
    start: V3<L>,
    motion: V3<L>,
    pub reach: L,
    pub arrives: L::Mask,
}

impl<L: Lanes> Approach<L> {
    /// `span` is the share of the tick that the step takes.
    #[inline(always)]
    pub fn new(
        core: &CoreColumns,
        at: At<L>,
        target: &Sighting<L>,
        motion: V3<L>,
        span: L,
    ) -> Self {
        let (aim, depth) = (core.aim.get(at), core.depth.get(at));
        let start = core.position.get(at) - aim;
        let motion = motion - (target.position - aim) * span;
        let (start, motion) = (start.with_z(start.z * depth), motion.with_z(motion.z * depth));
        let nearest_at = -start.dot(motion) / motion.length_squared().nonzero();
        let miss = start + motion * nearest_at.within(L::zero(), L::one());
        let reach = core.reach.get(at) + target.radius;
        let lenient = reach + TOLERANCE;
        let arrives = miss.length_squared().is_le(lenient * lenient.abs());
        Self { nearest_at, start, motion, reach, arrives }
    }

    /// The share of the step at which it first comes within reach, for lanes that arrive.
    #[inline(always)]
    fn entry(&self) -> L {
        let miss_squared = (self.start + self.motion * self.nearest_at).length_squared();
        let half_chord_squared = (self.reach * self.reach - miss_squared).at_least(L::zero());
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
    for ((block, step), taken) in page.blocks().zip(steps).zip(taken) {
        let (core, rest) = split::<CoreColumns>(block, 0);
        taken.arrivals = 0;
        for at in each_at::<L>() {
            let mut start = core.position.get(at);
            if layout.key.has_overlays() {
                start =
                    start + view::<SwayColumns>(rest, layout.overlays - Layout::LEG).offset.get(at);
                taken.old_aim.set(at, core.aim.get(at));
            }
            advance_lanes(core, at, start, context, step, taken);
        }
    }
}

#[inline(always)]
fn advance_lanes<L: Lanes>(
    core: &mut CoreColumns,
    at: At<L>,
    true_start: V3<L>,
    context: &Context,
    step: &mut Step,
    taken: &mut Taken,
) {
    let target = context.targets.sight(at, &core.target, core.aim.get(at));
    let (mut motion, ends_at) = (step.motion.get(at), step.ends_at.get(at));
    let mut fraction = ends_at.at_most(L::one());
    let approach = Approach::new(core, at, &target, motion, fraction);
    if approach.arrives.any() {
        let share = approach.arrives.select(approach.entry(), L::one());
        (motion, fraction) = (motion * share, fraction * share);
        taken.course.set(at, true_start - core.previous.get(at));
        taken.arrivals |= at.bits(approach.arrives);
    }
    let length = motion.length();
    taken.length.set(at, length);
    taken.reach.set(at, approach.reach);
    taken.fraction.set(at, fraction);

    let position = core.position.get(at) + motion;
    let (flown, ticks_left) = (core.flown.get(at) + length, core.ticks_left.get(at) - 1.0);
    core.position.set(at, position);
    core.flown.set(at, flown);
    core.ticks_left.set(at, ticks_left);
    core.previous.set(at, true_start);
    core.previous_forward.set(at, core.forward.get(at));
    core.previous_up.set(at, core.up.get(at));
    core.forward.set(at, step.forward.get(at));
    core.up.set(at, step.up.get(at));
    core.aim.set(at, target.position);
    target.forget_if_gone(at, &mut core.target);

    let crossed = is_crossed(core.cue.get(at), flown, target.position - position);
    let over = ends_at.is_le(L::one()) | ticks_left.is_le(L::zero());
    step.alerts |= at.bits(approach.arrives | crossed | over | !context.bounds.contains(position));
}
