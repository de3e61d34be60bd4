//! The geometry of two moving discs, which lanes and plain code share.

use crate::lanes::{Lanes, Mask, V2};

/// Enemies that overlap by this share of the sum of their radii were put so, since no walk gets them that far.
pub(super) const ENTANGLED: f32 = 0.006;

/// Whether a point that goes from `start` along `step` is or ever comes within `reach` of the origin,
/// and after how many steps.
#[inline(always)]
pub(super) fn time_of_impact<L: Lanes>(start: V2<L>, step: V2<L>, reach: L) -> (L::Mask, L) {
    let (gap, closing) = (start.length_squared() - reach * reach, -start.dot(step));
    // The textbook discriminant cancels badly for small discs that take long steps.
    let miss = start.dot(step.left());
    let discriminant = step.length_squared() * (reach * reach) - miss * miss;
    let overlapped = gap.is_le(L::zero());
    let converge = closing.is_gt(L::zero()) & discriminant.is_gt(L::zero());
    let time = gap / (closing + discriminant.at_least(L::zero()).sqrt()).nonzero();
    (overlapped | converge, overlapped.select(L::zero(), time))
}

/// Whether two centres differ little enough in height to meet. Their level distance is allowed for,
/// so that bodies on a slope still do.
#[inline(always)]
pub(super) fn are_level<L: Lanes>(rise: L, reach: L, distance: L) -> L::Mask {
    rise.abs().is_le(reach + distance)
}

/// Whether a body has a slide for an impulse to change. One in the air may have kept its own.
#[inline(always)]
pub(super) fn slides<L: Lanes>(on_ice: L::Mask, slide: V2<L>) -> L::Mask {
    on_ice | !slide.is_zero()
}
