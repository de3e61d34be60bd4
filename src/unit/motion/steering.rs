//! From a pawn's intent to its walking, its facing and its arrival.
//!
//! This runs every tick, however seldom the controller decides. So a far pawn stops at its goal and
//! turns exactly as a near one does.

use super::body::BodyLanes;
use super::ice::walk_toward;
use crate::lanes::{At, Column, Lanes, Mask, V2, atan2, wrap};
use crate::model::Footing;
use crate::unit::physics::Physics;
use crate::unit::table::{FootingCode, Intent, Motion, PositionRow, Rows, plane};

/// How many cells of concession a cell of progress takes back.
const RECOVERY: f32 = 3.0;

/// Counts a push against a pawn's progress, so that one that others hold back does not jostle for
/// ever. Ground that it lost counts as ground gained does, or else being jiggled would be progress.
#[inline(always)]
pub(crate) fn concede(intent: &mut Intent, place: &PositionRow, motion: &Motion, push: V2) {
    if intent.has_goal() && !motion.footing.is(Footing::Ice) {
        let back = (plane(place) - intent.aim()).direction();
        let lost = back.dot(V2::new(motion.step[0], motion.step[1])).at_least(0.0);
        intent.concession += back.dot(push).at_least(0.0) + lost * (RECOVERY - 1.0);
    }
}

/// An [`Intent`] in lanes.
pub(crate) struct IntentLanes<L> {
    aim: V2<L>,
    speed: L,
    within: L,
    yaw: L,
    yaw_before: L,
    lift: L,
    concession: L,
    /// The direction that it is going in, or zero.
    direction: V2<L>,
}

impl<L: Lanes> IntentLanes<L> {
    #[inline(always)]
    pub fn load(at: At<L>, slots: &Column, intents: &[Intent]) -> Self {
        let [x, y, speed, within] = at.gather_rising(slots, intents, Intent::first);
        let [yaw, _, lift, concession] = at.gather_rising(slots, intents, Intent::second);
        let aim = V2::new(x, y);
        Self { aim, speed, within, yaw, yaw_before: yaw, lift, concession, direction: aim }
    }

    #[inline(always)]
    pub fn store(&self, at: At<L>, slots: &Column, intents: &mut [Intent]) {
        self.store_aim(at, slots, intents);
        let second = [self.yaw, self.yaw_before, self.lift, self.concession];
        at.scatter_rising(slots, intents, second, Intent::set_second);
    }

    /// Stores all that [`Self::arrive`] changes.
    #[inline(always)]
    pub fn store_aim(&self, at: At<L>, slots: &Column, intents: &mut [Intent]) {
        let first = [self.aim.x, self.aim.y, self.speed, self.within];
        at.scatter_rising(slots, intents, first, Intent::set_first);
    }

    /// Starts a jump or a flight, or ends a flight.
    #[inline(always)]
    pub fn take_off(&mut self, body: &mut BodyLanes<L>) {
        let jumps = self.lift.is_lt(L::zero()) & body.footing.can_jump();
        body.rise = jumps.select(-self.lift, body.rise);
        let unpowered = FootingCode::select(
            jumps,
            FootingCode::of(Footing::Airborne),
            body.footing.unpowered(),
        );
        let flies = self.lift.is_gt(L::zero());
        body.footing = FootingCode::select(flies, FootingCode::of(Footing::Flying), unpowered);
        self.lift = self.lift.at_least(L::zero());
    }

    /// The height to fly at, once [`Self::take_off`] has used up any jump.
    #[inline(always)]
    pub fn altitude(&self) -> L {
        self.lift
    }

    /// The velocity to walk at.
    #[inline(always)]
    pub fn walk(&mut self, body: &BodyLanes<L>, physics: &Physics) -> V2<L> {
        let swims = body.footing.is(Footing::Swimming);
        let speed = swims.select(self.speed.at_most(body.swim_speed), self.speed);
        let has_goal = self.has_goal();
        let offset = self.aim - body.position;
        let distance = offset.length();
        let toward = offset * (L::one() / distance.nonzero());
        self.direction = V2::select(has_goal, toward, self.aim);
        let progress = body.step.dot(toward).at_least(L::zero());
        self.concession = (self.concession - progress * RECOVERY).at_least(L::zero());

        let needed = (distance - self.within) * physics.tick_rate;
        let slide = body.slide * L::splat(physics.slide_unit);
        V2::select(
            has_goal,
            walk_toward(toward, needed, speed, slide, &physics.ice),
            self.aim * speed,
        )
    }

    /// Stops the pawns whose latest step came near enough to their goals, and gives which they are.
    #[inline(always)]
    pub fn arrive(&mut self, body: &BodyLanes<L>) -> L::Mask {
        let beyond = body.position - self.aim;
        let overshoot = beyond.dot(body.step) / body.step.length_squared().nonzero();
        let miss = beyond - body.step * overshoot.within(L::zero(), L::one());
        let rounding = (self.aim.x.abs() + self.aim.y.abs()) * 2.4e-7;
        let tolerance = body.slide.is_zero().select(L::splat(1.0e-4), L::splat(0.05)) + rounding;
        let reach = self.within + self.concession + tolerance;
        let arrives = self.has_goal() & miss.length_squared().is_le(reach * reach);
        self.aim = V2::select(arrives, self.direction, self.aim);
        self.speed = arrives.select(L::zero(), self.speed);
        self.within = arrives.select(L::splat(Intent::ARRIVED), self.within);
        arrives
    }

    /// Turns toward its direction, by at most `most` turns.
    #[inline(always)]
    pub fn turn(&mut self, most: L) {
        let wanted = atan2(self.direction.y, self.direction.x);
        let error = wrap(wanted - self.yaw);
        let turned =
            error.abs().is_le(most).select(wanted, wrap(self.yaw + most.times_sign_of(error)));
        self.yaw = self.direction.is_zero().select(self.yaw, turned);
    }

    #[inline(always)]
    pub fn is_at_rest(&self) -> L::Mask {
        (self.speed + (self.yaw - self.yaw_before).abs()).is_le(L::zero()) & !self.has_goal()
    }

    #[inline(always)]
    fn has_goal(&self) -> L::Mask {
        self.within.is_ge(L::zero())
    }
}
