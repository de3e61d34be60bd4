//! Ways round walls, steep slopes and deep water, found within a fixed count of work a tick.
//!
//! A way is a route for one pawn or a field for many. Both are searched from the goal outward, and
//! both are read as the next corner to walk straight to, so how often a pawn asks matters little.

mod cell;
mod field;
mod ground;
mod navigator;
mod route;
mod saved;
mod saved_search;
mod search;
#[cfg(test)]
mod tests;
mod tiles;
mod work;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) use ground::Passage;
pub(crate) use navigator::Navigator;
pub(crate) use saved::SavedNavigator;

use crate::model::Handle;
use crate::space::Surfaces;

/// Names a route or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct WayId(Handle);

/// What a pawn on a way should do next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Guidance {
    /// Wait: the search has not come this far.
    Pending,
    /// Walk straight to this point, and ask again there.
    Corner(Vec2),
    /// Walk straight to the goal, which is this point.
    Goal(Vec2),
    /// The pawn is off the way, or the terrain has changed under it. Call [`Navigator::rejoin`].
    Astray,
    /// No way leads from here to the goal, or the way was released.
    Unreachable,
    /// The search ran out of memory first. A route reaches much further than a field.
    TooFar,
}

impl Guidance {
    #[inline]
    fn toward(corner: cell::Cell, goal: &ground::Goal, surfaces: &Surfaces) -> Self {
        if corner == goal.footing && goal.is_on_footing {
            return Self::Goal(goal.point);
        }
        Self::Corner(corner.middle(surfaces))
    }
}
