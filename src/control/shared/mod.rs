//! What all pawns draw on: scripts, nodes, routes and agents.

mod animations;
mod library;
mod nodes;
mod routes;

use std::sync::Arc;

pub(super) use animations::{Motions, PawnAnimation};
pub(super) use library::Library;
pub(super) use routes::{RouteRequest, passage};

use crate::store::state;

state! {
    /// Controllers read it side by side, and ask for changes through their outboxes.
    #[derive(Debug, Default)]
    pub(crate) struct Shared {
        pub library: Arc<Library>,
        pub nodes: Arc<nodes::Nodes>,
        pub routes: routes::Routes,
        pub animations: animations::Animations,
    }
}
