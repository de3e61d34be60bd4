//! A grid of runs of one scenario.

use crate::scenario::layout::mix;
use crate::scenario::read::check_count;
use crate::scenario::run::{RunSettings, Simulation};
use crate::scenario::scene::Scenario;
use crate::{
    DefaultFloatMode, Error, EventKind, EventMask, Outcome, Result, Simd, StateHash, Stats, World,
};

const MOST_RUNS: usize = 1_000_000;
const SEED_BITS: u32 = 49;

/// A scenario, to be run for every combination of some values with several seeds each.
///
/// Runs are numbered from 0: the seed changes fastest, and then the last key. A run depends on nothing
/// but its number, so they can be done in any order and on any machines.
///
/// ```
/// use enfilade::{Scenario, Sweep};
///
/// let storm = Scenario::builtin("missile-storm")?.scale(0.001)?;
/// let sweep = Sweep::new(storm, 7).vary("ticks", ["8", "16"]).seeds(3);
/// sweep.check()?;
/// assert_eq!((sweep.runs(), sweep.values(4)), (6, vec!["16"]));
/// assert_eq!(sweep.run(4, || true)?.map(|row| row.stats.ticks), Some(16));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    scenario: Scenario,
    root_seed: u64,
    varied: Vec<(String, Vec<String>)>,
    seeds: usize,
    simd: Simd,
}

/// What one run of a [`Sweep`] came to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepRow {
    /// The seed of its world, which has at most 15 digits.
    pub seed: u64,
    /// Its counts of launches, outcomes and deaths.
    pub stats: Stats,
    /// How long missiles took to arrive, if any did.
    pub flight_seconds: Option<FlightSeconds>,
    /// The hash of its last state.
    pub hash: StateHash,
    /// The seconds that passed in the world.
    pub seconds: f64,
    /// The units that teams 0 and 1 have left.
    pub survivors: [usize; 2],
    /// The share of its first health and shields that team 0 has left, less team 1's. An even fight comes to 0.
    pub lead: f64,
}

impl SweepRow {
    /// 1 if of teams 0 and 1 only the first has units left, 0 if only the second has, and otherwise a half.
    pub fn won(&self) -> f64 {
        match self.survivors.map(|units| units > 0) {
            [true, false] => 1.0,
            [false, true] => 0.0,
            _ => 0.5,
        }
    }
}

/// The seconds that a run's missiles took to arrive.
///
/// Percentiles go by rank, and so are times that some flight took.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlightSeconds {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

impl Sweep {
    /// One run of the scenario. Each run's seed is hashed from `root_seed` and its number.
    pub fn new(scenario: Scenario, root_seed: u64) -> Self {
        Self { scenario, root_seed, varied: Vec::new(), seeds: 1, simd: Simd::Auto }
    }

    /// Adds a key and its values, which are as for [`Scenario::set`].
    pub fn vary(mut self, key: &str, values: impl IntoIterator<Item: Into<String>>) -> Self {
        self.varied.push((key.into(), values.into_iter().map(Into::into).collect()));
        self
    }

    /// Sets how many runs each combination gets.
    pub fn seeds(self, seeds: usize) -> Self {
        Self { seeds, ..self }
    }

    /// As [`WorldBuilder::simd`](crate::WorldBuilder::simd).
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// How many runs it has.
    pub fn runs(&self) -> usize {
        self.varied.iter().fold(self.seeds, |runs, (_, values)| runs.saturating_mul(values.len()))
    }

    /// Checks each value beside the other keys' first ones, without running anything.
    ///
    /// # Errors
    ///
    /// If there are not from 1 to a million runs, a key is varied twice or is the seed, and as for
    /// [`Scenario::check`].
    pub fn check(&self) -> Result<()> {
        check_count("the number of runs", self.runs(), 1..=MOST_RUNS, "")?;
        let mut stride = self.runs();
        for (index, (key, values)) in self.varied.iter().enumerate() {
            if key == "seed" || self.varied[..index].iter().any(|(earlier, _)| earlier == key) {
                let expected = "one that is varied once, and is not the seed";
                return Err(Error::invalid("a varied key", format_args!("`{key}`"), expected));
            }
            stride /= values.len();
            (1..values.len())
                .try_for_each(|at| self.scenario_of(at * stride)?.check().map(drop))?;
        }
        self.scenario_of(0)?.check().map(drop)
    }

