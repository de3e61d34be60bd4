//! Surfaces given to regions, at the start or by a command.

use glam::Vec2;
use serde::Deserialize;

use crate::scenario::read::Location;
use crate::{Region, Result, Surface, Terrain, direction_at_turns};

/// An ellipse is painted as a polygon with this many.
const ELLIPSE_CORNERS: u16 = 128;

/// A surface, and the region that gets it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Paint"))]
#[serde(rename_all = "snake_case")]
pub(crate) enum PaintTable {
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
pub(crate) enum RegionTable {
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
    pub fn compile(&self, loc: Location<'_>) -> Result<(Region, Surface)> {
        let (region, surface) = match self {
            Self::Ground(region) => (region, Surface::Ground),
            Self::Ice(region) => (region, Surface::Ice),
            Self::Blocked(region) => (region, Surface::Blocked),
        };
        Ok((region.compile(loc.key(surface.name()))?, surface))
    }
}

/// Refuses paint that would miss the terrain. `loc` is that of its [`PaintTable`].
pub(crate) fn check_on_terrain(
    terrain: &Terrain,
    region: &Region,
    surface: Surface,
    loc: Location<'_>,
) -> Result<()> {
    let ((low, high), (first, last)) = (region.bounding_box(), terrain.extent());
    if low.cmpgt(last).any() || high.cmplt(first).any() {
        let problem = format_args!("the region is off the terrain, from {first} to {last}");
        return Err(loc.key(surface.name()).fault(problem));
    }
    Ok(())
}

impl RegionTable {
    pub fn compile(&self, loc: Location<'_>) -> Result<Region> {
        let region = match self {
            Self::Rectangle { centre, size } => {
                let loc = loc.key("rectangle");
                let centre = loc.key("centre").level_point(*centre)?;
                let half = loc.key("size").size(*size)? / 2.0;
                Region::Rectangle(centre - half, centre + half)
            }
            Self::Disc { centre, radius } => {
                let loc = loc.key("disc");
                let centre = loc.key("centre").level_point(*centre)?;
                oval(centre, loc.key("radius").size([*radius; 2])?)
            }
            Self::Ellipse { centre, size } => {
                let loc = loc.key("ellipse");
                oval(loc.key("centre").level_point(*centre)?, loc.key("size").size(*size)? / 2.0)
            }
            Self::Polygon(corners) => Region::Polygon(
                loc.key("polygon").each(corners, |&corner, loc| loc.level_point(corner))?,
            ),
        };
        loc.blame_scaled(region.validate()).map(|()| region)
    }
}

fn oval(centre: Vec2, radii: Vec2) -> Region {
    if radii.x == radii.y {
        return Region::Disc(centre, radii.x);
    }
    let corner = |index| direction_at_turns(f32::from(index) / f32::from(ELLIPSE_CORNERS));
    Region::Polygon((0..ELLIPSE_CORNERS).map(|index| centre + corner(index) * radii).collect())
}
