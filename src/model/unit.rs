//! The definition of a unit, and what can be read of one.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::limits::{
    COORDINATE, DAMAGE, FOOTPRINT, MAGNITUDE, SIGHT, WEAPONS, check_number, check_vector,
};
use super::{
    Barrier, Body, Classes, ControllerId, Error, Footing, Form, Gait, Jammer, PlatformId, Result,
    Shield, Stance, Team, UnitId, WeaponId, Weapons,
};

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
    /// Further weapons, after any `weapon` and up to 8 with it. Each has its own target and reload.
    #[serde(default)]
    pub weapons: Weapons,
    /// What it fires at of its own accord.
    #[serde(default)]
    pub stance: Stance,
    /// What sorts of unit it is, to weapons and splashes.
    #[serde(default)]
    pub classes: Classes,
    /// Taken off each blow to its health, down to the world's [least damage](crate::WorldBuilder::least_damage).
    #[serde(default)]
    pub armour: f32,
    /// The health that it regains each second, up to the most that it has had.
    #[serde(default)]
    pub regeneration: f32,
    /// What takes a blow first.
    #[serde(default)]
    pub shield: Option<Shield>,
    /// What stops shots round it.
    #[serde(default)]
    pub barrier: Option<Barrier>,
    /// What spoils guidance round it.
    #[serde(default)]
    pub jammer: Option<Jammer>,
    /// How far it sees for its team, up to 256 cells. A team that has ever had a unit with sight is under fog.
    #[serde(default)]
    pub sight: Option<f32>,
    /// Makes it a building of these lengths along and across its facing, up to 256 cells. That stands on the
    /// terrain, whatever its body, and is a [solid](super::Solid) that blocks for as long as it lives.
    #[serde(default)]
    pub footprint: Option<Vec2>,
    /// Has a pawn that can fly start in flight, this many cells above the ground or the water.
    #[serde(default)]
    pub altitude: Option<f32>,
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
            weapons: Weapons::NONE,
            stance: Stance::FireAtWill,
            classes: Classes::NONE,
            armour: 0.0,
            regeneration: 0.0,
            shield: None,
            barrier: None,
            jammer: None,
            sight: None,
            footprint: None,
            altitude: None,
        }
    }

    /// Puts it somewhere else, as for a copy of a [type](crate::UnitTypes).
    pub fn position(self, position: Vec3) -> Self {
        Self { position, ..self }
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

    /// Gives it these weapons, in place of any that it has.
    pub fn weapons(self, weapons: impl IntoIterator<Item = WeaponId>) -> Self {
        Self { weapon: None, weapons: weapons.into_iter().collect(), ..self }
    }

    /// Sets its stance.
    pub fn stance(self, stance: Stance) -> Self {
        Self { stance, ..self }
    }

    /// Sets its classes.
    pub fn classes(self, classes: Classes) -> Self {
        Self { classes, ..self }
    }

    /// Sets its armour.
    pub fn armour(self, armour: f32) -> Self {
        Self { armour, ..self }
    }

    /// Sets the health that it regains each second.
    pub fn regeneration(self, regeneration: f32) -> Self {
        Self { regeneration, ..self }
    }

    /// Gives it a shield.
    pub fn shield(self, shield: Shield) -> Self {
        Self { shield: Some(shield), ..self }
    }

    /// Gives it a barrier.
    pub fn barrier(self, barrier: Barrier) -> Self {
        Self { barrier: Some(barrier), ..self }
    }

    /// Gives it a jammer.
    pub fn jammer(self, jammer: Jammer) -> Self {
        Self { jammer: Some(jammer), ..self }
    }

    /// Has it see this many cells for its team.
    pub fn sight(self, cells: f32) -> Self {
        Self { sight: Some(cells), ..self }
    }

    /// Makes it a building of this size, in cells.
    pub fn footprint(self, size: Vec2) -> Self {
        Self { footprint: Some(size), ..self }
    }

    /// Has it start in flight, this many cells up.
    pub fn altitude(self, cells: f32) -> Self {
        Self { altitude: Some(cells), ..self }
    }

    /// Its `weapon`, and then its `weapons`.
    pub(crate) fn all_weapons(&self) -> impl Iterator<Item = WeaponId> {
        self.weapon.into_iter().chain(self.weapons.iter().copied())
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a unit's position", self.position, COORDINATE)?;
        check_vector("a unit's velocity", self.velocity, MAGNITUDE)?;
        check_number("a unit's radius", self.radius, 0.0, COORDINATE)?;
        check_number("a unit's hover height", self.hover.unwrap_or(0.0), 0.0, COORDINATE)?;
        check_number("a unit's facing", self.facing, -MAGNITUDE, MAGNITUDE)?;
        Team::check(self.team)?;
        Self::check_health(self.health)?;
        self.body.iter().flat_map(Body::check_each).try_for_each(|(_, result)| result)?;
        self.weapons.check(self.weapon.is_some().into())?;
        check_number("a unit's armour", self.armour, 0.0, DAMAGE)?;
        check_number("a unit's regeneration", self.regeneration, 0.0, DAMAGE)?;
        check_number("a unit's sight", self.sight.unwrap_or(0.0), 0.0, SIGHT)?;
        self.shield.iter().flat_map(Shield::check_each).try_for_each(|(_, result)| result)?;
        self.barrier.iter().flat_map(Barrier::check_each).try_for_each(|(_, result)| result)?;
        self.jammer.iter().flat_map(Jammer::check_each).try_for_each(|(_, result)| result)?;
        if let Some(size) = self.footprint {
            size.to_array()
                .into_iter()
                .try_for_each(|side| check_number("a side of a footprint", side, 0.1, FOOTPRINT))?;
            if self.controller.is_some() || self.velocity != Vec3::ZERO || self.hover.is_some() {
                return Err(Error::invalid(
                    "a unit's footprint",
                    size,
                    "none for a unit with a controller, a velocity or a hover height",
                ));
            }
        }
        let can_fly =
            self.controller.is_some() && self.body.is_some_and(|body| body.fly_speed > 0.0);
        match self.altitude {
            Some(cells) if !can_fly => Err(Error::invalid(
                "a unit's altitude",
                cells,
                "none but for a pawn whose body has a `fly_speed`",
            )),
            cells => check_number("a unit's altitude", cells.unwrap_or(0.0), 0.0, COORDINATE),
        }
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
    /// The points that its shield has left, if it has one.
    pub shield: Option<f32>,
    /// Its stance.
    pub stance: Stance,
    /// Its first weapon.
    pub weapon: Option<WeaponId>,
    /// The first of its `targets` that is any.
    pub target: Option<UnitId>,
    /// Each weapon's [target](crate::WeaponStatus::target).
    pub targets: [Option<UnitId>; WEAPONS],
    /// Each weapon's [seconds until it can attack](crate::WeaponStatus::reload).
    pub reloads: [f32; WEAPONS],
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
    /// The degrees by which each weapon's turret is turned from that, counter-clockwise.
    pub turrets: [f32; WEAPONS],
    /// The host's tag.
    pub tag: u64,
}

/// How a unit is protected, as it is between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Defences {
    /// Its classes, with ground or air.
    pub classes: Classes,
    /// Its armour.
    pub armour: f32,
    /// Its shield, and the points that that has left.
    pub shield: Option<(Shield, f32)>,
    /// Its barrier, and the points that that has left.
    pub barrier: Option<(Barrier, f32)>,
    /// Its jammer.
    pub jammer: Option<Jammer>,
    /// The box that it fills, if it is a building.
    pub building: Option<Form>,
}
