//! Taking pawns round what is in their way.

use std::collections::VecDeque;

use glam::Vec2;

use super::outbox::Request;
use super::pawn::length;
use super::{Pawn, Snapshot};
use crate::lanes::V2;
use crate::model::Footing;
use crate::navigation::{Guidance, Navigator, Passage, WayId};
use crate::space::{Bounds, Terrain};
use crate::store::{Digest, clone_reusing_buffers, lengthen};
use crate::unit::{Table, plane};

/// The most pawns that are given a way in one tick.
const JOINS: usize = 512;
/// This many that ask for one goal together share a field.
const GROUP: usize = 8;
/// A way still serves a goal that has moved by this share of its distance.
const DRIFT: f32 = 0.25;

/// How a pawn's journey stands. See [`Pawn::travel_to`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Travel {
    /// It is walking, or waiting for its way to be found.
    Underway,
    /// It is there.
    Arrived,
    /// No way leads there. It has stopped.
    Unreachable,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Journey {
    #[default]
    None,
    /// With whether it may share a field.
    Queued(V2, bool),
    /// Still in the queue, so that no slot is in it twice however often its orders change.
    Withdrawn,
    /// With whether the way is a field.
    On(V2, WayId, bool),
    Refused(V2),
}

/// The routes and fields, and which pawn is on which.
#[derive(Debug, Default)]
pub(crate) struct Routes {
    pub navigator: Navigator,
    /// By slot, up to the last pawn that has needed one.
    pub(super) journeys: Vec<Journey>,
    pub(super) queue: VecDeque<u32>,
}

clone_reusing_buffers!(Routes { navigator, journeys, queue });

impl Routes {
    pub(super) fn journey_mut(&mut self, slot: usize) -> &mut Journey {
        lengthen(&mut self.journeys, slot + 1, Journey::default);
        &mut self.journeys[slot]
    }

    pub(super) fn ask(&mut self, slot: usize, goal: V2, may_share: bool) {
        if !matches!(self.journey_mut(slot), Journey::Queued(..) | Journey::Withdrawn) {
            self.release(slot);
            self.queue.push_back(slot as u32);
        }
        self.journeys[slot] = Journey::Queued(goal, may_share);
    }

    pub(super) fn release(&mut self, slot: usize) {
        let Some(journey) = self.journeys.get_mut(slot) else { return };
        match std::mem::take(journey) {
            Journey::Queued(..) | Journey::Withdrawn => *journey = Journey::Withdrawn,
            Journey::On(_, way, _) => self.navigator.release(way),
            Journey::None | Journey::Refused(_) => {}
        }
    }

    pub(super) fn rejoin(&mut self, slot: usize, table: &Table, terrain: Option<&Terrain>) {
        if let (Some(&Journey::On(_, way, _)), Some(terrain)) = (self.journeys.get(slot), terrain) {
            self.navigator.rejoin(terrain, way, plane(&table.places[slot]).into());
        }
    }

    /// Does a tick's share of the searching. `batch` is only room to work in.
    #[inline(never)]
    pub fn step(
        &mut self,
        table: &Table,
        terrain: &Terrain,
        bounds: Bounds,
        batch: &mut Vec<([u32; 2], u32)>,
    ) {
        batch.clear();
        for slot in self.queue.drain(..self.queue.len().min(JOINS)) {
            match &mut self.journeys[slot as usize] {
                Journey::Queued(goal, _) => batch.push(([goal.x, goal.y].map(f32::to_bits), slot)),
                withdrawn => *withdrawn = Journey::None,
            }
        }
        batch.sort_unstable();
        for group in batch.chunk_by(|one, next| one.0 == next.0) {
            for slot in group.iter().map(|&(_, slot)| slot as usize) {
                let Journey::Queued(goal, may_share) = self.journeys[slot] else { continue };
                let (passage, from, to) =
                    (passage(table, slot, bounds), plane(&table.places[slot]).into(), goal.into());
                let shares = may_share && (group.len() >= GROUP || self.navigator.has_field(to));
                let field =
                    shares.then(|| self.navigator.field(terrain, passage, from, to).ok()).flatten();
                let way = field.or_else(|| self.navigator.route(passage, from, to).ok());
                self.journeys[slot] = way
                    .map_or(Journey::Refused(goal), |way| Journey::On(goal, way, field.is_some()));
            }
        }
        self.navigator.step(terrain, Navigator::DEFAULT_BUDGET);
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        // The navigator has hashed every journey that it was asked for.
        digest.add(self.navigator.hash());
        for &slot in &self.queue {
            digest.add(slot);
            if let Journey::Queued(goal, may_share) = self.journeys[slot as usize] {
                digest.add_words(&[goal.x.to_bits(), goal.y.to_bits(), may_share.into()]);
            }
        }
    }
}

