//! From a pawn's intent to its walking, its facing and its arrival.
//!
//! This runs every tick, however seldom the controller decides. So a far pawn stops at its goal and
//! turns exactly as a near one does.

use super::body::BodyLanes;
use super::drive::{Drives, NEAR_MISS, Wish};
use super::ice::walk_toward;
use crate::lanes::{At, Column, Lanes, Mask, V2, atan2, wrap};
use crate::model::Footing;
use crate::unit::physics::Physics;
use crate::unit::table::{FootingCode, Helm, Intent, Motion, PositionRow, Rows, plane};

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

/// A [`Helm`] in lanes, with its body's drive.
pub(super) struct HelmLanes<L: Lanes> {
    swerve: V2<L>,
    velocity: V2<L>,
    beyond: L,
    pub is_guided: L::Mask,
    pub drives: Drives<L>,
}

impl<L: Lanes> HelmLanes<L> {
    #[inline(always)]
    pub fn load(at: At<L>, slots: &Column, helms: &[Helm], drives: Drives<L>) -> Self {
        let [ahead, left, x, y] = at.gather_rising(slots, helms, Helm::first);
        let [beyond, is_guided, pivots, _] = at.gather_rising(slots, helms, |it| {
            [it.beyond, it.is_guided.into(), it.pivots.into(), 0.0]
        });
        let drives = drives.pivoting(pivots.is_gt(L::zero()));
        let (swerve, velocity) = (V2::new(ahead, left), V2::new(x, y));
        Self { swerve, velocity, beyond, is_guided: is_guided.is_gt(L::zero()), drives }
    }

    #[inline(always)]
    pub fn store(&self, at: At<L>, slots: &Column, helms: &mut [Helm]) {
        if self.drives.is_sluggish.any() {
            let row = [self.velocity.x, self.velocity.y, L::zero(), L::zero()];
            at.scatter_rising(slots, helms, row, |helm, [x, y, ..]| helm.velocity = V2::new(x, y));
        }
    }

    #[inline(always)]
    pub fn is_at_rest(&self) -> L::Mask {
        self.velocity.is_zero() | !self.drives.is_sluggish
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

    /// The velocity to walk at. A vehicle turns here too.
    #[inline(always)]
    pub(super) fn walk(
        &mut self,
        body: &BodyLanes<L>,
        helm: &mut HelmLanes<L>,
        physics: &Physics,
    ) -> V2<L> {
        let swims = body.footing.is(Footing::Swimming);
        let speed = swims.select(self.speed.at_most(body.swim_speed), self.speed);
        let has_goal = self.has_goal();
        let offset = self.aim - body.position;
        let distance = offset.length();
        let toward = offset * (L::one() / distance.nonzero());
        let swerved = toward * helm.swerve.x + toward.left() * helm.swerve.y;
        self.direction =
            V2::select(has_goal, V2::select(swerved.is_zero(), toward, swerved), self.aim);
        let progress = body.step.dot(toward).at_least(L::zero());
        self.concession = (self.concession - progress * RECOVERY).at_least(L::zero());

        // One that cannot stop at once need not try to, at a corner or on wings.
        let room = (distance - self.within).at_least(L::zero()) + helm.beyond;
        let needed =
            helm.drives.is_sluggish.select(room, distance - self.within) * physics.tick_rate;
        let needed = helm.drives.is_aloft.select(speed, needed);
        let slide = body.slide * L::splat(physics.slide_unit);
        let walk = walk_toward(swerved, needed, speed, slide, &physics.ice);
        let velocity = V2::select(has_goal, walk, self.aim * speed);
        if !helm.drives.is_sluggish.any() {
            return velocity;
        }
        let Self { direction, within, .. } = *self;
        let wish = Wish { velocity, direction, has_goal, to_goal: offset, within, room };
        let driven;
        (driven, self.yaw) =
            helm.drives.drive(&wish, (helm.velocity, self.yaw), body, physics.seconds);
        helm.velocity = V2::select(helm.drives.is_sluggish, driven, helm.velocity);
        V2::select(helm.drives.is_sluggish, driven, velocity)
    }

    /// Stops the pawns whose latest step came near enough to their goals, and gives which they are.
    #[inline(always)]
    pub fn arrive(&mut self, body: &BodyLanes<L>, is_sluggish: L::Mask) -> L::Mask {
        let beyond = body.position - self.aim;
        let overshoot = beyond.dot(body.step) / body.step.length_squared().nonzero();
        let miss = beyond - body.step * overshoot.within(L::zero(), L::one());
        let rounding = (self.aim.x.abs() + self.aim.y.abs()) * 2.4e-7;
        let tolerance = body.slide.is_zero().select(L::splat(1.0e-4), L::splat(0.05)) + rounding;
        let has_passed = is_sluggish & overshoot.is_gt(L::zero());
        let near_miss = body.step.x.abs() + body.step.y.abs() + NEAR_MISS;
        let tolerance = has_passed.select(near_miss, tolerance);
        let reach = self.within + self.concession + tolerance;
        let arrives = self.has_goal() & miss.length_squared().is_le(reach * reach);
        self.aim = V2::select(arrives, self.direction.only(!is_sluggish), self.aim);
        self.speed = arrives.select(L::zero(), self.speed);
        self.within = arrives.select(L::splat(Intent::ARRIVED), self.within);
        arrives
    }

    /// Turns toward its direction, by at most `most` turns. Where that is negative it does not turn.
    #[inline(always)]
    pub fn turn(&mut self, most: L) {
        let wanted = atan2(self.direction.y, self.direction.x);
        let error = wrap(wanted - self.yaw);
        let turned =
            error.abs().is_le(most).select(wanted, wrap(self.yaw + most.times_sign_of(error)));
        self.yaw = (self.direction.is_zero() | most.is_lt(L::zero())).select(self.yaw, turned);
    }

    #[inline(always)]
    pub fn is_at_rest(&self) -> L::Mask {
        (self.speed + (self.yaw - self.yaw_before).abs()).is_le(L::zero()) & !self.has_goal()
    }

    #[inline(always)]
    pub fn is_stopping(&self) -> L::Mask {
        self.speed.is_le(L::zero())
    }

    #[inline(always)]
    fn has_goal(&self) -> L::Mask {
        self.within.is_ge(L::zero())
    }
}
