//! `enfilade sweep`.

mod arguments;
mod inputs;
mod journal;
mod rows;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use enfilade::{EventMask, RunSettings, Scenario};
use serde_json::json;
use twox_hash::XxHash64;

use self::arguments::{Shard, Varied};
use self::inputs::Inputs;
use self::journal::Journal;
use self::rows::Row;
use super::run;
use crate::messages::BadUsage;
use crate::options::SimulationOptions;
use crate::output::{self, Kind, Output, OutputFile, csv_path, print, print_json};
use crate::{interrupt, runner};

/// Run a scenario for every combination of some values, and write a row of CSV for each run
#[derive(Args)]
pub struct Sweep {
    /// A TOML file, or the name of a built-in scene
    scenario: PathBuf,
    /// The values to try for a key, as in weapons.rifle.range=20,40. The last key changes fastest
    #[arg(long, value_name = "KEY=A,B,C", value_parser = Varied::parse)]
    vary: Vec<Varied>,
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
    /// Override a key in every run
    #[arg(long, value_name = "KEY=VALUE", value_parser = run::key_and_value)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.simulation.threads.unwrap_or_else(cores);
        ensure!((1..=1024).contains(&threads), "--threads is {threads}; expected 1 to 1024");
        let scenario = self.scenario()?;
        let (sweep, start) = self.plan(&scenario)?;
        let wanted: Vec<_> = self.shard.runs(sweep.runs()).collect();
        // Runs that differ only in their seeds read the same files.
        let combinations = wanted.chunk_by(|one, other| one / self.seeds == other / self.seeds);
        let files = combinations.flat_map(|runs| self.files_of(&scenario, &sweep, runs[0]));
        let mut inputs = Inputs::read(BTreeSet::from_iter(files));
        self.check_outputs(&inputs)?;

        let mut hasher = XxHash64::default();
        (start, inputs.digests(), &self.vary, self.seeds, self.shard).hash(&mut hasher);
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
        let outcome = Self::spread(&sweep, &left, threads, |run, row| {
            inputs.check_unchanged(&self.files_of(&scenario, &sweep, run))?;
            journal.iter_mut().try_for_each(|journal| journal.add(run, &row))?;
            rows.insert(run, row);
            bar.inc(1);
            Ok(())
        });
        drop(bar);

        let is_whole = rows.len() == wanted.len();
        let table = rows::table(&self.vary, &sweep, &rows);
        match (output, journal) {
            (Some(path), Some(journal)) if is_whole => {
                OutputFile::create(path)?.commit_with(rows::csv(&self.vary, &table)?.as_bytes())?;
                journal.remove()?;
            }
            (None, _) if !self.simulation.json => print(rows::csv(&self.vary, &table)?)?,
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
        let mut values = self.vary.iter().zip(sweep.values(run));
        values.try_fold(scenario.clone(), |scenario, (key, value)| scenario.set(&key.key, value))
    }

    /// The scenario, with what all runs override.
    fn scenario(&self) -> Result<Scenario> {
        let mut scenario = run::open(&self.scenario)?.scale(self.scale)?;
        let ticks = self.ticks.map(|ticks| ("ticks".to_owned(), ticks.to_string()));
        for (key, value) in self.set.iter().chain(&ticks) {
            let is_varied = self.vary.iter().any(|varied| varied.key == *key);
            ensure!(!is_varied, BadUsage("a key that is varied cannot also be set"));
            scenario = scenario.set(key, value)?;
        }
        Ok(scenario)
    }

    /// The checked sweep, and a save of its first run's start. That holds the scenario's text, its
    /// overrides, the seed and the version of the rules.
    fn plan(&self, scenario: &Scenario) -> Result<(enfilade::Sweep, Vec<u8>)> {
        let sweep_from = |root_seed| {
            let sweep = enfilade::Sweep::new(scenario.clone(), root_seed).seeds(self.seeds);
            let sweep = sweep.simd(self.simulation.simd);
            self.vary.iter().fold(sweep, |sweep, varied| sweep.vary(&varied.key, &varied.values))
        };
        sweep_from(0).check()?;

        let first = self.varied(scenario, &sweep_from(0), 0)?;
        let settings = self.simulation.seed.into_iter().fold(RunSettings::new(), RunSettings::seed);
        let start = runner::start(&first, &settings.event_mask(EventMask::NONE))?;
        Ok((sweep_from(start.world().seed()), start.save()?))
    }

    /// Does runs side by side until they are done, one fails, or a signal comes.
    fn spread(
        sweep: &enfilade::Sweep,
        runs: &[usize],
        threads: usize,
        mut keep: impl FnMut(usize, Row) -> Result<()>,
    ) -> Result<()> {
        interrupt::listen()?;
        let (next, has_failed) = (&AtomicUsize::new(0), &AtomicBool::new(false));
        let is_wanted = || !has_failed.load(Relaxed) && !interrupt::is_requested();
        let (sender, results) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(runs.len())) {
                scope.spawn(move || {
                    while let Some(&run) =
                        runs.get(next.fetch_add(1, Relaxed)).filter(|_| is_wanted())
                    {
                        _ = sender.send((run, sweep.run(run, is_wanted)));
                    }
                });
            }
            // Runs that finish after a failure are still worth keeping.
            let mut outcome = Ok(());
            for (run, result) in results {
                let row = result.with_context(|| format!("run {run} failed"));
                let kept = row.and_then(|row| row.map_or(Ok(()), |row| keep(run, Row::of(&row))));
                has_failed.fetch_or(kept.is_err(), Relaxed);
                outcome = outcome.and(kept);
            }
            outcome
        })
    }
}
