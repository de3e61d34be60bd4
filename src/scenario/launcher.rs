//! The `[[launchers]]` tables: what is fired, from where, at what and when.

use std::sync::Arc;

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::draw::{Chance, identity};
use super::place::{PlaceTable, Shape, within_limits};
use super::site::{Names, Site};
use crate::model::limits::COORDINATE;
use crate::model::{Attachments, Launch, MoverId, Movers, Result, Target, UnitId};
use crate::world::World;

/// The tag of the first launcher's missiles. It is far from the small numbers that hosts choose.
const FIRST_TAG: u64 = 1 << 63;

/// A source of missiles. With none of `keep`, `every` and `start`, it fires one salvo at tick 0, or
/// else when commands say so.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Launcher")]
pub(super) struct LauncherTable {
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
    /// The tick of the first launch. With `keep` or `every`, the default is the start of the warm-up.
    start: Option<u32>,
    /// The tick from which `keep` or `every` launches no more.
    stop: Option<u32>,
    /// How near to the target's surface counts as arriving, in cells. The default is 0.1.
    impact_range: Option<f32>,
    /// The direction that the launcher faces. The default is toward the target, level.
    facing: Option<[f32; 3]>,
    /// What the first missile's variance is drawn from. Each later one has the next number. The
    /// default comes from the launcher's name.
    key: Option<u64>,
    /// The attack number of the first salvo, for overlays that alternate.
    #[serde(default)]
    attack: u32,
    /// Where on the launcher and the target the drawn path starts and ends.
    attachments: Option<AttachmentsTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Attachments")]
struct AttachmentsTable {
    /// Starts the drawn path this far from the launch position, in cells.
    #[serde(default)]
    launch_offset: [f32; 3],
    /// The facing for a mover whose `launch_rotation` is `supplied`.
    launch_facing: Option<[f32; 3]>,
    /// Ends the drawn path this far from the target's centre, in cells.
    impact_offset: Option<[f32; 3]>,
    /// The way that the impact point faces, for a mover that docks.
    impact_facing: Option<[f32; 3]>,
}

/// What a launcher's table can refer to.
pub(super) struct Surroundings<'a> {
    pub movers: &'a Movers,
    pub default_movers: Arc<[MoverId]>,
    pub groups: &'a Names<'a>,
    pub warm_up: u32,
}

#[derive(Debug)]
pub(super) struct Launcher {
    pub name: String,
    /// The missiles in a salvo, or the number kept.
    pub count: u32,
    movers: Arc<[MoverId]>,
    from: Origin,
    at: Aim,
    from_height: Option<f32>,
    at_height: Option<f32>,
    schedule: Schedule,
    /// In the world's ticks, which count the warm-up.
    ticks: std::ops::Range<u64>,
    first_key: u64,
    /// What all of its launches share.
    template: Launch,
}

#[derive(Debug)]
enum Origin {
    Shape(Shape),
    Group(usize),
    AroundTarget { nearest: f32, spread: f32 },
}

#[derive(Debug)]
enum Aim {
    Shape(Shape),
    Group(usize),
}

#[derive(Clone, Copy, Debug)]
enum Schedule {
    OnCommand,
    Once,
    Every(u32),
    Keep { ramp: u32 },
}

