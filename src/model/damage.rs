//! What missiles do to units.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{MissileId, UnitId, WeaponId};

/// One shot's effect on one unit.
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
    /// The missile, or [`MissileId::NONE`] for a weapon that strikes at once.
    pub missile: MissileId,
    /// The tag of its launch.
    pub tag: u64,
    /// The unit that fired it, if the launch named one. It may have been removed since.
    pub launcher: Option<UnitId>,
    /// That unit's tag at the launch, or 0.
    pub launcher_tag: u64,
    /// The launch's damage with any bonus, or a splash's share of that, less armour.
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
    /// The weapon that fired it, if one did.
    #[serde(default)]
    pub weapon: Option<WeaponId>,
    /// How much of the amount the unit's shield took.
    #[serde(default)]
    pub absorbed: f32,
}

/// A line to draw for a weapon that strikes at once, or for one tick of a beam.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// The unit that fired it. It may have died since.
    pub unit: UnitId,
    /// Its weapon.
    pub weapon: WeaponId,
    /// The muzzle, or for a link of a chain the unit before, in cells.
    pub from: Vec3,
    /// Where it ended, in cells.
    pub to: Vec3,
}
