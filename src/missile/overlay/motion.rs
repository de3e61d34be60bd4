//! How an overlay's angle moves: with distance for waves and orbits, with time for revolvers.

use serde::{Deserialize, Serialize};

use crate::lanes::{At, Ints, Lanes, Mask, wrap};
use crate::missile::records::{Draw, Draws};
use crate::model::limits::OVERLAYS;
use crate::store::record;

const SHORTEST_WAVELENGTH: f32 = 1.0e-3;
/// No faster turning can be seen from tick to tick, and the limit keeps angles small.
const MOST_TURNS_A_TICK: f32 = 1.0;

/// An angle after this tick, and how far it moved to get there.
pub(crate) struct Moved<L> {
    pub angle: L,
    pub change: L,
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

#[inline(always)]
fn draw_rate<L: Lanes>(wavelength: [L; 2], draws: Draws<L>, counter: L::Ints) -> L {
    L::one()
        / draws.draw(wavelength, Draw::Wavelength, counter).at_least(L::splat(SHORTEST_WAVELENGTH))
}

impl CycleColumns {
    /// `row` is the overlay's [`motion`](super::OverlayPlan::motion), and `layer` its place among the missile's.
    #[inline(always)]
    pub fn begin<L: Lanes>(
        &mut self,
        at: At<L>,
        row: [L; 4],
        sense: L,
        draws: Draws<L>,
        layer: u32,
    ) {
        let ([base, range, chance, _], never) = (row, L::splat(f32::INFINITY));
        self.angle.set(at, L::zero());
        self.turns_per_cell
            .set(at, sense * draw_rate([base, range], draws, L::Ints::repeat(layer)));
        self.to_next_half.set(at, chance.is_gt(L::zero()).select(L::splat(0.5), never));
        self.halves.set(at, L::zero());
    }

    #[inline(always)]
    pub fn has_completed_half<L: Lanes>(&self, at: At<L>) -> L::Mask {
        self.to_next_half.get(at).is_le(L::zero())
    }

    /// Only the rate changes at a new wavelength. The angle goes on, so the offset cannot jump.
    #[inline(always)]
    pub fn start_half<L: Lanes>(
        &mut self,
        at: At<L>,
        lanes: L::Mask,
        row: [L; 4],
        draws: Draws<L>,
        layer: u32,
    ) {
        let ([base, range, chance, _], halves) = (row, self.halves.ints(at).plus(1));
        self.to_next_half.set_where(at, lanes, self.to_next_half.get(at) + 0.5);
        self.halves.set_where(at, lanes, L::from_bits(halves));
        let counter = halves.times(OVERLAYS as u32).plus(layer);
        let changes = lanes & draws.unit(Draw::WavelengthChange, counter).is_lt(chance);
        let rate =
            draw_rate([base, range], draws, counter).times_sign_of(self.turns_per_cell.get(at));
        self.turns_per_cell.set_where(at, changes, rate);
    }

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

impl SwingColumns {
    /// As [`CycleColumns::begin`].
    #[inline(always)]
    pub fn begin<L: Lanes>(
        &mut self,
        at: At<L>,
        ([speed, speed_range, top, top_range], acceleration): ([L; 4], [L; 2]),
        sense: L,
        draws: Draws<L>,
        layer: u32,
    ) {
        let top_speed = draws.draw_nth([top, top_range], Draw::SwingTopSpeed, layer);
        self.angle.set(at, L::zero());
        self.speed.set(at, sense * draws.draw_nth([speed, speed_range], Draw::SwingSpeed, layer));
        self.goal.set(at, sense * draws.unit(Draw::SwingGoal, L::Ints::repeat(layer)));
        self.acceleration.set(at, draws.draw_nth(acceleration, Draw::SwingAcceleration, layer));
        self.top_speed.set(at, top_speed.at_most(L::splat(MOST_TURNS_A_TICK)));
    }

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
