//! What sorts of thing a unit or a missile is.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::limits::CLASSES;

/// A set of classes, such as light and biological. Combine them with `|`.
///
/// A game numbers its own with [`Self::from_index`]. A unit is also [`Self::AIR`] while it flies and otherwise
/// [`Self::GROUND`], unless it is given either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Classes(u64);

impl Classes {
    /// No class.
    pub const NONE: Self = Self(0);
    /// What is not flying.
    pub const GROUND: Self = Self(1 << CLASSES);
    /// What is flying. Every missile is.
    pub const AIR: Self = Self(2 << CLASSES);
    /// Every class.
    pub const ALL: Self = Self(u64::MAX);

    /// One of a game's own classes, or `None` unless the index is below 62.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < CLASSES { Some(Self(1 << index)) } else { None }
    }

    /// The set as a number. A game's own classes are the bits of their indices.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`Self::to_bits`].
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Whether any class is in both.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn all() -> Self {
        Self::ALL
    }
}

impl BitOr for Classes {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
