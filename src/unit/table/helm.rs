//! What lies between a pawn's intent and its motion, and how it treats the bodies that it meets.

use serde::{Deserialize, Serialize};

use crate::lanes::V2;
use crate::store::{Digest, Hashed, Workers, state};

/// A body is not shoved by one that has this share of its mass, or less.
pub(crate) const HEAVY: f32 = 10.0;

state! {
    copy
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[repr(C)]
    pub(crate) struct Helm {
        /// The velocity that avoids others: its shares of the intended one, ahead and to the left.
        pub swerve: V2,
        /// What it drove at in the latest tick, in cells a second, if it cannot change that at once.
        pub(in crate::unit) velocity: V2,
        /// How far past its aim it need not have stopped by, in cells.
        pub beyond: f32,
        /// Whether it is on a route over the ground, and so keeps back from drops.
        pub is_guided: bool,
        /// Whether it is stuck, and so turns on the spot though it has wheels.
        pub pivots: bool,
    }
}

impl Helm {
    pub const STRAIGHT: V2 = V2::new(1.0, 0.0);

    /// With nothing to steer it but its intent.
    pub fn released(self) -> Self {
        Self { velocity: self.velocity, ..Self::default() }
    }

    #[inline(always)]
    pub(in crate::unit) fn first(&self) -> [f32; 4] {
        [self.swerve.x, self.swerve.y, self.velocity.x, self.velocity.y]
    }
}

impl Default for Helm {
    fn default() -> Self {
        let velocity = V2::zero();
        Self { swerve: Self::STRAIGHT, velocity, beyond: 0.0, is_guided: false, pivots: false }
    }
}

/// How a body treats those that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Conduct {
    /// A pawn that is standing steps aside for its allies.
    #[default]
    Plain,
    /// It is on its way somewhere, even if it is waiting.
    Travels,
    /// It passes through its allies for a moment, to end a deadlock.
    Squeezes,
    /// Nobody shoves it.
    Holds,
}

impl Hashed for Conduct {
    #[inline(always)]
    fn digest(&self, digest: &mut Digest, _: &Workers) {
        digest.add(*self as u8);
    }
}
