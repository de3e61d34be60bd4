//! Stepping to the end, for `run`, `replay` and `stress`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use enfilade::{
    RunSettings, Scenario, Simulation, SimulationCheckpoint, StageEvent, TriggerEventKind,
};
use hdrhistogram::Histogram;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::flamegraph::Flamegraph;
use crate::interrupt;
use crate::messages;
use crate::output::{Kind, Output, svg_path};
use crate::records::Records;
use crate::subject::Subject;
use crate::summary::Summary;

/// The least time that a flamegraph is sampled for. Many kernels give only 100 or 250 samples a second.
const SAMPLING: Duration = Duration::from_secs(2);

#[derive(Args, Default)]
pub struct RunOptions {
    /// The tick to stop at [default: that of the scenario or the replay, if any, else 320]
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Profile the ticks, and draw where the time went
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub flamegraph: Option<PathBuf>,
}

/// Sets a scenario up. Ctrl-C still ends the program at once, as there is nothing to write yet.
pub fn start(scenario: &Scenario, settings: &RunSettings) -> Result<Simulation> {
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    spinner.set_message("setting up");
    spinner.enable_steady_tick(Duration::from_millis(100));
    let simulation = scenario.start(settings)?;
    drop(spinner);
    messages::warnings(simulation.script_warnings());
    Ok(simulation)
}

/// A bar on standard error, if that is a terminal.
pub fn progress_bar(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left{{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well-formed");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

impl RunOptions {
    pub fn output(&self) -> Option<Output> {
        self.flamegraph.as_ref().map(|path| Output::new("--flamegraph", path, Kind::Svg))
    }

    /// Steps to the last tick or to Ctrl-C, and writes the files that were asked for.
    pub fn run(
        &self,
        subject: &mut dyn Subject,
        open_records: impl FnOnce() -> Result<Records>,
    ) -> Result<Summary> {
        interrupt::listen()?;
        let (first_tick, last_tick) = (subject.tick(), self.ticks.unwrap_or(subject.last_tick()));
        if self.ticks.is_some() && last_tick < first_tick {
            anyhow::bail!(
                "--ticks is the tick to stop at, and the file begins later, at tick {first_tick}"
            );
        }
        let mut records = open_records()?;
        records.write_start(subject);
        let start = subject
            .simulation()
            .filter(|_| self.flamegraph.is_some() && !records.has_replay())
            .map(Simulation::checkpoint);
        let flamegraph = self.flamegraph.as_deref().map(Flamegraph::start).transpose()?;
        let bar = progress_bar(last_tick.saturating_sub(first_tick), "ticks");
        // A histogram takes the same memory however long the run is.
        let mut tick_nanoseconds = Histogram::new(3)?;
        let (mut stepping, mut firings) = (Duration::ZERO, 0);
        let is_over = |it: &dyn Subject| it.tick() >= self.ticks.unwrap_or_else(|| it.last_tick());
        while !is_over(subject) && !interrupt::is_requested() {
            let start = Instant::now();
            subject.step()?;
            let time = start.elapsed();
            stepping += time;
            tick_nanoseconds.record(time.as_nanos() as u64)?;
            firings +=
                subject.stage_events().iter().filter(|event| is_firing(event)).count() as u64;
            records.write_tick(subject)?;
            bar.inc(1);
        }
        drop(bar);

        let interrupted = !is_over(subject);
        if interrupted {
            messages::warn(format_args!("stopped at tick {} of {last_tick}", subject.tick()));
        }
        // Hashing has tasks too, which are no part of the stepping.
        let projected_speedup = subject.world().projected_speedup(stepping).map(Into::into);
        let mut summary = Summary::new(subject, stepping, &tick_nanoseconds, firings, interrupted);
        summary.projected_speedup = projected_speedup;
        if let Some(flamegraph) = flamegraph {
            let ticks = subject.tick() - first_tick;
            let again = subject
                .simulation_mut()
                .zip(start)
                .map(|(it, start)| repeat(it, &start, ticks, stepping));
            flamegraph.finish(subject.world(), ticks, 1 + again.transpose()?.unwrap_or(0))?;
        }
        records.commit(subject).map(|()| summary)
    }
}

/// Runs the same ticks over, until a flamegraph has had time for enough samples. It ends in the state that it was in, and
/// gives how often it ran them.
fn repeat(
    simulation: &mut Simulation,
    start: &SimulationCheckpoint,
    ticks: u64,
    spent: Duration,
) -> Result<usize> {
    let (began, mut passes) = (Instant::now(), 0);
    while ticks > 0 && spent + began.elapsed() < SAMPLING && !interrupt::is_requested() {
        simulation.restore(start);
        (0..ticks).try_for_each(|_| simulation.step().map(drop))?;
        passes += 1;
    }
    Ok(passes)
}

fn is_firing(event: &StageEvent) -> bool {
    matches!(event, StageEvent::Trigger(event) if event.kind == TriggerEventKind::Fired)
}
