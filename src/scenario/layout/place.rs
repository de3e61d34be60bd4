//! Where units stand, and where missiles come from and go.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::clamp::within_limits;
use super::random::Rng;
use crate::limits::COORDINATE;
use crate::scenario::read::{Location, Selector, Symbols, check_vector};
use crate::{Result, World, direction_at_turns};

/// A shape, in cells. Some tables can also name a group or platforms.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Place"))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum PlaceTable {
    /// One spot.
    Point([f32; 3]),
    /// These spots in turn.
    Points(Vec<[f32; 3]>),
    /// Evenly spaced from one end to the other.
    Line { from: [f32; 3], to: [f32; 3] },
    /// Evenly spaced round a circle, counter-clockwise from +X.
    Ring(CircleTable),
    /// At random inside a circle.
    Disc(CircleTable),
    /// In rows, at the middles of nearly square tiles.
    Grid(RectangleTable),
    /// At random inside a rectangle.
    Rectangle(RectangleTable),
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
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Circle"))]
#[serde(deny_unknown_fields)]
pub(crate) struct CircleTable {
    /// The middle. The default is the origin.
    #[serde(default)]
    centre: [f32; 3],
    /// In cells.
    radius: f32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Rectangle"))]
#[serde(deny_unknown_fields)]
pub(crate) struct RectangleTable {
    /// The middle. The default is the origin.
    #[serde(default)]
    centre: [f32; 3],
    /// Along X and along Y, in cells.
    size: [f32; 2],
}

/// A checked and scaled shape.
pub(crate) enum Shape {
    Points(Vec<Vec3>),
    Line(Vec3, Vec3),
    /// These two have a radius for each axis, since a scale may stretch only one.
    Ring(Vec3, Vec2),
    Disc(Vec3, Vec2),
    Grid(Vec3, Vec2),
    Rectangle(Vec3, Vec2),
}

impl PlaceTable {
    pub fn shape(&self, loc: Location<'_>) -> Result<Shape> {
        Ok(match self {
            Self::Point(point) => Shape::Points(vec![loc.key("point").point(*point)?]),
            Self::Points(points) if points.is_empty() => {
                return Err(loc.key("points").fault("expected at least one point"));
            }
            Self::Points(points) => Shape::Points(
                points.iter().map(|&p| loc.key("points").point(p)).collect::<Result<_>>()?,
            ),
            Self::Line { from, to } => {
                let loc = loc.key("line");
                Shape::Line(loc.key("from").point(*from)?, loc.key("to").point(*to)?)
            }
            Self::Ring(round) => round.shape(loc.key("ring"), Shape::Ring)?,
            Self::Disc(round) => round.shape(loc.key("disc"), Shape::Disc)?,
            Self::Grid(oblong) => oblong.shape(loc.key("grid"), Shape::Grid)?,
            Self::Rectangle(oblong) => oblong.shape(loc.key("rectangle"), Shape::Rectangle)?,
            Self::Group(_) => {
                return Err(
                    loc.fault("only a launcher's, a node's or a sensor's place can be a `group`")
                );
            }
            Self::Platforms(_) => return Err(loc.fault("this place cannot be `platforms`")),
            Self::AroundTarget(_) => {
                return Err(loc.fault("only a launcher's `from` can be `around_target`"));
            }
            Self::Offset(_) => return Err(loc.fault("only a launcher's `at` can be `offset`")),
            Self::Missiles(_) => {
                return Err(loc.fault("only a launcher's places can be `missiles`"));
            }
        })
    }

    /// The group or the platforms that it names, if it is no shape.
    pub fn selector(&self, names: &Symbols<'_>, loc: Location<'_>) -> Result<Option<Selector>> {
        Ok(match self {
            Self::Group(name) => Some(names.units(name, loc.key("group"))?.into()),
            Self::Platforms(name) => {
                Some(Selector::Platforms(names.platforms.find(name, loc.key("platforms"))?))
            }
            _ => None,
        })
    }

    /// As [`Self::selector`], for a place that can also be a launcher's missiles.
    pub fn selector_or_missiles(
        &self,
        names: &Symbols<'_>,
        loc: Location<'_>,
    ) -> Result<Option<Selector>> {
        let Self::Missiles(name) = self else { return self.selector(names, loc) };
        Ok(Some(Selector::Missiles(names.launchers.find(name, loc.key("missiles"))?)))
    }

    /// How many units or missiles it is plainly meant for.
    pub fn natural_count(&self) -> u32 {
        match self {
            Self::Points(points) => points.len() as u32,
            _ => 1,
        }
    }
}

impl CircleTable {
    fn shape(&self, loc: Location<'_>, shape: fn(Vec3, Vec2) -> Shape) -> Result<Shape> {
        let centre = loc.key("centre").point(self.centre)?;
        let radius = loc.key("radius").size([self.radius; 2])?;
        check_reach(centre, radius, loc).map(|()| shape(centre, radius))
    }
}

impl RectangleTable {
    fn shape(&self, loc: Location<'_>, shape: fn(Vec3, Vec2) -> Shape) -> Result<Shape> {
        let centre = loc.key("centre").point(self.centre)?;
        let size = loc.key("size").size(self.size)?;
        check_reach(centre, size / 2.0, loc).map(|()| shape(centre, size))
    }
}

fn check_reach(centre: Vec3, reach: Vec2, loc: Location<'_>) -> Result<()> {
    let corner = centre.abs() + reach.extend(0.0);
    loc.blame_scaled(check_vector("the shape's furthest reach", corner, COORDINATE))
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
    pub fn spot(&self, index: u64, count: u32, rng: &mut Rng) -> Vec3 {
        let place = || (index % u64::from(count)) as u32;
        let (centre, offset) = match *self {
            Self::Points(ref points) => return points[(index % points.len() as u64) as usize],
            Self::Line(from, to) => {
                let along = if count == 1 { 0.5 } else { place() as f32 / (count - 1) as f32 };
                return from + (to - from) * along;
            }
            Self::Ring(centre, radius) => {
                (centre, direction_at_turns(place() as f32 / count as f32) * radius)
            }
            Self::Disc(centre, radius) => {
                let mut draw = rng.draw();
                (centre, direction_at_turns(draw.fraction(23)) * draw.fraction(23).sqrt() * radius)
            }
            Self::Grid(centre, size) => {
                let columns =
                    ((count as f32 * size.x / size.y).sqrt().round() as u32).clamp(1, count);
                let tiles = Vec2::new(columns as f32, count.div_ceil(columns) as f32);
                let tile = Vec2::new((place() % columns) as f32, (place() / columns) as f32);
                (centre, ((tile + 0.5) / tiles - 0.5) * size)
            }
            Self::Rectangle(centre, size) => {
                let mut draw = rng.draw();
                (centre, (Vec2::new(draw.fraction(23), draw.fraction(23)) - 0.5) * size)
            }
        };
        centre + offset.extend(0.0)
    }
}

/// The point, put at a height above the ground if one is given.
#[inline(always)]
pub(crate) fn lifted(mut point: Vec3, height: Option<f32>, world: &World) -> Vec3 {
    if let Some(height) = height {
        point.z = height;
        if let Some(ground) = world.terrain() {
            point.z += ground.height_at(point.truncate());
        }
    }
    within_limits(point)
}
