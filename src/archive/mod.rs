//! The bytes of saves and replays: their container, and comparing what is in two of them.

mod compare;
mod container;
mod packed;

pub(crate) use compare::Comparison;
pub use compare::Difference;
pub(crate) use container::{Contents, Kind, RULES_VERSION, kind_of, open, seal, size_of_body};
pub(crate) use packed::{Packed, check_growth};
