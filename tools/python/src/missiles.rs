//! Launching, steering and reading missiles, and what they are fired with.

use enfilade::{Attachments, Error, Launch, MissileId, Target, UnitId, Vec3};
use pyo3::prelude::*;

use crate::error::{Result, invalid, parse};
use crate::record::{
    Array, Id, Layout, Name, Row, given_vector, input, listed, missile_id, output, platform_id,
    row, target_fields, team_of, unit_bits, unit_id,
};
use crate::settings::with;
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("launch", LaunchRow::LAYOUT),
    ("retarget", RetargetRow::LAYOUT),
    ("missile", MissileRow::LAYOUT),
    ("pose", PoseRow::LAYOUT),
];

#[pyfunction]
pub fn movers(world: &World) -> Result<Vec<String>> {
    world.read(|world| Ok(world.movers().iter().map(|(_, mover)| mover.name().into()).collect()))
}

#[pyfunction]
pub fn mover(world: &World, name: &str) -> Result<usize> {
    world.read(|world| Ok(world.mover(name)?.index()))
}

#[pyfunction]
pub fn add_munition(world: &World, munition: &Bound<'_, PyAny>) -> Result<usize> {
    let munition = parse("the munition", munition)?;
    world.change(|world| Ok(world.add_munition(munition).map(|_| world.munitions().len() - 1)?))
}

#[pyfunction]
pub fn add_weapon(world: &World, weapon: &Bound<'_, PyAny>) -> Result<usize> {
    let weapon = parse("the weapon", weapon)?;
    world.change(|world| Ok(world.add_weapon(weapon).map(|_| world.weapons().len() - 1)?))
}

/// Python says by name which one of a row's targets was given.
fn target(given: &str, point: Vec3, unit: u64, missile: u64, platform: u64) -> Result<Target> {
    Ok(match given {
        "at_unit" => unit_id(unit)?.into(),
        "at_missile" => missile_id(missile)?.into(),
        "at_platform" => platform_id(platform)?.into(),
        _ => point.into(),
    })
}

row!(LaunchRow {
    mover: i32,
    start: Vec3,
    at_point: Vec3,
    at_unit: u64,
    at_missile: u64,
    forward: Vec3,
    has_forward: bool,
    impact_range: f32,
    launcher: u64,
    key: u64,
    has_key: bool,
    tag: u64,
    attack: u32,
    salvo_index: u32,
    munition: i32,
    damage: f32,
    team: i32,
    cargo: u64,
    at_platform: u64,
    launch_offset: Vec3,
    launch_forward: Vec3,
    impact_offset: Vec3,
    impact_forward: Vec3,
});

#[pyfunction]
pub fn launch<'py>(py: Python<'py>, world: &World, rows: &[u8], at: &str) -> Result<Array<'py>> {
    let mut ids = Vec::new();
    world.change(|world| {
        let movers: Vec<_> = world.movers().iter().map(|(id, _)| id).collect();
        let munitions: Vec<_> = world.munitions().map(|(id, _)| id).collect();
        let launches = input(rows, |row: LaunchRow| {
            let mover = listed("the mover", &movers, row.mover)?
                .ok_or_else(|| invalid("the mover", "none", "a name or an index"))?;
            let target = target(at, row.at_point, row.at_unit, row.at_missile, row.at_platform)?;
            let mut it = Launch::new(mover, row.start, target).impact_range(row.impact_range);
            it = with(it, row.has_forward.then_some(row.forward), Launch::forward);
            it = with(it, row.has_key.then_some(row.key), Launch::key);
            it = with(it, UnitId::from_bits(row.launcher), Launch::launcher);
            it = with(it, UnitId::from_bits(row.cargo), Launch::cargo);
            it = with(it, listed("the munition", &munitions, row.munition)?, Launch::munition);
            it = with(it, team_of(row.team)?, Launch::team);
            let mut points = Attachments::new();
            points = with(points, given_vector(row.launch_offset), Attachments::launch_offset);
            points = with(points, given_vector(row.launch_forward), Attachments::launch_forward);
            points = with(points, given_vector(row.impact_offset), Attachments::impact_offset);
            points = with(points, given_vector(row.impact_forward), Attachments::impact_forward);
            it = with(it, (points != Attachments::new()).then_some(points), Launch::attachments);
            Ok(it.tag(row.tag).attack(row.attack, row.salvo_index).damage(row.damage))
        })?;
        Ok(world.launch_all(&launches, &mut ids)?)
    })?;
    output(py, ids.into_iter().map(MissileId::to_bits).map(|id| Id { id }))
}

