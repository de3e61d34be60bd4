//! The one list of what a `[[commands]]` table or a trigger's action can do.

use serde::Deserialize;

use super::step::{Need, Step};
use crate::limits::{COORDINATE, MAGNITUDE};
use crate::scenario::combat::Aim;
use crate::scenario::layout::{PaintTable, PlaceTable};
use crate::scenario::read::{Context, Location, NumberOr, SceneryIndex, Symbols, Units, Word};
use crate::scenario::scripting::{NodeTable, ScriptTable, check_agent};
use crate::scenario::units::{ObserverTable, Observers, OrderTable};
use crate::{Agent, Animation, Command, PlatformId, Result, Speeds, Stance, UnitId};

/// Declares each key with its type and the function that lowers its value to a [`Step`].
macro_rules! commands {
    ($($(#[$doc:meta])* $key:ident: $type:ty => $lower:expr;)*) => {
        /// One thing done just before a tick. It has one action, and `tick` unless it is a trigger's.
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Command"))]
        #[serde(deny_unknown_fields)]
        pub(crate) struct CommandTable {
            /// How many ticks are complete when it is done.
            tick: Option<u32>,
            /// With `fire` in a timed command: the first unit of the group of this name sets it off.
            by: Option<String>,
            $($(#[$doc])* $key: Option<Box<$type>>,)*
        }

        impl CommandTable {
            fn lower(&self, key: Key<'_>) -> Result<Step> {
                if 0 $(+ u32::from(self.$key.is_some()))* == 1 {
                    $(if let Some(value) = &self.$key {
                        let lower: fn(&$type, Key<'_>) -> Result<Step> = $lower;
                        return lower(value, Key { loc: action_key(key.loc), ..key });
                    })*
                }
                let keys = [$(stringify!($key)),*].join("`, `").replace("r#", "");
                Err(key.loc.fault(format_args!("expected exactly one of `{keys}`")))
            }
        }
    };
}

commands! {
    /// Fires a salvo of the launcher of this name.
    launch: String => |name, key| key.launcher(name).map(Step::Launch);
    /// Adds the units of the group of this name, beside any that it has already.
    spawn: String => |name, key| key.names.groups.find(name, key.loc).map(Step::Spawn);
    /// Removes all units of the group of this name, or in a trigger its `cause`.
    remove: String => |name, key| key.group(name).map(Step::Despawn);
    /// Lays a group out again, in the place `to`.
    r#move: GroupValue<PlaceTable> => |table, key| {
        let (group, to) = (key.group(&table.group)?, key.at("to"));
        Ok(match &table.to {
            PlaceTable::Platforms(name) => Step::Board(group, to.at("platforms").platforms(name)?),
            place => Step::Move(group, place.shape(to.loc)?),
        })
    };
    /// Gives all units of a group the velocity `to`, in cells a second.
    set_velocity: GroupValue<[f32; 3]> => |table, key| {
        let to = key.loc.key("to").vector(table.to, MAGNITUDE)?;
        key.for_units(&table.group, Need::Nothing, move |unit| Command::SetVelocity(unit, to))
    };
    /// Gives each body of a group the speeds in `to`. Those that it leaves out stay as they are.
    set_speeds: GroupValue<Speeds> => |table, key| {
        let to = table.to;
        key.loc.key("to").blame(to.validate())?;
        key.for_units(&table.group, Need::Body, move |unit| Command::SetSpeeds(unit, to))
    };
    /// Gives the order `to` to each pawn of a group.
    order: GroupValue<OrderTable> => |table, key| {
        let order = table.to.compile(key.names, key.loc.key("to"))?;
        Ok(Step::Order(key.group(&table.group)?, order))
    };
    /// Gives each body of a group the controller named `to`, or without `to` leaves it with none.
    set_controller: GroupValue<Option<String>> => |table, key| {
        let to = table.to.as_ref().map(|name| key.context.controller(name, key.loc.key("to")));
        let to = to.transpose()?;
        key.for_units(&table.group, Need::Body, move |unit| Command::SetController(unit, to))
    };
    /// Has each pawn of the group of this name decide in the next tick, whatever its tier.
    wake: String => |name, key| key.for_units(name, Need::Controller, Command::Wake);
    /// Replaces the observers.
    set_observers: Vec<ObserverTable> => |tables, key| {
        Observers::compile(tables, key.names, key.loc).map(Step::SetObservers)
    };
    /// Changes the surface in a region.
    paint: PaintTable => |table, key| {
        key.context.need_terrain(key.loc)?;
        table.compile(key.loc).map(|(region, surface)| Step::Apply(Command::Paint(region, surface)))
    };
    /// Floods the ground to this height in cells, or with `none` drains it.
    set_water_level: NumberOr<Dry> => |level, key| {
        key.context.need_terrain(key.loc)?;
        key.loc.number(level.number.unwrap_or(0.0), -COORDINATE..=COORDINATE)?;
        Ok(Step::Apply(Command::SetWaterLevel(level.number)))
    };

    /// Puts each unit of a group in the team `to`, or without `to` in none.
    set_team: GroupValue<Option<u8>> => |table, key| {
        let to = key.loc.key("to").team(table.to)?;
        key.for_units(&table.group, Need::Unit, move |unit| Command::SetTeam(unit, to))
    };
    /// Gives each unit of a group the health `to`, or without `to` makes it immortal.
    set_health: GroupValue<Option<f32>> => |table, key| {
        let to = key.loc.key("to").health(table.to)?;
        key.for_units(&table.group, Need::Unit, move |unit| Command::SetHealth(unit, to))
    };
    /// Gives each unit of a group the weapon named `to`, or without `to` disarms it.
    set_weapon: GroupValue<Option<String>> => |table, key| {
        let to = table.to.as_ref().map(|name| key.context.weapon(name, key.loc.key("to"))).transpose()?;
        key.for_units(&table.group, Need::Unit, move |unit| Command::SetWeapon(unit, to))
    };
    /// Gives each unit of a group the list of weapons `to`, in place of all that it has.
    set_weapons: GroupValue<Vec<String>> => |table, key| {
        let to = key.context.weapon_list(&table.to, key.loc.key("to"))?;
        key.for_units(&table.group, Need::Unit, move |unit| Command::Arm(unit, to))
    };
    /// Gives each unit of a group the stance `to`.
    set_stance: GroupValue<Stance> => |table, key| {
        let to = table.to;
        key.for_units(&table.group, Need::Unit, move |unit| Command::SetStance(unit, to))
    };
    /// Replaces the alliances.
    set_alliances: Vec<Vec<u8>> => |lists, key| check_alliances(lists, key.loc).map(Command::SetAlliances).map(Step::Apply);
    /// Has each armed unit of a group fire at a given unit whenever that is in range.
    attack: AttackTable => |table, key| {
        let targets = key.names.optional_units(table.target.as_deref(), key.loc.key("target"))?;
        Ok(Step::Attack(key.group(&table.group)?, targets))
    };
    /// Gives each missile that a launcher has in the air another target.
    retarget: RetargetTable => |table, key| {
        let launcher = key.at("launcher").launcher(&table.launcher)?;
        Ok(Step::Retarget(launcher, Aim::compile(&table.at, table.at_height, key.names, key.loc)?))
    };
    /// Removes the missiles that the launcher of this name has in the air.
    remove_missiles: String => |name, key| key.launcher(name).map(Step::RemoveMissiles);

    /// Adds the set of solids of this name.
    add_solids: String => |name, key| key.solids(name).map(Step::AddScenery);
    /// Removes the set of solids of this name.
    remove_solids: String => |name, key| key.solids(name).map(Step::RemoveScenery);
    /// Adds the set of platforms of this name.
    add_platforms: String => |name, key| {
        key.platforms(name).map(SceneryIndex::Platforms).map(Step::AddScenery)
    };
    /// Removes the set of platforms of this name.
    remove_platforms: String => |name, key| {
        key.platforms(name).map(SceneryIndex::Platforms).map(Step::RemoveScenery)
    };
    /// Adds the set of vines of this name.
    add_vines: String => |name, key| key.vines(name).map(Step::AddScenery);
    /// Removes the set of vines of this name.
    remove_vines: String => |name, key| key.vines(name).map(Step::RemoveScenery);
    /// Adds the trigger of this name.
    add_trigger: String => |name, key| {
        key.trigger(name).map(SceneryIndex::Trigger).map(Step::AddScenery)
    };
    /// Removes the trigger of this name.
    remove_trigger: String => |name, key| {
        key.trigger(name).map(SceneryIndex::Trigger).map(Step::RemoveScenery)
    };
    /// Sends the moving platforms of this name to their ends.
    activate: String => |name, key| key.for_platforms(name, |id| Command::SetActive(id, true));
    /// Sends the moving platforms of this name back to their starts.
    deactivate: String => |name, key| key.for_platforms(name, |id| Command::SetActive(id, false));
    /// Stops the platforms of this name where they are.
    freeze: String => |name, key| key.for_platforms(name, |id| Command::SetFrozen(id, true));
    /// Lets the platforms of this name go on.
    release: String => |name, key| key.for_platforms(name, |id| Command::SetFrozen(id, false));
    /// Flips whether each platform of this name is active, or frozen if it is a freezing one.
    toggle: String => |name, key| key.for_platforms(name, Command::Toggle);
    /// Fires the trigger of this name.
    fire: String => |name, key| Ok(Step::Fire(key.trigger(name)?, key.by));
    /// In a trigger: signals this event to scripts.
    signal: String => |event, key| key.loc.name(event).map(|()| Step::Signal(event.as_str().into()));
    /// In a trigger: as `launch`, but at the unit that set it off, if there is one.
    launch_at_cause: String => |name, key| key.launcher(name).map(Step::LaunchAtCause);

    /// Gives a name of nodes other places.
    set_nodes: NodeTable => |table, key| {
        let index = key.names.nodes.find(&table.name, key.loc.key("name"))?;
        Ok(Step::SetNodes(index, table.compile(key.context, key.loc)?.into()))
    };
    /// Replaces the script of the same name, also for the pawns that are running it.
    replace_script: ScriptTable => |table, key| {
        let index = key.names.scripts.find(&table.name, key.loc.key("name"))?;
        Ok(Step::ReplaceScript(index, table.compile(key.context, key.loc)?))
    };
    /// Replaces the agent of the same name.
    reload_agent: Agent => |agent, key| {
        key.names.agents.find(&agent.name, key.loc.key("name"))?;
        check_agent(agent, key.loc).map(|()| Step::Apply(Command::AddAgent(agent.clone().into())))
    };
    /// Gives each pawn of a group the agent named `to`, or without `to` leaves it with none.
    set_agent: GroupValue<Option<String>> => |table, key| {
        let to = table.to.clone();
        key.names.agents.find_optional(to.as_deref(), key.loc.key("to"))?;
        key.for_units(&table.group, Need::Controller, move |pawn| Command::SetAgent(pawn, to.clone()))
    };
    /// Has each pawn of a group play a clip once.
    play: PlayTable => |table, key| {
        let channels = 1..=Animation::CHANNELS.into();
        let channel = key.loc.key("channel").whole(table.channel.unwrap_or(1), channels)? as u8;
        let alpha = key.loc.key("alpha").number(table.alpha.unwrap_or(1.0), 0.0..=1.0)?;
        let (clip, need) = (table.clip.clone(), Need::Clip(table.clip.clone()));
        key.for_units(&table.group, need, move |pawn| Command::Play(pawn, clip.clone(), channel, alpha))
    };
    /// Sets or clears an input for each pawn of a group.
    set_input: InputTable => |table, key| {
        let (input, to, need) = (table.input.clone(), table.to, Need::Input(table.input.clone()));
        key.for_units(&table.group, need, move |pawn| Command::SetInput(pawn, input.clone(), to))
    };
}

impl CommandTable {
    /// Gives its tick too.
    pub fn compile_timed(&self, context: &Context<'_>, loc: Location<'_>) -> Result<(u64, Step)> {
        const UNCAUSED: &str = "only a trigger can do this";
        loc.refuse_any(&[
            ("signal", self.signal.is_some(), UNCAUSED),
            ("launch_at_cause", self.launch_at_cause.is_some(), UNCAUSED),
            ("by", self.by.is_some() && self.fire.is_none(), "it needs `fire`"),
        ])?;
        let tick = self.tick.ok_or_else(|| loc.fault("`tick` is missing"))?;
        let by = context.names.groups.find_optional(self.by.as_deref(), loc.key("by"))?;
        Ok((tick.into(), self.lower(Key { context, names: context.names, loc, by })?))
    }

    pub fn compile_for_trigger(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Step> {
        loc.refuse_any(&[
            ("tick", self.tick.is_some(), "a trigger's actions are done when it fires"),
            ("by", self.by.is_some(), "a trigger hands on the unit that set it off"),
        ])?;
        self.lower(Key { context, names: context.names, loc, by: None })
    }
}

/// Refuses a team that is out of range, or is in two of the lists.
pub(crate) fn check_alliances(lists: &[Vec<u8>], loc: Location<'_>) -> Result<Vec<Vec<u8>>> {
    let mut seen = Vec::new();
    for (&team, loc) in loc.items(lists).flat_map(|(teams, loc)| loc.items(teams)) {
        loc.team(Some(team))?;
        if seen.contains(&team) {
            return Err(loc.fault(format_args!("team {team} is in an alliance already")));
        }
        seen.push(team);
    }
    Ok(lists.into())
}

/// The one key of a command's table that says what it does.
pub(crate) fn action_key(table: Location<'_>) -> Location<'_> {
    table.entry(table.node.keys().find(|key| !["tick", "by"].contains(key)).unwrap_or_default())
}

/// The key that is being lowered, and what its value can refer to.
#[derive(Clone, Copy)]
struct Key<'a> {
    context: &'a Context<'a>,
    names: &'a Symbols<'a>,
    loc: Location<'a>,
    by: Option<usize>,
}

impl Key<'_> {
    fn at(self, inner: &'static str) -> Self {
        Self { loc: self.loc.key(inner), ..self }
    }

    /// The name is the value itself, or its `group`.
    fn group(self, name: &str) -> Result<Units> {
        self.names.units(name, self.loc.entry("group"))
    }

    fn launcher(self, name: &str) -> Result<usize> {
        self.names.launchers.find(name, self.loc)
    }

    fn platforms(self, name: &str) -> Result<usize> {
        self.names.platforms.find(name, self.loc)
    }

    fn trigger(self, name: &str) -> Result<usize> {
        self.names.triggers.find(name, self.loc)
    }

    fn solids(self, name: &str) -> Result<SceneryIndex> {
        self.names.solids.find(name, self.loc).map(SceneryIndex::Solids)
    }

    fn vines(self, name: &str) -> Result<SceneryIndex> {
        self.names.vines.find(name, self.loc).map(SceneryIndex::Vines)
    }

    fn for_units(
        self,
        group: &str,
        need: Need,
        command: impl Fn(UnitId) -> Command + Send + Sync + 'static,
    ) -> Result<Step> {
        Ok(Step::ForUnits(self.group(group)?, need, Box::new(command)))
    }

    fn for_platforms(self, set: &str, command: fn(PlatformId) -> Command) -> Result<Step> {
        Ok(Step::ForPlatforms(self.platforms(set)?, command))
    }
}

struct Dry;

impl Word for Dry {
    const WORD: &str = "none";
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct GroupValue<T> {
    /// The group's name, or in a trigger `cause` for the unit that set it off.
    group: String,
    /// What its units are given.
    to: T,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct AttackTable {
    /// The group's name.
    group: String,
    /// Each gets a unit of the group of this name. Without it they choose for themselves again.
    target: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct RetargetTable {
    /// The launcher's name.
    launcher: String,
    /// What its missiles are to fly at, as for a launcher.
    at: PlaceTable,
    /// Aims this many cells above the ground, whatever the height of the points in `at`.
    at_height: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct PlayTable {
    /// The group's name.
    group: String,
    /// One of the clips of its agent.
    clip: String,
    /// From 1, the default, to 4.
    channel: Option<u32>,
    /// How much it covers what is below it, from 0 to 1. The default is 1.
    alpha: Option<f32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(deny_unknown_fields)]
struct InputTable {
    /// The group's name.
    group: String,
    /// One of the inputs of its agent.
    input: String,
    /// Whether it is set.
    to: bool,
}
