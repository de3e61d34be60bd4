//! The options that several commands share.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use enfilade::{RunSettings, Simd, World, WorldBuilder};

#[derive(Args, Default)]
#[command(next_help_heading = "Simulation")]
pub struct SimulationOptions {
    /// The seed of all random draws [default: the scenario's, else 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "T")]
    pub threads: Option<usize>,
    /// The instructions to step with. All give the same result
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = back_end())]
    pub simd: Simd,
    /// Print one JSON object in place of the summary
    #[arg(long)]
    pub json: bool,
}

impl SimulationOptions {
    pub fn settings(&self) -> RunSettings {
        let settings = RunSettings::new().simd(self.simd).timing(true);
        let settings = self.seed.into_iter().fold(settings, RunSettings::seed);
        self.threads.into_iter().fold(settings, RunSettings::threads)
    }

    /// For a world that comes from a file, which has its own seed.
    pub fn builder(&self) -> WorldBuilder {
        self.threads
            .into_iter()
            .fold(World::builder().simd(self.simd).timing(true), WorldBuilder::threads)
    }

    /// For a command that does several runs at once.
    pub fn thread_count(&self) -> Result<usize> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.threads.unwrap_or_else(cores);
        ensure!((1..=1024).contains(&threads), "--threads is {threads}; expected 1 to 1024");
        Ok(threads)
    }

    pub fn check_seed(&self, loaded: &World) -> Result<()> {
        let own = loaded.seed();
        ensure!(self.seed.is_none_or(|seed| seed == own), "--seed is not the file's own, {own}");
        Ok(())
    }
}

fn back_end() -> impl TypedValueParser<Value = Simd> {
    PossibleValuesParser::new(Simd::ALL.iter().map(|simd| simd.name())).map(|name| {
        let named = Simd::ALL.iter().copied().find(|simd| simd.name().eq_ignore_ascii_case(&name));
        named.expect("the name is one of the possible values")
    })
}
