//! The files that a run writes: those of `--events` and `--trace`, which grow by rows as it goes on,
//! and the page, the save and the replay at its end.

mod events;
mod stage;
mod table;
mod trace;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use enfilade::{EventMask, Mover, MoverId, PlatformId, UnitId, VineId, World};

use self::events::EventRow;
pub use self::table::for_spreadsheet;
use self::table::{Destination, Table};
use self::trace::{Readings, TraceRow};
use crate::output::{Kind, Output, OutputFile};
use crate::subject::Subject;
use crate::viewer::{Backstory, Recorder, ViewerOptions};

#[derive(Args, Default)]
pub struct RecordOptions {
    /// Write every event of missiles, units and the stage, as .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = Destination::parse)]
    events: Option<Destination>,
    /// Write where every platform, unit and missile is after each tick, as .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = Destination::parse)]
    trace: Option<Destination>,
    /// Save the state after the last tick, for `run --resume` and `diff`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    viewer: ViewerOptions,
}

impl RecordOptions {
    pub fn event_mask(&self) -> EventMask {
        if self.events.is_some() { EventMask::ALL } else { EventMask::default() }
    }

    pub fn outputs(&self) -> Vec<Output> {
        let events = self.events.as_ref().map(|table| table.output("--events"));
        let trace = self.trace.as_ref().map(|table| table.output("--trace"));
        let save = self.save.as_ref().map(|path| Output::new("--save", path, Kind::Save));
        [events, trace, self.viewer.output(), save].into_iter().flatten().collect()
    }

    /// `name` is for the page's title.
    pub fn open(&self, name: &Path, replay: Option<&Path>) -> Result<Records> {
        Ok(Records {
            events: self.events.as_ref().map(Table::create::<EventRow>).transpose()?,
            trace: self.trace.as_ref().map(Table::create::<TraceRow>).transpose()?,
            page: self.viewer.open(&name.file_name().unwrap_or_default().to_string_lossy())?,
            save: self.save.as_deref().map(OutputFile::create).transpose()?,
            replay: replay.map(OutputFile::create).transpose()?,
            ..Records::default()
        })
    }
}

#[derive(Default)]
pub struct Records {
    events: Option<Table>,
    trace: Option<Table>,
    page: Option<Recorder>,
    save: Option<OutputFile>,
    replay: Option<OutputFile>,
    readings: Readings,
    /// The index of each unit's group.
    groups: HashMap<UnitId, usize>,
}

impl Records {
    /// Takes note of the world before the first tick.
    pub fn write_start(&mut self, subject: &dyn Subject) {
        if let Some(page) = &mut self.page {
            page.record(subject.world(), subject.tick(), &Names::new(subject, &mut self.groups));
        }
    }

    /// Adds the rows of the tick that has just been run.
    pub fn write_tick(&mut self, subject: &dyn Subject) -> Result<()> {
        if self.events.is_none() && self.trace.is_none() && self.page.is_none() {
            return Ok(());
        }
        let names = Names::new(subject, &mut self.groups);
        if let Some(page) = &mut self.page {
            page.record(subject.world(), subject.tick(), &names);
        }
        if let Some(table) = &mut self.events {
            events::write(subject, &names, table)?;
        }
        if let Some(table) = &mut self.trace {
            trace::write(subject, &names, &mut self.readings, table)?;
        }
        Ok(())
    }

    pub fn commit(self, subject: &dyn Subject) -> Result<()> {
        if let Some(file) = self.save {
            file.commit_with(&subject.save()?)?;
        }
        if let Some((file, simulation)) = self.replay.zip(subject.simulation()) {
            file.commit_with(&simulation.replay()?.to_bytes())?;
        }
        self.page.map_or(Ok(()), Recorder::commit)?;
        [self.events, self.trace].into_iter().flatten().try_for_each(Table::commit)
    }
}

/// What the scenario calls things.
struct Names<'a> {
    subject: &'a dyn Subject,
    groups: &'a HashMap<UnitId, usize>,
    group_names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    /// Brings `groups` up to date.
    fn new(subject: &'a dyn Subject, groups: &'a mut HashMap<UnitId, usize>) -> Self {
        if groups.len() > 2 * subject.world().unit_count() {
            // It is mostly of units that are gone. The lines below fill it again.
            groups.clear();
        }
        // A group grows at its end, so most ticks need one look-up for each.
        for (index, (_, members)) in subject.groups().enumerate() {
            for &unit in members.iter().rev() {
                if groups.insert(unit, index).is_some() {
                    break;
                }
            }
        }
        let group_names: Vec<_> = subject.groups().map(|(name, _)| name).collect();
        groups.extend(subject.fallen().filter_map(|(group, unit)| {
            Some((unit, group_names.iter().position(|&name| name == group)?))
        }));
        Self { subject, groups, group_names }
    }

    fn mover(&self, mover: MoverId) -> Option<&'a str> {
        self.subject.world().movers().get(mover).map(Mover::name)
    }

    fn group(&self, unit: UnitId) -> Option<&'a str> {
        self.groups.get(&unit).map(|&index| self.group_names[index])
    }
}

impl Backstory for Names<'_> {
    fn group(&self, unit: UnitId) -> Option<&str> {
        Names::group(self, unit)
    }

    fn launcher(&self, tag: u64) -> Option<&str> {
        self.subject.launcher_name(tag)
    }

    fn platform_set(&self, platform: PlatformId) -> Option<&str> {
        self.subject.platform_name(platform)
    }

    fn vine_set(&self, vine: VineId) -> Option<&str> {
        self.subject.vine_name(vine)
    }

    fn stages(&self, _: &World) -> Vec<(&'static str, Duration)> {
        self.subject.stages()
    }
}
