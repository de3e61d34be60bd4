//! The `[[commands]]` tables: things done at a given tick, or by a trigger.

mod combat;
mod stage;

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

pub(super) use self::combat::Tactic;
use self::combat::{AttackTable, RetargetTable, SettingTable};
use self::stage::{AgentTable, InputTable, PlayTable};
use super::lod::{ObserverTable, Observers};
use super::number_or::{NumberOr, Word};
use super::order::{GroupOrder, OrderTable};
use super::paint::PaintTable;
use super::place::{PlaceTable, Shape};
use super::scene::Setting;
use super::site::Site;
use super::stage::{Change, NodeTable, ScriptTable};
use crate::model::limits::{COORDINATE, MAGNITUDE, check_name};
use crate::model::{Agent, ControllerId, Region, Result, Surface};

/// One thing done just before a tick. It has one action, and `tick` unless it is a trigger's.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Command"))]
#[serde(deny_unknown_fields)]
pub(super) struct CommandTable {
    /// How many ticks are complete when it is done.
    tick: Option<u32>,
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
    /// Puts each unit of a group in a team, or in none.
    set_team: Option<SettingTable<u8>>,
    /// Sets the health of each unit of a group, or makes it immortal.
    set_health: Option<SettingTable<f32>>,
    /// Gives each unit of a group the weapon of a name, or disarms it.
    set_weapon: Option<SettingTable<String>>,
    /// Has each armed unit of a group fire at a given unit whenever that is in range.
    attack: Option<AttackTable>,
    /// Gives each missile that a launcher has in the air another target.
    retarget: Option<RetargetTable>,
    /// Removes the missiles that the launcher of this name has in the air.
    remove_missiles: Option<String>,
    /// Adds the set of solids of this name.
    add_solids: Option<String>,
    /// Removes the set of solids of this name.
    remove_solids: Option<String>,
    /// Adds the set of platforms of this name.
    add_platforms: Option<String>,
    /// Removes the set of platforms of this name.
    remove_platforms: Option<String>,
    /// Adds the set of vines of this name.
    add_vines: Option<String>,
    /// Removes the set of vines of this name.
    remove_vines: Option<String>,
    /// Adds the trigger of this name.
    add_trigger: Option<String>,
    /// Removes the trigger of this name.
    remove_trigger: Option<String>,
    /// Sends the moving platforms of this name to their ends.
    activate: Option<String>,
    /// Sends the moving platforms of this name back to their starts.
    deactivate: Option<String>,
    /// Stops the platforms of this name where they are.
    freeze: Option<String>,
    /// Lets the platforms of this name go on.
    release: Option<String>,
    /// Flips whether each platform of this name is active, or frozen if it is a freezing one.
    toggle: Option<String>,
    /// Fires the trigger of this name.
    fire: Option<String>,
    /// With `fire` in a timed command: the first unit of the group of this name sets it off.
    by: Option<String>,
    /// In a trigger: signals this event to scripts.
    signal: Option<String>,
    /// In a trigger: as `launch`, but at the unit that set it off, if there is one.
    launch_at_cause: Option<String>,
    /// Gives a name of nodes other places.
    set_nodes: Option<NodeTable>,
    /// Replaces the script of the same name, also for the pawns that are running it.
    replace_script: Option<ScriptTable>,
    /// Replaces the agent of the same name.
    reload_agent: Option<Agent>,
    /// Gives each pawn of a group an agent, or takes it away.
    set_agent: Option<AgentTable>,
    /// Has each pawn of a group play a clip once.
    play: Option<PlayTable>,
    /// Sets or clears an input for each pawn of a group.
    set_input: Option<InputTable>,
}

struct Dry;

