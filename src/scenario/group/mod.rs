//! Named groups of like units: spawning them, ordering them and keeping them moving.

mod table;
mod waves;

use glam::Vec3;

pub(super) use self::table::GroupTable;
use self::waves::Waves;
use super::draw::{Chance, identity};
use super::footprint::Footprint;
use super::mirror::Mirror;
use super::order::GroupOrder;
use super::place::{Shape, within_limits};
use super::roll::Roll;
use crate::model::{Result, Unit, UnitId, Varied};
use crate::world::World;

#[derive(Debug)]
pub(super) struct Group {
    pub name: String,
    identity: u64,
    pub layout: Layout,
    pub footprint: Footprint,
    /// All that its units share.
    pub template: Unit,
    faces_at_random: bool,
    drift: Varied,
    /// With the ticks from one of a unit's turns to the next.
    steering: Option<(Steering, u32)>,
    pub waves: Option<Waves>,
    pub orders: Vec<GroupOrder>,
    pub script: Option<usize>,
    pub agent: Option<usize>,
}

#[derive(Debug)]
pub(super) enum Layout {
    /// With the number of units.
    Place(Shape, u32),
    /// A set of platforms, and the number of units.
    Decks(usize, u32),
    Mirror(Mirror),
}

/// Where units are put.
#[derive(Clone, Copy)]
pub(super) enum Spots<'a> {
    Shape(&'a Shape),
    /// A point on a deck for each.
    Seats(&'a [Vec3]),
}

#[derive(Clone, Copy, Debug)]
enum Steering {
    TurnBack,
    FreshDrift,
}

impl Group {
    /// The chance for laying this group out now.
    fn layout_chance(&self, world: &World, members: usize) -> Chance {
        Chance::new(world.seed(), self.identity.wrapping_add(members as u64), world.tick())
    }

    /// The chance for anything else that happens to it now. `serial` tells like things apart.
    pub fn chance(&self, purpose: &str, serial: usize, world: &World) -> Chance {
        let who = self.identity ^ identity(purpose, "").wrapping_add(serial as u64);
        Chance::new(world.seed(), who, world.tick())
    }

    pub fn mirror(&self) -> Option<&Mirror> {
        match &self.layout {
            Layout::Mirror(mirror) => Some(mirror),
            Layout::Place(..) | Layout::Decks(..) => None,
        }
    }

    /// Adds units to the world and to `members`, at these indices of a layout of `count`.
    pub fn spawn(
        &self,
        spots: Spots<'_>,
        (indices, count): (impl Iterator<Item = u32>, u32),
        members: &mut Vec<UnitId>,
        world: &mut World,
    ) -> Result<()> {
        let mut chance = self.layout_chance(world, members.len());
        for index in indices {
            let Some(position) = self.spot(spots, index, count, &mut chance, world) else { break };
            let mut unit = Unit { position, ..self.template };
            unit.velocity = self.draw_velocity(&mut chance);
            if self.faces_at_random {
                unit.facing = 360.0 * chance.draw().fraction(23);
            }
            members.push(world.spawn(unit)?);
        }
        Ok(())
    }

    /// Lays out members that all exist.
    pub fn lay_out(&self, spots: Spots<'_>, members: &[UnitId], world: &mut World) -> Result<()> {
        let (mut chance, count) = (self.layout_chance(world, members.len()), members.len() as u32);
        for (index, &unit) in (0..).zip(members) {
            let Some(spot) = self.spot(spots, index, count, &mut chance, world) else { break };
            world.move_unit(unit, spot)?;
        }
        Ok(())
    }

    fn spot(
        &self,
        spots: Spots<'_>,
        index: u32,
        count: u32,
        chance: &mut Chance,
        world: &World,
    ) -> Option<Vec3> {
        match spots {
            Spots::Shape(shape) => Some(self.footprint.spot(shape, index, count, chance, world)),
            Spots::Seats(seats) => {
                let hover = self.template.hover.unwrap_or(0.0);
                seats.get(index as usize).map(|&feet| within_limits(feet + Vec3::Z * hover))
            }
        }
    }

    fn draw_velocity(&self, chance: &mut Chance) -> Vec3 {
        let mut draw = chance.draw();
        let speed = self.drift.base + self.drift.range * draw.fraction(23);
        self.template.velocity + (draw.direction() * speed).extend(0.0)
    }

    /// Gives the members that are due a new velocity. They take turns, so that no tick bears them
    /// all.
    pub fn steer(&self, members: &[UnitId], roll: &Roll, world: &mut World) -> Result<()> {
        let Some((steering, period)) = self.steering else { return Ok(()) };
        let Some(since_first) = world.tick().checked_sub(1) else { return Ok(()) };
        // The first member goes a whole period before its turn, and each later one a tick less.
        let turn = period - 1 - (since_first % u64::from(period)) as u32;
        let mut chance = self.chance("drift", 0, world);
        for id in roll.due(members, turn, period) {
            let Some(unit) = world.unit(id) else { continue };
            let velocity = match steering {
                Steering::FreshDrift => self.draw_velocity(&mut chance),
                // The rest of a body's velocity is its walking and its falling.
                Steering::TurnBack if self.template.body.is_some() => (-unit.slide).extend(0.0),
                Steering::TurnBack => -unit.velocity,
            };
            world.set_velocity(id, velocity)?;
        }
        Ok(())
    }
}
