//! What missiles are sent at, by a launcher or by a `retarget` command.

use glam::Vec3;

use crate::model::limits::COORDINATE;
use crate::model::{MissileId, Result, Target};
use crate::scenario::draw::{Chance, Draw};
use crate::scenario::members::{Members, Party, position_of};
use crate::scenario::place::{PlaceTable, Shape, lifted};
use crate::scenario::scene::Directory;
use crate::scenario::site::Site;
use crate::world::World;

/// A height is one above the ground, in place of the point's own.
#[derive(Debug)]
pub(in crate::scenario) enum Aim {
    Shape(Shape, Option<f32>),
    Party(Party),
    /// From where the missile is.
    Offset(Vec3, Option<f32>),
}

impl Aim {
    /// `site` is the table that has the keys `at` and `at_height`.
    pub fn compile(
        at: &PlaceTable,
        height: Option<f32>,
        names: &Directory<'_>,
        site: Site<'_>,
    ) -> Result<Self> {
        let party = at.party_or_missiles(names, site.key("at"))?;
        let is_idle = party.is_some() && height.is_some();
        site.refuse_any([("at_height", is_idle, "a group has its own height, as platforms do")])?;
        let height = height.map(|height| site.key("at_height").cells(height)).transpose()?;
        Ok(match (party, at) {
            (Some(party), _) => Self::Party(party),
            (None, &PlaceTable::Offset(offset)) => {
                Self::Offset(site.key("at").key("offset").vector(offset, COORDINATE)?, height)
            }
            (None, place) => Self::Shape(place.shape(site.key("at"))?, height),
        })
    }

    pub fn party(&self) -> Option<Party> {
        if let Self::Party(party) = *self { Some(party) } else { None }
    }

    /// The target of one of `count` missiles. An offset stays one until it is [placed](Self::place).
    #[inline(always)]
    pub(super) fn choose(
        &self,
        (number, count): (u64, u32),
        draw: &mut Draw,
        chance: &mut Chance,
        members: &Members,
        world: &World,
    ) -> Option<Target> {
        match *self {
            Self::Party(party) => members.pick(party, |count| draw.below(count)),
            Self::Shape(ref shape, height) => {
                Some(lifted(shape.spot(number, count, chance), height, world).into())
            }
            Self::Offset(offset, _) => Some(offset.into()),
        }
    }

    /// A chosen target, now that it is known where the missile is.
    #[inline(always)]
    pub(super) fn place(&self, chosen: Target, from: Vec3, world: &World) -> Target {
        match (self, chosen) {
            (&Self::Offset(_, height), Target::Point(offset)) => {
                lifted(from + offset, height, world).into()
            }
            _ => chosen,
        }
    }

    /// Gives each missile a target of its own. One that draws itself, or what is gone, flies on.
    pub fn redirect(
        &self,
        missiles: &[MissileId],
        chance: &mut Chance,
        members: &Members,
        world: &mut World,
    ) -> Result<()> {
        for (number, &missile) in (0..).zip(missiles) {
            let rank = (number, missiles.len() as u32);
            let chosen = self.choose(rank, &mut chance.draw(), chance, members, world);
            let chosen =
                chosen.filter(|&it| it != missile.into() && position_of(it, world).is_some());
            if let Some((chosen, from)) = chosen.zip(position_of(missile.into(), world)) {
                world.retarget(missile, self.place(chosen, from, world))?;
            }
        }
        Ok(())
    }
}
