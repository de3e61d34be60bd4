//! The definition of a trigger: what sets it off, and what it does.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::{ACTIONS, COORDINATE, MAGNITUDE, NAME_BYTES, check_number};
use super::{Command, Error, Launch, PlatformId, Region, Result, Target, TriggerId, UnitId};

/// How deep triggers that add triggers can go.
const DEEPEST: u32 = 8;

/// A named list of actions, and the sensor that fires them.
///
/// Triggers run last in a tick. All sensors look first. Then come the firings that were
/// [asked for](crate::World::fire), in that order, and then the sensors', by their times within the
/// tick, trigger id and unit id. Each runs its actions in order, and a trigger that it fires runs in
/// full before its next action.
///
/// ```
/// use enfilade::{Command, Path, Platform, Region, Sensor, Trigger, Unit, Vec2, Vec3, World};
///
/// let mut world = World::builder().build()?;
/// let lift = world.add_platform(Platform::on(Path::through([Vec3::ZERO, Vec3::Z]).build()?))?;
/// let plate = Sensor::Enter(Region::Disc(Vec2::ZERO, 2.0));
/// world.add_trigger(Trigger::new("plate", plate).then(Command::SetActive(lift, true)))?;
/// world.spawn(Unit::at(Vec3::X))?;
/// world.step();
/// assert!(world.platform(lift).is_some_and(|lift| lift.active));
/// # Ok::<(), enfilade::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Trigger {
    /// From 1 to 256 bytes, which no other trigger of the world has. Each firing signals it to
    /// scripts.
    pub name: Arc<str>,
    /// What sets it off.
    pub sensor: Sensor,
    /// Whether its sensor notices only units that have a controller.
    pub only_pawns: bool,
    /// The tag that a unit must have for its sensor to notice it.
    pub only_tag: Option<u64>,
    /// The one unit that its sensor notices.
    pub only_unit: Option<UnitId>,
    /// Whether it fires only the first time.
    pub once: bool,
    /// The seconds after a firing in which nothing sets it off.
    pub cool_down: f32,
    /// What it does. There are at most 256.
    pub actions: Vec<Action>,
    /// A number of the host's choosing.
    pub tag: u64,
}

/// What sets a [`Trigger`] off. One that notices units fires once for each.
///
/// Regions and sight are swept along each unit's move, so one that crosses a region within a tick
/// enters and leaves it. One that is spawned or put somewhere crosses nothing on the way. Ranges are
/// in cells, to a unit's centre. A timer fires at the end of the tick that its time falls in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sensor {
    /// Nothing but the host, a script or another trigger, which can fire any trigger.
    None,
    /// A unit's centre comes into a region, at any height. One that starts there counts.
    Enter(Region),
    /// A unit's centre goes out of a region. One that is removed there counts.
    Leave(Region),
    /// A pawn uses what is near it, within this range of a place.
    Use(Target, f32),
    /// A unit comes into sight of a place, within this range. The terrain, solids and platforms
    /// block the view. A unit sees, and is seen, at the top of its sphere.
    Sight(Target, f32),
    /// This many seconds have passed since the trigger was added.
    After(f32),
    /// As [`Self::After`], over and over, and up to 1,024 times a tick. At 0 it fires once a tick.
    Every(f32),
}

/// Something that a [`Trigger`] does. Any [`Command`] converts into one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Applies a command, such as one that activates or freezes a platform, or launches a missile.
    ///
    /// [`UnitId::CAUSE`] in it stands for the unit that set the trigger off. If there is none, or it
    /// has been removed, the action is refused.
    Apply(Command),
    /// Flips whether a moving platform is active, or whether a freezing one is frozen.
    Toggle(PlatformId),
    /// Launches at the unit that set the trigger off. If there is none, or it has been removed, the
    /// launch keeps its own target.
    LaunchAtCause(Launch),
    /// Signals this name to scripts, with the unit that set the trigger off.
    Signal(Arc<str>),
    /// Fires the trigger that has this name at the time, for the same unit.
    Fire(Arc<str>),
    /// Leaves the action with this key to the host, which finds it in
    /// [`World::deferred_actions`](crate::World::deferred_actions) after the tick. It suits one whose
    /// commands are not known beforehand, such as an order for whoever is in a squad by then.
    Defer(u32),
}

