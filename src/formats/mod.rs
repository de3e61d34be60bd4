//! Reading and writing files.

mod catalog;
mod heightmap;
mod input;
mod text;
mod toml_file;

pub use catalog::{Catalog, load_movers};
pub use heightmap::Heightmap;
