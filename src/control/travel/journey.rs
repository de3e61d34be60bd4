//! One pawn's journey: where it was sent, and how it is getting on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::lanes::{Lanes, V2};
use crate::model::limits::{BODY_SPEED, FAR_OFF, check_number, check_vector};
use crate::model::{Formation, Result};
use crate::navigation::Route;
use crate::store::state;
use crate::unit::{Conduct, Helm, Intent};

/// A route still serves a goal that has moved by this share of its distance.
const DRIFT: f32 = 0.25;
/// A pawn gives up after going this many times the length of its way, and this many cells. Only one that goes in
/// circles does.
const WANDERING: (f32, f32) = (8.0, 256.0);
/// How far a vehicle is told that it can go on, past a point that it need not stop at, in cells.
const NO_STOP: f32 = 1000.0;
/// After this many reviews with no progress, wheels have no room to turn.
const STUCK: u16 = 12;

/// How far a pawn has got. See [`Pawn::travel_to`](crate::Pawn::travel_to).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Travel {
    /// It is on its way.
    Underway,
    /// It is there, or as near as its size and the others that are there allow.
    Arrived,
    /// It cannot get there. It has gone as near as it can, and stopped.
    Unreachable,
}

/// What a pawn is to do at its point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    /// Go on from it, at once or after a pause.
    Pass,
    Visit,
    /// Keep after it, as it moves.
    Chase,
    /// Settle round it, with any others that were sent there.
    Gather,
    /// The same in a formation, with this gap between edges.
    March(Formation, f32),
}

impl Purpose {
    /// Whether the point is only on the way to another.
    pub(super) fn goes_on(self) -> bool {
        matches!(self, Self::Pass | Self::Visit)
    }
}

state! {
    copy
    /// What a controller asked for.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Trip {
        pub point: V2,
        pub within: f32,
        pub speed: f32,
        pub purpose: Purpose => serialised,
    }
}

state! {
    #[derive(Debug, Serialize, Deserialize)]
    pub(crate) struct Journey {
        pub trip: Trip,
        pub state: Travel => serialised,
        /// Where it is really going: the point within the bounds, or its place in a group.
        pub goal: V2,
        /// If it has such a place, how far from the point the group reaches.
        pub(super) spread: Option<f32>,
        /// The low bits of the tick in which the group's places were laid out.
        pub(super) placed: u32,
        /// Whether those are round the nearest point that could be reached, and not round its own.
        pub(super) is_displaced: bool,
        /// Whether it has yet to be grouped with the others that set out for its point.
        pub(super) is_fresh: bool,
        /// The most that its group lets it go at, in cells a second.
        pub(super) pace: f32,
        /// It goes straight without one. Checkpoints share it.
        pub(super) route: Option<Arc<Route>>,
        /// Whether that was found in haste, so that a search with time to spare should replace it.
        pub(super) is_rough: bool,
        /// The goal that its route was found for.
        pub(super) routed_to: V2,
        /// Whether it waits for a search, and whether that is to go round bodies.
        pub(super) is_waiting: bool,
        pub(super) wants_detour: bool,
        /// Whether the latest such search found no way.
        pub(super) is_cut_off: bool,
        /// How many such searches it has asked for.
        pub(super) detours: u8,
        /// How many plain ones it has asked for since it last made progress, with nobody in its way.
        pub(super) retries: u8,
        /// The low bits of the tick in which it began to wait, or ended.
        pub since: u32,
        /// Where it was at its latest review or its end, and where it last saw its aim from.
        pub mark: V2,
        pub(super) anchor: V2,
        /// Its progress in cells, and its reviews, since it last made enough to count.
        pub(super) progress: f32,
        pub(super) stalled: u16,
        /// Where it last came to new ground, and how far it has walked about there.
        pub(super) milestone: V2,
        pub(super) walked: f32,
        /// For how many more reviews it passes through its allies.
        pub(super) squeeze: u8,
        /// How much further it may go, in cells, and whether that allows for a route.
        pub(super) allowance: f32,
        pub(super) has_had_route: bool,
    }
}

/// One pawn's rows.
pub(super) struct Rows<'a> {
    pub slot: usize,
    pub place: V2,
    pub journey: &'a mut Journey,
    pub intent: &'a mut Intent,
    pub helm: &'a mut Helm,
}

impl Journey {
    /// It waits for a search, unless the straight line `is_clear`.
    pub(super) fn new(trip: Trip, [place, goal]: [V2; 2], is_clear: bool, tick: u64) -> Self {
        Self {
            trip,
            state: Travel::Underway,
            goal,
            spread: None,
            placed: 0,
            is_displaced: false,
            is_fresh: matches!(trip.purpose, Purpose::Gather | Purpose::March(..)),
            pace: BODY_SPEED,
            route: None,
            is_rough: false,
            routed_to: goal,
            is_waiting: !is_clear,
            wants_detour: false,
            is_cut_off: false,
            detours: 0,
            retries: 0,
            since: tick as u32,
            mark: place,
            anchor: place,
            progress: 0.0,
            stalled: 0,
            milestone: place,
            walked: 0.0,
            squeeze: 0,
            allowance: WANDERING.0 * (goal - place).length() + WANDERING.1,
            has_had_route: false,
        }
    }

