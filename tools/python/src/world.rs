//! Making, stepping, copying and describing a world.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};

use bindings::Host;
use enfilade::{Replay, RunSettings, Simulation, SimulationCheckpoint, Stats, Vec3, WorldBuilder};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{BusyError, EnfiladeError, Result, invalid};
use crate::journal::Journal;
use crate::record::{Array, id_rows};
use crate::settings::{Running, Source, event_mask, with};
use crate::terrain::Terrain;

/// How long ticks run between looks for Ctrl-C. A look takes the GIL, which a busy Python thread
/// can keep for 5 ms.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);

#[pyclass(frozen, module = "enfilade._native")]
pub struct World(Mutex<State>);

pub struct State {
    pub host: Host,
    pub journal: Journal,
}

/// A world's state at one moment, from `World.checkpoint`. It is in memory only.
#[pyclass(frozen, module = "enfilade")]
pub struct Checkpoint {
    state: SimulationCheckpoint,
    has_scenario: bool,
}

/// What a world without a scenario is made from, but for its terrain.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Rules {
    catalogs: Option<Vec<PathBuf>>,
    seed: u64,
    tick_rate: f32,
    gravity: f32,
    least_damage: f32,
    longest_flight: f32,
    bounds: Option<[[f32; 3]; 2]>,
}

/// Never waits. The holder may be this thread under a signal handler, or one lost in a `fork`.
pub fn lock<'a, T>(mutex: &'a Mutex<T>, what: &str) -> Result<MutexGuard<'a, T>> {
    Ok(mutex.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            BusyError::new_err(format!("another call is using this {what}"))
        }
        TryLockError::Poisoned(_) => {
            EnfiladeError::new_err(format!("a panic has spoilt this {what}"))
        }
    })?)
}

impl World {
    pub fn of(host: impl Into<Host>) -> Self {
        Self(Mutex::new(State { host: host.into(), journal: Journal::default() }))
    }

    pub fn lock(&self) -> Result<MutexGuard<'_, State>> {
        lock(&self.0, "world")
    }

    pub fn read<T>(&self, read: impl FnOnce(&enfilade::World) -> Result<T>) -> Result<T> {
        read(self.lock()?.host.world())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut enfilade::World) -> Result<T>) -> Result<T> {
        change(self.lock()?.host.simulation_mut()?.world_mut())
    }
}

#[pymethods]
impl World {
    #[staticmethod]
    fn build(
        py: Python<'_>,
        rules: Rules,
        terrain: Option<&Terrain>,
        running: Running,
    ) -> Result<Self> {
        py.detach(|| {
            let movers = match &rules.catalogs {
                Some(paths) => enfilade::load_movers(paths)?,
                None => enfilade::builtin_movers(),
            };
            let builder = running.builder()?.movers(movers).seed(rules.seed);
            let builder = builder
                .tick_rate(rules.tick_rate)
                .gravity(rules.gravity)
                .least_damage(rules.least_damage);
            let builder = builder.longest_flight(rules.longest_flight);
            let builder = with(builder, rules.bounds, |builder, [low, high]| {
                builder.bounds(Vec3::from(low), Vec3::from(high))
            });
            let builder = with(builder, terrain.map(|it| it.0.clone()), WorldBuilder::terrain);
            Ok(Self::of(Simulation::from(builder.build()?)))
        })
    }

    #[staticmethod]
    fn start(py: Python<'_>, source: Source, seed: Option<u64>, running: Running) -> Result<Self> {
        py.detach(|| {
            let settings = with(running.run_settings()?, seed, RunSettings::seed);
            Ok(Self::of(source.open()?.start(&settings)?))
        })
    }

    #[staticmethod]
    fn load(py: Python<'_>, save: &[u8], running: Running) -> Result<Self> {
        py.detach(|| Ok(Self::of(Simulation::load(save, running.builder()?)?)))
    }

    #[staticmethod]
    fn play(py: Python<'_>, replay: &[u8], running: Running) -> Result<Self> {
        py.detach(|| Ok(Self::of(Replay::from_bytes(replay)?.play(running.builder()?)?)))
    }

    fn seek(&self, py: Python<'_>, tick: u64) -> Result<()> {
        let State { host, journal } = &mut *self.lock()?;
        py.detach(|| host.seek(tick))?;
        journal.clear();
        Ok(())
    }

    fn start_recording(&self, hash_interval: u32) -> Result<()> {
        self.lock()?.host.simulation_mut()?.world_mut().start_recording(hash_interval);
        Ok(())
    }

    fn stop_recording(&self) -> Result<()> {
        self.lock()?.host.simulation_mut()?.world_mut().stop_recording();
        Ok(())
    }

    fn replay(&self, py: Python<'_>) -> Result<Vec<u8>> {
        py.detach(|| self.read(|world| Ok(world.replay()?.to_bytes())))
    }

