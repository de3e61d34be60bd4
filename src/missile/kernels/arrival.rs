//! The parts of the arrival test that several passes share.

use crate::lanes::{At, Column, Lanes, V3};
use crate::missile::drivers::{BallisticColumns, DriverKind, Thrust, ThrustColumns};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, Step, StepResult};
use crate::space::Approach;
use crate::store::{Record, view};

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

/// The lanes that keep a flight time, and will find their targets there at its end. They arrive only
/// then, however near they are before.
#[inline(always)]
pub(super) fn arrives_on_time<L: Lanes>(
    block: &[Column],
    layout: &Layout,
    at: At<L>,
    context: &Context,
    step: &Step,
    (target, reach): ([V3<L>; 2], L),
) -> L::Mask {
    if layout.key.driver != DriverKind::Ballistic || layout.key.incoming.is_some() {
        return L::no_lanes();
    }
    let (core, thrust) = (view::<CoreColumns>(block, 0), view::<ThrustColumns>(block, Layout::LEG));
    let arc = view::<BallisticColumns>(block, Layout::LEG + Thrust::WIDTH);
    let span = step.ends_at.get(at).at_most(L::one());
    let (is_timed, miss) = arc.miss_on_time(at, (&thrust.phase, &context.plans.rows), target, span);
    is_timed & miss.with_z(miss.z * core.depth.get(at)).length().is_le(reach)
}

impl StepResult {
    /// Measures how near the end of the flight is.
    #[inline(always)]
    pub fn gauge<L: Lanes>(&mut self, at: At<L>, gap: V3<L>, length: L, reach: L) {
        let distance = gap.length();
        // Both parts of the closing are times the distance, which saves a division.
        let own = (length * distance).nonzero();
        let receding = self.drift.get(at).dot(gap).at_most(L::zero());
        self.length.set(at, length);
        self.left.set(at, distance - reach);
        self.own_share.set(at, own / (own - receding));
    }
}

/// Finds which of the lanes that may have arrived did, and when. The step has been taken.
#[inline(always)]
pub(super) fn test_arrival<L: Lanes>(
    block: &[Column],
    layout: &Layout,
    at: At<L>,
    context: &Context,
    step: &mut Step,
) {
    let (core, reach, drift) =
        (view::<CoreColumns>(block, 0), step.reach.get(at), step.result.drift.get(at));
    let approach =
        approach(core, at, step, drift - core.gap_to_target(at) - step.motion.get(at), drift);
    let waits =
        arrives_on_time(block, layout, at, context, step, ([core.aim.get(at), drift], reach));
    step.arrivals &= !at.bits(waits | !approach.miss(reach + TOLERANCE).is_le(L::zero()));
    step.result.entry.set(at, approach.entry(reach));
}
