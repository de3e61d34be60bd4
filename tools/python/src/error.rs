//! Turns errors into the exceptions of `enfilade._errors`.

use std::fmt::Display;

use enfilade::Error;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(enfilade._errors, BusyError);
pyo3::import_exception!(enfilade._errors, DivergedError);
pyo3::import_exception!(enfilade._errors, EnfiladeError);
pyo3::import_exception!(enfilade._errors, FileError);
pyo3::import_exception!(enfilade._errors, InvalidValueError);
pyo3::import_exception!(enfilade._errors, NoSuchEntityError);
pyo3::import_exception!(enfilade._errors, SaveError);
pyo3::import_exception!(enfilade._errors, UnknownNameError);

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception that `?` can make from the library's errors too.
pub struct Failure(PyErr);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let raise = match error {
            Error::InvalidValue { .. }
            | Error::InvalidMover { .. }
            | Error::OrderRefused { .. }
            | Error::Lacks { .. } => InvalidValueError::new_err::<String>,
            Error::UnknownName { .. } => UnknownNameError::new_err,
            Error::NoSuchUnit(_)
            | Error::NoSuchMissile(_)
            | Error::NoSuchSolid(_)
            | Error::NoSuchPlatform(_)
            | Error::NoSuchVine(_)
            | Error::NoSuchTrigger(_) => NoSuchEntityError::new_err,
            Error::File { .. } => FileError::new_err,
            Error::Save(_) | Error::Unsavable(_) => SaveError::new_err,
            Error::Diverged { .. } => DivergedError::new_err,
            _ => EnfiladeError::new_err,
        };
        Self(raise(error.to_string()))
    }
}

impl From<bindings::Error> for Failure {
    fn from(error: bindings::Error) -> Self {
        match error {
            bindings::Error::Library(error) => error.into(),
            bindings::Error::Invalid(message) => Self(InvalidValueError::new_err(message)),
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// Worded as [`Error::InvalidValue`] is.
pub fn invalid(what: &str, found: impl Display, expected: impl Display) -> Failure {
    Failure(InvalidValueError::new_err(format!("{what} is {found}; expected {expected}")))
}

/// Reads one of the library's types from Python's dicts, lists and scalars.
pub fn parse<T: DeserializeOwned>(what: &str, value: &Bound<'_, PyAny>) -> Result<T> {
    pythonize::depythonize(value)
        .map_err(|error| Failure(InvalidValueError::new_err(format!("{what}: {error}"))))
}

/// The reverse of [`parse`].
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> Result<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value).map_err(PyErr::from)?)
}
