//! The orders that fight: attack, attack-move and guard.

use serde::{Deserialize, Serialize};

use super::assault::{Assault, Standing};
use crate::combat::Engagement;
use crate::control::travel::Purpose;
use crate::control::{Pawn, Peer, Travel};
use crate::lanes::{Lanes, V2};
use crate::model::{UnitEventKind, UnitId};

/// The seconds for which a target may be out of sight before it is lost.
const GRACE: f32 = 1.0;
/// The seconds for which a pawn goes after enemies of its own accord without getting to fire.
const PATIENCE: f32 = 8.0;
/// The seconds for which it then goes after none. They double each time, this many times.
const RESPITE: (f32, u8) = (1.0, 8);
/// How far past its gap a guard lets its ward get, in cells.
const SLACK: f32 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Attack {
    pub target: UnitId,
    assault: Assault,
    /// The low bits of the tick in which it last saw its target.
    seen: u32,
}

impl Attack {
    pub fn new(target: UnitId, pawn: &Pawn) -> Self {
        Self { target, assault: Assault::default(), seen: pawn.tick() as u32 }
    }

    /// Gives how it ended, if it has.
    #[inline(never)]
    pub fn advance(&mut self, pawn: &mut Pawn) -> Option<UnitEventKind> {
        let Some(target) = pawn.unit(self.target) else { return Some(UnitEventKind::LostTarget) };
        let field = pawn.field();
        let Some(prospect) =
            field.prospect(pawn.slot, target.slot).filter(|_| target.slot != pawn.slot)
        else {
            return Some(UnitEventKind::Refused);
        };
        if pawn.sees(target) {
            self.seen = pawn.tick() as u32;
        } else if seconds_since(self.seen, pawn) > GRACE {
            return Some(UnitEventKind::LostTarget);
        }
        pawn.engage(Engagement::Attacks(self.target));
        let standing = self.assault.press(pawn, (target.slot, &prospect), false);
        (standing == Standing::Baffled).then_some(UnitEventKind::Unreachable)
    }
}

/// Fighting what a pawn meets while it is on other business.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Skirmish {
    assault: Assault,
    /// The low bits of the tick in which it last fired or began to close in, if it is fighting.
    engaged: Option<u32>,
    /// How often it has given up since it last fired, and the low bits of the tick in which it last did.
    failures: u8,
    gave_up: u32,
}

impl Skirmish {
    /// Gives whether it is fighting. It goes after no enemy unless `may_pursue` says so, but fires at any that it can.
    #[inline]
    pub fn fight(&mut self, pawn: &mut Pawn, may_pursue: impl Fn(usize) -> bool) -> bool {
        pawn.engage(Engagement::Seeks);
        let fights = pawn.sighted().is_some_and(|foe| self.take_on(pawn, foe, may_pursue(foe)));
        if !fights && self.engaged.take().is_some() {
            pawn.halt();
            pawn.wake_in(0);
        }
        fights
    }

    #[inline(never)]
    fn take_on(&mut self, pawn: &mut Pawn, foe: usize, may_pursue: bool) -> bool {
        let (field, now) = (pawn.field(), pawn.tick() as u32);
        let Some(prospect) = field.prospect(pawn.slot, foe) else { return false };
        let respite = RESPITE.0 * f32::from(1_u16 << self.failures.min(RESPITE.1));
        let is_resting = self.failures > 0 && seconds_since(self.gave_up, pawn) < respite;
        if (is_resting || !may_pursue) && prospect.aims_at().is_none() {
            return false;
        }
        if self.engaged.is_none() {
            pawn.halt();
        }
        let engaged = *self.engaged.get_or_insert(now);
        match self.assault.press(pawn, (foe, &prospect), true) {
            Standing::Fires => (self.engaged, self.failures) = (Some(now), 0),
            Standing::Closes if seconds_since(engaged, pawn) < PATIENCE => {}
            _ => {
                (self.failures, self.gave_up) = (self.failures.saturating_add(1), now);
                pawn.row.is_dormant = false;
                return false;
            }
        }
        true
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Guard {
    pub ward: UnitId,
    gap: f32,
    skirmish: Skirmish,
}

impl Guard {
    pub fn new(ward: UnitId, gap: f32) -> Self {
        Self { ward, gap, skirmish: Skirmish::default() }
    }

    /// Gives whether it is at its post, with nothing to fight.
    #[inline(never)]
    pub fn advance(&mut self, pawn: &mut Pawn, ward: Peer) -> bool {
        let (field, post) = (pawn.field(), V2::from(ward.position().truncate()));
        let leash = field.vigilance(pawn.slot, field.combat.arms.mounts(pawn.slot))
            + self.gap
            + ward.radius();
        if self.skirmish.fight(pawn, |foe| field.distance(post, foe) <= leash) {
            return false;
        }
        let (gap, reach) =
            (field.gap(pawn.point(), ward.slot), self.gap.at_least(0.0) + pawn.radius());
        let is_underway =
            pawn.journey().is_some_and(|it| it.state == Travel::Underway) && !pawn.has_arrived();
        if gap.distance <= reach + if is_underway { 0.0 } else { SLACK } {
            pawn.halt();
            return true;
        }
        if pawn.has_arrived() && pawn.row.is_on_last_leg {
            pawn.halt();
        }
        let edge = pawn.point() - gap.normal * gap.distance;
        pawn.travel(edge.into(), pawn.gait_speed(), reach, Purpose::Chase) != Travel::Underway
    }
}

fn seconds_since(tick: u32, pawn: &Pawn) -> f32 {
    (pawn.tick() as u32).wrapping_sub(tick) as f32 / pawn.tick_rate()
}
