//! Surfaces given to regions, at the start or by a command.

use glam::Vec2;
use serde::Deserialize;

use super::draw::direction;
use super::site::Site;
use crate::model::{Region, Result, Surface};
use crate::space::Terrain;

/// An ellipse is painted as a polygon with this many.
const ELLIPSE_CORNERS: u16 = 128;

/// A surface, and the region that gets it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Paint"))]
#[serde(rename_all = "snake_case")]
pub(super) enum PaintTable {
    /// Bodies walk on it.
    Ground(RegionTable),
    /// Bodies slide on it. Over water it lies at the water level.
    Ice(RegionTable),
    /// A wall to every body that does not fly.
    Blocked(RegionTable),
}

/// A shape in the ground plane. It covers the cells whose middles are in it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Region"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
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
    /// The inside of an ellipse whose axes lie along X and Y.
    Ellipse {
        /// The middle. The default is the origin.
        #[serde(default)]
        centre: [f32; 2],
        /// From side to side along X and along Y, in cells.
        size: [f32; 2],
    },
    /// From 3 to 4,096 corners, in either order.
    Polygon(Vec<[f32; 2]>),
}

impl PaintTable {
    pub fn compile(&self, site: Site<'_>) -> Result<(Region, Surface)> {
        let (region, surface) = match self {
            Self::Ground(region) => (region, Surface::Ground),
            Self::Ice(region) => (region, Surface::Ice),
            Self::Blocked(region) => (region, Surface::Blocked),
        };
        Ok((region.compile(site.key(surface.name()))?, surface))
    }
}

/// Refuses paint that would miss the terrain. `site` is that of its [`PaintTable`].
pub(super) fn check_on(
    terrain: &Terrain,
    region: &Region,
    surface: Surface,
    site: Site<'_>,
) -> Result<()> {
    let ((low, high), (first, last)) = (region.extent(), terrain.extent());
    if low.cmpgt(last).any() || high.cmplt(first).any() {
        let problem = format_args!("the region is off the terrain, from {first} to {last}");
        return Err(site.key(surface.name()).fault(problem));
    }
    Ok(())
}

impl RegionTable {
    pub fn compile(&self, site: Site<'_>) -> Result<Region> {
        let region = match self {
            Self::Rectangle { centre, size } => {
                let site = site.key("rectangle");
                let centre = site.key("centre").level_point(*centre)?;
                let half = site.key("size").size(*size)? / 2.0;
                Region::Rectangle(centre - half, centre + half)
            }
            Self::Disc { centre, radius } => {
                let site = site.key("disc");
                let centre = site.key("centre").level_point(*centre)?;
                oval(centre, site.key("radius").size([*radius; 2])?)
            }
            Self::Ellipse { centre, size } => {
                let site = site.key("ellipse");
                oval(site.key("centre").level_point(*centre)?, site.key("size").size(*size)? / 2.0)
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

fn oval(centre: Vec2, radii: Vec2) -> Region {
    if radii.x == radii.y {
        return Region::Disc(centre, radii.x);
    }
    let corner = |index| direction(f32::from(index) / f32::from(ELLIPSE_CORNERS));
    Region::Polygon((0..ELLIPSE_CORNERS).map(|index| centre + corner(index) * radii).collect())
}