fn passage(table: &Table, slot: usize, Bounds { low, high }: Bounds) -> Passage {
    let (profile, radius) = (table.profile(slot), table.places[slot][3]);
    Passage {
        radius,
        slope: profile.slope(),
        wading: profile.body.swim_depth,
        swims: profile.body.swim_speed > 0.0,
        bounds: [Vec2::new(low.x, low.y), Vec2::new(high.x, high.y)],
    }
}

impl Pawn<'_> {
    /// As [`Self::go_to`], but round walls, steep slopes and any water that it cannot swim. Call it at
    /// each decision until it is no longer [`Travel::Underway`]. Any other steering ends the journey.
    ///
    /// If the straight line is not clear it waits while a way is searched for. Pawns that set out for
    /// one point together share the search. One that flies or rides a platform goes straight.
    pub fn travel_to(&mut self, point: Vec2, speed: f32, within: f32) -> Travel {
        let (snapshot, place, footing) = (self.snapshot, self.place(), self.footing());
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
        if self.seat.is_on_last_leg
            && self.has_arrived()
            && self.is_as_near_as_it_can_get(goal, length(within))
        {
            self.end_journey();
            return Travel::Arrived;
        }
        if footing == Footing::Slipping {
            // No way starts from here, so it sets out from wherever it comes to rest.
            self.halt();
            return Travel::Underway;
        }
        let is_grounded = !self.intent.flies() && snapshot.table.platform(self.slot).is_none();
        let Some(terrain) = snapshot.context.terrain.filter(|_| is_grounded) else {
            self.end_journey();
            return self.take_leg(goal, speed, within, true);
        };
        let was_going = self.seat.is_on_last_leg
            && self.intent.has_goal()
            && self.intent.aim == [goal.x, goal.y];
        let is_stuck =
            was_going && self.velocity().truncate().dot(self.heading()) < 0.1 * self.speed();
        let (cell, radius) = (terrain.surfaces().size, self.radius());
        if is_stuck
            && (goal - place).length() <= radius + cell
            && terrain.surfaces().patch(goal.x, goal.y).clearance < radius
        {
            // The goal is nearer to a wall than the pawn can get.
            self.halt();
            return Travel::Arrived;
        }

        let routes = &snapshot.shared.routes;
        let serves = |old: V2| (old - goal).length() <= DRIFT * (goal - place).length();
        let journey =
            if self.seat.has_journey { routes.journeys.get(self.slot).copied() } else { None };
        match journey.unwrap_or_default() {
            Journey::Queued(old, _) if serves(old) => {}
            Journey::Refused(old) if serves(old) => return Travel::Unreachable,
            Journey::On(old, way, is_field) if serves(old) => {
                match routes.navigator.guide(terrain, way, place.into(), &mut self.seat.leg) {
                    Guidance::Pending => {}
                    Guidance::Astray => self.request(Request::Rejoin),
                    Guidance::Corner(corner) => {
                        let corner = snapshot.context.physics.confine(corner.into(), radius);
                        return self.take_leg(corner, speed, cell / 4.0, false);
                    }
                    Guidance::Goal(_) => return self.take_leg(goal, speed, within, true),
                    Guidance::TooFar if is_field => self.ask_the_way(goal, false),
                    Guidance::TooFar | Guidance::Unreachable => {
                        self.stand();
                        return Travel::Unreachable;
                    }
                }
            }
            _ if (was_going && !is_stuck)
                || passage(snapshot.table, self.slot, snapshot.context.physics.bounds)
                    .is_clear(terrain, place.into(), goal.into()) =>
            {
                self.end_journey();
                return self.take_leg(goal, speed, within, true);
            }
            _ => self.ask_the_way(goal, true),
        }
        Travel::Underway
    }

    /// A pawn that others hold back stops short. That is arriving if they reach all the way to the
    /// goal, and not if it is only in a queue on the way there.
    fn is_as_near_as_it_can_get(&self, goal: V2, within: f32) -> bool {
        let (Snapshot { table, index, context, .. }, place) = (*self.snapshot, self.place());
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
        self.seat.is_on_last_leg = is_last;
        Travel::Underway
    }

    fn ask_the_way(&mut self, goal: V2, may_share: bool) {
        self.stand();
        (self.seat.has_journey, self.seat.is_on_last_leg, self.seat.leg) = (true, false, 0);
        self.request(Request::Ask(goal, may_share));
    }

    #[inline]
    pub(super) fn end_journey(&mut self) {
        if std::mem::take(&mut self.seat.has_journey) {
            self.request(Request::Release);
        }
    }
}
