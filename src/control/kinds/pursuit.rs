//! Going after a unit, and away from one.

use serde::{Deserialize, Serialize};

use crate::control::{Pawn, Peer};
use crate::lanes::{Lanes, V2};
use crate::model::UnitEventKind;

/// In cells: how near to its gap a pursuer counts as there, and how much further the quarry must
/// get before it can be caught again.
const NEAR: f32 = 0.1;
const AWAY: f32 = 1.0;
/// The furthest ahead that a meeting is aimed for, in seconds.
const FORESIGHT: f32 = 30.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pursuit {
    gap: f32,
    leads: bool,
    has_caught: bool,
}

impl Pursuit {
    pub fn new(gap: f32, leads: bool) -> Self {
        Self { gap, leads, has_caught: false }
    }

    pub fn close_in(&mut self, pawn: &mut Pawn, quarry: Peer) {
        let (place, speed) = (V2::from(quarry.position().truncate()), pawn.gait_speed());
        let (offset, reach) = (place - pawn.point(), pawn.radius() + quarry.radius() + self.gap);
        let beyond = offset.length() - reach;
        if beyond <= NEAR {
            pawn.head(offset.into(), 0.0);
            if !std::mem::replace(&mut self.has_caught, true) {
                pawn.report(UnitEventKind::Arrived);
            }
            return;
        }
        self.has_caught &= beyond < AWAY;
        let velocity = V2::from(quarry.velocity().truncate());
        let lead = if self.leads { seconds_to_meet(offset, velocity, speed, reach) } else { 0.0 };
        pawn.go_to((place + velocity * lead).into(), speed, reach);
    }
}

/// When a pursuer can first be within `reach`. If it never can, how long the present gap would take.
fn seconds_to_meet(offset: V2, velocity: V2, speed: f32, reach: f32) -> f32 {
    let (a, c) =
        (velocity.length_squared() - speed * speed, offset.length_squared() - reach * reach);
    let half_b = offset.dot(velocity) - speed * reach;
    let discriminant = half_b * half_b - a * c;
    let divisor = discriminant.at_least(0.0).sqrt() - half_b;
    let can_meet = discriminant >= 0.0 && divisor > 0.0;
    if can_meet { c / divisor } else { offset.length() / speed.nonzero() }.at_most(FORESIGHT)
}

/// It heads for a point that is safe, so that a pawn that decides seldom runs no further.
pub(super) fn evade(pawn: &mut Pawn, threat: Peer, safe: f32) {
    let place = V2::from(threat.position().truncate());
    let offset = pawn.point() - place;
    if offset.length() < safe {
        let away =
            if offset.is_zero() { V2::from_angle(pawn.random(0)) } else { offset.direction() };
        pawn.go_to((place + away * (safe + NEAR)).into(), pawn.gait_speed(), 0.0);
    }
}
