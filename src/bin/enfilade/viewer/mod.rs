//! The page of `--html`: a recording of a world, and a viewer that plays it.
//!
//! Entities go into [`table`]s of tracks, which are cut into chunks of time and strata of ids. A
//! page that outgrows its budget loses whole strata, so an entity is there for all of its life or
//! not at all. The browser's half is in `web`.

mod coding;
mod counts;
mod entities;
mod fog;
mod ground;
mod json;
mod labels;
mod page;
mod sample;
mod table;
mod track;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use enfilade::{Outcome, World};
use serde::Serialize;

use self::counts::{Counts, StageTimes};
use self::entities::Entities;
use self::fog::Fog;
use self::ground::Ground;
use self::table::CHUNK_TICKS;
use crate::messages;
use crate::names::Names;
use crate::output::{Kind, Output, OutputFile};

const DEFAULT_MEGABYTES: u32 = 25;
/// A browser's longest string is a little more than this.
const MOST_MEGABYTES: i64 = 500;
const TITLE_CHARACTERS: usize = 200;
/// Room for the title, and for the keys and the columns' names in the JSON.
const OUTLINE_BYTES: usize = 14_000;

#[derive(Args, Default)]
pub struct ViewerOptions {
    /// Write a page that replays it all in 3D, in any browser and with no network
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    html: Option<PathBuf>,
    /// The page's greatest size. Beyond it, a sample of the entities is recorded [default: 25]
    #[arg(long, value_name = "MB", requires = "html")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_MEGABYTES))]
    html_budget: Option<u32>,
}

fn page_path(text: &str) -> Result<PathBuf, &'static str> {
    Kind::Html.path(text).ok_or("a page's name must end in .html")
}

impl ViewerOptions {
    pub fn path(&self) -> Option<&Path> {
        self.html.as_deref()
    }

    pub fn output(&self) -> Option<Output> {
        self.path().map(|path| Output::new("--html", path, Kind::Html))
    }

    /// Gives a recorder if a page was asked for.
    pub fn open(&self, title: &str) -> Result<Option<Recorder>> {
        let Some(path) = self.path() else { return Ok(None) };
        let budget = self.html_budget.unwrap_or(DEFAULT_MEGABYTES) as usize * 1_000_000;
        Ok(Some(Recorder {
            file: OutputFile::create(path)?,
            page_bytes: page::bytes() + OUTLINE_BYTES,
            recording: Recording {
                title: title.chars().take(TITLE_CHARACTERS).collect(),
                budget,
                chunk_ticks: CHUNK_TICKS,
                outcomes: Outcome::ALL.iter().map(|outcome| outcome.name()).collect(),
                ..Recording::default()
            },
            entities: Entities::new(budget),
        }))
    }
}

/// All that the page is told, but for the tables.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    title: String,
    budget: usize,
    chunk_ticks: u64,
    tick_rate: f32,
    /// What the command calls the first tick. All other ticks here count from it.
    first_tick: u64,
    ticks: u64,
    /// Whether the run went on after the budget was spent.
    cut_short: bool,
    /// The names of all outcomes, in the order that gives each its colour.
    outcomes: Vec<&'static str>,
    ground: Option<Ground>,
    fog: Option<Fog>,
    counts: Counts,
}

/// Reads a world after each tick. It cannot change it.
pub struct Recorder {
    file: OutputFile,
    page_bytes: usize,
    recording: Recording,
    entities: Entities,
}

impl Recorder {
    /// Call this before the first tick and after each, with the number that users know it by. The
    /// world's event mask must include the default one.
    pub fn record(&mut self, world: &World, tick: u64, names: &Names<'_>, stages: StageTimes) {
        let recording = &mut self.recording;
        if recording.cut_short {
            return;
        }
        let is_first = recording.counts.is_empty();
        if is_first {
            (recording.tick_rate, recording.first_tick) = (world.tick_rate(), tick);
            recording.ground = world.terrain().map(|land| Ground::new(land, recording.budget));
            recording.fog = Fog::new(world);
        }
        let tick = if is_first { 0 } else { recording.ticks + 1 };
        let change = recording.ground.as_mut().zip(world.terrain());
        let change = change.and_then(|(ground, terrain)| ground.change(terrain, tick));
        // No sample can thin these, so they must leave room for the entities.
        let unsampled = self.unsampled_bytes() + change.as_ref().map_or(0, ground::Change::bytes);
        let recording = &mut self.recording;
        if !is_first && unsampled > recording.budget / 2 {
            recording.cut_short = true;
            return;
        }
        if let Some((ground, change)) = recording.ground.as_mut().zip(change) {
            ground.push(change);
        }
        recording.fog.iter_mut().for_each(|fog| fog.record(world, tick, recording.budget));
        recording.counts.record(world, stages);
        recording.ticks = tick;
        if tick > 1 && tick % CHUNK_TICKS == 1 {
            self.close_chunk(tick - 1);
        }
        self.entities.record(world, tick, names);
    }

    /// As [`Self::record`], for a world with no scenario.
    pub fn record_bare(&mut self, world: &World) {
        self.record(world, world.tick(), &Names::default(), world.stats().stages().collect());
    }

    pub fn commit(mut self) -> Result<()> {
        self.close_chunk(self.recording.ticks);
        let Recording { cut_short, first_tick, ticks, .. } = self.recording;
        if cut_short {
            let last = first_tick + ticks;
            messages::warn(format_args!("the page ends at tick {last}; raise --html-budget"));
        }
        page::write(&self.recording, &self.entities.tables(), &mut self.file)?;
        self.file.commit()
    }

    fn unsampled_bytes(&self) -> usize {
        let Recording { ground, fog, counts, .. } = &self.recording;
        self.page_bytes
            + ground.as_ref().map_or(0, Ground::bytes)
            + fog.as_ref().map_or(0, Fog::bytes)
            + counts.bytes()
    }

    /// Codes the open tracks, and thins the largest table until all fit, so that a storm of missiles
    /// costs no units.
    fn close_chunk(&mut self, last_tick: u64) {
        let room = self.recording.budget.saturating_sub(self.unsampled_bytes());
        let mut tables = self.entities.tables();
        tables.iter_mut().for_each(|table| table.close_chunk(last_tick));
        while tables.iter().map(|table| table.bytes()).sum::<usize>() > room {
            let largest = tables.iter_mut().max_by_key(|table| table.sampled_bytes());
            let Some(largest) = largest.filter(|table| table.sampled_bytes() > 0) else { return };
            largest.thin();
        }
    }
}
