//! Hollows in hills, for lakes.

use glam::Vec2;
use serde::Deserialize;

use crate::Result;
use crate::limits::COORDINATE;
use crate::scenario::layout::{at_least, at_most};
use crate::scenario::read::Location;

/// An ellipse at whose rim the ground is at height 0, and inside which it is lower.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Basin"))]
#[serde(deny_unknown_fields)]
pub(crate) struct BasinTable {
    /// The middle. The default is the origin.
    #[serde(default)]
    centre: [f32; 2],
    /// From side to side along X and along Y, in cells.
    size: [f32; 2],
    /// How far below 0 its middle is, in cells. The default is 4.
    drop: Option<f32>,
    /// The cells beyond its rim over which the hills regain their height. The default is 16.
    shore: Option<f32>,
}

pub(crate) struct Basin {
    centre: Vec2,
    radii: Vec2,
    drop: f32,
    shore: f32,
}

impl BasinTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<Basin> {
        Ok(Basin {
            centre: loc.key("centre").level_point(self.centre)?,
            // Less than a sample's worth would not show, and none could not be divided by.
            radii: (loc.key("size").size(self.size)? / 2.0).map(|radius| at_least(radius, 0.5)),
            drop: loc.key("drop").cells(self.drop.unwrap_or(4.0))?,
            shore: loc.key("shore").number(self.shore.unwrap_or(16.0), 1.0..=COORDINATE)?,
        })
    }
}

impl Basin {
    /// What it leaves of the height at a point.
    pub fn dig(&self, point: Vec2, height: f32) -> f32 {
        let offset = (point - self.centre) / self.radii;
        let radii = offset.length();
        if radii <= 1.0 {
            return at_most(height, self.drop * (radii * radii - 1.0));
        }
        // Near the rim, the distance to it is the excess over the slope of `radii`.
        let distance = (radii - 1.0) * radii / (offset / self.radii).length();
        let share = at_most(distance / self.shore, 1.0);
        at_most(height, height * share * share * (3.0 - 2.0 * share))
    }
}
