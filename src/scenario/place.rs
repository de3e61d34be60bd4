//! Where units stand, and where missiles come from and go.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::draw::{Chance, direction};
use super::members::Party;
use super::scene::Directory;
use super::site::Site;
use crate::lanes::Lanes;
use crate::model::Result;
use crate::model::limits::{COORDINATE, check_vector};
use crate::world::World;

/// A shape, in cells. Some tables can also name a group or platforms.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Place"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum PlaceTable {
    /// One spot.
    Point([f32; 3]),
    /// These spots in turn.
    Points(Vec<[f32; 3]>),
    /// Evenly spaced from one end to the other.
    Line { from: [f32; 3], to: [f32; 3] },
    /// Evenly spaced round a circle, counter-clockwise from +X.
    Ring(Round),
    /// At random inside a circle.
    Disc(Round),
    /// In rows, at the middles of nearly square tiles.
    Grid(Oblong),
    /// At random inside a rectangle.
    Rectangle(Oblong),
    /// The units of a group: in turn for a launcher's `from`, and at random for its `at`.
    Group(String),
    /// A set of platforms, as `group` is. As a group's place, their decks.
    Platforms(String),
    /// For a launcher's `from`: in any direction from the target, between these two distances.
    AroundTarget([f32; 2]),
    /// For a launcher's `at`: this far from where each missile starts.
    Offset([f32; 3]),
    /// For a launcher's `from` or `at`: the missiles of the launcher of this name, as `group` is.
    Missiles(String),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Round {
    /// The middle. The default is the origin.
    #[serde(default)]
    centre: [f32; 3],
    /// In cells.
    radius: f32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct Oblong {
    /// The middle. The default is the origin.
    #[serde(default)]
    centre: [f32; 3],
    /// Along X and along Y, in cells.
    size: [f32; 2],
}

/// A checked and scaled shape.
#[derive(Debug)]
pub(super) enum Shape {
    Points(Vec<Vec3>),
    Line(Vec3, Vec3),
    /// These two have a radius for each axis, since a scale may stretch only one.
    Ring(Vec3, Vec2),
    Disc(Vec3, Vec2),
    Grid(Vec3, Vec2),
    Rectangle(Vec3, Vec2),
}

impl PlaceTable {
    pub fn shape(&self, site: Site<'_>) -> Result<Shape> {
        Ok(match self {
            Self::Point(point) => Shape::Points(vec![site.key("point").point(*point)?]),
            Self::Points(points) if points.is_empty() => {
                return Err(site.key("points").fault("expected at least one point"));
            }
            Self::Points(points) => Shape::Points(
                points.iter().map(|&p| site.key("points").point(p)).collect::<Result<_>>()?,
            ),
            Self::Line { from, to } => {
                let site = site.key("line");
                Shape::Line(site.key("from").point(*from)?, site.key("to").point(*to)?)
            }
            Self::Ring(round) => round.shape(site.key("ring"), Shape::Ring)?,
            Self::Disc(round) => round.shape(site.key("disc"), Shape::Disc)?,
            Self::Grid(oblong) => oblong.shape(site.key("grid"), Shape::Grid)?,
            Self::Rectangle(oblong) => oblong.shape(site.key("rectangle"), Shape::Rectangle)?,
            Self::Group(_) => {
                return Err(
                    site.fault("only a launcher's, a node's or a sensor's place can be a `group`")
                );
            }
            Self::Platforms(_) => return Err(site.fault("this place cannot be `platforms`")),
            Self::AroundTarget(_) => {
                return Err(site.fault("only a launcher's `from` can be `around_target`"));
            }
            Self::Offset(_) => return Err(site.fault("only a launcher's `at` can be `offset`")),
            Self::Missiles(_) => {
                return Err(site.fault("only a launcher's places can be `missiles`"));
            }
        })
    }

    /// The group or the platforms that it names, if it is no shape.
    pub fn party(&self, names: &Directory<'_>, site: Site<'_>) -> Result<Option<Party>> {
        Ok(match self {
            Self::Group(name) => Some(Party::Group(names.groups.find(name, site.key("group"))?)),
            Self::Platforms(name) => {
                Some(Party::Platforms(names.platforms.find(name, site.key("platforms"))?))
            }
            _ => None,
        })
    }

    /// As [`Self::party`], for a place that can also be a launcher's missiles.
    pub fn party_or_missiles(
        &self,
        names: &Directory<'_>,
        site: Site<'_>,
    ) -> Result<Option<Party>> {
        let Self::Missiles(name) = self else { return self.party(names, site) };
        Ok(Some(Party::Missiles(names.launchers.find(name, site.key("missiles"))?)))
    }

    /// How many units or missiles it is plainly meant for.
    pub fn natural_count(&self) -> u32 {
        match self {
            Self::Points(points) => points.len() as u32,
            _ => 1,
        }
    }
}

impl Round {
    fn shape(&self, site: Site<'_>, shape: fn(Vec3, Vec2) -> Shape) -> Result<Shape> {
        let centre = site.key("centre").point(self.centre)?;
        let radius = site.key("radius").size([self.radius; 2])?;
        check_reach(centre, radius, site).map(|()| shape(centre, radius))
    }
}

impl Oblong {
    fn shape(&self, site: Site<'_>, shape: fn(Vec3, Vec2) -> Shape) -> Result<Shape> {
        let centre = site.key("centre").point(self.centre)?;
        let size = site.key("size").size(self.size)?;
        check_reach(centre, size / 2.0, site).map(|()| shape(centre, size))
    }
}

fn check_reach(centre: Vec3, reach: Vec2, site: Site<'_>) -> Result<()> {
    let corner = centre.abs() + reach.extend(0.0);
    site.blame_scaled(check_vector("the shape's furthest reach", corner, COORDINATE))
}

impl Shape {
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Disc(..) | Self::Rectangle(..))
    }

    /// How far from the origin a spot can be, along each axis.
    pub fn reach(&self) -> Vec3 {
        let further =
            |one: Vec3, other: &Vec3| Vec3::select(one.cmpgt(other.abs()), one, other.abs());
        match *self {
            Self::Points(ref points) => points.iter().fold(Vec3::ZERO, further),
            Self::Line(from, to) => further(from.abs(), &to),
            Self::Ring(centre, radius) | Self::Disc(centre, radius) => {
                centre.abs() + radius.extend(0.0)
            }
            Self::Grid(centre, size) | Self::Rectangle(centre, size) => {
                centre.abs() + size.extend(0.0) / 2.0
            }
        }
    }

    /// Spot number `index` of a layout of `count`, which is at least 1. Past the last, the layout
    /// starts again.
    #[inline]
    pub fn spot(&self, index: u64, count: u32, chance: &mut Chance) -> Vec3 {
        let place = || (index % u64::from(count)) as u32;
        let (centre, offset) = match *self {
            Self::Points(ref points) => return points[(index % points.len() as u64) as usize],
            Self::Line(from, to) => {
                let along = if count == 1 { 0.5 } else { place() as f32 / (count - 1) as f32 };
                return from + (to - from) * along;
            }
            Self::Ring(centre, radius) => {
                (centre, direction(place() as f32 / count as f32) * radius)
            }
            Self::Disc(centre, radius) => {
                let mut draw = chance.draw();
                (centre, direction(draw.fraction(23)) * draw.fraction(23).sqrt() * radius)
            }
            Self::Grid(centre, size) => {
                let columns =
                    ((count as f32 * size.x / size.y).sqrt().round() as u32).clamp(1, count);
                let tiles = Vec2::new(columns as f32, count.div_ceil(columns) as f32);
                let tile = Vec2::new((place() % columns) as f32, (place() / columns) as f32);
                (centre, ((tile + 0.5) / tiles - 0.5) * size)
            }
            Self::Rectangle(centre, size) => {
                let mut draw = chance.draw();
                (centre, (Vec2::new(draw.fraction(23), draw.fraction(23)) - 0.5) * size)
            }
        };
        centre + offset.extend(0.0)
    }
}

/// The point, put at a height above the ground if one is given.
#[inline(always)]
pub(super) fn lifted(mut point: Vec3, height: Option<f32>, world: &World) -> Vec3 {
    if let Some(height) = height {
        point.z = height;
        if let Some(ground) = world.terrain() {
            point.z += ground.height_at(point.truncate());
        }
    }
    within_limits(point)
}

/// The nearest point that a world accepts. Rounding, drift or a launch distance can pass the limit.
#[inline]
pub(super) fn within_limits(point: Vec3) -> Vec3 {
    point.map(|coordinate| coordinate.within(-COORDINATE, COORDINATE))
}
