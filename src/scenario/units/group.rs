//! The `[[units]]` tables: named groups of like units, and how they are spawned and kept moving.

use glam::Vec3;
use serde::Deserialize;

use super::kind::unit_table;
use super::mirror::{Mirror, MirrorTable};
use super::order::{GroupOrder, OrderTable};
use super::waves::{Waves, WavesTable};
use crate::limits::MAGNITUDE;
use crate::scenario::layout::{Footprint, PlaceTable, Rng, Shape, at_least, stream, within_limits};
use crate::scenario::members::Numbering;
use crate::scenario::read::{Context, Location, NumberOr, Random};
use crate::scenario::scenery::PlatformSet;
use crate::{Result, Unit, UnitId, Varied, World};

unit_table! {
    /// A group of like units. It is there from the start, unless a command spawns it.
    #[derive(Deserialize)]
    #[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Group"))]
    #[serde(deny_unknown_fields)]
    pub(crate) struct GroupTable {
        /// What launchers, orders and commands know it by.
        pub name: String,
        /// Where its units start. Only a mirror has none.
        place: Option<PlaceTable>,
        /// How many there are. The default is 1, or one for each of a list of points or platforms.
        count: Option<u32>,
        /// The velocity that all share, in cells a second. For a body it is a slide or a throw.
        velocity: Option<[f32; 3]>,
        /// A speed, in cells a second, that each adds in a level direction of its own.
        drift: Option<Varied>,
        /// The ticks after which each gets a fresh drift, which keeps bodies on ice moving.
        drift_every: Option<u32>,
        /// The ticks after which each turns back, which keeps the group near its place.
        turn_back_every: Option<u32>,
        /// Where each faces, in degrees counter-clockwise from +X, or `random`.
        facing: Option<NumberOr<Random>>,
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
        /// Replaces those that have died, in waves.
        reinforce: Option<WavesTable>,
        /// A number for the host to read from each unit.
        #[serde(default)]
        tag: u64,
    }
}

