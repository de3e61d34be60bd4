//! `enfilade sweep`.

mod shard;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::Scenario;
use serde_json::json;
use twox_hash::XxHash64;

use self::shard::Shard;
use crate::options::SimulationOptions;
use crate::output::{OutputFile, print, print_json};
use crate::overrides::Overrides;
use crate::study::rows::{self, Row};
use crate::study::{Inputs, Journal, StudyOptions};
use crate::{parallel, runner};

/// Run a scenario for every combination of some values, and write a row of CSV for each run
#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    study: StudyOptions,
    #[command(flatten)]
    overrides: Overrides,
    /// Do only every Nth run, from the Ith on. I counts from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", value_parser = Shard::parse)]
    shard: Shard,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let (threads, seeds, vary) =
            (self.simulation.thread_count()?, self.study.seeds, &self.overrides.vary);
        let scenario = self.study.scenario(&self.overrides)?;
        let (sweep, start) = self.plan(&scenario)?;
        let wanted: Vec<_> = self.shard.runs(sweep.runs()).collect();
        // Runs that differ only in their seeds read the same files. Values that do not go together name none.
        let files_of =
            |run| self.varied(&scenario, &sweep, run).and_then(|it| it.files()).unwrap_or_default();
        let combinations = wanted.chunk_by(|one, other| one / seeds == other / seeds);
        let files =
            BTreeMap::from_iter(combinations.map(|runs| (runs[0] / seeds, files_of(runs[0]))));
        let mut inputs = Inputs::read(files.values().flatten().cloned().collect());
        self.study.check_outputs(&inputs, None)?;

        let mut hasher = XxHash64::default();
        (start, inputs.digests(), vary, seeds, self.shard).hash(&mut hasher);
        let output = self.study.output.as_deref();
        let (mut journal, mut rows) =
            output.map(|path| Journal::open(path, hasher.finish())).transpose()?.unzip();
        let rows = rows.get_or_insert_default();

        let left: Vec<_> = wanted.iter().copied().filter(|run| !rows.contains_key(run)).collect();
        let bar =
            runner::progress_bar(wanted.len() as u64, "runs").with_position(rows.len() as u64);
        let work = |run, is_wanted: &dyn Fn() -> bool| sweep.run(run, is_wanted);
        let outcome = parallel::spread(&left, threads, work, |run, row| {
            let row = Row::of(&row);
            inputs.check_unchanged(&files[&(run / seeds)])?;
            journal.iter_mut().try_for_each(|journal| journal.add(run, &row))?;
            rows.insert(run, row);
            bar.inc(1);
            Ok(())
        });
        drop(bar);

        let (is_whole, keys) =
            (rows.len() == wanted.len(), Vec::from_iter(vary.iter().map(|it| &*it.key)));
        let table = Vec::from_iter(
            rows.iter().map(|(&run, row)| row.record(run, &keys, &sweep.values(run))),
        );
        match (output, journal) {
            (Some(path), Some(journal)) if is_whole => {
                OutputFile::create(path)?.commit_with(rows::csv(&keys, &table)?.as_bytes())?;
                journal.remove()?;
            }
            (None, _) if !self.simulation.json => print(rows::csv(&keys, &table)?)?,
            _ => {}
        }
        outcome?;
        if self.simulation.json {
            print_json(&json!({ "runs": wanted.len(), "interrupted": !is_whole, "rows": table }))?;
        }
        ensure!(
            is_whole,
            "interrupted after {} of {} runs{}",
            rows.len(),
            wanted.len(),
            self.study.advice()
        );
        Ok(())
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

    /// The checked sweep, and a save of its first run's start.
    fn plan(&self, scenario: &Scenario) -> Result<(enfilade::Sweep, Vec<u8>)> {
        let sweep_from = |root_seed| {
            let sweep = enfilade::Sweep::new(scenario.clone(), root_seed).seeds(self.study.seeds);
            let sweep = sweep.simd(self.simulation.simd);
            self.overrides
                .vary
                .iter()
                .fold(sweep, |sweep, varied| sweep.vary(&varied.key, &varied.values))
        };
        sweep_from(0).check()?;
        let first = self.varied(scenario, &sweep_from(0), 0)?;
        let (seed, start) = StudyOptions::first_start(&first, &self.simulation)?;
        Ok((sweep_from(seed), start))
    }
}
