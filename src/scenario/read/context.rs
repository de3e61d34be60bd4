//! What a scenario's tables can refer to while they are compiled.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::classes::ClassNames;
use super::files::ScriptFiles;
use super::location::Location;
use super::names::Symbols;
use crate::{ControllerId, MoverId, Result, World};

pub(crate) struct Context<'a> {
    pub names: &'a Symbols<'a>,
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

    pub fn need_terrain(&self, loc: Location<'_>) -> Result<()> {
        self.world.terrain().map(drop).ok_or_else(|| loc.fault("it needs `[terrain]`"))
    }
}
