//! What a scenario's tables can refer to.

use std::path::Path;

use glam::Vec3;

use super::SceneTable;
use crate::model::{ControllerId, Movers, Result};
use crate::scenario::inputs::ScriptFiles;
use crate::scenario::site::{Names, Site};
use crate::world::World;

pub(in crate::scenario) struct Setting<'a> {
    pub names: &'a Directory<'a>,
    /// An empty world with the scene's controllers.
    pub world: &'a World,
    pub movers: &'a Movers,
    pub has_terrain: bool,
    pub bounds: (Vec3, Vec3),
    /// What paths are relative to.
    pub folder: &'a Path,
    pub script_files: &'a ScriptFiles<'a>,
}

impl Setting<'_> {
    /// The built-in kinds are keywords, so they match in any letter case.
    pub fn controller(&self, name: &str) -> Result<ControllerId> {
        let in_lower_case = || self.world.controller(&name.to_ascii_lowercase());
        self.world.controller(name).or_else(|error| in_lower_case().or(Err(error)))
    }
}

/// The names of each list of tables.
pub(in crate::scenario) struct Directory<'a> {
    pub groups: Names<'a>,
    pub launchers: Names<'a>,
    pub munitions: Names<'a>,
    pub weapons: Names<'a>,
    pub solids: Names<'a>,
    pub platforms: Names<'a>,
    pub vines: Names<'a>,
    pub triggers: Names<'a>,
    pub nodes: Names<'a>,
    pub scripts: Names<'a>,
    pub agents: Names<'a>,
}

impl<'a> Directory<'a> {
    pub fn of(table: &'a SceneTable, site: Site<'_>) -> Result<Self> {
        macro_rules! names {
            ($list:ident, $what:literal) => {{
                let items = site.key(stringify!($list)).items(&table.$list);
                Names::new($what, items.map(|(item, site)| (&*item.name, site)))?
            }};
        }
        Ok(Self {
            groups: names!(units, "group"),
            launchers: names!(launchers, "launcher"),
            munitions: names!(munitions, "munition"),
            weapons: names!(weapons, "weapon"),
            solids: names!(solids, "set of solids"),
            platforms: names!(platforms, "set of platforms"),
            vines: names!(vines, "set of vines"),
            triggers: names!(triggers, "trigger"),
            nodes: names!(nodes, "set of nodes"),
            scripts: names!(scripts, "script"),
            agents: names!(agents, "agent"),
        })
    }
}
