//! What a scenario's tables can refer to while they are compiled.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::classes::ClassNames;
use super::files::ScriptFiles;
use super::location::Location;
use super::names::Symbols;
use crate::limits::WEAPONS;
use crate::{ControllerId, MoverId, MunitionId, Result, Unit, WeaponId, Weapons, World};

/// Gives what a name stands for, and compiles its table if that has not been.
pub(crate) trait Arms {
    fn munition(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<MunitionId>;
    fn weapon(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<WeaponId>;
    /// One at the origin and in no team.
    fn unit_type(&self, name: &str, context: &Context<'_>, loc: Location<'_>) -> Result<Unit>;
}

pub(crate) struct Context<'a> {
    pub names: &'a Symbols<'a>,
    pub arms: &'a dyn Arms,
    pub classes: &'a ClassNames,
    /// An empty world with the scene's controllers and movers.
    pub world: &'a World,
    /// Those that a launcher draws from if it names none.
    pub default_movers: &'a Arc<[MoverId]>,
    pub warm_up: u32,
    pub bounds: (Vec3, Vec3),
    /// What paths are relative to.
    pub folder: &'a Path,
    pub script_files: &'a ScriptFiles<'a>,
    /// The world of the save that the scenario is from, which has its policies.
    pub saved_world: Option<&'a World>,
}

impl Context<'_> {
    /// The built-in kinds are keywords, so they match in any letter case.
    pub fn controller(&self, name: &str, loc: Location<'_>) -> Result<ControllerId> {
        let in_lower_case = || self.world.controller(&name.to_ascii_lowercase());
        loc.blame(self.world.controller(name).or_else(|error| in_lower_case().or(Err(error))))
    }

    pub fn mover(&self, name: &str, loc: Location<'_>) -> Result<MoverId> {
        loc.blame(self.world.mover(name))
    }

    /// The movers that a list names.
    pub fn movers(&self, names: &[String], list: Location<'_>) -> Result<Vec<MoverId>> {
        list.each(names, |name, loc| self.mover(name, loc))
    }

    pub fn munition(&self, name: Option<&str>, loc: Location<'_>) -> Result<Option<MunitionId>> {
        name.map(|name| self.arms.munition(name, self, loc)).transpose()
    }

    pub fn weapon(&self, name: &str, loc: Location<'_>) -> Result<WeaponId> {
        self.arms.weapon(name, self, loc)
    }

    /// Those of one unit.
    pub fn weapon_list(&self, names: &[String], list: Location<'_>) -> Result<Weapons> {
        list.unscaled().at_most("the number of a unit's weapons", names.len() as u64, WEAPONS)?;
        list.items(names).map(|(name, loc)| self.weapon(name, loc)).collect()
    }

    pub fn need_terrain(&self, loc: Location<'_>) -> Result<()> {
        self.world.terrain().map(drop).ok_or_else(|| loc.fault("it needs `[terrain]`"))
    }
}
