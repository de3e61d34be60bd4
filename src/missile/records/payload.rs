//! The cold record that only some missiles have: their part in combat, and their units' tags.

use crate::model::{Alliances, Launch, Munition, MunitionId, Team, UnitId, WeaponId, WhenLost};
use crate::store::state;

state! {
    copy
    /// It stays in the missile's slot. A missile for which it would be [`Payload::NONE`] has none.
    #[derive(Debug, PartialEq)]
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
        /// As in a [`Shot`](crate::model::Shot).
        pub weapon: Option<WeaponId>,
        pub booked: f32,
        pub falls: bool,
        /// How many times it has come off the ground, and whether a barrier has turned it back.
        pub bounces: u8,
        pub is_reflected: bool,
    }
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
        weapon: None,
        booked: 0.0,
        falls: false,
        bounces: 0,
        is_reflected: false,
    };

    /// `launcher` is the tag and the team of the launch's, if that exists. Gives `None` for [`Self::NONE`].
    #[inline(always)]
    pub fn new(
        launch: &Launch,
        launcher: Option<(u64, Team)>,
        target_tag: u64,
        alliances: &Alliances,
    ) -> Option<Self> {
        let is_plain = launcher.is_none()
            & launch.cargo.is_none()
            & launch.munition.is_none()
            & launch.team.is_none();
        if is_plain & (target_tag == 0) & (launch.damage == 0.0) {
            return None;
        }
        let (launcher_tag, team) = launcher.unwrap_or((0, Team::NEUTRAL));
        let payload = Self {
            launcher_tag,
            target_tag,
            cargo: launch.cargo,
            damage: launch.damage,
            munition: launch.munition,
            team: if launch.team.is_some() { alliances.team(launch.team) } else { team },
            weapon: launch.shot.weapon,
            booked: launch.shot.booked,
            falls: launch.shot.falls,
            ..Self::NONE
        };
        (payload != Self::NONE).then_some(payload)
    }

    /// The payload for the return flight, on which a missile is harmless.
    pub fn for_return(&self) -> Self {
        let (munition, target_tag) = (None, self.launcher_tag);
        Self {
            munition,
            target_tag,
            damage: 0.0,
            piercings: 0,
            is_returning: true,
            falls: false,
            ..*self
        }
    }

    #[inline(always)]
    pub fn munition<'a>(&self, munitions: &'a [Munition]) -> Option<&'a Munition> {
        self.munition.map(|id| &munitions[usize::from(id.0)])
    }

    pub fn when_lost(&self, munitions: &[Munition]) -> WhenLost {
        let otherwise = if self.is_returning { WhenLost::Expire } else { WhenLost::FlyOn };
        self.munition(munitions).map_or(otherwise, |munition| munition.when_lost)
    }

    /// A weapon's bonus may be all of its damage.
    #[inline]
    pub fn may_harm(&self) -> bool {
        self.damage > 0.0 || (self.weapon.is_some() && !self.is_returning)
    }

    /// The ground always stops one that falls.
    #[inline]
    pub fn hits_terrain(&self, munition: Option<&Munition>) -> bool {
        self.falls || munition.is_some_and(|munition| munition.hits_terrain)
    }
}
