//! Turning real time into ticks.

use super::entry::World;
use crate::lanes::{DefaultFloatMode, Lanes};
use crate::model::Result;
use crate::model::limits::check_number;

/// The most seconds that are taken at once. Without it a host that falls behind never catches up.
const LONGEST_ADVANCE: f32 = 1.0;

/// What [`World::advance`] did with the time that it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advance {
    /// How many ticks it ran.
    pub ticks: u32,
    /// The share of a tick that is left over, from 0 up to 1. Read poses at this fraction.
    pub fraction: f32,
    /// The seconds beyond the first, which it dropped.
    pub dropped: f32,
}

impl World {
    /// Runs the whole ticks that fit in some real time, for a host whose frame rate varies. It takes
    /// at most 1 s at once.
    ///
    /// Afterwards [`Self::events`], [`Self::unit_events`], [`Self::stage_events`] and
    /// [`Self::packets`] hold those of all of its ticks, one tick after another, and so are empty if
    /// it ran none. What is left over counts toward the next call. It is not part of the state, so
    /// peers with different frame rates stay in step.
    ///
    /// # Errors
    ///
    /// If the seconds are negative or not finite.
    pub fn advance(&mut self, seconds: f32) -> Result<Advance> {
        DefaultFloatMode::run(|| {
            check_number("the seconds to advance by", seconds, 0.0, f32::MAX)?;
            let taken = seconds.at_most(LONGEST_ADVANCE);
            let due = self.leftover + f64::from(taken) * f64::from(self.tick_rate());
            let ticks = due as u32;
            self.leftover = due - f64::from(ticks);
            self.run_ticks(ticks);
            let fraction = (self.leftover as f32).at_most(1.0_f32.next_down());
            Ok(Advance { ticks, fraction, dropped: seconds - taken })
        })
    }
}
