//! Reading solids, platforms, vines and triggers. They are changed through `World.apply`.

use enfilade::{Form, TriggerId, Vec3};
use pyo3::prelude::*;

use crate::error::{Result, invalid};
use crate::record::{Array, Layout, Name, Row, output, row};
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("solid", SolidRow::LAYOUT),
    ("platform", PlatformRow::LAYOUT),
    ("platform_pose", PlatformPoseRow::LAYOUT),
];

row!(SolidRow {
    id: u64,
    tag: u64,
    form: Name,
    centre: Vec3,
    end: Vec3,
    radius: f32,
    size: Vec3,
    yaw: f32,
    pitch: f32,
    roll: f32,
    surface: Name,
    blocks: bool,
});

#[pyfunction]
pub fn solids<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    let mut solids = Vec::new();
    world.lock()?.host.world().read_solids(&mut solids);
    let rows = solids.iter().map(|(id, solid)| {
        let rest = SolidRow {
            id: id.to_bits(),
            tag: solid.tag,
            form: Name(""),
            centre: Vec3::NAN,
            end: Vec3::NAN,
            radius: f32::NAN,
            size: Vec3::NAN,
            yaw: f32::NAN,
            pitch: f32::NAN,
            roll: f32::NAN,
            surface: Name(solid.surface.name()),
            blocks: solid.blocks,
        };
        match solid.form {
            Form::Box { centre, size, yaw, pitch, roll, .. } => {
                SolidRow { form: Name("box"), centre, size, yaw, pitch, roll, ..rest }
            }
            Form::Sphere { centre, radius, .. } => {
                SolidRow { form: Name("sphere"), centre, radius, ..rest }
            }
            Form::Capsule { ends: [centre, end], radius, .. } => {
                SolidRow { form: Name("capsule"), centre, end, radius, ..rest }
            }
            _ => rest,
        }
    });
    output(py, rows)
}

row!(PlatformRow {
    id: u64,
    tag: u64,
    position: Vec3,
    velocity: Vec3,
    distance: f32,
    active: bool,
    frozen: bool,
    available: bool,
});

#[pyfunction]
pub fn platforms<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    let platforms = world.read(|world| {
        let mut poses = Vec::new();
        world.read_platform_poses(1.0, &mut poses);
        Ok(Vec::from_iter(poses.iter().filter_map(|&(id, _)| Some((id, world.platform(id)?)))))
    })?;
    let rows = platforms.iter().map(|(id, it)| PlatformRow {
        id: id.to_bits(),
        tag: it.tag,
        position: it.position,
        velocity: it.velocity,
        distance: it.distance,
        active: it.active,
        frozen: it.frozen,
        available: it.available,
    });
    output(py, rows)
}

row!(PlatformPoseRow { id: u64, position: Vec3, forward: Vec3, up: Vec3, size: Vec3 });

#[pyfunction]
pub fn platform_poses<'py>(py: Python<'py>, world: &World, fraction: f32) -> Result<Array<'py>> {
    world.read(|world| {
        let mut poses = Vec::new();
        world.read_platform_poses(fraction, &mut poses);
        let rows = poses.iter().map(|&(id, pose)| PlatformPoseRow {
            id: id.to_bits(),
            position: pose.position,
            forward: pose.forward,
            up: pose.up,
            size: world.platform_definition(id).map_or(Vec3::NAN, |it| it.size),
        });
        output(py, rows)
    })
}

#[pyfunction]
pub fn vines(world: &World) -> Result<Vec<(u64, Vec<[f32; 3]>)>> {
    let list = |points: &[Vec3]| points.iter().map(Vec3::to_array).collect();
    world.read(|world| Ok(world.vines().map(|(id, points)| (id.to_bits(), list(points))).collect()))
}

#[pyfunction]
pub fn trigger(world: &World, name: &str) -> Result<u64> {
    world.read(|world| Ok(world.trigger(name)?.to_bits()))
}

#[pyfunction]
pub fn is_occupied(world: &World, trigger: u64) -> Result<bool> {
    let id = TriggerId::from_bits(trigger)
        .ok_or_else(|| invalid("a trigger's id", 0, "one that the world gave"))?;
    world.read(|world| Ok(world.is_occupied(id)?))
}
