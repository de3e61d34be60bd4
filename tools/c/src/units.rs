//! Adding, changing and removing units.

use bytemuck::{Pod, Zeroable};
use engine::{Barrier, Classes, ControllerId, Jammer, Shield, Unit, UnitId, Vec3, WeaponId, World};

use crate::bodies::{EnfiladeBody, with_body_of};
use crate::codes::unless_negative;
use crate::error::{EnfiladeStatus, Result, guard};
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory;
use crate::weapons::STANCES;
use crate::world::{EnfiladeWorld, change};

/// A unit to add. By default it is a still sphere of radius 0, which you can move yourself.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeUnit {
    /// A number of your choosing, which events carry.
    pub tag: u64,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub radius: f32,
    pub facing: f32,
    /// The height that it keeps above the ground, unless this is negative, as by default.
    pub hover: f32,
    /// From 0 to 23, or `ENFILADE_NONE`.
    pub team: i32,
    /// Above 0. At `INFINITY`, the default, it never dies.
    pub health: f32,
    /// Indices, or `ENFILADE_NONE`. A controller implies a body.
    pub weapon: i32,
    pub controller: i32,
    /// Unless it is 0, the unit stands, slides and collides, by the fields that follow.
    pub has_body: u32,
    pub mass: f32,
    pub restitution: f32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub swim_speed: f32,
    pub fly_speed: f32,
    pub jump_speed: f32,
    pub turn_rate: f32,
    pub slope_limit: f32,
    pub step_height: f32,
    /// A bit for each.
    pub classes: u64,
    /// Further weapons. Those that are `ENFILADE_NONE` are left out.
    pub weapons: [i32; 8],
    /// An `ENFILADE_STANCE_`.
    pub stance: u32,
    pub armour: f32,
    pub regeneration: f32,
    /// It has no shield if this is 0.
    pub shield_points: f32,
    pub shield_armour: f32,
    pub shield_recharge: f32,
    pub shield_delay: f32,
    /// It has no barrier if this is 0.
    pub barrier_radius: f32,
    pub barrier_points: f32,
    pub barrier_recharge: f32,
    pub barrier_reflects: u32,
    /// It has no jammer if this is 0.
    pub jammer_range: f32,
    /// It has no sight, and does not start in flight, if these are negative, as by default.
    pub sight: f32,
    pub altitude: f32,
    /// Unless both are 0, it is a building of this size.
    pub footprint: [f32; 2],
    /// The rest of its body, as in `EnfiladeBody`.
    pub crouch_speed: f32,
    pub acceleration: f32,
    pub turn_radius: f32,
    pub swim_depth: f32,
    pub yaw_offset: f32,
    pub packet_interval: f32,
    pub collides: u32,
    pub drive: u32,
}

impl Default for EnfiladeUnit {
    fn default() -> Self {
        Unit::at(Vec3::ZERO).into()
    }
}

impl From<Unit> for EnfiladeUnit {
    fn from(unit: Unit) -> Self {
        let weapon = |id| ids::index_or_none(id, WeaponId::index);
        let flat = Self {
            tag: unit.tag,
            position: unit.position.into(),
            velocity: unit.velocity.into(),
            radius: unit.radius,
            facing: unit.facing,
            hover: unit.hover.unwrap_or(-1.0),
            team: unit.team.map_or(ENFILADE_NONE, i32::from),
            health: unit.health.unwrap_or(f32::INFINITY),
            weapon: weapon(unit.weapon),
            controller: ids::index_or_none(unit.controller, ControllerId::index),
            has_body: unit.body.is_some().into(),
            classes: unit.classes.to_bits(),
            weapons: std::array::from_fn(|place| weapon(unit.weapons.get(place).copied())),
            stance: STANCES.encode(unit.stance),
            armour: unit.armour,
            regeneration: unit.regeneration,
            shield_points: unit.shield.map_or(0.0, |it| it.points),
            shield_armour: unit.shield.map_or(0.0, |it| it.armour),
            shield_recharge: unit.shield.map_or(0.0, |it| it.recharge),
            shield_delay: unit.shield.map_or(0.0, |it| it.delay),
            barrier_radius: unit.barrier.map_or(0.0, |it| it.radius),
            barrier_points: unit.barrier.map_or(0.0, |it| it.points),
            barrier_recharge: unit.barrier.map_or(0.0, |it| it.recharge),
            barrier_reflects: unit.barrier.is_some_and(|it| it.reflects).into(),
            jammer_range: unit.jammer.map_or(0.0, |it| it.range),
            sight: unit.sight.unwrap_or(-1.0),
            altitude: unit.altitude.unwrap_or(-1.0),
            footprint: unit.footprint.unwrap_or_default().into(),
            ..Self::zeroed()
        };
        with_body_of!(flat, EnfiladeBody::from(unit.body.unwrap_or_default()))
    }
}

