//! The definition of a solid.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, MAGNITUDE, check_number, check_vector};
use super::{Result, Surface, UnitId};

/// A still obstacle that traces strike and vines grow over. One that blocks is a wall too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Solid {
    /// Its shape and its place.
    pub form: Form,
    /// What a trace that strikes it reports.
    pub surface: Surface,
    /// A number of the host's choosing.
    pub tag: u64,
    /// Whether its outline, as seen from above, stops bodies and routes. Only those that fly or ride
    /// above its top pass over it.
    #[serde(default)]
    pub blocks: bool,
    /// The building that it is the box of. Hosts never see such a solid.
    #[serde(default)]
    pub(crate) owner: Option<UnitId>,
}

/// The shape and the place of a [`Solid`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Form {
    /// A box.
    #[non_exhaustive]
    Box {
        /// Its middle, in cells.
        centre: Vec3,
        /// The whole lengths of its edges along its own X, Y and Z, in cells.
        size: Vec3,
        /// The degrees by which its X is turned from the world's X toward Y.
        yaw: f32,
        /// The degrees by which its X is then raised.
        pitch: f32,
        /// The degrees by which its Z is then tipped toward its Y.
        roll: f32,
    },
    /// A ball.
    #[non_exhaustive]
    Sphere {
        /// Its middle, in cells.
        centre: Vec3,
        /// Its radius, in cells.
        radius: f32,
    },
    /// All that is within a radius of a line between two points.
    #[non_exhaustive]
    Capsule {
        /// The centres of its two round ends, in cells.
        ends: [Vec3; 2],
        /// Its radius, in cells.
        radius: f32,
    },
}

impl Solid {
    /// A box along the world's axes, with edges of these whole lengths in cells.
    pub fn cuboid(centre: Vec3, size: Vec3) -> Self {
        Self::turned_cuboid(centre, size, 0.0, 0.0, 0.0)
    }

    /// A box that is turned by the angles of [`Form::Box`], in degrees.
    pub fn turned_cuboid(centre: Vec3, size: Vec3, yaw: f32, pitch: f32, roll: f32) -> Self {
        Self::of(Form::Box { centre, size, yaw, pitch, roll })
    }

    /// A ball, with a radius in cells.
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self::of(Form::Sphere { centre, radius })
    }

    /// A capsule between the centres of its ends, with a radius in cells.
    pub fn capsule(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::of(Form::Capsule { ends: [from, to], radius })
    }

    fn of(form: Form) -> Self {
        Self { form, surface: Surface::Ground, tag: 0, blocks: false, owner: None }
    }

    /// Sets the surface. The default is ground.
    pub fn surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// Sets whether it stops bodies and routes. By default it does not.
    pub fn blocks(self, blocks: bool) -> Self {
        Self { blocks, ..self }
    }

    /// Sets the host's tag.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.form {
            Form::Box { centre, size, yaw, pitch, roll } => {
                check_vector("a box's centre", centre, COORDINATE)?;
                for edge in size.to_array() {
                    check_number("a box's size", edge, 0.0, 2.0 * COORDINATE)?;
                }
                check_number("a box's yaw", yaw, -MAGNITUDE, MAGNITUDE)?;
                check_number("a box's pitch", pitch, -MAGNITUDE, MAGNITUDE)?;
                check_number("a box's roll", roll, -MAGNITUDE, MAGNITUDE)
            }
            Form::Sphere { centre, radius } => {
                check_vector("a sphere's centre", centre, COORDINATE)?;
                check_number("a sphere's radius", radius, 0.0, COORDINATE)
            }
            Form::Capsule { ends, radius } => {
                for end in ends {
                    check_vector("a capsule's end", end, COORDINATE)?;
                }
                check_number("a capsule's radius", radius, 0.0, COORDINATE)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_is_checked() {
        let solids = |x: f32| {
            [
                Solid::cuboid(Vec3::splat(x), Vec3::ONE),
                Solid::cuboid(Vec3::ZERO, Vec3::new(1.0, 1.0, x)),
                Solid::turned_cuboid(Vec3::ZERO, Vec3::ONE, x, 0.0, 0.0),
                Solid::turned_cuboid(Vec3::ZERO, Vec3::ONE, 0.0, x, 0.0),
                Solid::turned_cuboid(Vec3::ZERO, Vec3::ONE, 0.0, 0.0, x),
                Solid::sphere(Vec3::splat(x), 1.0),
                Solid::sphere(Vec3::ZERO, x),
                Solid::capsule(Vec3::ZERO, Vec3::splat(x), 1.0),
                Solid::capsule(Vec3::ZERO, Vec3::X, x),
            ]
        };
        for (x, legal) in [(0.0, true), (COORDINATE, true), (f32::NAN, false), (-2.0e6, false)] {
            assert_eq!(solids(x).map(|solid| solid.check().is_ok()), [legal; 9], "{x}");
        }
    }
}
