//! Many worlds of one scenario.

use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use enfilade::{Observation, Simulation, Strength};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::{Result, invalid};
use crate::record::{Array, Id, Layout, Row, id_rows, input, output, row, unit_ids};
use crate::settings::{Running, Source};
use crate::statuses::{UnitRow, unit_row};
use crate::world::{SIGNAL_INTERVAL, World, lock};

pub const LAYOUTS: &[(&str, Layout)] =
    &[("progress", ProgressRow::LAYOUT), ("team", TeamRow::LAYOUT)];

row!(ProgressRow { seed: u64, tick: u64, last_tick: u64, is_decided: bool });
row!(TeamRow { units: u32, health: f32 });

#[pyclass(frozen, module = "enfilade._native")]
pub struct Batch(Mutex<enfilade::Batch>);

impl Batch {
    fn lock(&self) -> Result<MutexGuard<'_, enfilade::Batch>> {
        lock(&self.0, "batch")
    }
}

fn numbers(bytes: &[u8]) -> Result<Vec<u64>> {
    input(bytes, |Id { id }| Ok(id))
}

fn resets(worlds: &[u8], seeds: &[u8]) -> Result<Vec<(usize, u64)>> {
    let indices = numbers(worlds)?.into_iter().map(|it| usize::try_from(it).unwrap_or(usize::MAX));
    Ok(indices.zip(numbers(seeds)?).collect())
}

/// An array of so many observations, which `fill` writes while Python runs on.
fn observations<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [Observation]) -> Result<()> + Send,
) -> Result<Array<'py>> {
    Ok(PyByteArray::new_with(py, count * size_of::<Observation>(), |bytes| {
        // Python aligns the memory of any array that is not empty.
        let out = if count == 0 { &mut [] } else { bytemuck::cast_slice_mut(bytes) };
        Ok(py.detach(|| fill(out))?)
    })?)
}

fn team_rows<'py>(py: Python<'py>, teams: &[Strength]) -> Result<Array<'py>> {
    output(py, teams.iter().map(|it| TeamRow { units: it.units, health: it.health }))
}

#[pymethods]
impl Batch {
    #[staticmethod]
    fn start(py: Python<'_>, source: Source, seeds: &[u8], running: Running) -> Result<Self> {
        py.detach(|| {
            let settings = running.run_settings()?;
            Ok(Self(enfilade::Batch::new(&source.open()?, numbers(seeds)?, &settings)?.into()))
        })
    }

    /// It runs as many ticks at a time as fit between two looks for Ctrl-C, so the worlds stay level.
    fn step(&self, py: Python<'_>, mut ticks: u32) -> Result<()> {
        let (batch, mut slice) = (&mut *self.lock()?, 16);
        while ticks > 0 {
            let (start, now) = (Instant::now(), slice.min(ticks));
            py.detach(|| batch.step(now))?;
            ticks -= now;
            slice = if start.elapsed() < SIGNAL_INTERVAL {
                now.saturating_mul(2)
            } else {
                now.div_ceil(2)
            };
            py.check_signals()?;
        }
        Ok(())
    }

    fn reset(&self, py: Python<'_>, worlds: &[u8], seeds: &[u8]) -> Result<()> {
        py.detach(|| Ok(self.lock()?.reset(&resets(worlds, seeds)?)?))
    }

    fn state_hashes(&self, py: Python<'_>) -> Result<Vec<String>> {
        py.detach(|| Ok(self.lock()?.state_hashes().iter().map(ToString::to_string).collect()))
    }

    fn observe<'py>(&self, py: Python<'py>, ids: &[u8]) -> Result<Array<'py>> {
        let (batch, ids) = (&*self.lock()?, unit_ids(ids)?);
        observations(py, batch.simulations().len() * ids.len(), |out| Ok(batch.observe(&ids, out)?))
    }

    /// Gives the observations, the teams, and a byte for whether each world is over.
    fn play<'py>(
        &self,
        py: Python<'py>,
        ids: &[u8],
        actions: &[u8],
        ticks: u32,
        worlds: &[u8],
        seeds: &[u8],
    ) -> Result<(Array<'py>, Array<'py>, Array<'py>)> {
        let (batch, ids, resets) = (&mut *self.lock()?, unit_ids(ids)?, resets(worlds, seeds)?);
        let mut standings = Vec::new();
        let seen = observations(py, batch.simulations().len() * ids.len(), |out| {
            standings = batch.play(&ids, actions, ticks, &resets, out)?;
            Ok(())
        })?;
        let teams = Vec::from_iter(standings.iter().map(|it| it.strengths));
        let are_over = Vec::from_iter(standings.iter().map(|it| u8::from(it.is_over)));
        Ok((seen, team_rows(py, teams.as_flattened())?, PyByteArray::new(py, &are_over)))
    }

    fn act(&self, py: Python<'_>, ids: &[u8], actions: &[u8]) -> Result<()> {
        py.detach(|| Ok(self.lock()?.act(&unit_ids(ids)?, actions)?))
    }

    /// The row of a unit that does not exist is left as zeros.
    fn units<'py>(&self, py: Python<'py>, ids: &[u8]) -> Result<Array<'py>> {
        let (batch, ids) = (self.lock()?, unit_ids(ids)?);
        let worlds = batch.simulations().iter().map(Simulation::world);
        let units = worlds.flat_map(|world| ids.iter().map(|&id| world.unit(id)));
        let size = batch.simulations().len() * ids.len() * UnitRow::SIZE;
        Ok(PyByteArray::new_with(py, size, |bytes| {
            for (unit, to) in units.zip(bytes.chunks_exact_mut(UnitRow::SIZE)) {
                unit.iter().for_each(|unit| unit_row(unit).write(to));
            }
            Ok(())
        })?)
    }

    fn teams<'py>(&self, py: Python<'py>) -> Result<Array<'py>> {
        let teams = py.detach(|| -> Result<_> { Ok(self.lock()?.strengths()) })?;
        team_rows(py, teams.as_flattened())
    }

    fn progress<'py>(&self, py: Python<'py>) -> Result<Array<'py>> {
        let row = |one: &Simulation| ProgressRow {
            seed: one.world().seed(),
            tick: one.tick(),
            last_tick: one.last_tick(),
            is_decided: one.world().is_decided(),
        };
        output(py, self.lock()?.simulations().iter().map(row))
    }

    fn groups<'py>(&self, py: Python<'py>) -> Result<Vec<(String, Array<'py>)>> {
        let batch = self.lock()?;
        let groups = batch.simulations()[0].groups();
        groups.map(|(name, units)| Ok((name.into(), id_rows(py, units)?))).collect()
    }

    fn world(&self, index: usize, running: Running) -> Result<World> {
        let batch = self.lock()?;
        let all = batch.simulations();
        let expected = || invalid("a world's index", index, format_args!("0 to {}", all.len() - 1));
        let save = all.get(index).ok_or_else(expected)?.save()?;
        Ok(World::of(Simulation::load(&save, running.builder()?)?))
    }
}
