//! The `[[launchers]]` tables, and their checks.

use std::sync::Arc;

use glam::Vec3;
use serde::Deserialize;

use super::{Aim, FIRST_TAG, Launcher, Origin, Schedule};
use crate::model::limits::COORDINATE;
use crate::model::{Attachments, Launch, MoverId, Movers, Result};
use crate::scenario::draw::identity;
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Directory;
use crate::scenario::site::Site;

/// A source of missiles. With none of `keep`, `every` and `start`, it fires one salvo at tick 0, or
/// else when commands say so.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Launcher"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct LauncherTable {
    /// What commands and event files know it by.
    pub name: String,
    /// The movers that each launch draws evenly from. The default is all that the scenario and its
    /// catalogs define, or else the built-in ones.
    movers: Option<Vec<String>>,
    /// Where missiles start.
    from: PlaceTable,
    /// What they fly at.
    at: PlaceTable,
    /// Starts them this many cells above the ground, whatever the height of `from`.
    from_height: Option<f32>,
    /// Aims this many cells above the ground, whatever the height of the points in `at`.
    at_height: Option<f32>,
    /// The missiles in a salvo. The default is 1, or one for each of a list of points in `from`.
    salvo: Option<u32>,
    /// The ticks from one salvo to the next.
    every: Option<u32>,
    /// In place of salvos: keeps this many missiles in the air, with a new one for each that ends.
    keep: Option<u32>,
    /// The ticks over which the number kept rises from none.
    ramp: Option<u32>,
    /// The tick of the first launch. With `keep` or `every`, the default is the warm-up's start.
    start: Option<u32>,
    /// The tick from which `keep` or `every` launches no more.
    stop: Option<u32>,
    /// How near to the target's surface counts as arriving, in cells. The default is 0.1.
    impact_range: Option<f32>,
    /// The direction that the launcher faces. The default is toward the target, level.
    forward: Option<[f32; 3]>,
    /// What the first missile's variance is drawn from. Each later one has the next number. The
    /// default comes from the launcher's name.
    key: Option<u64>,
    /// The attack number of the first salvo, for overlays that alternate.
    #[serde(default)]
    attack: u32,
    /// The name of its missiles' munition.
    munition: Option<String>,
    /// The health that each missile takes from a unit.
    #[serde(default)]
    damage: f32,
    /// Its missiles' team, from 0 to 23. The default is that of the unit that fires each.
    team: Option<u8>,
    /// Whether each missile carries the unit that fires it, as in a jump.
    #[serde(default)]
    carries: bool,
    /// Where on the launcher and the target the drawn path starts and ends.
    attachments: Option<AttachmentsTable>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Attachments"))]
#[serde(deny_unknown_fields)]
struct AttachmentsTable {
    /// Starts the drawn path this far from the launch position, in cells.
    #[serde(default)]
    launch_offset: [f32; 3],
    /// The first direction of a mover whose `launch_rotation` is `supplied`.
    launch_forward: Option<[f32; 3]>,
    /// Ends the drawn path this far from the target's centre, in cells.
    impact_offset: Option<[f32; 3]>,
    /// The way that the impact point faces, for a mover that docks.
    impact_forward: Option<[f32; 3]>,
}

/// What a launcher's table can refer to.
pub(in crate::scenario) struct Surroundings<'a> {
    pub movers: &'a Movers,
    pub default_movers: Arc<[MoverId]>,
    pub names: &'a Directory<'a>,
    pub warm_up: u32,
}

impl LauncherTable {
    pub fn compile(
        &self,
        index: usize,
        is_commanded: bool,
        around: &Surroundings<'_>,
        site: Site<'_>,
    ) -> Result<Launcher> {
        let movers = self.movers(around, site.key("movers"))?;
        let from_height = self.from_height.map(|height| site.key("from_height").cells(height));
        let world_tick = |tick| u64::from(around.warm_up) + u64::from(tick);
        let schedule = self.schedule(is_commanded, site)?;
        let repeats = matches!(schedule, Schedule::Every(_) | Schedule::Keep { .. });
        let start = self.start.map_or(if repeats { 0 } else { world_tick(0) }, world_tick);
        Ok(Launcher {
            name: self.name.clone(),
            count: match self.keep {
                Some(keep) => site.key("keep").count(keep)?,
                None => site.key("salvo").count(self.salvo.unwrap_or(self.from.natural_count()))?,
            },
            template: self.template(movers[0], around.names, site)?.tag(FIRST_TAG + index as u64),
            movers,
            from: self.origin(around.names, site.key("from"))?,
            at: Aim::compile(&self.at, self.at_height, around.names, site)?,
            from_height: from_height.transpose()?,
            carries: self.carries,
            is_watched: false,
            schedule,
            ticks: start..self.stop.map_or(u64::MAX, world_tick),
            first_key: self.key.unwrap_or_else(|| identity("launchers", &self.name)),
        })
    }

