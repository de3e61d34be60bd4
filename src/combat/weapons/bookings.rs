//! The damage that is on its way to each unit.

use crate::combat::defences::Defence;
use crate::combat::field::Field;
use crate::combat::rows::Rows;
use crate::lanes::Lanes;
use crate::model::limits::DAMAGE;
use crate::model::{UnitId, Weapon};
use crate::store::state;
use crate::unit::Table;

/// Sums are in these parts of a point, so that what is added can be taken off exactly, in any order.
const PARTS: f32 = 1024.0;

state! {
    /// It is the sum of what the missiles in the air have booked.
    #[derive(Debug, Default)]
    pub(crate) struct Bookings {
        sums: Rows<u64>,
    }
}

#[inline]
fn parts_of(amount: f32) -> u64 {
    (amount * PARTS).ceil() as u64
}

impl Bookings {
    /// These two do nothing for a unit that is gone.
    #[inline]
    pub fn add(&mut self, (unit, amount): (UnitId, f32), table: &Table) {
        self.change(table.find(unit), parts_of(amount));
    }

    #[inline]
    pub fn release(&mut self, (unit, amount): (UnitId, f32), table: &Table) {
        self.change(table.find(unit), parts_of(amount).wrapping_neg());
    }

    #[inline]
    fn change(&mut self, slot: Option<usize>, parts: u64) {
        match slot.map(|slot| (slot, self.sums.as_mut_slice().get_mut(slot))) {
            Some((_, Some(sum))) => *sum = sum.wrapping_add(parts),
            Some((slot, None)) => self.sums.set(slot, parts),
            None => {}
        }
    }

    pub(in crate::combat) fn clear(&mut self, slot: usize) {
        self.sums.set(slot, 0);
    }

    /// Whether what is on its way will kill a unit.
    #[inline]
    pub(super) fn will_kill(&self, slot: usize, field: &Field) -> bool {
        let sum = self.sums.get(slot);
        sum > 0
            && sum
                >= parts_of(field.table.healths[slot] + field.combat.defences.rows.get(slot).points)
    }

    /// What one more of a weapon's shots will take off a unit. It is 0 for one that cannot die.
    #[inline]
    pub(super) fn worth(&self, weapon: &Weapon, slot: usize, field: &Field) -> f32 {
        if field.table.healths[slot].is_infinite() {
            return 0.0;
        }
        let bonus =
            if weapon.bonus.is_empty() { 0.0 } else { weapon.bonus_for(field.classes(slot)) };
        let mut defence: Defence = field.combat.defences.rows.get(slot);
        defence.points -= self.sums.get(slot) as f32 / PARTS;
        let loss =
            defence.loss(((weapon.damage + bonus).at_least(0.0), 1.0), field.setting.least_damage);
        (loss.shield + loss.health).at_most(2.0 * DAMAGE)
    }
}
