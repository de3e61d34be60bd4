//! The rows of `--events`.

use std::borrow::Cow;

use anyhow::Result;
use enfilade::{EventKind, MissileId, PlatformId, Struck, UnitEventKind, UnitId, Vec3};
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
    target_missile: Option<String>,
    outcome: Option<&'static str>,
    struck: Option<&'static str>,
    amount: Option<f32>,
    fatal: Option<bool>,
}

/// Units come first, then missiles, then damage, then the stage.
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
        let outcome = match event.kind {
            EventKind::TurnedBack(outcome) | EventKind::Ended(outcome) => Some(outcome.name()),
            _ => None,
        };
        let struck = event.struck.map(|struck| describe(struck, subject, names));
        let Victim { kind, unit, group, id, name } = struck.unwrap_or_default();
        table.write(&EventRow {
            target_missile: event.target.missile().as_ref().map(MissileId::to_string),
            outcome,
            struck: kind,
            unit,
            group: group.map(|name| table.text(name)),
            id,
            name: name.map(|name| table.text(name)),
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
    for blow in world.damage() {
        let event = if blow.direct { "direct" } else { "splash" };
        table.write(&EventRow {
            fraction: Some(blow.fraction),
            missile: Some(blow.missile.to_string()),
            launcher: subject.launcher_name(blow.tag).map(|name| table.text(name)),
            from_unit: blow.launcher.as_ref().map(UnitId::to_string),
            unit: Some(blow.unit.to_string()),
            group: names.group(blow.unit).map(|name| table.text(name)),
            amount: Some(blow.amount),
            fatal: Some(blow.fatal),
            ..row("damage", event, Some(blow.position))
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

/// The columns for what a missile hit or pierced.
#[derive(Default)]
struct Victim<'a> {
    kind: Option<&'static str>,
    unit: Option<String>,
    group: Option<&'a str>,
    id: Option<String>,
    name: Option<&'a str>,
}

fn describe<'a>(struck: Struck, subject: &'a dyn Subject, names: &Names<'a>) -> Victim<'a> {
    let kind = Victim { kind: Some(struck.name()), ..Victim::default() };
    match struck {
        Struck::Solid(id) => Victim { id: Some(id.to_string()), ..kind },
        Struck::Platform(id) => {
            Victim { id: Some(id.to_string()), name: subject.platform_name(id), ..kind }
        }
        Struck::Unit(id) => Victim { unit: Some(id.to_string()), group: names.group(id), ..kind },
        _ => kind,
    }
}
