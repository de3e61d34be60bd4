//! Units' weapons, and when and at what they fire.

use super::definitions::CombatDefinitions;
use super::search::TargetSearch;
use crate::lanes::V3;
use crate::model::limits::SALVO;
use crate::model::{Launch, Target, Teams, UnitId, Weapon, WeaponId};
use crate::store::{
    Digest, Elastic, Hashed, KeyedRng, Moment, Workers, lengthen, periods_in, state, ticks_in,
};
use crate::unit::plane;

/// The unit slots in one task.
const RUN: usize = 1024;
/// The seconds between a weapon's searches while it has nothing to fire at. Point defence has less
/// time to lose.
const SEARCH_PERIOD: f32 = 0.25;
const DEFENCE_SEARCH_PERIOD: f32 = 0.125;
const NEVER: u64 = u64::MAX;
/// The purpose of the draw for a period, which no missile or controller has.
const PERIOD_DRAW: u32 = u32::MAX;

state! {
    copy
    /// One unit's weapon.
    #[derive(Debug, Default)]
    pub(crate) struct WeaponState {
        pub weapon: Option<WeaponId>,
        /// The unit that it last fired at, and the one that it has been told to prefer.
        pub target: Option<UnitId>,
        pub preferred: Option<UnitId>,
        /// When its next attack can begin.
        pub(super) cooled: Moment,
        /// How early in its tick the next missile of this attack is due, as in a [`Moment`].
        pub(super) shot_early: f64,
        /// How many attacks it has begun, and how many missiles it has fired.
        pub(super) attacks: u32,
        pub(super) shots: u32,
        /// The missiles of this attack that are still to be fired.
        pub(super) salvo_left: u16,
    }
}

state! {
    /// Each list is by unit slot, up to the last that has a weapon.
    #[derive(Debug, Default)]
    pub(crate) struct WeaponStates {
        pub(super) states: Elastic<Vec<WeaponState>> => by(digest_states),
        /// The tick in which each next acts. It is apart because every tick reads it all.
        pub(super) due: Elastic<Vec<u64>>,
        armed: usize => derived,
    }
}

/// What all weapons go by in one tick.
pub(crate) struct FireContext<'a> {
    pub definitions: &'a CombatDefinitions,
    pub search: TargetSearch<'a>,
    pub seed: u64,
    pub tick: u64,
    pub tick_rate: f32,
}

impl WeaponStates {
    pub fn is_empty(&self) -> bool {
        self.armed == 0
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&WeaponState> {
        self.states.get(slot).filter(|state| state.weapon.is_some())
    }

    /// A change of weapon ends a salvo, but does not shorten the wait for the next attack.
    pub fn arm(&mut self, slot: usize, weapon: WeaponId) {
        lengthen(&mut self.states, slot + 1, WeaponState::default);
        lengthen(&mut self.due, slot + 1, || NEVER);
        self.states.note(slot + 1);
        self.due.note(slot + 1);
        let state = &mut self.states[slot];
        self.armed += usize::from(state.weapon.is_none());
        *state = WeaponState { weapon: Some(weapon), target: None, salvo_left: 0, ..*state };
        self.due[slot] = state.cooled.tick;
    }

    pub fn disarm(&mut self, slot: usize) {
        if self.get(slot).is_some() {
            (self.states[slot], self.due[slot]) = (WeaponState::default(), NEVER);
            self.armed -= 1;
            while self.states.pop_if(|last| last.weapon.is_none()).is_some() {}
            self.due.truncate(self.states.len());
        }
    }

    /// The unit must be armed.
    pub fn prefer(&mut self, slot: usize, target: Option<UnitId>) {
        let state = &mut self.states[slot];
        state.preferred = target;
        if state.salvo_left == 0 {
            self.due[slot] = state.cooled.tick;
        }
    }

    /// Once a tick.
    pub fn give_back_memory(&mut self) {
        let len = self.states.len();
        self.states.fit(len, Vec::shrink_to_fit);
        self.due.fit(len, Vec::shrink_to_fit);
    }

    /// Replaces the contents of `launches` with this tick's, in the order of their launchers.
    #[inline(never)]
    pub fn fire(
        &mut self,
        context: &FireContext,
        launches: &mut Vec<Vec<Launch>>,
        workers: &Workers,
    ) {
        launches.resize_with(self.due.len().div_ceil(RUN).max(launches.len()), Vec::new);
        launches.iter_mut().for_each(Vec::clear);
        let runs = self.states.chunks_mut(RUN).zip(self.due.chunks_mut(RUN)).zip(launches);
        workers.for_each(
            self.armed / RUN,
            runs.enumerate(),
            |(), (run, ((states, dues), launches))| {
                let mut search = context.search;
                for (index, due) in
                    dues.iter_mut().enumerate().filter(|(_, due)| **due <= context.tick)
                {
                    *due = states[index].act(run * RUN + index, context, &mut search, launches);
                }
            },
        );
    }

    fn digest_states(&self, digest: &mut Digest, workers: &Workers) {
        digest.add(workers.sum(
            self.armed / RUN / 4,
            self.states.chunks(RUN).enumerate(),
            |(run, states)| {
                let armed = (run * RUN..).zip(states).filter(|(_, state)| state.weapon.is_some());
                armed.fold(0, |sum, (slot, &state)| {
                    let mut own = Digest::new(b"weapon  ");
                    (slot, state).digest(&mut own, workers);
                    own.finish().wrapping_add(sum)
                })
            },
        ));
    }
}

impl WeaponState {
    /// Fires what is due, and gives the tick in which it next acts.
    fn act(
        &mut self,
        slot: usize,
        context: &FireContext,
        search: &mut TargetSearch,
        launches: &mut Vec<Launch>,
    ) -> u64 {
        let Some(WeaponId(weapon)) = self.weapon else { return NEVER };
        let (weapon, table) = (&context.definitions.weapons()[usize::from(weapon)], search.table);
        let Some((target, distance)) = self.choose(slot, weapon, search) else {
            self.salvo_left = 0;
            return context.next_search(slot, weapon).max(self.cooled.tick);
        };
        let unit = table.id(slot);
        let muzzle = V3::from(table.position(slot)) + V3::Z * table.radius(slot);
        let gap = ticks_in(weapon.salvo_gap, context.tick_rate);
        let mut next = match self.salvo_left {
            0 => self.cooled.resumed_in(context.tick),
            _ => Moment { tick: context.tick, early: self.shot_early },
        };
        while next.tick <= context.tick {
            if self.salvo_left == 0 {
                self.cooled = next.after(context.period(weapon, unit, self.attacks));
                (self.attacks, self.salvo_left) = (self.attacks.wrapping_add(1), weapon.salvo);
            }
            let launch = Launch::new(weapon.mover(self.shots, distance), muzzle.into(), target)
                .attack(self.attacks.wrapping_sub(1), (weapon.salvo - self.salvo_left).into());
            launches.push(Launch {
                munition: weapon.munition,
                ..launch.launcher(unit).damage(weapon.damage)
            });
            (self.shots, self.salvo_left) = (self.shots.wrapping_add(1), self.salvo_left - 1);
            if self.salvo_left > 0 {
                next = next.after(gap);
            } else if self.cooled.is_before(next) {
                // The salvo has outlasted the period.
                self.cooled = next;
            } else {
                next = self.cooled;
            }
        }
        self.shot_early = next.early;
        next.tick
    }

