//! Taking a pawn along its route, and noting how it gets on.

use std::sync::Arc;

use super::avoidance::{Traveller, swerve};
use super::journey::{Rows, Travel};
use super::scene::{SIGHT, Scene, Tools};
use crate::lanes::{Lanes, V2, wrap};
use crate::model::{Drive, Footing};
use crate::navigation::{Blocker, Clearance, Passage, Route};
use crate::store::mix;
use crate::unit::Helm;

/// How far ahead a review looks for what has come between a pawn and its aim, in the terrain's cells.
const LOOK_AHEAD: f32 = 16.0;
/// One that others slow to this share of its speed takes corners wide, by up to this many of its radii.
const CROWDED: f32 = 0.9;
const BERTH: f32 = 24.0;
/// The most lost ground that a pawn must make good before it is progressing again, in reviews at full speed.
const SETBACK: f32 = 12.0;

/// Follows the journeys of one task.
pub(super) struct Follower<'a> {
    pub scene: Scene<'a>,
    pub changes: &'a [[V2; 2]],
    pub tools: &'a mut Tools,
    /// The latest that was needed. Neighbouring slots mostly have one kind of body, and threads would contend for
    /// the cache.
    pub latest: Option<(Passage, Clearance<'a>)>,
}

impl<'a> Follower<'a> {
    /// Gives whether it is hindered, and so is to be looked into.
    #[inline]
    pub fn advance(&mut self, pawn: &mut Rows, (looks, reviews): (bool, bool)) -> bool {
        let Scene { table, tick, .. } = self.scene;
        if !self.changes.is_empty() && (self.loses_place(pawn) || self.is_affected(pawn)) {
            pawn.journey.ask_for_route(tick);
        }
        let is_hindered = reviews && self.note_progress(pawn);
        if table.footing(pawn.slot) == Footing::Slipping {
            // No route starts from here, so it sets out from wherever it comes to rest.
            pawn.journey.ask_for_route(tick);
            pawn.intent.steer(V2::zero(), 0.0, None);
            return is_hindered;
        }
        if reviews && !pawn.journey.is_waiting {
            self.review(pawn);
        }
        if pawn.journey.route.is_some() {
            self.keep_to_route(pawn);
        }
        if pawn.intent.has_arrived() && pawn.journey.aims_at_end() && !pawn.journey.is_waiting {
            self.arrive(pawn);
        }
        pawn.journey.steer(pawn.place, pawn.intent, pawn.helm);
        let is_underway = pawn.journey.state == Travel::Underway;
        // One whose way was clear looks half as often.
        if is_underway && (reviews || (looks && pawn.helm.swerve != Helm::STRAIGHT)) {
            let traveller = Traveller::of(pawn, &self.scene);
            self.find_clearance(pawn);
            let clearance = self.latest.as_ref().map(|it| &it.1).filter(|it| !it.is_open());
            pawn.helm.is_guided = self.latest.is_some();
            pawn.helm.swerve = swerve(&traveller, &self.scene, clearance, &mut self.tools.found);
        }
        is_hindered && is_underway
    }

    /// The cells that a review reads first.
    #[inline]
    pub fn prefetch_way(&self, place: V2, aim: V2) {
        let Some(cells) = self.scene.physical.terrain.map(|terrain| terrain.surfaces()) else {
            return;
        };
        let middle = place + (aim - place).capped(LOOK_AHEAD * cells.size) * 0.5;
        [place, middle].into_iter().for_each(|V2 { x, y }| cells.prefetch(x, y));
    }

    /// Leaves it in `latest`, or nothing if the pawn goes straight.
    #[inline]
    fn find_clearance(&mut self, pawn: &Rows) {
        let passage = self.scene.passage(pawn.slot, pawn.intent).map(|it| it.1);
        if passage != self.latest.as_ref().map(|it| it.0) {
            self.latest = passage.zip(self.scene.clearance(pawn.slot, pawn.intent));
        }
    }

    /// Has it give up its place in a group, unless that is still in view of the point. The point may have come within
    /// reach, or a wall between them.
    #[cold]
    fn loses_place(&mut self, pawn: &mut Rows) -> bool {
        self.find_clearance(pawn);
        let (Scene { physical, table, .. }, journey) = (self.scene, &mut *pawn.journey);
        let point = physical.physics.confine(journey.trip.point, table.radius(pawn.slot));
        let is_hidden = |it: &Clearance| {
            !(it.sees(journey.goal, journey.goal)
                && it.sees_as(journey.goal, point, 0.1 * it.radius))
        };
        let loses = journey.spread.is_some()
            && (journey.is_displaced || self.latest.as_ref().is_some_and(|it| is_hidden(&it.1)));
        if loses {
            (journey.goal, journey.spread, journey.is_fresh) = (point, None, true);
        }
        loses
    }

