//! Munitions, weapons and the units' weapon states in a save.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::definitions::CombatDefinitions;
use super::state::Combat;
use super::weapons::{WeaponState, WeaponStates};
use crate::model::{Movers, Munition, Result, UnitId, Weapon, WeaponId, ensure, in_record};
use crate::store::Moment;
use crate::unit::Table;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedCombat {
    munitions: Vec<Munition>,
    weapons: Vec<Weapon>,
    /// In id order.
    #[serde(rename = "gunners")]
    armed: Vec<SavedWeaponState>,
}

/// As [`WeaponState`], with the tick in which it next acts.
#[derive(Serialize, Deserialize)]
struct SavedWeaponState {
    id: UnitId,
    weapon: WeaponId,
    target: Option<UnitId>,
    preferred: Option<UnitId>,
    cooled: u64,
    #[serde(default)]
    cooled_early: f64,
    #[serde(default)]
    shot_early: f64,
    attacks: u32,
    shots: u32,
    salvo_left: u16,
    due: u64,
}

impl Combat {
    pub fn save(&self, table: &Table) -> SavedCombat {
        let Self { definitions, weapons } = self;
        let saved = table.slots.iter().filter_map(|slot| {
            let &WeaponState {
                weapon,
                target,
                preferred,
                cooled,
                shot_early,
                attacks,
                shots,
                salvo_left,
            } = weapons.get(slot)?;
            let (id, weapon, due) = (table.id(slot), weapon?, weapons.due[slot]);
            Some(SavedWeaponState {
                id,
                weapon,
                target,
                preferred,
                cooled: cooled.tick,
                cooled_early: cooled.early,
                shot_early,
                attacks,
                shots,
                salvo_left,
                due,
            })
        });
        SavedCombat {
            munitions: definitions.munitions().into(),
            weapons: definitions.weapons().into(),
            armed: saved.collect(),
        }
    }

    pub fn load(saved: SavedCombat, table: &Table, movers: &Movers) -> Result<Self> {
        let (mut definitions, mut weapons) =
            (CombatDefinitions::default(), WeaponStates::default());
        for (index, munition) in saved.munitions.into_iter().enumerate() {
            in_record(
                format_args!("munition {index}"),
                definitions.add_munition(munition, movers),
            )?;
        }
        for (index, weapon) in saved.weapons.into_iter().enumerate() {
            in_record(format_args!("weapon {index}"), definitions.add_weapon(weapon, movers))?;
        }
        for state in &saved.armed {
            in_record(
                format_args!("the weapon of unit {}", state.id),
                state.load(&mut weapons, &definitions, table),
            )?;
        }
        Ok(Self { definitions: Arc::new(definitions), weapons })
    }
}

impl SavedWeaponState {
    fn load(
        &self,
        weapons: &mut WeaponStates,
        definitions: &CombatDefinitions,
        table: &Table,
    ) -> Result<()> {
        let &Self { id, weapon, target, preferred, attacks, shots, salvo_left, due, .. } = self;
        let cooled = Moment::checked(self.cooled, self.cooled_early)?;
        let shot_early = Moment::checked(due, self.shot_early)?.early;
        let slot = table.slot(id)?;
        definitions.check_weapon(Some(weapon))?;
        ensure(
            salvo_left <= definitions.weapons()[usize::from(weapon.0)].salvo,
            "its salvo is too long",
        )?;
        weapons.arm(slot, weapon);
        weapons.states[slot] = WeaponState {
            weapon: Some(weapon),
            target,
            preferred,
            cooled,
            shot_early,
            attacks,
            shots,
            salvo_left,
        };
        weapons.due[slot] = due;
        Ok(())
    }
}
