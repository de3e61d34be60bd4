//! Changes to a world, as data.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Launch, MissileId, Unit, UnitId};

/// One change to a world, as data that can be stored or sent to a peer.
///
/// Each variant does what the `World` method of the same name does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Adds a unit.
    Spawn(Unit),
    /// Removes a unit.
    RemoveUnit(UnitId),
    /// Puts a unit somewhere else.
    MoveUnit(UnitId, Vec3),
    /// Sets a unit's drift, in cells a second.
    SetVelocity(UnitId, Vec3),
    /// Fires a missile.
    Launch(Launch),
}

/// What a [`Command`] made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Applied {
    /// It made nothing new.
    Done,
    /// It added this unit.
    Unit(UnitId),
    /// It fired this missile.
    Missile(MissileId),
}