/// An [`Action::Defer`] of a trigger that has fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeferredAction {
    /// The trigger.
    pub trigger: TriggerId,
    /// The action's key.
    pub key: u32,
    /// The unit that set the trigger off, if any. It may have been removed since.
    pub by: Option<UnitId>,
    /// How long before the end of the tick the trigger was set off, as far as that is known.
    pub ago: Duration,
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Apply(command)
    }
}

impl Trigger {
    /// A trigger with no actions yet, which notices every unit and fires every time.
    pub fn new(name: impl Into<Arc<str>>, sensor: Sensor) -> Self {
        Self {
            name: name.into(),
            sensor,
            only_pawns: false,
            only_tag: None,
            only_unit: None,
            once: false,
            cool_down: 0.0,
            actions: Vec::new(),
            tag: 0,
        }
    }

    /// Adds an action after those that it has.
    pub fn then(mut self, action: impl Into<Action>) -> Self {
        self.actions.push(action.into());
        self
    }

    /// Sets whether its sensor notices only units that have a controller.
    pub fn only_pawns(self, only_pawns: bool) -> Self {
        Self { only_pawns, ..self }
    }

    /// Sets whether its sensor notices only units that have this tag.
    pub fn only_tag(self, tag: u64) -> Self {
        Self { only_tag: Some(tag), ..self }
    }

    /// Sets whether its sensor notices only this unit.
    pub fn only_unit(self, unit: UnitId) -> Self {
        Self { only_unit: Some(unit), ..self }
    }

    /// Sets whether it fires only the first time.
    pub fn once(self, once: bool) -> Self {
        Self { once, ..self }
    }

    /// Sets the seconds after a firing in which nothing sets it off.
    pub fn cool_down(self, seconds: f32) -> Self {
        Self { cool_down: seconds, ..self }
    }

    /// Sets the host's tag.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    /// Checks all but the sensor's place, which only a world can. Commands and launches are checked
    /// when they are applied.
    pub(crate) fn check(&self) -> Result<()> {
        self.check_at(1)
    }

    fn check_at(&self, depth: u32) -> Result<()> {
        check_name("a trigger's name", &self.name)?;
        check_number("a trigger's cool-down", self.cool_down, 0.0, MAGNITUDE)?;
        self.sensor.check()?;
        self.sensor.check_cause(&self.actions)?;
        Action::check_all(&self.actions, depth)
    }
}

impl Action {
    /// Checks the actions of one trigger, which is inside `depth - 1` others.
    pub(crate) fn check_all(actions: &[Self], depth: u32) -> Result<()> {
        if depth > DEEPEST {
            let expected = format_args!("at most {DEEPEST}");
            return Err(Error::invalid("the depth of triggers within triggers", depth, expected));
        }
        if actions.len() > ACTIONS {
            let (count, expected) = (actions.len(), format_args!("at most {ACTIONS}"));
            return Err(Error::invalid("the number of a trigger's actions", count, expected));
        }
        actions.iter().try_for_each(|action| match action {
            Self::Signal(name) => check_name("a signal's name", name),
            Self::Fire(name) => check_name("a trigger's name", name),
            Self::Apply(Command::AddTrigger(inner)) => inner.check_at(depth + 1),
            Self::Apply(Command::SetActions(_, inner)) => Self::check_all(inner, depth + 1),
            Self::Apply(_) | Self::Toggle(_) | Self::LaunchAtCause(_) | Self::Defer(_) => Ok(()),
        })
    }
}

impl Sensor {
    /// Whether it follows units through a tick.
    pub(crate) fn is_swept(&self) -> bool {
        matches!(self, Self::Enter(_) | Self::Leave(_) | Self::Sight(..))
    }

