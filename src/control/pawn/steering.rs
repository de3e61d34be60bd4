//! What a controller can have its pawn do.

use glam::Vec2;

use super::handle::{Pawn, length};
use super::outbox::Request;
use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, COORDINATE};
use crate::model::{Command, Gait, UnitEvent, UnitEventKind};
use crate::store::SHARD;

/// Steering. What is set holds until it is set again.
impl Pawn<'_> {
    /// Has it go straight to a point and stop once it is `within` that distance. It then decides
    /// again in the next tick, whatever its tier.
    ///
    /// One that a crowd holds back for as long as the rest of the way would take stops where it is.
    #[inline]
    pub fn go_to(&mut self, point: Vec2, speed: f32, within: f32) {
        if point.is_nan() {
            return self.halt();
        }
        let goal = self.snapshot.context.physics.confine(point.into(), self.radius());
        // Being sent to where it has come to must not wake it over and over.
        let slack = 1.0e-3 + (goal.x.abs() + goal.y.abs()) * 1.0e-6;
        if !(self.has_arrived() && (goal - self.point()).length() <= length(within) + slack) {
            self.stop_travelling();
            self.steer(goal, speed, Some(length(within)));
        }
    }

    /// Has it go in a direction. At a speed of 0 it only turns to face that way.
    #[inline]
    pub fn head(&mut self, direction: Vec2, speed: f32) {
        self.stop_travelling();
        self.steer_along(direction, speed);
    }

    /// Has it turn on the spot, and go on holding if it does.
    #[inline]
    pub(in crate::control) fn face(&mut self, direction: V2) {
        self.steer_along(direction.into(), 0.0);
    }

    #[inline]
    fn steer_along(&mut self, direction: Vec2, speed: f32) {
        let unit = V2::from(direction).direction();
        let is_direction = (unit.length_squared() - 1.0).abs() < 0.01;
        self.steer(unit.only(is_direction), if is_direction { speed } else { 0.0 }, None);
    }

    /// Has it stop walking.
    #[inline]
    pub fn halt(&mut self) {
        self.stop_travelling();
        self.stand();
    }

    #[inline]
    fn stop_travelling(&mut self) {
        self.end_journey();
        self.row.is_on_last_leg = false;
    }

    #[inline]
    pub(super) fn stand(&mut self) {
        if self.intent.has_goal() {
            self.steer_along(self.heading(), 0.0);
        } else {
            self.steer(self.intent.aim(), 0.0, None);
        }
    }

    #[inline]
    pub(super) fn steer(&mut self, aim: V2, speed: f32, within: Option<f32>) {
        self.row.is_rooted = false;
        if self.intent.steer(aim, speed.within(0.0, BODY_SPEED), within) {
            self.stir();
        }
    }

    /// Sets the gait, which [`Self::gait_speed`] follows.
    #[inline]
    pub fn set_gait(&mut self, gait: Gait) {
        if std::mem::replace(&mut self.row.gait, gait) != gait {
            self.stir();
        }
    }

    /// Has it jump, if it is on firm ground or ice when the next motion begins.
    pub fn jump(&mut self) {
        if !self.intent.flies() {
            let speed = self.body().jump_speed;
            self.intent.jump(speed);
            self.stir();
        }
    }

    /// Has it fly this high above the ground or the water, if its body can. At 0 it drops.
    pub fn fly(&mut self, altitude: f32) {
        let altitude =
            if self.body().fly_speed > 0.0 { altitude.within(0.0, COORDINATE) } else { 0.0 };
        if self.intent.fly(altitude) {
            self.stir();
        }
    }

    /// Puts it somewhere else, once all controllers have had their turn. In
    /// [`after_motion`](crate::Controller::after_motion) that is before missiles or the host see it.
    pub fn set_position(&mut self, point: Vec2) {
        if !point.is_nan() {
            self.outbox.borrow_mut().corrections.push((self.slot, point.into()));
        }
    }

    /// Has it decide after this many ticks, whatever its tier. It replaces any earlier such call, and
    /// 0 only cancels that.
    pub fn wake_in(&mut self, ticks: u32) {
        let alarm = (ticks > 0).then(|| (self.tick() as u32).wrapping_add(ticks));
        if std::mem::replace(&mut self.row.alarm, alarm) != alarm && alarm.is_some() {
            self.outbox.borrow_mut().alarms.push(self.slot);
        }
    }

    /// Has it pass up its tier's turns, at no cost, until it is woken: by a command, a missile,
    /// reaching its goal or [`Self::wake_in`].
    pub fn rest(&mut self) {
        self.row.is_dormant = true;
    }

    /// Reports an event of this pawn's to the host.
    pub fn report(&mut self, kind: UnitEventKind) {
        let event = UnitEvent { kind, unit: self.id(), tag: self.tag(), position: self.position() };
        self.outbox.borrow_mut().pending.events.push(event);
    }

    /// Has the world apply a command, after the next round of decisions and in the pawns' id order.
    /// If it is refused, that is reported as [`UnitEventKind::Refused`].
    pub fn command(&mut self, command: Command) {
        self.outbox.borrow_mut().pending.commands.push((self.id(), command));
    }

    /// Sends a movement packet at the end of the tick, beside any that are due.
    pub fn send_packet(&mut self) {
        self.outbox.borrow_mut().pending.senders.push(self.id());
    }

    #[inline]
    pub(in crate::control) fn request(&self, request: Request) {
        self.outbox.borrow_mut().requests.push((self.slot, request));
    }

    #[inline]
    fn stir(&self) {
        if !self.snapshot.table.groups[self.slot / SHARD].awake.contains(self.slot) {
            self.outbox.borrow_mut().stirred.push(self.slot as u32);
        }
    }
}
