//! The `[[triggers]]` tables.
//!
//! Each becomes a [`Trigger`] with an [`Action`] for each of its own. The world's cascade does `fire` and
//! `signal`. It defers the others, whose commands depend on the members that there are by then.

use std::time::Duration;

use glam::Vec3;
use serde::Deserialize;

use super::step::Step;
use super::table::CommandTable;
use crate::limits::{ACTIONS, COORDINATE, MAGNITUDE};
use crate::scenario::layout::{PlaceTable, RegionTable};
use crate::scenario::members::Members;
use crate::scenario::read::{Context, Location, Selector, Symbols};
use crate::{Action, Result, Sensor, Target, Trigger, World};

/// A sensor, and what is done when it fires. It is there from the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Trigger"))]
#[serde(deny_unknown_fields)]
pub(crate) struct TriggerTable {
    /// What commands, scripts and event files know it by. Each firing signals it to scripts.
    pub name: String,
    /// What sets it off. With none, only a command, a script or another trigger does.
    on: Option<SensorTable>,
    /// Whether the sensor notices only units that have a controller.
    #[serde(default)]
    only_pawns: bool,
    /// The tag that a unit must have for the sensor to notice it.
    only_tag: Option<u64>,
    /// The sensor notices only the first unit of the group of this name.
    only_unit: Option<String>,
    /// Whether it fires only the first time.
    #[serde(default)]
    once: bool,
    /// The seconds after a firing in which nothing sets it off.
    cool_down: Option<f32>,
    /// What it does: commands with no `tick`. In them the group `cause` is the unit that set it off.
    #[serde(default)]
    #[cfg_attr(test, schemars(length(max = ACTIONS)))]
    actions: Vec<CommandTable>,
    /// A number for the host to read from its events.
    #[serde(default)]
    tag: u64,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Sensor"))]
#[serde(rename_all = "snake_case")]
enum SensorTable {
    /// A unit comes into a region.
    Enter(RegionTable),
    /// A unit goes out of a region.
    Leave(RegionTable),
    /// A pawn uses what is near it, within a range of a place.
    Use(AnchorTable),
    /// A unit comes into sight of a place, within a range.
    Sight(AnchorTable),
    /// This many seconds have passed since the trigger was added.
    After(f32),
    /// As `after`, over and over.
    Every(f32),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Anchor"))]
#[serde(deny_unknown_fields)]
struct AnchorTable {
    /// A `point`, or the first member of a `group` or of a set of `platforms`.
    at: PlaceTable,
    /// In cells.
    range: f32,
}

pub(crate) struct TriggerTemplate {
    pub template: Trigger,
    /// What the sensor is on, in place of the template's point.
    pub anchor: Option<Selector>,
    pub only_group: Option<usize>,
    /// Its actions as they are written, by the keys of the deferred ones.
    pub steps: Vec<Step>,
}

impl TriggerTable {
    /// `with_cause` are the names for its actions, unless it is a timer.
    pub fn compile(
        &self,
        context: &Context<'_>,
        with_cause: &Symbols<'_>,
        loc: Location<'_>,
    ) -> Result<TriggerTemplate> {
        const BLIND: &str = "it needs a sensor that notices units";
        let is_timer = matches!(self.on, Some(SensorTable::After(_) | SensorTable::Every(_)));
        let is_blind = is_timer || self.on.is_none();
        loc.refuse_any(&[
            ("only_pawns", is_blind && self.only_pawns, BLIND),
            ("only_tag", is_blind && self.only_tag.is_some(), BLIND),
            ("only_unit", is_blind && self.only_unit.is_some(), BLIND),
            ("cool_down", self.once && self.cool_down.is_some(), "it cannot go with `once`"),
        ])?;
        let sensor = self.on.as_ref().map(|sensor| sensor.compile(context, loc.key("on")));
        let (sensor, anchor) = sensor.unwrap_or(Ok((Sensor::None, None)))?;
        let mut template = Trigger {
            only_pawns: self.only_pawns,
            only_tag: self.only_tag,
            once: self.once,
            cool_down: loc
                .key("cool_down")
                .number(self.cool_down.unwrap_or(0.0), 0.0..=MAGNITUDE)?,
            ..Trigger::new(&*self.name, sensor).tag(self.tag)
        };
        loc.key("name").blame(template.validate())?;
        loc.key("actions").unscaled().at_most(
            "their number",
            self.actions.len() as u64,
            ACTIONS,
        )?;
        let context =
            &Context { names: if is_timer { context.names } else { with_cause }, ..*context };
        let steps = loc
            .key("actions")
            .each(&self.actions, |table, loc| table.compile_for_trigger(context, loc))?;
        template
            .actions
            .extend((0..).zip(&steps).map(|(index, step)| step.action(index, context.names)));
        // The index in a `Refused` event counts only the actions that the cascade does.
        template.actions.sort_by_key(|action| matches!(action, Action::Defer(_)));
        let only_group =
            context.names.groups.find_optional(self.only_unit.as_deref(), loc.key("only_unit"))?;
        Ok(TriggerTemplate { template, anchor, only_group, steps })
    }
}

impl SensorTable {
    fn compile(
        &self,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<(Sensor, Option<Selector>)> {
        let seconds = |key, seconds| loc.key(key).number(seconds, 0.0..=MAGNITUDE);
        let sensor = match self {
            Self::Use(anchor) => return anchor.compile(Sensor::Use, context, loc.key("use")),
            Self::Sight(anchor) => return anchor.compile(Sensor::Sight, context, loc.key("sight")),
            Self::Enter(region) => Sensor::Enter(region.compile(loc.key("enter"))?),
            Self::Leave(region) => Sensor::Leave(region.compile(loc.key("leave"))?),
            Self::After(after) => Sensor::After(seconds("after", *after)?),
            Self::Every(every) => Sensor::Every(seconds("every", *every)?),
        };
        Ok((sensor, None))
    }
}

impl AnchorTable {
    fn compile(
        &self,
        sensor: fn(Target, f32) -> Sensor,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<(Sensor, Option<Selector>)> {
        let (range, loc) =
            (loc.key("range").number(self.range, 0.0..=4.0 * COORDINATE)?, loc.key("at"));
        let selector = self.at.selector(context.names, loc)?;
        let point = match (&self.at, selector) {
            (PlaceTable::Point(point), _) => loc.key("point").point(*point)?,
            (_, Some(_)) => Vec3::ZERO,
            _ => return Err(loc.fault("expected one of `point`, `group` and `platforms`")),
        };
        Ok((sensor(point.into(), range), selector))
    }
}

impl TriggerTemplate {
    /// Gives `None` if what its sensor names is gone. `ago` is how long ago it should have been added,
    /// which a chain of timers must take off so as not to drift.
    pub fn resolve(&self, ago: Duration, members: &Members, world: &World) -> Option<Trigger> {
        let mut trigger = self.template.clone();
        if let Sensor::After(seconds) = &mut trigger.sensor {
            *seconds = (f64::from(*seconds) - ago.as_secs_f64()).max(0.0) as f32;
        }
        if let (Sensor::Use(place, _) | Sensor::Sight(place, _), Some(anchor)) =
            (&mut trigger.sensor, self.anchor)
        {
            *place = members.living(anchor, world).next()?;
        }
        if let Some(group) = self.only_group {
            trigger.only_unit = Some(members.first_unit(group, world)?);
        }
        Some(trigger)
    }
}
