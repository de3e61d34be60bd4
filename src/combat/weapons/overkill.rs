//! Whether a unit is worth another shot, given those that are on their way to it.

use crate::combat::bookings::{Bookings, PARTS, parts_of};
use crate::combat::defences::Defence;
use crate::combat::field::Field;
use crate::lanes::{Lanes, Prefetch};
use crate::model::Weapon;
use crate::model::limits::DAMAGE;

impl Bookings {
    /// What the other two read.
    #[inline]
    pub(super) fn prefetch(&self, slot: usize, field: &Field) {
        Prefetch::entry(&self.sums, slot).next::<1>();
        Prefetch::entry(&field.table.healths, slot).next::<1>();
        Prefetch::entry(&field.combat.defences.rows, slot).next::<1>();
    }

    /// Whether what is on its way will kill a unit.
    #[inline]
    pub(super) fn will_kill(&self, slot: usize, field: &Field) -> bool {
        let sum = self.sum(slot);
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
        defence.points -= self.sum(slot) as f32 / PARTS;
        let blow = [(weapon.damage + bonus).at_least(0.0), 1.0, weapon.armour_factor];
        let loss = defence.loss(blow, field.setting.least_damage);
        (loss.shield + loss.health).at_most(2.0 * DAMAGE)
    }
}
