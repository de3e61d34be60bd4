//! `enfilade stress`.

mod by_mover;
mod report;
mod series;

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::{Catalog, Movers, Scenario, Terrain};
use serde::Serialize;

use self::by_mover::{ByMover, MoverCost, ROUNDS};
use self::report::Report;
use self::series::Series;
use crate::interrupt;
use crate::messages::{self, BadUsage, Reported};
use crate::movers::{CatalogOptions, MoverLibrary};
use crate::options::SimulationOptions;
use crate::output::{self, print, print_json};
use crate::overrides::{Combination, Overrides};
use crate::plot::PlotFile;
use crate::records::Records;
use crate::runner::{self, RunOptions};
use crate::summary::Summary;
use crate::terrain::TerrainOptions;

/// How far from the origin the targets get, in cells.
const TARGETS_REACH: f32 = 160.0;

/// Keep N missiles in the air among 4,096 moving targets, and time it
#[derive(Args)]
pub struct Stress {
    /// How many to keep in the air. Give several, as in 1000,10000,100000, to time each in turn
    #[arg(long, value_name = "N[,N...]", required_unless_present = "by_mover", default_value = "10000", hide_default_value = true, value_delimiter = ',', value_parser = count)]
    missiles: Vec<usize>,
    #[command(flatten)]
    catalogs: CatalogOptions,
    /// A mover to launch. Repeat it for a mix [default: the catalogs', else the built-in ones]
    #[arg(long = "mover", value_name = "ID")]
    movers: Vec<String>,
    /// The mean launch distance, in cells
    #[arg(long, value_name = "R", default_value_t = 10.0, allow_negative_numbers = true)]
    range: f32,
    /// Also time each mover's flights alone, and say why they cost what they do
    #[arg(long)]
    by_mover: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    terrain: TerrainOptions,
    /// Draw tick time against the number of missiles
    #[arg(long, value_name = "FILE.svg", value_parser = PlotFile::parse, conflicts_with = "flamegraph")]
    plot: Option<PlotFile>,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Stress {
    pub fn run(self) -> Result<()> {
        let is_series = self.missiles.len() > 1;
        ensure!(
            !is_series || self.run.flamegraph.is_none(),
            BadUsage("a flamegraph is of one run; give --missiles one count")
        );
        let outputs = [self.run.output(), self.plot.as_ref().map(PlotFile::output)];
        let is_one_run = self.overrides.vary.is_empty() || outputs.iter().all(Option::is_none);
        ensure!(is_one_run, BadUsage("a file is of one run, so it cannot go with --vary"));
        if let Some(output) = outputs.into_iter().flatten().next() {
            output::check(&[&self.catalogs.files(), self.terrain.paths()].concat(), [output])?;
        }
        let (library, combinations) = (self.catalogs.load()?, self.overrides.combinations()?);
        let names = self.names(&library)?;
        let mix = |combination: &Combination| {
            let all = self.overrides.movers(library.all().clone(), combination)?;
            anyhow::Ok(Movers::from_iter(
                names.iter().filter_map(|name| all.get(all.id(name).ok()?)).cloned(),
            ))
        };
        combinations.iter().try_for_each(|combination| mix(combination).map(drop))?;
        self.overrides.check_flown(&names)?;
        let terrain = self.terrain.load(TARGETS_REACH + 1.5 * self.range)?;
        let findings = |combination: &Combination| self.findings(&mix(combination)?, &terrain);
        if !self.overrides.vary.is_empty() {
            return self.overrides.report_each(self.simulation.json, findings);
        }
        let findings = findings(&combinations[0])?;
        if self.simulation.json { print_json(&findings) } else { print(findings) }
    }

    fn findings(&self, movers: &Movers, terrain: &Option<Terrain>) -> Result<Findings> {
        let series = self.time_each(movers, terrain)?;
        if let Some(file) = &self.plot {
            file.write(&series.draw())?;
        }
        let by_mover = self.by_mover.then(|| self.time_alone(movers, terrain)).transpose()?;
        let timings = if self.missiles.len() > 1 {
            Timings::Series(series)
        } else {
            Timings::One(series.into_first().into())
        };
        Ok(Findings { timings, by_mover })
    }

    fn scenario(
        &self,
        missiles: usize,
        movers: Movers,
        terrain: &Option<Terrain>,
    ) -> enfilade::Result<Scenario> {
        let stress = enfilade::Stress::new(missiles).range(self.range).movers(movers);
        terrain.clone().into_iter().fold(stress, enfilade::Stress::terrain).scenario()
    }

    fn time_alone(&self, movers: &Movers, terrain: &Option<Terrain>) -> Result<ByMover> {
        let (bar, mut costs) = (
            runner::progress_bar((ROUNDS * movers.len()) as u64, "timings"),
            Vec::<MoverCost>::new(),
        );
        let turns = (0..ROUNDS).flat_map(|_| movers.iter().enumerate());
        for (index, (_, mover)) in turns.take_while(|_| !interrupt::is_requested()) {
            let scene = self.scenario(1, [mover.clone()].into(), terrain)?;
            let cost = MoverCost::measure(mover, scene, &self.simulation.settings())?;
            match costs.get_mut(index) {
                Some(best) if cost.ns_per_flight < best.ns_per_flight => *best = cost,
                Some(_) => {}
                None => costs.push(cost),
            }
            bar.inc(1);
        }
        Ok(ByMover::new(costs))
    }

    /// The least count goes first, so that no run's memory is that of a larger one before it.
    fn time_each(&self, movers: &Movers, terrain: &Option<Terrain>) -> Result<Series> {
        let scenario = |missiles| self.scenario(missiles, movers.clone(), terrain);
        let counts = BTreeSet::from_iter(self.missiles.iter().copied());
        // A count that is too large is refused before the others take their time.
        counts.last().map(|&most| scenario(most)).transpose()?;
        let mut reports = Vec::new();
        for missiles in counts {
            let report = self.time(&scenario(missiles)?, missiles, movers.len())?;
            let Summary { interrupted, ticks, .. } = report.summary;
            if reports.is_empty() || !interrupted || ticks > 0 {
                reports.push(report);
            }
            if interrupted {
                return Ok(Series::new(reports, true));
            }
        }
        Ok(Series::new(reports, false))
    }

    fn time(&self, scenario: &Scenario, missiles: usize, movers: usize) -> Result<Report> {
        let mut simulation = runner::start(scenario, &self.simulation.settings().headless(true))?;
        let summary = self.run.run(&mut simulation, || Ok(Records::default()))?;
        Ok(Report::new(summary, missiles, movers))
    }

    /// A broken mover is an error if it was named, and is otherwise left out with a warning.
    fn names(&self, library: &MoverLibrary) -> Result<Vec<String>> {
        let (are_named, mut sound) = (!self.movers.is_empty(), Vec::new());
        for name in if are_named { self.movers.clone() } else { library.names(Catalog::names) } {
            match library.find(&name)? {
                Some(_) => sound.push(name),
                None if are_named => {
                    messages::errors(library.errors_of(&name));
                    return Err(Reported.into());
                }
                None => messages::warnings(library.errors_of(&name)),
            }
        }
        Ok(sound)
    }
}

#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    timings: Timings,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_mover: Option<ByMover>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Timings {
    One(Box<Report>),
    Series(Series),
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.timings {
            Timings::One(report) => report.fmt(f),
            Timings::Series(series) => series.fmt(f),
        }?;
        self.by_mover.iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}

fn count(text: &str) -> Result<usize, String> {
    let text = text.trim();
    if text.len() > 1 && text.starts_with('0') {
        return Err("a comma goes between counts, so write 50,000 as 50000".into());
    }
    text.parse().map_err(|_| "expected a whole number".into())
}
