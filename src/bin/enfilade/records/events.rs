//! The rows of `--events`: the library's [`Columns`] of every kind of event, in one flat table.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::Result;
use enfilade::{
    ColumnValue, Columns, Damage, Event, PlatformEvent, StageEvent, Struck, Target, TriggerEvent,
    UnitEvent, Vec3, VineEvent,
};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::table::Table;
use crate::names::Names;
use crate::subject::Subject;

/// The headings whose positions readers may rely on. Any other column of the library follows them.
const FIXED_ORDER: &str = "tick fraction event missile mover launcher phase from_unit target x y z \
    seconds kind unit group number from_footing to_footing target_platform id name target_missile \
    outcome struck amount fatal";

static HEADINGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    headings(
        &[
            UnitEvent::COLUMNS,
            Event::COLUMNS,
            Damage::COLUMNS,
            PlatformEvent::COLUMNS,
            VineEvent::COLUMNS,
            TriggerEvent::COLUMNS,
        ]
        .concat(),
    )
});

fn headings(columns: &[(&'static str, ColumnValue)]) -> Vec<String> {
    let mut headings: Vec<_> = FIXED_ORDER.split(' ').map(String::from).collect();
    for &(column, empty) in columns {
        flatten(column, empty, &Names::default(), &mut |stem, suffix, _| {
            let heading = [stem, suffix].concat();
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        });
    }
    headings
}

#[derive(Clone, serde::Serialize)]
#[serde(untagged)]
enum Cell<'a> {
    Flag(bool),
    Integer(u64),
    Float(f32),
    Id(String),
    Text(Cow<'a, str>),
}

fn id(id: impl ToString) -> Cell<'static> {
    Cell::Id(id.to_string())
}

fn text(text: Option<&str>) -> Option<Cell<'_>> {
    text.map(|text| Cell::Text(text.into()))
}

/// Takes a cell under a heading that is given in two parts, so that no row has to join them.
type Put<'a, 'b> = dyn FnMut(&str, &str, Option<Cell<'a>>) + 'b;

/// Turns one of the library's columns into cells: one for each axis of a vector, and beside an id
/// the scenario's name for it.
fn flatten<'a>(column: &str, value: ColumnValue, names: &Names<'a>, put: &mut Put<'a, '_>) {
    let mut axes = |stem, suffixes: &[&str], vector: Option<Vec3>| {
        for (axis, suffix) in suffixes.iter().enumerate() {
            put(stem, suffix, vector.map(|vector| Cell::Float(vector[axis])));
        }
    };
    match (column, value) {
        // A scenario's tags are its own bookkeeping.
        ("push", _) | (_, ColumnValue::Tag(_)) => {}
        ("position", ColumnValue::Vec3(point)) => axes("", &["x", "y", "z"], point),
        (_, ColumnValue::Vec3(vector)) => axes(column, &["_x", "_y", "_z"], vector),
        (_, ColumnValue::Vec2(vector)) => {
            axes(column, &["_x", "_y"], vector.map(|it| it.extend(0.0)))
        }
        ("kind", ColumnValue::Name(name)) => put("event", "", text(name)),
        (_, ColumnValue::Name(name)) => put(column, "", text(name)),
        ("direct", ColumnValue::Flag(direct)) => {
            put("event", "", text(direct.map(|direct| if direct { "direct" } else { "splash" })));
        }
        (_, ColumnValue::Flag(flag)) => put(column, "", flag.map(Cell::Flag)),
        (_, ColumnValue::Byte(number)) => put(column, "", number.map(u64::from).map(Cell::Integer)),
        (_, ColumnValue::Integer(number)) => {
            put(column, "", number.map(u64::from).map(Cell::Integer))
        }
        (_, ColumnValue::Float(number)) => put(column, "", number.map(Cell::Float)),
        (_, ColumnValue::Mover(mover)) => {
            put(column, "", text(mover.and_then(|it| names.mover(it))))
        }
        (_, ColumnValue::Missile(missile)) => put(column, "", missile.map(id)),
        ("launcher", ColumnValue::Unit(unit)) => put("from_unit", "", unit.map(id)),
        ("target_unit", ColumnValue::Unit(unit)) => put("target", "", unit.map(id)),
        ("unit", ColumnValue::Unit(unit)) => {
            put("unit", "", unit.map(id));
            put("group", "", text(unit.and_then(|unit| names.group(unit))));
        }
        (_, ColumnValue::Unit(unit)) => put(column, "", unit.map(id)),
        (_, ColumnValue::Platform(platform)) => {
            put("id", "", platform.map(id));
            put("name", "", text(platform.and_then(|platform| names.platform_set(platform))));
        }
        (_, ColumnValue::Vine(vine)) => {
            put("id", "", vine.map(id));
            put("name", "", text(vine.and_then(|vine| names.vine_set(vine))));
        }
        (_, ColumnValue::Trigger(trigger)) => {
            put("id", "", trigger.map(id));
            put("name", "", text(trigger.and_then(|trigger| names.trigger(trigger))));
        }
        (_, ColumnValue::Target(target)) => {
            put(column, "", target.and_then(Target::unit).map(id));
            put(column, "_platform", target.and_then(Target::platform).map(id));
            put(column, "_missile", target.and_then(Target::missile).map(id));
        }
        (_, ColumnValue::Struck(struck)) => {
            put(column, "", text(struck.map(Struck::name)));
            match struck {
                Some(Struck::Solid(solid)) => put("id", "", Some(id(solid))),
                Some(Struck::Platform(it)) => {
                    flatten("platform", ColumnValue::Platform(Some(it)), names, put)
                }
                Some(Struck::Unit(it) | Struck::Barrier(it)) => {
                    flatten("unit", ColumnValue::Unit(Some(it)), names, put)
                }
                _ => {}
            }
        }
    }
}

