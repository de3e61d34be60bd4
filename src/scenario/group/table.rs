//! The `[[units]]` tables, and their checks.

use glam::Vec3;
use serde::Deserialize;

use super::waves::WavesTable;
use super::{Group, Layout, Steering};
use crate::model::limits::MAGNITUDE;
use crate::model::{Body, Result, Unit, Varied};
use crate::scenario::draw::identity;
use crate::scenario::footprint::Footprint;
use crate::scenario::mirror::MirrorTable;
use crate::scenario::number_or::{NumberOr, Random};
use crate::scenario::order::OrderTable;
use crate::scenario::place::PlaceTable;
use crate::scenario::scene::Setting;
use crate::scenario::site::{Names, Site};
use crate::scenario::stage::PlatformSet;

/// A group of like units. It is there from the start, unless a command spawns it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Group"))]
#[serde(deny_unknown_fields)]
pub(in crate::scenario) struct GroupTable {
    /// What launchers, orders and commands know it by.
    pub name: String,
    /// Where its units start. Only a mirror has none.
    place: Option<PlaceTable>,
    /// How many there are. The default is 1, or one for each of a list of points or platforms.
    count: Option<u32>,
    /// The size of each, in cells.
    #[serde(default)]
    radius: f32,
    /// The velocity that all share, in cells a second. For a body it is a slide or a throw.
    velocity: Option<[f32; 3]>,
    /// A speed, in cells a second, that each adds in a level direction of its own.
    drift: Option<Varied>,
    /// The ticks after which each gets a fresh drift, which keeps bodies on ice moving.
    drift_every: Option<u32>,
    /// The ticks after which each turns back, which keeps the group near its place.
    turn_back_every: Option<u32>,
    /// The height above the ground that a sphere keeps, or that of a body's centre, in cells.
    hover: Option<f32>,
    /// Where each faces, in degrees counter-clockwise from +X, or `random`.
    facing: Option<NumberOr<Random>>,
    /// Makes them physical.
    body: Option<Body>,
    /// Makes them pawns: `ai`, `player`, `remote`, `scripted` or a name of the host's. It implies a
    /// body.
    controller: Option<String>,
    /// The script that each runs. It implies the `scripted` controller.
    script: Option<String>,
    /// The animation agent that each pawn has.
    agent: Option<String>,
    /// What each pawn is told when it is spawned, in order.
    #[serde(default)]
    orders: Vec<OrderTable>,
    /// In place of `place` and `count`: makes them remote pawns that follow another group.
    mirror: Option<MirrorTable>,
    /// Their team, from 0 to 23. With none they are nobody's enemies.
    team: Option<u8>,
    /// The damage that kills each. With none they never die.
    health: Option<f32>,
    /// The name of the weapon that each fires.
    weapon: Option<String>,
    /// Replaces those that have died, in waves.
    reinforce: Option<WavesTable>,
    /// A number for the host to read from each unit.
    #[serde(default)]
    tag: u64,
}

