//! The parts that only some weapons have.

use serde::{Deserialize, Serialize};

use super::Result;
use super::limits::{LONGEST_WAIT, MAGNITUDE, check_count, check_number};

/// Has a [`Weapon`](super::Weapon) turn to aim, and fire only on target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Turret {
    /// In degrees a second. At 0 the weapon is fixed, and a unit that stands turns itself at its body's `turn_rate`.
    pub rate: f32,
    /// The degrees that it covers, half to each side of the unit's facing. The default is 360. For a fixed weapon
    /// it is what a unit that cannot turn to aim can still fire into, by default 10.
    pub arc: Option<f32>,
}

impl Turret {
    /// One that turns at this many degrees a second.
    pub fn new(rate: f32) -> Self {
        Self { rate, arc: None }
    }

    /// Sets the arc, in degrees.
    pub fn arc(self, degrees: f32) -> Self {
        Self { arc: Some(degrees), ..self }
    }

    #[inline]
    pub(crate) fn is_fixed(self) -> bool {
        self.rate == 0.0
    }

    /// How far it covers to each side, in turns.
    #[inline]
    pub(crate) fn half_arc(self) -> f32 {
        self.arc.unwrap_or(if self.is_fixed() { 10.0 } else { 360.0 }) / 720.0
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_number("a turret's rate", self.rate, 0.0, MAGNITUDE)?;
        check_number("a turret's arc", self.arc.unwrap_or(0.0), 0.0, 360.0)
    }
}

/// Limits a [`Weapon`](super::Weapon)'s shots. It starts full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Ammunition {
    /// The shots that it holds, from 1 to a million.
    pub rounds: u32,
    /// The seconds from its last round until it is full again. With none it stays empty.
    pub reload: Option<f32>,
    /// Whether it gains one round in each such time whenever it is not full, in place of all at once.
    #[serde(default)]
    pub stockpile: bool,
}

impl Ammunition {
    /// These rounds, and no more.
    pub fn new(rounds: u32) -> Self {
        Self { rounds, reload: None, stockpile: false }
    }

    /// One that is filled this many seconds after its last round.
    pub fn magazine(rounds: u32, reload: f32) -> Self {
        Self { reload: Some(reload), ..Self::new(rounds) }
    }

    /// One that gains a round in each so many seconds.
    pub fn stockpile(rounds: u32, reload: f32) -> Self {
        Self { stockpile: true, ..Self::magazine(rounds, reload) }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_count("the number of rounds", self.rounds as usize, 1, MAGNITUDE as usize)?;
        check_number("the time to reload", self.reload.unwrap_or(0.0), 0.0, LONGEST_WAIT)
    }
}
