//! Steering a pawn along a route, round what it cannot cross.

use glam::Vec2;

use super::handle::{Pawn, length};
use super::outbox::Request;
use super::peer::Snapshot;
use crate::control::shared::{RouteRequest, passage};
use crate::lanes::V2;
use crate::model::Footing;
use crate::navigation::Guidance;

/// A route still serves a goal that has moved by this share of its distance.
const DRIFT: f32 = 0.25;

/// How far a pawn has got. See [`Pawn::travel_to`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Travel {
    /// It is walking, or waiting for its route to be found.
    Underway,
    /// It is there.
    Arrived,
    /// No route leads there. It has stopped.
    Unreachable,
}

impl Pawn<'_> {
    /// As [`Self::go_to`], but round walls, steep slopes and any water that it cannot swim. Call it at
    /// each decision until it is no longer [`Travel::Underway`]. Any other steering gives up the route.
    ///
    /// If the straight line is not clear it waits while a route is searched for. Pawns that set out for
    /// one point together share the search. One that flies or rides a platform goes straight.
    pub fn travel_to(&mut self, point: Vec2, speed: f32, within: f32) -> Travel {
        let (snapshot, place, footing) = (self.snapshot, self.point(), self.footing());
        let goal = snapshot.context.physics.confine(point.into(), self.radius());
        // NaN fails this too. A corner is the radius times the root of 2 from where a body fits.
        let is_in_bounds = (goal - point.into()).length() <= 1.5 * self.radius() + length(within);
        if !is_in_bounds
            || (footing == Footing::Swimming
                && !self.intent.flies()
                && self.body().swim_speed == 0.0)
        {
            self.halt();
            return Travel::Unreachable;
        }
        if self.row.is_on_last_leg
            && self.has_arrived()
            && self.is_as_near_as_it_can_get(goal, length(within))
        {
            self.release_route();
            return Travel::Arrived;
        }
        if footing == Footing::Slipping {
            // No route starts from here, so it sets out from wherever it comes to rest.
            self.halt();
            return Travel::Underway;
        }
        let is_grounded = !self.intent.flies() && snapshot.table.platform(self.slot).is_none();
        let Some(terrain) = snapshot.context.terrain.filter(|_| is_grounded) else {
            self.release_route();
            return self.take_leg(goal, speed, within, true);
        };
        let was_going = self.row.is_on_last_leg
            && self.intent.has_goal()
            && self.intent.aim == [goal.x, goal.y];
        let is_stuck =
            was_going && self.velocity().truncate().dot(self.heading()) < 0.1 * self.speed();
        let (cell, radius) = (terrain.surfaces().size, self.radius());
        let slot = self.slot;
        let passage = || passage(snapshot.table, slot, snapshot.context.physics.bounds);
        if is_stuck
            && (goal - place).length() <= radius + cell
            && !terrain.walls().cross(place, goal)
            && passage().is_cramped(terrain, goal.into())
        {
            // The goal is nearer to a wall, a cliff or deep water than the pawn can get.
            self.halt();
            return Travel::Arrived;
        }

        let routes = &snapshot.shared.routes;
        let serves = |old: V2| (old - goal).length() <= DRIFT * (goal - place).length();
        match routes.request(self.slot).filter(|_| self.row.has_route) {
            Some(RouteRequest::Queued { goal: old, .. }) if serves(old) => {}
            Some(RouteRequest::Refused { goal: old }) if serves(old) => return Travel::Unreachable,
            Some(RouteRequest::Granted { goal: old, route, is_field }) if serves(old) => {
                match routes.navigator.guide(terrain, route, place.into(), &mut self.row.leg) {
                    Guidance::Pending => {}
                    Guidance::Astray => self.request(Request::Rejoin),
                    Guidance::Corner(corner) => {
                        let corner = snapshot.context.physics.confine(corner.into(), radius);
                        return self.take_leg(corner, speed, cell / 4.0, false);
                    }
                    Guidance::Goal(_) => return self.take_leg(goal, speed, within, true),
                    Guidance::TooFar if is_field => self.ask_for_route(goal, false),
                    Guidance::TooFar | Guidance::Unreachable => {
                        self.stand();
                        return Travel::Unreachable;
                    }
                }
            }
            _ if (was_going && !is_stuck)
                || passage().is_clear(terrain, place.into(), goal.into()) =>
            {
                self.release_route();
                return self.take_leg(goal, speed, within, true);
            }
            _ => self.ask_for_route(goal, true),
        }
        Travel::Underway
    }

    /// A pawn that others hold back stops short. That is arriving if they reach all the way to the
    /// goal, and not if it is only in a queue on the way there.
    fn is_as_near_as_it_can_get(&self, goal: V2, within: f32) -> bool {
        let (Snapshot { table, index, context, .. }, place) = (*self.snapshot, self.point());
        let step = self.velocity().truncate().length() / self.tick_rate();
        let (near, found) = (3.0 * self.radius() + step + 0.1, &mut self.outbox.borrow_mut().found);
        (goal - place).length() <= within + near
            || [goal, (goal + place) * 0.5].into_iter().all(|point| {
                index.touches_another(
                    table,
                    (point, near + within),
                    self.slot,
                    context.backend,
                    found,
                )
            })
    }

    fn take_leg(&mut self, to: V2, speed: f32, within: f32, is_last: bool) -> Travel {
        self.steer(to, speed, Some(length(within)));
        self.row.is_on_last_leg = is_last;
        Travel::Underway
    }

    fn ask_for_route(&mut self, goal: V2, may_share: bool) {
        self.stand();
        (self.row.has_route, self.row.is_on_last_leg, self.row.leg) = (true, false, 0);
        self.request(Request::Route { goal, may_share });
    }

    #[inline]
    pub(super) fn release_route(&mut self) {
        if std::mem::take(&mut self.row.has_route) {
            self.request(Request::Release);
        }
    }
}