row!(RetargetRow {
    missiles: u64,
    at_point: Vec3,
    at_unit: u64,
    at_missile: u64,
    at_platform: u64
});

#[pyfunction]
pub fn retarget(world: &World, rows: &[u8], at: &str) -> Result<()> {
    let changes = input(rows, |row: RetargetRow| {
        Ok((
            missile_id(row.missiles)?,
            target(at, row.at_point, row.at_unit, row.at_missile, row.at_platform)?,
        ))
    })?;
    world.change(|world| Ok(world.retarget_all(&changes)?))
}

#[pyfunction]
pub fn remove_missiles(world: &World, ids: &[u8]) -> Result<()> {
    let missiles = input(ids, |Id { id }| missile_id(id))?;
    world.change(|world| Ok(world.remove_missiles(&missiles)?))
}

row!(MissileRow {
    id: u64,
    tag: u64,
    launcher: u64,
    target_kind: Name,
    target: u64,
    target_point: Vec3,
    mover: u32,
    team: i32,
    driver: Name,
    blend: f32,
    position: Vec3,
    core_position: Vec3,
    velocity: Vec3,
    forward: Vec3,
    up: Vec3,
    flown: f32,
    seconds: f32,
    phase: u8,
    returning: bool,
});

#[pyfunction]
pub fn missiles<'py>(py: Python<'py>, world: &World, ids: Option<&[u8]>) -> Result<Array<'py>> {
    let missiles = world.read(|world| {
        let Some(ids) = ids else {
            let mut all = Vec::new();
            world.read_missiles(&mut all);
            return Ok(all);
        };
        input(ids, |Id { id }| {
            let id = missile_id(id)?;
            Ok(world.missile(id).ok_or(Error::NoSuchMissile(id))?)
        })
    })?;
    let rows = missiles.iter().map(|missile| {
        let (target_kind, target, target_point) = target_fields(missile.target);
        MissileRow {
            id: missile.id.to_bits(),
            tag: missile.tag,
            launcher: unit_bits(missile.launcher),
            target_kind,
            target,
            target_point,
            mover: missile.mover.index() as u32,
            team: missile.team.map_or(-1, i32::from),
            driver: Name(missile.driver.name()),
            blend: missile.blend.unwrap_or(f32::NAN),
            position: missile.position,
            core_position: missile.core_position,
            velocity: missile.velocity,
            forward: missile.forward,
            up: missile.up,
            flown: missile.flown,
            seconds: missile.seconds,
            phase: missile.phase,
            returning: missile.returning,
        }
    });
    output(py, rows)
}

row!(PoseRow { id: u64, tag: u64, mover: u32, position: Vec3, forward: Vec3, up: Vec3 });

#[pyfunction]
pub fn missile_poses<'py>(py: Python<'py>, world: &World, fraction: f32) -> Result<Array<'py>> {
    let mut poses = Vec::new();
    world.lock()?.host.world().read_missile_poses(fraction, &mut poses);
    let rows = poses.iter().map(|pose| PoseRow {
        id: pose.id.to_bits(),
        tag: pose.tag,
        mover: pose.mover.index() as u32,
        position: pose.position,
        forward: pose.forward,
        up: pose.up,
    });
    output(py, rows)
}
