//! Orientations, as a pair of axes. Steering needs the axes, so a quaternion would only add work.

use super::{Lanes, Mask, V3, cos, sin};

/// Two unit vectors at a right angle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame<L = f32> {
    pub forward: V3<L>,
    pub up: V3<L>,
}

impl Frame {
    /// The frame whose local axes are the world's.
    pub const LOCAL: Self = Self { forward: V3::new(0.0, -1.0, 0.0), up: V3::Z };

    /// Facing +X, upright.
    pub const EAST: Self = Self { forward: V3::X, up: V3::Z };
}

impl<L: Lanes> Frame<L> {
    #[inline(always)]
    pub fn left(self) -> V3<L> {
        self.up.cross(self.forward)
    }

    /// Takes a vector out of the local frame, which has -Y forward, +Z up and +X left.
    #[inline(always)]
    pub fn to_world(self, local: V3<L>) -> V3<L> {
        self.left() * local.x - self.forward * local.y + self.up * local.z
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, yes: Self, no: Self) -> Self {
        Self { forward: mask.select3(yes.forward, no.forward), up: mask.select3(yes.up, no.up) }
    }

    /// Turns to a unit vector by the shortest rotation.
    #[inline(always)]
    pub fn turned_to(self, forward: V3<L>) -> Self {
        let one_plus_cosine = self.forward.dot(forward) + 1.0;
        let mut up = self.up - (self.forward + forward) * (forward.dot(self.up) / one_plus_cosine);
        // Toward a full reversal that rotation's axis is lost in rounding, so turn about `up`.
        let reversing = one_plus_cosine.is_lt(L::splat(0.02));
        if reversing.any() {
            up = reversing.select3(self.up.across(forward).normalized(), up);
        }
        Self { forward, up }
    }

    /// Turns to a unit vector, ending with no roll. Straight up or down, where roll has no
    /// meaning, it takes the shortest rotation.
    #[inline(always)]
    pub fn turned_upright_to(self, forward: V3<L>) -> Self {
        let flat = forward.flat_length();
        let lean = -forward.z / flat;
        let upright = Self { forward, up: V3::new(forward.x * lean, forward.y * lean, flat) };
        let vertical = flat.is_lt(L::splat(1.0e-4));
        if vertical.any() {
            Self::select(vertical, self.turned_to(forward), upright)
        } else {
            upright
        }
    }

    /// Rolls by an angle in turns, which takes `up` toward the left.
    #[inline(always)]
    pub fn rolled(self, angle: L) -> Self {
        Self { up: (self.up * cos(angle) + self.left() * sin(angle)).normalized(), ..self }
    }

    /// The frame that is `share` of the way to another.
    #[inline(always)]
    pub fn mixed(self, other: Self, share: L) -> Self {
        let forward = self.forward.lerp(other.forward, share).direction_or(other.forward);
        let (from, to) = (self.turned_to(forward).up, other.turned_to(forward).up);
        Self { forward, up: from.lerp(to, share).across(forward).direction_or(to) }
    }
}
