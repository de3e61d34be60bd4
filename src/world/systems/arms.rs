//! Munitions and weapons, and units' teams and health.

use std::sync::Arc;

use crate::combat::Field;
use crate::model::limits::TEAMS;
use crate::model::{
    Damage, Defences, Error, Munition, MunitionId, Result, Stance, Strength, Strike, Team, Unit,
    UnitId, Weapon, WeaponId, WeaponStatus, Weapons,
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

    /// Gives a unit one weapon in place of all that it has, or with `None` disarms it. A new weapon waits
    /// out the old one's period, even if it has been disarmed meanwhile.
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

    /// Replaces the weapons of all of the units, or of none. One that a unit has had keeps its reload and its rounds.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_weapon`], or if there are over 8.
    pub fn arm(&mut self, units: &[UnitId], weapons: &[WeaponId]) -> Result<()> {
        let weapons = &Weapons::from_iter(weapons.iter().copied());
        self.submit_all(units.iter().map(|unit| of::Arm { unit, weapons }), drop)
    }

    /// Sets what all of the units fire at of their own accord, or none.
    ///
    /// # Errors
    ///
    /// If one does not exist.
    pub fn set_stance(&mut self, units: &[UnitId], stance: Stance) -> Result<()> {
        self.submit_all(units.iter().map(|unit| of::SetStance { unit, stance: &stance }), drop)
    }

    /// The weapon with a place among a unit's, from 0, if there are both.
    pub fn weapon_status(&self, unit: UnitId, place: usize) -> Option<WeaponStatus> {
        self.read(|engine| engine.weapon_statuses(engine.state.units.table.find(unit)?).nth(place))
    }

    /// Whether a fight is over: no two units are enemies, and no missile is in the air.
    pub fn is_decided(&self) -> bool {
        let table = &self.peek().state.units.table;
        let living = (0..table.teams.len()).filter(|&slot| table.slots.is_live(slot));
        let mut teams = living.map(|slot| table.teams[slot]).filter(|team| team.number().is_some());
        let is_one_side = teams.next().is_none_or(|first| !teams.any(|team| team.opposes(first)));
        is_one_side && self.missile_count() == 0
    }

    /// By team.
    pub(crate) fn strengths(&self) -> [Strength; TEAMS as usize] {
        self.read(|Engine { state, .. }| {
            let (table, mut teams) = (&state.units.table, [Strength::default(); TEAMS as usize]);
            for slot in table.slots.iter() {
                let Some(team) = table.teams[slot].number() else { continue };
                let Strength { units, health } = &mut teams[usize::from(team)];
                *units += 1;
                *health +=
                    table.health(slot).unwrap_or(0.0) + state.combat.defences.rows.get(slot).points;
            }
            teams
        })
    }

    /// How a unit is protected, or `None` if it was removed.
    pub fn defences(&self, unit: UnitId) -> Option<Defences> {
        self.read(|Engine { state, settings, .. }| {
            let (table, combat, slot) =
                (&state.units.table, &state.combat, state.units.table.find(unit)?);
            let (defence, emitter) =
                (combat.defences.rows.get(slot), combat.emitters.by_unit.get(&unit));
            Some(Defences {
                classes: Field { table, combat, setting: &state.setting(settings.backend) }
                    .classes(slot),
                armour: defence.armour,
                shield: defence.shield.map(|shield| (shield, defence.points)),
                barrier: emitter.and_then(|it| Some((it.barrier?, it.points))),
                jammer: emitter.and_then(|it| it.jammer),
                building: combat
                    .traits
                    .get(slot)
                    .solid
                    .and_then(|id| state.scenery.solids.get(id))
                    .map(|solid| solid.form),
            })
        })
    }

    /// The lines to draw for the weapons that struck at once as the latest tick ended, and for its beams.
    pub fn strikes(&self) -> &[Strike] {
        &self.peek().scratch.strikes
    }

    /// Has a unit fire at a target of any team whenever that is in range and in sight, and at enemies otherwise.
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

    /// What shots did to units in the latest tick, in the order of time, then of the missiles' ids. Weapons that
    /// strike at once come last.
    ///
    /// A tick lists 524,288 blows, and four more for each impact. Each unit's blows beyond those are
    /// merged into its last one, which has the sum of their amounts and of their pushes.
    pub fn damage(&self) -> &[Damage] {
        &self.peek().scratch.damage
    }
}

impl Engine {
    #[inline]
    pub fn weapon_statuses(&self, slot: usize) -> impl Iterator<Item = WeaponStatus> {
        let (state, combat) = (&self.state, &self.state.combat);
        combat.arms.statuses(
            slot,
            (&state.units.table, &combat.definitions),
            (state.tick, self.tick_rate()),
        )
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
        let setup = &engine.state.rules.setup;
        definitions.add_weapon(self.weapon.clone(), &setup.movers, setup.tick_rate)
    }
}

impl Change for of::SetTeam<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        Team::check(*self.team)?;
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        let (slot, state) = (self.unit.0.slot(), &mut engine.state);
        state.units.set_team(slot, *self.team);
        state.combat.fog.note_team(slot, state.units.table.teams[slot]);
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
        engine.state.combat.defences.note_health(self.unit.0.slot(), *self.health);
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
        engine.state.combat.arms.arm(self.unit.0.slot(), &self.weapon.iter().copied().collect());
        Ok(())
    }
}

impl Change for of::Arm<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        self.weapons.check(0)?;
        self.weapons
            .iter()
            .try_for_each(|&weapon| engine.state.combat.definitions.check_weapon(Some(weapon)))?;
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.combat.arms.arm(self.unit.0.slot(), self.weapons);
        Ok(())
    }
}

impl Change for of::SetStance<'_> {
    type Made = ();

    fn check(self, engine: &Engine) -> Result<()> {
        engine.check_unit_exists(*self.unit)
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.combat.arms.set_stance(self.unit.0.slot(), *self.stance);
        engine.wake_if_pawn(self.unit.0.slot());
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
            .arms
            .mounts(unit.0.slot())
            .next()
            .ok_or_else(|| Error::unit_lacks(unit, "weapon"))?;
        if target == Some(unit) {
            return Err(Error::invalid("a unit's target", unit, "other than itself"));
        }
        Ok(())
    }

    fn make(self, engine: &mut Engine) -> Result<()> {
        engine.state.combat.arms.edit_aim(self.unit.0.slot(), |aim| aim.preferred = *self.target);
        Ok(())
    }
}
