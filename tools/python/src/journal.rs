//! The events of every tick of the latest `step`.
//!
//! They are kept as the library gives them, which costs one copy into memory that is used again.
//! Rows are made only for a caller who asks.

use bindings::Host;
use enfilade::{
    ColumnValue, Columns, Damage, DeferredAction, Event, MissileId, Packet, PlatformEvent,
    PlatformId, StageEvent, Strike, TriggerEvent, TriggerId, UnitEvent, Vec2, Vec3, VineEvent,
    VineId,
};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{Result, invalid};
use crate::record::{
    Array, Field, Layout, Name, Row, output, row, struck_fields, target_fields, unit_bits,
    write_next,
};

pub const LAYOUTS: &[(&str, Layout)] = &[
    ("strike", StrikeRow::LAYOUT),
    ("deferred_action", DeferredActionRow::LAYOUT),
    ("packet", PacketRow::LAYOUT),
];

row!(StrikeRow { tick: u64, unit: u64, weapon: i32, start: Vec3, end: Vec3 });
row!(DeferredActionRow { tick: u64, trigger: u64, key: u32, by: u64, ago: f32 });
row!(PacketRow {
    tick: u64,
    unit: u64,
    tag: u64,
    position: Vec3,
    velocity: Vec3,
    facing: f32,
    gait: Name,
    footing: Name
});

#[derive(Default)]
pub struct Journal {
    events: Log<Event>,
    damage: Log<Damage>,
    unit_events: Log<UnitEvent>,
    platform_events: Log<PlatformEvent>,
    vine_events: Log<VineEvent>,
    trigger_events: Log<TriggerEvent>,
    strikes: Log<Strike>,
    deferred_actions: Log<DeferredAction>,
    packets: Log<Packet>,
}

impl Journal {
    pub fn clear(&mut self) {
        self.events.clear();
        self.damage.clear();
        self.unit_events.clear();
        self.platform_events.clear();
        self.vine_events.clear();
        self.trigger_events.clear();
        self.strikes.clear();
        self.deferred_actions.clear();
        self.packets.clear();
    }

    /// Runs one tick, and adds what happened in it.
    pub fn step(&mut self, host: &mut Host) -> Result<()> {
        let tick = host.tick() + 1;
        self.events.add(tick, host.step()?);
        let world = host.world();
        self.damage.add(tick, world.damage());
        self.unit_events.add(tick, world.unit_events());
        self.strikes.add(tick, world.strikes());
        self.deferred_actions.add(tick, world.deferred_actions());
        self.packets.add(tick, world.packets());
        for event in host.stage_events() {
            match *event {
                StageEvent::Platform(event) => self.platform_events.add(tick, &[event]),
                StageEvent::Vine(event) => self.vine_events.add(tick, &[event]),
                StageEvent::Trigger(event) => self.trigger_events.add(tick, &[event]),
                _ => {}
            }
        }
        Ok(())
    }

    /// Those of one kind, which is named as its layout is.
    pub fn rows<'py>(&self, py: Python<'py>, kind: &str) -> Result<Array<'py>> {
        match kind {
            "event" => self.events.rows(py),
            "damage" => self.damage.rows(py),
            "unit_event" => self.unit_events.rows(py),
            "platform_event" => self.platform_events.rows(py),
            "vine_event" => self.vine_events.rows(py),
            "trigger_event" => self.trigger_events.rows(py),
            "strike" => self.strikes.rows_of(py, |tick, strike| StrikeRow {
                tick,
                unit: strike.unit.to_bits(),
                weapon: strike.weapon.index() as i32,
                start: strike.from,
                end: strike.to,
            }),
            "deferred_action" => {
                self.deferred_actions.rows_of(py, |tick, action| DeferredActionRow {
                    tick,
                    trigger: action.trigger.to_bits(),
                    key: action.key,
                    by: unit_bits(action.by),
                    ago: action.ago.as_secs_f32(),
                })
            }
            "packet" => self.packets.rows_of(py, |_, packet| PacketRow {
                tick: packet.tick,
                unit: packet.unit.to_bits(),
                tag: packet.tag,
                position: packet.position,
                velocity: packet.velocity,
                facing: packet.facing,
                gait: Name(packet.gait.name()),
                footing: Name(packet.footing.name()),
            }),
            _ => Err(invalid("the kind of event", kind, "a known one")),
        }
    }
}

