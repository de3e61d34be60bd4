//! What a route tells a pawn.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::ground::Goal;
use crate::space::Surfaces;

/// What a pawn on a route should do next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Guidance {
    /// Wait: the search has not come this far.
    Pending,
    /// Walk straight to this point, and ask again there.
    Corner(Vec2),
    /// Walk straight to the goal, which is this point.
    Goal(Vec2),
    /// The pawn is off the route, or the terrain has changed under it. Call `Navigator::rejoin`.
    Astray,
    /// No route leads from here to the goal, or the route was released.
    Unreachable,
    /// The search ran out of memory first. A path reaches much further than a field.
    TooFar,
}

impl Guidance {
    #[inline]
    pub(super) fn toward(corner: Cell, goal: &Goal, surfaces: &Surfaces) -> Self {
        if corner == goal.footing && goal.is_on_footing {
            return Self::Goal(goal.point);
        }
        Self::Corner(corner.middle(surfaces))
    }
}
