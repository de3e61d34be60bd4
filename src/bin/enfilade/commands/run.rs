//! `enfilade run`, and `enfilade` alone.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use enfilade::{Scenario, Simulation};

use crate::messages::BadUsage;
use crate::options::SimulationOptions;
use crate::output::{self, Kind, Output, print, print_json};
use crate::overrides::{Combination, Overrides};
use crate::records::RecordOptions;
use crate::runner::{self, RunOptions};
use crate::summary::Summary;
use crate::{messages, scenes, stored};

pub const DEFAULT_SCENE: &str = "battle";

const WHAT_NEXT: &str = "
Try next (from a checkout, write `cargo run --release --` for `enfilade`):
  enfilade run battle --html battle.html       a page that replays this in 3D, for a browser
  enfilade fight tank:4 rifleman:30            who wins how often; `enfilade units` lists the types
  enfilade stress --missiles 1000000           how many missiles this machine can hold
  enfilade run battle --scale 10               100,000 units and 500,000 missiles
  enfilade run crowd                           20,000 pawns; or ice-rink, 10,000 colliding discs
  enfilade run crossroads                      armies and vehicles that cross through chokes
  enfilade run patrol                          scripted guards among walls; or platforms, or vines
  enfilade fly --all --catalog MoverData.xml   fly each mover of your own catalog
  enfilade new > scene.toml                    a scenario to change, for `enfilade run scene.toml`
  enfilade --help                              every command
";

/// Run a scenario
#[derive(Args, Default)]
pub struct Run {
    /// A TOML file, or the name of a built-in scene: battle, missile-storm, ice-rink, crowd,
    /// crossroads, platforms, patrol or vines
    #[arg(required_unless_present = "resume")]
    scenario: Option<PathBuf>,
    /// Multiply the counts and the area, keeping the density
    #[arg(long, value_name = "K", allow_negative_numbers = true, requires = "scenario")]
    scale: Option<f64>,
    #[command(flatten)]
    overrides: Overrides,
    /// Go on from a save. It holds its scenario, so SCENARIO is only checked against it
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Write a replay, for `enfilade replay` and `diff`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The ticks between the replay's hashes. With 0 it has only the last
    #[arg(long, value_name = "N", default_value_t = 32, requires = "record")]
    hash_every: u32,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    records: RecordOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let (Overrides { set, vary }, name) = (&self.overrides, self.name().display());
        ensure!(
            self.scenario.is_some() || set.len() + vary.len() == 0,
            BadUsage("--set and --vary need a SCENARIO")
        );
        let scenario = self.scenario.as_deref().map(|name| self.scenario_of(name)).transpose()?;
        self.check_outputs(scenario.as_ref())?;
        if let Some(scenario) = scenario.as_ref().filter(|_| !vary.is_empty()) {
            let vary = |it: &Combination| it.apply(scenario.clone());
            self.overrides.combinations()?.iter().try_for_each(|it| vary(it)?.check().map(drop))?;
            return self
                .overrides
                .report_each(self.simulation.json, |it| self.run_one(Some(&vary(it)?)));
        }
        let summary = self.run_one(scenario.as_ref())?;
        if self.simulation.json {
            print_json(&summary)
        } else {
            print(format_args!("{name}: {summary}"))
        }
    }

    fn name(&self) -> &Path {
        self.scenario.as_deref().or(self.resume.as_deref()).unwrap_or("".as_ref())
    }

    fn run_one(&self, scenario: Option<&Scenario>) -> Result<Summary> {
        let mut simulation = match (&self.resume, scenario) {
            (Some(save), _) => self.resume(save, scenario)?,
            (None, Some(scenario)) => {
                let settings = self.simulation.settings().event_mask(self.records.event_mask());
                runner::start(scenario, &settings.headless(self.is_headless()))?
            }
            (None, None) => unreachable!("the arguments require one or the other"),
        };
        if self.record.is_some() {
            simulation.world_mut().start_recording(self.hash_every);
        }
        self.run.run(&mut simulation, || self.records.open(self.name(), self.record.as_deref()))
    }

    fn is_headless(&self) -> bool {
        self.records.is_headless() && self.record.is_none()
    }

    fn check_outputs(&self, scenario: Option<&Scenario>) -> Result<()> {
        let mut inputs = scenario.map(Scenario::files).transpose()?.unwrap_or_default();
        inputs.extend(self.scenario.as_deref().and_then(scenes::file_of));
        inputs.extend(self.resume.clone());
        let replay = self.record.as_ref().map(|path| Output::new("--record", path, Kind::Replay));
        let outputs = self.records.outputs().into_iter().chain(replay).chain(self.run.output());
        let outputs = Vec::from_iter(outputs);
        let is_one_run =
            self.overrides.vary.is_empty() || (outputs.is_empty() && self.resume.is_none());
        ensure!(is_one_run, BadUsage("a file is of one run, so it cannot go with --vary"));
        output::check(&inputs, outputs)
    }

    fn scenario_of(&self, name: &Path) -> Result<Scenario> {
        let hint = "go on from a save with --resume, or play a replay with `enfilade replay`";
        ensure!(!stored::is_stored(name), "{} is no scenario; {hint}", name.display());
        let scenario =
            self.overrides.apply(scenes::open(name)?.scale(self.scale.unwrap_or(1.0))?)?;
        // A save holds what its catalogs gave.
        Ok(if self.resume.is_some() { scenario } else { scenario.with_catalogs_read() })
    }

    fn resume(&self, save: &Path, scenario: Option<&Scenario>) -> Result<Simulation> {
        let builder = self.simulation.builder().event_mask(self.records.event_mask());
        let builder = builder.headless(self.is_headless());
        let simulation = stored::blame(save, Simulation::load(&stored::read(save)?, builder))?;
        self.simulation.check_seed(simulation.world())?;
        if let Some(scenario) = scenario {
            simulation
                .check_scenario(scenario)
                .with_context(|| format!("cannot resume {}", save.display()))?;
        } else if !simulation.has_scenario() {
            messages::warn(
                "the save is of a world alone, so no scenario will launch or command anything",
            );
        }
        if self.run.ticks.is_none() && simulation.tick() >= simulation.last_tick() {
            messages::warn(format_args!(
                "the save is of tick {}, where its scenario is over; give a later --ticks",
                simulation.tick()
            ));
        }
        Ok(simulation)
    }
}

pub fn default_scene(simulation: SimulationOptions) -> Result<()> {
    let advice = if simulation.json { "" } else { WHAT_NEXT };
    Run { scenario: Some(DEFAULT_SCENE.into()), simulation, ..Run::default() }.run()?;
    print(advice)
}
