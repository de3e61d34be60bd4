//! The catalogs of StarCraft II and Heroes of the Storm.
//!
//! `document` parses a file, and `entries` finds what each of its entries starts from. `entry` lays
//! the element over that, field by field, by the tables in `phase` and `overlay`, and makes a
//! mover of the result. `game` reads the units, weapons and effects, once something asks for them.

mod array;
mod chain;
mod document;
mod element;
mod entries;
mod entry;
mod game;
mod includes;
mod limits;
mod overlay;
mod phase;
mod reader;
mod value;

pub(super) use entries::Entries;
pub(super) use entry::MISSILE_DEFAULT;
pub(crate) use entry::missile_default;
pub(super) use game::{Translation, translate};
pub(super) use includes::includes;