    /// Whether the ground has changed near what is left of its way. Any change may open one that was closed.
    #[cold]
    fn is_affected(&mut self, pawn: &Rows) -> bool {
        let (Rows { slot, place, journey, .. }, scene) = (pawn, self.scene);
        match &journey.route {
            None => {
                self.find_clearance(pawn);
                self.latest.as_ref().is_some_and(|(_, it)| !it.sees_from(*place, journey.goal))
            }
            Some(route) => {
                self.falls_short(pawn, route)
                    || (scene.map(*slot, pawn.intent)).is_some_and(|map| {
                        self.changes.iter().any(|&area| route.nears(&map, *place, area))
                    })
            }
        }
    }

    #[inline]
    fn falls_short(&self, pawn: &Rows, route: &Route) -> bool {
        (route.end - pawn.journey.routed_to).length() > 1.5 * self.scene.table.radius(pawn.slot)
    }

    fn note_progress(&mut self, Rows { slot, place, journey, intent, .. }: &mut Rows) -> bool {
        let (aim, radius) = (journey.aim(), self.scene.table.radius(*slot));
        let mark = std::mem::replace(&mut journey.mark, *place);
        // A quarry draws away, so only the pawn's own move counts. This is the fall in distance, without its rounding.
        let (before, after) = (aim - mark, aim - *place);
        let gain =
            (*place - mark).dot(before + after) / (before.length() + after.length()).nonzero();
        let expected = journey.speed() * self.scene.review_seconds();
        let (body, forward) = (&self.scene.table.profile(*slot).body, V2::from_angle(intent.yaw));
        let turn = wrap(intent.yaw - intent.yaw_before).abs()
            * 360.0
            * self.scene.physical.physics.tick_rate;
        let is_coming_round = match body.drive {
            Drive::Foot => false,
            Drive::Tracked => turn > 0.5 * body.turn_rate,
            _ => turn > 0.0 && forward.dot(*place - mark) > 0.4 * expected,
        };
        let is_turning = is_coming_round && forward.dot((aim - *place).direction()) < 0.5;
        journey.allowance -= (*place - mark).length().at_most(expected).at_least(0.05 * expected);
        journey.progress = (journey.progress + gain).at_least(-SETBACK * expected);
        journey.squeeze = journey.squeeze.saturating_sub(1);
        // One that runs to and fro gains on each of its aims in turn.
        let haunt = 4.0 * radius + 0.5;
        journey.walked += (*place - mark).length();
        if (*place - journey.milestone).length() > haunt {
            (journey.milestone, journey.walked, journey.is_cut_off) = (*place, 0.0, false);
        }
        if journey.walked < 3.0 * haunt
            && journey.progress > (0.5 * radius + 0.1).at_most(2.0 * expected).at_least(0.0)
        {
            (journey.progress, journey.stalled, journey.retries) = (0.0, 0, 0);
        } else if !is_turning {
            journey.stalled = journey.stalled.saturating_add(1);
        }
        let is_slowed = journey.trip.purpose.goes_on() && gain < 0.8 * expected;
        journey.stalled > 1
            || journey.squeeze == 1
            || journey.allowance < 0.0
            || (is_slowed && journey.is_on_last_leg())
    }