    /// Keeps what is of use in the journey that it replaces, so that a new order never stops a pawn.
    pub(super) fn take_over(&mut self, old: Self) {
        let place = self.mark;
        if self.trip.purpose == Purpose::Chase && old.trip.purpose == Purpose::Chase {
            (self.mark, self.progress, self.stalled) = (old.mark, old.progress, old.stalled);
            (self.milestone, self.walked) = (old.milestone, old.walked);
            (self.squeeze, self.is_cut_off, self.retries) =
                (old.squeeze, old.is_cut_off, old.retries);
        }
        let goes_round_bodies = old.route.as_ref().is_some_and(|it| !it.blockers.is_empty());
        if old.chases_straight([place, self.goal]) && !self.is_waiting {
            self.routed_to = old.routed_to;
        } else if old.serves([place, self.goal])
            && old.route.is_some()
            && (self.is_waiting || goes_round_bodies)
        {
            (self.route, self.routed_to, self.anchor) = (old.route, old.routed_to, old.anchor);
            self.is_rough = old.is_rough;
            self.is_waiting =
                old.is_waiting || (self.is_waiting && self.trip.purpose != Purpose::Chase);
        }
        if self.is_waiting && old.is_waiting {
            (self.since, self.wants_detour) = (old.since, old.wants_detour);
        }
    }

    /// Whether the way that was found will do from a place to another goal.
    #[inline]
    fn serves(&self, [place, goal]: [V2; 2]) -> bool {
        (self.routed_to - goal).length() <= DRIFT * (goal - place).length()
    }

    /// Whether it goes straight after a quarry that has not gone far since. Its reviews look out for what is in the way.
    #[inline]
    pub fn chases_straight(&self, ends: [V2; 2]) -> bool {
        self.trip.purpose == Purpose::Chase && self.is_on_last_leg() && self.serves(ends)
    }

    /// Whether it is going straight to its goal, and is known to be able to.
    #[inline]
    pub fn is_on_last_leg(&self) -> bool {
        self.state == Travel::Underway && self.route.is_none() && !self.is_waiting
    }

    pub fn conduct(&self) -> Conduct {
        match self.state {
            Travel::Underway if self.squeeze > 0 => Conduct::Squeezes,
            Travel::Underway => Conduct::Travels,
            _ => Conduct::Plain,
        }
    }

    /// Its next corner, or its goal.
    #[inline]
    pub(super) fn aim(&self) -> V2 {
        self.route.as_ref().map_or(self.goal, |route| route.corners()[0])
    }

    #[inline]
    pub(super) fn speed(&self) -> f32 {
        self.trip.speed.at_most(self.pace)
    }

    /// How near to its goal is near enough.
    #[inline]
    pub(super) fn within(&self) -> f32 {
        if self.spread.is_some() { 0.0 } else { self.trip.within }
    }

    /// Whether its aim is where it will stop.
    #[inline]
    pub(super) fn aims_at_end(&self) -> bool {
        self.route.as_ref().is_none_or(|route| route.is_whole() && route.corners().len() == 1)
    }

    /// How near to its aim is near enough.
    #[inline]
    pub(super) fn reach(&self) -> f32 {
        match &self.route {
            None if self.is_waiting => 0.0,
            None => self.within(),
            Some(_) if self.aims_at_end() => {
                (self.within() - (self.aim() - self.goal).length()).at_least(0.0)
            }
            Some(_) => 0.0,
        }
    }

    /// Has its pawn go where it says, or stand once it is over.
    #[inline]
    pub(super) fn steer(&self, place: V2, intent: &mut Intent, helm: &mut Helm) {
        if self.state != Travel::Underway {
            *helm = helm.released();
            if !intent.has_arrived() {
                intent.steer(V2::zero(), 0.0, None);
            }
            return;
        }
        let aim = self.aim();
        intent.steer(aim, self.speed(), Some(self.reach()));
        helm.pivots = self.stalled >= STUCK;
        helm.beyond = match self.route.as_ref().map(|route| route.corners()) {
            // A vehicle slows for a corner by how sharp that is.
            Some(&[_, next, ..]) => {
                let straightness =
                    (aim - place).direction().dot((next - aim).direction()).at_least(0.0);
                0.25 + straightness * (next - aim).length()
            }
            _ if self.trip.purpose == Purpose::Pass || !self.aims_at_end() => NO_STOP,
            _ => 0.0,
        };
    }

    pub(super) fn ask_for_route(&mut self, tick: u64) {
        if !std::mem::replace(&mut self.is_waiting, true) {
            self.since = tick as u32;
        }
    }

    /// With no route, it goes straight. `length` is about how long the route is.
    pub(super) fn take_route(&mut self, route: Option<Route>, place: V2, length: f32) {
        if route.is_some() && !std::mem::replace(&mut self.has_had_route, true) {
            self.allowance += WANDERING.0 * length;
        }
        (self.route, self.routed_to, self.anchor) = (route.map(Arc::new), self.goal, place);
        self.is_cut_off &= !self.wants_detour;
        (self.is_waiting, self.wants_detour, self.is_rough) = (false, false, false);
    }

    pub(super) fn end(&mut self, state: Travel, place: V2, tick: u64) {
        (self.state, self.mark, self.since) = (state, place, tick as u32);
        (self.route, self.is_waiting, self.is_fresh) = (None, false, false);
    }

    /// For one from a save.
    pub fn check(&self) -> Result<()> {
        for V2 { x, y } in
            [self.trip.point, self.goal, self.routed_to, self.mark, self.anchor, self.milestone]
        {
            check_vector("a point of its journey", [x, y, 0.0].into(), FAR_OFF)?;
        }
        let gap = if let Purpose::March(_, gap) = self.trip.purpose { gap } else { 0.0 };
        for cells in [self.trip.within, gap, self.spread.unwrap_or(0.0)] {
            check_number("a length of its journey", cells, 0.0, FAR_OFF)?;
        }
        for speed in [self.trip.speed, self.pace] {
            check_number("a speed of its journey", speed, 0.0, BODY_SPEED)?;
        }
        for cells in [self.progress, self.walked, self.allowance] {
            check_number("its journey's progress", cells, f32::MIN, f32::MAX)?;
        }
        self.route.as_ref().map_or(Ok(()), |route| route.check())
    }
}
