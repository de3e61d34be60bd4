//! The arc-length table of a path.

use std::ops::Range;

use super::curve::Cubic;
use super::rumble::Rumble;
use crate::lanes::Frame;

/// A part of a path along which the position is one cubic and the rotation one blend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    /// The distances along the path between which it lies. They are doubles so that a slow
    /// platform far along a long path still gains its full step.
    pub start: f64,
    pub end: f64,
    /// The position, by distance from `start`.
    pub curve: Cubic,
    /// The listed points that are at `start`, and those at `end`.
    pub points: [Range<u16>; 2],
    pub rumble: Option<Rumble>,
    /// The heading of a level deck at `start`, and what it gains by `end`, in turns.
    pub yaw: f32,
    pub yaw_change: f32,
    /// The path's own rotation at `start`, and what its axes gain by `end`.
    pub frame: Frame,
    pub frame_change: Frame,
}

impl Piece {
    /// How much of the piece a distance is. One with no length gives 0.
    #[inline]
    pub fn share(&self, distance: f64) -> f32 {
        if self.end > self.start { (distance / (self.end - self.start)) as f32 } else { 0.0 }
    }

    /// The yaw at a distance along the path.
    #[inline]
    pub fn yaw_at(&self, distance: f64) -> f32 {
        self.yaw + self.yaw_change * self.share(distance - self.start)
    }

    /// The blend of the axes at a distance along the path, which is not yet orthonormal.
    #[inline]
    pub fn axes_at(&self, distance: f64) -> Frame {
        let (share, change) = (self.share(distance - self.start), self.frame_change);
        Frame {
            forward: self.frame.forward + change.forward * share,
            up: self.frame.up + change.up * share,
        }
    }
}
