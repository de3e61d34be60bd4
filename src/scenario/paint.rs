//! Surfaces given to regions, at the start or by a command.

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::site::Site;
use crate::model::{Region, Result, Surface};
use crate::space::Terrain;

/// A surface, and the region that gets it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Paint")]
pub(super) enum PaintTable {
    /// Bodies walk on it.
    Ground(RegionTable),
    /// Bodies slide on it. Over water it lies at the water level.
    Ice(RegionTable),
    /// A wall to every body that does not fly.
    Blocked(RegionTable),
}

/// A shape in the ground plane. It covers the cells whose middles are in it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(rename = "Region")]
pub(super) enum RegionTable {
    /// Its sides lie along X and Y.
    Rectangle {
        /// The middle. The default is the origin.
        #[serde(default)]
        centre: [f32; 2],
        /// Along X and along Y, in cells.
        size: [f32; 2],
    },
    /// The inside of a circle.
    Disc {
        /// The middle. The default is the origin.
        #[serde(default)]
        centre: [f32; 2],
        /// In cells.
        radius: f32,
    },
    /// From 3 to 4,096 corners, in either order.
    Polygon(Vec<[f32; 2]>),
}

impl PaintTable {
    pub fn compile(&self, terrain: &Terrain, site: Site<'_>) -> Result<(Region, Surface)> {
        let (region, surface) = match self {
            Self::Ground(region) => (region, Surface::Ground),
            Self::Ice(region) => (region, Surface::Ice),
            Self::Blocked(region) => (region, Surface::Blocked),
        };
        let site = site.key(surface.name());
        let region = region.compile(site)?;
        let ((low, high), (first, last)) = (region.extent(), terrain.extent());
        if low.cmpgt(last).any() || high.cmplt(first).any() {
            let problem = format_args!("the region is off the terrain, from {first} to {last}");
            return Err(site.fault(problem));
        }
        Ok((region, surface))
    }
}

impl RegionTable {
    pub fn compile(&self, site: Site<'_>) -> Result<Region> {
        let region = match self {
            Self::Rectangle { centre, size } => {
                let site = site.key("rectangle");
                let centre = site.key("centre").level_point(*centre)?;
                let [width, depth] = size.map(|side| site.key("size").length(side));
                let half = Vec2::new(width?, depth?) / 2.0;
                Region::Rectangle(centre - half, centre + half)
            }
            Self::Disc { centre, radius } => {
                let site = site.key("disc");
                let centre = site.key("centre").level_point(*centre)?;
                Region::Disc(centre, site.key("radius").length(*radius)?)
            }
            Self::Polygon(corners) => {
                let corners = site.key("polygon").items(corners);
                let corners = corners.map(|(&corner, site)| site.level_point(corner));
                Region::Polygon(corners.collect::<Result<_>>()?)
            }
        };
        site.blame_scaled(region.check()).map(|()| region)
    }
}
