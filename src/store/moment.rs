//! Times that fall between ticks, so that timers carry their remainders.

use serde::{Deserialize, Deserializer, Serialize, de};

use super::state::state;
use crate::model::{Result, ensure};

/// A time this share of a tick past a tick's end is within it, so that rounding never costs a tick.
const SLACK: f64 = 1.0e-6;

state! {
    copy
    /// An exact time, which a timer acts on at the end of the tick that holds it.
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Moment {
        /// How many ticks are complete at the end of that one.
        pub tick: u64,
        /// The share of that tick which is still to come.
        #[serde(deserialize_with = "share_of_tick")]
        pub early: f64,
    }
}

impl Moment {
    /// When this many ticks are complete.
    #[inline]
    pub fn at(tick: u64) -> Self {
        Self { tick, early: 0.0 }
    }

    /// One from a save.
    pub fn checked(tick: u64, early: f64) -> Result<Self> {
        ensure((-2.0 * SLACK..=1.0).contains(&early), "a time is outside its tick")?;
        Ok(Self { tick, early })
    }

    #[inline]
    pub fn after(self, ticks: f64) -> Self {
        let ahead = ticks - self.early;
        let whole = (ahead - SLACK).ceil();
        Self { tick: self.tick.saturating_add_signed(whole as i64), early: whole - ahead }
    }

    /// In ticks, and negative if the other is later.
    #[inline]
    pub fn since(self, other: Self) -> f64 {
        let whole = self.tick.abs_diff(other.tick) as f64;
        (if self.tick < other.tick { -whole } else { whole }) + (other.early - self.early)
    }

    /// Whether it is earlier by more than rounding.
    #[inline]
    pub fn is_before(self, other: Self) -> bool {
        self.since(other) < -SLACK
    }

    /// When a timer that became ready at this moment starts again, if it is used in a tick that is no
    /// earlier. One that is used at once carries its remainder, and one that was idle banks nothing.
    #[inline]
    pub fn resumed_in(self, tick: u64) -> Self {
        if self.tick == tick { self } else { Self::at(tick) }
    }
}

fn share_of_tick<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let early = f64::deserialize(deserializer)?;
    Moment::checked(0, early).map(|_| early).map_err(de::Error::custom)
}

/// The ticks in a time: the simplest fraction that the two numbers could have been rounded from.
///
/// As an `f32`, 0.1 is a little over a tenth, so its plain product would lose a tick in the end. The
/// convergents of a continued fraction are the simplest fractions near a number.
#[inline]
pub(crate) fn ticks_in(seconds: f32, tick_rate: f32) -> f64 {
    let product = f64::from(seconds) * f64::from(tick_rate);
    // Either may have been rounded twice, as `1.0 / 0.03` is.
    let tolerance = product * f64::from(2.0 * f32::EPSILON);
    let (mut term, mut rest) = (product.floor(), product);
    let (mut before, [mut numerator, mut denominator]) = ([1.0, 0.0], [term, 1.0]);
    while (numerator - product * denominator).abs() > tolerance * denominator {
        rest = 1.0 / (rest - term);
        term = rest.floor();
        let next = [term * numerator + before[0], term * denominator + before[1]];
        (before, [numerator, denominator]) = ([numerator, denominator], next);
    }
    numerator / denominator
}

/// How many whole periods fit in some ticks. Counting from the start, unlike adding up, cannot drift.
#[inline]
pub(crate) fn periods_in(ticks: u64, period: f64) -> u64 {
    ((ticks as f64 + SLACK) / period) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::KeyedRng;

    #[test]
    fn round_times_give_their_exact_fractions() {
        for (seconds, rate, ticks) in [
            (0.0, 32.0, 0.0),
            (0.1, 32.0, 3.2),
            (0.11, 144.0, 15.84),
            (0.3, 50.0, 15.0),
            (1.0 / 3.0, 30.0, 10.0),
            (0.09, 1.0 / 0.03, 3.0),
            (0.11, 1.0 / 0.03, 11.0 / 3.0),
        ] {
            assert_eq!(ticks_in(seconds, rate), ticks);
        }
    }

    #[test]
    fn any_time_is_within_its_rounding() {
        for draw in 0..100_000 {
            let unit = |purpose: u32| KeyedRng::new(1, 1).unit(purpose, draw);
            let seconds = f32::from_bits((unit(0) * 1.0e9_f32.to_bits() as f32) as u32 + draw % 64);
            let rate = 1.0 + 999.0 * unit(1);
            let product = f64::from(seconds) * f64::from(rate);
            assert!((ticks_in(seconds, rate) - product).abs() <= product * 2.4e-7, "{seconds}");
        }
    }

    #[test]
    fn a_day_of_periods_ends_on_the_very_tick() {
        for rate in [20, 32, 144] {
            let (period, start) = (ticks_in(0.1, rate as f32), 1 << 39);
            let end = (0..864_000).fold(Moment::at(start), |moment, _| moment.after(period));
            assert_eq!(end.tick - start, 86_400 * rate);
            assert_eq!(periods_in(86_400 * rate, period), 864_000);
        }
    }
}
