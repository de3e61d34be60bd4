//! Every unit's weapons, and what it has been told to do with them.

use serde::{Deserialize, Serialize};

use super::definitions::CombatDefinitions;
use super::mount::{Mount, NEVER};
use super::rows::Rows;
use crate::lanes::{Prefetch, wrap};
use crate::model::limits::WEAPONS;
use crate::model::{Stance, UnitId, WeaponStatus, Weapons};
use crate::store::{Digest, Hashed, Moment, Workers, state};
use crate::unit::Table;

/// The unit slots in one task.
pub(super) const RUN: usize = 256;

/// What a pawn's order has its weapons do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Engagement {
    #[default]
    None,
    /// Look out for an enemy to go after.
    Seeks,
    Attacks(UnitId),
}

impl Hashed for Engagement {
    #[inline]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add(match self {
            Self::None => 0,
            Self::Seeks => 1,
            Self::Attacks(unit) => unit.to_bits(),
        });
    }
}

state! {
    copy
    /// What all of a unit's weapons go by.
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    pub(crate) struct Aim {
        pub stance: Stance,
        pub engagement: Engagement,
        /// The target that the host has named.
        pub preferred: Option<UnitId>,
        /// The latest enemy to strike it, if it has a use for that.
        pub attacker: Option<UnitId>,
        /// The enemy that it has found to go after.
        pub sighted: Option<UnitId>,
    }
}

state! {
    copy
    /// The tick in which a weapon next acts. It is apart from the rest because every tick reads it.
    #[derive(Debug, PartialEq)]
    pub(super) struct Due {
        pub tick: u64,
    }
}

impl Default for Due {
    fn default() -> Self {
        Self { tick: NEVER }
    }
}

state! {
    /// The weapons that have one place among their units'.
    #[derive(Debug, Default)]
    pub(super) struct Layer {
        pub mounts: Rows<Mount>,
        pub due: Rows<Due>,
    }
}

state! {
    #[derive(Debug, Default)]
    pub(super) struct Run {
        pub layers: [Layer; WEAPONS],
        pub aims: Rows<Aim>,
    }
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct Arms {
        pub(super) runs: Vec<Run> => by(digest_runs),
        /// How many mounts are armed.
        pub(super) armed: usize => derived,
    }
}

impl Run {
    /// The layers that have any rows come first.
    #[inline]
    pub fn mounts(&self, own: usize) -> impl Iterator<Item = &Mount> + Clone {
        self.layers
            .iter()
            .map_while(move |layer| layer.mounts.get_ref(own))
            .take_while(|mount| mount.is_armed)
    }

    /// Prefetches a unit's aim, and its first weapon.
    #[inline]
    pub fn prefetch(&self, own: usize) {
        Prefetch::entry(&self.aims, own).next::<1>();
        Prefetch::entry(&self.layers[0].mounts, own).next::<2>();
    }

    /// Prefetches what every tick goes through.
    #[inline]
    pub fn prefetch_scanned(&self) {
        Prefetch::of(&self.aims[..]).all();
        Prefetch::of(&self.layers[0].due[..]).all();
    }

    fn is_empty(&self) -> bool {
        self.layers.iter().all(|layer| layer.mounts.is_empty())
            && self.aims.filled().next().is_none()
    }
}

impl Arms {
    pub fn is_empty(&self) -> bool {
        self.armed == 0
    }

    /// How many mounts are armed.
    pub fn len(&self) -> usize {
        self.armed
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        self.runs.get(slot / RUN).into_iter().for_each(|run| run.prefetch(slot % RUN));
    }

    #[inline]
    pub fn prefetch_aim(&self, slot: usize) {
        self.runs
            .get(slot / RUN)
            .into_iter()
            .for_each(|run| Prefetch::entry(&run.aims, slot % RUN).next::<1>());
    }

    /// Those of a unit that are armed, in order.
    #[inline]
    pub fn mounts(&self, slot: usize) -> impl Iterator<Item = &Mount> + Clone {
        self.runs.get(slot / RUN).into_iter().flat_map(move |run| run.mounts(slot % RUN))
    }

    #[inline]
    pub fn aim(&self, slot: usize) -> Aim {
        self.runs.get(slot / RUN).map_or_else(Aim::default, |run| run.aims.get(slot % RUN))
    }

    /// Each of a unit's places, armed or not, with the tick in which it next acts.
    pub(super) fn places(&self, slot: usize) -> [(Mount, u64); WEAPONS] {
        let layer = |place: usize| self.runs.get(slot / RUN).map(|run| &run.layers[place]);
        std::array::from_fn(|place| {
            layer(place).map_or((Mount::default(), NEVER), |it| {
                (it.mounts.get(slot % RUN), it.due.get(slot % RUN).tick)
            })
        })
    }

    pub(super) fn set_place(&mut self, (slot, place): (usize, usize), mount: Mount, due: u64) {
        let layer = &mut self.run_mut(slot).layers[place];
        let was_armed = layer.mounts.get(slot % RUN).is_armed;
        layer.mounts.set(slot % RUN, mount);
        layer.due.set(slot % RUN, Due { tick: if mount.is_armed { due } else { NEVER } });
        self.armed = self.armed + usize::from(mount.is_armed) - usize::from(was_armed);
    }

