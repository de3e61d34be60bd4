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
    /// Those of any other team that is not an ally. A unit with no team is nobody's enemy.
    Enemies,
    /// Those of the same team, or of its allies.
    Allies,
    /// Every unit, with a team or without.
    All,
}

/// Each team's side, which is the lowest team of its alliance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Alliances([u8; TEAMS as usize]);

impl Default for Alliances {
    fn default() -> Self {
        Self(std::array::from_fn(|team| team as u8))
    }
}

impl Alliances {
    pub fn new(alliances: &[Vec<u8>]) -> Result<Self> {
        let (mut sides, mut listed) = (Self::default(), 0_u32);
        for teams in alliances {
            let side = teams.iter().copied().min().unwrap_or(0);
            for &team in teams {
                Team::check(Some(team))?;
                if listed >> team & 1 == 1 {
                    return Err(Error::invalid("the team", team, "in one alliance at most"));
                }
                (sides.0[usize::from(team)], listed) = (side, listed | 1 << team);
            }
        }
        Ok(sides)
    }

    /// For one from a save.
    pub fn is_sound(&self) -> bool {
        (0..).zip(self.0).all(|(team, side)| side <= team && self.0[usize::from(side)] == side)
    }

    /// The number must have passed [`Team::check`].
    #[inline]
    pub fn team(&self, number: Option<u8>) -> Team {
        number.map_or(Team::NEUTRAL, |number| Team { number, side: self.0[usize::from(number)] })
    }
}

/// A team, or the lack of one, with the side that it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Team {
    number: u8,
    side: u8,
}

impl Team {
    pub const NEUTRAL: Self = Self { number: TEAMS, side: TEAMS };
    /// How many values there are.
    pub const COUNT: usize = TEAMS as usize + 1;

    /// One with no allies. The number must have passed [`Self::check`].
    #[inline]
    pub fn new(number: Option<u8>) -> Self {
        number.map_or(Self::NEUTRAL, |number| Self { number, side: number })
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
        (self != Self::NEUTRAL).then_some(self.number)
    }

    /// That of its side.
    #[inline]
    pub fn index(self) -> usize {
        self.side.into()
    }

    /// One with no team is everybody's ally.
    #[inline]
    pub fn opposes(self, other: Self) -> bool {
        self.side != other.side && self.side != TEAMS && other.side != TEAMS
    }

    /// A bit, by index, for each side that is one of `teams` to this one.
    #[inline]
    pub fn bits_of(self, teams: Teams) -> u32 {
        let (own, parties) = (1 << self.side, (1 << TEAMS) - 1);
        match teams {
            Teams::None => 0,
            Teams::Enemies => parties & !own,
            Teams::Allies => parties & own,
            Teams::All => (1 << Self::COUNT) - 1,
        }
    }
}

impl Teams {
    /// Whether a unit of the `other` team is among these, to the `own` one.
    #[inline]
    pub(crate) fn includes(self, own: Team, other: Team) -> bool {
        own.bits_of(self) >> other.index() & 1 == 1
    }
}

/// What a team has left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Strength {
    /// How many units it has.
    pub units: u32,
    /// Their health and their shields' points.
    pub health: f32,
}
