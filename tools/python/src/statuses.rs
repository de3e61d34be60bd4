//! Finding and reading units.

use enfilade::{ControllerId, Error, Form, PlatformId, UnitId, UnitStatus, Vec2, Vec3};
use pyo3::prelude::*;

use crate::error::{Result, plain};
use crate::record::{
    Array, Id, Layout, Name, Row, id_rows, input, output, row, unit_bits, unit_id, unit_ids,
};
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("unit", UnitRow::LAYOUT),
    ("unit_pose", UnitPoseRow::LAYOUT),
    ("weapon_status", WeaponStatusRow::LAYOUT),
    ("defences", DefencesRow::LAYOUT),
];

fn living(world: &enfilade::World, bits: u64) -> Result<UnitId> {
    let id = unit_id(bits)?;
    if world.has_unit(id) { Ok(id) } else { Err(Error::NoSuchUnit(id).into()) }
}

row!(UnitRow {
    id: u64,
    tag: u64,
    target: u64,
    platform: u64,
    position: Vec3,
    velocity: Vec3,
    slide: Vec2,
    radius: f32,
    facing: f32,
    health: f32,
    shield: f32,
    reload: f32,
    team: i32,
    weapon: i32,
    footing: Name,
    controller: Name,
    gait: Name,
    tier: u8,
    asleep: bool,
    carried: bool,
    order: Name,
    goal: Vec2,
    stance: Name,
    targets: [u64; 8],
    reloads: [f32; 8],
});

#[pyfunction]
pub fn units<'py>(py: Python<'py>, world: &World, ids: Option<&[u8]>) -> Result<Array<'py>> {
    let units = world.read(|world| {
        let Some(ids) = ids else {
            let mut all = Vec::new();
            world.read_units(&mut all);
            return Ok(all);
        };
        unit_ids(ids)?
            .into_iter()
            .map(|id| Ok(world.unit(id).ok_or(Error::NoSuchUnit(id))?))
            .collect()
    })?;
    output(py, units.iter().map(unit_row))
}

pub fn unit_row(unit: &UnitStatus) -> UnitRow {
    UnitRow {
        id: unit.id.to_bits(),
        tag: unit.tag,
        target: unit_bits(unit.target),
        platform: unit.platform.map_or(0, PlatformId::to_bits),
        position: unit.position,
        velocity: unit.velocity,
        slide: unit.slide,
        radius: unit.radius,
        facing: unit.facing,
        health: unit.health.unwrap_or(f32::NAN),
        shield: unit.shield.unwrap_or(f32::NAN),
        reload: unit.reloads[0],
        team: unit.team.map_or(-1, i32::from),
        weapon: unit.weapon.map_or(-1, |weapon| weapon.index() as i32),
        footing: Name(unit.footing.name()),
        controller: Name(match unit.controller {
            Some(ControllerId::PLAYER) => "player",
            Some(ControllerId::AI) => "ai",
            Some(ControllerId::REMOTE) => "remote",
            Some(ControllerId::SCRIPTED) => "scripted",
            // No controller is written in Python, so this is the only other.
            Some(_) => "policy",
            None => "",
        }),
        gait: Name(unit.gait.name()),
        tier: unit.tier,
        asleep: unit.asleep,
        carried: unit.carried,
        order: Name(unit.order.unwrap_or("")),
        goal: unit.goal.unwrap_or(Vec2::NAN),
        stance: Name(unit.stance.name()),
        targets: unit.targets.map(unit_bits),
        reloads: unit.reloads,
    }
}

row!(UnitPoseRow {
    id: u64,
    tag: u64,
    position: Vec3,
    yaw: f32,
    turret: f32,
    bank: f32,
    turrets: [f32; 8]
});

#[pyfunction]
pub fn unit_poses<'py>(py: Python<'py>, world: &World, fraction: f32) -> Result<Array<'py>> {
    let mut poses = Vec::new();
    world.lock()?.host.world().read_unit_poses(fraction, &mut poses);
    let rows = poses.iter().map(|pose| UnitPoseRow {
        id: pose.id.to_bits(),
        tag: pose.tag,
        position: pose.position,
        yaw: pose.yaw,
        turret: pose.turrets[0],
        bank: pose.bank,
        turrets: pose.turrets,
    });
    output(py, rows)
}

