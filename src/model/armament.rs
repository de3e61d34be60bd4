//! A unit's weapons, and how freely it uses them.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::limits::WEAPONS;
use super::{Error, Result, UnitId, WeaponId};

/// A list of up to 8 weapons. A world refuses one that was made from more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<WeaponId>", into = "Vec<WeaponId>")]
pub struct Weapons {
    ids: [WeaponId; WEAPONS],
    /// It counts those that there was no room for.
    count: u16,
}

impl Weapons {
    /// No weapons.
    pub const NONE: Self = Self { ids: [WeaponId(0); WEAPONS], count: 0 };

    /// `more` is how many others the unit has.
    pub(crate) fn check(&self, more: usize) -> Result<()> {
        match usize::from(self.count) + more {
            0..=WEAPONS => Ok(()),
            count => Err(Error::invalid(
                "the number of a unit's weapons",
                count,
                format_args!("at most {WEAPONS}"),
            )),
        }
    }
}

impl Default for Weapons {
    fn default() -> Self {
        Self::NONE
    }
}

impl Deref for Weapons {
    type Target = [WeaponId];

    fn deref(&self) -> &[WeaponId] {
        &self.ids[..usize::from(self.count).min(WEAPONS)]
    }
}

impl FromIterator<WeaponId> for Weapons {
    fn from_iter<I: IntoIterator<Item = WeaponId>>(ids: I) -> Self {
        let mut weapons = Self::NONE;
        for id in ids.into_iter().take(u16::MAX.into()) {
            weapons.ids.get_mut(usize::from(weapons.count)).into_iter().for_each(|own| *own = id);
            weapons.count += 1;
        }
        weapons
    }
}

impl From<Vec<WeaponId>> for Weapons {
    fn from(ids: Vec<WeaponId>) -> Self {
        ids.into_iter().collect()
    }
}

impl From<Weapons> for Vec<WeaponId> {
    fn from(weapons: Weapons) -> Self {
        weapons.to_vec()
    }
}

/// What a unit fires at of its own accord. A target that it is given is fired at in any stance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// Any enemy.
    #[default]
    FireAtWill,
    /// Only enemies that have struck it. Its point defence still fires.
    ReturnFire,
    /// Nothing.
    HoldFire,
}

impl Stance {
    /// `fire_at_will`, `return_fire` or `hold_fire`.
    pub fn name(self) -> &'static str {
        match self {
            Self::FireAtWill => "fire_at_will",
            Self::ReturnFire => "return_fire",
            Self::HoldFire => "hold_fire",
        }
    }
}

/// One of a unit's weapons, as it is between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeaponStatus {
    /// Its definition.
    pub weapon: WeaponId,
    /// The unit that it aims at or last fired at, if that still exists and was in range at the last look.
    pub target: Option<UnitId>,
    /// The seconds until it can begin another attack. It is infinite if it has run out for good.
    pub reload: f32,
    /// The rounds that it has, if they are limited.
    pub rounds: Option<u32>,
    /// Its turret's degrees counter-clockwise from the unit's facing.
    pub turret: f32,
}

/// What a team knows of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Visibility {
    /// It has never seen it.
    Unexplored,
    /// It has seen it, but does not now.
    Explored,
    /// It sees it.
    Visible,
}
