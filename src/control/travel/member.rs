//! A pawn as one of a group that goes to one point.

use super::journey::{Journey, Purpose};
use super::scene::Scene;
use crate::lanes::{Lanes, V2};
use crate::model::limits::BODY_SPEED;
use crate::store::mix;
use crate::unit::Intent;

/// The ticks between two meetings of a group. Pawns join it and leave it, and chokes shuffle it.
const PERIOD: u64 = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// It is the same for all of a group.
    pub group: [u32; 3],
    pub slot: u32,
    pub place: V2,
    pub radius: f32,
    /// Its place, once it has been dealt one, and whether it can walk straight there.
    pub goal: Option<V2>,
    pub is_clear: bool,
    /// As in a [`Journey`].
    pub spread: f32,
    pub placed: u32,
    pub is_displaced: bool,
    pub pace: f32,
}

impl Member {
    /// `None` unless its group meets in this tick.
    #[inline]
    pub fn of(
        slot: usize,
        journey: &Journey,
        intent: &Intent,
        Scene { table, tick, .. }: &Scene,
    ) -> Option<Self> {
        let [x, y] = [journey.trip.point.x, journey.trip.point.y].map(f32::to_bits);
        let is_due = || {
            journey.is_fresh
                || tick.wrapping_add(mix(u64::from(x) << 32 | u64::from(y))) % PERIOD == 0
        };
        // A tier without separation still takes places, so that the group has no pile to burst from.
        let is_solid = || table.profile(slot).body.collides && table.radius(slot) > 0.0;
        let kind = match journey.trip.purpose {
            Purpose::March(formation, _) if is_due() => 1 + formation as u32,
            Purpose::Gather if is_due() && is_solid() => u32::from(intent.flies()) << 4,
            _ => return None,
        };
        Some(Self {
            group: [x, y, (table.teams[slot].index() as u32) << 8 | kind],
            slot: slot as u32,
            place: table.point(slot),
            radius: table.radius(slot),
            goal: journey.spread.map(|_| journey.goal),
            is_clear: false,
            spread: journey.spread.unwrap_or(0.0),
            placed: journey.placed,
            is_displaced: journey.is_displaced,
            pace: BODY_SPEED,
        })
    }

    pub fn apply(&self, journey: &mut Journey, tick: u64) {
        journey.pace = self.pace;
        let Some(goal) = self.goal else { return };
        journey.allowance += (goal - journey.goal).length().at_most(self.spread)
            * f32::from(journey.spread.is_none());
        let has_moved = std::mem::replace(&mut journey.goal, goal) != goal;
        (journey.spread, journey.placed) = (Some(self.spread), self.placed);
        journey.is_displaced = self.is_displaced;
        if has_moved
            && self.is_clear
            && journey.route.as_ref().is_none_or(|route| route.blockers.is_empty())
        {
            journey.take_route(None, self.place, 0.0);
        } else if has_moved && journey.route.is_none() {
            journey.ask_for_route(tick);
        }
    }
}
