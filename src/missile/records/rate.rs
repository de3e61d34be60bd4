//! From authored units to ticks.

use crate::lanes::Lanes;
use crate::model::limits::MAGNITUDE;
use crate::model::{Phase, Varied};

/// Converts authored seconds and degrees to ticks and turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub ticks_per_second: f32,
}

impl Rate {
    /// Something a second, as so much a tick.
    pub fn per_tick(self, per_second: f32) -> f32 {
        per_second / self.ticks_per_second
    }

    /// Something a second squared, as so much a tick squared.
    pub fn per_tick_squared(self, value: f32) -> f32 {
        self.per_tick(self.per_tick(value))
    }

    #[inline]
    pub fn seconds(self, ticks: f32) -> f32 {
        ticks / self.ticks_per_second
    }

    /// The whole ticks that cover a time. One that is whole but for rounding gains no tick.
    pub fn whole_ticks(self, seconds: f32) -> f32 {
        (seconds * self.ticks_per_second * (1.0 - 4.0 * f32::EPSILON)).ceil().at_least(1.0)
    }
}

/// Applies a change of units to both parts of a varied number.
pub(crate) fn converted(value: Varied, convert: impl Fn(f32) -> f32) -> Varied {
    Varied::new(convert(value.base), convert(value.range))
}

/// The least and the greatest speed. "No limit" is one that keeps arithmetic finite.
pub(crate) fn speed_limits(phase: &Phase, rate: Rate) -> [f32; 2] {
    [phase.min_speed.unwrap_or(0.0), phase.max_speed.unwrap_or(MAGNITUDE)]
        .map(|speed| rate.per_tick(speed))
}
