//! Playing a scene into a world, for real or as a check.

mod causes;
mod census;
mod director;
mod doubts;
mod dry_run;
mod fault;
mod groups;
mod prepare;
mod saved;
mod scenery;
mod simulation;
mod stand_ins;
mod steps;
mod tick;
mod traces;

pub(crate) use simulation::Blueprint;
pub use simulation::{RunSettings, Simulation, SimulationCheckpoint};
