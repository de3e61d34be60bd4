//! The events of every tick of the latest `step`.
//!
//! They are kept as the library gives them, which costs one copy into memory that is used again.
//! Rows are made only for a caller who asks.

use enfilade::{Damage, Event, EventKind, UnitEvent, UnitEventKind, Vec2, Vec3};
use pyo3::prelude::*;

use crate::engine::Engine;
use crate::error::Result;
use crate::record::{Array, Name, Row, output, row, target_fields, unit_bits};
use crate::traces::struck_fields;
use crate::world::World;

#[derive(Default)]
pub struct Journal {
    events: Log<Event>,
    damage: Log<Damage>,
    unit_events: Log<UnitEvent>,
}

impl Journal {
    pub fn clear(&mut self) {
        self.events.clear();
        self.damage.clear();
        self.unit_events.clear();
    }

    /// Runs one tick, and adds what happened in it.
    pub fn step(&mut self, engine: &mut Engine) -> Result<()> {
        let tick = engine.tick() + 1;
        self.events.add(tick, engine.step()?);
        self.damage.add(tick, engine.world().damage());
        self.unit_events.add(tick, engine.world().unit_events());
        Ok(())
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

    fn rows<'py, R: Row>(&self, py: Python<'py>, row: fn(u64, &T) -> R) -> Result<Array<'py>> {
        let mut ticks = self.ticks.iter().flat_map(|&(tick, n)| std::iter::repeat_n(tick, n));
        output(py, self.items.iter().map(|item| row(ticks.next().expect("each has a tick"), item)))
    }
}

row!(EventRow {
    tick: u64,
    kind: Name,
    missile: u64,
    mover: u32,
    phase: u8,
    launcher: u64,
    target_kind: Name,
    target: u64,
    target_point: Vec3,
    struck_kind: Name,
    struck: u64,
    tag: u64,
    launcher_tag: u64,
    target_tag: u64,
    position: Vec3,
    fraction: f32,
    seconds: f32,
    outcome: Name,
});

#[pyfunction]
pub fn events<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    world.lock()?.journal.events.rows(py, |tick, event| {
        let (target_kind, target, target_point) = target_fields(event.target);
        let (struck_kind, struck) = struck_fields(event.struck);
        let outcome = match event.kind {
            EventKind::Ended(outcome) | EventKind::TurnedBack(outcome) => outcome.name(),
            _ => "",
        };
        EventRow {
            tick,
            kind: Name(event.kind.name()),
            missile: event.missile.to_bits(),
            mover: event.mover.index() as u32,
            phase: event.phase,
            launcher: unit_bits(event.launcher),
            target_kind,
            target,
            target_point,
            struck_kind,
            struck,
            tag: event.tag,
            launcher_tag: event.launcher_tag,
            target_tag: event.target_tag,
            position: event.position,
            fraction: event.fraction,
            seconds: event.seconds,
            outcome: Name(outcome),
        }
    })
}

row!(DamageRow {
    tick: u64,
    unit: u64,
    unit_tag: u64,
    missile: u64,
    tag: u64,
    launcher: u64,
    launcher_tag: u64,
    amount: f32,
    push: Vec2,
    position: Vec3,
    fraction: f32,
    direct: bool,
    fatal: bool,
});

#[pyfunction]
pub fn damage<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    world.lock()?.journal.damage.rows(py, |tick, damage| DamageRow {
        tick,
        unit: damage.unit.to_bits(),
        unit_tag: damage.unit_tag,
        missile: damage.missile.to_bits(),
        tag: damage.tag,
        launcher: unit_bits(damage.launcher),
        launcher_tag: damage.launcher_tag,
        amount: damage.amount,
        push: damage.push,
        position: damage.position,
        fraction: damage.fraction,
        direct: damage.direct,
        fatal: damage.fatal,
    })
}

row!(UnitEventRow {
    tick: u64,
    kind: Name,
    unit: u64,
    tag: u64,
    position: Vec3,
    number: u32,
    from_footing: Name,
    to_footing: Name,
});

#[pyfunction]
pub fn unit_events<'py>(py: Python<'py>, world: &World) -> Result<Array<'py>> {
    use UnitEventKind::{Custom, Footing, ScriptLooped, Waypoint};
    world.lock()?.journal.unit_events.rows(py, |tick, event| {
        let (number, from, to) = match event.kind {
            Waypoint(number) | ScriptLooped(number) | Custom(number) => (number, "", ""),
            Footing { from, to, .. } => (0, from.name(), to.name()),
            _ => (0, "", ""),
        };
        UnitEventRow {
            tick,
            kind: Name(event.kind.name()),
            unit: event.unit.to_bits(),
            tag: event.tag,
            position: event.position,
            number,
            from_footing: Name(from),
            to_footing: Name(to),
        }
    })
}
