//! `enfilade stress`.

mod report;
mod series;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::{Catalog, Movers, Scenario};

use self::report::Report;
use self::series::Series;
use crate::messages::{self, BadUsage, Reported};
use crate::movers::CatalogOptions;
use crate::options::SimulationOptions;
use crate::output::{self, print, print_json};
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
    #[arg(long, value_name = "N[,N...]", required = true, value_delimiter = ',', value_parser = count)]
    missiles: Vec<usize>,
    #[command(flatten)]
    catalogs: CatalogOptions,
    /// A mover to launch. Repeat it for a mix [default: the catalogs', else the built-in ones]
    #[arg(long = "mover", value_name = "ID")]
    movers: Vec<String>,
    /// The mean launch distance, in cells
    #[arg(long, value_name = "R", default_value_t = 10.0, allow_negative_numbers = true)]
    range: f32,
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
        let inputs = [&self.catalogs.files(), self.terrain.paths()].concat();
        output::check(&inputs, outputs.into_iter().flatten())?;
        let series = self.time_each()?;
        if let Some(file) = &self.plot {
            file.write(&series.draw())?;
        }
        match (is_series, self.simulation.json) {
            (true, true) => print_json(&series),
            (true, false) => print(series),
            (false, true) => print_json(series.first()),
            (false, false) => print(series.first()),
        }
    }

    /// The least count goes first, so that no run's memory is that of a larger one before it.
    fn time_each(&self) -> Result<Series> {
        let movers = self.mix()?;
        let terrain = self.terrain.load(TARGETS_REACH + 1.5 * self.range)?;
        let scenario = |missiles| {
            let stress = enfilade::Stress::new(missiles).range(self.range).movers(movers.clone());
            terrain.clone().into_iter().fold(stress, enfilade::Stress::terrain).scenario()
        };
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
    fn mix(&self) -> Result<Movers> {
        let stock = self.catalogs.load()?;
        let are_named = !self.movers.is_empty();
        let mut mix = Movers::new();
        for name in if are_named { self.movers.clone() } else { stock.names(Catalog::names) } {
            match stock.find(&name)? {
                Some(mover) => mix.extend([mover.clone()]),
                None if are_named => {
                    messages::errors(stock.errors_of(&name));
                    return Err(Reported.into());
                }
                None => messages::warnings(stock.errors_of(&name)),
            }
        }
        Ok(mix)
    }
}

fn count(text: &str) -> Result<usize, String> {
    let text = text.trim();
    if text.len() > 1 && text.starts_with('0') {
        return Err("a comma goes between counts, so write 50,000 as 50000".into());
    }
    text.parse().map_err(|_| "expected a whole number".into())
}
