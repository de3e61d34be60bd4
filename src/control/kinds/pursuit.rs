//! Going after a unit, and away from one.

use serde::{Deserialize, Serialize};

use crate::control::travel::Purpose;
use crate::control::{Pawn, Peer, Travel};
use crate::lanes::{Lanes, V2};
use crate::model::UnitEventKind;

/// In cells: how near to its gap a pursuer counts as there, and how much further the quarry must
/// get before it can be caught again.
const NEAR: f32 = 0.1;
const AWAY: f32 = 1.0;
/// The furthest ahead that a meeting is aimed for, in seconds.
const FORESIGHT: f32 = 30.0;
/// The seconds over which a pursuer eases to its quarry's pace.
const EASING: f32 = 0.25;
/// The turns off the straight way at which an evader looks for a safe point.
const ESCAPES: [f32; 9] = [0.0, -0.08, 0.08, -0.16, 0.16, -0.25, 0.25, -0.375, 0.375];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pursuit {
    gap: f32,
    pub leads: bool,
    has_caught: bool,
    /// Whether it has reported that it cannot get to its quarry.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_baffled: bool,
}

impl Pursuit {
    pub fn new(gap: f32, leads: bool) -> Self {
        Self { gap, leads, has_caught: false, is_baffled: false }
    }

    /// Gives whether it has caught its quarry, or found that it cannot.
    pub fn close_in(&mut self, pawn: &mut Pawn, quarry: Peer) -> bool {
        let (place, top) = (V2::from(quarry.position().truncate()), pawn.gait_speed());
        let (offset, reach) = (place - pawn.point(), pawn.radius() + quarry.radius() + self.gap);
        let (beyond, velocity) = (offset.length() - reach, V2::from(quarry.velocity().truncate()));
        let receding = velocity.dot(offset.direction());
        let keeps_pace = receding > 0.05 * top && beyond < top * EASING + NEAR;
        let (lead, speed) = match self.leads {
            _ if keeps_pace => {
                (2.0 * EASING, (receding + (beyond - NEAR / 2.0) / EASING).within(0.0, top))
            }
            true => (seconds_to_meet(offset, velocity, top, reach), top),
            false => (0.0, top),
        };
        let mut travel = Travel::Underway;
        // Those round a quarry that stands would otherwise jostle each other out for ever.
        let is_held_off = self.has_caught
            && beyond > NEAR
            && velocity.is_zero()
            && pawn.is_behind_another(place, quarry.slot);
        if keeps_pace || (beyond > NEAR && !is_held_off) {
            // It may have arrived where its quarry no longer is.
            if pawn.has_arrived() && pawn.row.is_on_last_leg {
                pawn.halt();
            }
            let point =
                Some(place + velocity * lead).filter(|&it| lead == 0.0 || pawn.is_clear(place, it));
            travel = pawn.travel(point.unwrap_or(place).into(), speed, reach, Purpose::Chase);
        } else {
            pawn.head(offset.into(), 0.0);
        }
        if keeps_pace {
            pawn.wake_in((EASING / 4.0 * pawn.tick_rate()).at_least(1.0) as u32);
        }
        // One that the others round its quarry hold off has caught it too.
        let catches = !self.has_caught && (beyond <= NEAR || travel == Travel::Arrived);
        self.has_caught = catches
            || is_held_off
            || (self.has_caught && (beyond < AWAY || travel == Travel::Arrived));
        self.is_baffled &= !catches;
        let gives_up =
            travel == Travel::Unreachable && !std::mem::replace(&mut self.is_baffled, true);
        let event = catches
            .then_some(UnitEventKind::Arrived)
            .or(gives_up.then_some(UnitEventKind::Unreachable));
        event.into_iter().for_each(|event| pawn.report(event));
        self.has_caught || self.is_baffled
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

/// It heads for a point that is safe, so that a pawn that decides seldom runs no further. Gives whether it is safe.
pub(super) fn evade(pawn: &mut Pawn, threat: Peer, safe: f32) -> bool {
    let place = V2::from(threat.position().truncate());
    let offset = pawn.point() - place;
    if offset.length() >= safe {
        return true;
    }
    let away = if offset.is_zero() { V2::from_angle(pawn.random(0)) } else { offset.direction() };
    let points = ESCAPES.iter().map(|&turn| {
        let turned = if turn == 0.0 { V2::new(1.0, 0.0) } else { V2::from_angle(turn) };
        place + (away * turned.x + away.left() * turned.y) * (safe + NEAR)
    });
    let is_safe = |&point: &V2| (pawn.confined(point) - place).length() >= safe;
    let kept = pawn.journey().filter(|it| it.state == Travel::Underway).map(|it| it.trip.point);
    let point = (kept.filter(is_safe))
        .or_else(|| {
            points.clone().filter(is_safe).find(|&point| pawn.is_clear(pawn.point(), point))
        })
        .or_else(|| points.clone().filter(is_safe).find(|&point| pawn.can_reach(point)));
    if pawn.has_arrived() && pawn.row.is_on_last_leg {
        pawn.halt();
    }
    pawn.travel(
        point.unwrap_or(place + away * (safe + NEAR)).into(),
        pawn.gait_speed(),
        0.0,
        Purpose::Chase,
    );
    false
}