/// All that changes about a launcher.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    launches: u64,
    salvos: u32,
    /// Only right if the launcher keeps a number, since only then are endings sure to be seen.
    pub in_air: u32,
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
        let height = |key, height: Option<f32>| height.map(|h| site.key(key).cells(h)).transpose();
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
            template: self.template(movers[0], site)?.tag(FIRST_TAG + index as u64),
            movers,
            from: self.origin(around.groups, site.key("from"))?,
            at: match &self.at {
                PlaceTable::Group(name) => {
                    Aim::Group(around.groups.find(name, site.key("at").key("group"))?)
                }
                place => Aim::Shape(place.shape(site.key("at"))?),
            },
            from_height: height("from_height", self.from_height)?,
            at_height: height("at_height", self.at_height)?,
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

    fn origin(&self, groups: &Names<'_>, site: Site<'_>) -> Result<Origin> {
        Ok(match &self.from {
            PlaceTable::Group(name) => Origin::Group(groups.find(name, site.key("group"))?),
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
        let aims_at_units = matches!(self.at, PlaceTable::Group(_));
        let stops_first = self.start.zip(self.stop).is_some_and(|(start, stop)| stop <= start);
        let conflicts = [
            ("salvo", keeps && self.salvo.is_some(), "a launcher with `keep` fires no salvos"),
            ("every", keeps && repeats, "a launcher with `keep` fires no salvos"),
            ("keep", keeps && is_commanded, "a `launch` command needs a launcher of salvos"),
            ("ramp", !keeps && self.ramp.is_some(), "it needs `keep`"),
            ("stop", !keeps && !repeats && self.stop.is_some(), "it needs `keep` or `every`"),
            ("stop", stops_first, "it must come after `start`"),
            ("at_height", aims_at_units && self.at_height.is_some(), "a group has its own height"),
        ];
        if let Some((key, _, problem)) = conflicts.into_iter().find(|(_, applies, _)| *applies) {
            return Err(site.key(key).fault(problem));
        }
        Ok(match self.every {
            Some(period) => Schedule::Every(site.key("every").whole(period, 1..=u32::MAX)?),
            None if keeps => Schedule::Keep { ramp: self.ramp.unwrap_or(0).max(1) },
            None if is_commanded && self.start.is_none() => Schedule::OnCommand,
            None => Schedule::Once,
        })
    }

    fn template(&self, mover: MoverId, site: Site<'_>) -> Result<Launch> {
        let mut launch = Launch::new(mover, Vec3::ZERO, Vec3::ZERO).attack(self.attack, 0);
        if let Some(range) = self.impact_range {
            launch = launch.impact_range(site.key("impact_range").cells(range)?);
        }
        if let Some(facing) = self.facing {
            launch = launch.facing(site.key("facing").direction(facing)?);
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
        let facing = |key, value: Option<_>| value.map(|v| site.key(key).direction(v)).transpose();
        Ok(Attachments {
            launch_offset: offset("launch_offset", self.launch_offset)?,
            launch_facing: facing("launch_facing", self.launch_facing)?,
            impact_offset: self.impact_offset.map(|v| offset("impact_offset", v)).transpose()?,
            impact_facing: facing("impact_facing", self.impact_facing)?,
        })
    }
}

impl Launcher {
    /// The index of the launcher whose missiles have this tag. It may be past the last.
    #[inline]
    pub fn index_of(tag: u64) -> usize {
        usize::try_from(tag.wrapping_sub(FIRST_TAG)).unwrap_or(usize::MAX)
    }

    pub fn keeps_a_number(&self) -> bool {
        matches!(self.schedule, Schedule::Keep { .. })
    }

    /// How many missiles its schedule calls for in one of the world's ticks.
    pub fn due(&self, tick: u64, progress: &Progress) -> u32 {
        if !self.ticks.contains(&tick) {
            return 0;
        }
        let elapsed = tick - self.ticks.start;
        match self.schedule {
            Schedule::Keep { ramp } => {
                let risen = (elapsed + 1).min(ramp.into());
                let wanted = (u64::from(self.count) * risen).div_ceil(ramp.into());
                (wanted as u32).saturating_sub(progress.in_air)
            }
            Schedule::Every(period) if elapsed.is_multiple_of(period.into()) => self.count,
            Schedule::Once if elapsed == 0 => self.count,
            _ => 0,
        }
    }

    /// Fires a salvo. A launch from or at a unit that is gone is left out.
    ///
    /// This is the serial part of every benchmark, so a launch takes one draw and allocates nothing.
    #[inline(never)]
    pub fn fire(
        &self,
        missiles: u32,
        progress: &mut Progress,
        groups: &[Vec<UnitId>],
        world: &mut World,
    ) -> Result<()> {
        if missiles == 0 {
            return Ok(());
        }
        let mut chance = Chance::new(world.seed(), self.first_key, progress.salvos.into());
        let mut launch = self.template;
        launch.attack = launch.attack.wrapping_add(progress.salvos);
        progress.salvos = progress.salvos.wrapping_add(1);
        for salvo_index in 0..missiles {
            let number = progress.launches;
            progress.launches += 1;
            launch.salvo_index = salvo_index;
            if self.aim(&mut launch, number, &mut chance, groups, world).is_some() {
                world.launch(launch)?;
                progress.in_air = progress.in_air.wrapping_add(1);
            }
        }
        Ok(())
    }

    /// Fills in what differs from one launch to the next.
    #[inline(always)]
    fn aim(
        &self,
        launch: &mut Launch,
        number: u64,
        chance: &mut Chance,
        groups: &[Vec<UnitId>],
        world: &World,
    ) -> Option<()> {
        let mut draw = chance.draw();
        launch.key = Some(self.first_key.wrapping_add(number));
        launch.mover = self.movers[draw.below(self.movers.len())];
        let aim;
        (launch.target, aim) = match &self.at {
            Aim::Group(group) => {
                let members = &groups[*group];
                let unit = *members.get(draw.below(members.len()))?;
                (Target::Unit(unit), world.unit(unit)?.position)
            }
            Aim::Shape(shape) => {
                let point = lifted(shape.spot(number, self.count, chance), self.at_height, world);
                (Target::Point(point), point)
            }
        };
        let from = match &self.from {
            Origin::AroundTarget { nearest, spread } => {
                aim + (draw.direction() * (nearest + spread * draw.fraction(10))).extend(0.0)
            }
            Origin::Group(group) => {
                let members = &groups[*group];
                let unit = members[number.checked_rem(members.len() as u64)? as usize];
                launch.launcher = Some(unit);
                world.unit(unit)?.position
            }
            Origin::Shape(shape) => shape.spot(number, self.count, chance),
        };
        launch.from = lifted(from, self.from_height, world);
        Some(())
    }
}

/// The point, put at a height above the ground if one is given.
#[inline(always)]
fn lifted(mut point: Vec3, height: Option<f32>, world: &World) -> Vec3 {
    if let Some(height) = height {
        point.z = world.terrain().map_or(0.0, |ground| ground.height_at(point.truncate())) + height;
    }
    within_limits(point)
}
