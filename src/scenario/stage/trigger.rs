//! The `[[triggers]]` tables.
//!
//! A world's trigger holds ids, but a scenario's names groups and sets whose members come and go.
//! So the world does only `fire` and `signal`, which make its cascade, and the scenario does the
//! other actions when it sees the firing. Either way they fall before the next tick.

use glam::Vec3;
use serde::Deserialize;

use crate::model::limits::{COORDINATE, MAGNITUDE};
use crate::model::{self, Result, Sensor, Target, Trigger, TriggerId};
use crate::scenario::command::{Action, CommandTable};
use crate::scenario::members::{Members, Party};
use crate::scenario::paint::RegionTable;
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Setting;
use crate::scenario::site::Site;
use crate::scenario::stage::Change;
use crate::world::World;

/// The same as for a world's trigger.
const ACTIONS: u64 = 256;

/// A sensor, and what is done when it fires. It is there from the start, unless a command adds it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Trigger"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct TriggerTable {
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
    /// What it does: commands with no `tick`.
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
    Use(PostTable),
    /// A unit comes into sight of a place, within a range.
    Sight(PostTable),
    /// This many seconds have passed since the trigger was added.
    After(f32),
    /// As `after`, over and over.
    Every(f32),
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Post"))]
#[serde(deny_unknown_fields)]
struct PostTable {
    /// A `point`, or the first member of a `group` or of a set of `platforms`.
    at: PlaceTable,
    /// In cells.
    range: f32,
}

#[derive(Debug)]
pub(in crate::scenario) struct TriggerPlan {
    /// With the actions that the world does.
    pub template: Trigger,
    /// What the sensor is on, in place of the template's point.
    pub post: Option<Party>,
    pub only_group: Option<usize>,
    /// All of them, as written.
    pub actions: Vec<Action>,
}

impl TriggerTable {
    pub fn compile(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<TriggerPlan> {
        const BLIND: &str = "it needs a sensor that notices units";
        let is_blind =
            matches!(self.on, None | Some(SensorTable::After(_) | SensorTable::Every(_)));
        site.refuse_any([
            ("only_pawns", is_blind && self.only_pawns, BLIND),
            ("only_tag", is_blind && self.only_tag.is_some(), BLIND),
            ("only_unit", is_blind && self.only_unit.is_some(), BLIND),
            ("cool_down", self.once && self.cool_down.is_some(), "it cannot go with `once`"),
        ])?;
        let sensor = self.on.as_ref().map(|sensor| sensor.compile(setting, site.key("on")));
        let (sensor, post) = sensor.unwrap_or(Ok((Sensor::None, None)))?;
        let mut template = Trigger {
            only_pawns: self.only_pawns,
            only_tag: self.only_tag,
            once: self.once,
            cool_down: site
                .key("cool_down")
                .number(self.cool_down.unwrap_or(0.0), 0.0..=MAGNITUDE)?,
            ..Trigger::new(&*self.name, sensor).tag(self.tag)
        };
        site.key("name").blame(template.check())?;
        site.key("actions").unscaled().at_most(
            "their number",
            self.actions.len() as u64,
            ACTIONS,
        )?;
        let actions = site.key("actions").items(&self.actions);
        let actions = actions.map(|(action, site)| action.compile_for_trigger(setting, site));
        let actions = actions.collect::<Result<Vec<_>>>()?;
        template.actions.extend(actions.iter().filter_map(|action| match action {
            Action::Signal(event) => Some(model::Action::Signal(event.clone())),
            Action::Stage(Change::Fire(trigger, _)) => {
                Some(model::Action::Fire(setting.names.triggers.name(*trigger).into()))
            }
            _ => None,
        }));
        let find = |name: &String| setting.names.groups.find(name, site.key("only_unit"));
        let only_group = self.only_unit.as_ref().map(find).transpose()?;
        Ok(TriggerPlan { template, post, only_group, actions })
    }
}

impl SensorTable {
    fn compile(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<(Sensor, Option<Party>)> {
        let seconds = |key, seconds| site.key(key).number(seconds, 0.0..=MAGNITUDE);
        let sensor = match self {
            Self::Use(post) => return post.compile(Sensor::Use, setting, site.key("use")),
            Self::Sight(post) => return post.compile(Sensor::Sight, setting, site.key("sight")),
            Self::Enter(region) => Sensor::Enter(region.compile(site.key("enter"))?),
            Self::Leave(region) => Sensor::Leave(region.compile(site.key("leave"))?),
            Self::After(after) => Sensor::After(seconds("after", *after)?),
            Self::Every(every) => Sensor::Every(seconds("every", *every)?),
        };
        Ok((sensor, None))
    }
}

impl PostTable {
    fn compile(
        &self,
        sensor: fn(Target, f32) -> Sensor,
        setting: &Setting<'_>,
        site: Site<'_>,
    ) -> Result<(Sensor, Option<Party>)> {
        let (range, site) =
            (site.key("range").number(self.range, 0.0..=4.0 * COORDINATE)?, site.key("at"));
        let party = self.at.party(setting.names, site)?;
        let point = match (&self.at, party) {
            (PlaceTable::Point(point), _) => site.key("point").point(*point)?,
            (_, Some(_)) => Vec3::ZERO,
            _ => return Err(site.fault("expected one of `point`, `group` and `platforms`")),
        };
        Ok((sensor(point.into(), range), party))
    }
}

impl TriggerPlan {
    /// Gives `None` if what its sensor names is gone.
    pub fn add(&self, members: &Members, world: &mut World) -> Result<Option<TriggerId>> {
        self.resolve(members, world).map(|trigger| world.add_trigger(trigger)).transpose()
    }

    fn resolve(&self, members: &Members, world: &World) -> Option<Trigger> {
        let mut trigger = self.template.clone();
        if let (Sensor::Use(place, _) | Sensor::Sight(place, _), Some(post)) =
            (&mut trigger.sensor, self.post)
        {
            *place = members.living(post, world).next()?;
        }
        if let Some(group) = self.only_group {
            trigger.only_unit = Some(members.first_unit(group, world)?);
        }
        Some(trigger)
    }

    /// The actions that are left to the scenario.
    pub fn reactions(&self) -> impl Iterator<Item = &Action> {
        let is_done = |action: &&Action| {
            matches!(action, Action::Signal(_) | Action::Stage(Change::Fire(..)))
        };
        self.actions.iter().filter(move |action| !is_done(action))
    }
}
