//! The rows of `--events`.

use std::borrow::Cow;

use anyhow::Result;
use enfilade::{PlatformId, UnitEventKind, UnitId, Vec3};
use serde::Serialize;

use super::stage::Happening;
use super::{Names, Table};
use crate::subject::Subject;

#[derive(Default, Serialize)]
pub struct EventRow<'a> {
    tick: u64,
    fraction: Option<f32>,
    event: &'static str,
    missile: Option<String>,
    mover: Option<Cow<'a, str>>,
    launcher: Option<Cow<'a, str>>,
    phase: Option<u8>,
    from_unit: Option<String>,
    target: Option<String>,
    x: Option<f32>,
    y: Option<f32>,
    z: Option<f32>,
    seconds: Option<f32>,
    kind: &'static str,
    unit: Option<String>,
    group: Option<Cow<'a, str>>,
    number: Option<u32>,
    from_footing: Option<&'static str>,
    to_footing: Option<&'static str>,
    target_platform: Option<String>,
    id: Option<String>,
    name: Option<Cow<'a, str>>,
}

/// Units come first, then missiles, then the stage.
pub(super) fn write(subject: &dyn Subject, names: &Names<'_>, table: &mut Table) -> Result<()> {
    let (tick, world) = (subject.tick(), subject.world());
    let row = |kind, event, position: Option<Vec3>| EventRow {
        tick,
        kind,
        event,
        x: position.map(|at| at.x),
        y: position.map(|at| at.y),
        z: position.map(|at| at.z),
        ..EventRow::default()
    };
    for event in world.unit_events() {
        let (number, footings) = match event.kind {
            UnitEventKind::Waypoint(number)
            | UnitEventKind::Custom(number)
            | UnitEventKind::ScriptLooped(number) => (Some(number), None),
            UnitEventKind::Footing { from, to } => (None, Some((from.name(), to.name()))),
            _ => (None, None),
        };
        let (from_footing, to_footing) = footings.unzip();
        table.write(&EventRow {
            unit: Some(event.unit.to_string()),
            group: names.group(event.unit).map(|name| table.text(name)),
            number,
            from_footing,
            to_footing,
            ..row("unit", event.kind.name(), Some(event.position))
        })?;
    }
    for event in world.events() {
        table.write(&EventRow {
            fraction: Some(event.fraction),
            missile: Some(event.missile.to_string()),
            mover: names.mover(event.mover).map(|name| table.text(name)),
            launcher: subject.launcher_name(event.tag).map(|name| table.text(name)),
            phase: Some(event.phase),
            from_unit: event.launcher.as_ref().map(UnitId::to_string),
            target: event.target.unit().as_ref().map(UnitId::to_string),
            target_platform: event.target.platform().as_ref().map(PlatformId::to_string),
            seconds: Some(event.seconds),
            ..row("missile", event.kind.name(), Some(event.position))
        })?;
    }
    for happening in
        subject.stage_events().iter().filter_map(|&event| Happening::of(event, subject))
    {
        let Happening { kind, event, id, name, number, position, fraction, by } = happening;
        table.write(&EventRow {
            fraction,
            unit: by.as_ref().map(UnitId::to_string),
            group: by.and_then(|unit| names.group(unit)).map(|name| table.text(name)),
            number,
            id: Some(id),
            name: name.map(|name| table.text(name)),
            ..row(kind, event, position)
        })?;
    }
    Ok(())
}
