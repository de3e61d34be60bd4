//! The record of a missile that hits things, leads its target or can be intercepted.

use super::payload::Payload;
use crate::lanes::Lanes;
use crate::model::{Munition, WhenLost};
use crate::space::BroadPhase;
use crate::store::record;

record! {
    /// What the probing passes need of a missile's munition.
    struct Probe / ProbeColumns {
        radius: f32,
        /// The layers of the [`BroadPhase`] that it hits, and the bits below.
        flags: u32,
        /// The index of its team.
        team: u32,
    }
}

impl Probe {
    pub const HITS_TERRAIN: u32 = BroadPhase::PLATFORMS << 1;
    pub const LEADS: u32 = BroadPhase::PLATFORMS << 2;
    pub const INTERCEPTABLE: u32 = BroadPhase::PLATFORMS << 3;
    /// Guidance heads for [a point above](high_aim) its target's centre.
    pub const AIMS_HIGH: u32 = BroadPhase::PLATFORMS << 4;

    /// Whether a missile with this munition belongs in a pool that has the probing passes.
    #[inline]
    pub fn is_needed(munition: &Munition) -> bool {
        munition.hits_anything()
            || munition.leads
            || munition.interceptable
            || munition.when_lost != WhenLost::FlyOn
    }

    #[inline]
    pub fn new(payload: &Payload, munitions: &[Munition]) -> Self {
        let team = payload.team.index() as u32;
        let flags = Self::HITS_TERRAIN * u32::from(payload.falls);
        payload.munition(munitions).map_or(Self { team, flags, radius: 0.0 }, |munition| Self {
            radius: munition.radius,
            flags: flags
                | BroadPhase::layers_hit_by(munition, payload.team)
                | (Self::AIMS_HIGH * u32::from(munition.hits_terrain && payload.weapon.is_some()))
                | (Self::HITS_TERRAIN * u32::from(munition.hits_terrain))
                | (Self::LEADS * u32::from(munition.leads))
                | (Self::INTERCEPTABLE * u32::from(munition.interceptable)),
            team,
        })
    }
}

impl ProbeColumns {
    #[inline(always)]
    pub fn flags_of_any(&self) -> u32 {
        let mut all = 0;
        for flags in self.flags.0 {
            all |= flags;
        }
        all
    }
}

/// The furthest ahead that a target is led, in seconds.
pub(crate) const LONGEST_LEAD: f32 = 10.0;
/// The least radius with which the ground is swept, so that a missile that was lifted onto it hits.
pub(crate) const GRAZE: f32 = 1.0e-3;

/// How far above its target's centre a weapon aims a missile of some radius that the ground stops. A body's centre is at
/// its feet, so the ground would stop any that headed for it. `reach` is the distance at which it arrives.
#[inline(always)]
pub(crate) fn high_aim<L: Lanes>(reach: L, radius: L) -> L {
    (reach + radius).at_least(L::zero()) * 0.5
}
