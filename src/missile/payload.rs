//! What only some missiles have to remember: their part in combat, and their units' tags.

use crate::lanes::V3;
use crate::model::{Launch, MissileId, Munition, MunitionId, Team, UnitId, WhenLost};
use crate::store::Digest;

/// It stays in the missile's slot. A missile for which it would be [`Payload::NONE`] has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Payload {
    pub launcher_tag: u64,
    pub target_tag: u64,
    pub cargo: Option<UnitId>,
    pub damage: f32,
    pub munition: Option<MunitionId>,
    /// How many units it has passed through.
    pub piercings: u16,
    pub team: Team,
    pub is_returning: bool,
}

impl Payload {
    pub const NONE: Self = Self {
        launcher_tag: 0,
        target_tag: 0,
        cargo: None,
        damage: 0.0,
        munition: None,
        piercings: 0,
        team: Team::NEUTRAL,
        is_returning: false,
    };

    /// `launcher` is the tag and the team of the launch's, if that exists.
    #[inline(always)]
    pub fn new(launch: &Launch, launcher: Option<(u64, Team)>, target_tag: u64) -> Self {
        let (launcher_tag, team) = launcher.unwrap_or((0, Team::NEUTRAL));
        Self {
            launcher_tag,
            target_tag,
            cargo: launch.cargo,
            damage: launch.damage,
            munition: launch.munition,
            team: if launch.team.is_some() { Team::new(launch.team) } else { team },
            ..Self::NONE
        }
    }

    /// That of the way back, on which a missile is harmless.
    pub(super) fn for_return(&self) -> Self {
        let (munition, target_tag) = (None, self.launcher_tag);
        Self { munition, target_tag, damage: 0.0, piercings: 0, is_returning: true, ..*self }
    }

    #[inline(always)]
    pub fn munition<'a>(&self, munitions: &'a [Munition]) -> Option<&'a Munition> {
        self.munition.map(|id| &munitions[usize::from(id.0)])
    }

    pub(super) fn when_lost(&self, munitions: &[Munition]) -> WhenLost {
        let otherwise = if self.is_returning { WhenLost::Expire } else { WhenLost::FlyOn };
        self.munition(munitions).map_or(otherwise, |munition| munition.when_lost)
    }

    #[inline]
    pub(super) fn digest(&self, digest: &mut Digest) {
        let munition = self.munition.map_or(0, |id| u64::from(id.0) + 1);
        let flags = (self.team.index() as u64) << 1 | u64::from(self.is_returning);
        digest.add_words(&[
            self.launcher_tag,
            self.target_tag,
            self.cargo.map_or(0, UnitId::to_bits),
            u64::from(self.damage.to_bits()) << 32 | munition,
            u64::from(self.piercings) << 32 | flags,
        ]);
    }
}

/// A missile going off, or passing through a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub missile: MissileId,
    pub tag: u64,
    pub launcher: Option<UnitId>,
    pub payload: Payload,
    /// The unit that it reached or hit.
    pub victim: Option<UnitId>,
    /// Whether any splash of its munition applies.
    pub bursts: bool,
    pub position: V3,
    pub fraction: f32,
}

/// A missile that has lost its target and wants another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orphan {
    pub missile: MissileId,
    pub position: V3,
    pub range: f32,
    pub team: Team,
    pub seeks_a_missile: bool,
}

/// Where a missile has taken a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Delivery {
    pub unit: UnitId,
    pub position: V3,
    pub is_last: bool,
}
