//! Units' weapons, and when and at what they fire.

use super::{Arsenal, Sight};
use crate::lanes::{Lanes, V3};
use crate::model::{Launch, Target, Teams, UnitId, Weapon, WeaponId};
use crate::store::{Digest, KeyedRng, Workers, clone_reusing_buffers, lengthen};
use crate::unit::plane;

/// The unit slots in one task.
const RUN: usize = 1024;
/// The seconds between a weapon's looks round while it has nothing to fire at. Point defence has less
/// time to lose.
const LOOK: f32 = 0.25;
const DEFENCE_LOOK: f32 = 0.125;
const NEVER: u64 = u64::MAX;
/// The purpose of the draw for a period, which no missile or controller has.
const PERIOD_DRAW: u32 = u32::MAX;

/// One unit's weapon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gunner {
    pub weapon: Option<WeaponId>,
    /// The unit that it last fired at, and the one that it has been told to prefer.
    pub target: Option<UnitId>,
    pub preferred: Option<UnitId>,
    /// The first tick in which its next attack can begin.
    pub(super) cooled: u64,
    /// How many attacks it has begun, and how many missiles it has fired.
    pub(super) attacks: u32,
    pub(super) shots: u32,
    /// The missiles of this attack that are still to be fired.
    pub(super) salvo_left: u16,
}

/// Each list is by unit slot, up to the last that has had a weapon.
#[derive(Debug, Default)]
pub(crate) struct Gunners {
    pub(super) gunners: Vec<Gunner>,
    /// The tick in which each next acts. It is apart because every tick reads it all.
    pub(super) due: Vec<u64>,
    armed: usize,
}

clone_reusing_buffers!(Gunners { gunners, due, armed });

/// What all gunners go by in one tick.
struct Drill<'a> {
    arsenal: &'a Arsenal,
    sight: Sight<'a>,
    seed: u64,
    tick: u64,
    tick_rate: f32,
}

impl Gunners {
    pub fn is_empty(&self) -> bool {
        self.armed == 0
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&Gunner> {
        self.gunners.get(slot).filter(|gunner| gunner.weapon.is_some())
    }

    /// A change of weapon ends a salvo, but does not shorten the wait for the next attack.
    pub fn arm(&mut self, slot: usize, weapon: WeaponId) {
        lengthen(&mut self.gunners, slot + 1, Gunner::default);
        lengthen(&mut self.due, slot + 1, || NEVER);
        let gunner = &mut self.gunners[slot];
        self.armed += usize::from(gunner.weapon.is_none());
        *gunner = Gunner { weapon: Some(weapon), target: None, salvo_left: 0, ..*gunner };
        self.due[slot] = gunner.cooled;
    }

    pub fn disarm(&mut self, slot: usize) {
        if self.get(slot).is_some() {
            (self.gunners[slot], self.due[slot]) = (Gunner::default(), NEVER);
            self.armed -= 1;
        }
    }

    /// The unit must be armed.
    pub fn prefer(&mut self, slot: usize, target: Option<UnitId>) {
        let gunner = &mut self.gunners[slot];
        gunner.preferred = target;
        if gunner.salvo_left == 0 {
            self.due[slot] = gunner.cooled;
        }
    }

    /// Replaces the contents of `volleys` with this tick's launches, in the order of their launchers.
    #[inline(never)]
    pub fn fire(
        &mut self,
        (arsenal, sight): (&Arsenal, Sight),
        (seed, tick, tick_rate): (u64, u64, f32),
        volleys: &mut Vec<Vec<Launch>>,
        workers: &Workers,
    ) {
        let drill = Drill { arsenal, sight, seed, tick, tick_rate };
        volleys.resize_with(self.due.len().div_ceil(RUN), Vec::new);
        let runs = self.gunners.chunks_mut(RUN).zip(self.due.chunks_mut(RUN)).zip(volleys);
        workers.for_each(
            self.armed / RUN,
            runs.enumerate(),
            |(), (run, ((gunners, dues), volley))| {
                volley.clear();
                for (index, due) in dues.iter_mut().enumerate().filter(|(_, due)| **due <= tick) {
                    *due = gunners[index].act(run * RUN + index, &drill, volley);
                }
            },
        );
    }

    pub(super) fn hash(&self, workers: &Workers) -> u64 {
        let runs = self.gunners.chunks(RUN).zip(self.due.chunks(RUN)).enumerate();
        workers.sum(self.armed / RUN / 4, runs, |(run, (gunners, dues))| {
            let each = (run * RUN..).zip(gunners.iter().zip(dues));
            each.fold(0, |sum, (slot, (gunner, &due))| gunner.hash(slot, due).wrapping_add(sum))
        })
    }
}

impl Gunner {
    /// Fires what is due, and gives the tick in which it next acts.
    fn act(&mut self, slot: usize, drill: &Drill, volley: &mut Vec<Launch>) -> u64 {
        let Some(WeaponId(weapon)) = self.weapon else { return NEVER };
        let (weapon, table) = (&drill.arsenal.weapons()[usize::from(weapon)], drill.sight.table);
        let Some((target, distance)) = self.choose(slot, weapon, &drill.sight) else {
            self.salvo_left = 0;
            // Each slot has its own turn to look, which spreads the searches over the ticks.
            let every = drill.ticks(if weapon.point_defence { DEFENCE_LOOK } else { LOOK });
            return (drill.tick + every - (drill.tick + slot as u64) % every).max(self.cooled);
        };
        let unit = table.id(slot);
        if self.salvo_left == 0 {
            let chance = KeyedRng::new(drill.seed, unit.to_bits()).unit(PERIOD_DRAW, self.attacks);
            self.cooled = drill.tick + drill.ticks(weapon.period + weapon.period_variance * chance);
            (self.attacks, self.salvo_left) = (self.attacks.wrapping_add(1), weapon.salvo);
        }
        let muzzle = V3::from(table.position(slot)) + V3::Z * table.places[slot][3];
        for _ in 0..if weapon.salvo_gap > 0.0 { 1 } else { self.salvo_left } {
            let launch = Launch::new(weapon.mover(self.shots, distance), muzzle.into(), target)
                .attack(self.attacks.wrapping_sub(1), (weapon.salvo - self.salvo_left).into());
            volley.push(Launch {
                munition: weapon.munition,
                ..launch.launcher(unit).damage(weapon.damage)
            });
            (self.shots, self.salvo_left) = (self.shots.wrapping_add(1), self.salvo_left - 1);
        }
        if self.salvo_left > 0 { drill.tick + drill.ticks(weapon.salvo_gap) } else { self.cooled }
    }

