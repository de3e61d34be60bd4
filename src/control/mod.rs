//! Controllers, and the schedule on which they decide.
//!
//! Shards run side by side. A controller reads a snapshot of all units, and writes only its own
//! pawn's intent and its shard's outbox. The outboxes are then acted on in id order.

mod angles;
mod controller;
mod dispatch;
mod erased;
mod kinds;
mod pawn;
mod schedule;
mod shared;
#[cfg(test)]
mod tests;
mod travel;

pub use angles::{angle_of, direction_at, direction_at_turns};
pub use controller::Controller;
pub(crate) use dispatch::{Context, Controllers, Detours, Registry, SavedControl, Scratch};
pub(crate) use erased::Kind;
pub use kinds::{
    AiController, AiState, PlayerController, PolicyController, PolicyState, RemoteController,
    RemoteState, ScriptState, ScriptedController,
};
pub use pawn::{InputId, Pawn, Peer};
pub(crate) use pawn::{MOST_CORNERS, Surroundings};
pub use travel::Travel;
