//! Level of detail: how often pawns decide, by their distance from the observers.

use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, PERIOD, TIERS, check_number};
use super::{Error, Result};

/// The tiers that pawns are sorted into. They thin out decisions, never motion.
///
/// The default has five, which begin at 0, 32, 64, 96 and 128 cells. The last two drop
/// animation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Lod {
    /// From 1 to 8 tiers, the nearest first.
    pub tiers: Vec<Tier>,
    /// The share by which a pawn must be past the start of a further tier to move out to it, so
    /// that one on the border does not go back and forth. The default is 0.1.
    pub hysteresis: f32,
}

/// A band of distances from the nearest observer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Tier {
    /// The level distance at which it begins, in cells. That of the first is 0.
    pub distance: f32,
    /// The ticks between a pawn's decisions, up to 4,096. By default the first tier decides 16 times
    /// a second, and each other half as often as the one before.
    pub period: Option<u32>,
    /// The most pawns in it. The furthest of any more are put in the next tier, so the last tier
    /// can have no cap.
    pub cap: Option<u32>,
    /// What its pawns go without.
    #[serde(default)]
    pub drops: Vec<Feature>,
}

/// Work that a [`Tier`] can save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Feature {
    /// Collisions with other bodies. Walls still stop it.
    Separation,
    /// Movement packets on the way. It still sends one when it stops.
    Packets,
    /// Following its motion with an animation, and showing that. Clips still take their time.
    Animation,
}

impl Tier {
    /// A tier that begins this many cells from the nearest observer.
    pub fn beyond(distance: f32) -> Self {
        Self { distance, period: None, cap: None, drops: Vec::new() }
    }

    /// Sets the ticks between decisions.
    pub fn period(self, ticks: u32) -> Self {
        Self { period: Some(ticks), ..self }
    }

    /// Sets the most pawns in it.
    pub fn cap(self, pawns: u32) -> Self {
        Self { cap: Some(pawns), ..self }
    }

    /// Drops a feature.
    pub fn drops(mut self, feature: Feature) -> Self {
        self.drops.push(feature);
        self
    }
}

impl Default for Lod {
    fn default() -> Self {
        let far = [96.0, 128.0].map(|distance| Tier::beyond(distance).drops(Feature::Animation));
        Self::new([0.0, 32.0, 64.0].map(Tier::beyond).into_iter().chain(far))
    }
}

impl Lod {
    /// These tiers, the nearest first.
    pub fn new(tiers: impl IntoIterator<Item = Tier>) -> Self {
        Self { tiers: tiers.into_iter().collect(), hysteresis: 0.1 }
    }

    /// Sets the hysteresis, from 0 to 1.
    pub fn hysteresis(self, hysteresis: f32) -> Self {
        Self { hysteresis, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_number("the hysteresis", self.hysteresis, 0.0, 1.0)?;
        if !(1..=TIERS).contains(&self.tiers.len()) {
            let expected = format_args!("1 to {TIERS}");
            return Err(Error::invalid("the number of tiers", self.tiers.len(), expected));
        }
        (0..self.tiers.len())
            .try_for_each(|index| self.check_tier(index).map_err(|(_, error)| error))
    }

    /// An error comes with the key that is at fault.
    pub(crate) fn check_tier(&self, index: usize) -> Result<(), (&'static str, Error)> {
        let &Tier { distance, period, cap, .. } = &self.tiers[index];
        let wrong_distance = match index.checked_sub(1).map(|nearer| self.tiers[nearer].distance) {
            None if distance != 0.0 => {
                Some(Error::invalid("the first tier's distance", distance, 0))
            }
            Some(nearer) if distance <= nearer => {
                let expected = format_args!("more than the {nearer} of the tier before");
                Some(Error::invalid("a tier's distance", distance, expected))
            }
            _ => check_number("a tier's distance", distance, 0.0, 4.0 * COORDINATE).err(),
        };
        if let Some(error) = wrong_distance {
            return Err(("distance", error));
        }
        if let Some(period) = period.filter(|period| !(1..=PERIOD).contains(period)) {
            let expected = format_args!("1 to {PERIOD} ticks");
            return Err(("period", Error::invalid("a tier's period", period, expected)));
        }
        if let Some(cap) = cap.filter(|_| index + 1 == self.tiers.len()) {
            let expected = "none, since there is no further tier for the rest";
            return Err(("cap", Error::invalid("the last tier's cap", cap, expected)));
        }
        Ok(())
    }
}
