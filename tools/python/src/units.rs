//! Spawning, commanding and reading units.

use enfilade::{ControllerId, Order, PlatformId, Unit, UnitId, Vec2, Vec3, WeaponId};
use pyo3::prelude::*;

use crate::error::{Result, invalid, parse};
use crate::record::{
    Array, Id, Layout, Name, Row, given, input, listed, output, row, team_of, unit_bits, unit_id,
};
use crate::settings::with;
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("spawn", SpawnRow::LAYOUT),
    ("position", PositionRow::LAYOUT),
    ("velocity", VelocityRow::LAYOUT),
    ("health", HealthRow::LAYOUT),
    ("unit", UnitRow::LAYOUT),
    ("unit_pose", UnitPoseRow::LAYOUT),
];

fn unit_ids(ids: &[u8]) -> Result<Vec<UnitId>> {
    input(ids, |Id { id }| unit_id(id))
}

fn id_rows<'py>(py: Python<'py>, units: &[UnitId]) -> Result<Array<'py>> {
    output(py, units.iter().map(|unit| Id { id: unit.to_bits() }))
}

fn weapon_ids(world: &enfilade::World) -> Vec<WeaponId> {
    world.weapons().map(|(id, _)| id).collect()
}

row!(SpawnRow {
    position: Vec3,
    velocity: Vec3,
    radius: f32,
    hover: f32,
    facing: f32,
    team: i32,
    health: f32,
    weapon: i32,
    tag: u64,
});

/// `shared` is a unit with all that the rows do not give.
#[pyfunction]
pub fn spawn<'py>(
    world: &World,
    rows: &[u8],
    shared: &Bound<'py, PyAny>,
    controller: Option<&str>,
) -> Result<Array<'py>> {
    let (py, shared, mut ids) = (shared.py(), parse::<Unit>("the unit", shared)?, Vec::new());
    world.change(|world| {
        let controller = controller.map(|name| world.controller(name)).transpose()?;
        let weapons = weapon_ids(world);
        let units = input(rows, |row: SpawnRow| {
            let mut unit = shared.position(row.position).velocity(row.velocity).radius(row.radius);
            unit.controller = controller;
            (unit.hover, unit.health) = (given(row.hover), given(row.health));
            unit.team = team_of(row.team)?;
            unit.weapon = listed("the weapon", &weapons, row.weapon)?;
            Ok(unit.facing(row.facing).tag(row.tag))
        })?;
        Ok(world.spawn_all(&units, &mut ids)?)
    })?;
    id_rows(py, &ids)
}

#[pyfunction]
pub fn remove_units(world: &World, ids: &[u8]) -> Result<()> {
    world.change(|world| Ok(world.remove_units(&unit_ids(ids)?)?))
}

row!(PositionRow { units: u64, position: Vec3 });
row!(VelocityRow { units: u64, velocity: Vec3 });
row!(HealthRow { units: u64, health: f32 });

/// Sets a field that has a value for each unit. Its rows have the layout of its name.
#[pyfunction]
pub fn set_units(world: &World, field: &str, rows: &[u8]) -> Result<()> {
    world.change(|world| {
        Ok(match field {
            "position" => world.move_units(&input(rows, |row: PositionRow| {
                Ok((unit_id(row.units)?, row.position))
            })?),
            "velocity" => world.set_velocities(&input(rows, |row: VelocityRow| {
                Ok((unit_id(row.units)?, row.velocity))
            })?),
            "health" => world.set_healths(&input(rows, |row: HealthRow| {
                Ok((unit_id(row.units)?, given(row.health)))
            })?),
            _ => return Err(invalid("the field", field, "one that can be set")),
        }?)
    })
}

#[pyfunction]
pub fn set_teams(world: &World, ids: &[u8], team: i32) -> Result<()> {
    world.change(|world| Ok(world.set_teams(&unit_ids(ids)?, team_of(team)?)?))
}

#[pyfunction]
pub fn set_weapons(world: &World, ids: &[u8], weapon: i32) -> Result<()> {
    world.change(|world| {
        let weapon = listed("the weapon", &weapon_ids(world), weapon)?;
        Ok(world.set_weapons(&unit_ids(ids)?, weapon)?)
    })
}

#[pyfunction]
pub fn set_stance(world: &World, ids: &[u8], stance: &Bound<'_, PyAny>) -> Result<()> {
    let stance = parse("the stance", stance)?;
    world.change(|world| Ok(world.set_stance(&unit_ids(ids)?, stance)?))
}

#[pyfunction]
pub fn set_controllers(world: &World, ids: &[u8], controller: Option<&str>) -> Result<()> {
    world.change(|world| {
        let controller = controller.map(|name| world.controller(name)).transpose()?;
        Ok(world.set_controllers(&unit_ids(ids)?, controller)?)
    })
}

#[pyfunction]
pub fn attack(world: &World, ids: &[u8], target: u64) -> Result<()> {
    world.change(|world| Ok(world.attack_all(&unit_ids(ids)?, UnitId::from_bits(target))?))
}

#[pyfunction]
pub fn order(
    world: &World,
    ids: &[u8],
    name: String,
    points: Vec<[f32; 2]>,
    unit: u64,
    amount: Option<f32>,
    text: Option<String>,
) -> Result<()> {
    let mut order = Order::named(name).points(points.into_iter().map(Vec2::from));
    (order.unit, order.amount) = (UnitId::from_bits(unit), amount);
    let order = with(order, text, Order::text);
    world.change(|world| Ok(world.order_all(&unit_ids(ids)?, &order)?))
}

#[pyfunction]
pub fn units_within<'py>(
    py: Python<'py>,
    world: &World,
    centre: [f32; 2],
    range: f32,
) -> Result<Array<'py>> {
    let mut ids = Vec::new();
    world.read(|world| Ok(world.units_within(centre.into(), range, &mut ids)?))?;
    id_rows(py, &ids)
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
});

#[pyfunction]
pub fn units<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    let mut units = Vec::new();
    let weapons = world.read(|world| {
        world.read_units(&mut units);
        Ok(weapon_ids(world))
    })?;
    let index_of = |weapon| weapons.binary_search(&weapon).ok();
    let rows = units.iter().map(|unit| UnitRow {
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
        weapon: unit.weapon.and_then(index_of).map_or(-1, |index| index as i32),
        footing: Name(unit.footing.name()),
        controller: Name(match unit.controller {
            Some(ControllerId::PLAYER) => "player",
            Some(ControllerId::AI) => "ai",
            Some(ControllerId::REMOTE) => "remote",
            Some(ControllerId::SCRIPTED) => "scripted",
            _ => "",
        }),
        gait: Name(unit.gait.name()),
        tier: unit.tier,
        asleep: unit.asleep,
        carried: unit.carried,
    });
    output(py, rows)
}

row!(UnitPoseRow { id: u64, tag: u64, position: Vec3, yaw: f32, turret: f32 });

#[pyfunction]
pub fn unit_poses<'py>(py: Python<'py>, world: &World, fraction: f32) -> Result<Array<'py>> {
    let mut poses = Vec::new();
    world.lock()?.simulation.world().read_unit_poses(fraction, &mut poses);
    let rows = poses.iter().map(|pose| UnitPoseRow {
        id: pose.id.to_bits(),
        tag: pose.tag,
        position: pose.position,
        yaw: pose.yaw,
        turret: pose.turrets[0],
    });
    output(py, rows)
}