    fn apply(&self, command: &str) -> Result<Option<u64>> {
        self.change(|world| Ok(bindings::json::apply(world, command)?))
    }

    fn describe(&self, kind: &str, id: u64) -> Result<String> {
        self.read(|world| Ok(bindings::json::describe(world, kind, id)?))
    }

    fn reports<'py>(&self, py: Python<'py>, kind: &str) -> Result<Array<'py>> {
        self.lock()?.journal.rows(py, kind)
    }

    fn is_decided(&self) -> Result<bool> {
        self.read(|world| Ok(world.is_decided()))
    }

    fn tier_counts(&self) -> Result<Vec<usize>> {
        self.read(|world| Ok(world.tier_counts().into()))
    }

    fn step(&self, py: Python<'_>, mut ticks: u64) -> Result<()> {
        let State { host, journal } = &mut *self.lock()?;
        journal.clear();
        while ticks > 0 {
            py.detach(|| -> Result<()> {
                let start = Instant::now();
                loop {
                    journal.step(host)?;
                    ticks -= 1;
                    if ticks == 0 || start.elapsed() >= SIGNAL_INTERVAL {
                        return Ok(());
                    }
                }
            })?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn save(&self, py: Python<'_>) -> Result<Vec<u8>> {
        py.detach(|| Ok(self.lock()?.host.save()?))
    }

    fn checkpoint(&self) -> Result<Checkpoint> {
        let state = self.lock()?;
        let simulation = state.host.simulation()?;
        Ok(Checkpoint { state: simulation.checkpoint(), has_scenario: simulation.has_scenario() })
    }

    fn restore(&self, checkpoint: &Checkpoint) -> Result<()> {
        let State { host, journal } = &mut *self.lock()?;
        let simulation = host.simulation_mut()?;
        if checkpoint.has_scenario != simulation.has_scenario() {
            let expected = "that both have a scenario, or neither";
            return Err(invalid("the checkpoint", "of another kind of world", expected));
        }
        simulation.restore(&checkpoint.state);
        journal.clear();
        Ok(())
    }

    fn state_hash(&self) -> Result<String> {
        self.read(|world| Ok(world.state_hash().to_string()))
    }

    fn set_event_mask(&self, names: Option<Vec<String>>) -> Result<()> {
        self.lock()?.host.simulation_mut()?.set_event_mask(event_mask(names.as_deref())?);
        Ok(())
    }

    fn terrain(&self) -> Result<Option<Terrain>> {
        self.read(|world| Ok(world.terrain().cloned().map(Terrain)))
    }

    fn groups<'py>(&self, py: Python<'py>) -> Result<Vec<(String, Array<'py>)>> {
        let state = self.lock()?;
        let groups = state.host.simulation()?.groups();
        groups.map(|(name, units)| Ok((name.into(), id_rows(py, units)?))).collect()
    }

    fn tick(&self) -> Result<u64> {
        Ok(self.lock()?.host.tick())
    }

    fn last_tick(&self) -> Result<Option<u64>> {
        Ok(self.lock()?.host.last_tick())
    }

    fn hash_was_verified(&self) -> Result<Option<bool>> {
        Ok(self.lock()?.host.hash_was_verified())
    }

    fn tick_rate(&self) -> Result<f32> {
        self.read(|world| Ok(world.tick_rate()))
    }

    fn seed(&self) -> Result<u64> {
        self.read(|world| Ok(world.seed()))
    }

    fn threads(&self) -> Result<usize> {
        self.read(|world| Ok(world.threads()))
    }

    fn simd(&self) -> Result<&'static str> {
        self.read(|world| Ok(world.simd().name()))
    }

    fn unit_count(&self) -> Result<usize> {
        self.read(|world| Ok(world.unit_count()))
    }

    fn missile_count(&self) -> Result<usize> {
        self.read(|world| Ok(world.missile_count()))
    }

    fn stats<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyDict>> {
        let (stats, stages) = {
            let host = &self.lock()?.host;
            let stats = host.world().stats();
            let stages: Vec<_> = host
                .simulation()
                .map_or_else(|_| stats.stages().collect(), |it| it.stages().collect());
            (stats, stages)
        };
        let (fields, seconds) = (PyDict::new(py), PyDict::new(py));
        for (name, count) in stats.counters() {
            fields.set_item(name, count)?;
        }
        for (name, time) in stages {
            seconds.set_item(name, time.as_secs_f64())?;
        }
        fields.set_item("lane_fill", stats.lane_fill())?;
        fields.set_item("stage_seconds", seconds)?;
        Ok(fields)
    }

    fn reset_stats(&self) -> Result<()> {
        self.lock()?.host.simulation_mut()?.reset_stats();
        Ok(())
    }
}

#[pyfunction]
pub fn counter_names() -> Vec<&'static str> {
    Stats::default().counters().map(|(name, _)| name).collect()
}
