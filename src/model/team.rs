//! Who is whose enemy.

use serde::{Deserialize, Serialize};

use super::limits::TEAMS;
use super::{Error, Result};

/// Which units something affects, going by its own team and theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Teams {
    /// No unit.
    #[default]
    None,
    /// Those of any other team. A unit with no team is nobody's enemy.
    Enemies,
    /// Those of the same team.
    Allies,
    /// Every unit, with a team or without.
    All,
}

/// A team, or the lack of one, in a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Team(u8);

impl Team {
    pub const NEUTRAL: Self = Self(TEAMS);
    /// How many values there are.
    pub const COUNT: usize = TEAMS as usize + 1;

    /// The number must have passed [`Self::check`].
    #[inline]
    pub fn new(number: Option<u8>) -> Self {
        number.map_or(Self::NEUTRAL, Self)
    }

    #[inline]
    pub fn check(number: Option<u8>) -> Result<()> {
        match number {
            Some(number @ TEAMS..) => {
                Err(Error::invalid("the team", number, format_args!("0 to {}", TEAMS - 1)))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn number(self) -> Option<u8> {
        (self != Self::NEUTRAL).then_some(self.0)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// One with no team is everybody's ally.
    #[inline]
    pub fn opposes(self, other: Self) -> bool {
        self != other && self != Self::NEUTRAL && other != Self::NEUTRAL
    }

    /// A bit, by index, for each team that is one of `teams` to this one.
    #[inline]
    pub fn bits_of(self, teams: Teams) -> u32 {
        let (own, parties) = (1 << self.0, (1 << TEAMS) - 1);
        match teams {
            Teams::None => 0,
            Teams::Enemies => parties & !own,
            Teams::Allies => parties & own,
            Teams::All => (1 << Self::COUNT) - 1,
        }
    }
}
