//! The `[[units]]` tables: named groups of like units.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::draw::{Chance, identity};
use super::place::{PlaceTable, Shape, within_limits};
use super::site::Site;
use crate::model::limits::MAGNITUDE;
use crate::model::{Result, Unit, UnitId, Varied};
use crate::world::World;

/// A group of like units. It is there from the start, unless a command spawns it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Group")]
pub(super) struct GroupTable {
    /// What launchers and commands know it by.
    pub name: String,
    /// Where its units start.
    place: PlaceTable,
    /// How many there are. The default is 1, or one for each of a list of points.
    count: Option<u32>,
    /// The size of each, in cells.
    #[serde(default)]
    radius: f32,
    /// The velocity that all share, in cells a second.
    #[serde(default)]
    velocity: [f32; 3],
    /// A speed, in cells a second, that each adds in a level direction of its own.
    drift: Option<Varied>,
    /// The ticks after which each turns back, which keeps the group near its place.
    turn_back_every: Option<u32>,
    /// The height above the ground that each keeps, in cells.
    hover: Option<f32>,
    /// A number for the host to read from each unit.
    #[serde(default)]
    tag: u64,
}

#[derive(Debug)]
pub(super) struct Group {
    pub name: String,
    pub count: u32,
    identity: u64,
    shape: Shape,
    /// All but the position and the drift.
    template: Unit,
    drift: Varied,
    turn_back_every: Option<u32>,
}

impl GroupTable {
    pub fn compile(&self, site: Site<'_>) -> Result<Group> {
        let shape = self.place.shape(site.key("place"))?;
        let velocity = site.key("velocity").vector(self.velocity, MAGNITUDE)?;
        let drift = self.drift.unwrap_or_default();
        // What the velocity leaves, less a little for rounding.
        let fastest = ((MAGNITUDE - velocity.abs().max_element()) * 0.5).floor();
        for speed in [drift.base, drift.base + drift.range] {
            site.key("drift").number(speed, 0.0..=fastest)?;
        }
        let mut template = Unit::at(Vec3::ZERO).velocity(velocity).tag(self.tag);
        template.radius = site.key("radius").cells(self.radius)?;
        template.hover = self.hover.map(|height| site.key("hover").cells(height)).transpose()?;
        let period = |ticks| site.key("turn_back_every").whole(ticks, 1..=u32::MAX);
        Ok(Group {
            name: self.name.clone(),
            count: site.key("count").count(self.count.unwrap_or(self.place.natural_count()))?,
            identity: identity("units", &self.name),
            shape,
            template,
            drift,
            turn_back_every: self.turn_back_every.map(period).transpose()?,
        })
    }
}

impl Group {
    /// The chance for something that happens to this group now.
    pub fn chance(&self, world: &World, members: &[UnitId]) -> Chance {
        Chance::new(world.seed(), self.identity.wrapping_add(members.len() as u64), world.tick())
    }

    /// Adds the group's count of units to the world and to `members`.
    pub fn spawn(&self, world: &mut World, members: &mut Vec<UnitId>) -> Result<()> {
        let mut chance = self.chance(world, members);
        for index in 0..self.count {
            let mut unit = self.template;
            unit.position = within_limits(self.shape.spot(index.into(), self.count, &mut chance));
            let mut draw = chance.draw();
            let speed = self.drift.base + self.drift.range * draw.fraction(23);
            unit.velocity += (draw.direction() * speed).extend(0.0);
            members.push(world.spawn(unit)?);
        }
        Ok(())
    }

    /// Turns back the members that are due. They take turns, so that no tick bears them all.
    pub fn patrol(&self, world: &mut World, members: &[UnitId]) -> Result<()> {
        let Some(period) = self.turn_back_every else { return Ok(()) };
        let Some(since_first) = world.tick().checked_sub(1) else { return Ok(()) };
        // The first member goes a whole period before it turns, and each later one a tick less.
        let first_due = period as usize - 1 - (since_first % u64::from(period)) as usize;
        for &id in members.iter().skip(first_due).step_by(period as usize) {
            if let Some(unit) = world.unit(id) {
                world.set_velocity(id, -unit.velocity)?;
            }
        }
        Ok(())
    }
}
