//! What a tick reports.

use std::ops::BitOr;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MissileId, MoverId, PlatformId, UnitId};

/// Something that happened to a missile in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The missile.
    pub missile: MissileId,
    /// Its mover.
    pub mover: MoverId,
    /// Its newest phase, from 0.
    pub phase: u8,
    /// The unit that fired it, if the launch named one. It may have been removed since.
    pub launcher: Option<UnitId>,
    /// The unit that it was fired at, if any. It may have been removed since.
    pub target: Option<UnitId>,
    /// The platform that it was fired at, if any. It may have been removed since.
    pub target_platform: Option<PlatformId>,
    /// The tag of its launch.
    pub tag: u64,
    /// Its true position at the time, in cells.
    pub position: Vec3,
    /// When in the tick it happened, from 0 to 1.
    pub fraction: f32,
    /// The time since its launch, in seconds.
    pub seconds: f32,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// The missile began its first tick.
    Launched,
    /// A phase after the first began, or began to blend in.
    PhaseBegan,
    /// The flight is over. This happens to every missile exactly once.
    Ended(Outcome),
}

impl EventKind {
    /// `launched`, `phase`, or the name of the outcome.
    pub fn name(self) -> &'static str {
        match self {
            Self::Launched => "launched",
            Self::PhaseBegan => "phase",
            Self::Ended(outcome) => outcome.name(),
        }
    }
}

/// How a flight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// It came within reach of its target.
    Arrived,
    /// Its last arc ended, and the target was no longer there.
    Landed,
    /// It timed out, left the world's bounds, or flew for the longest time allowed.
    Expired,
}

impl Outcome {
    /// `arrived`, `landed` or `expired`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::Landed => "landed",
            Self::Expired => "expired",
        }
    }
}

/// Which kinds of event a world reports. Combine them with `|`. A mask never changes the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventMask(u32);

impl EventMask {
    /// No events.
    pub const NONE: Self = Self(0);
    /// [`EventKind::Launched`].
    pub const LAUNCHES: Self = Self(1);
    /// [`EventKind::PhaseBegan`].
    pub const PHASES: Self = Self(2);
    /// [`EventKind::Ended`]. It is on by default.
    pub const ENDINGS: Self = Self(4);
    /// The [`UnitEvent`](super::UnitEvent)s that controllers report. They are on by default.
    pub const PAWNS: Self = Self(8);
    /// [`UnitEventKind::Footing`](super::UnitEventKind::Footing).
    pub const FOOTING: Self = Self(16);
    /// Every [`StageEvent`](super::StageEvent). They are on by default.
    pub const STAGE: Self = Self(32);
    /// Every kind.
    pub const ALL: Self = Self(u32::MAX);

    /// Whether all of `kinds` are reported.
    #[inline]
    pub fn contains(self, kinds: Self) -> bool {
        self.0 & kinds.0 == kinds.0
    }
}

impl Default for EventMask {
    fn default() -> Self {
        Self::ENDINGS | Self::PAWNS | Self::STAGE
    }
}

impl BitOr for EventMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
