//! The keys `place`, `count` and `height`, which lay out a set on the stage.

use glam::Vec3;

use crate::model::Result;
use crate::scenario::draw::{Chance, identity};
use crate::scenario::place::{PlaceTable, Shape, lifted};
use crate::scenario::site::Site;
use crate::world::World;

#[derive(Debug)]
pub(super) struct Spread {
    pub shape: Shape,
    pub count: u32,
    pub height: Option<f32>,
    identity: u64,
}

impl Spread {
    /// `kind` and `name` seed its chance.
    pub fn compile(
        (kind, name): (&str, &str),
        place: &PlaceTable,
        count: Option<u32>,
        height: Option<f32>,
        site: Site<'_>,
    ) -> Result<Self> {
        // More on the same spots would only lie inside each other.
        let is_listed = matches!(place, PlaceTable::Point(_) | PlaceTable::Points(_));
        let count_site = if is_listed { site.unscaled() } else { site }.key("count");
        Ok(Self {
            shape: place.shape(site.key("place"))?,
            count: count_site.count(count.unwrap_or(place.natural_count()))?,
            height: height.map(|height| site.key("height").cells(height)).transpose()?,
            identity: identity(kind, name),
        })
    }

    /// The chance for laying it out now, beside some that are there already.
    pub fn chance(&self, members: usize, world: &World) -> Chance {
        Chance::new(world.seed(), self.identity.wrapping_add(members as u64), world.tick())
    }

    pub fn spot(&self, index: u32, chance: &mut Chance, world: &World) -> Vec3 {
        lifted(self.shape.spot(index.into(), self.count, chance), self.height, world)
    }
}
