//! Walking from point to point.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::control::pawn::MOST_CORNERS;
use crate::control::travel::Purpose;
use crate::control::{Pawn, Travel};
use crate::lanes::{Lanes, V2};
use crate::model::limits::{COORDINATE, MAGNITUDE};
use crate::model::{Formation, Refusal, UnitEventKind};
use crate::store::{Moment, ticks_in};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Style {
    /// To each point in turn, and no further.
    Once,
    /// Round the points for ever.
    Loop,
    /// Each point is a move from the goal before, for ever.
    Moves,
    /// As `Once`, in a formation.
    March(Formation),
}

impl Style {
    fn has_end(self) -> bool {
        matches!(self, Self::Once | Self::March(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Waypoints {
    #[serde(deserialize_with = "some_points")]
    points: Arc<[Vec2]>,
    goal: Vec2,
    /// How near to the last point is near enough, or if there is no last, the seconds at each, or
    /// a formation's gap.
    amount: f32,
    next: u16,
    style: Style,
    /// Only a path that has no end keeps time, and one from format 1 not until its next leg.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timing: Option<Timing>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_gone_round: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Timing {
    /// When it sets off for its goal.
    Pausing(Moment),
    /// When it is due there. It was sent only as far as the latest tick would take it.
    SettingOff(Moment),
    /// When it is due there.
    Walking(Moment),
}

impl Waypoints {
    pub fn new(
        pawn: &Pawn,
        style: Style,
        points: &Arc<[Vec2]>,
        amount: f32,
    ) -> Result<Self, Refusal> {
        let &first = points.first().ok_or(Refusal::Needs("at least one point"))?;
        let goal = if style == Style::Moves { pawn.position().truncate() + first } else { first };
        let leg = V2::from(goal) - pawn.point();
        let due = pawn.end_of_leg(Moment::at(pawn.tick()), leg, leg.length());
        let timing = (!style.has_end()).then_some(Timing::Walking(due));
        Ok(Self {
            points: points.clone(),
            goal,
            amount,
            next: 0,
            style,
            timing,
            has_gone_round: false,
        })
    }

    /// Gives how the path ended, if it has.
    #[inline]
    pub fn follow(&mut self, pawn: &mut Pawn) -> Option<UnitEventKind> {
        if !self.style.has_end() {
            self.go_round(pawn);
            return None;
        }
        match self.steer(pawn) {
            Travel::Underway => return None,
            Travel::Unreachable => return Some(UnitEventKind::Unreachable),
            Travel::Arrived => pawn.report(self.reached()),
        }
        if self.is_at_last() {
            return Some(UnitEventKind::Arrived);
        }
        self.take_next_goal();
        pawn.halt();
        self.steer(pawn);
        None
    }

    pub fn name(&self) -> &'static str {
        match self.style {
            Style::Once => "go_to",
            Style::Loop => "patrol",
            Style::Moves => "pattern",
            Style::March(_) => "march",
        }
    }

    /// Whether one that has no end has been to all of its points.
    pub fn has_gone_round(&self) -> bool {
        self.has_gone_round
    }

    /// It passes over what it cannot reach.
    #[inline]
    fn go_round(&mut self, pawn: &mut Pawn) {
        let now = Moment::at(pawn.tick());
        let due = match self.timing {
            Some(Timing::Pausing(until)) => return self.set_off(pawn, until),
            Some(Timing::SettingOff(due)) => {
                pawn.halt();
                due
            }
            Some(Timing::Walking(due)) => due,
            None if pawn.is_waiting() => return,
            None => now,
        };
        let (event, arrival) = match self.steer(pawn) {
            Travel::Underway => return self.walk_on(pawn, due),
            Travel::Arrived => (self.reached(), pawn.arrival(due)),
            Travel::Unreachable => (UnitEventKind::Unreachable, now),
        };
        pawn.report(event);
        pawn.halt();
        self.take_next_goal();
        self.set_off(pawn, self.after_pause(arrival, pawn));
    }

    /// Starts the next leg from where it stands, if the coming tick is the time for that.
    fn set_off(&mut self, pawn: &mut Pawn, departure: Moment) {
        if !departure.is_before(pawn.end_of_tick()) {
            self.timing = Some(Timing::Pausing(departure));
            let is_at_end = !departure.is_before(Moment::at(departure.tick));
            let ticks = departure.tick.saturating_sub(pawn.tick() + u64::from(!is_at_end));
            return pawn.wake_in(ticks.clamp(1, u32::MAX.into()) as u32);
        }
        let from = pawn.point();
        if Moment::at(pawn.tick()).is_before(departure) && self.is_straight(pawn, from) {
            return self.take_legs(pawn, from, departure);
        }
        self.steer(pawn);
        self.walk_on(pawn, self.end_of_leg(pawn, from, departure));
    }

    /// Lets it walk to its goal, unless it is to leave that within the coming tick.
    #[inline]
    fn walk_on(&mut self, pawn: &mut Pawn, mut due: Moment) {
        if pawn.nears_goal(&mut due) && self.is_left_in_tick(due, pawn) {
            let (corner, departure) = self.pass(pawn, due);
            self.take_legs(pawn, corner, departure);
        } else {
            self.timing = Some(Timing::Walking(due));
        }
    }

    /// Spends the rest of the coming tick on the legs from a point on.
    fn take_legs(&mut self, pawn: &mut Pawn, mut from: V2, mut departure: Moment) {
        let first = departure;
        for legs in 1.. {
            let due = self.end_of_leg(pawn, from, departure);
            let is_straight = self.is_straight(pawn, from);
            // Points that are all in one place would otherwise be reported over and over.
            let is_on_the_spot = legs >= self.points.len() && !first.is_before(due);
            let may_pass = is_straight && legs < MOST_CORNERS && !is_on_the_spot;
            if !(may_pass && pawn.keeps_time() && self.is_left_in_tick(due, pawn)) {
                let to = if is_straight { pawn.confined(self.goal.into()) } else { from };
                self.timing = Some(Timing::SettingOff(due));
                return pawn.walk_part([from, to], [departure, due]);
            }
            (from, departure) = self.pass(pawn, due);
        }
    }

    /// Gives the goal that it passes, and when it leaves that.
    fn pass(&mut self, pawn: &mut Pawn, arrival: Moment) -> (V2, Moment) {
        let corner = pawn.confined(self.goal.into());
        pawn.pass(corner, arrival, self.reached());
        self.take_next_goal();
        (corner, self.after_pause(arrival, pawn))
    }

    fn is_left_in_tick(&self, arrival: Moment, pawn: &Pawn) -> bool {
        self.after_pause(arrival, pawn).is_before(pawn.end_of_tick())
    }

    fn after_pause(&self, arrival: Moment, pawn: &Pawn) -> Moment {
        arrival.after(ticks_in(self.amount.within(0.0, MAGNITUDE), pawn.tick_rate()))
    }

    fn end_of_leg(&self, pawn: &Pawn, from: V2, departure: Moment) -> Moment {
        let (next, count) = (usize::from(self.next), self.points.len());
        let previous = match self.style {
            Style::Moves => Vec2::ZERO,
            _ => self.points[(next + count - 1) % count],
        };
        let planned = V2::from(self.points[next % count] - previous).length();
        pawn.end_of_leg(departure, pawn.confined(self.goal.into()) - from, planned)
    }

    fn is_straight(&self, pawn: &Pawn, from: V2) -> bool {
        match self.style {
            Style::Moves => pawn.fits_in_step(from, pawn.confined(self.goal.into())),
            _ => pawn.is_clear(from, self.goal.into()),
        }
    }

    fn take_next_goal(&mut self) {
        self.next = ((usize::from(self.next) + 1) % self.points.len()) as u16;
        self.has_gone_round |= self.next == 0;
        let point = self.points[usize::from(self.next)];
        self.goal = if self.style == Style::Moves { self.goal + point } else { point };
    }

    #[inline]
    fn steer(&self, pawn: &mut Pawn) -> Travel {
        match self.style {
            // A pattern is a shape to walk, so it needs no route.
            Style::Moves if pawn.has_arrived() => Travel::Arrived,
            Style::Moves => {
                pawn.go_to(self.goal, pawn.gait_speed(), 0.0);
                Travel::Underway
            }
            Style::March(formation) => {
                let gap = self.amount.within(0.0, COORDINATE);
                pawn.travel(self.goal, pawn.gait_speed(), 0.0, Purpose::March(formation, gap))
            }
            _ if self.is_at_last() => pawn.travel_to(self.goal, pawn.gait_speed(), self.amount),
            Style::Loop if self.amount > 0.0 => {
                pawn.travel(self.goal, pawn.gait_speed(), 0.0, Purpose::Visit)
            }
            _ => pawn.travel(self.goal, pawn.gait_speed(), 0.0, Purpose::Pass),
        }
    }

    fn reached(&self) -> UnitEventKind {
        UnitEventKind::Waypoint(self.next.into())
    }

    fn is_at_last(&self) -> bool {
        self.style.has_end() && usize::from(self.next) + 1 == self.points.len()
    }
}

fn some_points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[Vec2]>, D::Error> {
    let points = Arc::<[Vec2]>::deserialize(deserializer)?;
    if points.is_empty() {
        Err(de::Error::invalid_length(0, &"at least one point"))
    } else {
        Ok(points)
    }
}
