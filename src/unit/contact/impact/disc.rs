//! One body's path through the rest of a tick, and an impact between two.

use crate::lanes::{Lanes, V2};
use crate::model::Footing;
use crate::unit::contact::sweep::{are_level, slides, time_of_impact};
use crate::unit::contact::task::Nudge;
use crate::unit::table::{Motion, Table};

/// Times are shares of the tick, and steps are in cells a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Disc {
    pub slot: u32,
    /// Where its own motion took it, and how far from there its impacts will leave it. They are kept
    /// apart so that the sum does not round, far from the origin.
    pub end: V2,
    pub push: V2,
    pub step: V2,
    pub radius: f32,
    z: f32,
    slide: V2,
    first_slide: V2,
    slides: bool,
    inverse_mass: f32,
    pub restitution: f32,
}

/// Two discs that are on course to meet.
pub(super) struct Approach {
    pub time: f32,
    /// How fast they then close, in sums of their radii a tick.
    pub speed: f32,
}

impl Disc {
    #[inline(always)]
    pub fn load(slot: u32, table: &Table) -> Self {
        let [x, y, z, radius] = table.positions[slot as usize];
        let Motion { slide, step, inverse_mass, footing, .. } = table.motions[slot as usize];
        let slide = V2::new(slide[0], slide[1]);
        Self {
            slot,
            end: V2::new(x, y),
            push: V2::zero(),
            step: V2::new(step[0], step[1]),
            radius,
            z,
            slide,
            first_slide: slide,
            slides: slides(footing.is(Footing::Ice), slide),
            inverse_mass,
            restitution: table.profile(slot as usize).body.restitution,
        }
    }

    #[inline(always)]
    fn offset_from(&self, other: &Self, time: f32) -> V2 {
        (self.end - other.end) + (self.push - other.push) - (self.step - other.step) * (1.0 - time)
    }

    /// When they come within a share of the sum of their radii, if that is between `now` and the end
    /// of the tick.
    #[inline(always)]
    pub fn approach(&self, other: &Self, share: f32, now: f32) -> Option<Approach> {
        let (start, step) = (self.offset_from(other, now), self.step - other.step);
        let (reach, closing) = (self.radius + other.radius, -start.dot(step));
        // The square of their distance falls by no more than twice the closing, which rules most out with no division.
        let gap = start.length_squared() - (reach * share) * (reach * share);
        if (gap.at_least(0.0) >= 2.1 * closing * (1.0 - now)) | !(self.slides | other.slides) {
            return None;
        }
        let (meets, wait) = time_of_impact(start, step, reach * share);
        if !meets || now + wait >= 1.0 {
            return None;
        }
        let between = start + step * wait;
        let distance = between.length();
        let speed = -between.dot(step) / (distance * reach).nonzero();
        are_level(self.z - other.z, reach, distance).then_some(Approach { time: now + wait, speed })
    }

    /// Exchanges an impulse. One that does not slide takes none, as a wall would not.
    #[inline(always)]
    pub fn bounce(&mut self, other: &mut Self, time: f32, top_speed: f32, seconds: f32) {
        let approach = inward(self.slide - other.slide, self.offset_from(other, time));
        let change = approach * (1.0 + self.restitution.at_most(other.restitution));
        let [own, theirs] = shares(self.yielding(), other.yielding());
        self.kick(change * -own, time, top_speed, seconds);
        other.kick(change * theirs, time, top_speed, seconds);
    }

    /// Walking is no part of a slide, so two that have bounced may still close. They then shove each
    /// other along. Gives how fast they closed, as [`Approach::speed`] does.
    #[inline(always)]
    pub fn shove(&mut self, other: &mut Self, time: f32) -> f32 {
        let (step, between) = (self.step - other.step, self.offset_from(other, time));
        if step.dot(between) >= 0.0 {
            return 0.0;
        }
        let closing = inward(step, between);
        let [own, theirs] = shares(self.inverse_mass, other.inverse_mass);
        self.turn(closing * -own, time);
        other.turn(closing * theirs, time);
        closing.length() / (self.radius + other.radius)
    }

    /// Keeps it where it is for the rest of the tick. Its slide is as it was.
    #[inline(always)]
    pub fn halt(&mut self, time: f32) {
        self.turn(-self.step, time);
    }

    /// Its inverse mass, as an impulse finds it.
    #[inline(always)]
    fn yielding(&self) -> f32 {
        if self.slides { self.inverse_mass } else { 0.0 }
    }

    #[inline(always)]
    fn kick(&mut self, change: V2, time: f32, top_speed: f32, seconds: f32) {
        let mut slide = self.slide + change;
        if slide.length_squared() > top_speed * top_speed {
            slide = slide.capped(top_speed);
        }
        self.turn((slide - self.slide) * seconds, time);
        self.slide = slide;
    }

    /// Changes its step from `time` on.
    #[inline(always)]
    fn turn(&mut self, change: V2, time: f32) {
        (self.step, self.push) = (self.step + change, self.push + change * (1.0 - time));
    }

    #[inline(always)]
    pub fn nudge(&self) -> Nudge {
        let kick = self.slide - self.first_slide;
        Nudge { slot: self.slot, change: [kick.x, kick.y, self.push.x, self.push.y] }
    }
}

/// The part of a relative velocity that closes a gap, or zero if it opens it.
///
/// A unit normal in single precision is a little long on average, and a gas would slowly heat. This is
/// also exact along an axis, so a disc that hands on all of its speed comes to rest.
#[inline(always)]
fn inward(velocity: V2, between: V2) -> V2 {
    let (x, y) = (f64::from(between.x), f64::from(between.y));
    let along = f64::from(velocity.x) * x + f64::from(velocity.y) * y;
    let scale = if along < 0.0 { along / (x * x + y * y) } else { 0.0 };
    V2::new((x * scale) as f32, (y * scale) as f32)
}

#[inline(always)]
fn shares(own: f32, theirs: f32) -> [f32; 2] {
    [own / (own + theirs), theirs / (own + theirs)]
}
