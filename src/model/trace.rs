//! A ray or a sphere sent through the world, and what it strikes.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, check_number, check_vector};
use super::{PlatformId, Result, SolidId, Surface, UnitId};

/// A ray or a sphere that goes along a straight line until it strikes something.
///
/// One that starts inside something, or under the ground, strikes it at distance 0 whichever way it
/// goes. So a trace of no length asks what a point or a sphere overlaps. One that starts just
/// touching strikes only if it moves inward.
///
/// ```
/// use enfilade::{Solid, Struck, Trace, Vec3, World, vec3};
///
/// let mut world = World::builder().build()?;
/// let rock = world.add_solid(Solid::sphere(vec3(5.0, 0.0, 0.0), 1.0))?;
/// let hit = world.trace(Trace::ray(Vec3::ZERO, vec3(8.0, 0.0, 0.0)))?.expect("it is in the way");
/// assert_eq!((hit.struck, hit.distance), (Struck::Solid(rock), 4.0));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Trace {
    /// Where its centre starts, in cells.
    pub from: Vec3,
    /// Where its centre ends if it strikes nothing, in cells.
    pub to: Vec3,
    /// Its radius, in cells. A ray's is 0.
    pub radius: f32,
    /// Whether it meets the terrain. Water never stops it.
    pub terrain: bool,
    /// Whether it meets solids.
    pub solids: bool,
    /// Whether it meets platforms.
    pub platforms: bool,
    /// Whether it meets units.
    pub units: bool,
    /// A unit that it passes through, such as the one that is looking.
    pub ignore: Option<UnitId>,
}

impl Trace {
    /// A ray between two points, in cells, that meets the terrain, solids and platforms.
    pub fn ray(from: Vec3, to: Vec3) -> Self {
        let (terrain, solids, platforms, units) = (true, true, true, false);
        Self { from, to, radius: 0.0, terrain, solids, platforms, units, ignore: None }
    }

    /// Makes it a sphere of this radius, in cells.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets whether it meets the terrain.
    pub fn terrain(self, terrain: bool) -> Self {
        Self { terrain, ..self }
    }

    /// Sets whether it meets solids.
    pub fn solids(self, solids: bool) -> Self {
        Self { solids, ..self }
    }

    /// Sets whether it meets platforms.
    pub fn platforms(self, platforms: bool) -> Self {
        Self { platforms, ..self }
    }

    /// Sets whether it meets units.
    pub fn units(self, units: bool) -> Self {
        Self { units, ..self }
    }

    /// Lets it pass through one unit.
    pub fn ignore(self, unit: UnitId) -> Self {
        Self { ignore: Some(unit), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a trace's start", self.from, COORDINATE)?;
        check_vector("a trace's end", self.to, COORDINATE)?;
        check_number("a trace's radius", self.radius, 0.0, COORDINATE)
    }
}

/// Where a [`Trace`] first struck something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The point on the surface, in cells. For a trace that started inside it is the nearest one,
    /// or on the terrain one within the trace's radius across the ground.
    pub point: Vec3,
    /// The unit vector out of the surface there. From an edge it points to the sphere's centre.
    pub normal: Vec3,
    /// How far the trace's centre travelled, in cells.
    pub distance: f32,
    /// What was struck.
    pub struck: Struck,
    /// What that is made of.
    pub surface: Surface,
}

/// What a trace can strike. Of several at the same distance, it reports the least in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Struck {
    /// The ground.
    Terrain,
    /// A solid.
    Solid(SolidId),
    /// A platform.
    Platform(PlatformId),
    /// A unit. A building's box is one, and is struck by whatever meets solids.
    Unit(UnitId),
    /// This unit's barrier, which only missiles strike.
    Barrier(UnitId),
}

impl Struck {
    /// `terrain`, `solid`, `platform`, `unit` or `barrier`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terrain => "terrain",
            Self::Solid(_) => "solid",
            Self::Platform(_) => "platform",
            Self::Unit(_) => "unit",
            Self::Barrier(_) => "barrier",
        }
    }
}

impl Hit {
    /// The nearer of two. Ties go by kind and then by id, so the order of a search never shows.
    #[inline]
    pub(crate) fn first(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(a), Some(b)) if (b.distance, b.struck) < (a.distance, a.struck) => other,
            _ => one.or(other),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Handle;

    #[test]
    fn hits_merge_by_distance_then_kind_then_id() {
        let id = |slot| Handle::new(slot, 1);
        let hit = |distance, struck| {
            let surface = Surface::Ground;
            Some(Hit { point: Vec3::ZERO, normal: Vec3::Z, distance, struck, surface })
        };
        let ranked = [
            hit(1.0, Struck::Unit(UnitId(id(9)))),
            hit(2.0, Struck::Terrain),
            hit(2.0, Struck::Solid(SolidId(id(3)))),
            hit(2.0, Struck::Solid(SolidId(id(4)))),
            hit(2.0, Struck::Platform(PlatformId(id(1)))),
            hit(2.0, Struck::Unit(UnitId(id(0)))),
            None,
        ];
        for &[better, worse] in ranked.windows(2).filter_map(<[_]>::first_chunk) {
            assert_eq!([Hit::first(better, worse), Hit::first(worse, better)], [better; 2]);
        }
    }

    #[test]
    fn each_number_is_checked() {
        let ray = Trace::ray(Vec3::splat(-COORDINATE), Vec3::splat(COORDINATE));
        assert_eq!(ray.radius(COORDINATE).check(), Ok(()));
        for bad in
            [Trace { from: Vec3::NAN, ..ray }, Trace { to: Vec3::MAX, ..ray }, ray.radius(-1.0)]
        {
            assert!(bad.check().is_err(), "{bad:?}");
        }
    }
}
