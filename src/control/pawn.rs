//! A controller's handle on one pawn.

use std::cell::RefCell;
use std::fmt;

use glam::{Vec2, Vec3};

use super::outbox::{Outbox, Request};
use super::schedule::Seat;
use super::{Peer, Snapshot};
use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, COORDINATE};
use crate::model::{Body, Command, Footing, Gait, UnitEvent, UnitEventKind, UnitId};
use crate::space::Terrain;
use crate::store::{Dice, SHARD};
use crate::unit::{Intent, plane};

/// One pawn, as its [`Controller`](super::Controller) sees and steers it.
///
/// What it shows of the world is a snapshot, which no controller's call changes. Lengths are in
/// cells and speeds in cells a second. A number that is out of range is clamped, NaN counts as 0,
/// and a point with NaN in it as no point.
pub struct Pawn<'a> {
    pub(super) slot: usize,
    /// The low bits of the tick of its previous decision.
    pub(super) decided: u32,
    pub(super) intent: &'a mut Intent,
    pub(super) seat: &'a mut Seat,
    pub(super) snapshot: &'a Snapshot<'a>,
    pub(super) outbox: &'a RefCell<Outbox>,
}

/// What it is like.
impl<'a> Pawn<'a> {
    #[inline]
    fn own(&self) -> Peer<'a> {
        Peer { slot: self.slot, snapshot: self.snapshot }
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> UnitId {
        self.own().id()
    }

    /// The host's tag.
    #[inline]
    pub fn tag(&self) -> u64 {
        self.own().tag()
    }

    /// Its centre.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.own().position()
    }

    /// Where it was before the latest tick's motion.
    #[inline]
    pub fn previous_position(&self) -> Vec3 {
        self.snapshot.table.position_before(self.slot).into()
    }

    /// As [`UnitStatus::velocity`](crate::UnitStatus::velocity).
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.own().velocity()
    }

    /// Its slide on ice.
    #[inline]
    pub fn slide(&self) -> Vec2 {
        self.snapshot.table.slide(self.slot, self.snapshot.context.physics).into()
    }

    /// Where it faces, from -180 to 180 degrees counter-clockwise from +X.
    #[inline]
    pub fn facing(&self) -> f32 {
        self.intent.yaw * 360.0
    }

    /// Its size.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.own().radius()
    }

    /// What holds it up.
    #[inline]
    pub fn footing(&self) -> Footing {
        self.snapshot.table.footing(self.slot)
    }

    /// Its body.
    #[inline]
    pub fn body(&self) -> Body {
        let table = self.snapshot.table;
        table.profile(self.slot).body.mass(table.mass(self.slot))
    }

    /// Its gait.
    #[inline]
    pub fn gait(&self) -> Gait {
        self.seat.gait
    }

    /// Its body's speed for its gait, or for flight if it flies.
    #[inline]
    pub fn pace(&self) -> f32 {
        let body = &self.snapshot.table.profile(self.slot).body;
        match self.seat.gait {
            _ if self.intent.lift > 0.0 => body.fly_speed,
            Gait::Walk => body.walk_speed,
            Gait::Run => body.run_speed,
            Gait::Crouch => body.crouch_speed,
        }
    }

    /// The speed that it is trying to go at.
    #[inline]
    pub fn speed(&self) -> f32 {
        self.intent.speed
    }

    /// The unit vector along which it is trying to go, or else that it faces.
    #[inline]
    pub fn heading(&self) -> Vec2 {
        let aim = V2::new(self.intent.aim[0], self.intent.aim[1]);
        let has_goal = self.intent.within >= 0.0;
        let way = if has_goal { (aim - self.place()).direction() } else { aim };
        if way.is_zero() { V2::from_angle(self.intent.yaw) } else { way }.into()
    }

    /// Whether it has reached the goal of [`Self::go_to`], and has not been steered since.
    #[inline]
    pub fn has_arrived(&self) -> bool {
        self.intent.within == Intent::ARRIVED
    }

    /// Whether the time of [`Self::wake_in`] is still to come.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.seat.alarm.is_some()
    }

    /// Its tier of detail. The nearest is 0.
    #[inline]
    pub fn tier(&self) -> u8 {
        self.seat.tier
    }

    pub(super) fn hover(&self) -> f32 {
        self.snapshot.table.profile(self.slot).hover()
    }

    #[inline]
    pub(super) fn place(&self) -> V2 {
        plane(&self.snapshot.table.places[self.slot])
    }
}

