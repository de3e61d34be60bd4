//! The controllers that every world has.

mod action;
mod ai;
mod assault;
mod fight;
mod flock;
mod orders;
mod player;
mod policy;
mod pursuit;
mod remote;
mod scripted;
mod waypoints;

use std::sync::Arc;

pub use ai::{AiController, AiState};
pub use player::PlayerController;
pub use policy::{PolicyController, PolicyState};
pub use remote::{RemoteController, RemoteState};
pub use scripted::{ScriptState, ScriptedController};

use super::erased::Kind;

/// Those that have a constant of [`ControllerId`](crate::ControllerId), in id order.
pub(super) fn built_in() -> Vec<Arc<dyn Kind>> {
    vec![
        Arc::new(PlayerController),
        Arc::new(AiController),
        Arc::new(RemoteController),
        Arc::new(ScriptedController),
    ]
}
