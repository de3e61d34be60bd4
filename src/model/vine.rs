//! The definition of a vine, and what it reports as it grows.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{COORDINATE, CORNERS, MAGNITUDE, check_direction, check_number, check_vector};
use super::{Error, Result, VineId};

/// The most traces in a fan.
pub(crate) const FAN_TRACES: u32 = 64;

/// A line of points that creeps over the terrain and solids.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Vine {
    /// Where the trace that finds its first surface starts, in cells.
    pub start: Vec3,
    /// The way that trace goes, at any length. The vine grows on along the surface; if it meets
    /// that head on, it grows upward, or on the level toward +X.
    pub direction: Vec3,
    /// How far that trace goes, in cells.
    pub reach: f32,
    /// Picks its turns.
    pub seed: u64,
    /// How far it reaches for each further point, in cells. Points crowd at edges and on curves.
    pub step: f32,
    /// How far its points are from the surface, in cells, from 0.01 up to the step.
    pub offset: f32,
    /// The number of points at which it is complete, from 1 to 4,096.
    pub max_points: u32,
    /// The whole width of its fan of traces, from 0 to 180 degrees. A wider one wanders more.
    pub fan: f32,
    /// The number of traces in the fan, from 1 to 64.
    pub fan_traces: u32,
    /// The points that it grows in a second.
    pub rate: f32,
    /// A number of the host's choosing.
    pub tag: u64,
}

impl Vine {
    /// A vine that takes root on the first surface in a direction from a point, in cells.
    pub fn new(start: Vec3, direction: Vec3) -> Self {
        Self {
            start,
            direction,
            reach: 64.0,
            seed: 0,
            step: 0.5,
            offset: 0.1,
            max_points: 64,
            fan: 60.0,
            fan_traces: 13,
            rate: 8.0,
            tag: 0,
        }
    }

    /// Sets how far it looks for its first surface, in cells. The default is 64.
    pub fn reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// Picks other turns. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how far it reaches for each point, in cells. The default is 0.5.
    pub fn step(self, step: f32) -> Self {
        Self { step, ..self }
    }

    /// Sets its distance from the surface, in cells. The default is 0.1.
    pub fn offset(self, offset: f32) -> Self {
        Self { offset, ..self }
    }

    /// Sets the number of points at which it is complete. The default is 64.
    pub fn max_points(self, max_points: u32) -> Self {
        Self { max_points, ..self }
    }

    /// Sets the fan's width in degrees, and its number of traces. The defaults are 60 and 13.
    pub fn fan(self, degrees: f32, traces: u32) -> Self {
        Self { fan: degrees, fan_traces: traces, ..self }
    }

    /// Sets the points that it grows in a second. The default is 8.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// Sets the host's tag.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_vector("a vine's start", self.start, COORDINATE)?;
        check_direction("a vine's direction", self.direction)?;
        check_number("a vine's reach", self.reach, 0.0, 2.0 * COORDINATE)?;
        check_number("a vine's step", self.step, 0.01, 1024.0)?;
        check_number("a vine's offset", self.offset, 0.01, self.step)?;
        check_count("a vine's most points", self.max_points, CORNERS as u32)?;
        check_number("a vine's fan", self.fan, 0.0, 180.0)?;
        check_count("the number of traces in a vine's fan", self.fan_traces, FAN_TRACES)?;
        check_number("a vine's rate", self.rate, 0.001, MAGNITUDE)
    }
}

fn check_count(what: &'static str, count: u32, most: u32) -> Result<()> {
    if (1..=most).contains(&count) {
        return Ok(());
    }
    Err(Error::invalid(what, count, format_args!("1 to {most}")))
}

/// Why a vine stopped growing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VineStop {
    /// It has its most points.
    Complete,
    /// None of its traces struck anything.
    NothingInReach,
    /// It found a surface, but no room to grow on it.
    Wedged,
    /// Its next point would be over 65,536 cells from the origin along an axis.
    OutOfWorld,
}

/// Something that happened to a vine in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VineEvent {
    /// What happened.
    pub kind: VineEventKind,
    /// The vine.
    pub vine: VineId,
    /// Its tag.
    pub tag: u64,
}

/// The kinds of [`VineEvent`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum VineEventKind {
    /// It has a new point.
    #[non_exhaustive]
    Grew {
        /// The point's place in the vine, from 0.
        index: u32,
        /// The point, in cells.
        point: Vec3,
        /// The unit vector out of the surface that the point is over.
        normal: Vec3,
    },
    /// It will grow no more. This happens once to each vine that is not removed first.
    Stopped(VineStop),
}

impl VineEventKind {
    /// `grew`, `complete`, `nothing_in_reach`, `wedged` or `out_of_world`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Grew { .. } => "grew",
            Self::Stopped(VineStop::Complete) => "complete",
            Self::Stopped(VineStop::NothingInReach) => "nothing_in_reach",
            Self::Stopped(VineStop::Wedged) => "wedged",
            Self::Stopped(VineStop::OutOfWorld) => "out_of_world",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_is_checked() {
        let vine = Vine::new(Vec3::ZERO, Vec3::X);
        assert_eq!(vine.check(), Ok(()));
        for bad in [
            Vine::new(Vec3::NAN, Vec3::X),
            Vine::new(Vec3::ZERO, Vec3::ZERO),
            vine.reach(-1.0),
            vine.step(f32::NAN),
            vine.offset(0.6),
            vine.max_points(0),
            vine.fan(181.0, 3),
            vine.fan(60.0, 65),
            vine.rate(0.0),
        ] {
            assert!(bad.check().is_err(), "{bad:?}");
        }
    }
}
