//! How an overlay's angle moves: with distance for waves and orbits, with time for revolvers.

use serde::{Deserialize, Serialize};

use crate::lanes::{At, Lanes, Mask, wrap};
use crate::missile::records::{Draw, Rate, converted};
use crate::model::limits::{MAGNITUDE, OVERLAYS};
use crate::model::{Overlay, Varied};
use crate::store::{KeyedRng, record};

const SHORTEST_WAVELENGTH: f32 = 1.0e-3;
/// No faster turning can be seen from tick to tick, and the limit keeps angles small.
const MOST_TURNS_A_TICK: f32 = 1.0;

/// An angle after this tick, and how far it moved to get there.
pub(crate) struct Moved<L> {
    pub angle: L,
    pub change: L,
}

#[derive(Clone, Debug)]
pub(crate) struct CyclePlan {
    wavelength: Varied,
    change_probability: f32,
}

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Cycle / CycleColumns {
        angle: f32,
        turns_per_cell: f32,
        /// The turning left in this half cycle. Infinite if the wavelength cannot change.
        to_next_half: f32,
        halves: u32,
    }
}

impl CyclePlan {
    pub fn new(overlay: &Overlay) -> Option<Self> {
        let wavelength = overlay.wavelength.filter(|&length| length != Varied::default())?;
        let changes = overlay.wavelength_change.filter(|_| wavelength.range > 0.0);
        Some(Self { wavelength, change_probability: changes.unwrap_or(0.0) })
    }

    #[inline(always)]
    pub fn begin(&self, sense: f32, rng: KeyedRng, overlay: u32) -> Cycle {
        let to_next_half = if self.change_probability > 0.0 { 0.5 } else { f32::INFINITY };
        let turns_per_cell = sense / self.draw_wavelength(rng, overlay);
        Cycle { angle: 0.0, turns_per_cell, to_next_half, halves: 0 }
    }

    /// Only the rate changes at a new wavelength. The angle goes on, so the offset cannot jump.
    #[inline(always)]
    pub fn settle(&self, cycle: &mut Cycle, rng: KeyedRng, overlay: u32) {
        while cycle.to_next_half <= 0.0 {
            cycle.to_next_half += 0.5;
            cycle.halves += 1;
            let counter = cycle.halves * OVERLAYS as u32 + overlay;
            if rng.unit(Draw::WavelengthChange, counter) < self.change_probability {
                let rate = 1.0 / self.draw_wavelength(rng, counter);
                cycle.turns_per_cell = rate.times_sign_of(cycle.turns_per_cell);
            }
        }
    }

    #[inline(always)]
    fn draw_wavelength(&self, rng: KeyedRng, counter: u32) -> f32 {
        rng.draw(self.wavelength, Draw::Wavelength, counter).at_least(SHORTEST_WAVELENGTH)
    }
}

impl CycleColumns {
    /// Also gives the lanes that have completed a half cycle.
    #[inline(always)]
    pub fn advance<L: Lanes>(&mut self, at: At<L>, distance: L) -> (Moved<L>, L::Mask) {
        let most = L::splat(MOST_TURNS_A_TICK);
        let change = (self.turns_per_cell.get(at) * distance).within(-most, most);
        let angle = wrap(self.angle.get(at) + change);
        let to_next_half = self.to_next_half.get(at) - change.abs();
        self.angle.set(at, angle);
        self.to_next_half.set(at, to_next_half);
        (Moved { angle, change }, to_next_half.is_le(L::zero()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SwingPlan {
    speed: Varied,
    top_speed: Varied,
    acceleration: Varied,
}

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Swing / SwingColumns {
        angle: f32,
        speed: f32,
        goal: f32,
        acceleration: f32,
        top_speed: f32,
    }
}

impl SwingPlan {
    pub fn new(overlay: &Overlay, rate: Rate) -> Self {
        let speed = |degrees: f32| rate.per_tick(degrees / 360.0);
        Self {
            speed: converted(overlay.speed.unwrap_or_default(), speed),
            top_speed: converted(overlay.max_speed.unwrap_or(MAGNITUDE.into()), speed),
            acceleration: converted(overlay.acceleration.unwrap_or_default(), |degrees| {
                rate.per_tick_squared(degrees / 360.0)
            }),
        }
    }

    #[inline(always)]
    pub fn begin(&self, sense: f32, rng: KeyedRng, overlay: u32) -> Swing {
        let top_speed = rng.draw(self.top_speed, Draw::SwingTopSpeed, overlay);
        Swing {
            angle: 0.0,
            speed: sense * rng.draw(self.speed, Draw::SwingSpeed, overlay),
            goal: sense * rng.unit(Draw::SwingGoal, overlay),
            acceleration: rng.draw(self.acceleration, Draw::SwingAcceleration, overlay),
            top_speed: top_speed.at_most(MOST_TURNS_A_TICK),
        }
    }
}

impl SwingColumns {
    #[inline(always)]
    pub fn advance<L: Lanes>(&mut self, at: At<L>) -> Moved<L> {
        let (acceleration, top_speed) = (self.acceleration.get(at), self.top_speed.get(at));
        let to_goal = self.goal.get(at) - self.angle.get(at);
        let speed = self.speed.get(at) + acceleration.times_sign_of(to_goal);
        let speed = speed.within(-top_speed, top_speed);
        // With no acceleration it could never swing back, so it stops at its goal.
        let stops = acceleration.is_le(L::zero()) & to_goal.abs().is_le(speed.abs());
        let change = stops.select(to_goal, speed);
        let angle = self.angle.get(at) + change;
        self.speed.set(at, speed);
        self.angle.set(at, angle);
        Moved { angle, change }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Motion {
    Cycle(Cycle),
    Swing(Swing),
}