impl GroupTable {
    pub fn compile(
        &self,
        is_observer: bool,
        earlier: &[Group],
        platforms: &[PlatformSet],
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<Group> {
        let template = self.template(context, loc)?;
        self.refuse_idle_keys(&template, loc)?;
        let drift = self.drift.unwrap_or_default();
        // What the velocity leaves, less a little for rounding.
        let fastest = ((MAGNITUDE - template.velocity.abs().max_element()) * 0.5).floor();
        for speed in [drift.base, drift.base + drift.range] {
            loc.key("drift").number(speed, 0.0..=fastest)?;
        }
        let count_loc = if is_observer { loc.unscaled() } else { loc }.key("count");
        let layout = match (&self.place, &self.mirror) {
            (_, Some(mirror)) => Layout::Mirror(mirror.compile(
                &context.names.groups,
                |group| earlier.get(group).map(|group| group.template),
                loc.key("mirror"),
            )?),
            (Some(PlaceTable::Platforms(name)), None) => {
                let loc = loc.key("place").key("platforms");
                let set = context.names.platforms.find(name, loc)?;
                if template.body.is_none() {
                    return Err(loc.fault("only a group with a `body` can ride"));
                }
                if self.count.is_none() && platforms[set].vines().is_some() {
                    return Err(loc.fault("riders of platforms on vines need a `count`"));
                }
                let count =
                    self.count.map_or(Ok(platforms[set].count()), |count| count_loc.count(count));
                Layout::Decks(set, count?)
            }
            (Some(place), None) => {
                let count = count_loc.count(self.count.unwrap_or(place.natural_count()))?;
                Layout::Shape(place.shape(loc.key("place"))?, count)
            }
            (None, None) => return Err(loc.fault("`place` is missing")),
        };
        let period = |key, ticks| loc.key(key).whole(ticks, 1..=u32::MAX);
        let steering = match (self.drift_every, self.turn_back_every) {
            (Some(ticks), _) => Some((Steering::FreshDrift, period("drift_every", ticks)?)),
            (_, Some(ticks)) => Some((Steering::TurnBack, period("turn_back_every", ticks)?)),
            (None, None) => None,
        };
        let names = context.names;
        let waves = self.reinforce.as_ref().map(|waves| waves.compile(loc.key("reinforce")));
        Ok(Group {
            script: names.scripts.find_optional(self.script.as_deref(), loc.key("script"))?,
            agent: names.agents.find_optional(self.agent.as_deref(), loc.key("agent"))?,
            policy: None,
            name: self.name.clone(),
            stream: stream("units", &self.name),
            layout,
            footprint: Footprint::new(&template, context.bounds),
            template,
            faces_at_random: self.facing.as_ref().is_some_and(|facing| facing.number.is_none()),
            drift,
            steering,
            waves: waves.transpose()?,
            orders: loc.key("orders").each(&self.orders, |order, loc| order.compile(names, loc))?,
        })
    }

    fn template(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Unit> {
        let implied =
            self.mirror.as_ref().map(|_| "remote").or(self.script.as_ref().map(|_| "scripted"));
        let velocity = loc.key("velocity").vector(self.velocity.unwrap_or_default(), MAGNITUDE)?;
        let mut unit = self.kind().compile(implied, context, loc)?.velocity(velocity).tag(self.tag);
        unit.team = loc.key("team").team(self.team)?;
        if let Some(degrees) = self.facing.as_ref().and_then(|facing| facing.number) {
            unit.facing = loc.key("facing").number(degrees, -MAGNITUDE..=MAGNITUDE)?;
        }
        if self.footprint.is_some() {
            context.need_terrain(loc.key("footprint"))?;
        }
        // With no terrain to stand on, a type of building is only a disc.
        if let Some(size) = unit.footprint.take_if(|_| context.world.terrain().is_none()) {
            unit.radius = at_least(unit.radius, 0.5 * size.min_element());
        }
        Ok(unit)
    }

    /// Refuses each key that the others would leave without effect.
    fn refuse_idle_keys(&self, unit: &Unit, loc: Location<'_>) -> Result<()> {
        const MIRRORED: &str = "a mirror takes this from the group that it follows";
        let (mirrors, redrifts) = (self.mirror.is_some(), self.drift_every.is_some());
        let (drifts, turns_back) = (self.drift.is_some(), self.turn_back_every.is_some());
        let (is_pawn, is_building) = (unit.controller.is_some(), unit.footprint.is_some());
        let ignores_packets =
            matches!(self.controller.as_deref(), Some("ai" | "player" | "scripted"));
        let ignores_scripts =
            mirrors || matches!(self.controller.as_deref(), Some("ai" | "player" | "remote"));
        loc.refuse_any(&[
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
            ("velocity", is_building && self.velocity.is_some(), "a building stands still"),
            ("drift", is_building && drifts, "a building stands still"),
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

pub(crate) struct Group {
    pub name: String,
    stream: u64,
    pub layout: Layout,
    pub footprint: Footprint,
    /// All that its units share.
    pub template: Unit,
    faces_at_random: bool,
    drift: Varied,
    /// With the ticks from one of a unit's turns to the next.
    steering: Option<(Steering, u32)>,
    pub waves: Option<Waves>,
    pub orders: Vec<GroupOrder>,
    pub script: Option<usize>,
    pub agent: Option<usize>,
    pub policy: Option<usize>,
}

pub(crate) enum Layout {
    /// With the number of units.
    Shape(Shape, u32),
    /// A set of platforms, and the number of units.
    Decks(usize, u32),
    Mirror(Mirror),
}

/// Where units are put.
#[derive(Clone, Copy)]
pub(crate) enum Spots<'a> {
    Shape(&'a Shape),
    /// A point on a deck for each.
    Seats(&'a [Vec3]),
}

#[derive(Clone, Copy)]
enum Steering {
    TurnBack,
    FreshDrift,
}

impl Group {
    /// The generator for laying this group out now.
    fn layout_rng(&self, world: &World, members: usize) -> Rng {
        Rng::new(world.seed(), self.stream.wrapping_add(members as u64), world.tick())
    }

    /// The generator for anything else that happens to it now. `serial` tells like things apart.
    pub fn rng(&self, purpose: &str, serial: usize, world: &World) -> Rng {
        let who = self.stream ^ stream(purpose, "").wrapping_add(serial as u64);
        Rng::new(world.seed(), who, world.tick())
    }

    pub fn mirror(&self) -> Option<&Mirror> {
        match &self.layout {
            Layout::Mirror(mirror) => Some(mirror),
            Layout::Shape(..) | Layout::Decks(..) => None,
        }
    }

    /// Adds units to the world and to `members`, at these indices of a layout of `count`.
    pub fn spawn(
        &self,
        spots: Spots<'_>,
        (indices, count): (&mut dyn Iterator<Item = u32>, u32),
        members: &mut Vec<UnitId>,
        world: &mut World,
    ) -> Result<()> {
        let mut rng = self.layout_rng(world, members.len());
        for index in indices {
            let Some(position) = self.spot(spots, index, count, &mut rng, world) else { break };
            let mut unit = self.template;
            unit.position = position;
            unit.velocity = self.draw_velocity(&mut rng);
            if self.faces_at_random {
                unit.facing = 360.0 * rng.draw().fraction(23);
            }
            members.push(world.spawn(unit)?);
        }
        Ok(())
    }

    /// Lays out members that all exist.
    pub fn lay_out(&self, spots: Spots<'_>, members: &[UnitId], world: &mut World) -> Result<()> {
        let (mut rng, count) = (self.layout_rng(world, members.len()), members.len() as u32);
        for (index, &unit) in (0..).zip(members) {
            let Some(spot) = self.spot(spots, index, count, &mut rng, world) else { break };
            world.move_unit(unit, spot)?;
        }
        Ok(())
    }

    fn spot(
        &self,
        spots: Spots<'_>,
        index: u32,
        count: u32,
        rng: &mut Rng,
        world: &World,
    ) -> Option<Vec3> {
        match spots {
            Spots::Shape(shape) => Some(self.footprint.spot(shape, index, count, rng, world)),
            Spots::Seats(seats) => {
                let hover = self.template.hover.unwrap_or(0.0);
                seats.get(index as usize).map(|&feet| within_limits(feet + Vec3::Z * hover))
            }
        }
    }

    fn draw_velocity(&self, rng: &mut Rng) -> Vec3 {
        let mut draw = rng.draw();
        let speed = self.drift.base + self.drift.range * draw.fraction(23);
        self.template.velocity + (draw.direction() * speed).extend(0.0)
    }

    /// Gives the members that are due a new velocity. They take turns, so that no tick bears them
    /// all.
    pub fn steer(
        &self,
        members: &[UnitId],
        numbering: &Numbering,
        world: &mut World,
    ) -> Result<()> {
        let Some((steering, period)) = self.steering else { return Ok(()) };
        let Some(since_first) = world.tick().checked_sub(1) else { return Ok(()) };
        // The first member goes a whole period before its turn, and each later one a tick less.
        let turn = period - 1 - (since_first % u64::from(period)) as u32;
        let mut rng = self.rng("drift", 0, world);
        for id in numbering.due(members, turn, period) {
            let Some(unit) = world.unit(id) else { continue };
            let velocity = match steering {
                Steering::FreshDrift => self.draw_velocity(&mut rng),
                // The rest of a body's velocity is its walking and its falling.
                Steering::TurnBack if self.template.body.is_some() => (-unit.slide).extend(0.0),
                Steering::TurnBack => -unit.velocity,
            };
            world.set_velocity(id, velocity)?;
        }
        Ok(())
    }
}
