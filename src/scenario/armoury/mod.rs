//! Munitions, weapons and unit types, wherever they are written: in a scenario, in its catalogs, or built in.
//!
//! `stock` finds a table by its name, and `compile` compiles each one when it is first named. `summary` and `unit_types`
//! do that for hosts that have no scenario.

mod compile;
mod stock;
mod summary;
mod unit_types;

pub(super) use compile::{Armoury, Arsenal};
pub(super) use stock::{Stock, Supply};
pub use summary::{UnitReport, UnitSummary, WeaponSummary};
pub use unit_types::UnitTypes;