/// A cell for each heading.
pub struct EventRow<'a>(Vec<Option<Cell<'a>>>);

impl Default for EventRow<'_> {
    fn default() -> Self {
        Self(vec![None; HEADINGS.len()])
    }
}

impl Serialize for EventRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("EventRow", self.0.len())?;
        for (heading, cell) in HEADINGS.iter().zip(&self.0) {
            row.serialize_field(heading, cell)?;
        }
        row.end()
    }
}

impl<'a> EventRow<'a> {
    fn put(&mut self, stem: &str, suffix: &str, cell: Option<Cell<'a>>, table: &Table) {
        let Some(mut cell) = cell else { return };
        if let Cell::Text(Cow::Borrowed(name)) = cell {
            cell = Cell::Text(table.text(name));
        }
        let is_it = |heading: &String| {
            heading.len() == stem.len() + suffix.len() && heading.strip_prefix(stem) == Some(suffix)
        };
        self.0[HEADINGS.iter().position(is_it).expect("`headings` has seen every column")] =
            Some(cell);
    }
}

/// What a row has beside its event's own columns.
enum Extra {
    None,
    /// The name of the launcher that a missile's tag stands for.
    Launcher(u64),
    /// A position for an event that may have none.
    Position(Option<Vec3>),
}

/// Units come first, then missiles, then damage, then the scenery.
pub(super) fn write(subject: &dyn Subject, names: &Names<'_>, table: &mut Table) -> Result<()> {
    let (tick, world, mut row) = (subject.tick(), subject.world(), EventRow::default());
    let mut write = |kind, columns: &mut dyn Iterator<Item = (&str, ColumnValue)>, extra| {
        row.0.fill(None);
        let put = &mut |stem: &str, suffix: &str, cell| row.put(stem, suffix, cell, table);
        put("tick", "", Some(Cell::Integer(tick)));
        put("kind", "", text(Some(kind)));
        match extra {
            Extra::None => {}
            Extra::Launcher(tag) => put("launcher", "", text(names.launcher(tag))),
            Extra::Position(point) => flatten("position", ColumnValue::Vec3(point), names, put),
        }
        columns.for_each(|(column, value)| flatten(column, value, names, put));
        table.write(&row)
    };
    for event in world.unit_events() {
        write("unit", &mut event.columns(), Extra::None)?;
    }
    for event in world.events() {
        write("missile", &mut event.columns(), Extra::Launcher(event.tag))?;
    }
    for damage in world.damage() {
        write("damage", &mut damage.columns(), Extra::Launcher(damage.tag))?;
    }
    for event in subject.stage_events() {
        match event {
            StageEvent::Platform(event) => write("platform", &mut event.columns(), Extra::None)?,
            StageEvent::Vine(event) => {
                let tip = world.vine_points(event.vine).and_then(<[_]>::last).copied();
                write("vine", &mut event.columns(), Extra::Position(tip))?;
            }
            StageEvent::Trigger(event) => {
                let position = event.by.and_then(|unit| world.position(unit));
                write("trigger", &mut event.columns(), Extra::Position(position))?;
            }
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_column_of_the_library_follows_the_fixed_ones() {
        let columns = [
            ("armour", ColumnValue::Float(None)),
            ("seconds", ColumnValue::Float(None)),
            ("normal", ColumnValue::Vec3(None)),
        ];
        assert_eq!(
            headings(&columns)[26..],
            ["fatal", "armour", "normal_x", "normal_y", "normal_z"]
        );
    }
}
