//! Policies, and the observations that they go by.

use std::path::PathBuf;

use enfilade::{Error, Policy};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::error::Result;
use crate::record::{Array, unit_ids};
use crate::world::World;

#[pyfunction]
pub fn add_policy(world: &World, name: &str, path: PathBuf) -> Result<()> {
    world.change(|world| Ok(world.add_policy(name, &Policy::load(path)?)?))
}

#[pyfunction]
pub fn observe<'py>(py: Python<'py>, world: &World, ids: &[u8]) -> Result<Array<'py>> {
    let observations: Vec<_> = world.read(|world| {
        let observe = |id| Ok(world.observe(id).ok_or(Error::NoSuchUnit(id))?);
        unit_ids(ids)?.into_iter().map(observe).collect()
    })?;
    Ok(PyByteArray::new(py, bytemuck::cast_slice(&observations)))
}
