//! What the interfaces for C and for Python share. Their tests are its tests.

mod host;
pub mod json;

pub use host::{Host, unit_types};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Library(enfilade::Error),
    /// A wrong argument that never reached the library.
    Invalid(String),
}

impl From<enfilade::Error> for Error {
    fn from(error: enfilade::Error) -> Self {
        Self::Library(error)
    }
}
