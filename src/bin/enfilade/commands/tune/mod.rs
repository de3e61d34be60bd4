//! `enfilade tune`.

mod breeder;
mod goal;
mod knob;
mod search;

use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Map, Value, json};
use twox_hash::XxHash64;

use self::goal::{Goal, mean};
use self::knob::Knob;
use self::search::Search;
use crate::messages::{self};
use crate::options::SimulationOptions;
use crate::output::{OutputFile, print, print_json, printable};
use crate::overrides::{Combination, Overrides, Varied, key_and_value};
use crate::plot::{PlotFile, Trial, draw_search};
use crate::runner;
use crate::study::rows::{self, Row};
use crate::study::{Inputs, Journal, StudyOptions};
use crate::summary::counted;

const MOST_RUNS: usize = 1_000_000;

/// Search for the values that bring a column of a sweep to an aim, with a genetic algorithm
#[derive(Args)]
pub struct Tune {
    #[command(flatten)]
    study: StudyOptions,
    /// A key and the span to search, as in weapons.rifle.damage=1..20, or a list of values to pick from
    #[arg(long, value_name = "KEY=LOW..HIGH", value_parser = Knob::parse, required = true)]
    vary: Vec<Knob>,
    #[command(flatten)]
    goal: Goal,
    /// How many combinations of values each generation has
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(2..))]
    population: u16,
    /// The most generations
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    generations: u16,
    /// Override a key in every run
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Draw the score by generation, and against each key
    #[arg(long, value_name = "FILE.svg", value_parser = PlotFile::parse)]
    plot: Option<PlotFile>,
    #[command(flatten)]
    simulation: SimulationOptions,
}

impl Tune {
    pub fn run(mut self) -> Result<()> {
        let (threads, seeds) = (self.simulation.thread_count()?, self.study.seeds);
        let size = [self.population, self.generations].map(usize::from);
        let most = seeds.saturating_mul(size[0] * size[1]);
        ensure!(
            (1..=MOST_RUNS).contains(&most),
            "the search has {most} runs; expected 1 to {MOST_RUNS}"
        );
        let vary =
            self.vary.iter().map(|it| Varied { key: it.key.clone(), values: vec![it.value(0.5)] });
        let overrides = Overrides { set: self.set.clone(), vary: vary.collect() };
        overrides.combinations()?;
        let scenario = &self.study.scenario(&overrides)?;
        self.vary.iter_mut().try_for_each(|knob| knob.fit(scenario))?;
        let files = scenario.files()?;
        let mut inputs = Inputs::read(files.iter().cloned().collect());
        self.study.check_outputs(&inputs, self.plot.as_ref().map(PlotFile::output))?;

        let (root_seed, start) = StudyOptions::first_start(scenario, &self.simulation)?;
        // A longer search begins as a shorter one does, so the generations are no part of this.
        let mut hasher = XxHash64::default();
        (start, inputs.digests(), format!("{:?} {:?}", self.vary, self.goal), seeds, size[0])
            .hash(&mut hasher);
        let output = self.study.output.as_deref();
        let (mut journal, rows) =
            output.map(|path| Journal::open(path, hasher.finish())).transpose()?.unzip();
        let (knobs, goal, simd, rows) =
            (&self.vary, &self.goal, self.simulation.simd, rows.unwrap_or_default());
        let mut search = Search {
            scenario,
            knobs,
            goal,
            root_seed,
            seeds,
            simd,
            threads,
            rows,
            candidates: Vec::new(),
        };
        let is_whole =
            search.run(size, &runner::progress_bar(most as u64, "runs"), |run, row| {
                inputs.check_unchanged(&files)?;
                journal.iter_mut().try_for_each(|journal| journal.add(run, row))
            })?;
        if let Some((path, journal)) = output.zip(journal).filter(|_| is_whole) {
            OutputFile::create(path)?.commit_with(self.table(&search)?.as_bytes())?;
            journal.remove()?;
        }
        let reported = self.report(&search, is_whole);
        ensure!(
            is_whole,
            "interrupted after {}{}",
            counted(search.rows.len(), "run"),
            self.study.advice()
        );
        reported
    }

    fn keys(&self) -> Vec<&str> {
        self.vary.iter().map(|knob| &*knob.key).collect()
    }

    fn table(&self, search: &Search<'_>) -> Result<String> {
        let rows = search.rows.iter().filter_map(|(&run, row)| {
            Some(row.record(run, &self.keys(), &search.candidates.get(run / search.seeds)?.values))
        });
        rows::csv(&self.keys(), &Vec::from_iter(rows))
    }

    fn report(&self, search: &Search<'_>, is_whole: bool) -> Result<()> {
        let (candidates, index) = (&search.candidates, search.ranked()[0]);
        let best = &candidates[index];
        let score = best.score.context("no values that were tried gave the column a value")?;
        let unscored = candidates.iter().filter(|it| it.score.is_none()).count();
        if unscored > 0 && is_whole {
            let count = counted(unscored, "combination");
            messages::warn(format_args!(
                "{count} had no score: the values did not go together, or the column was empty"
            ));
        }
        if let Some(file) = &self.plot {
            let trials = candidates.iter().filter_map(|it| {
                let values = it.values.iter().map(|value| value.parse().ok()).collect();
                Some(Trial {
                    generation: it.generation,
                    values,
                    score: it.score?,
                    loss: self.goal.loss(it.score),
                })
            });
            file.write(&draw_search(&Vec::from_iter(trials), &self.keys(), &self.goal.label()))?;
        }
        let values =
            Combination(self.keys().into_iter().map(Into::into).zip(best.values.clone()).collect());
        let flags = Vec::from_iter(
            values
                .0
                .iter()
                .map(|(key, value)| format!("--set {}", for_shell(&format!("{key}={value}")))),
        );
        let (rows, generations) =
            (search.rows_of(index), candidates.last().map_or(0, |it| it.generation + 1));
        if self.simulation.json {
            let columns =
                Row::measures().into_iter().map(|it| (it.clone(), mean(&rows, &it).into()));
            let values = values.0.iter().map(|(key, value)| (key.clone(), knob::to_json(value)));
            let [values, columns]: [Map<String, Value>; 2] = [values.collect(), columns.collect()];
            let best = json!({ "values": values, "score": score, "columns": columns, "flags": flags.join(" ") });
            let runs = search.rows.len();
            return print_json(
                &json!({ "best": best, "generations": generations, "runs": runs, "interrupted": !is_whole }),
            );
        }
        let means = self
            .goal
            .columns()
            .map(|it| format!("{it} is {:.4}", mean(&rows, it).unwrap_or(f64::NAN)));
        print(format_args!(
            "the best of {} in {}: {}, over {}\n  {}\n",
            counted(candidates.len(), "combination"),
            counted(generations, "generation"),
            Vec::from_iter(means).join(" and "),
            counted(search.seeds, "seed"),
            printable(&flags.join(" ")),
        ))
    }
}

fn for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|it| it.is_alphanumeric() || "._-=@+".contains(it));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
