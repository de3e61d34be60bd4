//! The controller for a pawn that runs a script.

mod controller;
mod host;
mod nodes;

pub use controller::{ScriptState, ScriptedController};