impl Word for Dry {
    const WORD: &str = "none";
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct GroupOrderTable {
    /// The group's name.
    group: String,
    /// What its pawns are to do.
    to: OrderTable,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct ControllerTable {
    /// The group's name.
    group: String,
    /// The controller's name. Without it they are left with none.
    to: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct MoveTable {
    /// The group's name.
    group: String,
    /// Where its units go.
    to: PlaceTable,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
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
    LaunchAtCause(usize),
    Signal(Arc<str>),
    Stage(Change),
    Combat(Tactic),
    Spawn(usize),
    Remove(usize),
    Move(usize, Shape),
    /// Puts a group on a set of platforms.
    Board(usize, usize),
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
        const UNCAUSED: &str = "only a trigger can do this";
        site.refuse_any([
            ("signal", self.signal.is_some(), UNCAUSED),
            ("launch_at_cause", self.launch_at_cause.is_some(), UNCAUSED),
            ("by", self.by.is_some() && self.fire.is_none(), "it needs `fire`"),
        ])?;
        let tick = self.tick.ok_or_else(|| site.fault("`tick` is missing"))?;
        Ok(TimedCommand { tick: tick.into(), action: self.action(setting, site)? })
    }

    pub fn compile_for_trigger(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<Action> {
        site.refuse_any([
            ("tick", self.tick.is_some(), "a trigger's actions are done when it fires"),
            ("by", self.by.is_some(), "a trigger hands on the unit that set it off"),
        ])?;
        self.action(setting, site)
    }

    fn action(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<Action> {
        let names = setting.names;
        let (groups, launchers) = (&names.groups, &names.launchers);
        let group = |name, site: Site<'_>| groups.find(name, site.key("group"));
        let need_terrain = |site: Site<'_>| {
            if setting.has_terrain { Ok(()) } else { Err(site.fault("it needs `[terrain]`")) }
        };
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
                let (group, site) = (group(&table.group, site)?, site.key("to"));
                Ok(match &table.to {
                    PlaceTable::Platforms(name) => {
                        Action::Board(group, names.platforms.find(name, site.key("platforms"))?)
                    }
                    place => Action::Move(group, place.shape(site)?),
                })
            }),
            read(site, "set_velocity", &self.set_velocity, |table, site| {
                let velocity = site.key("to").vector(table.to, MAGNITUDE)?;
                Ok(Action::SetVelocity(group(&table.group, site)?, velocity))
            }),
            read(site, "order", &self.order, |table, site| {
                let order = table.to.compile(names, site.key("to"))?;
                Ok(Action::Order(group(&table.group, site)?, order))
            }),
            read(site, "set_controller", &self.set_controller, |table, site| {
                let controller = table.to.as_ref().map(|name| setting.controller(name)).transpose();
                let controller = site.key("to").blame(controller)?;
                Ok(Action::SetController(group(&table.group, site)?, controller))
            }),
            read(site, "wake", &self.wake, |name, site| groups.find(name, site).map(Action::Wake)),
            read(site, "set_observers", &self.set_observers, |tables, site| {
                Observers::compile(tables, names, site).map(Action::SetObservers)
            }),
            read(site, "paint", &self.paint, |table, site| {
                need_terrain(site)?;
                let (region, surface) = table.compile(site)?;
                Ok(Action::Paint(region, surface))
            }),
            read(site, "set_water_level", &self.set_water_level, |level, site| {
                need_terrain(site)?;
                site.number(level.number.unwrap_or(0.0), -COORDINATE..=COORDINATE)?;
                Ok(Action::SetWaterLevel(level.number))
            }),
            read(site, "launch_at_cause", &self.launch_at_cause, |name, site| {
                launchers.find(name, site).map(Action::LaunchAtCause)
            }),
            read(site, "signal", &self.signal, |event, site| {
                site.blame(check_name("the length of the name", event))?;
                Ok(Action::Signal(event.as_str().into()))
            }),
        ];
        let actions = actions.into_iter().chain(self.read_tactics(names, site));
        let (keys, actions): (Vec<_>, Vec<_>) =
            actions.chain(self.read_changes(setting, site)).unzip();
        let mut written = actions.into_iter().flatten();
        match (written.next(), written.next()) {
            (Some(action), None) => action,
            _ => Err(site.fault(format_args!("expected exactly one of `{}`", keys.join("`, `")))),
        }
    }
}

/// A key, and its action if it is written.
type Reading = (&'static str, Option<Result<Action>>);

fn read<'a, T>(
    site: Site<'_>,
    key: &'static str,
    value: &'a Option<T>,
    compile: impl FnOnce(&'a T, Site<'_>) -> Result<Action>,
) -> Reading {
    (key, value.as_ref().map(|value| compile(value, site.key(key))))
}
