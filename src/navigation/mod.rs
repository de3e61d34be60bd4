//! Pathfinding round walls, steep slopes and deep water, within a fixed count of work a tick.
//!
//! A route is an A* path for one pawn or a flow field for many. Both are searched from the goal
//! outward, and both are read as the next corner to walk straight to, so how often a pawn asks matters
//! little.

mod cell;
mod field;
mod ground;
mod guidance;
mod navigator;
mod path;
mod saved;
mod saved_search;
mod search;
#[cfg(test)]
mod tests;
mod tiles;
mod work;

pub(crate) use ground::Passage;
pub(crate) use guidance::Guidance;
pub(crate) use navigator::{Navigator, RouteId};
pub(crate) use saved::SavedNavigator;