impl GroupTable {
    pub fn compile(
        &self,
        is_observer: bool,
        earlier: &[Group],
        platforms: &[PlatformSet],
        setting: &Setting<'_>,
        site: Site<'_>,
    ) -> Result<Group> {
        self.refuse_idle_keys(site)?;
        let template = self.template(setting, site)?;
        let drift = self.drift.unwrap_or_default();
        // What the velocity leaves, less a little for rounding.
        let fastest = ((MAGNITUDE - template.velocity.abs().max_element()) * 0.5).floor();
        for speed in [drift.base, drift.base + drift.range] {
            site.key("drift").number(speed, 0.0..=fastest)?;
        }
        let count_site = if is_observer { site.unscaled() } else { site }.key("count");
        let layout = match (&self.place, &self.mirror) {
            (_, Some(mirror)) => Layout::Mirror(mirror.compile(
                &setting.names.groups,
                earlier,
                site.key("mirror"),
            )?),
            (Some(PlaceTable::Platforms(name)), None) => {
                let site = site.key("place").key("platforms");
                let set = setting.names.platforms.find(name, site)?;
                if template.body.is_none() {
                    return Err(site.fault("only a group with a `body` can ride"));
                }
                if self.count.is_none() && platforms[set].vines().is_some() {
                    return Err(site.fault("riders of platforms on vines need a `count`"));
                }
                let count =
                    self.count.map_or(Ok(platforms[set].count()), |count| count_site.count(count));
                Layout::Decks(set, count?)
            }
            (Some(place), None) => {
                let count = count_site.count(self.count.unwrap_or(place.natural_count()))?;
                Layout::Place(place.shape(site.key("place"))?, count)
            }
            (None, None) => return Err(site.fault("`place` is missing")),
        };
        let period = |key, ticks| site.key(key).whole(ticks, 1..=u32::MAX);
        let steering = match (self.drift_every, self.turn_back_every) {
            (Some(ticks), _) => Some((Steering::FreshDrift, period("drift_every", ticks)?)),
            (_, Some(ticks)) => Some((Steering::TurnBack, period("turn_back_every", ticks)?)),
            (None, None) => None,
        };
        let orders = site.key("orders").items(&self.orders);
        let orders = orders.map(|(order, site)| order.compile(setting.names, site));
        let find = |key, name: &Option<String>, known: &Names<'_>| {
            name.as_ref().map(|name| known.find(name, site.key(key))).transpose()
        };
        let waves = self.reinforce.as_ref().map(|waves| waves.compile(site.key("reinforce")));
        Ok(Group {
            script: find("script", &self.script, &setting.names.scripts)?,
            agent: find("agent", &self.agent, &setting.names.agents)?,
            name: self.name.clone(),
            identity: identity("units", &self.name),
            layout,
            footprint: Footprint::new(&template, setting.bounds),
            template,
            faces_at_random: self.facing.as_ref().is_some_and(|facing| facing.number.is_none()),
            drift,
            steering,
            waves: waves.transpose()?,
            orders: orders.collect::<Result<_>>()?,
        })
    }

    fn template(&self, setting: &Setting<'_>, site: Site<'_>) -> Result<Unit> {
        let velocity = site.key("velocity").vector(self.velocity.unwrap_or_default(), MAGNITUDE)?;
        let mut unit = Unit::at(Vec3::ZERO).velocity(velocity).tag(self.tag);
        unit.radius = site.key("radius").cells(self.radius)?;
        unit.hover = self.hover.map(|height| site.key("hover").cells(height)).transpose()?;
        unit.team = site.key("team").team(self.team)?;
        unit.health = site.key("health").health(self.health)?;
        unit.weapon = site.key("weapon").weapon(self.weapon.as_deref(), setting.names)?;
        if let Some(degrees) = self.facing.as_ref().and_then(|facing| facing.number) {
            unit.facing = site.key("facing").number(degrees, -MAGNITUDE..=MAGNITUDE)?;
        }
        for (key, result) in self.body.iter().flat_map(Body::check_each) {
            site.key("body").key(key).blame(result)?;
        }
        let implied =
            self.mirror.as_ref().map(|_| "remote").or(self.script.as_ref().map(|_| "scripted"));
        let controller = self.controller.as_deref().or(implied);
        let find = |name| site.key("controller").blame(setting.controller(name));
        unit.controller = controller.map(find).transpose()?;
        unit.body = self.body.or(controller.map(|_| Body::new()));
        Ok(unit)
    }

    /// Refuses each key that the others would leave without effect.
    fn refuse_idle_keys(&self, site: Site<'_>) -> Result<()> {
        const MIRRORED: &str = "a mirror takes this from the group that it follows";
        let (mirrors, redrifts) = (self.mirror.is_some(), self.drift_every.is_some());
        let (drifts, turns_back) = (self.drift.is_some(), self.turn_back_every.is_some());
        let is_pawn = mirrors || self.controller.is_some() || self.script.is_some();
        let ignores_packets =
            matches!(self.controller.as_deref(), Some("ai" | "player" | "scripted"));
        let ignores_scripts =
            mirrors || matches!(self.controller.as_deref(), Some("ai" | "player" | "remote"));
        site.refuse_any([
            ("place", mirrors && self.place.is_some(), MIRRORED),
            ("count", mirrors && self.count.is_some(), MIRRORED),
            ("facing", mirrors && self.facing.is_some(), MIRRORED),
            ("velocity", mirrors && self.velocity.is_some(), MIRRORED),
            ("drift", mirrors && drifts, MIRRORED),
            ("turn_back_every", mirrors && turns_back, MIRRORED),
            (
                "reinforce",
                mirrors && self.reinforce.is_some(),
                "a mirror has no `count` to keep up",
            ),
            ("controller", mirrors && ignores_packets, "a mirror needs one that follows packets"),
            ("drift_every", redrifts && !drifts, "it needs `drift`"),
            ("turn_back_every", redrifts && turns_back, "it cannot go with `drift_every`"),
            (
                "script",
                ignores_scripts && self.script.is_some(),
                "it needs the `scripted` controller",
            ),
            ("agent", !is_pawn && self.agent.is_some(), "it needs a `controller` or a `script`"),
            ("orders", !is_pawn && !self.orders.is_empty(), "they need a `controller`"),
        ])
    }
}
