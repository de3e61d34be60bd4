//! The definition of a unit, and what can be read of one.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, DAMAGE, MAGNITUDE, check_number, check_vector};
use super::{Body, ControllerId, Error, Footing, Gait, PlatformId, Result, Team, UnitId, WeaponId};

/// Something that missiles can target.
///
/// With no [`Body`] it is a sphere that drifts through everything, or that the host moves. With one
/// it is physical, and with a controller too it is a pawn.
///
/// ```
/// use enfilade::{Body, ControllerId, Unit, Vec3, World, vec3};
///
/// let mut world = World::builder().build()?;
/// let drone = world.spawn(Unit::at(vec3(0.0, 0.0, 5.0)).velocity(Vec3::X))?;
/// let soldier = Unit::at(Vec3::ZERO).radius(0.4).team(0).health(45.0);
/// world.spawn(soldier.body(Body::new().run_speed(5.0)).controller(ControllerId::AI))?;
/// (0..32).for_each(|_| _ = world.step());
/// assert_eq!(world.position(drone), Some(vec3(1.0, 0.0, 5.0)));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Unit {
    /// Its centre, in cells. A body that is near or below the ground is put on it.
    pub position: Vec3,
    /// In cells a second. A sphere drifts at it, and bounces off the world's bounds. For a body the
    /// level part is a slide, which only ice keeps, and an upward part throws it.
    pub velocity: Vec3,
    /// Its size, in cells, which adds to a missile's impact range.
    pub radius: f32,
    /// In cells: the height above the terrain that a sphere keeps, or that of a body's centre above
    /// its feet.
    pub hover: Option<f32>,
    /// Where it faces, in degrees counter-clockwise from +X.
    pub facing: f32,
    /// What makes it physical.
    pub body: Option<Body>,
    /// What moves it. It implies a body, the default one if none is given.
    pub controller: Option<ControllerId>,
    /// Its team, from 0 to 23. With none it is nobody's enemy.
    pub team: Option<u8>,
    /// The damage that kills it, above 0 and up to a billion. With none it never dies.
    pub health: Option<f32>,
    /// What it fires by itself.
    pub weapon: Option<WeaponId>,
    /// A number of the host's choosing.
    pub tag: u64,
}

impl Unit {
    /// A still sphere of radius 0.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            velocity: Vec3::ZERO,
            radius: 0.0,
            hover: None,
            facing: 0.0,
            body: None,
            controller: None,
            team: None,
            health: None,
            weapon: None,
            tag: 0,
        }
    }

    /// Sets the velocity, in cells a second.
    pub fn velocity(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the radius, in cells.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Keeps the unit this many cells above the terrain, or above 0 in a world with none.
    pub fn hover(self, height: f32) -> Self {
        Self { hover: Some(height), ..self }
    }

    /// Sets where it faces, in degrees counter-clockwise from +X.
    pub fn facing(self, degrees: f32) -> Self {
        Self { facing: degrees, ..self }
    }

    /// Makes it physical.
    pub fn body(self, body: Body) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Makes it a pawn.
    pub fn controller(self, controller: ControllerId) -> Self {
        Self { controller: Some(controller), ..self }
    }

    /// Puts it in a team.
    pub fn team(self, team: u8) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Makes it mortal.
    pub fn health(self, health: f32) -> Self {
        Self { health: Some(health), ..self }
    }

    /// Arms it.
    pub fn weapon(self, weapon: WeaponId) -> Self {
        Self { weapon: Some(weapon), ..self }
    }

    /// Sets the host's tag.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a unit's position", self.position, COORDINATE)?;
        check_vector("a unit's velocity", self.velocity, MAGNITUDE)?;
        check_number("a unit's radius", self.radius, 0.0, COORDINATE)?;
        check_number("a unit's hover height", self.hover.unwrap_or(0.0), 0.0, COORDINATE)?;
        check_number("a unit's facing", self.facing, -MAGNITUDE, MAGNITUDE)?;
        Team::check(self.team)?;
        Self::check_health(self.health)?;
        self.body.iter().flat_map(Body::check_each).try_for_each(|(_, result)| result)
    }

    pub(crate) fn check_health(health: Option<f32>) -> Result<()> {
        match health {
            Some(health) if !(health > 0.0 && health <= DAMAGE) => {
                let expected = format_args!("a number above 0, up to {DAMAGE}");
                Err(Error::invalid("a unit's health", health, expected))
            }
            _ => Ok(()),
        }
    }
}

/// A unit as it is between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitStatus {
    /// The unit.
    pub id: UnitId,
    /// Its centre, in cells.
    pub position: Vec3,
    /// In cells a second: a sphere's drift, or how a body moved in the latest tick, walking, sliding,
    /// riding and pushes together. For a body, Z is 0 unless it is off the ground.
    pub velocity: Vec3,
    /// A body's slide on ice, in cells a second.
    pub slide: Vec2,
    /// Its size, in cells.
    pub radius: f32,
    /// Where it faces, from -180 to 180 degrees counter-clockwise from +X.
    pub facing: f32,
    /// What holds it up.
    pub footing: Footing,
    /// The platform that it rides.
    pub platform: Option<PlatformId>,
    /// Whether it is at rest, and costs next to nothing until something disturbs it.
    pub asleep: bool,
    /// Its controller, if it is a pawn.
    pub controller: Option<ControllerId>,
    /// A pawn's gait.
    pub gait: Gait,
    /// A pawn's tier of detail. The nearest is 0.
    pub tier: u8,
    /// The name of the order that a pawn is carrying out, if its [controller](crate::Controller::task) says.
    pub order: Option<&'static str>,
    /// Where a pawn has been sent, if it is on its way to a point or to a unit.
    pub goal: Option<Vec2>,
    /// Its team.
    pub team: Option<u8>,
    /// The health that it has left, if it can die.
    pub health: Option<f32>,
    /// Its weapon.
    pub weapon: Option<WeaponId>,
    /// The unit that its weapon last fired at, if that still exists and was in range at the last look.
    pub target: Option<UnitId>,
    /// Whether a missile carries it.
    pub carried: bool,
    /// The host's tag.
    pub tag: u64,
}

/// Where to draw a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct UnitPose {
    /// The unit.
    pub id: UnitId,
    /// Its centre, in cells.
    pub position: Vec3,
    /// Its facing plus its body's `yaw_offset`, from -180 to 180 degrees.
    pub yaw: f32,
    /// The degrees by which a winged body leans into its turn, positive to its left.
    pub bank: f32,
    /// The host's tag.
    pub tag: u64,
}
