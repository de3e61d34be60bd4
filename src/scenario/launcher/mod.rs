//! Launchers: what is fired, from where, at what and when.

mod aim;
mod table;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(super) use self::aim::Aim;
pub(super) use self::table::{LauncherTable, Surroundings};

use super::draw::{Chance, Draw};
use super::members::{Members, Party, position_of};
use super::place::{Shape, lifted};
use crate::model::{Launch, MoverId, Result, Target, UnitId};
use crate::world::World;

/// The tag of the first launcher's missiles. It is far from the small numbers that hosts choose.
const FIRST_TAG: u64 = 1 << 63;
/// Targets are out of cache by the time a launcher needs them. Short loops over this many launches
/// let their waits for memory overlap.
const BATCH: usize = 256;

#[derive(Debug)]
pub(super) struct Launcher {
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

#[derive(Debug)]
enum Origin {
    Shape(Shape),
    Party(Party),
    AroundTarget { nearest: f32, spread: f32 },
}

#[derive(Clone, Copy, Debug)]
enum Schedule {
    OnCommand,
    Once,
    Every(u32),
    Keep { ramp: u32 },
}

/// All that changes about a launcher.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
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
    pub fn parties(&self) -> impl Iterator<Item = Party> {
        let from = if let Origin::Party(party) = self.from { Some(party) } else { None };
        from.into_iter().chain(self.at.party())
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

    /// Fires a salvo, at `cause` if there is one. A launch from or at what is gone is left out, and
    /// so is the jump of a unit that is being carried.
    ///
    /// This is the serial part of every benchmark: a launch takes one draw and allocates nothing.
    #[inline(never)]
    pub fn fire(
        &self,
        missiles: u32,
        cause: Option<UnitId>,
        progress: &mut Progress,
        members: &mut Members,
        world: &mut World,
    ) -> Result<()> {
        if missiles == 0 {
            return Ok(());
        }
        let mut chance = Chance::new(world.seed(), self.first_key, progress.salvos.into());
        let attack = self.template.attack.wrapping_add(progress.salvos);
        let first_number = progress.launches;
        progress.salvos = progress.salvos.wrapping_add(1);
        progress.launches += u64::from(missiles);

        let is_empty = |party| members.pick(party, |_| 0).is_none();
        if cause.is_none() && self.parties().any(is_empty) {
            return Ok(());
        }
        let mut batch = [None; BATCH];
        for first in (0..missiles).step_by(BATCH) {
            let batch = &mut batch[..BATCH.min((missiles - first) as usize)];
            let numbers = || first_number + u64::from(first)..;
            for (shot, number) in batch.iter_mut().zip(numbers()) {
                *shot = self.choose_target(number, cause, &mut chance, members, world);
            }
            for shot in &mut *batch {
                if let Some(Shot { target, aim, .. }) = shot {
                    match position_of(*target, world) {
                        Some(position) => *aim = position,
                        None => *shot = None,
                    }
                }
            }
            for (shot, number) in batch.iter().zip(numbers()) {
                let launch =
                    shot.and_then(|shot| self.launch(shot, number, &mut chance, members, world));
                if let Some(launch) = launch {
                    let id = world.launch(launch.attack(attack, (number - first_number) as u32))?;
                    if self.is_watched {
                        members.missiles[Self::index_of(self.template.tag)].push(id);
                    }
                    progress.in_air = progress.in_air.wrapping_add(1);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn choose_target(
        &self,
        number: u64,
        cause: Option<UnitId>,
        chance: &mut Chance,
        members: &Members,
        world: &World,
    ) -> Option<Shot> {
        let mut draw = chance.draw();
        let target = match cause {
            Some(unit) => Target::Unit(unit),
            None => self.at.choose((number, self.count), &mut draw, chance, members, world)?,
        };
        Some(Shot { draw, target, aim: Vec3::ZERO })
    }

    #[inline(always)]
    fn launch(
        &self,
        Shot { mut draw, target, aim }: Shot,
        number: u64,
        chance: &mut Chance,
        members: &Members,
        world: &World,
    ) -> Option<Launch> {
        let mover = self.movers[draw.below(self.movers.len())];
        let (from, launcher) = match &self.from {
            Origin::AroundTarget { nearest, spread } => {
                let offset = draw.direction() * (nearest + spread * draw.fraction(10));
                (aim + offset.extend(0.0), None)
            }
            Origin::Party(party) => {
                let turn = |count| number.checked_rem(count as u64).unwrap_or(0) as usize;
                let member = members.pick(*party, turn)?;
                (position_of(member, world)?, member.unit())
            }
            Origin::Shape(shape) => (shape.spot(number, self.count, chance), None),
        };
        let from = lifted(from, self.from_height, world);
        let (target, cargo) =
            (self.at.place(target, from, world), launcher.filter(|_| self.carries));
        if cargo.is_some_and(|unit| world.unit(unit).is_some_and(|unit| unit.carried)) {
            return None;
        }
        let key = Some(self.first_key.wrapping_add(number));
        Some(Launch { mover, from, target, launcher, key, cargo, ..self.template })
    }
}

/// A launch whose target has been chosen.
#[derive(Clone, Copy)]
struct Shot {
    /// What is left of its random bits.
    draw: Draw,
    target: Target,
    /// Where the target is, once that has been looked up.
    aim: Vec3,
}