impl EnfiladeUnit {
    fn resolve(self) -> Result<Unit> {
        let body = with_body_of!(EnfiladeBody::zeroed(), self).resolve()?;
        let unit = Unit::at(self.position.into()).velocity(self.velocity.into());
        let mut unit = unit.radius(self.radius).facing(self.facing).tag(self.tag);
        unit.hover = unless_negative(self.hover);
        (unit.team, unit.health) = (ids::team(self.team)?, health(self.health));
        unit.weapon = ids::optional("the weapon", self.weapon, WeaponId::from_index)?;
        unit.controller =
            ids::optional("the controller", self.controller, ControllerId::from_index)?;
        unit.body = (self.has_body != 0 || unit.controller.is_some()).then_some(body);
        let weapons = self
            .weapons
            .iter()
            .map(|&index| ids::optional("a weapon", index, WeaponId::from_index));
        unit.weapons = weapons.filter_map(Result::transpose).collect::<Result<_>>()?;
        let shield = Shield::new().points(self.shield_points).armour(self.shield_armour);
        unit.shield = (self.shield_points != 0.0)
            .then(|| shield.recharge(self.shield_recharge).delay(self.shield_delay));
        let barrier = Barrier::new().radius(self.barrier_radius).points(self.barrier_points);
        unit.barrier = (self.barrier_radius != 0.0)
            .then(|| barrier.recharge(self.barrier_recharge).reflects(self.barrier_reflects != 0));
        unit.jammer = (self.jammer_range != 0.0).then(|| Jammer::new().range(self.jammer_range));
        (unit.sight, unit.altitude) = (unless_negative(self.sight), unless_negative(self.altitude));
        unit.footprint = (self.footprint != [0.0; 2]).then(|| self.footprint.into());
        let unit = unit
            .classes(Classes::from_bits(self.classes))
            .stance(STANCES.decode("`stance`", self.stance)?);
        Ok(unit.armour(self.armour).regeneration(self.regeneration))
    }
}

fn health(health: f32) -> Option<f32> {
    (health != f32::INFINITY).then_some(health)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_unit_init(out: *mut EnfiladeUnit, size: usize) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds all of the units or none. Their ids go to `ids`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_spawn(
    world: *mut EnfiladeWorld,
    units: *const EnfiladeUnit,
    size: usize,
    count: usize,
    ids: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let mut made = Vec::new();
        world.spawn_all(
            &memory::structs("units", (units, size, count), EnfiladeUnit::resolve)?,
            &mut made,
        )?;
        memory::give(ids, made.into_iter().map(UnitId::to_bits));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_units(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.remove_units(&ids::units(ids, count)?)?))
}

unsafe fn set_vectors(
    world: *mut EnfiladeWorld,
    (ids, xyz, count): (*const EnfiladeId, *const f32, usize),
    set: impl FnOnce(&mut World, &[(UnitId, Vec3)]) -> engine::Result<()>,
) -> EnfiladeStatus {
    change(world, |world| {
        let units = ids::units(ids, count)?.into_iter();
        Ok(set(world, &Vec::from_iter(units.zip(memory::vectors("xyz", xyz, count)?)))?)
    })
}

/// Puts units elsewhere, with three numbers for each. Missiles see them sweep there in the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_move_units(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    xyz: *const f32,
    count: usize,
) -> EnfiladeStatus {
    set_vectors(world, (ids, xyz, count), World::move_units)
}

/// Sets spheres' drifts or bodies' slides, with three numbers for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_velocities(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    xyz: *const f32,
    count: usize,
) -> EnfiladeStatus {
    set_vectors(world, (ids, xyz, count), World::set_velocities)
}

/// Each is above 0, and `INFINITY` makes a unit immortal. To kill one, remove it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_healths(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    healths: *const f32,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let healths = memory::list("healths", healths, count)?.iter().map(|&one| health(one));
        Ok(world.set_healths(&Vec::from_iter(ids::units(ids, count)?.into_iter().zip(healths)))?)
    })
}

/// Puts units in a team from 0 to 23, or in `ENFILADE_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_teams(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    team: i32,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.set_teams(&ids::units(ids, count)?, ids::team(team)?)?))
}
