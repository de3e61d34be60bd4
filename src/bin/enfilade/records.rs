//! The files of `--events` and `--trace`, which grow by rows as a run goes on.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use enfilade::{EventMask, MissileStatus, Mover, MoverId, Simulation, UnitId, UnitStatus};
use serde::Serialize;

use crate::output::OutputFile;

#[derive(Args, Default)]
pub struct RecordOptions {
    /// Write every launch, phase change and ending, as .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = Destination::parse)]
    events: Option<Destination>,
    /// Write where every unit and missile is after each tick, as .csv or .jsonl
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

#[derive(Clone)]
struct Destination {
    path: PathBuf,
    is_csv: bool,
}

impl Destination {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("csv") => Ok(Self { path: text.into(), is_csv: true }),
            Some("jsonl" | "ndjson") => Ok(Self { path: text.into(), is_csv: false }),
            _ => Err("expected a name that ends in .csv or .jsonl"),
        }
    }
}

#[derive(Default, Serialize)]
struct EventRow<'a> {
    tick: u64,
    fraction: f32,
    event: &'static str,
    missile: String,
    mover: Cow<'a, str>,
    launcher: Cow<'a, str>,
    phase: u8,
    from_unit: Option<String>,
    target: Option<String>,
    x: f32,
    y: f32,
    z: f32,
    seconds: f32,
}

#[derive(Default, Serialize)]
struct TraceRow<'a> {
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
}

#[derive(Default)]
pub struct Records {
    events: Option<Table>,
    trace: Option<Table>,
    units: Vec<UnitStatus>,
    missiles: Vec<MissileStatus>,
}

impl Records {
    /// Adds the rows of the tick that has just been run.
    pub fn write_tick(&mut self, simulation: &Simulation) -> Result<()> {
        let (tick, world) = (simulation.tick(), simulation.world());
        let name = |mover: MoverId| world.movers().get(mover).map_or("", Mover::name);
        if let Some(table) = &mut self.events {
            for event in world.events() {
                let [x, y, z] = event.position.to_array();
                table.write(&EventRow {
                    tick,
                    fraction: event.fraction,
                    event: event.kind.name(),
                    missile: event.missile.to_string(),
                    mover: table.text(name(event.mover)),
                    launcher: table.text(simulation.launcher_name(event.tag).unwrap_or_default()),
                    phase: event.phase,
                    from_unit: event.launcher.as_ref().map(UnitId::to_string),
                    target: event.target.as_ref().map(UnitId::to_string),
                    x,
                    y,
                    z,
                    seconds: event.seconds,
                })?;
            }
        }
        if let Some(table) = &mut self.trace {
            let row = |kind, id, [x, y, z]: [f32; 3], [vx, vy, vz]: [f32; 3]| TraceRow {
                tick,
                kind,
                id,
                mover: None,
                phase: None,
                x,
                y,
                z,
                vx,
                vy,
                vz,
            };
            world.read_units(&mut self.units);
            for unit in &self.units {
                table.write(&row(
                    "unit",
                    unit.id.to_string(),
                    unit.position.into(),
                    unit.velocity.into(),
                ))?;
            }
            world.read_missiles(&mut self.missiles);
            for &MissileStatus { id, mover, phase, position, velocity, .. } in &self.missiles {
                table.write(&TraceRow {
                    mover: Some(table.text(name(mover))),
                    phase: Some(phase),
                    ..row("missile", id.to_string(), position.into(), velocity.into())
                })?;
            }
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        [self.events, self.trace].into_iter().flatten().try_for_each(Table::commit)
    }
}

enum Table {
    Csv(Box<csv::Writer<OutputFile>>),
    JsonLines(OutputFile),
}

impl Table {
    fn create<Row: Default + Serialize>(destination: &Destination) -> Result<Self> {
        let file = OutputFile::create(&destination.path)?;
        if !destination.is_csv {
            return Ok(Self::JsonLines(file));
        }
        // The writer's own header comes with the first row, and there may be none.
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
        let sample = serde_json::to_value(Row::default())?;
        writer.write_record(sample.as_object().into_iter().flat_map(serde_json::Map::keys))?;
        Ok(Self::Csv(Box::new(writer)))
    }

    /// A user's name for something. In CSV, an apostrophe keeps a spreadsheet from running it.
    fn text<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let is_formula =
            name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
        match self {
            Self::Csv(_) if is_formula => format!("'{name}").into(),
            _ => name.into(),
        }
    }

    fn write(&mut self, row: &impl Serialize) -> Result<()> {
        match self {
            Self::Csv(writer) => writer.serialize(row)?,
            Self::JsonLines(file) => {
                serde_json::to_writer(&mut *file, row)?;
                file.write_all(b"\n")?;
            }
        }
        Ok(())
    }

    fn commit(self) -> Result<()> {
        match self {
            Self::Csv(writer) => writer.into_inner().map_err(|error| error.into_error())?.commit(),
            Self::JsonLines(file) => file.commit(),
        }
    }
}
