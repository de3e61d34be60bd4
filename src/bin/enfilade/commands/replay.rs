//! `enfilade replay`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;

use crate::options::SimulationOptions;
use crate::output::{self, print, print_json};
use crate::records::RecordOptions;
use crate::runner::RunOptions;
use crate::subject::TimedPlayback;
use crate::{messages, stored};

/// Play a replay, and verify its hashes
#[derive(Args)]
pub struct Replay {
    /// What `run --record` or a game wrote
    file: PathBuf,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    records: RecordOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Replay {
    pub fn run(self) -> Result<()> {
        let outputs = self.records.outputs().into_iter().chain(self.run.output());
        output::check(std::slice::from_ref(&self.file), outputs)?;
        let replay =
            stored::blame(&self.file, enfilade::Replay::from_bytes(&stored::read(&self.file)?))?;
        let last_tick = replay.last_tick();
        ensure!(
            self.run.ticks.is_none_or(|ticks| ticks <= last_tick),
            "--ticks is past the replay's end, at tick {last_tick}"
        );
        if !replay.is_verifiable() {
            messages::warn("it was recorded under earlier rules, so its hashes are not checked");
        }
        let builder = self.simulation.builder().event_mask(self.records.event_mask());
        let playback =
            stored::blame(&self.file, replay.play(builder.headless(self.records.is_headless())))?;
        self.simulation.check_seed(playback.world())?;

        let mut playback = TimedPlayback { playback, stepping: Duration::ZERO };
        let summary = self.run.run(&mut playback, || self.records.open(&self.file, None))?;
        if self.simulation.json {
            return print_json(&summary);
        }
        print(format_args!("{}: {summary}", self.file.display()))
    }
}
