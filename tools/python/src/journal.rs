//! The events of every tick of the latest `step`.
//!
//! They are kept as the library gives them, which costs one copy into memory that is used again.
//! Rows are made only for a caller who asks.

use enfilade::{
    ColumnValue, Columns, Damage, Event, MissileId, PlatformId, Simulation, TriggerId, UnitEvent,
    Vec2, Vec3, VineId,
};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::Result;
use crate::record::{Array, Field, Name, struck_fields, target_fields, unit_bits, write_next};

#[derive(Default)]
pub struct Journal {
    pub events: Log<Event>,
    pub damage: Log<Damage>,
    pub unit_events: Log<UnitEvent>,
}

impl Journal {
    pub fn clear(&mut self) {
        self.events.clear();
        self.damage.clear();
        self.unit_events.clear();
    }

    /// Runs one tick, and adds what happened in it.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<()> {
        let tick = simulation.tick() + 1;
        self.events.add(tick, simulation.step()?);
        self.damage.add(tick, simulation.world().damage());
        self.unit_events.add(tick, simulation.world().unit_events());
        Ok(())
    }
}

pub struct Log<T> {
    items: Vec<T>,
    /// Each tick that had any, and how many.
    ticks: Vec<(u64, usize)>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ticks: Vec::new() }
    }
}

impl<T: Clone + Columns> Log<T> {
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

    pub fn rows<'py>(&self, py: Python<'py>) -> Result<Array<'py>> {
        let ticks = self.ticks.iter().flat_map(|&(tick, n)| std::iter::repeat_n(tick, n));
        let size = self.items.len() * EventLayout::of::<T>().size;
        Ok(PyByteArray::new_with(py, size, |mut bytes| {
            for (tick, item) in ticks.zip(&self.items) {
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
