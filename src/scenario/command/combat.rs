//! The keys of a command that are about combat, and how they are done.

use serde::Deserialize;

use super::{Action, CommandTable, Reading, read};
use crate::model::{Result, WeaponId};
use crate::scenario::draw::{Chance, identity};
use crate::scenario::launcher::Aim;
use crate::scenario::members::Members;
use crate::scenario::order::subject_for;
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Directory;
use crate::scenario::site::Site;
use crate::world::World;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct SettingTable<T> {
    /// The group's name.
    group: String,
    /// Without it they are left with none.
    to: Option<T>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct AttackTable {
    /// The group's name.
    group: String,
    /// Each gets a unit of the group of this name. Without it they choose for themselves again.
    target: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
pub(super) struct RetargetTable {
    /// The launcher's name.
    launcher: String,
    /// What its missiles are to fly at, as for a launcher.
    at: PlaceTable,
    /// Aims this many cells above the ground, whatever the height of the points in `at`.
    at_height: Option<f32>,
}

/// The group or the launcher comes first.
#[derive(Debug)]
pub(in crate::scenario) enum Tactic {
    SetTeam(usize, Option<u8>),
    SetHealth(usize, Option<f32>),
    SetWeapon(usize, Option<WeaponId>),
    Attack(usize, Option<usize>),
    Retarget(usize, Aim),
    RemoveMissiles(usize),
}

impl CommandTable {
    pub(super) fn read_tactics(&self, names: &Directory<'_>, site: Site<'_>) -> [Reading; 6] {
        let group = |name, site: Site<'_>| names.groups.find(name, site.key("group"));
        [
            read(site, "set_team", &self.set_team, |table, site| {
                let team = site.key("to").team(table.to)?;
                Ok(Action::Combat(Tactic::SetTeam(group(&table.group, site)?, team)))
            }),
            read(site, "set_health", &self.set_health, |table, site| {
                let health = site.key("to").health(table.to)?;
                Ok(Action::Combat(Tactic::SetHealth(group(&table.group, site)?, health)))
            }),
            read(site, "set_weapon", &self.set_weapon, |table, site| {
                let weapon = site.key("to").weapon(table.to.as_deref(), names)?;
                Ok(Action::Combat(Tactic::SetWeapon(group(&table.group, site)?, weapon)))
            }),
            read(site, "attack", &self.attack, |table, site| {
                let find = |name: &String| names.groups.find(name, site.key("target"));
                let targets = table.target.as_ref().map(find).transpose()?;
                Ok(Action::Combat(Tactic::Attack(group(&table.group, site)?, targets)))
            }),
            read(site, "retarget", &self.retarget, |table, site| {
                let launcher = names.launchers.find(&table.launcher, site.key("launcher"))?;
                let aim = Aim::compile(&table.at, table.at_height, names, site)?;
                Ok(Action::Combat(Tactic::Retarget(launcher, aim)))
            }),
            read(site, "remove_missiles", &self.remove_missiles, |name, site| {
                Ok(Action::Combat(Tactic::RemoveMissiles(names.launchers.find(name, site)?)))
            }),
        ]
    }
}

impl Tactic {
    /// `occasion` tells it from the tick's other actions. What is gone by now is left out.
    pub fn carry_out(
        &self,
        (purpose, serial): (&str, usize),
        members: &mut Members,
        world: &mut World,
    ) -> Result<()> {
        match *self {
            Self::SetTeam(group, team) => world.set_teams(members.survivors(group, world), team),
            Self::SetHealth(group, health) => {
                let units = members.survivors(group, world);
                units.iter().try_for_each(|&unit| world.set_health(unit, health))
            }
            Self::SetWeapon(group, weapon) => {
                world.set_weapons(members.survivors(group, world), weapon)
            }
            Self::Attack(group, targets) => {
                let targets = targets.map(|targets| members.survivors(targets, world).to_vec());
                for (index, &unit) in members.units[group].iter().enumerate() {
                    if world.unit(unit).is_some_and(|unit| unit.weapon.is_some()) {
                        let target = targets.as_ref().and_then(|all| subject_for(unit, index, all));
                        world.attack(unit, target)?;
                    }
                }
                Ok(())
            }
            Self::Retarget(launcher, ref aim) => {
                members.forget_ended_missiles(world);
                let who = identity("retarget", purpose).wrapping_add(serial as u64);
                let mut chance = Chance::new(world.seed(), who, world.tick());
                aim.redirect(&members.missiles[launcher], &mut chance, members, world)
            }
            Self::RemoveMissiles(launcher) => {
                members.forget_ended_missiles(world);
                world.remove_missiles(&members.missiles[launcher])?;
                members.missiles[launcher].clear();
                Ok(())
            }
        }
    }
}