    /// What to fire at, and the distance to it.
    fn choose(&mut self, slot: usize, weapon: &Weapon, sight: &Sight) -> Option<(Target, f32)> {
        let table = sight.table;
        let (place, team) = (&table.places[slot], table.teams[slot]);
        let (from, radius) = (plane(place), place[3]);
        let reach = weapon.range + radius;
        if weapon.point_defence {
            let (missile, distance) = sight.nearest_threat(team, from, reach)?;
            return Some((missile.into(), distance - radius));
        }
        self.preferred.take_if(|unit| table.find(*unit).is_none());
        let in_range =
            |unit| table.find(unit).filter(|&other| sight.distance(from, other) <= reach);
        let is_enemy =
            |&other: &usize| team.bits_of(Teams::Enemies) >> table.teams[other].index() & 1 == 1;
        let chosen = (self.preferred.and_then(in_range))
            .or_else(|| self.target.and_then(in_range).filter(is_enemy))
            .or_else(|| sight.nearest_enemy(team, from, reach).map(|(other, _)| other));
        self.target = chosen.map(|other| table.id(other));
        Some((self.target?.into(), sight.distance(from, chosen?) - radius))
    }

    #[inline]
    fn hash(&self, slot: usize, due: u64) -> u64 {
        let Self { weapon, target, preferred, cooled, attacks, shots, salvo_left } = *self;
        let Some(WeaponId(weapon)) = weapon else { return 0 };
        let [target, preferred] = [target, preferred].map(|unit| unit.map_or(0, UnitId::to_bits));
        let mut digest = Digest::new(b"gunner  ");
        digest.add_words(&[target, preferred, cooled, due]);
        digest.add_words(&[
            slot as u32,
            attacks,
            shots,
            u32::from(weapon) << 16 | u32::from(salvo_left),
        ]);
        digest.finish()
    }
}

impl Drill<'_> {
    /// The nearest whole number of ticks, and at least one.
    fn ticks(&self, seconds: f32) -> u64 {
        (seconds * self.tick_rate + 0.5).at_least(1.0) as u64
    }
}
