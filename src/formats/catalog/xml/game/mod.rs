//! A game's units, weapons and effects, translated into the project's own tables.
//!
//! `store` layers the entries, and `fields` reads one. `effect` gives each effect a type, `shots` follows a weapon's tree
//! of them, and `attack` folds the shots into what one weapon can do. `weapon` and `unit` make the tables, and
//! `translate` writes them out. Whatever has no place in a table goes into a unit's `notes`.

mod attack;
mod effect;
mod fields;
mod filter;
mod notes;
mod shots;
mod store;
mod translate;
mod unit;
mod weapon;

pub(in crate::formats) use translate::{Translation, translate};
