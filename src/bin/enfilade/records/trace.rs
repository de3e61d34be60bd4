//! The rows of `--trace`.

use std::borrow::Cow;

use anyhow::Result;
use enfilade::{Footing, MissileStatus, PlatformId, PlatformPose, UnitStatus, Vec3, angle_of};
use serde::Serialize;

use super::table::Table;
use crate::names::Names;
use crate::subject::Subject;

#[derive(Default, Serialize)]
pub struct TraceRow<'a> {
    tick: u64,
    kind: &'static str,
    id: String,
    mover: Option<Cow<'a, str>>,
    phase: Option<u8>,
    x: f32,
    y: f32,
    z: f32,
    vx: f32,
    vy: f32,
    vz: f32,
    group: Option<Cow<'a, str>>,
    radius: Option<f32>,
    facing: Option<f32>,
    footing: Option<&'static str>,
    asleep: Option<bool>,
    tier: Option<u8>,
    platform: Option<String>,
    team: Option<u8>,
    health: Option<f32>,
}

/// Buffers that last from tick to tick.
#[derive(Default)]
pub struct TraceScratch {
    platforms: Vec<(PlatformId, PlatformPose)>,
    units: Vec<UnitStatus>,
    missiles: Vec<MissileStatus>,
}

pub(super) fn write(
    subject: &dyn Subject,
    names: &Names<'_>,
    TraceScratch { platforms, units, missiles }: &mut TraceScratch,
    table: &mut Table,
) -> Result<()> {
    let (tick, world) = (subject.tick(), subject.world());
    let row = |kind, id, [x, y, z]: [f32; 3], [vx, vy, vz]: [f32; 3]| TraceRow {
        tick,
        kind,
        id,
        x,
        y,
        z,
        vx,
        vy,
        vz,
        ..TraceRow::default()
    };
    world.read_platform_poses(1.0, platforms);
    for &(id, pose) in &*platforms {
        // The pose's own position shakes.
        let Some(status) = world.platform(id) else { continue };
        table.write(&TraceRow {
            group: names.platform_set(id).map(|name| table.text(name)),
            facing: Some(angle_of(pose.forward.truncate())),
            ..row("platform", id.to_string(), status.position.into(), status.velocity.into())
        })?;
    }
    world.read_units(units);
    for unit in units {
        table.write(&TraceRow {
            group: names.group(unit.id).map(|name| table.text(name)),
            radius: Some(unit.radius),
            facing: Some(unit.facing),
            footing: Some(unit.footing.name()),
            asleep: Some(unit.asleep),
            platform: unit.platform.map(|id| id.to_string()),
            tier: unit.controller.map(|_| unit.tier),
            team: unit.team,
            health: unit.health,
            ..row("unit", unit.id.to_string(), unit.position.into(), velocity_of(unit).into())
        })?;
    }
    world.read_missiles(missiles);
    for &MissileStatus { id, mover, phase, position, velocity, team, .. } in &*missiles {
        table.write(&TraceRow {
            mover: names.mover(mover).map(|name| table.text(name)),
            phase: Some(phase),
            team,
            ..row("missile", id.to_string(), position.into(), velocity.into())
        })?;
    }
    Ok(())
}

/// A body that only slides has a velocity at the tick's end. Its mean over a tick in which it bounced
/// would understate its speed.
fn velocity_of(unit: &UnitStatus) -> Vec3 {
    let slides =
        unit.footing == Footing::Ice && unit.controller.is_none() && unit.platform.is_none();
    if slides { unit.slide.extend(unit.velocity.z) } else { unit.velocity }
}