    /// Takes any short cut that has come into view, and finds the way back for one that has strayed.
    fn review(&mut self, pawn: &mut Rows) {
        self.find_clearance(pawn);
        let (scene, place, clearance) =
            (self.scene, pawn.place, self.latest.as_ref().map(|it| &it.1));
        let (journey, radius) = (&mut *pawn.journey, scene.table.radius(pawn.slot));
        let range = SIGHT * clearance.map_or(f32::INFINITY, Clearance::cell);
        if let Some(route) = &mut journey.route {
            let is_clear = |route: &Route, to: V2| {
                !Blocker::any_bars(&route.blockers, [place, to], radius)
                    && clearance
                        .is_none_or(|it| (to - place).length() <= range && it.sees_from(place, to))
            };
            if is_clear(route, journey.goal) {
                return journey.take_route(None, place, 0.0);
            } else if route.corners().get(1).is_some_and(|&next| is_clear(route, next)) {
                Arc::make_mut(route).pass_corner();
            }
        }
        let Some(clearance) = clearance.filter(|it| !it.is_open()) else { return };
        // Walls slide it past what only its edge would touch.
        let sees = |to: V2| {
            let ahead = place + (to - place).capped(LOOK_AHEAD * clearance.cell());
            clearance.sees_as(place, ahead, 0.5 * clearance.radius)
                || clearance.sees_from(place, ahead)
        };
        // A crowd that all made for the very corner would jam there, however much room there was beside it.
        let is_crowded = pawn.helm.swerve.x < CROWDED;
        if let Some(route) = journey.route.as_mut().filter(|it| is_crowded && !it.is_wide) {
            let share = (mix(pawn.slot as u64) >> 40) as f32 / (1 << 24) as f32;
            Arc::make_mut(route).widen(clearance, place, share * BERTH * radius);
        }
        if sees(journey.aim()) {
            journey.anchor = place;
            return;
        }
        // Wheels would have to turn right round to go back.
        let is_near = (journey.anchor - place).length() < LOOK_AHEAD * clearance.cell()
            && scene.table.profile(pawn.slot).body.drive != Drive::Wheeled;
        let can_go_back =
            is_near && sees(journey.anchor) && clearance.sees_from(journey.anchor, journey.aim());
        match (&mut journey.route, can_go_back.then(|| scene.map(pawn.slot, pawn.intent)).flatten())
        {
            (Some(route), Some(map)) => {
                Arc::make_mut(route).rejoin(&map, place, journey.anchor, &mut self.tools.search);
            }
            _ => journey.ask_for_route(scene.tick),
        }
    }

    /// Turns the corners that it comes to, and makes more.
    fn keep_to_route(&mut self, pawn: &mut Rows) {
        let (scene, slot, place) = (self.scene, pawn.slot, pawn.place);
        let is_short =
            pawn.journey.route.as_ref().is_some_and(|route| self.falls_short(pawn, route));
        let (journey, body) = (&mut *pawn.journey, &scene.table.profile(slot).body);
        if is_short
            && journey.spread.is_none()
            && (journey.trip.point - place).length() <= journey.trip.within
        {
            return journey.end(Travel::Arrived, place, scene.tick);
        }
        let step = journey.speed() * scene.physical.physics.seconds;
        let slack = match body.drive {
            Drive::Foot | Drive::Tracked => step.at_most(0.5 * scene.table.radius(slot)),
            _ => step.at_least(0.5 * scene.table.radius(slot)),
        };
        let Some(route) = &mut journey.route else { return };
        let distance = (route.corners()[0] - place).length();
        let has_passed = |corners: &[V2]| {
            let is_wheeled = !matches!(body.drive, Drive::Foot | Drive::Tracked);
            is_wheeled
                && journey.stalled < 2
                && distance < body.turn_radius
                && (corners[1] - corners[0]).dot(place - corners[0]) > 0.0
        };
        let is_there = distance <= slack || (pawn.intent.has_arrived() && distance <= step + 0.2);
        if route.corners().len() > 1 && (is_there || has_passed(route.corners())) {
            journey.anchor = route.corners()[0];
            Arc::make_mut(route).pass_corner();
        }
        let cell = scene.physical.terrain.map_or(1.0, |terrain| terrain.surfaces().size);
        if route.runs_short(place, cell) && !journey.is_waiting {
            let extends = |map| Arc::make_mut(route).extend(&map, place, &mut self.tools.search);
            if !scene.map(slot, pawn.intent).is_some_and(extends) {
                journey.ask_for_route(scene.tick);
            }
        }
        if journey.aims_at_end() && !journey.is_waiting {
            if journey.routed_to != journey.goal && (is_short || distance < LOOK_AHEAD * cell) {
                journey.ask_for_route(scene.tick);
            } else if journey.aim() == journey.goal {
                journey.take_route(None, place, 0.0);
            }
        }
    }

    /// For one that has stopped at its last aim. It goes on if others only made it stop short.
    fn arrive(&mut self, Rows { slot, place, journey, intent, .. }: &mut Rows) {
        let scene = self.scene;
        if (journey.aim() - *place).length() <= journey.reach() + scene.nearness(*slot) {
            let verdict = scene.verdict(*slot, journey, intent, self.tools);
            journey.end(verdict, *place, scene.tick);
        }
    }
}
