//! Terrain from image files.

mod load;
mod mask;
mod png;
mod raw;
mod samples;
mod tiles;

pub use load::Heightmap;
