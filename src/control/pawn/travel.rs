//! Sending a pawn on a journey, and hearing how that ends.

use glam::Vec2;

use super::handle::{Pawn, length};
use super::outbox::TravelRequest;
use crate::control::travel::{Journey, Purpose, SIGHT, Scene, Travel, Trip};
use crate::lanes::{Lanes, V2};
use crate::model::Footing;
use crate::model::limits::{BODY_SPEED, COORDINATE};
use crate::unit::Conduct;

/// The seconds after which a pawn that is still asked to go tries again: where it could not get, and after a quarry.
const RETRY: f32 = 4.0;
const CHASE_RETRY: f32 = 1.0;

impl<'a> Pawn<'a> {
    /// As [`Self::go_to`], but round walls, steep slopes, any water that it cannot swim, and other bodies. Call it
    /// at each decision until it is no longer [`Travel::Underway`]. The world steers it in between, and has it
    /// decide when it ends. Any other steering gives up the journey.
    ///
    /// Pawns of one team that go to one point settle round it. If no way leads there it goes as near as it can. One
    /// that flies or rides a platform goes straight.
    pub fn travel_to(&mut self, point: Vec2, speed: f32, within: f32) -> Travel {
        self.travel(point, speed, within, Purpose::Gather)
    }

    /// Has it stand where it is and make way for nobody, until it is next steered.
    pub fn hold(&mut self) {
        if !self.row.holds {
            self.halt();
            self.row.holds = true;
            self.request_travel(TravelRequest::End(Conduct::Holds));
        }
    }

    pub(in crate::control) fn travel(
        &mut self,
        point: Vec2,
        speed: f32,
        within: f32,
        purpose: Purpose,
    ) -> Travel {
        let is_adrift = self.footing() == Footing::Swimming
            && !self.intent.flies()
            && self.body().swim_speed == 0.0;
        if point.is_nan() || is_adrift {
            self.halt();
            return Travel::Unreachable;
        }
        let point = V2::from(point.map(|cells| cells.within(-4.0 * COORDINATE, 4.0 * COORDINATE)));
        let trip =
            Trip { point, within: length(within), speed: speed.within(0.0, BODY_SPEED), purpose };
        let (scene, place, goal) = (self.scene(), self.point(), self.confined(point));
        if self.row.is_on_last_leg
            && self.has_arrived()
            && (goal - place).length() <= trip.within + scene.nearness(self.slot)
            && scene.is_in_bounds(self.slot, point, trip.within)
        {
            self.end_journey();
            return Travel::Arrived;
        }
        let journey = self.journey();
        match journey {
            Some(journey) if journey.state == Travel::Underway && journey.trip == trip => {
                return Travel::Underway;
            }
            Some(journey) if self.ending_holds(journey, &trip) => return journey.state,
            _ => {}
        }

        let goes_on = journey.filter(|it| {
            it.state == Travel::Underway && (it.trip.point, it.trip.purpose) == (point, purpose)
        });
        let is_clear = goes_on.is_some()
            || scene.clearance(self.slot, self.intent).is_none_or(|it| {
                match (goal - place).length() {
                    _ if it.is_open() => true,
                    distance if distance <= SIGHT * it.cell() => it.sees_from(place, goal),
                    _ => {
                        purpose == Purpose::Chase
                            && journey.is_some_and(|it| it.chases_straight([place, goal]))
                    }
                }
            });
        if goes_on.is_none() {
            self.steer(goal, trip.speed, Some(trip.within));
            self.row.is_on_last_leg = is_clear;
        }
        (self.row.has_journey, self.row.holds) = (true, false);
        self.request_travel(TravelRequest::Begin { trip, is_clear });
        Travel::Underway
    }

    /// Whether the way that a journey ended is still the answer for a trip.
    fn ending_holds(&self, journey: &Journey, trip: &Trip) -> bool {
        let seconds = (self.tick() as u32).wrapping_sub(journey.since) as f32 / self.tick_rate();
        let is_same = match trip.purpose {
            Purpose::Chase => journey.trip.purpose == trip.purpose && seconds < CHASE_RETRY,
            _ => (journey.trip.point, journey.trip.purpose) == (trip.point, trip.purpose),
        };
        // Its controller must hear of the end once, however long it takes to ask.
        let is_news = (self.tick() as u32).wrapping_sub(self.decided)
            >= (self.tick() as u32).wrapping_sub(journey.since);
        let has_stayed = (journey.mark - self.point()).length() <= 3.0 * self.radius() + 0.1;
        journey.state != Travel::Underway
            && is_same
            && (is_news || (has_stayed && (journey.state == Travel::Arrived || seconds < RETRY)))
    }

    /// Whether a body, other than the one in a slot, is close in front of it as it faces a point.
    pub(in crate::control) fn is_behind_another(&self, point: V2, but: usize) -> bool {
        let (Scene { table, index, physical, .. }, found) =
            (self.scene(), &mut self.outbox.borrow_mut().found.slots);
        let front = self.point() + (point - self.point()).capped(self.radius());
        index.touching(table, front, 1.5 * self.radius(), physical.backend, found);
        found
            .iter()
            .map(|&other| other as usize)
            .any(|other| other != self.slot && other != but && table.is_collider(other))
    }

    /// Its journey, as it was when this round of decisions began.
    #[inline]
    pub(in crate::control) fn journey(&self) -> Option<&'a Journey> {
        self.snapshot.shared.journeys.of(self.slot).filter(|_| self.row.has_journey)
    }

    /// Whether it can get to a point, by any way.
    pub(in crate::control) fn can_reach(&self, point: V2) -> bool {
        let scene = self.scene();
        scene.is_in_bounds(self.slot, point, 0.0)
            && (scene.map(self.slot, self.intent))
                .is_none_or(|map| map.joins(self.point(), self.confined(point)))
    }

    #[inline]
    pub(super) fn scene(&self) -> Scene<'a> {
        let snapshot = self.snapshot;
        let (table, index, physical) = (snapshot.table, snapshot.index, snapshot.context);
        Scene { table, index, physical, maps: &snapshot.shared.journeys.maps, tick: snapshot.tick }
    }

    #[inline]
    pub(super) fn end_journey(&mut self) {
        if std::mem::take(&mut self.row.has_journey) | std::mem::take(&mut self.row.holds) {
            self.request_travel(TravelRequest::End(Conduct::Plain));
        }
    }

    #[inline]
    fn request_travel(&self, request: TravelRequest) {
        self.outbox.borrow_mut().travels.push((self.slot, request));
    }
}
