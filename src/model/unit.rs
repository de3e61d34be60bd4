//! The definition of a unit.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Result;
use super::limits::{COORDINATE, MAGNITUDE, check_number, check_vector};

/// A sphere that missiles can target. It drifts at its velocity, or the host moves it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unit {
    /// Its centre, in cells.
    pub position: Vec3,
    /// Its drift, in cells a second. It bounces off the world's bounds.
    pub velocity: Vec3,
    /// Its size, in cells, which adds to a missile's impact range.
    pub radius: f32,
    /// The height above the terrain that it keeps, in cells, if it follows the ground.
    pub hover: Option<f32>,
    /// A number of the host's choosing.
    pub tag: u64,
}

impl Unit {
    /// A still unit of radius 0.
    pub fn at(position: Vec3) -> Self {
        Self { position, velocity: Vec3::ZERO, radius: 0.0, hover: None, tag: 0 }
    }

    /// Sets the drift, in cells a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the radius, in cells.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Keeps the unit this many cells above the terrain, or above 0 in a world with none.
    pub fn hover(self, height: f32) -> Self {
        Self { hover: Some(height), ..self }
    }

    /// Sets the host's tag.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a unit's position", self.position, COORDINATE)?;
        check_vector("a unit's velocity", self.velocity, MAGNITUDE)?;
        check_number("a unit's radius", self.radius, 0.0, COORDINATE)?;
        check_number("a unit's hover height", self.hover.unwrap_or(0.0), 0.0, COORDINATE)
    }
}