/// The world around it.
impl<'a> Pawn<'a> {
    /// How many ticks are complete. Time things by this, not by counting decisions.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.snapshot.tick
    }

    /// The ticks in a second.
    #[inline]
    pub fn tick_rate(&self) -> f32 {
        self.snapshot.context.physics.tick_rate
    }

    /// The seconds since its previous decision, or since it was attached.
    #[inline]
    pub fn elapsed(&self) -> f32 {
        (self.tick() as u32).wrapping_sub(self.decided) as f32 / self.tick_rate()
    }

    /// A number from 0 up to 1, drawn from the world's seed, this pawn's id, the tick and `purpose`.
    #[inline]
    pub fn random(&self, purpose: u32) -> f32 {
        Dice::new(!self.snapshot.seed, self.id().to_bits()).unit(purpose, self.tick() as u32)
    }

    /// The ground, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&'a Terrain> {
        self.snapshot.context.terrain
    }

    /// Another unit, or `None` if it was removed.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<Peer<'a>> {
        self.snapshot.table.find(id).map(|slot| Peer { slot, snapshot: self.snapshot })
    }

    /// Visits the other units whose centres are within a level distance, in id order.
    #[inline]
    pub fn for_each_neighbour(&self, range: f32, mut visit: impl FnMut(Peer<'a>)) {
        let Snapshot { table, index, context, .. } = *self.snapshot;
        let mut found = std::mem::take(&mut self.outbox.borrow_mut().found);
        index.within(table, self.place(), length(range), context.backend, &mut found);
        for slot in found.iter().map(|&slot| slot as usize).filter(|&slot| slot != self.slot) {
            visit(Peer { slot, snapshot: self.snapshot });
        }
        self.outbox.borrow_mut().found = found;
    }

    /// The nearest other unit within a level distance that is `wanted`.
    pub fn nearest(
        &self,
        range: f32,
        mut wanted: impl FnMut(Peer<'a>) -> bool,
    ) -> Option<Peer<'a>> {
        let Snapshot { table, index, context, .. } = *self.snapshot;
        let peer = |slot| Peer { slot, snapshot: self.snapshot };
        let mut found = std::mem::take(&mut self.outbox.borrow_mut().found);
        let is_wanted = |slot| slot != self.slot && wanted(peer(slot));
        let nearest = index.nearest(
            table,
            (self.place(), length(range)),
            context.backend,
            &mut found,
            is_wanted,
        );
        self.outbox.borrow_mut().found = found;
        nearest.map(peer)
    }
}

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
        if !(self.has_arrived() && (goal - self.place()).length() <= length(within) + slack) {
            self.leave_the_way();
            self.steer(goal, speed, length(within));
        }
    }

    /// Has it go in a direction. At a speed of 0 it only turns to face that way.
    #[inline]
    pub fn head(&mut self, direction: Vec2, speed: f32) {
        self.leave_the_way();
        self.steer_along(direction, speed);
    }

    #[inline]
    fn steer_along(&mut self, direction: Vec2, speed: f32) {
        let way = V2::from(direction).direction();
        let is_direction = (way.length_squared() - 1.0).abs() < 0.01;
        self.steer(way.only(is_direction), if is_direction { speed } else { 0.0 }, Intent::HEADING);
    }

    /// Has it stop walking.
    #[inline]
    pub fn halt(&mut self) {
        self.leave_the_way();
        self.stand();
    }

    #[inline]
    fn leave_the_way(&mut self) {
        self.end_journey();
        self.seat.is_on_last_leg = false;
    }

    #[inline]
    pub(super) fn stand(&mut self) {
        if self.intent.within >= 0.0 {
            self.steer_along(self.heading(), 0.0);
        } else {
            self.steer(V2::new(self.intent.aim[0], self.intent.aim[1]), 0.0, Intent::HEADING);
        }
    }

    #[inline]
    pub(super) fn steer(&mut self, aim: V2, speed: f32, within: f32) {
        let (intent, aim, speed) =
            (&mut *self.intent, [aim.x, aim.y], speed.within(0.0, BODY_SPEED));
        if (intent.aim, intent.speed, intent.within) != (aim, speed, within) {
            let concession = if intent.aim == aim { intent.concession } else { 0.0 };
            *intent = Intent { aim, speed, within, concession, ..*intent };
            self.stir();
        }
    }

    /// Sets the gait, which [`Self::pace`] follows.
    #[inline]
    pub fn set_gait(&mut self, gait: Gait) {
        if std::mem::replace(&mut self.seat.gait, gait) != gait {
            self.stir();
        }
    }

    /// Has it jump, if it is on firm ground or ice when the next motion begins.
    pub fn jump(&mut self) {
        if self.intent.lift <= 0.0 {
            self.intent.lift = -self.body().jump_speed;
            self.stir();
        }
    }

    /// Has it fly this high above the ground or the water, if its body can. At 0 it drops.
    pub fn fly(&mut self, altitude: f32) {
        let altitude =
            if self.body().fly_speed > 0.0 { altitude.within(0.0, COORDINATE) } else { 0.0 };
        if altitude != self.intent.lift.at_least(0.0) {
            self.intent.lift = altitude;
            self.stir();
        }
    }

    /// Puts it somewhere else, once all controllers have had their turn. In
    /// [`after_motion`](super::Controller::after_motion) that is before missiles or the host see it.
    pub fn set_position(&mut self, point: Vec2) {
        if !point.is_nan() {
            self.outbox.borrow_mut().corrections.push((self.slot, point.into()));
        }
    }

    /// Has it decide after this many ticks, whatever its tier. It replaces any earlier such call, and
    /// 0 only cancels that.
    pub fn wake_in(&mut self, ticks: u32) {
        let alarm = (ticks > 0).then(|| (self.tick() as u32).wrapping_add(ticks));
        if std::mem::replace(&mut self.seat.alarm, alarm) != alarm && alarm.is_some() {
            self.outbox.borrow_mut().alarms.push(self.slot);
        }
    }

    /// Has it pass up its tier's turns, at no cost, until it is woken: by a command, a missile,
    /// reaching its goal or [`Self::wake_in`].
    pub fn rest(&mut self) {
        self.seat.is_dormant = true;
    }

    /// Reports an event of this pawn's to the host.
    pub fn report(&mut self, kind: UnitEventKind) {
        let event = UnitEvent { kind, unit: self.id(), tag: self.tag(), position: self.position() };
        self.outbox.borrow_mut().mail.events.push(event);
    }

    /// Has the world apply a command, after the next round of decisions and in the pawns' id order.
    /// If it is refused, that is reported as [`UnitEventKind::Refused`].
    pub fn command(&mut self, command: Command) {
        self.outbox.borrow_mut().mail.commands.push((self.id(), command));
    }

    /// Sends a movement packet at the end of the tick, beside any that are due.
    pub fn send_packet(&mut self) {
        self.outbox.borrow_mut().mail.senders.push(self.id());
    }

    #[inline]
    pub(super) fn request(&self, request: Request) {
        self.outbox.borrow_mut().requests.push((self.slot, request));
    }

    #[inline]
    fn stir(&self) {
        if !self.snapshot.table.groups[self.slot / SHARD].awake.contains(self.slot) {
            self.outbox.borrow_mut().stirred.push(self.slot as u32);
        }
    }
}

#[inline]
pub(super) fn length(cells: f32) -> f32 {
    cells.within(0.0, 4.0 * COORDINATE)
}

impl fmt::Debug for Pawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pawn").field(&self.id()).finish()
    }
}
