//! Timing the straight legs of a walk, so that one which ends within a tick hands the rest on.
//!
//! The motion kernel stops a pawn at its goal. So a pawn that is to pass a point is woken for the tick
//! in which it will, and is sent straight to where that tick should leave it. That chord is never
//! longer than a step. Times come from the legs' lengths and not from positions, whose rounding would
//! add up.

use glam::Vec3;

use super::handle::Pawn;
use super::outbox::Corner;
use crate::lanes::{Lanes, V2};
use crate::model::{Drive, Footing, UnitEvent, UnitEventKind};
use crate::store::Moment;

/// A pawn that is more ticks than this off its time was held up or helped along, and is timed afresh.
const ON_TIME: f64 = 1.0;
/// An alarm is set for this share of the way, since rounding can make a walk a little faster.
const ALARM_SHARE: f32 = 127.0 / 128.0;
/// The ticks that a leg takes at no speed.
const NEVER: f64 = 1.0e12;

impl Pawn<'_> {
    /// When the coming tick ends.
    #[inline]
    pub(in crate::control) fn end_of_tick(&self) -> Moment {
        Moment::at(self.tick() + 1)
    }

    /// When a leg from one point to another ends. `planned` is its length if all has gone to plan.
    pub(in crate::control) fn end_of_leg(&self, start: Moment, leg: V2, planned: f32) -> Moment {
        let is_as_planned = (leg.length() - planned).abs() * self.tick_rate() <= self.pace();
        start.after(self.ticks_to_walk(if is_as_planned { planned } else { leg.length() }))
    }

    /// Gives whether it will reach its goal in the coming tick, and then puts `due` right if need be.
    /// If not, it is woken for the tick in which it will.
    pub(in crate::control) fn nears_goal(&mut self, due: &mut Moment) -> bool {
        let is_bound = self.intent.has_goal() && (self.row.is_on_last_leg || !self.row.has_journey);
        if !is_bound || !self.keeps_time() {
            self.wake_in(0);
            return false;
        }
        let cells = (self.intent.aim() - self.point()).length();
        let ticks = self.ticks_to_walk(cells);
        if ticks > 1.0 {
            let soonest = cells * self.tick_rate() / self.gait_speed() * ALARM_SHARE;
            self.wake_in(soonest.within(1.0, 1.0e9) as u32);
            return false;
        }
        self.wake_in(0);
        let measured = Moment::at(self.tick()).after(ticks);
        if measured.since(*due).abs() > ON_TIME {
            *due = measured;
        }
        self.fits_in_step(self.point(), self.intent.aim())
    }

    /// When it reached the goal that the latest tick left it at.
    pub(in crate::control) fn arrival(&self, due: Moment) -> Moment {
        let now = Moment::at(self.tick());
        let is_on_time = (-ON_TIME..=1.0 + ON_TIME).contains(&now.since(due));
        if is_on_time && self.keeps_time() { due } else { now }
    }

    /// Whether its speed alone says where it will be.
    pub(in crate::control) fn keeps_time(&self) -> bool {
        let body = &self.snapshot.table.profile(self.slot).body;
        !matches!(self.footing(), Footing::Ice | Footing::Slipping)
            && (body.drive, body.acceleration) == (Drive::Foot, 0.0)
            && V2::from(self.slide()).is_zero()
            && self.pace() > 0.0
    }

    /// Whether [`Self::travel_to`] would go straight from one point to the other.
    pub(in crate::control) fn is_clear(&self, from: V2, to: V2) -> bool {
        let scene = self.scene();
        scene.is_in_bounds(self.slot, to, 0.0)
            && scene
                .clearance(self.slot, self.intent)
                .is_none_or(|it| it.sees_from(from, self.confined(to)))
    }

    /// Whether no wall can lie unnoticed within a step. A body's radius hides none from a slow pawn.
    pub(in crate::control) fn fits_in_step(&self, from: V2, to: V2) -> bool {
        self.pace() <= self.radius() * self.tick_rate() || self.is_clear(from, to)
    }

    #[inline]
    pub(in crate::control) fn confined(&self, point: V2) -> V2 {
        self.snapshot.context.physics.confine(point, self.radius())
    }

    /// Reports a point that it passes in the coming tick, and shows it to sensors.
    pub(in crate::control) fn pass(&mut self, point: V2, when: Moment, kind: UnitEventKind) {
        let position = Vec3::new(point.x, point.y, self.position().z);
        let share = (when.since(Moment::at(self.tick())) as f32).within(0.0, 1.0);
        let outbox = &mut *self.outbox.borrow_mut();
        outbox.pending.events.push(UnitEvent { kind, unit: self.id(), tag: self.tag(), position });
        let order = outbox.corners.len();
        outbox.corners.push(Corner { slot: self.slot, order, from: self.point(), point, share });
    }

    /// Sends it to where the coming tick leaves it on a leg, and has it decide again after that.
    pub(in crate::control) fn walk_part(&mut self, [from, to]: [V2; 2], [start, end]: [Moment; 2]) {
        let (walked, whole) = (self.end_of_tick().since(start), end.since(start));
        let point = if walked < whole { from + (to - from) * (walked / whole) as f32 } else { to };
        let point = if self.fits_in_step(self.point(), point) { point } else { from };
        let speed = self.speed().at_least(self.gait_speed());
        self.halt();
        self.go_to(point.into(), speed, 0.0);
        self.wake_in(1);
    }

    /// In cells a second.
    fn pace(&self) -> f32 {
        let swims = self.footing() == Footing::Swimming;
        if swims { self.gait_speed().at_most(self.body().swim_speed) } else { self.gait_speed() }
    }

    fn ticks_to_walk(&self, cells: f32) -> f64 {
        let (cells, pace) =
            (f64::from(cells) * f64::from(self.tick_rate()), f64::from(self.pace()));
        if cells < pace * NEVER { cells / pace } else { NEVER }
    }
}
