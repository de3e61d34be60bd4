//! Adding, moving, ordering and reading units.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use engine::{
    Barrier, Body, Classes, ControllerId, Jammer, Order, Shield, Stance, Unit, UnitId, Vec3,
    WeaponId, World,
};

use crate::arms::unless_negative;
use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_STANCE_FIRE_AT_WILL: u32 = 0;
pub const ENFILADE_STANCE_RETURN_FIRE: u32 = 1;
pub const ENFILADE_STANCE_HOLD_FIRE: u32 = 2;
const STANCES: [(u32, Stance); 3] = [
    (ENFILADE_STANCE_FIRE_AT_WILL, Stance::FireAtWill),
    (ENFILADE_STANCE_RETURN_FIRE, Stance::ReturnFire),
    (ENFILADE_STANCE_HOLD_FIRE, Stance::HoldFire),
];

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
}

impl Default for EnfiladeUnit {
    fn default() -> Self {
        let body = Body::new();
        Self {
            hover: -1.0,
            sight: -1.0,
            altitude: -1.0,
            weapons: [ENFILADE_NONE; _],
            health: f32::INFINITY,
            team: ENFILADE_NONE,
            weapon: ENFILADE_NONE,
            controller: ENFILADE_NONE,
            mass: body.mass,
            restitution: body.restitution,
            walk_speed: body.walk_speed,
            run_speed: body.run_speed,
            swim_speed: body.swim_speed,
            fly_speed: body.fly_speed,
            jump_speed: body.jump_speed,
            turn_rate: body.turn_rate,
            slope_limit: body.slope_limit,
            step_height: body.step_height,
            ..Self::zeroed()
        }
    }
}

impl EnfiladeUnit {
    fn resolve(self) -> Result<Unit> {
        let body =
            Body::new().mass(self.mass).restitution(self.restitution).turn_rate(self.turn_rate);
        let body =
            body.walk_speed(self.walk_speed).run_speed(self.run_speed).swim_speed(self.swim_speed);
        let body = body.fly_speed(self.fly_speed).jump_speed(self.jump_speed);
        let body = body.slope_limit(self.slope_limit).step_height(self.step_height);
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
        let unit = unit.classes(Classes::from_bits(self.classes)).stance(stance_of(self.stance)?);
        Ok(unit.armour(self.armour).regeneration(self.regeneration))
    }
}

fn stance_of(code: u32) -> Result<Stance> {
    STANCES
        .iter()
        .find_map(|&(own, stance)| (own == code).then_some(stance))
        .ok_or_else(|| invalid("`stance`", code, "an `ENFILADE_STANCE_`"))
}

fn health(health: f32) -> Option<f32> {
    (health != f32::INFINITY).then_some(health)
}

/// A unit between two ticks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeUnitStatus {
    pub id: EnfiladeId,
    pub tag: u64,
    /// The unit that its weapon last fired at, or 0.
    pub target: EnfiladeId,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub radius: f32,
    pub facing: f32,
    pub team: i32,
    /// `INFINITY` if it never dies.
    pub health: f32,
    /// Each weapon's target or 0, and its seconds until it can attack.
    pub targets: [EnfiladeId; 8],
    pub reloads: [f32; 8],
    /// The points that its shield has left.
    pub shield: f32,
    /// An `ENFILADE_STANCE_`.
    pub stance: u32,
}

/// Where to draw a unit.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeUnitPose {
    pub id: EnfiladeId,
    pub tag: u64,
    pub position: [f32; 3],
    pub yaw: f32,
    /// The degrees by which each weapon's turret is turned from that.
    pub turrets: [f32; 8],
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
    change(world, |world| Ok(world.remove_units(&ids::listed(ids, count, UnitId::from_bits)?)?))
}

unsafe fn set_vectors(
    world: *mut EnfiladeWorld,
    (ids, xyz, count): (*const EnfiladeId, *const f32, usize),
    set: impl FnOnce(&mut World, &[(UnitId, Vec3)]) -> engine::Result<()>,
) -> EnfiladeStatus {
    change(world, |world| {
        let units = ids::listed(ids, count, UnitId::from_bits)?.into_iter();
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
        Ok(world.set_healths(&Vec::from_iter(
            ids::listed(ids, count, UnitId::from_bits)?.into_iter().zip(healths),
        ))?)
    })
}

/// Gives units an `ENFILADE_STANCE_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_stance(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    stance: u32,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.set_stance(&ids::listed(ids, count, UnitId::from_bits)?, stance_of(stance)?)?)
    })
}

/// Gives pawns an order such as `go_to`, `attack_move` or `halt`. It takes what it needs of some points of two
/// numbers each, a unit or 0, an amount or null, and a text or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_order(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
    name: *const c_char,
    xy: *const f32,
    point_count: usize,
    unit: EnfiladeId,
    amount: *const f32,
    text: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        let points = memory::list("xy", xy.cast::<[f32; 2]>(), point_count)?.iter();
        let mut order = Order::named(memory::text("name", name)?.to_owned())
            .points(points.map(|&xy| xy.into()));
        (order.unit, order.amount) = (UnitId::from_bits(unit), amount.as_ref().copied());
        if !text.is_null() {
            order = order.text(memory::text("text", text)?);
        }
        Ok(world.order_all(&ids::listed(ids, count, UnitId::from_bits)?, &order)?)
    })
}

/// Every unit, in id order. Like each `_read_` function, it writes up to `capacity` of them and sets
/// `count` to how many there are, which may be more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_units(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeUnitStatus,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |simulation| {
        let mut units = Vec::new();
        simulation.world().read_units(&mut units);
        memory::report((out, size, capacity), count, &units, |unit| EnfiladeUnitStatus {
            id: unit.id.to_bits(),
            tag: unit.tag,
            target: ids::bits(unit.target),
            position: unit.position.into(),
            velocity: unit.velocity.into(),
            radius: unit.radius,
            facing: unit.facing,
            team: unit.team.map_or(ENFILADE_NONE, i32::from),
            health: unit.health.unwrap_or(f32::INFINITY),
            targets: unit.targets.map(ids::bits),
            reloads: unit.reloads,
            shield: unit.shield.unwrap_or(0.0),
            stance: STANCES.iter().find(|it| it.1 == unit.stance).map_or(0, |it| it.0),
        })
    })
}

/// The units to draw, at a fraction from 0 to 1 of the way through the latest tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_unit_poses(
    world: *const EnfiladeWorld,
    fraction: f32,
    out: *mut EnfiladeUnitPose,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |simulation| {
        let mut poses = Vec::new();
        simulation.world().read_unit_poses(fraction, &mut poses);
        memory::report((out, size, capacity), count, &poses, |pose| EnfiladeUnitPose {
            id: pose.id.to_bits(),
            tag: pose.tag,
            position: pose.position.into(),
            yaw: pose.yaw,
            turrets: pose.turrets,
        })
    })
}
