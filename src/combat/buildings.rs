//! A building is a unit with no body, which owns a solid that blocks.

use glam::{Vec2, Vec3};

use crate::lanes::{Lanes, V2};
use crate::model::{Solid, Unit};
use crate::space::Terrain;

/// How far a box stands above the highest ground under it, at the least, and goes below the lowest, in cells.
const HEIGHT: f32 = 3.0;
const FOUNDATION: f32 = 1.0;

/// The sphere and the box for a unit with a footprint. The sphere stands on the ground, and reaches the nearer sides.
pub(crate) fn as_building(unit: &Unit, size: Vec2, terrain: &Terrain) -> (Unit, Solid) {
    let (centre, along) =
        (V2::from(unit.position.truncate()), V2::from_angle(unit.facing % 360.0 / 360.0));
    let (mut low, mut high) = (f32::MAX, f32::MIN);
    for [x, y] in [-0.5, 0.0, 0.5].into_iter().flat_map(|x| [-0.5, 0.0, 0.5].map(|y| [x, y])) {
        let point = centre + along * (x * size.x) + along.left() * (y * size.y);
        let ground = terrain.height(point.x, point.y);
        (low, high) = (low.at_most(ground), high.at_least(ground));
    }
    let radius = unit.radius.at_least(0.5 * size.x.at_most(size.y));
    let (low, high) = (low - FOUNDATION, high + radius.at_least(HEIGHT));
    let middle = Vec3::new(centre.x, centre.y, 0.5 * (low + high));
    let solid = Solid::turned_cuboid(middle, size.extend(high - low), unit.facing, 0.0, 0.0);
    let position = middle.with_z(terrain.height(centre.x, centre.y));
    (Unit { position, radius, body: None, ..*unit }, Solid { blocks: true, ..solid })
}
