//! The world's geometry: the ground, its bounds, and where targets are.

mod bounds;
mod ceiling;
mod hills;
mod surfaces;
mod targets;
mod terrain;

pub(crate) use bounds::Bounds;
pub use hills::Hills;
pub(crate) use surfaces::Surfaces;
pub(crate) use targets::{TargetView, Targets};
pub use terrain::Terrain;
