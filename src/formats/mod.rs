//! Reading and writing files.

mod builtin;
mod catalog;
mod heightmap;
mod input;
mod script_file;
#[cfg(test)]
mod tests;
mod text;
mod toml_file;
mod weights;

pub use builtin::builtin_movers;
pub use catalog::{Catalog, load_movers};
pub use heightmap::Heightmap;

pub(crate) use builtin::{BUILTIN_UNITS, builtin_units, with_builtin_movers};
pub(crate) use catalog::{Layers, StackReader, TABLE_LISTS, Tables};
pub(crate) use text::{Source, expected_one_of, quoted};
pub(crate) use toml_file::{Document, Node, write_section};