    fn movers(&self, around: &Surroundings<'_>, site: Site<'_>) -> Result<Arc<[MoverId]>> {
        let movers = match &self.movers {
            Some(names) => site
                .items(names)
                .map(|(name, site)| site.blame(around.movers.id(name)))
                .collect::<Result<_>>()?,
            None => Arc::clone(&around.default_movers),
        };
        if movers.is_empty() {
            return Err(site.fault("there is no mover to launch"));
        }
        Ok(movers)
    }

    fn origin(&self, names: &Directory<'_>, site: Site<'_>) -> Result<Origin> {
        if let Some(party) = self.from.party_or_missiles(names, site)? {
            return Ok(Origin::Party(party));
        }
        Ok(match &self.from {
            &PlaceTable::AroundTarget([nearest, furthest]) => {
                let site = site.key("around_target");
                let nearest = site.cells(nearest)?;
                let spread = site.number(furthest, nearest..=COORDINATE)? - nearest;
                Origin::AroundTarget { nearest, spread }
            }
            place => Origin::Shape(place.shape(site)?),
        })
    }

    /// Also refuses each key that the others would leave without effect.
    fn schedule(&self, is_commanded: bool, site: Site<'_>) -> Result<Schedule> {
        let (keeps, repeats) = (self.keep.is_some(), self.every.is_some());
        let has_no_cargo = self.carries && !matches!(self.from, PlaceTable::Group(_));
        let is_adrift =
            matches!((&self.from, &self.at), (PlaceTable::AroundTarget(_), PlaceTable::Offset(_)));
        let stops_first = self.start.zip(self.stop).is_some_and(|(start, stop)| stop <= start);
        site.refuse_any([
            ("salvo", keeps && self.salvo.is_some(), "a launcher with `keep` fires no salvos"),
            ("every", keeps && repeats, "a launcher with `keep` fires no salvos"),
            ("keep", keeps && is_commanded, "a `launch` command needs a launcher of salvos"),
            ("ramp", !keeps && self.ramp.is_some(), "it needs `keep`"),
            ("stop", !keeps && !repeats && self.stop.is_some(), "it needs `keep` or `every`"),
            ("stop", stops_first, "it must come after `start`"),
            ("carries", has_no_cargo, "it needs a `group` as `from`"),
            ("at", is_adrift, "an `offset` cannot go with `around_target`"),
        ])?;
        Ok(match self.every {
            Some(period) => Schedule::Every(site.key("every").whole(period, 1..=u32::MAX)?),
            None if keeps => Schedule::Keep { ramp: self.ramp.unwrap_or(0).max(1) },
            None if is_commanded && self.start.is_none() => Schedule::OnCommand,
            None => Schedule::Once,
        })
    }

    fn template(&self, mover: MoverId, names: &Directory<'_>, site: Site<'_>) -> Result<Launch> {
        let mut launch = Launch::new(mover, Vec3::ZERO, Vec3::ZERO).attack(self.attack, 0);
        launch.munition = site.key("munition").munition(self.munition.as_deref(), names)?;
        launch.damage = site.key("damage").damage(self.damage)?;
        launch.team = site.key("team").team(self.team)?;
        if let Some(range) = self.impact_range {
            launch = launch.impact_range(site.key("impact_range").cells(range)?);
        }
        if let Some(forward) = self.forward {
            launch = launch.forward(site.key("forward").direction(forward)?);
        }
        if let Some(attachments) = &self.attachments {
            launch = launch.attachments(attachments.compile(site.key("attachments"))?);
        }
        Ok(launch)
    }
}

impl AttachmentsTable {
    fn compile(&self, site: Site<'_>) -> Result<Attachments> {
        let offset = |key, value| site.key(key).vector(value, COORDINATE);
        let forward = |key, value: Option<_>| value.map(|v| site.key(key).direction(v)).transpose();
        Ok(Attachments {
            launch_offset: offset("launch_offset", self.launch_offset)?,
            launch_forward: forward("launch_forward", self.launch_forward)?,
            impact_offset: self.impact_offset.map(|v| offset("impact_offset", v)).transpose()?,
            impact_forward: forward("impact_forward", self.impact_forward)?,
        })
    }
}
