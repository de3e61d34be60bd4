//! Which tier each pawn is in, and in which tick of that tier's period it decides.
//!
//! Each such tick is a *turn*. A shard lists its pawns by turn, so finding those that are due takes
//! one list from each tier. A pawn's distance is looked at when it is due. A tier with a cap also
//! has one more of its turns looked at in each tick, picked at random.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lanes::{Lanes, V2};
use crate::model::limits::{PERIOD, TIERS};
use crate::model::{Feature, Gait, Lod};
use crate::store::state;

state! {
    copy
    /// What the world keeps of a pawn, beside its controller's state.
    #[derive(Debug, Default, Serialize, Deserialize)]
    pub(crate) struct PawnRow {
        pub kind: u8,
        pub tier: u8,
        pub gait: Gait => serialised,
        /// Whether it passes up its turns until it is woken.
        pub is_dormant: bool,
        pub turn: u16,
        /// Whether it has been sent on a journey, and whether it is going straight to the end of that.
        pub has_journey: bool,
        pub is_on_last_leg: bool,
        #[serde(default)]
        pub holds: bool,
        /// Whether it would be walking, but that its gait has no speed.
        #[serde(default)]
        pub is_rooted: bool,
        /// The low bits of the ticks of its latest decision and of its alarm.
        pub decided: u32,
        pub alarm: Option<u32>,
    }
}

#[derive(Clone, Debug)]
pub(super) struct TierPlan {
    /// The squares of the distances within which a pawn moves in, and beyond which it moves out.
    enter: f32,
    leave: f32,
    turns: Range<usize>,
    pub cap: Option<usize>,
    pub has_separation: bool,
    pub has_packets: bool,
    pub has_animation: bool,
}

impl TierPlan {
    #[inline]
    pub fn turn_at(&self, tick: u64) -> usize {
        self.turns.start + (tick % self.turns.len() as u64) as usize
    }
}

/// A checked [`Lod`].
#[derive(Debug)]
pub(crate) struct Tiers(pub(super) Vec<TierPlan>);

impl Tiers {
    pub fn new(lod: &Lod, tick_rate: f32) -> Self {
        let (mut period, mut first_turn) = (((tick_rate / 16.0).round() as u32).max(1), 0);
        let plans = lod.tiers.iter().enumerate().map(|(index, tier)| {
            let own = tier.period.unwrap_or(period) as usize;
            (period, first_turn) = ((2 * own as u32).min(PERIOD), first_turn + own);
            let end = lod.tiers.get(index + 1).map_or(f32::INFINITY, |next| next.distance);
            let far_end = end * (1.0 + lod.hysteresis);
            TierPlan {
                enter: end * end,
                leave: far_end * far_end,
                turns: first_turn - own..first_turn,
                cap: tier.cap.map(|cap| cap as usize),
                has_separation: !tier.drops.contains(&Feature::Separation),
                has_packets: !tier.drops.contains(&Feature::Packets),
                has_animation: !tier.drops.contains(&Feature::Animation),
            }
        });
        Self(plans.collect())
    }

    pub fn turns(&self) -> usize {
        self.0.last().map_or(0, |tier| tier.turns.end)
    }

    pub fn has_turn(&self, tier: u8, turn: u16) -> bool {
        self.0.get(usize::from(tier)).is_some_and(|tier| tier.turns.contains(&turn.into()))
    }

    /// The tier for a pawn at this squared distance, that is in tier `current` if in any.
    #[inline]
    pub fn for_distance(&self, squared: f32, current: Option<u8>) -> u8 {
        let is_past = |(index, tier): (u8, &TierPlan)| {
            squared
                >= if current.is_some_and(|current| index >= current) {
                    tier.leave
                } else {
                    tier.enter
                }
        };
        (0..).zip(&self.0).map(|tier| u8::from(is_past(tier))).sum()
    }

    #[inline]
    pub fn is_capped(&self, tier: u8) -> bool {
        self.0[usize::from(tier)].cap.is_some()
    }
}

