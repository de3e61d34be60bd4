//! Munitions, weapons and gunners in a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::gunners::Gunner;
use super::{Arsenal, Combat, Gunners};
use crate::model::{Movers, Munition, Result, UnitId, Weapon, WeaponId, ensure, in_record};
use crate::unit::Table;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCombat {
    munitions: Vec<Munition>,
    weapons: Vec<Weapon>,
    /// In id order.
    gunners: Vec<SavedGunner>,
}

/// As [`Gunner`], with the tick in which it next acts.
#[derive(Serialize, Deserialize)]
struct SavedGunner {
    id: UnitId,
    weapon: WeaponId,
    target: Option<UnitId>,
    preferred: Option<UnitId>,
    cooled: u64,
    attacks: u32,
    shots: u32,
    salvo_left: u16,
    due: u64,
}

impl Combat {
    pub fn save(&self, table: &Table) -> SavedCombat {
        let Self { arsenal, gunners } = self;
        let saved = table.slots.iter().filter_map(|slot| {
            let &Gunner { weapon, target, preferred, cooled, attacks, shots, salvo_left } =
                gunners.get(slot)?;
            let (id, weapon, due) = (table.id(slot), weapon?, gunners.due[slot]);
            Some(SavedGunner {
                id,
                weapon,
                target,
                preferred,
                cooled,
                attacks,
                shots,
                salvo_left,
                due,
            })
        });
        SavedCombat {
            munitions: arsenal.munitions().into(),
            weapons: arsenal.weapons().into(),
            gunners: saved.collect(),
        }
    }

    pub fn load(saved: SavedCombat, table: &Table, movers: &Movers) -> Result<Self> {
        let (mut arsenal, mut gunners) = (Arsenal::default(), Gunners::default());
        for (index, munition) in saved.munitions.into_iter().enumerate() {
            in_record(format_args!("munition {index}"), arsenal.add_munition(munition, movers))?;
        }
        for (index, weapon) in saved.weapons.into_iter().enumerate() {
            in_record(format_args!("weapon {index}"), arsenal.add_weapon(weapon, movers))?;
        }
        for gunner in &saved.gunners {
            in_record(
                format_args!("gunner {}", gunner.id),
                gunner.put_in(&mut gunners, &arsenal, table),
            )?;
        }
        Ok(Self { arsenal: Arc::new(arsenal), gunners })
    }
}

impl SavedGunner {
    fn put_in(&self, gunners: &mut Gunners, arsenal: &Arsenal, table: &Table) -> Result<()> {
        let &Self { id, weapon, target, preferred, cooled, attacks, shots, salvo_left, due } = self;
        let slot = table.slot(id)?;
        arsenal.check_weapon(Some(weapon))?;
        ensure(
            salvo_left <= arsenal.weapons()[usize::from(weapon.0)].salvo,
            "its salvo is too long",
        )?;
        gunners.arm(slot, weapon);
        gunners.gunners[slot] =
            Gunner { weapon: Some(weapon), target, preferred, cooled, attacks, shots, salvo_left };
        gunners.due[slot] = due;
        Ok(())
    }
}
