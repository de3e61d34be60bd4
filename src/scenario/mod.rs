//! Scenarios: a world and all that happens in it, described in TOML.
//!
//! A [`Scenario`] is only text. Starting it compiles each table into its part of a `Scene`, which never
//! changes, and tries that in a dry run. A [`Simulation`] then plays the scene into a world, through the
//! public API alone.
//!
//! Each kind of table has a file, with its keys, its checks and what it does. From the bottom up:
//!
//! | Folder | Holds |
//! |---|---|
//! | `read`, `layout`, `members` | What the tables share: checked values, places, and lists of ids |
//! | `ground`, `scenery`, `units`, `combat`, `scripting` | The tables of things |
//! | `armoury` | Munitions, weapons and unit types by name, from the scenario, its catalogs or the library |
//! | `commands` | The list of what a timed command or a trigger can do |
//! | `scene` | The whole file |
//! | `run` | The director, the dry run and saves |

mod armoury;
mod combat;
mod commands;
mod ground;
mod layout;
mod members;
mod read;
mod run;
mod scene;
mod scenery;
#[cfg(test)]
mod schema;
mod scripting;
mod stress;
mod sweep;
mod units;

pub use armoury::{UnitReport, UnitSummary, UnitTypes, WeaponSummary};
pub(crate) use run::Blueprint;
pub use run::{RunSettings, Simulation, SimulationCheckpoint};
pub use scene::Scenario;
pub use stress::Stress;
pub use sweep::{FlightSeconds, Sweep, SweepRow};
