//! A world's munitions and weapons. They are only ever added to.

use serde::Serialize;

use crate::model::limits::{ARMS, check_index};
use crate::model::{
    Error, Movers, Munition, MunitionId, Result, Team, Teams, Weapon, WeaponId, WhenLost,
};
use crate::space::BroadPhase;
use crate::store::{Digest, encode, state};

state! {
    #[derive(Debug, Default)]
    pub(crate) struct CombatDefinitions {
        munitions: Vec<Munition> => derived,
        weapons: Vec<Weapon> => derived,
        /// A sum of those definitions' digests, so that hashing a world need not visit them.
        checksum: u64,
        /// The layers of the broad phase that any munition searches.
        pub searched: u32 => derived,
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
    pub fn check_munition(&self, id: Option<MunitionId>) -> Result<()> {
        id.map_or(Ok(()), |id| check_index("the munition's id", id.0.into(), self.munitions.len()))
    }

    #[inline]
    pub fn check_weapon(&self, id: Option<WeaponId>) -> Result<()> {
        id.map_or(Ok(()), |id| check_index("the weapon's id", id.0.into(), self.weapons.len()))
    }

    pub fn add_munition(&mut self, munition: Munition, movers: &Movers) -> Result<MunitionId> {
        munition.check()?;
        munition.return_mover.into_iter().try_for_each(|mover| movers.check(mover))?;
        let id = self.digest_new("munitions", self.munitions.len(), &munition)?;
        let retargets = matches!(munition.when_lost, WhenLost::Retarget(_));
        self.searched |= BroadPhase::layers_hit_by(&munition, Team::NEUTRAL) & !BroadPhase::UNITS;
        if munition.hits_units != Teams::None || munition.splash.is_some() || retargets {
            self.searched |= BroadPhase::UNITS;
        }
        self.seeks_missiles |= retargets;
        self.munitions.push(munition);
        Ok(MunitionId(id))
    }

    pub fn add_weapon(&mut self, weapon: Weapon, movers: &Movers) -> Result<WeaponId> {
        weapon.check()?;
        self.check_munition(weapon.munition)?;
        weapon
            .movers
            .iter()
            .flat_map(|list| &list.movers)
            .try_for_each(|&mover| movers.check(mover))?;
        let id = self.digest_new("weapons", self.weapons.len(), &weapon)?;
        self.seeks_missiles |= weapon.point_defence;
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