    /// It ends any attacks, but shortens no wait. A weapon that the unit has had keeps its own reload and rounds, and
    /// a new one waits out the period of the one that it replaces.
    pub fn arm(&mut self, slot: usize, weapons: &Weapons) {
        if weapons.is_empty() && self.mounts(slot).next().is_none() {
            return;
        }
        let mut old = self.places(slot).map(|(mount, _)| Some(mount));
        let mut take =
            |wanted: &dyn Fn(&mut Mount) -> bool| old.iter_mut().find_map(|it| it.take_if(wanted));
        let kept: [_; WEAPONS] = std::array::from_fn(|place| {
            weapons.get(place).and_then(|&id| take(&|it| it.weapon == Some(id)))
        });
        for (place, kept) in kept.into_iter().enumerate() {
            let (mount, weapon) =
                (kept.or_else(|| take(&|_| true)).unwrap_or_default(), weapons.get(place).copied());
            let Mount { cooled, attacks, shots, .. } = mount;
            let mount = match weapon {
                Some(_) if kept.is_none() => {
                    Mount { weapon, cooled, attacks, shots, ..Mount::default() }
                }
                _ => Mount { target: None, threat: None, salvo_left: 0, beam_left: 0.0, ..mount },
            };
            self.set_place((slot, place), Mount { is_armed: weapon.is_some(), ..mount }, 0);
        }
        if weapons.is_empty() {
            self.edit_aim(slot, |aim| (aim.preferred, aim.sighted) = (None, None));
        }
    }

    pub fn remove(&mut self, slot: usize) {
        if slot / RUN < self.runs.len() {
            (0..WEAPONS).for_each(|place| self.set_place((slot, place), Mount::default(), NEVER));
            self.runs[slot / RUN].aims.set(slot % RUN, Aim::default());
            while self.runs.pop_if(|run| run.is_empty()).is_some() {}
        }
    }

    /// A unit whose aim changes looks round as the next tick ends.
    pub fn edit_aim(&mut self, slot: usize, change: impl FnOnce(&mut Aim)) {
        let mut aim = self.aim(slot);
        change(&mut aim);
        if aim != self.aim(slot) {
            self.run_mut(slot).aims.set(slot % RUN, aim);
            self.alert(slot);
        }
    }

    /// Has a unit's weapons look round as the next tick ends, if they are ready by then.
    fn alert(&mut self, slot: usize) {
        let count = self.mounts(slot).count();
        for layer in
            self.runs.get_mut(slot / RUN).into_iter().flat_map(|run| &mut run.layers[..count])
        {
            layer.due.set(slot % RUN, Due { tick: 0 });
        }
    }

    pub fn set_stance(&mut self, slot: usize, stance: Stance) {
        if stance != self.aim(slot).stance {
            self.edit_aim(slot, |aim| {
                (aim.stance, aim.attacker, aim.sighted) = (stance, None, None)
            });
            self.runs[slot / RUN]
                .layers
                .iter_mut()
                .for_each(|layer| layer.mounts.edit(slot % RUN, |mount| mount.target = None));
        }
    }

    /// Its weapons look round as the next tick ends, even if that is no change.
    pub fn engage(&mut self, slot: usize, engagement: Engagement) {
        self.edit_aim(slot, |aim| {
            aim.sighted.take_if(|_| engagement != Engagement::Seeks);
            aim.engagement = engagement;
        });
        self.alert(slot);
    }

    /// Tells a unit that an enemy has struck it.
    #[inline]
    pub(super) fn provoke(&mut self, slot: usize, attacker: UnitId) {
        let Some(aim) = self
            .runs
            .get_mut(slot / RUN)
            .and_then(|run| run.aims.as_mut_slice().get_mut(slot % RUN))
        else {
            return;
        };
        let returns_fire = aim.stance == Stance::ReturnFire;
        if !returns_fire && aim.engagement != Engagement::Seeks {
            return;
        }
        let is_new = aim.attacker.replace(attacker) != Some(attacker);
        if is_new && returns_fire {
            self.alert(slot);
        }
    }

    /// Those of a unit's weapons, when this many ticks are complete.
    #[inline]
    pub fn statuses(
        &self,
        slot: usize,
        (table, definitions): (&Table, &CombatDefinitions),
        (tick, tick_rate): (u64, f32),
    ) -> impl Iterator<Item = WeaponStatus> {
        self.mounts(slot).filter_map(move |mount| {
            let (weapon, now) = (mount.weapon?, Moment::at(tick));
            let gun = (definitions.weapon(weapon), definitions.timing(weapon));
            Some(WeaponStatus {
                weapon,
                target: mount.target.filter(|&unit| table.find(unit).is_some()),
                reload: mount
                    .ready(gun)
                    .map_or(f32::INFINITY, |ready| ready.since(now).max(0.0) as f32 / tick_rate),
                rounds: gun.0.ammunition.map(|it| it.rounds.saturating_sub(mount.lack(gun, now).0)),
                turret: mount.turret * 360.0,
            })
        })
    }

    /// The degrees of a unit's turrets, at a fraction of the way through the latest tick.
    #[inline]
    pub fn turrets(&self, slot: usize, fraction: f32) -> [f32; WEAPONS] {
        let mut degrees = [0.0; WEAPONS];
        for (degrees, &Mount { turret, turret_before, .. }) in
            degrees.iter_mut().zip(self.mounts(slot))
        {
            *degrees = wrap(turret - wrap(turret - turret_before) * (1.0 - fraction)) * 360.0;
        }
        degrees
    }

    fn run_mut(&mut self, slot: usize) -> &mut Run {
        self.runs.resize_with(self.runs.len().max(slot / RUN + 1), Run::default);
        &mut self.runs[slot / RUN]
    }

    fn digest_runs(&self, digest: &mut Digest, workers: &Workers) {
        let runs = self.runs.iter().enumerate().filter(|(_, run)| !run.is_empty());
        digest.add(workers.sum(self.armed / 4096, runs, |(index, run)| {
            let mut own = Digest::new(b"weapons ");
            own.add(index as u64);
            run.digest(&mut own, workers);
            own.finish()
        }));
    }
}
