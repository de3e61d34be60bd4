//! Finding and reading units.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use engine::{ControllerId, Error, Form, PlatformId, UnitId, UnitStatus, WeaponId};

use crate::bodies::{FOOTINGS, GAITS};
use crate::error::{EnfiladeStatus, invalid};
use crate::ids::{self, ENFILADE_NONE, EnfiladeId};
use crate::memory::{self, Out};
use crate::weapons::STANCES;
use crate::world::{EnfiladeWorld, read};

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
    /// The platform that it rides, or 0.
    pub platform: EnfiladeId,
    /// The name of the order that a pawn is carrying out, or "".
    pub order: [c_char; 32],
    /// Where a pawn has been sent, or NaN.
    pub goal: [f32; 2],
    /// How it slides on ice.
    pub slide: [f32; 2],
    /// Indices, or `ENFILADE_NONE`. The weapon is its first.
    pub controller: i32,
    pub weapon: i32,
    /// An `ENFILADE_FOOTING_`, and an `ENFILADE_GAIT_`.
    pub footing: u32,
    pub gait: u32,
    /// A pawn's tier of detail, from 0.
    pub tier: u32,
    /// 1 if it is at rest, and 1 if a missile carries it.
    pub asleep: u16,
    pub carried: u16,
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
    /// The degrees by which a winged body leans into its turn, positive to its left.
    pub bank: f32,
    pub reserved: u32,
}

/// One of a unit's weapons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeWeaponStatus {
    /// The unit that it aims at or last fired at, or 0.
    pub target: EnfiladeId,
    pub weapon: i32,
    /// The seconds until it can attack, or `INFINITY` if it has run out for good.
    pub reload: f32,
    /// `ENFILADE_NONE` if they are not limited.
    pub rounds: i32,
    /// Its turret's degrees from the unit's facing.
    pub turret: f32,
}

/// How a unit is protected. What it lacks is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeDefences {
    /// With ground or air.
    pub classes: u64,
    pub armour: f32,
    /// The points that its shield has left, and has when it is full.
    pub shield: f32,
    pub shield_points: f32,
    /// Likewise.
    pub barrier: f32,
    pub barrier_points: f32,
    pub barrier_radius: f32,
    pub jammer_range: f32,
    /// The box that a building fills. It is turned to the unit's facing.
    pub building_centre: [f32; 3],
    pub building_size: [f32; 3],
    pub reserved: u32,
}

impl From<&UnitStatus> for EnfiladeUnitStatus {
    fn from(unit: &UnitStatus) -> Self {
        let mut order = [0; 32];
        let name = unit.order.unwrap_or_default().bytes();
        order[..31].iter_mut().zip(name).for_each(|(to, byte)| *to = byte as c_char);
        Self {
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
            stance: STANCES.encode(unit.stance),
            platform: unit.platform.map_or(0, PlatformId::to_bits),
            order,
            goal: unit.goal.map_or([f32::NAN; 2], Into::into),
            slide: unit.slide.into(),
            controller: ids::index_or_none(unit.controller, ControllerId::index),
            weapon: ids::index_or_none(unit.weapon, WeaponId::index),
            footing: FOOTINGS.encode(unit.footing),
            gait: GAITS.encode(unit.gait),
            tier: unit.tier.into(),
            asleep: unit.asleep.into(),
            carried: unit.carried.into(),
        }
    }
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
    read(world, |world| {
        let mut units = Vec::new();
        world.read_units(&mut units);
        memory::report((out, size, capacity), count, &units, |unit| unit.into())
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
    read(world, |world| {
        let mut poses = Vec::new();
        world.read_unit_poses(fraction, &mut poses);
        memory::report((out, size, capacity), count, &poses, |pose| EnfiladeUnitPose {
            id: pose.id.to_bits(),
            tag: pose.tag,
            position: pose.position.into(),
            yaw: pose.yaw,
            turrets: pose.turrets,
            bank: pose.bank,
            reserved: 0,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_unit_status(
    world: *const EnfiladeWorld,
    unit: EnfiladeId,
    out: *mut EnfiladeUnitStatus,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::unit(unit)?;
        memory::put(out, size, (&world.unit(id).ok_or(Error::NoSuchUnit(id))?).into())
    })
}

/// The weapon with a place among a unit's, from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_weapon_status(
    world: *const EnfiladeWorld,
    unit: EnfiladeId,
    place: usize,
    out: *mut EnfiladeWeaponStatus,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let found = world.weapon_status(ids::living(world, unit)?, place);
        let found =
            found.ok_or_else(|| invalid("`place`", place, "that of one of the unit's weapons"))?;
        let status = EnfiladeWeaponStatus {
            target: ids::bits(found.target),
            weapon: found.weapon.index() as i32,
            reload: found.reload,
            rounds: found.rounds.map_or(ENFILADE_NONE, |rounds| rounds as i32),
            turret: found.turret,
        };
        memory::put(out, size, status)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_defences(
    world: *const EnfiladeWorld,
    unit: EnfiladeId,
    out: *mut EnfiladeDefences,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::unit(unit)?;
        let found = world.defences(id).ok_or(Error::NoSuchUnit(id))?;
        let (building_centre, building_size) = match found.building {
            Some(Form::Box { centre, size, .. }) => (centre.into(), size.into()),
            _ => Default::default(),
        };
        let defences = EnfiladeDefences {
            classes: found.classes.to_bits(),
            armour: found.armour,
            shield: found.shield.map_or(0.0, |(_, left)| left),
            shield_points: found.shield.map_or(0.0, |(shield, _)| shield.points),
            barrier: found.barrier.map_or(0.0, |(_, left)| left),
            barrier_points: found.barrier.map_or(0.0, |(barrier, _)| barrier.points),
            barrier_radius: found.barrier.map_or(0.0, |(barrier, _)| barrier.radius),
            jammer_range: found.jammer.map_or(0.0, |jammer| jammer.range),
            building_centre,
            building_size,
            reserved: 0,
        };
        memory::put(out, size, defences)
    })
}

/// The units whose centres are within a range of a point in the ground plane, in id order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_units_within(
    world: *const EnfiladeWorld,
    x: f32,
    y: f32,
    range: f32,
    out: *mut EnfiladeId,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut units = Vec::new();
        world.units_within([x, y].into(), range, &mut units)?;
        memory::report_plain((out, capacity), count, units.into_iter().map(UnitId::to_bits))
    })
}

/// As `enfilade_units_within`, for the units of which any part is within the range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_units_touching(
    world: *const EnfiladeWorld,
    x: f32,
    y: f32,
    range: f32,
    out: *mut EnfiladeId,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut units = Vec::new();
        world.units_touching([x, y].into(), range, &mut units)?;
        memory::report_plain((out, capacity), count, units.into_iter().map(UnitId::to_bits))
    })
}

/// The unit whose centre is nearest to a point and within a range, which may be `INFINITY`, or 0. Unless `teams` is 0
/// it looks only at the teams whose bits that has. It passes over the unit `ignore`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_nearest_unit(
    world: *const EnfiladeWorld,
    x: f32,
    y: f32,
    range: f32,
    teams: u32,
    ignore: EnfiladeId,
    out: *mut EnfiladeId,
) -> EnfiladeStatus {
    read(world, |world| {
        let team = |id| world.unit(id).and_then(|unit| unit.team);
        let is_wanted = |id: UnitId| {
            id.to_bits() != ignore
                && (teams == 0 || team(id).is_some_and(|team| teams >> team & 1 == 1))
        };
        Out::new("out", out)?.put(ids::bits(world.nearest_unit([x, y].into(), range, is_wanted)?))
    })
}