row!(WeaponStatusRow { weapon: i32, target: u64, reload: f32, rounds: i32, turret: f32 });

#[pyfunction]
pub fn weapon_statuses<'py>(py: Python<'py>, world: &World, unit: u64) -> Result<Array<'py>> {
    let weapons = world.read(|world| {
        let unit = living(world, unit)?;
        Ok(Vec::from_iter((0..).map_while(|place| world.weapon_status(unit, place))))
    })?;
    let rows = weapons.iter().map(|it| WeaponStatusRow {
        weapon: it.weapon.index() as i32,
        target: unit_bits(it.target),
        reload: it.reload,
        rounds: it.rounds.map_or(-1, |rounds| rounds as i32),
        turret: it.turret,
    });
    output(py, rows)
}

row!(DefencesRow {
    classes: u64,
    armour: f32,
    shield: f32,
    shield_points: f32,
    barrier: f32,
    barrier_points: f32,
    barrier_radius: f32,
    jammer_range: f32,
    building_centre: Vec3,
    building_size: Vec3,
});

#[pyfunction]
pub fn defences<'py>(py: Python<'py>, world: &World, ids: &[u8]) -> Result<Array<'py>> {
    let all = world.read(|world| {
        input(ids, |Id { id }| {
            let id = unit_id(id)?;
            Ok(world.defences(id).ok_or(Error::NoSuchUnit(id))?)
        })
    })?;
    let rows = all.iter().map(|it| {
        let (building_centre, building_size) = match it.building {
            Some(Form::Box { centre, size, .. }) => (centre, size),
            _ => (Vec3::NAN, Vec3::NAN),
        };
        DefencesRow {
            classes: it.classes.to_bits(),
            armour: it.armour,
            shield: it.shield.map_or(f32::NAN, |(_, left)| left),
            shield_points: it.shield.map_or(f32::NAN, |(shield, _)| shield.points),
            barrier: it.barrier.map_or(f32::NAN, |(_, left)| left),
            barrier_points: it.barrier.map_or(f32::NAN, |(barrier, _)| barrier.points),
            barrier_radius: it.barrier.map_or(f32::NAN, |(barrier, _)| barrier.radius),
            jammer_range: it.jammer.map_or(f32::NAN, |jammer| jammer.range),
            building_centre,
            building_size,
        }
    });
    output(py, rows)
}

#[pyfunction]
pub fn body<'py>(py: Python<'py>, world: &World, unit: u64) -> Result<Bound<'py, PyAny>> {
    plain(py, &world.read(|world| Ok(world.body(living(world, unit)?)))?)
}

#[pyfunction]
pub fn units_near<'py>(
    py: Python<'py>,
    world: &World,
    centre: [f32; 2],
    range: f32,
    by_edges: bool,
) -> Result<Array<'py>> {
    let (centre, mut ids) = (centre.into(), Vec::new());
    world.read(|world| {
        Ok(if by_edges {
            world.units_touching(centre, range, &mut ids)
        } else {
            world.units_within(centre, range, &mut ids)
        }?)
    })?;
    id_rows(py, &ids)
}

#[pyfunction]
pub fn nearest_unit(
    world: &World,
    centre: [f32; 2],
    range: f32,
    teams: Option<Vec<u8>>,
    ignore: u64,
) -> Result<Option<u64>> {
    world.read(|world| {
        let is_of = |id, teams: &Vec<u8>| {
            world.unit(id).and_then(|unit| unit.team).is_some_and(|team| teams.contains(&team))
        };
        let is_wanted = |id: UnitId| {
            id.to_bits() != ignore && teams.as_ref().is_none_or(|teams| is_of(id, teams))
        };
        Ok(world.nearest_unit(centre.into(), range, is_wanted)?.map(UnitId::to_bits))
    })
}
