//! Takes the true position to where the overlays want it, and paces the core so that the true speed holds.

use super::courses::Courses;
use super::steering::{Course, GENTLE, Margin};
use crate::lanes::{At, Column, Lanes, Mask, V3};
use crate::missile::drivers::{Thrust, ThrustColumns};
use crate::missile::overlay::SwayColumns;
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{CoreColumns, Deflection, GroundMode, LONGEST_STEP, Step};
use crate::space::Terrain;
use crate::store::{LaneSet, Page, Record, split, view_mut};

/// The pace is a forecast. A true step may be this much too long before it is cut short.
const LEEWAY: f32 = 1.03;

#[inline(always)]
pub(super) fn follow_overlays<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    (steps, courses): (&mut [Step], &mut Courses),
) {
    let (mut too_fast, mut too_low) = (LaneSet::default(), LaneSet::default());
    for (index, at) in page.vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        let mut follower = Follower::new(block, layout, context, step);
        let ends = follower.ends(at);
        let mut offset = ends.select3(V3::zero(), follower.step.wanted.offset.get(at));
        if let Some(terrain) = context.terrain {
            too_low.insert(index, at.bits(follower.rest_on_ground(at, &mut offset, terrain)));
        }
        too_fast.insert(index, at.bits(follower.follow(at, offset)));
    }
    for (index, at) in too_fast.vectors::<L>() {
        Follower::new(page.block(index), layout, context, &mut steps[index]).hold_back(at);
    }
    let Some(terrain) = context.terrain else { return };
    courses.clear();
    for (index, at) in too_low.vectors::<L>() {
        let course =
            Follower::new(page.block(index), layout, context, &mut steps[index]).course(at);
        courses.push(course.is_low, &course);
    }
    courses.steer::<L>(false, terrain, context.plans.steering.for_overlays());
    for (index, at) in too_low.vectors::<L>() {
        Follower::new(page.block(index), layout, context, &mut steps[index])
            .take_course(at, courses);
    }
}

/// A block's true positions.
struct Follower<'a> {
    core: &'a mut CoreColumns,
    thrust: &'a ThrustColumns,
    sway: &'a mut SwayColumns,
    step: &'a mut Step,
    context: &'a Context<'a>,
}

impl<'a> Follower<'a> {
    #[inline(always)]
    fn new(
        block: &'a mut [Column],
        layout: &Layout,
        context: &'a Context,
        step: &'a mut Step,
    ) -> Self {
        let (core, rest) = split::<CoreColumns>(block, 0);
        let (thrust, rest) = split::<ThrustColumns>(rest, 0);
        let sway = view_mut(rest, layout.overlays - Layout::LEG - Thrust::WIDTH);
        Self { core, thrust, sway, step, context }
    }

