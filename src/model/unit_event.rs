//! What a tick reports about units.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, MAGNITUDE, check_number, check_vector};
use super::{EventMask, Footing, Gait, PlatformId, Result, UnitId};

/// Something that happened to a unit in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitEvent {
    /// What happened.
    pub kind: UnitEventKind,
    /// The unit.
    pub unit: UnitId,
    /// Its tag.
    pub tag: u64,
    /// Where it was, in cells.
    pub position: Vec3,
}

/// The kinds of [`UnitEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UnitEventKind {
    /// It reached the point of its order, or the one of its script's [nodes](crate::Script::nodes),
    /// that has this index.
    Waypoint(u32),
    /// It came to the end of its route, or caught up with the unit that it was after.
    Arrived,
    /// The unit that its order named is gone, or one that it was to attack is lost from sight.
    LostTarget,
    /// It cannot get to where it was sent, and has gone as near as it can.
    Unreachable,
    /// Its script came to its end.
    ScriptEnded,
    /// Its script is in a loop that never waits, which was cut at this line until its next decision.
    ScriptLooped(u32),
    /// It used what is near it.
    Used,
    /// A command that its controller issued was refused, as an unknown order is, or it has no weapon for what it was to attack.
    Refused,
    /// It lost the last of its health, and has been removed.
    Died,
    /// A number that its controller chose to report.
    Custom(u32),
    /// It jumped, fell, landed, or went onto or off ice, water or a steep slope.
    Footing {
        /// What held it up before.
        from: Footing,
        /// What holds it up now.
        to: Footing,
    },
    /// This platform pinned it against a wall, the ground or another platform. It is reported once,
    /// until the body has been free for a tick.
    Crushed(PlatformId),
    /// It fired a shot, or began a beam.
    Fired {
        /// The weapon's place among its own, from 0.
        weapon: u8,
        /// What it fired at, unless that is a missile.
        target: Option<UnitId>,
    },
}

impl UnitEventKind {
    /// `waypoint`, `arrived`, `lost_target`, `unreachable`, `script_ended`, `script_looped`, `used`,
    /// `refused`, `died`, `custom`, `footing`, `crushed` or `fired`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waypoint(_) => "waypoint",
            Self::Arrived => "arrived",
            Self::LostTarget => "lost_target",
            Self::Unreachable => "unreachable",
            Self::ScriptEnded => "script_ended",
            Self::ScriptLooped(_) => "script_looped",
            Self::Used => "used",
            Self::Refused => "refused",
            Self::Died => "died",
            Self::Custom(_) => "custom",
            Self::Footing { .. } => "footing",
            Self::Crushed(_) => "crushed",
            Self::Fired { .. } => "fired",
        }
    }

    /// A waypoint's index, a loop's line in its script, a custom event's number, or the place of a weapon that fired.
    pub fn number(self) -> Option<u32> {
        match self {
            Self::Waypoint(number) | Self::ScriptLooped(number) | Self::Custom(number) => {
                Some(number)
            }
            Self::Fired { weapon, .. } => Some(weapon.into()),
            _ => None,
        }
    }

    /// The platform that crushed it, if one did.
    pub(crate) fn platform(self) -> Option<PlatformId> {
        if let Self::Crushed(platform) = self { Some(platform) } else { None }
    }

    /// The unit that it fired at, if it did.
    pub(crate) fn target(self) -> Option<UnitId> {
        if let Self::Fired { target, .. } = self { target } else { None }
    }

    /// The footing before and after, if that is what changed.
    pub(crate) fn footings(self) -> Option<[Footing; 2]> {
        if let Self::Footing { from, to } = self { Some([from, to]) } else { None }
    }

    pub(crate) fn mask(self) -> EventMask {
        match self {
            Self::Footing { .. } => EventMask::FOOTING,
            Self::Died => EventMask::COMBAT,
            Self::Fired { .. } => EventMask::SHOTS,
            _ => EventMask::PAWNS,
        }
    }
}

/// How a pawn is moving, for a pawn in another world to follow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Packet {
    /// The sender, in its own world.
    pub unit: UnitId,
    /// The sender's tag.
    pub tag: u64,
    /// The ticks that were complete in the sender's world. A later packet has a greater one.
    pub tick: u64,
    /// Where it was, in cells.
    pub position: Vec3,
    /// How it was moving, in cells a second.
    pub velocity: Vec3,
    /// Where it faced, in degrees counter-clockwise from +X.
    pub facing: f32,
    /// Its gait.
    pub gait: Gait,
    /// What held it up.
    pub footing: Footing,
}

impl Packet {
    /// A packet of the host's own making, for a pawn that stands on the ground and faces +X.
    pub fn new(unit: UnitId, tick: u64, position: Vec3) -> Self {
        let (gait, footing) = Default::default();
        Self { unit, tag: 0, tick, position, velocity: Vec3::ZERO, facing: 0.0, gait, footing }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a packet's position", self.position, COORDINATE)?;
        check_vector("a packet's velocity", self.velocity, MAGNITUDE)?;
        check_number("a packet's facing", self.facing, -MAGNITUDE, MAGNITUDE)
    }
}
