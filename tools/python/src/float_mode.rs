//! The wrapper that every public call of the package passes; see `_float_mode.py`.

use enfilade::DefaultFloatMode;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

#[pyfunction]
pub fn call_in_default_float_mode<'py>(
    function: &Bound<'py, PyAny>,
    arguments: &Bound<'py, PyTuple>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    let _mode = DefaultFloatMode::enter();
    function.call(arguments, Some(keywords))
}
