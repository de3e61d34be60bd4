//! Footings in lanes.

use bytemuck::{Pod, Zeroable};

use crate::lanes::{Lanes, Mask};
use crate::model::Footing;

/// Those that are held at a floor come first, so each question below is one comparison.
const ORDER: [Footing; 6] = {
    use Footing::*;
    [Ground, Ice, Slipping, Swimming, Airborne, Flying]
};

/// A [`Footing`] for each lane, as a float. That lets it ride in a row of
/// [`Motion`](super::rows::Motion), whose transpose a kernel pays for anyway. A column of bytes would
/// cost each body a third cache line, and each block a gather and a scatter lane by lane.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct FootingCode<L = f32>(L);

impl<L: Lanes> FootingCode<L> {
    #[inline(always)]
    pub fn of(footing: Footing) -> Self {
        Self(L::splat(match footing {
            Footing::Ground => 0.0,
            Footing::Ice => 1.0,
            Footing::Slipping => 2.0,
            Footing::Swimming => 3.0,
            Footing::Airborne => 4.0,
            Footing::Flying => 5.0,
        }))
    }

    #[inline(always)]
    pub fn from_row(code: L) -> Self {
        Self(code)
    }

    #[inline(always)]
    pub fn to_row(self) -> L {
        self.0
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, chosen: Self, other: Self) -> Self {
        Self(mask.select(chosen.0, other.0))
    }

    #[inline(always)]
    pub fn is(self, footing: Footing) -> L::Mask {
        self.change_from(Self::of(footing)).is_lt(L::splat(0.5))
    }

    /// 0 where the two are the same, and at least 1 elsewhere.
    #[inline(always)]
    pub fn change_from(self, before: Self) -> L {
        (self.0 - before.0).abs()
    }

    /// On firm ground or ice.
    #[inline(always)]
    pub fn can_jump(self) -> L::Mask {
        self.0.is_le(Self::of(Footing::Ice).0)
    }

    /// Neither airborne nor flying.
    #[inline(always)]
    pub fn is_supported(self) -> L::Mask {
        self.0.is_lt(Self::of(Footing::Airborne).0)
    }

    /// Not flying.
    #[inline(always)]
    pub fn is_unpowered(self) -> L::Mask {
        self.0.is_lt(Self::of(Footing::Flying).0)
    }

    /// Airborne where it was supported.
    #[inline(always)]
    pub fn unsupported(self) -> Self {
        Self(self.0.at_least(Self::of(Footing::Airborne).0))
    }

    /// Airborne where it was flying.
    #[inline(always)]
    pub fn unpowered(self) -> Self {
        Self(self.0.at_most(Self::of(Footing::Airborne).0))
    }
}

impl FootingCode {
    #[inline]
    pub fn get(self) -> Footing {
        ORDER[(self.0 as usize).min(ORDER.len() - 1)]
    }
}
