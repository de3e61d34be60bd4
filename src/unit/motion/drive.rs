//! Vehicles: from the velocity that a pawn wants to one that its acceleration and its drive allow.

use std::f32::consts::TAU;

use super::body::BodyLanes;
use crate::lanes::{At, Lanes, Mask, V2, atan2, wrap};
use crate::model::{Drive, Footing};
use crate::unit::table::{Profile, drive_code};

/// The share of its acceleration that it plans to brake with. The rest makes up for whole ticks.
const BRAKING: f32 = 0.9;
/// How far off its course a tracked body still goes, in turns.
const ALIGNED: f32 = 15.0 / 360.0;
/// The share of its speed at which a wheeled one backs up, and how much wider its circle then counts, so that
/// it does not shunt to and fro at the edge.
const REVERSE: f32 = 0.5;
const REVERSING_MARGIN: f32 = 1.1;
/// How near a vehicle must pass to have reached its goal, in cells, beside its step.
pub(super) const NEAR_MISS: f32 = 0.1;

/// What some pawns want of their drives.
pub(super) struct Wish<L: Lanes> {
    pub velocity: V2<L>,
    /// Which way to face, or zero for any.
    pub direction: V2<L>,
    pub has_goal: L::Mask,
    pub to_goal: V2<L>,
    pub within: L,
    /// How far it can go before it must have stopped.
    pub room: L,
}

#[derive(Clone, Copy)]
pub(super) struct Drives<L: Lanes> {
    acceleration: L,
    code: L,
    turn_radius: L,
    /// The lanes that are not on foot, and those that are aloft on wings.
    pub is_steered: L::Mask,
    pub is_aloft: L::Mask,
    /// The lanes that cannot change their velocity at once.
    pub is_sluggish: L::Mask,
}

impl<L: Lanes> Drives<L> {
    #[inline(always)]
    pub fn load(at: At<L>, body: &BodyLanes<L>, profiles: &[Profile]) -> Self {
        let [acceleration, code, turn_radius, _] =
            at.look_up(&at.spill(body.profile), profiles, |profile| profile.handling);
        let is_steered = code.is_gt(L::splat(drive_code(Drive::Foot)));
        let is_aloft =
            code.is_ge(L::splat(drive_code(Drive::Winged))) & body.footing.is(Footing::Flying);
        let is_sluggish = is_steered | acceleration.is_gt(L::zero());
        Self { acceleration, code, turn_radius, is_steered, is_aloft, is_sluggish }
    }

    /// With those of these lanes that are on wheels turning as if on tracks.
    #[inline(always)]
    pub fn pivoting(self, lanes: L::Mask) -> Self {
        let code = (lanes & !self.is_aloft)
            .select(self.code.at_most(L::splat(drive_code(Drive::Tracked))), self.code);
        Self { code, ..self }
    }

    /// Gives the velocity and the yaw after a tick, from those before it.
    #[inline(always)]
    pub fn drive(
        &self,
        wish: &Wish<L>,
        (velocity, yaw): (V2<L>, L),
        body: &BodyLanes<L>,
        seconds: f32,
    ) -> (V2<L>, L) {
        let is_gradual = self.acceleration.is_gt(L::zero());
        let gain = is_gradual.select(self.acceleration * seconds, L::splat(1.0e6));
        let can_stop = (self.acceleration * wish.room * (2.0 * BRAKING)).sqrt();
        let brakes = is_gradual & wish.has_goal & !self.is_aloft;
        let wanted = V2::select(brakes, wish.velocity.capped(can_stop), wish.velocity);
        let on_foot = velocity + (wanted - velocity).capped(gain);
        if !self.is_steered.any() {
            return (on_foot, yaw);
        }

        let forward = V2::from_angle(yaw);
        let (pace, speed) =
            (velocity.length().times_sign_of(velocity.dot(forward)), wanted.length());
        let is_tracked = self.code.is_le(L::splat(drive_code(Drive::Tracked)));
        let is_idle = speed.is_le(L::zero()) & !wish.has_goal;
        let course = V2::select(speed.is_gt(L::zero()), wanted, wish.direction);
        let heading = atan2(course.y, course.x);
        let error = course.is_zero().select(L::zero(), wrap(heading - yaw));

        // Turning toward a goal that is inside its circle would orbit that for ever.
        let rate = body.turn_rate * TAU;
        let widened = self.turn_radius.at_least(pace / rate.nonzero()).at_most(L::splat(1.0e6));
        let radius = self.is_aloft.select(widened, self.turn_radius);
        let side = forward.left() * radius.times_sign_of(wish.to_goal.dot(forward.left()));
        let inner = pace.is_lt(L::zero()).select(radius * REVERSING_MARGIN, radius)
            - wish.within
            - NEAR_MISS / 2.0;
        let is_inside = wish.has_goal & (wish.to_goal - side).length().is_lt(inner);

        let tracked = (error.abs() - body.turn_rate * seconds)
            .is_le(L::splat(ALIGNED))
            .select(speed, L::zero());
        let cornering = error.abs().is_gt(L::splat(ALIGNED / 4.0)) | is_inside;
        let rolling = cornering.select(speed.at_most(rate * radius), speed);
        let wheeled = is_inside.select(rolling * -REVERSE, rolling);
        let target = is_tracked.select(tracked, wheeled);
        let target = self.is_aloft.select(is_idle.select(body.fly_speed, speed), target);
        let pace = pace + (target - pace).within(-gain, gain);

        let by_circle = (pace.abs() / (radius * TAU)).at_most(body.turn_rate);
        let most = is_tracked.select(body.turn_rate, by_circle) * seconds;
        let aloft = is_idle.select(L::splat(0.25), is_inside.select(-error, error));
        let turn = self.is_aloft.select(aloft, error);
        let is_on_course =
            turn.abs().is_le(most) & (turn - error).abs().is_le(L::zero()) & !course.is_zero();
        let turned = is_on_course.select(heading, wrap(yaw + turn.within(-most, most)));
        let along = V2::select(is_on_course, course, V2::from_angle(turned)).direction();
        (V2::select(self.is_steered, along * pace, on_foot), self.is_steered.select(turned, yaw))
    }
}
