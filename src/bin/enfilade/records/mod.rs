//! The files of `--events` and `--trace`, which grow by rows as a run goes on.

mod events;
mod stage;
mod table;
mod trace;

use std::collections::HashMap;

use anyhow::{Result, bail};
use clap::Args;
use enfilade::{EventMask, Mover, MoverId, Simulation, UnitId};

use self::events::EventRow;
use self::table::{Destination, Table};
use self::trace::{Readings, TraceRow};

#[derive(Args, Default)]
pub struct RecordOptions {
    /// Write every event of missiles, units and the stage, as .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = Destination::parse)]
    events: Option<Destination>,
    /// Write where every platform, unit and missile is after each tick, as .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = Destination::parse)]
    trace: Option<Destination>,
}

impl RecordOptions {
    pub fn event_mask(&self) -> EventMask {
        if self.events.is_some() { EventMask::ALL } else { EventMask::default() }
    }

    pub fn open(&self) -> Result<Records> {
        if let Some((events, trace)) = self.events.as_ref().zip(self.trace.as_ref())
            && std::path::absolute(&events.path)? == std::path::absolute(&trace.path)?
        {
            bail!("--events and --trace both name {}", events.path.display());
        }
        Ok(Records {
            events: self.events.as_ref().map(Table::create::<EventRow>).transpose()?,
            trace: self.trace.as_ref().map(Table::create::<TraceRow>).transpose()?,
            ..Records::default()
        })
    }
}

#[derive(Default)]
pub struct Records {
    events: Option<Table>,
    trace: Option<Table>,
    readings: Readings,
    /// The index of each unit's group.
    groups: HashMap<UnitId, usize>,
}

impl Records {
    /// Adds the rows of the tick that has just been run.
    pub fn write_tick(&mut self, simulation: &Simulation) -> Result<()> {
        if self.events.is_none() && self.trace.is_none() {
            return Ok(());
        }
        // A group grows at its end, so most ticks need one look-up for each.
        for (index, (_, members)) in simulation.groups().enumerate() {
            for &unit in members.iter().rev() {
                if self.groups.insert(unit, index).is_some() {
                    break;
                }
            }
        }
        let group_names = simulation.groups().map(|(name, _)| name).collect();
        let names = Names { simulation, groups: &self.groups, group_names };
        if let Some(table) = &mut self.events {
            events::write(simulation, &names, table)?;
        }
        if let Some(table) = &mut self.trace {
            trace::write(simulation, &names, &mut self.readings, table)?;
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        [self.events, self.trace].into_iter().flatten().try_for_each(Table::commit)
    }
}

/// What the scenario calls things.
struct Names<'a> {
    simulation: &'a Simulation,
    groups: &'a HashMap<UnitId, usize>,
    group_names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn mover(&self, mover: MoverId) -> Option<&'a str> {
        self.simulation.world().movers().get(mover).map(Mover::name)
    }

    fn group(&self, unit: UnitId) -> Option<&'a str> {
        self.groups.get(&unit).map(|&index| self.group_names[index])
    }
}
