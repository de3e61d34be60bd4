//! Controllers, orders, routes, packets and animation.

use enfilade::{Activity, Order, Packet, RouteQuery, Vec2, Vec3};
use pyo3::prelude::*;

use crate::error::{Result, parse};
use crate::record::{Array, Layout, Name, Row, output, row, target_fields, unit_ids};
use crate::world::World;

pub const LAYOUTS: &[(&str, Layout)] =
    &[("animation", AnimationRow::LAYOUT), ("observer", ObserverRow::LAYOUT)];

#[pyfunction]
pub fn set_controllers(world: &World, ids: &[u8], controller: Option<&str>) -> Result<()> {
    world.change(|world| {
        let controller = controller.map(|name| world.controller(name)).transpose()?;
        Ok(world.set_controllers(&unit_ids(ids)?, controller)?)
    })
}

/// With `is_selection` it passes over the units that cannot take it. It gives how many did.
#[pyfunction]
pub fn order(
    world: &World,
    ids: &[u8],
    order: &Bound<'_, PyAny>,
    is_selection: bool,
) -> Result<usize> {
    let (units, order) = (unit_ids(ids)?, parse::<Order>("the order", order)?);
    world.change(|world| {
        Ok(if is_selection {
            world.order_selection(&units, &order)
        } else {
            world.order_all(&units, &order).map(|()| units.len())
        }?)
    })
}

#[pyfunction]
pub fn deliver(world: &World, ids: &[u8], packets: &Bound<'_, PyAny>) -> Result<()> {
    let packets = Vec::from_iter(
        unit_ids(ids)?.into_iter().zip(parse::<Vec<Packet>>("the packets", packets)?),
    );
    world.change(|world| Ok(world.deliver_all(&packets)?))
}

fn query([from, to]: [[f32; 2]; 2], radius: f32, body: &Bound<'_, PyAny>) -> Result<RouteQuery> {
    Ok(RouteQuery::new(from.into(), to.into()).radius(radius).body(parse("the body", body)?))
}

/// A route's points, and whether it arrives.
type Route = (Vec<[f32; 2]>, bool);

#[pyfunction]
pub fn find_route(
    world: &World,
    ends: [[f32; 2]; 2],
    radius: f32,
    body: &Bound<'_, PyAny>,
) -> Result<Option<Route>> {
    let query = query(ends, radius, body)?;
    let route = body.py().detach(|| world.read(|world| Ok(world.find_route(&query)?)))?;
    Ok(route.map(|route| (route.points.iter().map(Vec2::to_array).collect(), route.arrives)))
}

#[pyfunction]
pub fn is_reachable(
    world: &World,
    ends: [[f32; 2]; 2],
    radius: f32,
    body: &Bound<'_, PyAny>,
) -> Result<bool> {
    let query = query(ends, radius, body)?;
    world.read(|world| Ok(world.is_reachable(&query)?))
}

row!(ObserverRow { kind: Name, id: u64, point: Vec3 });

#[pyfunction]
pub fn observers<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    let observers = world.read(|world| Ok(world.observers().to_vec()))?;
    output(
        py,
        observers.into_iter().map(target_fields).map(|(kind, id, point)| ObserverRow {
            kind,
            id,
            point,
        }),
    )
}

#[pyfunction]
pub fn set_agents(world: &World, ids: &[u8], agent: Option<&str>) -> Result<()> {
    world.change(|world| Ok(world.set_agents(&unit_ids(ids)?, agent)?))
}

row!(AnimationRow {
    id: u64,
    activity: Name,
    clip: i32,
    phase: f32,
    channel_clips: [i32; 4],
    channel_phases: [f32; 4],
    channel_alphas: [f32; 4],
    channel_masks: [u32; 4],
});

#[pyfunction]
pub fn animations<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    let mut animations = Vec::new();
    world.lock()?.host.world().read_animations(&mut animations);
    let rows = animations.iter().map(|(pawn, animation)| {
        let channels = [1, 2, 3, 4].map(|channel| animation.channel(channel));
        AnimationRow {
            id: pawn.to_bits(),
            activity: Name(match animation.activity {
                Activity::Idle => "idle",
                Activity::Walk => "walk",
                Activity::Run => "run",
                Activity::Crouch => "crouch",
                Activity::Swim => "swim",
                Activity::Fly => "fly",
                Activity::Jump => "jump",
                Activity::Fall => "fall",
                Activity::Land => "land",
                _ => "",
            }),
            clip: animation.clip.map_or(-1, i32::from),
            phase: animation.phase,
            channel_clips: channels.map(|it| it.map_or(-1, |it| it.clip.into())),
            channel_phases: channels.map(|it| it.map_or(f32::NAN, |it| it.phase)),
            channel_alphas: channels.map(|it| it.map_or(0.0, |it| it.alpha)),
            channel_masks: channels.map(|it| it.map_or(0, |it| it.mask)),
        }
    });
    output(py, rows)
}
