//! What platforms tell a host.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::lanes::{DefaultFloatMode, Frame, V3};
use crate::model::PlatformId;

/// Where a platform is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlatformPose {
    /// The middle of its top face, in cells.
    pub position: Vec3,
    /// The unit vector along its length.
    pub forward: Vec3,
    /// The unit vector out of its deck.
    pub up: Vec3,
}

impl PlatformPose {
    pub(crate) fn new(position: V3, frame: Frame) -> Self {
        Self { position: position.into(), forward: frame.forward.into(), up: frame.up.into() }
    }

    /// The rotation of a box that has its length along +X and its deck toward +Z. Its last bits
    /// may differ between CPUs, so it is for drawing only.
    pub fn rotation(&self) -> Quat {
        DefaultFloatMode::run(|| {
            Quat::from_mat3(&Mat3::from_cols(self.forward, self.up.cross(self.forward), self.up))
        })
    }
}

/// A platform as the latest tick, and any commands since, left it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlatformStatus {
    /// The true middle of its top face, in cells.
    pub position: Vec3,
    /// How that moved over the latest tick, in cells a second.
    pub velocity: Vec3,
    /// How far it is along the path from the first point, in cells, switched or not.
    pub distance: f32,
    /// Whether it is bound for its end. A freezing platform is never active.
    pub active: bool,
    /// Whether it is frozen.
    pub frozen: bool,
    /// Whether it can be set off, which it cannot while it is held.
    pub available: bool,
    /// The tag of its definition.
    pub tag: u64,
}

/// Something that happened to a platform in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlatformEvent {
    /// What happened.
    pub kind: PlatformEventKind,
    /// The platform.
    pub platform: PlatformId,
    /// The tag of its definition.
    pub tag: u64,
    /// Its true position at the time, in cells.
    pub position: Vec3,
    /// When in the tick it happened, from 0 to 1.
    pub fraction: f32,
}

/// The kinds of [`PlatformEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlatformEventKind {
    /// A moving platform became active, and its delay began.
    Activated,
    /// A moving platform ceased to be active, and its delay began.
    Deactivated,
    /// It was frozen.
    Frozen,
    /// It ceased to be frozen.
    Released,
    /// It began to travel, having been still.
    Departed,
    /// It came to the point with this index, from either side. The points at the ends count.
    Crossed(u32),
    /// It came to its end, where it stops or turns back. A loop has no ends.
    ReachedEnd,
    /// It came back to its start, where it stops or turns back.
    ReachedStart,
}

impl PlatformEventKind {
    /// Whether it tells of a move, and not of a command.
    pub(crate) fn is_of_travel(self) -> bool {
        matches!(self, Self::Departed | Self::Crossed(_) | Self::ReachedEnd | Self::ReachedStart)
    }

    /// The variant's name in snake case, such as `reached_end`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Activated => "activated",
            Self::Deactivated => "deactivated",
            Self::Frozen => "frozen",
            Self::Released => "released",
            Self::Departed => "departed",
            Self::Crossed(_) => "crossed",
            Self::ReachedEnd => "reached_end",
            Self::ReachedStart => "reached_start",
        }
    }
}
