//! The `[[launchers]]` tables: what is fired, from where, at what and when.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use crate::limits::{COORDINATE, DAMAGE};
use crate::scenario::layout::{PlaceTable, RandomBits, Rng, Shape, lifted, stream};
use crate::scenario::members::{Members, position_of};
use crate::scenario::read::{Context, Location, Selector, Symbols};
use crate::{Attachments, Launch, MoverId, Result, Target, UnitId, World};

/// The tag of the first launcher's missiles. It is far from the small numbers that hosts choose.
const FIRST_TAG: u64 = 1 << 63;
/// The launches that one task works out, from random numbers of its own.
const BATCH: u32 = 128;
/// A larger salvo is fired in rounds of this many batches, so that they stay in cache.
const BATCHES_AT_ONCE: u32 = 64;

/// A source of missiles. With none of `keep`, `every` and `start`, it fires one salvo at tick 0, or
/// else when commands say so.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Launcher"))]
#[serde(deny_unknown_fields)]
pub(crate) struct LauncherTable {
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

impl LauncherTable {
    pub fn compile(
        &self,
        index: usize,
        is_commanded: bool,
        context: &Context<'_>,
        loc: Location<'_>,
    ) -> Result<Launcher> {
        let movers = self.movers(context, loc.key("movers"))?;
        let from_height = self.from_height.map(|height| loc.key("from_height").cells(height));
        let world_tick = |tick| u64::from(context.warm_up) + u64::from(tick);
        let schedule = self.schedule(is_commanded, loc)?;
        let repeats = matches!(schedule, Schedule::Every(_) | Schedule::Keep { .. });
        let start = self.start.map_or(if repeats { 0 } else { world_tick(0) }, world_tick);
        Ok(Launcher {
            name: self.name.clone(),
            count: match self.keep {
                Some(keep) => loc.key("keep").count(keep)?,
                None => loc.key("salvo").count(self.salvo.unwrap_or(self.from.natural_count()))?,
            },
            template: self.template(movers[0], context, loc)?.tag(FIRST_TAG + index as u64),
            movers,
            from: self.origin(context.names, loc.key("from"))?,
            at: Aim::compile(&self.at, self.at_height, context.names, loc)?,
            from_height: from_height.transpose()?,
            carries: self.carries,
            is_watched: false,
            schedule,
            ticks: start..self.stop.map_or(u64::MAX, world_tick),
            first_key: self.key.unwrap_or_else(|| stream("launchers", &self.name)),
        })
    }

    fn movers(&self, context: &Context<'_>, loc: Location<'_>) -> Result<Arc<[MoverId]>> {
        let movers = match &self.movers {
            Some(names) => context.movers(names, loc)?.into(),
            None => Arc::clone(context.default_movers),
        };
        if movers.is_empty() {
            return Err(loc.fault("there is no mover to launch"));
        }
        Ok(movers)
    }

    fn origin(&self, names: &Symbols<'_>, loc: Location<'_>) -> Result<Origin> {
        if let Some(selector) = self.from.selector_or_missiles(names, loc)? {
            return Ok(Origin::Selector(selector));
        }
        Ok(match &self.from {
            &PlaceTable::AroundTarget([nearest, furthest]) => {
                let loc = loc.key("around_target");
                let nearest = loc.cells(nearest)?;
                let spread = loc.number(furthest, nearest..=COORDINATE)? - nearest;
                Origin::AroundTarget { nearest, spread }
            }
            place => Origin::Shape(place.shape(loc)?),
        })
    }

    /// Also refuses each key that the others would leave without effect.
    fn schedule(&self, is_commanded: bool, loc: Location<'_>) -> Result<Schedule> {
        let (keeps, repeats) = (self.keep.is_some(), self.every.is_some());
        let has_no_cargo = self.carries && !matches!(self.from, PlaceTable::Group(_));
        let is_adrift =
            matches!((&self.from, &self.at), (PlaceTable::AroundTarget(_), PlaceTable::Offset(_)));
        let stops_first = self.start.zip(self.stop).is_some_and(|(start, stop)| stop <= start);
        loc.refuse_any(&[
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
            Some(period) => Schedule::Every(loc.key("every").whole(period, 1..=u32::MAX)?),
            None if keeps => Schedule::Keep { ramp: self.ramp.unwrap_or(0).max(1) },
            None if is_commanded && self.start.is_none() => Schedule::OnCommand,
            None => Schedule::Once,
        })
    }

