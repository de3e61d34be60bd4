//! Munitions and weapons, and units' teams and health.

use std::sync::Arc;

use crate::model::{
    Damage, Error, Munition, MunitionId, Result, Team, Unit, UnitId, Weapon, WeaponId,
};
use crate::world::change::{Change, of};
use crate::world::engine::Engine;
use crate::world::entry::World;

impl World {
    /// Adds a munition, which stays for good.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, its return mover is not this world's, or the world has
    /// 65,535 munitions.
    pub fn add_munition(&mut self, munition: Munition) -> Result<MunitionId> {
        self.submit(of::AddMunition { munition: &munition })
    }

    /// Adds a weapon, which stays for good. An upgrade is another weapon.
    ///
    /// # Errors
    ///
    /// If one of its numbers is out of range, a mover or its munition is not this world's, or the world
    /// has 65,535 weapons.
    pub fn add_weapon(&mut self, weapon: Weapon) -> Result<WeaponId> {
        self.submit(of::AddWeapon { weapon: &weapon })
    }

    /// Each munition with its id, in the order added.
    pub fn munitions(&self) -> impl ExactSizeIterator<Item = (MunitionId, &Munition)> {
        (0..u16::MAX).map(MunitionId).zip(self.peek().state.combat.definitions.munitions())
    }

    /// Each weapon with its id, in the order added.
    pub fn weapons(&self) -> impl ExactSizeIterator<Item = (WeaponId, &Weapon)> {
        (0..u16::MAX).map(WeaponId).zip(self.peek().state.combat.definitions.weapons())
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
        self.submit_all(units.iter().map(|unit| of::SetTeam { unit, team: &team }), drop)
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
        self.submit_all(healths.iter().map(|(unit, health)| of::SetHealth { unit, health }), drop)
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
        self.submit_all(units.iter().map(|unit| of::SetWeapon { unit, weapon: &weapon }), drop)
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
        self.submit_all(units.iter().map(|unit| of::Attack { unit, target: &target }), drop)
    }

    /// What missiles did to units in the latest tick, in the order of time, then of the missiles' ids.
    ///
    /// A tick lists 524,288 blows, and four more for each impact. Each unit's blows beyond those are
    /// merged into its last one, which has the sum of their amounts and of their pushes.
    pub fn damage(&self) -> &[Damage] {
        &self.peek().scratch.damage
    }
}

impl Change for of::AddMunition<'_> {
    type Made = MunitionId;

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<MunitionId> {
        let definitions = Arc::make_mut(&mut engine.state.combat.definitions);
        definitions.add_munition(self.munition.clone(), &engine.state.rules.setup.movers)
    }
}

impl Change for of::AddWeapon<'_> {
    type Made = WeaponId;

    fn check(self, _: &Engine) -> Result<()> {
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<WeaponId> {
        let definitions = Arc::make_mut(&mut engine.state.combat.definitions);
        definitions.add_weapon(self.weapon.clone(), &engine.state.rules.setup.movers)
    }
}

impl Change for of::SetTeam<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        Team::check(*self.team)?;
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.units.table.teams[self.unit.0.slot()] = Team::new(*self.team);
        Ok(())
    }
}

impl Change for of::SetHealth<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_unit_exists(*self.unit)?;
        Unit::check_health(*self.health)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.units.table.healths[self.unit.0.slot()] = self.health.unwrap_or(f32::INFINITY);
        Ok(())
    }
}

impl Change for of::SetWeapon<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.state.combat.definitions.check_weapon(*self.weapon)?;
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let (weapons, slot) = (&mut engine.state.combat.weapons, self.unit.0.slot());
        match *self.weapon {
            Some(weapon) => weapons.arm(slot, weapon),
            None => weapons.disarm(slot),
        }
        Ok(())
    }
}

impl Change for of::Attack<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        let (unit, target) = (*self.unit, *self.target);
        target.into_iter().chain([unit]).try_for_each(|unit| engine.check_unit_exists(unit))?;
        engine
            .state
            .combat
            .weapons
            .get(unit.0.slot())
            .ok_or_else(|| Error::unit_lacks(unit, "weapon"))?;
        if target == Some(unit) {
            return Err(Error::invalid("a unit's target", unit, "other than itself"));
        }
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.combat.weapons.prefer(self.unit.0.slot(), *self.target);
        Ok(())
    }
}
