//! Trying one generation of values after another.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use enfilade::{Error, Scenario, Simd, Sweep};
use indicatif::ProgressBar;

use super::breeder::{Breeder, Genome};
use super::goal::Goal;
use super::knob::Knob;
use crate::study::rows::Row;
use crate::{interrupt, parallel};

/// How often it breeds again for a child whose values have not been tried.
const TRIES: usize = 32;

pub struct Candidate {
    genome: Genome,
    pub values: Vec<String>,
    pub generation: usize,
    pub score: Option<f64>,
}

/// Candidate `i` has the runs from `i * seeds` on. All get the same seeds, so that chance hides less of their differences.
pub struct Search<'a> {
    pub scenario: &'a Scenario,
    pub knobs: &'a [Knob],
    pub goal: &'a Goal,
    pub root_seed: u64,
    pub seeds: usize,
    pub simd: Simd,
    pub threads: usize,
    /// The finished runs, an earlier attempt's among them. A candidate that the scenario refuses has none.
    pub rows: BTreeMap<usize, Row>,
    pub candidates: Vec<Candidate>,
}

impl Search<'_> {
    /// It stops early once the goal is met or nothing new is left to try. Gives whether no signal cut it short.
    pub fn run(
        &mut self,
        [population, generations]: [usize; 2],
        bar: &ProgressBar,
        mut keep: impl FnMut(usize, &Row) -> Result<()>,
    ) -> Result<bool> {
        let (mut breeder, mut tried) = (Breeder::new(self.root_seed), HashSet::new());
        for generation in 0..generations {
            let values = |genome: &Genome| {
                Vec::from_iter(self.knobs.iter().zip(genome).map(|(knob, &gene)| knob.value(gene)))
            };
            let parents = Vec::from_iter(
                self.ranked().into_iter().take(population).map(|it| &self.candidates[it].genome),
            );
            let mut is_new = |genome: &Genome| tried.insert(values(genome));
            let genomes: Vec<_> = if generation == 0 {
                breeder.founders(population, self.knobs.len()).into_iter().filter(is_new).collect()
            } else {
                breeder.next_generation();
                (0..population)
                    .filter_map(|_| (0..TRIES).map(|_| breeder.child(&parents)).find(&mut is_new))
                    .collect()
            };
            let new = genomes.into_iter().map(|genome| Candidate {
                values: values(&genome),
                genome,
                generation,
                score: None,
            });
            let (new, first) = (Vec::from_iter(new), self.candidates.len());
            self.candidates.extend(new);
            self.score_from(first, bar, &mut keep)?;
            if interrupt::is_requested() {
                return Ok(false);
            }
            let best = self.ranked().first().and_then(|&best| self.candidates[best].score);
            bar.set_position(((generation + 1) * population * self.seeds) as u64);
            bar.set_message(best.map(|score| format!(", best {score:.4}")).unwrap_or_default());
            if self.goal.is_met(best) || first == self.candidates.len() {
                break;
            }
        }
        Ok(true)
    }

    /// The candidates' indices, the best first, and the earlier of two that tie.
    pub fn ranked(&self) -> Vec<usize> {
        let (mut order, loss) = (Vec::from_iter(0..self.candidates.len()), |it: usize| {
            self.goal.loss(self.candidates[it].score)
        });
        order.sort_by(|&one, &other| loss(one).total_cmp(&loss(other)));
        order
    }

    pub fn rows_of(&self, candidate: usize) -> Vec<&Row> {
        self.rows
            .range(candidate * self.seeds..(candidate + 1) * self.seeds)
            .map(|(_, row)| row)
            .collect()
    }

    fn score_from(
        &mut self,
        first: usize,
        bar: &ProgressBar,
        keep: &mut impl FnMut(usize, &Row) -> Result<()>,
    ) -> Result<()> {
        let runs = first * self.seeds..self.candidates.len() * self.seeds;
        let left = Vec::from_iter(runs.filter(|run| !self.rows.contains_key(run)));
        let Self { scenario, knobs, root_seed, seeds, simd, candidates, rows, .. } = self;
        let work = |run: usize, is_wanted: &dyn Fn() -> bool| {
            let mut values = knobs.iter().zip(&candidates[run / *seeds].values);
            let scenario = values
                .try_fold(Scenario::clone(scenario), |it, (knob, value)| it.set(&knob.key, value));
            let sweep = scenario.map(|it| Sweep::new(it, *root_seed).seeds(*seeds).simd(*simd));
            match sweep.and_then(|sweep| sweep.run(run % *seeds, is_wanted)) {
                // Values that do not go together only rank last.
                Err(Error::File { .. }) => Ok(None),
                result => result,
            }
        };
        parallel::spread(&left, self.threads, work, |run, row| {
            let row = Row::of(&row);
            keep(run, &row)?;
            rows.insert(run, row);
            bar.inc(1);
            Ok(())
        })?;
        for index in first..self.candidates.len() {
            let rows = Some(self.rows_of(index)).filter(|rows| rows.len() == self.seeds);
            self.candidates[index].score = rows.and_then(|rows| self.goal.score(&rows));
        }
        Ok(())
    }
}
