//! A `gotoactor` that is under way.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::nodes::locate;
use crate::control::travel::Purpose;
use crate::control::{Pawn, Travel};
use crate::lanes::V2;
use crate::model::{Target, UnitEventKind};
use crate::store::Moment;

/// In cells: how near to touching a unit counts as reaching it, and how high a point is seen.
pub(super) const NEAR: f32 = 0.25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Walk {
    target: Target,
    /// The node's index among the script's, unless it is the intruder.
    node: Option<u32>,
    /// When it is due, if its target is a point.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    due: Option<Moment>,
}

/// How a walk ended.
#[derive(Clone, Copy)]
pub(super) struct WalkEnd {
    pub when: Moment,
    /// Its goal, if the pawn is to pass that within the coming tick.
    pub corner: Option<V2>,
}

impl WalkEnd {
    pub fn at(when: Moment) -> Self {
        Self { when, corner: None }
    }
}

impl Walk {
    /// `last_point` is the goal of the walk before, which is where it starts if all has gone to plan.
    pub fn new(
        pawn: &Pawn,
        (target, node): (Target, Option<u32>),
        start: Moment,
        from: V2,
        last_point: Option<Vec2>,
    ) -> Self {
        let walk = Self { target, node, due: None };
        let due = walk.point().map(|goal| {
            let planned = V2::from(goal) - last_point.map_or(from, V2::from);
            pawn.end_of_leg(start, V2::from(goal) - from, planned.length())
        });
        Self { due, ..walk }
    }

    pub fn point(&self) -> Option<Vec2> {
        if let Target::Point(point) = self.target { Some(point.truncate()) } else { None }
    }

    /// Steers the pawn on, or reports how the walk ended and gives when.
    pub fn advance(&self, pawn: &mut Pawn) -> Option<Moment> {
        let mut when = Moment::at(pawn.tick());
        let ending = match (self.target, locate(pawn, self.target)) {
            (_, None) => UnitEventKind::LostTarget,
            (Target::Point(point), _) => {
                match pawn.travel(point.truncate(), pawn.gait_speed(), 0.0, Purpose::Visit) {
                    Travel::Underway => return None,
                    Travel::Arrived => {
                        when = self.due.map_or(when, |due| pawn.arrival(due));
                        self.reached()
                    }
                    Travel::Unreachable => UnitEventKind::Unreachable,
                }
            }
            (_, Some((position, radius))) => {
                let reach = pawn.radius() + radius;
                if (position - pawn.position()).truncate().length() <= reach + NEAR {
                    self.reached()
                } else {
                    // It may have arrived where the node no longer is.
                    if pawn.has_arrived() && pawn.row.is_on_last_leg {
                        pawn.halt();
                    }
                    match pawn.travel(position.truncate(), pawn.gait_speed(), reach, Purpose::Chase)
                    {
                        Travel::Unreachable => UnitEventKind::Unreachable,
                        _ => return None,
                    }
                }
            }
        };
        pawn.halt();
        pawn.report(ending);
        Some(when)
    }

    /// Whether it will reach its point with some of the coming tick to spare. If it is not yet so near,
    /// the pawn is woken when it is.
    pub fn ends_in_tick(&mut self, pawn: &mut Pawn) -> bool {
        let Some(due) = &mut self.due else {
            pawn.wake_in(0);
            return false;
        };
        pawn.nears_goal(due) && due.is_before(pawn.end_of_tick())
    }

    /// Ends one that [`Self::ends_in_tick`], before the pawn is there.
    pub fn pass(&self, pawn: &mut Pawn) -> Option<WalkEnd> {
        let (corner, when) = (pawn.confined(self.point()?.into()), self.due?);
        pawn.pass(corner, when, self.reached());
        Some(WalkEnd { when, corner: Some(corner) })
    }

    /// Has a pawn that passes a corner spend the rest of the tick on the next walk, if that is straight.
    pub fn turn(next: Option<&Self>, pawn: &mut Pawn, corner: V2, when: Moment) {
        let leg = next.and_then(|walk| Some((V2::from(walk.point()?), walk.due?)));
        let (to, due) = leg.filter(|&(to, _)| pawn.is_clear(corner, to)).unwrap_or((corner, when));
        pawn.walk_part([corner, pawn.confined(to)], [when, due]);
    }

    fn reached(&self) -> UnitEventKind {
        self.node.map_or(UnitEventKind::Arrived, UnitEventKind::Waypoint)
    }
}
