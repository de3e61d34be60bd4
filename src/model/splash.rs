//! What a blast does to the units around it.

use serde::{Deserialize, Serialize};

use super::limits::{BLAST, BODY_SPEED, MAGNITUDE, RINGS, check_count, check_number};
use super::{Classes, Error, Result, Teams};

/// Damage and a push for the units around a blast.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Splash {
    /// From 1 to 16, going outward. A unit gets the share of the first that any part of it is in.
    pub rings: Vec<SplashRing>,
    /// The cells a second, away from the blast, that a body of mass 1 gains. Only ice keeps a slide.
    pub push: f32,
    /// The units that it affects.
    pub teams: Teams,
    /// It affects only those that are of any of these classes.
    #[serde(default = "Classes::all")]
    pub classes: Classes,
    /// It spares those that are of any of these.
    #[serde(default)]
    pub excludes: Classes,
    /// With none its rings are spheres round the impact.
    #[serde(default)]
    pub shape: Option<SplashShape>,
}

/// How much of a [`Splash`] is felt out to some distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SplashRing {
    /// Up to 256 cells.
    pub radius: f32,
    /// What the damage and the push are multiplied by.
    pub share: f32,
}

impl Splash {
    /// One with these rings, each a radius and a share, that affects enemies and does not push.
    pub fn new(rings: impl IntoIterator<Item = (f32, f32)>) -> Self {
        let rings = rings.into_iter().map(|(radius, share)| SplashRing { radius, share }).collect();
        Self {
            rings,
            push: 0.0,
            teams: Teams::Enemies,
            classes: Classes::ALL,
            excludes: Classes::NONE,
            shape: None,
        }
    }

    /// Sets the push, in cells a second.
    pub fn push(self, push: f32) -> Self {
        Self { push, ..self }
    }

    /// Sets the units that it affects.
    pub fn teams(self, teams: Teams) -> Self {
        Self { teams, ..self }
    }

    /// Sets the classes that it affects.
    pub fn classes(self, classes: Classes) -> Self {
        Self { classes, ..self }
    }

    /// Sets the classes that it spares.
    pub fn excludes(self, classes: Classes) -> Self {
        Self { excludes: classes, ..self }
    }

    /// Lays it out on the ground plane.
    pub fn shape(self, shape: SplashShape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// The radius of the outermost ring.
    pub(crate) fn reach(&self) -> f32 {
        self.rings.last().map_or(0.0, |ring| ring.radius)
    }

    pub(crate) fn share_at(&self, distance: f32) -> Option<f32> {
        self.rings.iter().find(|ring| distance <= ring.radius).map(|ring| ring.share)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_count("the number of a splash's rings", self.rings.len(), 1, RINGS)?;
        let mut inner = -1.0;
        for &SplashRing { radius, share } in &self.rings {
            check_number("a ring's radius", radius, 0.0, BLAST)?;
            check_number("a ring's share", share, 0.0, MAGNITUDE)?;
            if radius <= inner {
                let expected = format_args!("more than that of the ring before, {inner}");
                return Err(Error::invalid("a ring's radius", radius, expected));
            }
            inner = radius;
        }
        self.shape.iter().try_for_each(SplashShape::check)?;
        check_number("a splash's push", self.push, -BODY_SPEED, BODY_SPEED)
    }
}

/// Lays a [`Splash`] out on the ground plane, whatever the units' heights: round a point or a line, or in a sector.
///
/// Its points are in cells from its origin: ahead along the shot, and to the left. It spares the unit that fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct SplashShape {
    /// What its points count from. The default is `target`.
    pub origin: SplashOrigin,
    /// The ends of the line from which the rings are measured, each up to 256 cells off. By default both are the origin.
    pub line: [[f32; 2]; 2],
    /// The degrees that it covers, as seen from the line's start, half to each side of the shot. The default is 360.
    pub arc: f32,
}

/// Where a [`SplashShape`] is. If that unit is not there, it is where the shot ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SplashOrigin {
    /// The centre of the unit that was struck.
    #[default]
    Target,
    /// That unit's near edge.
    TargetEdge,
    /// The centre of the unit that fired.
    Launcher,
    /// That unit's front edge.
    LauncherEdge,
}

impl Default for SplashShape {
    fn default() -> Self {
        Self::at(SplashOrigin::Target)
    }
}

impl SplashShape {
    /// Whole circles round an origin.
    pub fn at(origin: SplashOrigin) -> Self {
        Self { origin, line: [[0.0; 2]; 2], arc: 360.0 }
    }

    /// Sets the ends of its line.
    pub fn line(self, from: [f32; 2], to: [f32; 2]) -> Self {
        Self { line: [from, to], ..self }
    }

    /// Sets the arc, in degrees.
    pub fn arc(self, degrees: f32) -> Self {
        Self { arc: degrees, ..self }
    }

    fn check(&self) -> Result<()> {
        for &cells in self.line.as_flattened() {
            check_number("an end of a splash's line", cells, -BLAST, BLAST)?;
        }
        check_number("a splash's arc", self.arc, 0.0, 360.0)
    }
}
