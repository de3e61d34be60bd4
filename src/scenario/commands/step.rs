//! The compiled form of a timed command or of a trigger's action.
//!
//! A library [`Command`] holds ids, but a scenario names groups and sets whose members come and go.
//! So a step is a recipe for commands, which the director fills in when the step is due.

use std::sync::Arc;

use crate::scenario::combat::Aim;
use crate::scenario::layout::Shape;
use crate::scenario::read::{SceneryIndex, Selector, Symbols, Units};
use crate::scenario::scripting::NodeSet;
use crate::scenario::units::{GroupOrder, Observers};
use crate::{Action, Command, PlatformId, Script, UnitId, World};

/// Tables are known by their indices. The group or the launcher comes first.
pub(crate) enum Step {
    // Any command of the library's fits one of these three.
    Apply(Command),
    /// A command for each unit of a group that has what it needs.
    ForUnits(Units, Need, Box<dyn Fn(UnitId) -> Command + Send + Sync>),
    ForPlatforms(usize, fn(PlatformId) -> Command),

    // These draw random numbers, pair members off, or change the scenario's own lists.
    Launch(usize),
    LaunchAtCause(usize),
    Retarget(usize, Aim),
    RemoveMissiles(usize),
    Spawn(usize),
    Despawn(Units),
    Move(Units, Shape),
    /// Puts a group on a set of platforms.
    Board(Units, usize),
    Order(Units, GroupOrder),
    Attack(Units, Option<Units>),
    AddScenery(SceneryIndex),
    RemoveScenery(SceneryIndex),
    SetObservers(Observers),
    SetNodes(usize, Box<NodeSet>),
    ReplaceScript(usize, Script),

    // In a trigger, these are the library's actions of the same names.
    /// A trigger, and the group whose first unit sets it off.
    Fire(usize, Option<usize>),
    Signal(Arc<str>),
}

/// What a unit must have for a step to apply to it.
pub(crate) enum Need {
    /// Nothing, and the group may be empty.
    Nothing,
    Unit,
    Body,
    Controller,
    Weapon,
    Clip(String),
    Input(String),
}

impl Step {
    /// The library's action for the step at an index of a trigger's list.
    pub fn action(&self, index: u32, names: &Symbols<'_>) -> Action {
        match *self {
            Self::Signal(ref event) => Action::Signal(event.clone()),
            Self::Fire(trigger, _) => Action::Fire(names.triggers.name(trigger).into()),
            _ => Action::Defer(index),
        }
    }

    /// The units that it is done to.
    pub fn subject(&self) -> Option<Units> {
        match *self {
            Self::ForUnits(units, ..)
            | Self::Despawn(units)
            | Self::Move(units, _)
            | Self::Board(units, _)
            | Self::Order(units, _)
            | Self::Attack(units, _) => Some(units),
            _ => None,
        }
    }

    /// Whether it cannot be done without a unit that set its trigger off.
    pub fn needs_cause(&self) -> bool {
        let is_about_it = match self {
            Self::Order(_, order) => order.about == Some(Units::Cause),
            Self::Attack(_, targets) => *targets == Some(Units::Cause),
            Self::Retarget(_, aim) => aim.selector() == Some(Selector::Cause),
            Self::SetObservers(observers) => observers.selectors.contains(&Selector::Cause),
            Self::SetNodes(_, nodes) => nodes.selector() == Some(Selector::Cause),
            _ => false,
        };
        is_about_it || self.subject() == Some(Units::Cause)
    }

    /// Whether it gives the cause a spot, or another unit, by its number in its group.
    pub fn lays_out_cause(&self) -> bool {
        !matches!(self, Self::ForUnits(..) | Self::Despawn(_))
            && self.subject() == Some(Units::Cause)
    }

    /// The command of a [`Self::ForUnits`], with its group, for a unit that is none in particular.
    pub fn unit_command(&self) -> Option<(Units, Command)> {
        let Self::ForUnits(group, _, command) = self else { return None };
        Some((*group, command(UnitId::from_bits(1)?)))
    }
}

impl Need {
    pub fn is_met(&self, unit: UnitId, world: &World) -> bool {
        match self {
            // The world itself refuses a controller to a unit with no body.
            Self::Nothing | Self::Unit | Self::Body => world.has_unit(unit),
            Self::Controller => world.unit(unit).is_some_and(|unit| unit.controller.is_some()),
            Self::Weapon => world.unit(unit).is_some_and(|unit| unit.weapon.is_some()),
            Self::Clip(clip) => world.agent(unit).is_some_and(|it| it.clips.contains_key(clip)),
            Self::Input(input) => world.agent(unit).is_some_and(|it| it.inputs.contains_key(input)),
        }
    }
}
