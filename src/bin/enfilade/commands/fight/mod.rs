//! `enfilade fight`.

mod army;
mod field;
mod tally;

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use enfilade::{Catalog, EventMask, RunSettings, Scenario, Simulation, Sweep};
use serde_json::{Value, json};

use self::army::{Roster, Squad};
use self::tally::{Ending, Tally};
use crate::messages::{self, BadUsage};
use crate::movers::CatalogOptions;
use crate::names::{GroupIndex, Names};
use crate::options::SimulationOptions;
use crate::output::{self, print, print_json, printable};
use crate::overrides::{Combination, Overrides};
use crate::terrain::TerrainOptions;
use crate::viewer::ViewerOptions;
use crate::{interrupt, parallel, runner};

/// Have two armies attack-move at each other, and tell who wins how often
#[derive(Args)]
pub struct Fight {
    /// The army in the west, as in Marine:20,Marauder:5. `enfilade units` lists the types
    #[arg(value_parser = Roster::parse)]
    red: Roster,
    /// The army in the east
    #[arg(value_parser = Roster::parse)]
    blue: Roster,
    #[command(flatten)]
    catalogs: CatalogOptions,
    /// How many fights there are. Their seeds are hashed from --seed
    #[arg(long, value_name = "N", default_value_t = 10)]
    seeds: usize,
    /// Multiply the counts, and with them the field
    #[arg(long, value_name = "K", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
    /// The tick at which a fight is left undecided [default: after five minutes, and the march]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// Print the fight's scenario to start from, and run nothing
    #[arg(long, conflicts_with_all = ["html", "json", "set", "vary", "ticks"])]
    print_scenario: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    terrain: TerrainOptions,
    #[command(flatten)]
    viewer: ViewerOptions,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Fight {
    pub fn run(self) -> Result<()> {
        ensure!(
            (1.0e-6..=1.0e6).contains(&self.scale),
            "--scale is {}; expected 0.000001 to 1000000",
            self.scale
        );
        let combinations = self.overrides.combinations()?;
        ensure!(
            combinations.len() == 1 || self.viewer.path().is_none(),
            BadUsage("a page is of one fight; leave out --vary")
        );
        if let Some(page) = self.viewer.output() {
            output::check(&[&self.catalogs.files(), self.terrain.paths()].concat(), [page])?;
        }
        let catalog = Catalog::load(self.catalogs.paths())?;
        let armies =
            [self.red.squads(&catalog, self.scale)?, self.blue.squads(&catalog, self.scale)?];
        let left_out = left_out(&armies);
        for (name, notes) in &left_out {
            messages::warn(printable(&format!("left out of {name}: {}", notes.join("; "))));
        }
        let seed = self.simulation.seed.unwrap_or(0);
        let text = field::scenario(&armies, self.catalogs.paths(), &self.terrain, seed)?;
        let mut scenario = Scenario::parse("the fight", &text)?.with_catalog(catalog);
        if self.print_scenario {
            scenario.check()?;
            return print(text);
        }
        if let Some(ticks) = self.ticks {
            scenario = scenario.set("ticks", &ticks.to_string())?;
        }
        let scenario = self.overrides.apply(scenario)?;
        let mut sweeps = Vec::new();
        for combination in &combinations {
            // Every combination gets the same seeds, so that chance hides less of what it changes.
            let sweep = Sweep::new(combination.apply(scenario.clone())?, seed).seeds(self.seeds);
            sweeps.push(sweep.check().map(|()| sweep.simd(self.simulation.simd))?);
        }
        let started = Instant::now();
        let endings = self.fight_all(&sweeps, &armies)?;
        let seconds = started.elapsed().as_secs_f64();
        self.report(
            &armies,
            &combinations,
            &endings,
            json!({ "wall_seconds": seconds, "left_out": left_out }),
        )
    }

    /// Few fights share all threads out among them, and the first is recorded alone.
    fn fight_all(
        &self,
        sweeps: &[Sweep],
        armies: &[Vec<Squad>; 2],
    ) -> Result<BTreeMap<usize, Ending>> {
        let (total, threads) =
            (sweeps.len().saturating_mul(self.seeds), self.simulation.thread_count()?);
        ensure!(total <= 1_000_000, "{total} fights are more than the limit of 1000000");
        let (bar, mut endings) = (runner::progress_bar(total as u64, "fights"), BTreeMap::new());
        interrupt::listen()?;
        if let Some(mut page) = self.viewer.open("fight")? {
            let (mut groups, settings) =
                (GroupIndex::default(), RunSettings::new().threads(threads).timing(true));
            let ending = fight(sweeps[0].start(0, settings)?, armies, |simulation| {
                let names = Names::new(simulation.world(), Some(simulation), &mut groups);
                page.record(
                    simulation.world(),
                    simulation.tick(),
                    &names,
                    simulation.stages().collect(),
                );
                !interrupt::is_requested()
            })?;
            endings.extend(ending.map(|ending| (0, ending)));
            page.commit()?;
        }
        let left = Vec::from_iter(endings.len()..total);
        let settings = RunSettings::new().threads((threads / left.len().max(1)).max(1));
        let settings = settings.headless(true).event_mask(EventMask::NONE);
        let work = |run: usize, is_wanted: &dyn Fn() -> bool| {
            let simulation = sweeps[run / self.seeds].start(run % self.seeds, settings.clone())?;
            fight(simulation, armies, |_| is_wanted())
        };
        parallel::spread(&left, threads, work, |run, ending| {
            endings.insert(run, ending);
            bar.set_position(endings.len() as u64);
            Ok(())
        })?;
        Ok(endings)
    }

    fn report(
        &self,
        armies: &[Vec<Squad>; 2],
        combinations: &[Combination],
        endings: &BTreeMap<usize, Ending>,
        rest: Value,
    ) -> Result<()> {
        let tally_of =
            |runs| Tally::new(armies, &Vec::from_iter(endings.range(runs).map(|(_, it)| it)));
        let total = combinations.len() * self.seeds;
        let each = combinations.iter().zip((0..total).step_by(self.seeds));
        let each =
            each.map(|(combination, first)| (combination, tally_of(first..first + self.seeds)));
        if endings.len() < total {
            messages::warn(format_args!("stopped after {} of {total} fights", endings.len()));
        }
        if !self.simulation.json {
            let label =
                |it: &Combination| if it.0.is_empty() { String::new() } else { it.label() + ": " };
            return print(
                Vec::from_iter(each.map(|(it, tally)| format!("{}{tally}", label(it)))).join("\n"),
            );
        }
        let mut json = output::merged([
            json!(tally_of(0..total)),
            json!({ "interrupted": endings.len() < total }),
            rest,
        ]);
        if !self.overrides.vary.is_empty() {
            json.insert("varied".into(), each.map(|(it, tally)| it.with(&tally)).collect());
        }
        print_json(&json)
    }
}

/// `goes_on` is asked before the first tick and after each. Gives `None` once it says no.
fn fight(
    mut simulation: Simulation,
    armies: &[Vec<Squad>; 2],
    mut goes_on: impl FnMut(&Simulation) -> bool,
) -> enfilade::Result<Option<Ending>> {
    let starters = Ending::head_count(armies, &simulation);
    while goes_on(&simulation) {
        if simulation.tick() >= simulation.last_tick() {
            return Ok(Some(Ending::of(starters, armies, &simulation)));
        }
        simulation.step()?;
    }
    Ok(None)
}

fn left_out(armies: &[Vec<Squad>; 2]) -> BTreeMap<&str, &[String]> {
    let kinds =
        armies.iter().flatten().map(|squad| &squad.kind).filter(|it| !it.left_out.is_empty());
    kinds.map(|kind| (&*kind.name, &*kind.left_out)).collect()
}
