//! Reading and writing files.

mod builtin;
mod catalog;
mod heightmap;
mod input;
mod text;
mod toml_file;

pub use builtin::builtin_movers;
pub use catalog::{Catalog, load_movers};
pub use heightmap::Heightmap;
