//! The controllers that every world has.

mod ai;
mod assault;
mod fight;
mod flock;
mod orders;
mod player;
mod pursuit;
mod remote;
mod scripted;
mod waypoints;

use std::sync::Arc;

pub use ai::{AiController, AiState};
pub use player::PlayerController;
pub use remote::{RemoteController, RemoteState};
pub use scripted::{ScriptState, ScriptedController};

use super::erased::Kind;

/// In id order. A new one goes at the end, and needs nothing else: saves name their controllers.
pub(super) fn built_in() -> Vec<Arc<dyn Kind>> {
    vec![
        Arc::new(PlayerController),
        Arc::new(AiController),
        Arc::new(RemoteController),
        Arc::new(ScriptedController),
    ]
}
