//! What a tick reports.

use std::ops::BitOr;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{MissileId, MoverId, Outcome, Struck, Target, UnitId};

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
    /// What it was fired at, or last given as a target. If that was gone by the time that the flight
    /// ended or turned back, that event has the point where it last was.
    pub target: Target,
    /// What it hit or pierced on its way, if that is the event.
    pub struck: Option<Struck>,
    /// The tag of its launch.
    pub tag: u64,
    /// Its launcher's tag at the launch, or 0.
    pub launcher_tag: u64,
    /// The tag of its target if that is a unit, or 0.
    pub target_tag: u64,
    /// Its true position at the time, in cells.
    pub position: Vec3,
    /// When in the tick it happened, from 0 to 1.
    pub fraction: f32,
    /// The time since its launch, or since it turned back, in seconds.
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
    /// It passed through a unit.
    Pierced,
    /// Its outward leg ended like this, and it set off back to its launcher, or a barrier sent it back at that.
    TurnedBack(Outcome),
    /// The flight is over. This happens to every missile exactly once.
    Ended(Outcome),
    /// It came off the ground.
    Bounced,
}

impl EventKind {
    /// `launched`, `phase`, `pierced`, `turned_back`, `bounced`, or the name of the outcome.
    pub fn name(self) -> &'static str {
        match self {
            Self::Launched => "launched",
            Self::PhaseBegan => "phase",
            Self::Pierced => "pierced",
            Self::TurnedBack(_) => "turned_back",
            Self::Bounced => "bounced",
            Self::Ended(outcome) => outcome.name(),
        }
    }

    /// How the flight ended, or how the outward leg did for a missile that turned back.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::TurnedBack(outcome) | Self::Ended(outcome) => Some(outcome),
            Self::Launched | Self::PhaseBegan | Self::Pierced | Self::Bounced => None,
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
    /// The [`UnitEvent`](super::UnitEvent)s that controllers report, and crushes. They are on by default.
    pub const PAWNS: Self = Self(8);
    /// [`UnitEventKind::Footing`](super::UnitEventKind::Footing).
    pub const FOOTING: Self = Self(16);
    /// Every [`StageEvent`](super::StageEvent). They are on by default.
    pub const STAGE: Self = Self(32);
    /// [`EventKind::Pierced`], [`EventKind::TurnedBack`], [`EventKind::Bounced`], [`Damage`](super::Damage) and deaths. They
    /// are on by default.
    pub const COMBAT: Self = Self(64);
    /// [`UnitEventKind::Fired`](super::UnitEventKind::Fired) and [`Strike`](super::Strike)s. They are on by default.
    pub const SHOTS: Self = Self(128);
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
        Self::ENDINGS | Self::PAWNS | Self::STAGE | Self::COMBAT | Self::SHOTS
    }
}

impl BitOr for EventMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
