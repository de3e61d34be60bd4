//! What missiles do to units.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{MissileId, UnitId};

/// One missile's effect on one unit.
///
/// The world has already taken it off the unit's health, if that has any. A host that keeps its own
/// units' health applies it itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Damage {
    /// The unit.
    pub unit: UnitId,
    /// Its tag.
    pub unit_tag: u64,
    /// The missile.
    pub missile: MissileId,
    /// The tag of its launch.
    pub tag: u64,
    /// The unit that fired it, if the launch named one. It may have been removed since.
    pub launcher: Option<UnitId>,
    /// That unit's tag at the launch, or 0.
    pub launcher_tag: u64,
    /// The launch's damage, or a splash's share of it.
    pub amount: f32,
    /// A splash's push, in cells a second for a mass of 1.
    pub push: Vec2,
    /// Whether the missile reached or hit this very unit, which then takes the whole damage once.
    pub direct: bool,
    /// Whether it took the last of the unit's health.
    pub fatal: bool,
    /// Where the missile was, in cells.
    pub position: Vec3,
    /// When in the tick it happened, from 0 to 1.
    pub fraction: f32,
}
