//! The files that a run writes: those of `--events` and `--trace`, which grow by rows as it goes on,
//! and the page, the save and the replay at its end.

mod events;
mod table;
mod trace;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use enfilade::EventMask;

use self::events::EventRow;
pub use self::table::for_spreadsheet;
use self::table::{Destination, Table};
use self::trace::{TraceRow, TraceScratch};
use crate::names::{GroupIndex, Names};
use crate::output::{Kind, Output, OutputFile};
use crate::subject::Subject;
use crate::viewer::{Recorder, ViewerOptions};

#[derive(Args, Default)]
pub struct RecordOptions {
    /// Write every event of missiles, units and scenery, as .csv or .jsonl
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

    /// Whether nothing is drawn, now or from a save.
    pub fn is_headless(&self) -> bool {
        self.viewer.output().is_none() && self.save.is_none()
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
    trace_scratch: TraceScratch,
    groups: GroupIndex,
}

impl Records {
    pub fn has_replay(&self) -> bool {
        self.replay.is_some()
    }

    /// Records the world before the first tick.
    pub fn write_start(&mut self, subject: &dyn Subject) {
        if let Some(page) = &mut self.page {
            let names = Names::new(subject.world(), subject.simulation(), &mut self.groups);
            page.record(subject.world(), subject.tick(), &names, subject.stages());
        }
    }

    /// Adds the rows of the tick that has just been run.
    pub fn write_tick(&mut self, subject: &dyn Subject) -> Result<()> {
        if self.events.is_none() && self.trace.is_none() && self.page.is_none() {
            return Ok(());
        }
        let names = Names::new(subject.world(), subject.simulation(), &mut self.groups);
        if let Some(page) = &mut self.page {
            page.record(subject.world(), subject.tick(), &names, subject.stages());
        }
        if let Some(table) = &mut self.events {
            events::write(subject, &names, table)?;
        }
        if let Some(table) = &mut self.trace {
            trace::write(subject, &names, &mut self.trace_scratch, table)?;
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
