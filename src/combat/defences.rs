//! Armour, shields and regeneration.

use serde::{Deserialize, Serialize};

use super::rows::Rows;
use crate::lanes::Lanes;
use crate::model::limits::{DAMAGE, check_number};
use crate::model::{Result, Shield, Unit};
use crate::store::{Moment, Workers, lengthen, set_bits, state};

/// The slots in one task.
const PART: usize = 4096;

state! {
    copy
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Defence {
        pub armour: f32,
        regeneration: f32,
        /// The health at which regeneration stops.
        most_health: f32,
        pub shield: Option<Shield>,
        pub points: f32,
        /// When the shield starts to recharge.
        recharges: Moment,
    }
}

/// What a blow comes to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loss {
    pub shield: f32,
    pub health: f32,
}

impl Defence {
    pub fn of(unit: &Unit) -> Self {
        let most_health = unit.health.filter(|_| unit.regeneration > 0.0).unwrap_or(0.0);
        let points = unit.shield.map_or(0.0, |shield| shield.points);
        Self {
            armour: unit.armour,
            regeneration: unit.regeneration,
            most_health,
            shield: unit.shield,
            points,
            ..Self::default()
        }
    }

    /// For a `part` of a blow, as in one tick of a beam, armour takes that part of its due.
    #[inline]
    pub(super) fn loss(&self, [blow, part, armour_factor]: [f32; 3], least_damage: f32) -> Loss {
        let less = |blow: f32, armour: f32| {
            (blow - armour * armour_factor * part).at_least(blow.at_most(least_damage * part))
        };
        let (rest, shield) = match self.shield.filter(|_| self.points > 0.0) {
            Some(shield) => {
                let blow = less(blow * part, shield.armour);
                ((blow - self.points).at_least(0.0), blow.at_most(self.points))
            }
            None => (blow * part, 0.0),
        };
        Loss { shield, health: less(rest, self.armour) }
    }

    /// Gives one tick's worth, and whether there is more to come.
    #[inline]
    fn recover(&mut self, health: &mut f32, end: Moment, seconds: f32) -> bool {
        if *health < self.most_health {
            *health = (*health + self.regeneration * seconds).at_most(self.most_health);
        }
        let Some(shield) = self.shield.filter(|shield| shield.recharge > 0.0) else {
            return *health < self.most_health;
        };
        let share = (end.since(self.recharges) as f32).within(0.0, 1.0);
        self.points = (self.points + shield.recharge * seconds * share).at_most(shield.points);
        *health < self.most_health || self.points < shield.points
    }

    /// For one from a save.
    pub(super) fn check(&self) -> Result<()> {
        self.shield.iter().flat_map(Shield::check_each).try_for_each(|(_, result)| result)?;
        check_number(
            "its shield's points",
            self.points,
            0.0,
            self.shield.map_or(0.0, |shield| shield.points),
        )?;
        [self.armour, self.regeneration, self.most_health]
            .into_iter()
            .try_for_each(|it| check_number("its defence", it, 0.0, DAMAGE))
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Defences {
        pub rows: Rows<Defence>,
        /// A bit for each slot that may have something to regain.
        wounded: Vec<u64> => derived,
    }
}

impl Defences {
    pub fn set(&mut self, slot: usize, defence: Defence) {
        self.rows.set(slot, defence);
        self.wound(slot);
    }

    /// Follows the host's setting a unit's health.
    pub fn note_health(&mut self, slot: usize, health: Option<f32>) {
        let row = self.rows.get(slot);
        let most_health = health
            .filter(|_| row.regeneration > 0.0)
            .map_or(0.0, |it| it.at_least(row.most_health));
        self.set(slot, Defence { most_health, ..row });
    }

    /// Takes a blow off a unit's shield, and gives what it comes to.
    #[inline]
    pub(super) fn take(
        &mut self,
        slot: usize,
        blow: [f32; 3],
        when: (Moment, f32),
        least_damage: f32,
    ) -> Loss {
        let Some(row) = self.rows.as_mut_slice().get_mut(slot) else {
            return Loss { shield: 0.0, health: blow[0] * blow[1] };
        };
        let loss = row.loss(blow, least_damage);
        if let Some(shield) = row.shield.filter(|_| blow[0] > 0.0) {
            (row.points, row.recharges) =
                (row.points - loss.shield, when.0.after(f64::from(shield.delay * when.1)));
        }
        self.wound(slot);
        loss
    }

    #[inline]
    fn wound(&mut self, slot: usize) {
        if self.rows.get(slot).regeneration > 0.0 || self.rows.get(slot).shield.is_some() {
            lengthen(&mut self.wounded, slot / 64 + 1, || 0);
            self.wounded[slot / 64] |= 1 << (slot % 64);
        }
    }

    /// Regenerates and recharges for the tick that ends at this count.
    #[inline(never)]
    pub fn recover(&mut self, healths: &mut [f32], (end, seconds): (u64, f32), workers: &Workers) {
        self.wounded.truncate(self.rows.len().div_ceil(64));
        let count = self.wounded.iter().map(|bits| bits.count_ones() as usize).sum::<usize>();
        let parts = self
            .wounded
            .chunks_mut(PART / 64)
            .zip(self.rows.as_mut_slice().chunks_mut(PART))
            .zip(healths.chunks_mut(PART));
        workers.for_each(count / PART, parts, |(), ((words, rows), healths)| {
            for (first, word) in (0..).step_by(64).zip(words) {
                for bit in set_bits(&[*word]) {
                    let row = rows.get_mut(first + bit);
                    let goes_on = row.is_some_and(|row| {
                        row.recover(&mut healths[first + bit], Moment::at(end), seconds)
                    });
                    *word &= !(u64::from(!goes_on) << bit);
                }
            }
        });
    }
}
