//! One of a unit's weapons, and its timers.

use super::definitions::Timing;
use crate::model::{MissileId, UnitId, Weapon, WeaponId};
use crate::store::{Moment, state};

pub(super) const NEVER: u64 = u64::MAX;
/// A beam with fewer ticks than this to go is over.
const SLACK: f64 = 1.0e-6;

state! {
    copy
    #[derive(Debug, Default, PartialEq)]
    pub(crate) struct Mount {
        /// The weapon that it has or last had, since a reload outlasts disarming.
        pub weapon: Option<WeaponId>,
        pub is_armed: bool,
        /// What it aims at.
        pub target: Option<UnitId>,
        pub threat: Option<MissileId>,
        /// When its next attack can begin.
        pub cooled: Moment,
        /// When the next shot of this attack is due, or how far its beam has been dealt.
        pub shot: Moment,
        /// The ticks of its beam that are still to be dealt.
        pub beam_left: f64,
        /// How many attacks it has begun, and how many shots it has fired.
        pub attacks: u32,
        pub shots: u32,
        /// The shots of this attack that are still to be fired or to end.
        pub salvo_left: u16,
        /// The rounds that it lacks, and when it next gains any.
        pub spent: u32,
        pub refills: Moment,
        /// In turns from its unit's facing, now and a tick before.
        pub turret: f32,
        pub turret_before: f32,
    }
}

/// A weapon's definition, with its times.
pub(super) type Gun<'a> = (&'a Weapon, &'a Timing);

/// What a weapon does in a tick.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// It fires the shot with this number, which is of an attack and has a place in that.
    Shot { number: u32, attack: u32, index: u16 },
    /// It deals this share of a beam.
    Pulse(f32),
}

impl Mount {
    #[inline]
    pub fn armed_with(&self) -> Option<WeaponId> {
        self.weapon.filter(|_| self.is_armed)
    }

    /// When it can begin an attack, if it ever can.
    #[inline]
    pub(super) fn ready(&self, (weapon, timing): Gun) -> Option<Moment> {
        match weapon.ammunition {
            Some(ammunition) if self.spent >= ammunition.rounds => {
                timing.reload.map(|_| later(self.cooled, self.refills))
            }
            _ => Some(self.cooled),
        }
    }

    /// The tick in which it next has a shot to fire or an attack to begin.
    #[inline]
    pub(super) fn due(&self, gun: Gun) -> u64 {
        match self.salvo_left {
            0 => self.ready(gun).map_or(NEVER, |ready| ready.tick),
            _ => self.shot.tick,
        }
    }

    /// Whether it has fired a part of an attack.
    #[inline]
    pub(super) fn is_firing(&self, weapon: &Weapon) -> bool {
        self.beam_left > 0.0 || (1..weapon.salvo).contains(&self.salvo_left)
    }

    /// Ends any attack. One that was only winding up costs no reload.
    pub(super) fn cease(&mut self, weapon: &Weapon, tick: u64) {
        if self.salvo_left > 0 && !self.is_firing(weapon) {
            self.cooled = Moment::at(tick);
        }
        (self.salvo_left, self.beam_left) = (0, 0.0);
    }

    /// Does all that is due by the end of a tick. `period_of` gives the ticks of the attack with a number.
    #[inline]
    pub(super) fn fire(
        &mut self,
        gun: Gun,
        tick: u64,
        period_of: impl Fn(u32) -> f64,
        mut act: impl FnMut(Action),
    ) {
        let ((weapon, timing), mut part) = (gun, 0.0);
        loop {
            if self.salvo_left == 0 {
                let Some(start) =
                    self.ready(gun).filter(|it| it.tick <= tick).map(|it| it.resumed_in(tick))
                else {
                    break;
                };
                (self.cooled, self.shot) =
                    (start.after(period_of(self.attacks)), start.after(timing.wind_up));
                (self.attacks, self.salvo_left) = (self.attacks.wrapping_add(1), weapon.salvo);
            }
            if self.beam_left == 0.0 {
                if self.shot.tick > tick {
                    break;
                }
                self.shot = self.shot.resumed_in(tick);
                let (attack, index) =
                    (self.attacks.wrapping_sub(1), weapon.salvo - self.salvo_left);
                act(Action::Shot { number: self.shots, attack, index });
                (self.shots, self.beam_left) = (self.shots.wrapping_add(1), timing.beam);
                self.spend(gun);
            }
            if self.beam_left > 0.0 {
                let dealt = Moment::at(tick).since(self.shot).max(0.0).min(self.beam_left);
                let is_over = self.beam_left - dealt < SLACK;
                part += if is_over { self.beam_left } else { dealt } / timing.beam;
                (self.shot, self.beam_left) =
                    (self.shot.after(dealt), if is_over { 0.0 } else { self.beam_left - dealt });
                if !is_over {
                    break;
                }
            }
            let is_empty = weapon.ammunition.is_some_and(|it| self.spent >= it.rounds);
            self.salvo_left = if is_empty { 0 } else { self.salvo_left - 1 };
            if self.salvo_left > 0 {
                self.shot = self.shot.after(timing.gap);
            } else {
                // The attack may have outlasted the period.
                self.cooled = later(self.cooled, self.shot);
            }
        }
        if part > 0.0 {
            act(Action::Pulse(part as f32));
        }
    }

    /// The rounds that it lacks at some time, and when it next gains any.
    #[inline]
    pub(super) fn lack(&self, (weapon, timing): Gun, now: Moment) -> (u32, Moment) {
        let has_gained = |_: &f64| self.spent > 0 && !now.is_before(self.refills);
        match weapon.ammunition.zip(timing.reload.filter(has_gained)) {
            Some((ammunition, reload)) if ammunition.stockpile => {
                let gained = ((now.since(self.refills) + SLACK) / reload.max(SLACK)) as u32;
                let gained = gained.saturating_add(1).min(self.spent);
                (self.spent - gained, self.refills.after(reload * f64::from(gained)))
            }
            Some((ammunition, _)) if self.spent >= ammunition.rounds => (0, self.refills),
            _ => (self.spent, self.refills),
        }
    }

    #[inline]
    fn spend(&mut self, gun @ (weapon, timing): Gun) {
        let Some(ammunition) = weapon.ammunition else { return };
        let (spent, refills) = self.lack(gun, self.shot);
        let starts_reload =
            if ammunition.stockpile { spent == 0 } else { spent + 1 >= ammunition.rounds };
        let reload = timing.reload.filter(|_| starts_reload);
        (self.spent, self.refills) =
            (spent + 1, reload.map_or(refills, |ticks| self.shot.after(ticks)));
    }
}

#[inline]
fn later(one: Moment, other: Moment) -> Moment {
    if one.is_before(other) { other } else { one }
}