    /// A run's value for each key, in the order that they were added.
    pub fn values(&self, run: usize) -> Vec<&str> {
        let mut rest = run / self.seeds.max(1);
        let mut chosen = Vec::new();
        for (_, values) in self.varied.iter().rev().filter(|(_, values)| !values.is_empty()) {
            chosen.insert(0, values[rest % values.len()].as_str());
            rest /= values.len();
        }
        chosen
    }

    /// Does one run on the calling thread, to the scenario's last tick. It asks `is_wanted` before each
    /// tick, and gives `None` once that says no.
    ///
    /// # Errors
    ///
    /// If there is no such run, and as for [`Scenario::start`] and
    /// [`Simulation::step`](crate::Simulation::step).
    pub fn run(&self, run: usize, mut is_wanted: impl FnMut() -> bool) -> Result<Option<SweepRow>> {
        let settings = RunSettings::new().threads(1).event_mask(EventMask::ENDINGS);
        let mut simulation = self.start(run, settings)?;
        let (at_first, mut flights) = (strengths(simulation.world()), Vec::new());
        while simulation.tick() < simulation.last_tick() {
            if !is_wanted() {
                return Ok(None);
            }
            let events = simulation.step()?.iter();
            let arrivals = events.filter(|event| event.kind == EventKind::Ended(Outcome::Arrived));
            flights.extend(arrivals.map(|event| event.seconds));
        }
        let (_mode, world) = (DefaultFloatMode::enter(), simulation.world());
        let at_last = strengths(world);
        let share = |team: usize| {
            if at_first[team].1 > 0.0 { at_last[team].1 / at_first[team].1 } else { 0.0 }
        };
        Ok(Some(SweepRow {
            seed: world.seed(),
            stats: world.stats(),
            flight_seconds: statistics(flights),
            hash: world.state_hash(),
            seconds: simulation.tick() as f64 / f64::from(world.tick_rate()),
            survivors: at_last.map(|(units, _)| units),
            lead: share(0) - share(1),
        }))
    }

    /// Starts one run, for a host that steps it and reads it itself. The seed and the back end are the sweep's.
    ///
    /// # Errors
    ///
    /// If there is no such run, and as for [`Scenario::start`].
    pub fn start(&self, run: usize, settings: RunSettings) -> Result<Simulation> {
        check_count("the number of runs", self.runs(), 1..=MOST_RUNS, "")?;
        check_count("a run's number", run, 0..=self.runs() - 1, "")?;
        // Spreadsheets, pandas and JavaScript would round a longer one, and so repeat another run.
        let seed = mix(mix(self.root_seed).wrapping_add(!(run as u64))) >> (u64::BITS - SEED_BITS);
        self.scenario_of(run)?.start(&settings.seed(seed).simd(self.simd))
    }

    fn scenario_of(&self, run: usize) -> Result<Scenario> {
        let mut overrides = self.varied.iter().zip(self.values(run));
        overrides
            .try_fold(self.scenario.clone(), |scenario, ((key, _), value)| scenario.set(key, value))
    }
}

/// The units of teams 0 and 1, and the sums of their health and shields.
fn strengths(world: &World) -> [(usize, f64); 2] {
    let (_mode, mut units, mut teams) = (DefaultFloatMode::enter(), Vec::new(), [(0, 0.0); 2]);
    world.read_units(&mut units);
    for unit in units {
        if let Some((count, strength)) = unit.team.and_then(|team| teams.get_mut(usize::from(team)))
        {
            let shield = world.defences(unit.id).and_then(|it| it.shield).map_or(0.0, |it| it.1);
            *count += 1;
            *strength += f64::from(unit.health.unwrap_or(0.0) + shield);
        }
    }
    teams
}

fn statistics(mut seconds: Vec<f32>) -> Option<FlightSeconds> {
    DefaultFloatMode::run(|| {
        seconds.sort_unstable_by(f32::total_cmp);
        let (count, longest) = (seconds.len(), *seconds.last()?);
        let mean = seconds.iter().map(|&time| f64::from(time)).sum::<f64>() / count as f64;
        let [p50, p99] =
            [50, 99].map(|percent| seconds[(count * percent).div_ceil(100) - 1].into());
        Some(FlightSeconds { mean, p50, p99, max: longest.into() })
    })
}
