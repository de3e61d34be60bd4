//! What a pawn is trying to do.

use bytemuck::{Pod, Zeroable};

use super::rows::Rows;
use crate::lanes::{Lanes, V2};
use crate::store::{Digest, Hashed, Workers};

/// A pawn's steering, and where it faces. It is all that a controller writes to directly.
///
/// Two fields are tagged by their sign, which only this file and its twin in lanes, `IntentLanes`,
/// interpret. Tags of their own would make a third row: 48 bytes that straddle cache lines, and a
/// third transpose each way for every pawn in every tick.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Intent {
    /// A goal, or a direction that may be zero.
    pub aim: [f32; 2],
    /// In cells a second.
    pub speed: f32,
    /// How near to a goal is near enough, or else `HEADING` or `ARRIVED`.
    pub(in crate::unit) within: f32,
    /// In turns, now and before the latest tick.
    pub yaw: f32,
    pub yaw_before: f32,
    /// If positive, an altitude to fly at. If negative, the speed of a jump that is still to start.
    pub(in crate::unit) lift: f32,
    /// How much further from its goal it will settle for, since others have held it back.
    pub(in crate::unit) concession: f32,
}

impl Intent {
    const HEADING: f32 = -1.0;
    pub(in crate::unit) const ARRIVED: f32 = -2.0;

    pub fn standing(yaw: f32) -> Self {
        Self { within: Self::HEADING, yaw, yaw_before: yaw, ..Self::zeroed() }
    }

    #[inline(always)]
    pub fn aim(&self) -> V2 {
        V2::new(self.aim[0], self.aim[1])
    }

    /// Whether its aim is a point, and not a direction.
    #[inline(always)]
    pub fn has_goal(&self) -> bool {
        self.within >= 0.0
    }

    #[inline(always)]
    pub fn has_arrived(&self) -> bool {
        self.within == Self::ARRIVED
    }

    /// Aims at a point to stop `within` a distance of, or with `None` in a direction. Gives whether
    /// that is a change.
    #[inline(always)]
    pub fn steer(&mut self, aim: V2, speed: f32, within: Option<f32>) -> bool {
        let (aim, within) = ([aim.x, aim.y], within.unwrap_or(Self::HEADING));
        let is_change = (self.aim, self.speed, self.within) != (aim, speed, within);
        if is_change {
            let concession = if self.aim == aim { self.concession } else { 0.0 };
            *self = Self { aim, speed, within, concession, ..*self };
        }
        is_change
    }

    #[inline(always)]
    pub fn flies(&self) -> bool {
        self.lift > 0.0
    }

    /// Gives whether that is a change. At 0 it stops flying.
    pub fn fly(&mut self, altitude: f32) -> bool {
        let is_change = altitude != self.lift.at_least(0.0);
        self.lift = if is_change { altitude } else { self.lift };
        is_change
    }

    /// It must not be flying.
    pub fn jump(&mut self, speed: f32) {
        self.lift = -speed;
    }
}

impl Rows for Intent {}

impl Hashed for Intent {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add_words(self);
    }
}
