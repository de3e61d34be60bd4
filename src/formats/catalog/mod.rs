//! Movers and unit types from files: catalog XML and the project's own TOML, layered in order.

mod contents;
mod definition;
mod layers;
mod load;
mod mover_file;
mod report;
mod stack;
mod tables;
mod xml;

pub use contents::Catalog;
pub(crate) use layers::Layers;
pub use load::load_movers;
pub(crate) use mover_file::TABLE_LISTS;
pub(crate) use stack::StackReader;
pub(crate) use tables::Tables;
pub(crate) use xml::missile_default;
