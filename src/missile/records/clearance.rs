//! The record and the constants that keep a missile off the ground.

use super::rate::Rate;
use crate::lanes::{Column, Lanes, Mask, cos, sin};
use crate::model::Phase;
use crate::store::{Record, record};

/// How many times its proposed length a step over the ground may be. It allows a climb at 45 degrees
/// that loses no ground.
pub(crate) const LONGEST_STEP: f32 = 1.42;

record! {
    struct Clearance / ClearanceColumns {
        deflection: Deflection,
        /// The clearance that it has gained so far. One that starts low rises to the rest, rather
        /// than jumping to it.
        held: f32,
    }
}

/// The slope of the latest step, if the ground deflected it.
///
/// Any other step counts as steeper downward than a deflected one can be. Nothing then limits the next
/// step's dive, so no flag is needed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deflection<L = f32>(pub L);

const STEEPEST: f32 = 1.0e3;

impl<L: Lanes> Deflection<L> {
    #[inline(always)]
    pub fn none() -> Self {
        Self(L::splat(-2.0 * STEEPEST))
    }

    #[inline(always)]
    pub fn new(is_present: L::Mask, slope: L) -> Self {
        let slope = slope.within(L::splat(-STEEPEST), L::splat(STEEPEST));
        Self(is_present.select(slope, Self::none().0))
    }

    #[inline(always)]
    pub fn is_present(self) -> L::Mask {
        self.0.is_ge(L::splat(-STEEPEST))
    }

    #[inline(always)]
    pub fn rise_over(self, run: L) -> L {
        self.0 * run
    }
}

/// The rise over the same run after a turn upward whose tangent is `turn`. Past the vertical it is infinite.
#[inline(always)]
pub(crate) fn turned_up<L: Lanes>(run: L, rise: L, turn: f32) -> L {
    let (ahead, up) = (run - rise * turn, rise + run * turn);
    ahead.is_gt(L::zero()).select(up * (run / ahead), L::splat(f32::INFINITY))
}

impl Default for Deflection {
    fn default() -> Self {
        Self::none()
    }
}

impl Record for Deflection {
    type Columns = Column;

    #[inline(always)]
    fn read(column: &Column, lane: usize) -> Self {
        Self(f32::read(column, lane))
    }

    #[inline(always)]
    fn write(&self, column: &mut Column, lane: usize) {
        self.0.write(column, lane);
    }
}

/// How far ahead every missile sees the ground, and how fast it turns for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SteeringRates {
    pub sight_ticks: f32,
    /// A dive is held to what would reach the ground in this time.
    pub flare_ticks: f32,
    /// The tangent of the greatest change of pitch in a tick.
    pub turn: f32,
}

impl SteeringRates {
    const SIGHT_SECONDS: f32 = 0.25;
    const FLARE_SECONDS: f32 = 0.075;
    const DEGREES_A_SECOND: f32 = 900.0;
    const MOST_DEGREES_A_TICK: f32 = 35.0;

    /// At a low tick rate the sight still leaves ticks enough to turn upright.
    pub fn new(rate: Rate) -> Self {
        let turn = rate.per_tick(Self::DEGREES_A_SECOND).at_most(Self::MOST_DEGREES_A_TICK) / 360.0;
        Self {
            sight_ticks: (Self::SIGHT_SECONDS * rate.ticks_per_second).at_least(4.0),
            flare_ticks: (Self::FLARE_SECONDS * rate.ticks_per_second).at_least(2.0),
            turn: sin(turn) / cos(turn),
        }
    }

    /// An overlay may turn faster than that of itself, and is held only to 30 degrees a tick.
    #[inline(always)]
    pub fn for_overlays(self) -> Self {
        Self { turn: 0.577, ..self }
    }
}

/// How a phase treats the ground. It is a float in the phase's row, as a [`RowFlag`](super::RowFlag) is.
#[derive(Clone, Copy)]
pub(crate) struct GroundMode<L>(pub L);

const IGNORES: f32 = 0.0;
const FADES: f32 = 1.0;
const HOLDS: f32 = 2.0;

impl<L: Lanes> GroundMode<L> {
    #[inline(always)]
    pub fn heeds_ground(self) -> L::Mask {
        self.0.is_gt(L::splat(IGNORES))
    }

    /// A missile that the terrain stops, and that has no clearance, is left to fly into it.
    #[inline(always)]
    pub fn unless_stopped(self, hits_terrain: L::Mask, clearance: L) -> Self {
        Self((hits_terrain & clearance.is_le(L::zero())).select(L::splat(IGNORES), self.0))
    }

    /// Whether the clearance holds up to the target, rather than fading near it.
    #[inline(always)]
    pub fn holds_near_target(self) -> L::Mask {
        self.0.is_ge(L::splat(HOLDS))
    }
}

/// A phase's clearance, lookahead, acceleration and [`GroundMode`].
pub(crate) fn clearance_row(phase: &Phase, rate: Rate) -> [f32; 4] {
    let mode = match (phase.ignores_terrain, phase.clearance_near_target) {
        (Some(true), _) => IGNORES,
        (_, Some(true)) => HOLDS,
        _ => FADES,
    };
    let acceleration = rate.per_tick_squared(phase.clearance_acceleration.unwrap_or(0.0));
    [phase.clearance.unwrap_or(0.0), phase.clearance_lookahead.unwrap_or(0.0), acceleration, mode]
}
