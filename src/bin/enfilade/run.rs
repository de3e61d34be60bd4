//! `enfilade run`, and `enfilade` alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use enfilade::Scenario;

use crate::options::SimulationOptions;
use crate::output::{print, print_json};
use crate::records::RecordOptions;
use crate::runner::{self, RunOptions};

pub const DEFAULT_SCENE: &str = "missile-storm";

const WHAT_NEXT: &str = "
Try next (from a checkout, write `cargo run --release --` for `enfilade`):
  enfilade stress --missiles 1000000           how many missiles this machine can hold
  enfilade run crowd                           20,000 pawns; or ice-rink, 10,000 colliding discs
  enfilade run patrol                          scripted guards among walls; or platforms, or vines
  enfilade fly --all --catalog MoverData.xml   fly each mover of your own catalog
  enfilade new > scene.toml                    a scenario to change, for `enfilade run scene.toml`
  enfilade --help                              every command
";

/// Run a scenario
#[derive(Args, Default)]
pub struct Run {
    /// A TOML file, or the name of a built-in scene: missile-storm, ice-rink, crowd, platforms,
    /// patrol or vines
    scenario: PathBuf,
    /// Multiply the counts and the area, keeping the density
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Override a key by its dotted path, as in launchers.flak.keep=100
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    records: RecordOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let mut scenario = open(&self.scenario)?.scale(self.scale.unwrap_or(1.0))?;
        for (key, value) in &self.set {
            scenario = scenario.set(key, value)?;
        }
        let settings = self.simulation.settings().event_mask(self.records.event_mask());
        let mut simulation = runner::start(&scenario, &settings)?;
        let summary = self.run.run(&mut simulation, || self.records.open())?;
        if self.simulation.json {
            return print_json(&summary);
        }
        print(format_args!("{}: {summary}", self.scenario.display()))
    }
}

pub fn default_scene() -> Result<()> {
    Run { scenario: DEFAULT_SCENE.into(), ..Run::default() }.run()?;
    print(WHAT_NEXT)
}

/// The name of a built-in scene, if the argument is a bare word and no such file is there.
fn scene_name(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|name| !name.contains(['.', '/', '\\']) && !argument.is_file())
}

fn open(argument: &Path) -> enfilade::Result<Scenario> {
    scene_name(argument).map_or_else(|| Scenario::load(argument), Scenario::builtin)
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.into(), value.into()))
}
