//! Finding random spots where a body can stand.

use glam::{Vec2, Vec3};

use super::clamp::within_limits;
use super::place::Shape;
use super::random::Rng;
use crate::{Surface, Unit, World};

/// The most draws for one spot. A place that is a tenth open fails once in 700,000 spots, and one
/// that is all wall must not hang.
const TRIES: usize = 128;

/// The room that a group's units need.
pub(crate) struct Footprint {
    /// `None` for a sphere, which nothing stops.
    radius: Option<f32>,
    /// The deepest water that it will go into.
    depth: f32,
    bounds: (Vec2, Vec2),
}

impl Footprint {
    pub fn new(unit: &Unit, (low, high): (Vec3, Vec3)) -> Self {
        let wader = unit.body.filter(|body| body.swim_speed == 0.0 && body.fly_speed == 0.0);
        Self {
            radius: unit
                .footprint
                .map(|size| 0.5 * size.length())
                .or(unit.body.map(|_| unit.radius)),
            depth: wader.map_or(f32::INFINITY, |body| body.swim_depth),
            bounds: (low.truncate(), high.truncate()),
        }
    }

    /// As [`Shape::spot`], but a random spot is drawn again if there is no room at it.
    pub fn spot(
        &self,
        shape: &Shape,
        index: u32,
        count: u32,
        rng: &mut Rng,
        world: &World,
    ) -> Vec3 {
        let mut draw = || within_limits(shape.spot(index.into(), count, rng));
        let first = draw();
        let Some(radius) = self.radius.filter(|_| shape.is_random()) else { return first };
        let mut spots = std::iter::once(first).chain(std::iter::repeat_with(draw)).take(TRIES);
        spots.find(|spot| self.fits(spot.truncate(), radius, world)).unwrap_or(first)
    }

    fn fits(&self, spot: Vec2, radius: f32, world: &World) -> bool {
        let (low, high) = self.bounds;
        if (spot - radius).cmplt(low).any() || (spot + radius).cmpgt(high).any() {
            return false;
        }
        let Some(terrain) = world.terrain() else { return true };
        let is_too_deep = terrain.surface_at(spot) != Surface::Ice
            && terrain.water_level().is_some_and(|top| top - terrain.height_at(spot) > self.depth);
        // A probe to each cell under it finds any wall, unless the body is over 16 cells across.
        let steps = (radius.ceil() as i32).clamp(1, 8);
        let offsets = || (-steps..=steps).map(|step| radius * step as f32 / steps as f32);
        let mut probes = offsets().flat_map(|y| offsets().map(move |x| spot + Vec2::new(x, y)));
        !is_too_deep && probes.all(|probe| !terrain.is_blocked(probe))
    }
}
