//! Stretches of a path that shake.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::Result;
use crate::model::limits::{COORDINATE, MAGNITUDE, check_direction, check_number};

/// The least speed, in cells a second. A platform that goes nowhere has a path of one point.
pub(super) const SLOWEST: f32 = 0.001;

/// How a platform shakes while it travels a stretch, in either direction. Only its drawn pose does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Rumble {
    /// The direction of the shake, in the world. Its length does not matter.
    pub axis: Vec3,
    /// How far it shakes, in cells. The sign alternates from tick to tick.
    pub strength: f32,
    /// The speed on this stretch, in cells a second, if it is not the platform's own.
    pub speed: Option<f32>,
}

impl Rumble {
    /// A shake of `strength` cells each way along an axis.
    pub fn new(axis: Vec3, strength: f32) -> Self {
        Self { axis, strength, speed: None }
    }

    /// Sets the speed on the stretch, in cells a second.
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_direction("a rumble's axis", self.axis)?;
        check_number("a rumble's strength", self.strength, 0.0, COORDINATE)?;
        check_number("a rumble's speed", self.speed.unwrap_or(SLOWEST), SLOWEST, MAGNITUDE)
    }
}
