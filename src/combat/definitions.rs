//! A world's munitions and weapons. They are only ever added to.

use serde::Serialize;

use crate::model::limits::{ARMS, FRAGMENTS, check_count, check_index};
use crate::model::{
    Error, Movers, Munition, MunitionId, Result, Team, Teams, Weapon, WeaponId, WhenLost,
};
use crate::space::BroadPhase;
use crate::store::{Digest, encode, state, ticks_in};

/// A weapon's times, in ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub period: f64,
    pub gap: f64,
    pub wind_up: f64,
    pub beam: f64,
    pub reload: Option<f64>,
}

state! {
    #[derive(Debug, Default)]
    pub(crate) struct CombatDefinitions {
        munitions: Vec<Munition> => derived,
        weapons: Vec<Weapon> => derived,
        timings: Vec<Timing> => derived,
        /// By munition: the most missiles that come of one.
        offspring: Vec<usize> => derived,
        /// A sum of those definitions' digests, so that hashing a world need not visit them.
        checksum: u64,
        /// The layers of the broad phase that any munition searches.
        pub searched: u32 => derived,
        /// Whether any munition has a cluster or a chain.
        pub has_offspring: bool => derived,
        /// Whether anything looks for interceptable missiles.
        pub seeks_missiles: bool => derived,
    }
}

impl CombatDefinitions {
    #[inline]
    pub fn munitions(&self) -> &[Munition] {
        &self.munitions
    }

    #[inline]
    pub fn weapons(&self) -> &[Weapon] {
        &self.weapons
    }

    #[inline]
    pub(super) fn weapon(&self, id: WeaponId) -> &Weapon {
        &self.weapons[id.index()]
    }

    #[inline]
    pub(super) fn timing(&self, id: WeaponId) -> &Timing {
        &self.timings[id.index()]
    }

    #[inline]
    pub(super) fn munition(&self, id: Option<MunitionId>) -> Option<&Munition> {
        id.map(|id| &self.munitions[id.index()])
    }

    #[inline]
    pub fn check_munition(&self, id: Option<MunitionId>) -> Result<()> {
        id.map_or(Ok(()), |id| check_index("the munition's id", id.0.into(), self.munitions.len()))
    }

    #[inline]
    pub fn check_weapon(&self, id: Option<WeaponId>) -> Result<()> {
        id.map_or(Ok(()), |id| check_index("the weapon's id", id.0.into(), self.weapons.len()))
    }

    pub fn add_munition(&mut self, munition: Munition, movers: &Movers) -> Result<MunitionId> {
        munition.check()?;
        let cluster = munition.cluster;
        munition
            .return_mover
            .into_iter()
            .chain(munition.chain_mover)
            .chain(cluster.map(|it| it.mover))
            .try_for_each(|mover| movers.check(mover))?;
        self.check_munition(cluster.and_then(|it| it.munition))?;
        let fragments = cluster.map_or(0, |it| {
            usize::from(it.count) * (1 + it.munition.map_or(0, |id| self.offspring[id.index()]))
        });
        let offspring =
            (1 + fragments) * (1 + munition.chain.map_or(0, |it| usize::from(it.count))) - 1;
        check_count("the number of missiles that come of one", offspring, 0, FRAGMENTS)?;
        let id = self.digest_new("munitions", self.munitions.len(), &munition)?;
        let retargets = matches!(munition.when_lost, WhenLost::Retarget(_));
        self.searched |= BroadPhase::layers_hit_by(&munition, Team::NEUTRAL) & !BroadPhase::UNITS;
        if munition.hits_units != Teams::None
            || munition.splash.is_some()
            || munition.chain.is_some()
            || retargets
        {
            self.searched |= BroadPhase::UNITS;
        }
        self.seeks_missiles |= retargets;
        self.munitions.push(munition);
        self.offspring.push(offspring);
        self.has_offspring |= offspring > 0;
        Ok(MunitionId(id))
    }

    pub fn add_weapon(
        &mut self,
        weapon: Weapon,
        movers: &Movers,
        tick_rate: f32,
    ) -> Result<WeaponId> {
        weapon.check()?;
        self.check_munition(weapon.munition)?;
        weapon
            .movers
            .iter()
            .flat_map(|list| &list.movers)
            .try_for_each(|&mover| movers.check(mover))?;
        let id = self.digest_new("weapons", self.weapons.len(), &weapon)?;
        self.seeks_missiles |= weapon.point_defence;
        let ticks = |seconds| ticks_in(seconds, tick_rate);
        let [period, gap, wind_up, beam] =
            [weapon.period, weapon.salvo_gap, weapon.wind_up, weapon.beam].map(ticks);
        let reload = weapon.ammunition.and_then(|it| it.reload).map(ticks);
        self.timings.push(Timing { period, gap, wind_up, beam, reload });
        self.weapons.push(weapon);
        Ok(WeaponId(id))
    }

    /// Hashes the definition that is to have this index, if there is room for it.
    fn digest_new(
        &mut self,
        what: &'static str,
        index: usize,
        definition: &impl Serialize,
    ) -> Result<u16> {
        if index == ARMS {
            return Err(Error::Full { what, limit: ARMS });
        }
        let mut digest = Digest::new(b"defined ");
        // With the names of its fields, since those that are left out would be ambiguous.
        digest.add_bytes(&encode(&(what, index, definition))?);
        self.checksum = self.checksum.wrapping_add(digest.finish());
        Ok(index as u16)
    }
}