    /// Refuses a timer an action for the unit that set it off.
    pub(crate) fn check_cause(&self, actions: &[Action]) -> Result<()> {
        let names_cause = |action: &Action| matches!(action, Action::Apply(it) if it.names_cause());
        if matches!(self, Self::After(_) | Self::Every(_)) && actions.iter().any(names_cause) {
            let expected = "one that exists, since no unit sets a timer off";
            return Err(Error::invalid(
                "the unit of a timer's action",
                "`UnitId::CAUSE`",
                expected,
            ));
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        match *self {
            Self::None => Ok(()),
            Self::Enter(ref region) | Self::Leave(ref region) => region.check(),
            Self::Use(_, range) | Self::Sight(_, range) => {
                check_number("a sensor's range", range, 0.0, 4.0 * COORDINATE)
            }
            Self::After(seconds) | Self::Every(seconds) => {
                check_number("a timer's seconds", seconds, 0.0, MAGNITUDE)
            }
        }
    }
}

fn check_name(what: &'static str, name: &str) -> Result<()> {
    if (1..=NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let found = format_args!("{} bytes long", name.len());
    Err(Error::invalid(what, found, format_args!("1 to {NAME_BYTES} bytes")))
}

impl Command {
    /// Whether it has [`UnitId::CAUSE`] in it.
    pub(crate) fn names_cause(&self) -> bool {
        self.clone().replace_cause(UnitId::CAUSE)
    }

    /// Puts a unit wherever it has [`UnitId::CAUSE`], and gives whether it had any. The actions of a
    /// trigger that it adds or changes keep theirs, which mean that trigger's own.
    pub(crate) fn replace_cause(&mut self, cause: UnitId) -> bool {
        let mut is_named = false;
        self.for_each_unit(&mut |unit| {
            if *unit == UnitId::CAUSE {
                (*unit, is_named) = (cause, true);
            }
        });
        is_named
    }

    fn for_each_unit(&mut self, visit: &mut dyn FnMut(&mut UnitId)) {
        fn unit_of(target: &mut Target) -> Option<&mut UnitId> {
            if let Target::Unit(unit) = target { Some(unit) } else { None }
        }
        let units = match self {
            Self::RemoveUnit(unit)
            | Self::MoveUnit(unit, _)
            | Self::SetVelocity(unit, _)
            | Self::SetController(unit, _)
            | Self::Deliver(unit, _)
            | Self::Wake(unit)
            | Self::SetAgent(unit, _)
            | Self::Play(unit, ..)
            | Self::SetInput(unit, ..)
            | Self::SetSpeeds(unit, _)
            | Self::SetTeam(unit, _)
            | Self::SetHealth(unit, _)
            | Self::Arm(unit, _)
            | Self::SetStance(unit, _)
            | Self::SetWeapon(unit, _) => [Some(unit), None, None],
            Self::Order(pawn, order) => [Some(pawn), order.unit.as_mut(), None],
            Self::Attack(unit, target) => [Some(unit), target.as_mut(), None],
            Self::Fire(_, by) => [by.as_mut(), None, None],
            Self::Retarget(_, target) => [unit_of(target), None, None],
            Self::Launch(launch) => {
                [unit_of(&mut launch.target), launch.launcher.as_mut(), launch.cargo.as_mut()]
            }
            Self::AddTrigger(trigger) => match &mut trigger.sensor {
                Sensor::Use(place, _) | Sensor::Sight(place, _) => {
                    [trigger.only_unit.as_mut(), unit_of(place), None]
                }
                _ => [trigger.only_unit.as_mut(), None, None],
            },
            Self::SetObservers(targets) | Self::SetNodes(_, targets) => {
                return targets.iter_mut().filter_map(unit_of).for_each(visit);
            }
            // They are listed so that a new command cannot be overlooked.
            Self::Spawn(_)
            | Self::Paint(..)
            | Self::SetWaterLevel(_)
            | Self::AddSolid(_)
            | Self::RemoveSolid(_)
            | Self::AddPlatform(_)
            | Self::RemovePlatform(_)
            | Self::SetActive(..)
            | Self::SetFrozen(..)
            | Self::Toggle(_)
            | Self::AddVine(_)
            | Self::RemoveVine(_)
            | Self::RemoveTrigger(_)
            | Self::SetActions(..)
            | Self::AddScript(..)
            | Self::AddAgent(_)
            | Self::AddMunition(_)
            | Self::AddWeapon(_)
            | Self::SetAlliances(_)
            | Self::AddPolicy(..)
            | Self::RemoveMissile(_) => return,
        };
        units.into_iter().flatten().for_each(visit);
    }
}