    /// The lanes that have arrived or landed, which they do on the core path if they can get there.
    #[inline(always)]
    fn ends<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.step.ends_at.get(at).is_le(L::one())
    }

    /// The longest true step, times the pace that it is taken at.
    #[inline(always)]
    fn allowed<L: Lanes>(&self, at: At<L>, pace: L) -> L {
        let (length, stride) = (self.step.result.length.get(at), self.step.result.stride.get(at));
        let at_end = stride.at_least(self.thrust.speed.get(at) * pace) * LONGEST_STEP;
        self.ends(at).select(at_end, length.at_least(stride * LEEWAY))
    }

    /// Keeps the wanted offset from pulling a missile into the ground. Gives those that need steering.
    #[inline(always)]
    fn rest_on_ground<L: Lanes>(
        &mut self,
        at: At<L>,
        offset: &mut V3<L>,
        terrain: &Terrain,
    ) -> L::Mask {
        let (position, start) = (self.core.position.get(at), self.core.previous.get(at));
        let (end, rates) = (position + *offset, self.context.plans.steering);
        let (motion, wanted) = (end - start, &mut self.step.wanted);
        let lowest = start.z + motion.z.at_most(L::zero()) * rates.flare_ticks;
        // One that has just risen over the highest ground must still turn out of its climb.
        let clear_of =
            lowest.at_most(start.z - self.step.result.stride.get(at) * (3.0 * LONGEST_STEP));
        let heeds = GroundMode(self.step.ground_test.row[3].get(at)).heeds_ground();
        let mut low = heeds & clear_of.is_le(L::splat(terrain.highest()));
        if low.any() {
            let (flat, half) = (motion.flat_length(), 0.5 * rates.sight_ticks);
            let middle = start + motion * L::splat(half);
            let [ceiling, steepest] = terrain.highest_and_steepest(middle.x, middle.y, flat * half);
            low = low & clear_of.is_le(ceiling);
            let ground = terrain.height_for(low, end.x, end.y);
            // Climbing is left to the steering, which does it smoothly.
            let floor = ground.at_most(start.z) - position.z;
            offset.z = low.select(offset.z.at_least(floor), offset.z);
            let (next, rise) = (wanted.next_offset.z.get(at), self.step.motion.z.get(at));
            wanted
                .next_offset
                .z
                .set(at, low.select(next.at_least(ground - position.z - rise), next));
            wanted.steepest.set(at, steepest);
            let is_near = lowest.is_le(ground + steepest * flat * rates.flare_ticks);
            low = low & (is_near | steepest.is_gt(L::splat(GENTLE)));
        }
        wanted.is_low.set(at, low.select(L::one(), L::zero()));
        low
    }

    /// Gives those that it took faster than their phases allow.
    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: At<L>, offset: V3<L>) -> L::Mask {
        let true_step = self.step.motion.get(at) + offset - self.sway.offset.get(at);
        let pace = self.sway.pace.get(at);
        let allowed = self.allowed(at, pace);
        self.step.wanted.true_step.set(at, true_step);
        self.step.wanted.old_pace.set(at, pace);
        self.settle_on(at, offset);
        (true_step.length_squared() * pace * pace).is_gt(allowed * allowed)
    }

    /// Cuts those steps short. The wanted offset leaps when the missile's frame does, and then the
    /// true position has to catch up over a few ticks.
    #[inline(always)]
    fn hold_back<L: Lanes>(&mut self, at: At<L>) {
        let (wanted, length) = (&self.step.wanted, self.step.result.length.get(at));
        let (true_step, pace) = (wanted.true_step.get(at), wanted.old_pace.get(at));
        let (squared, allowed) = (true_step.length_squared(), self.allowed(at, pace));
        // Where the core can slow no further, the overlays still run their course.
        let is_slowest = pace.is_le(self.sway.slowest_pace.get(at));
        let unchecked = is_slowest.select(length + wanted.most_change.get(at), L::zero());
        let excess = L::one() - (allowed / pace).at_least(unchecked) / squared.sqrt().nonzero();
        let cut_short = (squared * pace * pace).is_gt(allowed * allowed) & excess.is_gt(L::zero());
        let offset = self.sway.offset.get(at);
        self.settle_on(at, cut_short.select3(offset - true_step * excess, offset));
    }

    #[inline(always)]
    fn true_step<L: Lanes>(&self, at: At<L>) -> V3<L> {
        self.core.position.get(at) + self.sway.offset.get(at) - self.core.previous.get(at)
    }

    /// The true step is steered over the ground, as the core's was.
    #[inline(always)]
    fn course<L: Lanes>(&self, at: At<L>) -> Course<L> {
        let (wanted, result) = (&self.step.wanted, &self.step.result);
        let (motion, pace) = (self.true_step(at), wanted.old_pace.get(at));
        let (ends, is_low) = (self.ends(at), wanted.is_low.get(at).is_gt(L::zero()));
        let (steepest, before) = (wanted.steepest.get(at), result.course.get(at));
        let has_moved = before.length_squared().is_gt(L::zero());
        let is_gradual = is_low & steepest.is_gt(L::splat(GENTLE)) & has_moved & !ends;
        let ticks_left = result.left.get(at) / result.length.get(at).nonzero();
        Course {
            start: self.core.previous.get(at),
            motion,
            is_low,
            steepest,
            deflection: Deflection::new(is_gradual, before.z / before.flat_length().nonzero()),
            is_first: ends,
            is_last: L::no_lanes(),
            ticks_to_goal: ends.select(L::one(), ticks_left.at_least(L::one())),
            longest: motion.length().at_least(self.allowed(at, pace) / pace),
            is_core: false,
            margin: Margin::none(),
        }
    }

    #[inline(always)]
    fn take_course<L: Lanes>(&mut self, at: At<L>, courses: &mut Courses) {
        let (is_low, offset) =
            (self.step.wanted.is_low.get(at).is_gt(L::zero()), self.sway.offset.get(at));
        let change = courses.pop::<L>(is_low).motion - self.true_step(at);
        self.settle_on(at, is_low.select3(offset + change, offset));
    }

    /// Sets the offset, and the pace at which the next true step will be as long as the phase's.
    #[inline(always)]
    fn settle_on<L: Lanes>(&mut self, at: At<L>, offset: V3<L>) {
        self.sway.offset.set(at, offset);
        let next_step = self.step.motion.get(at) + self.step.wanted.next_offset.get(at) - offset;
        let pace = self.step.result.length.get(at).nonzero() / next_step.length().nonzero();
        self.sway.pace.set(at, pace.within(self.sway.slowest_pace.get(at), L::one()));
    }
}
