//! The fields of a mover that pick one of a few behaviours.

use serde::{Deserialize, Serialize};

/// What moves a missile during a phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Driver {
    /// Turns toward the target and flies along its nose.
    #[default]
    Guidance,
    /// Falls along an exact arc to where the target was.
    Ballistic,
    /// Runs along a fixed arc of a given height, at any speed.
    Parabola,
    /// Flies off in a set direction, whatever the target does.
    Throw,
}

impl Driver {
    /// `guidance`, `ballistic`, `parabola` or `throw`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Guidance => "guidance",
            Self::Ballistic => "ballistic",
            Self::Parabola => "parabola",
            Self::Throw => "throw",
        }
    }
}

/// How a guided missile turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TurnType {
    /// Rolls to bring the quicker of yaw and pitch to bear, and may stay inverted.
    #[default]
    Default,
    /// As `Default`, and rolls upright when it is not turning.
    RevertToUp,
    /// Takes the shortest rotation, at the greater of the yaw and pitch rates.
    Optimal,
}

/// How the next phase's share grows during a blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blend {
    /// Evenly.
    #[default]
    Linear,
    /// Fast, then tapering.
    Logarithmic,
    /// Slowly, then fast.
    Exponential,
}

/// How the distance to the target is measured for arrival.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arrival {
    /// In the plane for a point, and in space for a unit.
    #[default]
    Adaptive,
    /// In the plane, at any height.
    Flat,
    /// In space.
    Spatial,
    /// The missile cannot arrive during this phase.
    Never,
}

/// Where a thrown missile's nose points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ThrowFacing {
    /// Along the throw in a first phase, and as it was in a later one.
    #[default]
    None,
    /// The way that the launcher faced.
    LauncherForward,
    /// At the target.
    LookAtTarget,
    /// At the target, but level.
    #[serde(rename = "look_at_target_2d")]
    LookAtTarget2d,
    /// Along its course, as gravity bends it.
    ThrowForward,
    /// Along [`Phase::throw_forward`](super::Phase::throw_forward).
    Vectored,
}

/// How the drawn missile meets its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tracking {
    /// Keeps its course and facing through the last tick, so that it never hooks.
    #[default]
    Hookless,
    /// Keeps its launch facing for the whole flight.
    Linear,
    /// Keeps its facing through the last tick, but ends on the impact point.
    Actual,
}

/// Which way the drawn missile faces as it is launched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LaunchRotation {
    /// As the simulated one does.
    #[default]
    None,
    /// At the impact point.
    LaunchToTarget,
    /// At the impact point, but level.
    #[serde(rename = "launch_to_target_2d")]
    LaunchToTarget2d,
    /// As the launch's [`Attachments`](crate::Attachments) say.
    Supplied,
}

/// Which way the drawn missile faces in flight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlightRotation {
    /// As the simulated one does.
    #[default]
    None,
    /// So that it arrives facing opposite to the impact point.
    Docking,
    /// At the impact point.
    LookAtTarget,
    /// At the impact point, but level.
    #[serde(rename = "look_at_target_2d")]
    LookAtTarget2d,
    /// With no pitch and no roll.
    Upright,
    /// With no roll.
    ZeroRoll,
}

/// The side of a wave's first hump, or the sense in which an orbit or a revolver turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Polarity {
    /// Along the axis, or clockwise looking along it.
    #[default]
    Positive,
    /// The other way.
    Negative,
    /// Either, by chance.
    Random,
    /// Positive on the launcher's even attacks.
    AlternateAttacks,
    /// Positive for the even missiles of one attack.
    AlternateMissiles,
}