    fn template(&self, mover: MoverId, context: &Context<'_>, loc: Location<'_>) -> Result<Launch> {
        let mut launch = Launch::new(mover, Vec3::ZERO, Vec3::ZERO).attack(self.attack, 0);
        launch.munition = context.munition(self.munition.as_deref(), loc.key("munition"))?;
        launch.damage = loc.key("damage").number(self.damage, 0.0..=DAMAGE)?;
        launch.team = loc.key("team").team(self.team)?;
        if let Some(range) = self.impact_range {
            launch = launch.impact_range(loc.key("impact_range").cells(range)?);
        }
        if let Some(forward) = self.forward {
            launch = launch.forward(loc.key("forward").direction(forward)?);
        }
        if let Some(attachments) = &self.attachments {
            launch = launch.attachments(attachments.compile(loc.key("attachments"))?);
        }
        Ok(launch)
    }
}

impl AttachmentsTable {
    fn compile(&self, loc: Location<'_>) -> Result<Attachments> {
        let offset = |key, value| loc.key(key).vector(value, COORDINATE);
        let forward = |key, value: Option<_>| value.map(|v| loc.key(key).direction(v)).transpose();
        Ok(Attachments {
            launch_offset: offset("launch_offset", self.launch_offset)?,
            launch_forward: forward("launch_forward", self.launch_forward)?,
            impact_offset: self.impact_offset.map(|v| offset("impact_offset", v)).transpose()?,
            impact_forward: forward("impact_forward", self.impact_forward)?,
        })
    }
}

pub(crate) struct Launcher {
    pub name: String,
    /// The missiles in a salvo, or the number kept.
    pub count: u32,
    movers: Arc<[MoverId]>,
    from: Origin,
    at: Aim,
    from_height: Option<f32>,
    carries: bool,
    /// Whether a command or a launcher needs the list of its missiles.
    pub is_watched: bool,
    schedule: Schedule,
    /// In the world's ticks, which count the warm-up.
    ticks: std::ops::Range<u64>,
    first_key: u64,
    /// What all of its launches share.
    template: Launch,
}

enum Origin {
    Shape(Shape),
    Selector(Selector),
    AroundTarget { nearest: f32, spread: f32 },
}

#[derive(Clone, Copy)]
enum Schedule {
    OnCommand,
    Once,
    Every(u32),
    Keep { ramp: u32 },
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct LauncherState {
    pub launches: u64,
    salvos: u32,
    /// Only right if the launcher keeps a number, since only then are endings sure to be seen.
    pub in_air: u32,
}

impl Launcher {
    /// The index of the launcher whose missiles have this tag. It may be past the last.
    #[inline]
    pub fn index_of(tag: u64) -> usize {
        usize::try_from(tag.wrapping_sub(FIRST_TAG)).unwrap_or(usize::MAX)
    }

    /// What it fires from and at.
    pub fn selectors(&self) -> impl Iterator<Item = Selector> {
        let from = if let Origin::Selector(selector) = self.from { Some(selector) } else { None };
        from.into_iter().chain(self.at.selector())
    }

    pub fn keeps_a_number(&self) -> bool {
        matches!(self.schedule, Schedule::Keep { .. })
    }

    /// How many missiles its schedule calls for in one of the world's ticks.
    pub fn due(&self, tick: u64, state: &LauncherState) -> u32 {
        if !self.ticks.contains(&tick) {
            return 0;
        }
        let elapsed = tick - self.ticks.start;
        match self.schedule {
            Schedule::Keep { ramp } => {
                let risen = (elapsed + 1).min(ramp.into());
                let wanted = (u64::from(self.count) * risen).div_ceil(ramp.into());
                (wanted as u32).saturating_sub(state.in_air)
            }
            Schedule::Every(period) if elapsed.is_multiple_of(period.into()) => self.count,
            Schedule::Once if elapsed == 0 => self.count,
            _ => 0,
        }
    }

    /// Fires a salvo, at `cause` if there is one. A launch from or at what is gone is left out, and
    /// so is the jump of a unit that is being carried.
    #[inline(never)]
    pub fn fire(
        &self,
        missiles: u32,
        cause: Option<UnitId>,
        state: &mut LauncherState,
        members: &mut Members,
        world: &mut World,
    ) -> Result<()> {
        if missiles == 0 {
            return Ok(());
        }
        let salvo = Salvo { missiles, cause, number: state.salvos, first_launch: state.launches };
        state.salvos = state.salvos.wrapping_add(1);
        state.launches += u64::from(missiles);

        let is_empty = |selector| members.pick(selector, |_| 0).is_none();
        if cause.is_none() && self.selectors().any(is_empty) {
            return Ok(());
        }
        let batches = missiles.div_ceil(BATCH);
        for first in (0..batches).step_by(BATCHES_AT_ONCE as usize) {
            let count = BATCHES_AT_ONCE.min(batches - first) as usize;
            let ids = world.launch_batches(count, |world, batch, launches| {
                self.fill_batch(&salvo, first + batch as u32, members, world, launches);
            })?;
            if self.is_watched {
                members.missiles[Self::index_of(self.template.tag)].extend_from_slice(ids);
            }
            state.in_air = state.in_air.wrapping_add(ids.len() as u32);
        }
        Ok(())
    }

