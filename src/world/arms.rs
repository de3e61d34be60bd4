//! Munitions and weapons, and units' teams and health.

use std::sync::Arc;

use super::World;
use crate::model::{
    Command, Damage, Error, Munition, MunitionId, Result, Team, Unit, UnitId, Weapon, WeaponId,
};

impl World {
    /// Adds a munition, which stays for good.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, its return mover is not this world's, or the world has
    /// 65,535 munitions.
    pub fn add_munition(&mut self, munition: Munition) -> Result<MunitionId> {
        let arsenal = Arc::make_mut(&mut self.state.combat.arsenal);
        let id = arsenal.add_munition(munition.clone(), &self.state.rules.movers)?;
        self.record(|| Command::AddMunition(munition));
        Ok(id)
    }

    /// Adds a weapon, which stays for good. An upgrade is another weapon.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, a mover or its munition is not this world's, or the world
    /// has 65,535 weapons.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId> {
        let arsenal = Arc::make_mut(&mut self.state.combat.arsenal);
        let id = arsenal.add_weapon(weapon.clone(), &self.state.rules.movers)?;
        self.record(|| Command::AddWeapon(weapon));
        Ok(id)
    }

    /// Each munition with its id, in the order added.
    pub fn munitions(&self) -> impl ExactSizeIterator<Item = (MunitionId, &Munition)> {
        (0..u16::MAX).map(MunitionId).zip(self.state.combat.arsenal.munitions())
    }

    /// Each weapon with its id, in the order added.
    pub fn weapons(&self) -> impl ExactSizeIterator<Item = (WeaponId, &Weapon)> {
        (0..u16::MAX).map(WeaponId).zip(self.state.combat.arsenal.weapons())
    }

    /// Puts a unit in a team, or in none. Its missiles in the air keep theirs.
    ///
    /// # Errors
    ///
    /// If it does not exist, or the team is not from 0 to 23.
    pub fn set_team(&mut self, unit: UnitId, team: Option<u8>) -> Result<()> {
        self.set_teams(&[unit], team)
    }

    /// Sets the team of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_team`].
    pub fn set_teams(&mut self, units: &[UnitId], team: Option<u8>) -> Result<()> {
        Team::check(team)?;
        self.check_units(units)?;
        units.iter().for_each(|unit| self.state.units.table.teams[unit.0.slot()] = Team::new(team));
        self.record_all(units.iter().map(|&unit| Command::SetTeam(unit, team)));
        Ok(())
    }

    /// Sets a unit's health, or with `None` makes it immortal.
    ///
    /// # Errors
    ///
    /// If it does not exist, or the health is not above 0 and up to a billion.
    pub fn set_health(&mut self, unit: UnitId, health: Option<f32>) -> Result<()> {
        self.set_healths(&[(unit, health)])
    }

    /// Sets the health of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_health`].
    pub fn set_healths(&mut self, healths: &[(UnitId, Option<f32>)]) -> Result<()> {
        let table = &mut self.state.units.table;
        healths
            .iter()
            .try_for_each(|&(unit, health)| table.slot(unit).and(Unit::check_health(health)))?;
        for &(unit, health) in healths {
            table.healths[unit.0.slot()] = health.unwrap_or(f32::INFINITY);
        }
        self.record_all(healths.iter().map(|&(unit, health)| Command::SetHealth(unit, health)));
        Ok(())
    }

    /// Gives a unit a weapon in place of any that it has, or with `None` disarms it. A new weapon waits
    /// out the old one's period.
    ///
    /// # Errors
    ///
    /// If the unit does not exist, or the weapon is not this world's.
    pub fn set_weapon(&mut self, unit: UnitId, weapon: Option<WeaponId>) -> Result<()> {
        self.set_weapons(&[unit], weapon)
    }

    /// Sets the weapon of all of the units, or of none.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_weapon`].
    pub fn set_weapons(&mut self, units: &[UnitId], weapon: Option<WeaponId>) -> Result<()> {
        self.state.combat.arsenal.check_weapon(weapon)?;
        self.check_units(units)?;
        let gunners = &mut self.state.combat.gunners;
        for slot in units.iter().map(|unit| unit.0.slot()) {
            match weapon {
                Some(weapon) => gunners.arm(slot, weapon),
                None => gunners.disarm(slot),
            }
        }
        self.record_all(units.iter().map(|&unit| Command::SetWeapon(unit, weapon)));
        Ok(())
    }

    /// Has a unit fire at a target of any team whenever that is in range, and at enemies otherwise.
    /// `None` takes the order back. It does not move the unit, and point defence takes no notice.
    ///
    /// # Errors
    ///
    /// If either does not exist, they are the same, or the unit has no weapon.
    pub fn attack(&mut self, unit: UnitId, target: Option<UnitId>) -> Result<()> {
        self.attack_all(&[unit], target)
    }

    /// Gives a target to all of the units, or to none.
    ///
    /// # Errors
    ///
    /// As for [`Self::attack`].
    pub fn attack_all(&mut self, units: &[UnitId], target: Option<UnitId>) -> Result<()> {
        self.check_units(target.as_slice())?;
        self.check_units(units)?;
        let gunners = &mut self.state.combat.gunners;
        for &unit in units {
            gunners.get(unit.0.slot()).ok_or_else(|| Error::unit_lacks(unit, "weapon"))?;
            if target == Some(unit) {
                return Err(Error::invalid("a unit's target", unit, "other than itself"));
            }
        }
        units.iter().for_each(|unit| gunners.prefer(unit.0.slot(), target));
        self.record_all(units.iter().map(|&unit| Command::Attack(unit, target)));
        Ok(())
    }

    /// What missiles did to units in the latest tick, in the order of time, then of the missiles' ids.
    pub fn damage(&self) -> &[Damage] {
        &self.scratch.damage
    }

    pub(super) fn check_units(&self, units: &[UnitId]) -> Result<()> {
        units.iter().try_for_each(|&unit| self.state.units.table.slot(unit).map(drop))
    }
}
