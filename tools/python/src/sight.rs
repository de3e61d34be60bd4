//! Alliances, and what teams see.

use enfilade::Visibility;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::Result;
use crate::record::{Array, Id, input, unit_id};
use crate::world::World;

#[pyfunction]
pub fn set_alliances(world: &World, alliances: Vec<Vec<u8>>) -> Result<()> {
    world.change(|world| {
        Ok(world.set_alliances(&Vec::from_iter(alliances.iter().map(Vec::as_slice)))?)
    })
}

#[pyfunction]
pub fn sees(world: &World, team: u8, ids: &[u8]) -> Result<Vec<bool>> {
    world.read(|world| input(ids, |Id { id }| Ok(world.sees(team, unit_id(id)?)?)))
}

#[pyfunction]
pub fn fog<'py>(
    py: Python<'py>,
    world: &World,
    team: u8,
    corner: [f32; 2],
    columns: u16,
    rows: u16,
) -> Result<Array<'py>> {
    let (mut row, mut bytes) = (vec![Visibility::Unexplored; columns.into()], Vec::new());
    world.read(|world| {
        for y in (0..rows).map(|index| corner[1] + f32::from(index)) {
            world.read_fog(team, [corner[0], y].into(), row.len(), &mut row)?;
            bytes.extend(row.iter().map(|&known| known as u8));
        }
        Ok(())
    })?;
    Ok(PyByteArray::new(py, &bytes))
}

#[pyfunction]
pub fn are_allied(world: &World, one: u8, other: u8) -> Result<bool> {
    world.read(|world| Ok(world.are_allied(one, other)))
}

#[pyfunction]
pub fn is_under_fog(world: &World, team: u8) -> Result<bool> {
    world.read(|world| Ok(world.is_under_fog(team)))
}