struct Log<T> {
    items: Vec<T>,
    /// Each tick that had any, and how many.
    ticks: Vec<(u64, usize)>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ticks: Vec::new() }
    }
}

impl<T: Clone> Log<T> {
    fn clear(&mut self) {
        // One long step must not hold its memory for ever.
        self.items.shrink_to(4 * self.items.len());
        self.items.clear();
        self.ticks.clear();
    }

    fn add(&mut self, tick: u64, items: &[T]) {
        if !items.is_empty() {
            self.items.extend_from_slice(items);
            self.ticks.push((tick, items.len()));
        }
    }

    fn ticks(&self) -> impl Iterator<Item = u64> {
        self.ticks.iter().flat_map(|&(tick, count)| std::iter::repeat_n(tick, count))
    }

    fn rows_of<'py, R: Row>(
        &self,
        py: Python<'py>,
        row: impl Fn(u64, &T) -> R,
    ) -> Result<Array<'py>> {
        let mut ticks = self.ticks();
        output(py, self.items.iter().map(|item| row(ticks.next().unwrap_or(0), item)))
    }

    fn rows<'py>(&self, py: Python<'py>) -> Result<Array<'py>>
    where
        T: Columns,
    {
        let size = self.items.len() * EventLayout::of::<T>().size;
        Ok(PyByteArray::new_with(py, size, |mut bytes| {
            for (tick, item) in self.ticks().zip(&self.items) {
                put_row(tick, item.columns(), &mut bytes);
            }
            Ok(())
        })?)
    }
}

/// Takes the fields of a row: their bytes, or their names and dtypes.
trait Sink {
    fn put<T: Field>(&mut self, column: &str, suffix: &str, value: T);
}

impl Sink for &mut [u8] {
    fn put<T: Field>(&mut self, _: &str, _: &str, value: T) {
        write_next(value, self);
    }
}

#[derive(Default)]
pub struct EventLayout {
    pub fields: Vec<(String, &'static str)>,
    size: usize,
}

impl EventLayout {
    pub fn of<T: Columns>() -> Self {
        let mut layout = Self::default();
        put_row(0, T::COLUMNS.iter().copied(), &mut layout);
        layout
    }
}

impl Sink for EventLayout {
    fn put<T: Field>(&mut self, column: &str, suffix: &str, _: T) {
        self.fields.push(([column, suffix].concat(), T::DTYPE));
        self.size += T::SIZE;
    }
}

fn put_row(
    tick: u64,
    columns: impl Iterator<Item = (&'static str, ColumnValue)>,
    row: &mut impl Sink,
) {
    row.put("tick", "", tick);
    for (column, value) in columns {
        match value {
            ColumnValue::Flag(flag) => row.put(column, "", flag.unwrap_or(false)),
            ColumnValue::Byte(number) => row.put(column, "", number.unwrap_or(0)),
            ColumnValue::Integer(number) => row.put(column, "", number.unwrap_or(0)),
            ColumnValue::Tag(tag) => row.put(column, "", tag.unwrap_or(0)),
            ColumnValue::Float(number) => row.put(column, "", number.unwrap_or(f32::NAN)),
            ColumnValue::Vec2(vector) => row.put(column, "", vector.unwrap_or(Vec2::NAN)),
            ColumnValue::Vec3(vector) => row.put(column, "", vector.unwrap_or(Vec3::NAN)),
            ColumnValue::Name(name) => row.put(column, "", Name(name.unwrap_or(""))),
            ColumnValue::Mover(id) => row.put(column, "", id.map_or(0, |id| id.index() as u32)),
            ColumnValue::Missile(id) => row.put(column, "", id.map_or(0, MissileId::to_bits)),
            ColumnValue::Unit(id) => row.put(column, "", unit_bits(id)),
            ColumnValue::Platform(id) => row.put(column, "", id.map_or(0, PlatformId::to_bits)),
            ColumnValue::Vine(id) => row.put(column, "", id.map_or(0, VineId::to_bits)),
            ColumnValue::Trigger(id) => row.put(column, "", id.map_or(0, TriggerId::to_bits)),
            ColumnValue::Target(target) => {
                let (kind, id, point) = target.map_or((Name(""), 0, Vec3::NAN), target_fields);
                row.put(column, "_kind", kind);
                row.put(column, "", id);
                row.put(column, "_point", point);
            }
            ColumnValue::Struck(struck) => {
                let (kind, id) = struck_fields(struck);
                row.put(column, "_kind", kind);
                row.put(column, "", id);
            }
        }
    }
}
