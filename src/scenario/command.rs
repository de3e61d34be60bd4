//! The `[[commands]]` tables: things done at a given tick.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::place::{PlaceTable, Shape};
use super::site::{Names, Site};
use crate::model::Result;
use crate::model::limits::MAGNITUDE;

/// One thing done just before a tick. It has `tick` and one other key.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Command")]
pub(super) struct CommandTable {
    /// How many ticks are complete when it is done.
    tick: u32,
    /// Fires a salvo of the launcher of this name.
    launch: Option<String>,
    /// Adds the units of the group of this name, beside any that it has already.
    spawn: Option<String>,
    /// Removes all units of the group of this name.
    remove: Option<String>,
    /// Lays a group out again.
    r#move: Option<MoveTable>,
    /// Gives all units of a group one velocity.
    set_velocity: Option<VelocityTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct MoveTable {
    /// The group's name.
    group: String,
    /// Where its units go.
    to: PlaceTable,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct VelocityTable {
    /// The group's name.
    group: String,
    /// In cells a second.
    to: [f32; 3],
}

#[derive(Debug)]
pub(super) struct TimedCommand {
    pub tick: u64,
    pub action: Action,
}

/// Launchers and groups are known by their indices.
#[derive(Debug)]
pub(super) enum Action {
    Launch(usize),
    Spawn(usize),
    Remove(usize),
    Move(usize, Shape),
    SetVelocity(usize, Vec3),
}

impl CommandTable {
    pub fn compile(
        &self,
        groups: &Names<'_>,
        launchers: &Names<'_>,
        site: Site<'_>,
    ) -> Result<TimedCommand> {
        let Self { tick, launch, spawn, remove, r#move, set_velocity } = self;
        let action = match (launch, spawn, remove, r#move, set_velocity) {
            (Some(name), None, None, None, None) => {
                Action::Launch(launchers.find(name, site.key("launch"))?)
            }
            (None, Some(name), None, None, None) => {
                Action::Spawn(groups.find(name, site.key("spawn"))?)
            }
            (None, None, Some(name), None, None) => {
                Action::Remove(groups.find(name, site.key("remove"))?)
            }
            (None, None, None, Some(MoveTable { group, to }), None) => {
                let site = site.key("move");
                Action::Move(groups.find(group, site.key("group"))?, to.shape(site.key("to"))?)
            }
            (None, None, None, None, Some(VelocityTable { group, to })) => {
                let site = site.key("set_velocity");
                let velocity = site.key("to").vector(*to, MAGNITUDE)?;
                Action::SetVelocity(groups.find(group, site.key("group"))?, velocity)
            }
            _ => {
                let keys = "`launch`, `spawn`, `remove`, `move` and `set_velocity`";
                return Err(site.fault(format_args!("expected exactly one of {keys}")));
            }
        };
        Ok(TimedCommand { tick: (*tick).into(), action })
    }
}
