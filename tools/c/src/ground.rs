//! The terrain's surfaces and water.

use engine::{Region, Surface};

use crate::codes::Codes;
use crate::error::{EnfiladeStatus, Result, invalid};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_SURFACE_GROUND: u32 = 0;
pub const ENFILADE_SURFACE_ICE: u32 = 1;
pub const ENFILADE_SURFACE_BLOCKED: u32 = 2;
pub(crate) const SURFACES: Codes<Surface> = Codes(
    "SURFACE",
    &[
        (ENFILADE_SURFACE_GROUND, Surface::Ground),
        (ENFILADE_SURFACE_ICE, Surface::Ice),
        (ENFILADE_SURFACE_BLOCKED, Surface::Blocked),
    ],
);

/// It takes two points: its least corner, and its greatest.
pub const ENFILADE_REGION_RECTANGLE: u32 = 0;
/// It takes one point, and a radius.
pub const ENFILADE_REGION_DISC: u32 = 1;
/// It takes its corners, in either order.
pub const ENFILADE_REGION_POLYGON: u32 = 2;

pub unsafe fn region(shape: u32, (xy, count): (*const f32, usize), radius: f32) -> Result<Region> {
    let points = memory::points("xy", xy, count)?;
    match (shape, &*points) {
        (ENFILADE_REGION_RECTANGLE, &[low, high]) => Ok(Region::Rectangle(low, high)),
        (ENFILADE_REGION_RECTANGLE, _) => Err(invalid("`point_count`", count, "2 for a rectangle")),
        (ENFILADE_REGION_DISC, &[centre]) => Ok(Region::Disc(centre, radius)),
        (ENFILADE_REGION_DISC, _) => Err(invalid("`point_count`", count, "1 for a disc")),
        (ENFILADE_REGION_POLYGON, _) => Ok(Region::Polygon(points)),
        _ => Err(invalid("`region`", shape, "an `ENFILADE_REGION_`")),
    }
}

/// Gives an `ENFILADE_REGION_`, with its points of two numbers each, an `ENFILADE_SURFACE_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_paint(
    world: *mut EnfiladeWorld,
    region: u32,
    xy: *const f32,
    point_count: usize,
    radius: f32,
    surface: u32,
) -> EnfiladeStatus {
    change(world, |world| {
        let region = self::region(region, (xy, point_count), radius)?;
        Ok(world.paint(&region, SURFACES.decode("`surface`", surface)?)?)
    })
}

/// Raises or lowers the water, or with null drains it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_water_level(
    world: *mut EnfiladeWorld,
    level: *const f32,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.set_water_level(level.as_ref().copied())?))
}

/// Writes the terrain's height and its `ENFILADE_SURFACE_` at each point of two numbers. Either list may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_ground_at(
    world: *const EnfiladeWorld,
    xy: *const f32,
    count: usize,
    heights: *mut f32,
    surfaces: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| {
        let points = memory::points("xy", xy, count)?;
        let terrain =
            world.terrain().ok_or_else(|| invalid("the world", "without terrain", "one with"))?;
        if let Some(point) = points.iter().find(|point| !point.is_finite()) {
            return Err(invalid("a point", point, "finite numbers"));
        }
        memory::give(heights, points.iter().map(|&point| terrain.height_at(point)));
        memory::give(
            surfaces,
            points.iter().map(|&point| SURFACES.encode(terrain.surface_at(point))),
        );
        Ok(())
    })
}
