//! The ground: heights, surfaces and water.

mod ceiling;
mod cells;
mod heights;
mod hills;
mod profile;
mod saved;
mod steepness;
mod surfaces;
mod walls;

pub use heights::Terrain;
pub use hills::Hills;
pub(crate) use profile::{Profile, Sample};
pub(crate) use saved::SavedTerrain;
pub(crate) use surfaces::Surfaces;
use walls::Walls;
