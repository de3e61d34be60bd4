//! The ground: heights, surfaces and water.

mod ceiling;
mod cells;
mod heights;
mod hills;
mod profile;
mod saved;
mod surfaces;

pub use heights::Terrain;
pub use hills::Hills;
pub(crate) use profile::{Profile, Sample};
pub(crate) use saved::SavedTerrain;
pub(crate) use surfaces::Surfaces;
