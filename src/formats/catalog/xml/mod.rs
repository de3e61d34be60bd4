//! The mover catalogs of StarCraft II and Heroes of the Storm.
//!
//! `document` parses a file, and `entries` finds what each of its entries starts from. `entry` lays
//! the element over that, field by field, by the tables in `phase` and `overlay`, and makes a
//! mover of the result.

mod array;
mod chain;
mod document;
mod element;
mod entries;
mod entry;
mod limits;
mod overlay;
mod phase;
mod reader;
mod value;

pub(super) use entries::Entries;
pub(super) use entry::MISSILE_DEFAULT;
pub(crate) use entry::missile_default;
