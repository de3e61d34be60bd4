//! Walking from point to point.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::control::{Pawn, Travel};
use crate::model::{Refusal, UnitEventKind};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Style {
    /// To each point in turn, and no further.
    Once,
    /// Round the points for ever.
    Loop,
    /// Each point is a move from the goal before, for ever.
    Moves,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Waypoints {
    #[serde(deserialize_with = "some_points")]
    points: Arc<[Vec2]>,
    goal: Vec2,
    /// How near to the last point is near enough, or if there is no last, the seconds at each.
    amount: f32,
    next: u16,
    style: Style,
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
        Ok(Self { points: points.clone(), goal, amount, next: 0, style })
    }

    /// Gives how the path ended, if it has. One that has no end passes over what it cannot reach.
    #[inline]
    pub fn follow(&mut self, pawn: &mut Pawn) -> Option<UnitEventKind> {
        match self.steer(pawn) {
            Travel::Underway => return None,
            Travel::Unreachable if self.style == Style::Once => {
                return Some(UnitEventKind::Unreachable);
            }
            Travel::Unreachable => pawn.report(UnitEventKind::Unreachable),
            Travel::Arrived => pawn.report(UnitEventKind::Waypoint(self.next.into())),
        }
        if self.is_at_last() {
            return Some(UnitEventKind::Arrived);
        }
        self.next = ((usize::from(self.next) + 1) % self.points.len()) as u16;
        let point = self.points[usize::from(self.next)];
        self.goal = if self.style == Style::Moves { self.goal + point } else { point };
        pawn.halt();
        if self.style != Style::Once {
            pawn.wake_in((self.amount * pawn.tick_rate()).round() as u32);
        }
        self.steer(pawn);
        None
    }

    #[inline]
    fn steer(&self, pawn: &mut Pawn) -> Travel {
        match self.style {
            _ if pawn.is_waiting() => {}
            // A pattern is a shape to walk, so it needs no route.
            Style::Moves if pawn.has_arrived() => return Travel::Arrived,
            Style::Moves => pawn.go_to(self.goal, pawn.gait_speed(), 0.0),
            _ => {
                return pawn.travel_to(
                    self.goal,
                    pawn.gait_speed(),
                    if self.is_at_last() { self.amount } else { 0.0 },
                );
            }
        }
        Travel::Underway
    }

    fn is_at_last(&self) -> bool {
        self.style == Style::Once && usize::from(self.next) + 1 == self.points.len()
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
