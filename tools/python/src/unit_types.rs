//! Kinds of unit that are ready to spawn.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::error::{Result, plain};
use crate::world::World;

#[pyclass(frozen, module = "enfilade._native")]
pub struct UnitTypes(enfilade::UnitTypes);

#[pymethods]
impl UnitTypes {
    #[staticmethod]
    fn add(world: &World, catalogs: Vec<PathBuf>, names: Vec<String>) -> Result<Self> {
        world.change(|world| Ok(Self(bindings::unit_types(world, &catalogs, &names)?)))
    }

    fn units<'py>(&self, py: Python<'py>) -> Result<Vec<(&str, Bound<'py, PyAny>)>> {
        self.0.iter().map(|(name, unit)| Ok((name, plain(py, &unit)?))).collect()
    }

    fn class_bits(&self, name: &str) -> Option<u64> {
        self.0.class(name).map(|class| class.to_bits())
    }
}
