//! `enfilade stress`.

use anyhow::Result;
use clap::Args;
use enfilade::{Catalog, Movers};
use indicatif::HumanCount;
use serde::Serialize;

use crate::messages::{self, Reported};
use crate::movers::CatalogOptions;
use crate::options::{SimulationOptions, TerrainOptions};
use crate::output::{print, print_json};
use crate::records::Records;
use crate::runner::{self, RunOptions};
use crate::summary::{Summary, counted, ratio};

const REAL_TIME_TICKS: f64 = 32.0;
/// How far from the origin the targets get, in cells.
const TARGETS_REACH: f32 = 160.0;

/// Keep N missiles in the air among 4,096 moving targets, and time it
#[derive(Args)]
pub struct Stress {
    /// How many to keep in the air
    #[arg(long, value_name = "N")]
    missiles: usize,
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
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    missiles: usize,
    movers: usize,
    ns_per_missile_step: f64,
    /// What the process holds in RAM after the last tick, where the system tells.
    memory_bytes: Option<usize>,
    real_time_missiles: u64,
}

impl Stress {
    pub fn run(self) -> Result<()> {
        let movers = self.mix()?;
        let mover_count = movers.len();
        let mut stress = enfilade::Stress::new(self.missiles).range(self.range).movers(movers);
        if let Some(terrain) = self.terrain.load(TARGETS_REACH + 1.5 * self.range)? {
            stress = stress.terrain(terrain);
        }
        let mut simulation = runner::start(&stress.scenario()?, &self.simulation.settings())?;
        let summary = self.run.run(&mut simulation, || Ok(Records::default()))?;
        let steps = summary.missile_steps as f64;
        let report = Report {
            missiles: self.missiles,
            movers: mover_count,
            ns_per_missile_step: ratio(summary.seconds * 1.0e9, steps),
            memory_bytes: memory_stats::memory_stats().map(|memory| memory.physical_mem),
            real_time_missiles: (ratio(steps, summary.seconds) / REAL_TIME_TICKS) as u64,
            summary,
        };
        if self.simulation.json { print_json(&report) } else { print(report) }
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

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "stress of {}: {}", counted(self.movers, "mover"), self.summary)?;
        if let Some(bytes) = self.memory_bytes {
            writeln!(f, "  memory    {:.1} MB for the whole process", bytes as f64 / 1.0e6)?;
        }
        if self.summary.ticks == 0 {
            return Ok(());
        }
        // Two figures are all that such an estimate is good for.
        let step = 10_u64.pow(self.real_time_missiles.max(10).ilog10() - 1);
        let capacity = HumanCount(self.real_time_missiles / step * step);
        writeln!(f, "  cost      {:.1} ns a missile a tick", self.ns_per_missile_step)?;
        writeln!(f, "  capacity  about {capacity} missiles at {REAL_TIME_TICKS} ticks a second")
    }
}
