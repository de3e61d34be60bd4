//! The `[[munitions]]` and `[[weapons]]` tables. Each gets the id of its index.

mod munition;
mod weapon;

pub(super) use self::munition::MunitionTable;
pub(super) use self::weapon::WeaponTable;
use super::scene::Directory;
use super::site::Site;
use crate::model::limits::{ARMS, DAMAGE};
use crate::model::{Movers, Munition, MunitionId, Result, Team, Unit, Weapon, WeaponId};
use crate::world::World;

#[derive(Debug)]
pub(super) struct Arms {
    munitions: Vec<Munition>,
    weapons: Vec<Weapon>,
}

impl Arms {
    pub fn compile(
        (munitions, weapons): (&[MunitionTable], &[WeaponTable]),
        movers: &Movers,
        names: &Directory<'_>,
        root: Site<'_>,
    ) -> Result<Self> {
        for (key, count) in [("munitions", munitions.len()), ("weapons", weapons.len())] {
            root.key(key).unscaled().at_most("their number", count as u64, ARMS as u64)?;
        }
        let munitions = root.key("munitions").items(munitions);
        let munitions = munitions.map(|(table, site)| table.compile(movers, site));
        let weapons = root.key("weapons").items(weapons);
        let weapons = weapons.map(|(table, site)| table.compile(movers, names, site));
        Ok(Self {
            munitions: munitions.collect::<Result<_>>()?,
            weapons: weapons.collect::<Result<_>>()?,
        })
    }

    /// The world must have none yet.
    pub fn add(&self, world: &mut World) -> Result<()> {
        self.munitions.iter().try_for_each(|one| world.add_munition(one.clone()).map(drop))?;
        self.weapons.iter().try_for_each(|one| world.add_weapon(one.clone()).map(drop))
    }
}

/// The values of combat that several tables have.
impl Site<'_> {
    pub fn munition(self, name: Option<&str>, names: &Directory<'_>) -> Result<Option<MunitionId>> {
        name.map(|name| Ok(MunitionId(names.munitions.find(name, self)? as u16))).transpose()
    }

    pub fn weapon(self, name: Option<&str>, names: &Directory<'_>) -> Result<Option<WeaponId>> {
        name.map(|name| Ok(WeaponId(names.weapons.find(name, self)? as u16))).transpose()
    }

    pub fn team(self, team: Option<u8>) -> Result<Option<u8>> {
        self.blame(Team::check(team)).map(|()| team)
    }

    pub fn health(self, health: Option<f32>) -> Result<Option<f32>> {
        self.blame(Unit::check_health(health)).map(|()| health)
    }

    pub fn damage(self, damage: f32) -> Result<f32> {
        self.number(damage, 0.0..=DAMAGE)
    }
}
