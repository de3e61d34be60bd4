//! The controller for a pawn that runs a script.

mod controller;
mod host;
mod nodes;
mod walk;

pub use controller::{ScriptState, ScriptedController};
