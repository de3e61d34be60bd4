//! The keys `place`, `count` and `height`, which lay out a set of scenery or of nodes.

use glam::Vec3;

use super::place::{PlaceTable, Shape, lifted};
use super::random::{Rng, stream};
use crate::scenario::read::Location;
use crate::{Result, World};

pub(crate) struct Scatter {
    pub shape: Shape,
    pub count: u32,
    pub height: Option<f32>,
    stream: u64,
}

impl Scatter {
    /// `kind` and `name` seed its random numbers.
    pub fn compile(
        (kind, name): (&str, &str),
        place: &PlaceTable,
        count: Option<u32>,
        height: Option<f32>,
        loc: Location<'_>,
    ) -> Result<Self> {
        // More on the same spots would only lie inside each other.
        let is_listed = matches!(place, PlaceTable::Point(_) | PlaceTable::Points(_));
        let count_loc = if is_listed { loc.unscaled() } else { loc }.key("count");
        Ok(Self {
            shape: place.shape(loc.key("place"))?,
            count: count_loc.count(count.unwrap_or(place.natural_count()))?,
            height: height.map(|height| loc.key("height").cells(height)).transpose()?,
            stream: stream(kind, name),
        })
    }

    /// The generator for laying it out now, beside some that are there already.
    pub fn rng(&self, members: usize, world: &World) -> Rng {
        Rng::new(world.seed(), self.stream.wrapping_add(members as u64), world.tick())
    }

    pub fn spot(&self, index: u32, rng: &mut Rng, world: &World) -> Vec3 {
        lifted(self.shape.spot(index.into(), self.count.max(1), rng), self.height, world)
    }
}
