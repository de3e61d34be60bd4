//! The flags of a command that does many runs of one scenario.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use enfilade::{EventMask, RunSettings, Scenario};

use super::inputs::Inputs;
use super::journal::Journal;
use crate::options::SimulationOptions;
use crate::output::{self, Kind, Output, csv_path};
use crate::overrides::Overrides;
use crate::{runner, scenes};

#[derive(Args)]
pub struct StudyOptions {
    /// A TOML file, or the name of a built-in scene
    scenario: PathBuf,
    /// How many runs each combination of values gets. Their seeds are hashed from --seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seeds: usize,
    /// Write the table here. After an interruption, the same command then goes on where it stopped
    #[arg(short, long, value_name = "FILE.csv", value_parser = csv_path)]
    pub output: Option<PathBuf>,
    /// The tick that each run stops at [default: the scenario's]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Multiply the counts and the area, keeping the density
    #[arg(long, value_name = "K", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
}

impl StudyOptions {
    /// The scenario, with what all runs override.
    pub fn scenario(&self, overrides: &Overrides) -> Result<Scenario> {
        let ticks = self.ticks.map(|ticks| ("ticks".to_owned(), ticks.to_string()));
        let set = overrides.set.iter().cloned().chain(ticks).collect();
        let overrides = Overrides { set, vary: overrides.vary.clone() };
        Ok(overrides.apply(scenes::open(&self.scenario)?.scale(self.scale)?)?.with_catalogs_read())
    }

    pub fn check_outputs(&self, inputs: &Inputs, other: Option<Output>) -> Result<()> {
        let inputs: Vec<_> = inputs.paths().chain(scenes::file_of(&self.scenario)).collect();
        let table = self.output.iter().flat_map(|table| {
            let journal = Output::new("the journal", &Journal::path_beside(table), Kind::Journal);
            [Output::new("--output", table, Kind::Csv), journal]
        });
        output::check(&inputs, table.chain(other))
    }

    /// The root seed, and a save of a run's start. That holds the scenario's text, its overrides, the seed and the
    /// version of the rules.
    pub fn first_start(first: &Scenario, simulation: &SimulationOptions) -> Result<(u64, Vec<u8>)> {
        let settings = simulation.seed.into_iter().fold(RunSettings::new(), RunSettings::seed);
        let start = runner::start(first, &settings.event_mask(EventMask::NONE))?;
        Ok((start.world().seed(), start.save()?))
    }

    /// What to add to the message of an interruption.
    pub fn advice(&self) -> &'static str {
        if self.output.is_some() { "; the same command goes on from there" } else { "" }
    }
}