    /// Targets are out of cache by the time a launcher needs them. Short loops let their waits for memory
    /// overlap.
    #[inline(never)]
    fn fill_batch(
        &self,
        salvo: &Salvo,
        batch: u32,
        members: &Members,
        world: &World,
        launches: &mut Vec<Launch>,
    ) {
        let occasion = u64::from(batch) << 32 | u64::from(salvo.number);
        let mut rng = Rng::new(world.seed(), self.first_key, occasion);
        let indices = batch * BATCH..salvo.missiles.min((batch + 1).saturating_mul(BATCH));
        let number = |index| salvo.first_launch + u64::from(index);
        let shots = &mut [None; BATCH as usize][..indices.len()];
        for (shot, index) in shots.iter_mut().zip(indices.clone()) {
            *shot = self.choose_target(number(index), salvo.cause, &mut rng, members, world);
        }
        for shot in &mut *shots {
            if let Some(Shot { target, aim, .. }) = shot {
                match position_of(*target, world) {
                    Some(position) => *aim = position,
                    None => *shot = None,
                }
            }
        }
        let attack = self.template.attack.wrapping_add(salvo.number);
        for (shot, index) in shots.iter().zip(indices) {
            let Some(shot) = shot else { continue };
            let placed = self.place(*shot, (number(index), index), &mut rng, members, world);
            if let Some(Placed { mover, from, target, launcher, cargo }) = placed {
                let (key, salvo_index) = (Some(self.first_key.wrapping_add(number(index))), index);
                launches.push(self.template);
                if let Some(it) = launches.last_mut() {
                    (it.mover, it.from, it.target, it.launcher, it.cargo) =
                        (mover, from, target, launcher, cargo);
                    (it.key, it.attack, it.salvo_index) = (key, attack, salvo_index);
                }
            }
        }
    }

    #[inline(always)]
    fn choose_target(
        &self,
        number: u64,
        cause: Option<UnitId>,
        rng: &mut Rng,
        members: &Members,
        world: &World,
    ) -> Option<Shot> {
        let mut draw = rng.draw();
        let target = match cause {
            Some(unit) => Target::Unit(unit),
            None => self.at.choose((number, self.count), &mut draw, rng, members, world)?,
        };
        Some(Shot { draw, target, aim: Vec3::ZERO })
    }

    #[inline(always)]
    fn place(
        &self,
        Shot { mut draw, target, aim }: Shot,
        (number, index): (u64, u32),
        rng: &mut Rng,
        members: &Members,
        world: &World,
    ) -> Option<Placed> {
        let mover = self.movers[draw.below(self.movers.len())];
        let (from, launcher) = match &self.from {
            Origin::AroundTarget { nearest, spread } => {
                let offset = draw.direction() * (nearest + spread * draw.fraction(10));
                (aim + offset.extend(0.0), None)
            }
            Origin::Selector(selector) => {
                // A unit that has had its turn in this salvo is being carried already.
                let turn = |count| match self.carries && index as usize >= count {
                    true => count,
                    false => number.checked_rem(count as u64).unwrap_or(0) as usize,
                };
                let member = members.pick(*selector, turn)?;
                (position_of(member, world)?, member.unit())
            }
            Origin::Shape(shape) => (shape.spot(number, self.count, rng), None),
        };
        let from = lifted(from, self.from_height, world);
        let (target, cargo) =
            (self.at.place(target, from, world), launcher.filter(|_| self.carries));
        if cargo.is_some_and(|unit| world.unit(unit).is_some_and(|unit| unit.carried)) {
            return None;
        }
        Some(Placed { mover, from, target, launcher, cargo })
    }
}

/// What is chosen for each launch. It is written over a copy of the template, as a launch is large to move.
struct Placed {
    mover: MoverId,
    from: Vec3,
    target: Target,
    launcher: Option<UnitId>,
    cargo: Option<UnitId>,
}

struct Salvo {
    missiles: u32,
    cause: Option<UnitId>,
    /// How many salvos and launches came before it.
    number: u32,
    first_launch: u64,
}

/// A launch whose target has been chosen.
#[derive(Clone, Copy)]
struct Shot {
    /// What is left of its random bits.
    draw: RandomBits,
    target: Target,
    /// Where the target is, once that has been looked up.
    aim: Vec3,
}
