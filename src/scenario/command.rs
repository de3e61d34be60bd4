//! The `[[commands]]` tables: things done at a given tick.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::lod::{ObserverTable, Observers};
use super::number_or::{NumberOr, Word};
use super::order::{GroupOrder, OrderTable};
use super::paint::PaintTable;
use super::place::{PlaceTable, Shape};
use super::scene::Setting;
use super::site::Site;
use crate::model::limits::{COORDINATE, MAGNITUDE};
use crate::model::{ControllerId, Region, Result, Surface};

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
    /// Gives an order to each pawn of a group.
    order: Option<GroupOrderTable>,
    /// Attaches, swaps or removes the controller of each body of a group.
    set_controller: Option<ControllerTable>,
    /// Has each pawn of the group of this name decide in the next tick, whatever its tier.
    wake: Option<String>,
    /// Replaces the observers.
    set_observers: Option<Vec<ObserverTable>>,
    /// Changes the surface in a region.
    paint: Option<PaintTable>,
    /// Floods the ground to this height in cells, or with `none` drains it.
    set_water_level: Option<NumberOr<Dry>>,
}

struct Dry;

impl Word for Dry {
    const WORD: &str = "none";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct GroupOrderTable {
    /// The group's name.
    group: String,
    /// What its pawns are to do.
    to: OrderTable,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct ControllerTable {
    /// The group's name.
    group: String,
    /// The controller's name. Without it they are left with none.
    to: Option<String>,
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
    Order(usize, GroupOrder),
    SetController(usize, Option<ControllerId>),
    Wake(usize),
    SetObservers(Observers),
    Paint(Region, Surface),
    SetWaterLevel(Option<f32>),
}

impl CommandTable {
    pub fn compile(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<TimedCommand> {
        let Setting { groups, launchers, stage, .. } = *setting;
        let group = |name, site: Site<'_>| groups.find(name, site.key("group"));
        let terrain =
            |site: Site<'_>| setting.terrain.ok_or_else(|| site.fault("it needs `[terrain]`"));
        let actions = [
            read(site, "launch", &self.launch, |name, site| {
                launchers.find(name, site).map(Action::Launch)
            }),
            read(site, "spawn", &self.spawn, |name, site| {
                groups.find(name, site).map(Action::Spawn)
            }),
            read(site, "remove", &self.remove, |name, site| {
                groups.find(name, site).map(Action::Remove)
            }),
            read(site, "move", &self.r#move, |table, site| {
                Ok(Action::Move(group(&table.group, site)?, table.to.shape(site.key("to"))?))
            }),
            read(site, "set_velocity", &self.set_velocity, |table, site| {
                let velocity = site.key("to").vector(table.to, MAGNITUDE)?;
                Ok(Action::SetVelocity(group(&table.group, site)?, velocity))
            }),
            read(site, "order", &self.order, |table, site| {
                let order = table.to.compile(groups, site.key("to"))?;
                Ok(Action::Order(group(&table.group, site)?, order))
            }),
            read(site, "set_controller", &self.set_controller, |table, site| {
                let controller = table.to.as_ref().map(|name| stage.controller(name)).transpose();
                let controller = site.key("to").blame(controller)?;
                Ok(Action::SetController(group(&table.group, site)?, controller))
            }),
            read(site, "wake", &self.wake, |name, site| groups.find(name, site).map(Action::Wake)),
            read(site, "set_observers", &self.set_observers, |tables, site| {
                Observers::compile(tables, groups, site).map(Action::SetObservers)
            }),
            read(site, "paint", &self.paint, |table, site| {
                let (region, surface) = table.compile(terrain(site)?, site)?;
                Ok(Action::Paint(region, surface))
            }),
            read(site, "set_water_level", &self.set_water_level, |level, site| {
                terrain(site)?;
                site.number(level.number.unwrap_or(0.0), -COORDINATE..=COORDINATE)?;
                Ok(Action::SetWaterLevel(level.number))
            }),
        ];
        let keys = actions.each_ref().map(|(key, _)| *key);
        let mut written = actions.into_iter().filter_map(|(_, action)| action);
        match (written.next(), written.next()) {
            (Some(action), None) => Ok(TimedCommand { tick: self.tick.into(), action: action? }),
            _ => Err(site.fault(format_args!("expected exactly one of `{}`", keys.join("`, `")))),
        }
    }
}

/// Gives a key, and its action if it is written.
fn read<'a, T>(
    site: Site<'_>,
    key: &'static str,
    value: &'a Option<T>,
    compile: impl FnOnce(&'a T, Site<'_>) -> Result<Action>,
) -> (&'static str, Option<Result<Action>>) {
    (key, value.as_ref().map(|value| compile(value, site.key(key))))
}
