//! What missiles are sent at, by a launcher or by a `retarget` command.

use glam::Vec3;

use crate::limits::COORDINATE;
use crate::scenario::layout::{PlaceTable, RandomBits, Rng, Shape, lifted};
use crate::scenario::members::{Members, position_of};
use crate::scenario::read::{Location, Selector, Symbols};
use crate::{MissileId, Result, Target, World};

/// A height is one above the ground, in place of the point's own.
pub(crate) enum Aim {
    Shape(Shape, Option<f32>),
    Selector(Selector),
    /// From where the missile is.
    Offset(Vec3, Option<f32>),
}

impl Aim {
    /// `loc` is the table that has the keys `at` and `at_height`.
    pub fn compile(
        at: &PlaceTable,
        height: Option<f32>,
        names: &Symbols<'_>,
        loc: Location<'_>,
    ) -> Result<Self> {
        let selector = at.selector_or_missiles(names, loc.key("at"))?;
        let is_idle = selector.is_some() && height.is_some();
        loc.refuse_any(&[("at_height", is_idle, "a group has its own height, as platforms do")])?;
        let height = height.map(|height| loc.key("at_height").cells(height)).transpose()?;
        Ok(match (selector, at) {
            (Some(selector), _) => Self::Selector(selector),
            (None, &PlaceTable::Offset(offset)) => {
                Self::Offset(loc.key("at").key("offset").vector(offset, COORDINATE)?, height)
            }
            (None, place) => Self::Shape(place.shape(loc.key("at"))?, height),
        })
    }

    pub fn selector(&self) -> Option<Selector> {
        if let Self::Selector(selector) = *self { Some(selector) } else { None }
    }

    /// The target of one of `count` missiles. An offset stays one until it is [placed](Self::place).
    #[inline(always)]
    pub fn choose(
        &self,
        (number, count): (u64, u32),
        draw: &mut RandomBits,
        rng: &mut Rng,
        members: &Members,
        world: &World,
    ) -> Option<Target> {
        match *self {
            Self::Selector(selector) => members.pick(selector, |count| draw.below(count)),
            Self::Shape(ref shape, height) => {
                Some(lifted(shape.spot(number, count, rng), height, world).into())
            }
            Self::Offset(offset, _) => Some(offset.into()),
        }
    }

    /// A chosen target, now that it is known where the missile is.
    #[inline(always)]
    pub fn place(&self, chosen: Target, from: Vec3, world: &World) -> Target {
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
        rng: &mut Rng,
        members: &Members,
        world: &mut World,
    ) -> Result<()> {
        for (number, &missile) in (0..).zip(missiles) {
            let rank = (number, missiles.len() as u32);
            let chosen = self.choose(rank, &mut rng.draw(), rng, members, world);
            let chosen =
                chosen.filter(|&it| it != missile.into() && position_of(it, world).is_some());
            if let Some((chosen, from)) = chosen.zip(position_of(missile.into(), world)) {
                world.retarget(missile, self.place(chosen, from, world))?;
            }
        }
        Ok(())
    }
}
