//! Keeping every pawn's controller, calling it when it is due, and acting on what it asks for.

mod alarms;
mod calls;
mod controllers;
mod detours;
mod navigation;
mod registry;
mod requests;
mod saved;
mod shard;
mod signals;
mod stages;
mod task;

pub(crate) use controllers::{Context, Controllers, Scratch};
pub(crate) use detours::Detours;
pub(crate) use registry::Registry;
pub(crate) use saved::SavedControl;
