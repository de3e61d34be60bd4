//! The runs of a sweep. Python spreads them over threads or a cluster.

use enfilade::{Stats, Sweep, SweepRow};
use pyo3::prelude::*;

use crate::error::Result;
use crate::settings::Source;

/// The ticks between looks at whether a run is still wanted, each of which takes the GIL.
const STRIDE: u32 = 32;

/// A sweep as Python describes it.
#[derive(FromPyObject)]
pub struct Grid {
    source: Source,
    vary: Vec<(String, Vec<String>)>,
    seeds: usize,
    root_seed: u64,
}

impl Grid {
    fn open(&self) -> Result<Sweep> {
        let sweep = Sweep::new(self.source.open()?, self.root_seed).seeds(self.seeds);
        Ok(self.vary.iter().fold(sweep, |sweep, (key, values)| sweep.vary(key, values)))
    }
}

/// Gives the number of runs.
#[pyfunction]
pub fn check_sweep(grid: Grid) -> Result<usize> {
    let sweep = grid.open()?;
    sweep.check()?;
    Ok(sweep.runs())
}

/// The seed and the counts, the flight times, and the columns from the hash on.
type Row = (Vec<u64>, Vec<f64>, (String, f64, usize, usize, f64, f64));

/// `abandoned` is a `threading.Event`.
#[pyfunction]
pub fn run_sweep(
    py: Python<'_>,
    grid: Grid,
    run: usize,
    abandoned: Option<Py<PyAny>>,
) -> Result<Option<Row>> {
    let (sweep, mut ticks) = (grid.open()?, 0_u32);
    let is_set = |event: &Py<PyAny>| {
        Python::attach(|py| event.bind(py).call_method0("is_set")?.is_truthy()).unwrap_or(true)
    };
    let is_wanted = || {
        ticks = (ticks + 1) % STRIDE;
        ticks != 0 || !abandoned.as_ref().is_some_and(is_set)
    };
    let row = py.detach(|| sweep.run(run, is_wanted))?;
    Ok(row.map(|row| {
        let SweepRow { seed, stats, flight_seconds, hash, survivors: [first, second], .. } = row;
        let counts = [seed].into_iter().chain(stats.results().map(|(_, count)| count)).collect();
        let seconds = flight_seconds.map(|it| [it.mean, it.p50, it.p99, it.max]);
        (
            counts,
            seconds.unwrap_or([f64::NAN; 4]).into(),
            (hash.to_string(), row.seconds, first, second, row.won(), row.lead),
        )
    }))
}

/// The names of the counts in a [`Row`].
#[pyfunction]
pub fn sweep_count_names() -> Vec<&'static str> {
    Stats::default().results().map(|(name, _)| name).collect()
}
