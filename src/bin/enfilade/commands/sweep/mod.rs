//! `enfilade sweep`.

mod inputs;
mod journal;
mod rows;
mod shard;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::{EventMask, RunSettings, Scenario};
use serde_json::json;
use twox_hash::XxHash64;

use self::inputs::Inputs;
use self::journal::Journal;
use self::rows::Row;
use self::shard::Shard;
use super::run;
use crate::options::SimulationOptions;
use crate::output::{self, Kind, Output, OutputFile, csv_path, print, print_json};
use crate::overrides::Overrides;
use crate::{parallel, runner};

/// Run a scenario for every combination of some values, and write a row of CSV for each run
#[derive(Args)]
pub struct Sweep {
    /// A TOML file, or the name of a built-in scene
    scenario: PathBuf,
    /// How many runs each combination gets. Their seeds are hashed from --seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seeds: usize,
    /// Do only every Nth run, from the Ith on. I counts from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", value_parser = Shard::parse)]
    shard: Shard,
    /// Write the table here. A sweep that was interrupted then goes on where it stopped
    #[arg(short, long, value_name = "FILE.csv", value_parser = csv_path)]
    output: Option<PathBuf>,
    /// The tick that each run stops at [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Multiply the counts and the area, keeping the density
    #[arg(long, value_name = "K", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let threads = self.simulation.thread_count()?;
        let scenario = self.scenario()?.with_catalogs_read();
        let (sweep, start) = self.plan(&scenario)?;
        let wanted: Vec<_> = self.shard.runs(sweep.runs()).collect();
        // Runs that differ only in their seeds read the same files.
        let combinations = wanted.chunk_by(|one, other| one / self.seeds == other / self.seeds);
        let files = combinations
            .map(|runs| (runs[0] / self.seeds, self.files_of(&scenario, &sweep, runs[0])));
        let files = BTreeMap::from_iter(files);
        let mut inputs = Inputs::read(files.values().flatten().cloned().collect());
        self.check_outputs(&inputs)?;

        let mut hasher = XxHash64::default();
        (start, inputs.digests(), &self.overrides.vary, self.seeds, self.shard).hash(&mut hasher);
        let (output, fingerprint) = (self.output.as_deref(), hasher.finish());
        let (mut journal, mut rows) = match output {
            Some(path) => {
                Journal::open(path, fingerprint).map(|(file, rows)| (Some(file), rows))?
            }
            None => (None, BTreeMap::new()),
        };

        let left: Vec<_> = wanted.iter().copied().filter(|run| !rows.contains_key(run)).collect();
        let bar =
            runner::progress_bar(wanted.len() as u64, "runs").with_position(rows.len() as u64);
        let work = |run, is_wanted: &dyn Fn() -> bool| sweep.run(run, is_wanted);
        let outcome = parallel::spread(&left, threads, work, |run, row| {
            let row = Row::of(&row);
            inputs.check_unchanged(&files[&(run / self.seeds)])?;
            journal.iter_mut().try_for_each(|journal| journal.add(run, &row))?;
            rows.insert(run, row);
            bar.inc(1);
            Ok(())
        });
        drop(bar);

        let is_whole = rows.len() == wanted.len();
        let table = rows::table(&self.overrides.vary, &sweep, &rows);
        match (output, journal) {
            (Some(path), Some(journal)) if is_whole => {
                OutputFile::create(path)?
                    .commit_with(rows::csv(&self.overrides.vary, &table)?.as_bytes())?;
                journal.remove()?;
            }
            (None, _) if !self.simulation.json => print(rows::csv(&self.overrides.vary, &table)?)?,
            _ => {}
        }
        outcome?;
        if self.simulation.json {
            print_json(&json!({ "runs": wanted.len(), "interrupted": !is_whole, "rows": table }))?;
        }
        let advice = if output.is_some() { "; the same command goes on from there" } else { "" };
        ensure!(is_whole, "interrupted after {} of {} runs{advice}", rows.len(), wanted.len());
        Ok(())
    }

    fn check_outputs(&self, inputs: &Inputs) -> Result<()> {
        let Some(table) = &self.output else { return Ok(()) };
        let inputs: Vec<_> = inputs.paths().chain(run::file_of(&self.scenario)).collect();
        let journal = Output::new("the journal", &Journal::path_beside(table), Kind::Journal);
        output::check(&inputs, [Output::new("--output", table, Kind::Csv), journal])
    }

    /// The files that a run reads. Values that do not go together name none, and fail that run.
    fn files_of(&self, scenario: &Scenario, sweep: &enfilade::Sweep, run: usize) -> Vec<PathBuf> {
        self.varied(scenario, sweep, run).and_then(|varied| varied.files()).unwrap_or_default()
    }

    fn varied(
        &self,
        scenario: &Scenario,
        sweep: &enfilade::Sweep,
        run: usize,
    ) -> enfilade::Result<Scenario> {
        let mut values = self.overrides.vary.iter().zip(sweep.values(run));
        values.try_fold(scenario.clone(), |scenario, (key, value)| scenario.set(&key.key, value))
    }

    /// The scenario, with what all runs override.
    fn scenario(&self) -> Result<Scenario> {
        let ticks = self.ticks.map(|ticks| ("ticks".to_owned(), ticks.to_string()));
        let set = self.overrides.set.iter().cloned().chain(ticks).collect();
        let overrides = Overrides { set, vary: self.overrides.vary.clone() };
        overrides.apply(run::open(&self.scenario)?.scale(self.scale)?)
    }

    /// The checked sweep, and a save of its first run's start. That holds the scenario's text, its
    /// overrides, the seed and the version of the rules.
    fn plan(&self, scenario: &Scenario) -> Result<(enfilade::Sweep, Vec<u8>)> {
        let sweep_from = |root_seed| {
            let sweep = enfilade::Sweep::new(scenario.clone(), root_seed).seeds(self.seeds);
            let sweep = sweep.simd(self.simulation.simd);
            self.overrides
                .vary
                .iter()
                .fold(sweep, |sweep, varied| sweep.vary(&varied.key, &varied.values))
        };
        sweep_from(0).check()?;

        let first = self.varied(scenario, &sweep_from(0), 0)?;
        let settings = self.simulation.seed.into_iter().fold(RunSettings::new(), RunSettings::seed);
        let start = runner::start(&first, &settings.event_mask(EventMask::NONE))?;
        Ok((sweep_from(start.world().seed()), start.save()?))
    }
}
