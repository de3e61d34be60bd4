//! What all pawns draw on: scripts, nodes, journeys and agents.

mod animations;
mod library;
mod nodes;

use std::sync::Arc;

pub(super) use animations::{Motions, PawnAnimation};
pub(super) use library::Library;

use super::travel::Journeys;
use crate::store::state;

state! {
    /// Controllers read it side by side, and ask for changes through their outboxes.
    #[derive(Debug, Default)]
    pub(crate) struct Shared {
        pub library: Arc<Library>,
        pub nodes: Arc<nodes::Nodes>,
        pub journeys: Journeys,
        pub animations: animations::Animations,
    }
}
