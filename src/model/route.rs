//! Asking for a route, and the answer.

use glam::Vec2;

use super::limits::{COORDINATE, check_number, check_point};
use super::{Body, Result};

/// A question for [`World::find_route`](crate::World::find_route) or
/// [`World::is_reachable`](crate::World::is_reachable).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct RouteQuery {
    /// Where it starts, in cells.
    pub from: Vec2,
    /// Its goal, in cells.
    pub to: Vec2,
    /// The size of what is to walk it, in cells.
    pub radius: f32,
    /// Says which slopes and which water it can cross.
    pub body: Body,
}

impl RouteQuery {
    /// For the default body, with no size.
    pub fn new(from: Vec2, to: Vec2) -> Self {
        Self { from, to, radius: 0.0, body: Body::new() }
    }

    /// Sets the radius, in cells.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the body.
    pub fn body(self, body: Body) -> Self {
        Self { body, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_point("a route's start", self.from)?;
        check_point("a route's goal", self.to)?;
        check_number("a route's radius", self.radius, 0.0, COORDINATE)?;
        self.body.check_each().try_for_each(|(_, result)| result)
    }
}

/// The way that a pawn would take, were no other bodies about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// Its start, its corners and its end, in cells.
    pub points: Vec<Vec2>,
    /// Whether it ends at its goal, or as near as its radius allows. If not, it ends at the nearest point
    /// that can be reached.
    pub arrives: bool,
}

impl Route {
    /// In cells.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}