/// The squared distance to the nearest observer, or 0 if there is none.
#[inline]
pub(super) fn squared_distance(point: V2, observers: &[V2]) -> f32 {
    let distances = observers.iter().map(|&observer| (point - observer).length_squared());
    distances.reduce(f32::at_most).unwrap_or(0.0)
}

/// A pawn that belongs in another tier, or that must compete to stay in a capped one.
#[derive(Clone, Copy, Debug)]
pub(super) struct TierRequest {
    pub slot: u32,
    pub current: u8,
    pub wanted: u8,
    pub squared_distance: f32,
}

state! {
    /// How many pawns have each turn, over all shards. The pawns' rows decide it.
    #[derive(Debug, Default)]
    pub(super) struct TurnCounts {
        by_turn: Vec<u32> => derived,
        pub by_tier: [usize; TIERS] => derived,
    }
}

impl TurnCounts {
    /// Books the tier's emptiest turn.
    pub fn book(&mut self, tiers: &Tiers, tier: u8) -> u16 {
        self.by_turn.resize(tiers.turns(), 0);
        let turns = tiers.0[usize::from(tier)].turns.clone();
        let turn = turns.min_by_key(|&turn| self.by_turn[turn]).unwrap_or(0);
        self.by_turn[turn] += 1;
        self.by_tier[usize::from(tier)] += 1;
        turn as u16
    }

    /// Books the turn that a pawn has already.
    pub fn count(&mut self, tiers: &Tiers, row: &PawnRow) {
        self.by_turn.resize(tiers.turns(), 0);
        self.by_turn[usize::from(row.turn)] += 1;
        self.by_tier[usize::from(row.tier)] += 1;
    }

    pub fn total(&self) -> usize {
        self.by_tier.iter().sum()
    }

    pub fn cancel(&mut self, row: &PawnRow) {
        self.by_turn[usize::from(row.turn)] -= 1;
        self.by_tier[usize::from(row.tier)] -= 1;
    }

    pub fn due(&self, tiers: &Tiers, tick: u64) -> usize {
        tiers.0.iter().filter_map(|tier| self.by_turn.get(tier.turn_at(tick))).sum::<u32>() as usize
    }

    /// How many pawns should give up a turn, now that others of its tier have left theirs.
    pub fn surplus(&self, tiers: &Tiers, tier: usize, turn: usize) -> usize {
        let even = self.by_tier[tier].div_ceil(tiers.0[tier].turns.len());
        let surplus = (self.by_turn[turn] as usize).saturating_sub(even);
        // Newcomers fill small gaps soon enough.
        if surplus > even / 16 { surplus } else { 0 }
    }

    /// The first tier from `wanted` on that has room.
    pub fn first_with_space(&self, tiers: &Tiers, wanted: u8) -> u8 {
        let is_full =
            |tier: &usize| tiers.0[*tier].cap.is_some_and(|cap| self.by_tier[*tier] >= cap);
        wanted + (usize::from(wanted)..).take_while(is_full).count() as u8
    }

    /// Sends the furthest of those that ask for a full tier on to the next.
    pub fn enforce_caps(&self, tiers: &Tiers, tier_requests: &mut [TierRequest]) {
        for (tier, plan) in (0..).zip(&tiers.0) {
            let Some(cap) = plan.cap else { continue };
            let up_for_review = tier_requests.iter().filter(|one| one.current == tier).count();
            let room = cap.saturating_sub(self.by_tier[usize::from(tier)] - up_for_review);
            let wanting = tier_requests.iter().filter(|one| one.wanted == tier).count();
            if wanting > room {
                // Hysteresis favours those that are in it here too.
                let favour = |one: &TierRequest| {
                    if one.current == tier { plan.enter / plan.leave } else { 1.0 }
                };
                let claim = |one: &TierRequest| {
                    (one.wanted != tier, (one.squared_distance * favour(one)).to_bits(), one.slot)
                };
                tier_requests.sort_unstable_by_key(claim);
                tier_requests[room..wanting].iter_mut().for_each(|one| one.wanted += 1);
            }
        }
        tier_requests.sort_unstable_by_key(|one| one.slot);
    }
}
