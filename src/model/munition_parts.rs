//! The ways in which a missile goes on past its impact.

use serde::{Deserialize, Serialize};

use super::limits::{BLAST, DAMAGE, HOPS, SALVO, check_count, check_number};
use super::{MoverId, MunitionId, Result};

/// The missiles that one launches where it arrives, lands, is stopped or expires. They fly at random points round there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Cluster {
    /// How many, from 1 to 256.
    pub count: u16,
    /// How they fly.
    pub mover: MoverId,
    /// What they do. The world must have it already.
    pub munition: Option<MunitionId>,
    /// The damage of each. With none it is that of the missile that they come from.
    pub damage: Option<f32>,
    /// How far off the points can be, up to 256 cells.
    pub spread: f32,
}

impl Cluster {
    /// This many on a mover, with no munition and a spread of 3 cells.
    pub fn new(count: u16, mover: MoverId) -> Self {
        Self { count, mover, munition: None, damage: None, spread: 3.0 }
    }

    /// Sets what they do.
    pub fn munition(self, munition: MunitionId) -> Self {
        Self { munition: Some(munition), ..self }
    }

    /// Sets the damage of each.
    pub fn damage(self, damage: f32) -> Self {
        Self { damage: Some(damage), ..self }
    }

    /// Sets the spread, in cells.
    pub fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_count("the number of missiles in a cluster", self.count.into(), 1, SALVO)?;
        check_number("a cluster's damage", self.damage.unwrap_or(0.0), 0.0, DAMAGE)?;
        check_number("a cluster's spread", self.spread, 0.0, BLAST)
    }
}

/// Has a shot go on from the unit that it strikes to the nearest enemy that it has not struck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Chain {
    /// How many times it goes on, from 1 to 64. The default is 1.
    pub count: u8,
    /// What the damage is multiplied by each time, from 0 to 1. The default is 1.
    pub share: f32,
    /// How far it looks, from the centre of one unit to the edge of the next, up to 256 cells. The default is 6.
    pub range: f32,
}

impl Default for Chain {
    fn default() -> Self {
        Self::new(1, 1.0)
    }
}

impl Chain {
    /// One that goes on this many times, each with this share of the damage before.
    pub fn new(count: u8, share: f32) -> Self {
        Self { count, share, range: 6.0 }
    }

    /// Sets the range, in cells.
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_count("the number of a chain's links", self.count.into(), 1, HOPS)?;
        check_number("a chain's share", self.share, 0.0, 1.0)?;
        check_number("a chain's range", self.range, 0.0, BLAST)
    }
}

/// Has a missile that comes to the ground fly on from it in free fall. It goes off only at the last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Bounces {
    /// How many times, from 1 to 64. The default is 1.
    pub count: u8,
    /// The share of its speed into the ground with which it comes off, from 0 to 1. The default is 0.5.
    pub restitution: f32,
}

impl Default for Bounces {
    fn default() -> Self {
        Self::new(1, 0.5)
    }
}

impl Bounces {
    /// This many, with this restitution.
    pub fn new(count: u8, restitution: f32) -> Self {
        Self { count, restitution }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_count("the number of bounces", self.count.into(), 1, HOPS)?;
        check_number("the restitution", self.restitution, 0.0, 1.0)
    }
}
