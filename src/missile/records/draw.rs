//! A missile's random draws: a counter-based hash of its seed, in integer lanes.

use crate::lanes::{Ints, Lanes, Mask};
use crate::store::mix;

/// What a random draw is for. The numbers are part of the rules: changing one changes flights.
///
/// A draw for a field that phases inherit has the counter 0, so that the value is drawn once for
/// the whole flight. Other draws count the phase or the overlay.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    /// Or a flight time, which stands in for one.
    Speed = 0,
    Acceleration = 1,
    TurnRate = 2,
    TurnAcceleration = 3,
    ArcHeight = 5,
    ThrowYaw = 6,
    ThrowPitch = 7,
    ThrowSide = 8,
    Outro = 9,
    OutroAltitude = 10,
    Scale = 11,
    Polarity = 12,
    Wavelength = 13,
    WavelengthChange = 14,
    SwingGoal = 15,
    SwingSpeed = 16,
    SwingTopSpeed = 17,
    SwingAcceleration = 18,
}

/// The seed of a missile with this key.
#[inline(always)]
pub(crate) fn seed_of(world_seed: u64, key: u64) -> u32 {
    (mix(mix(world_seed).wrapping_add(key)) >> 32) as u32
}

/// The source of some missiles' variance, which is their seeds.
#[derive(Clone, Copy)]
pub(crate) struct Draws<L: Lanes>(pub L::Ints);

impl<L: Lanes> Draws<L> {
    /// A number from 0 up to 1. The same purpose and counter always give the same one.
    #[inline(always)]
    pub fn unit(self, purpose: Draw, counter: L::Ints) -> L {
        let reason = counter.times(0x9e37_79b9).plus((purpose as u32).wrapping_mul(0x632b_e5ab));
        // Wellons's `lowbias32`.
        let bits = self.0.wrapping_add(reason);
        let bits = (bits ^ bits.shifted_right(16)).times(0x7feb_352d);
        let bits = (bits ^ bits.shifted_right(15)).times(0x846c_a68b);
        (bits ^ bits.shifted_right(16)).shifted_right(8).to_float() * (1.0 / (1 << 24) as f32)
    }

    #[inline(always)]
    pub fn draw(self, [base, range]: [L; 2], purpose: Draw, counter: L::Ints) -> L {
        range.abs().is_gt(L::zero()).select(base + range * self.unit(purpose, counter), base)
    }

    /// As [`Self::draw`], with one counter for all.
    #[inline(always)]
    pub fn draw_nth(self, varied: [L; 2], purpose: Draw, counter: u32) -> L {
        self.draw(varied, purpose, L::Ints::repeat(counter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_even_and_independent_of_each_other() {
        let unit = |(seed, key, purpose, counter): (u64, u64, Draw, u32), missile: u64| {
            Draws::<f32>(seed_of(seed, key + missile)).unit(purpose, counter)
        };
        for other in [
            (2, 0, Draw::Speed, 0),
            (1, 1, Draw::Speed, 0),
            (1, 0, Draw::Acceleration, 0),
            (1, 0, Draw::SwingGoal, 0),
            (1, 0, Draw::Speed, 1),
            (1, 0, Draw::Speed, 2),
        ] {
            let mut counts = [[0; 4]; 4];
            for missile in 0..16_000 {
                let [one, other] = [(1, 0, Draw::Speed, 0), other].map(|it| unit(it, missile));
                counts[(one * 4.0) as usize][(other * 4.0) as usize] += 1;
            }
            assert!(counts.as_flattened().iter().all(|n| (880..1120).contains(n)), "{counts:?}");
        }
    }
}
