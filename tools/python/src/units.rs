//! Spawning and changing units.

use enfilade::{Unit, UnitId, Vec3, WeaponId};
use pyo3::prelude::*;

use crate::error::{Result, invalid, parse};
use crate::record::{
    Array, Layout, Row, given, id_rows, input, listed, row, team_of, unit_id, unit_ids,
};
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("spawn", SpawnRow::LAYOUT),
    ("position", PositionRow::LAYOUT),
    ("velocity", VelocityRow::LAYOUT),
    ("health", HealthRow::LAYOUT),
];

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
pub fn attack(world: &World, ids: &[u8], target: u64) -> Result<()> {
    world.change(|world| Ok(world.attack_all(&unit_ids(ids)?, UnitId::from_bits(target))?))
}

#[pyfunction]
pub fn arm(world: &World, ids: &[u8], weapons: &Bound<'_, PyAny>) -> Result<()> {
    let weapons: Vec<WeaponId> = parse("the weapons", weapons)?;
    world.change(|world| Ok(world.arm(&unit_ids(ids)?, &weapons)?))
}