    /// What to fire at, and the distance to it.
    fn choose(
        &mut self,
        slot: usize,
        weapon: &Weapon,
        search: &mut TargetSearch,
    ) -> Option<(Target, f32)> {
        let table = search.table;
        let (place, team) = (&table.positions[slot], table.teams[slot]);
        let (from, radius) = (plane(place), place[3]);
        let reach = weapon.range + radius;
        if weapon.point_defence {
            let (missile, distance) = search.nearest_threat(team, from, reach)?;
            return Some((missile.into(), distance - radius));
        }
        self.preferred.take_if(|unit| table.find(*unit).is_none());
        let in_range =
            |unit| table.find(unit).filter(|&other| search.distance(from, other) <= reach);
        let is_enemy =
            |&other: &usize| team.bits_of(Teams::Enemies) >> table.teams[other].index() & 1 == 1;
        let chosen = (self.preferred.and_then(in_range))
            .or_else(|| self.target.and_then(in_range).filter(is_enemy))
            .or_else(|| search.nearest_enemy(team, from, reach));
        self.target = chosen.map(|other| table.id(other));
        Some((self.target?.into(), search.distance(from, chosen?) - radius))
    }
}

impl FireContext<'_> {
    /// The ticks from the start of a unit's attack with this number to that of its next.
    fn period(&self, weapon: &Weapon, unit: UnitId, attack: u32) -> f64 {
        if weapon.period == 0.0 && weapon.period_variance == 0.0 {
            return 1.0;
        }
        let chance = KeyedRng::new(self.seed, unit.to_bits()).unit(PERIOD_DRAW, attack);
        let added = f64::from(weapon.period_variance * chance * self.tick_rate);
        // This holds a weapon to as many missiles a tick as the longest salvo has.
        let shortest = f64::from(weapon.salvo) / SALVO as f64;
        (ticks_in(weapon.period, self.tick_rate) + added).max(shortest)
    }

    /// The tick of a weapon's next search. Each slot has its own turn, which spreads them out.
    fn next_search(&self, slot: usize, weapon: &Weapon) -> u64 {
        let seconds = if weapon.point_defence { DEFENCE_SEARCH_PERIOD } else { SEARCH_PERIOD };
        let period = f64::from(seconds * self.tick_rate);
        let searches = periods_in(self.tick + slot as u64, period) + 1;
        Moment::at(0).after(searches as f64 * period).tick.saturating_sub(slot as u64)
    }
}
