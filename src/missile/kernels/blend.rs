//! Mixes the steps of two phases while one hands over to the other.

use crate::lanes::{Lanes, Mask, kernel};
use crate::missile::records::{Core, CoreColumns, GOES_ON, MixColumns, Step};
use crate::store::{Page, Record, split, view_mut};

/// A blend's progress is at least this share of the longer step, so a still phase cannot stall it.
const SLOWEST: f32 = 0.1;

kernel! {
    /// Replaces the outgoing phase's `steps` with the mix.
    pub(crate) fn blend(page: &mut Page, offset: usize, steps: &mut [Step], incoming: &[Step]) = blend_page
}

#[inline(always)]
fn blend_page<L: Lanes>(page: &mut Page, offset: usize, steps: &mut [Step], incoming: &[Step]) {
    for (index, at) in page.vectors::<L>() {
        let (block, step) = (page.block(index), &mut steps[index]);
        let incoming = &incoming[index];
        let (core, rest) = split::<CoreColumns>(block, 0);
        let mix = view_mut::<MixColumns>(rest, offset - Core::WIDTH);
        let frame = &mut core.frame;
        let (old, new) = (step.motion.get(at), incoming.motion.get(at));
        let (lengths, lead) = ([old.length(), new.length()], mix.lead.get(at));
        let (before, per_cell) = (mix.progress.get(at), L::one() / mix.length.get(at));
        // Shares and progress depend on each other. The shares are those of a forecast, and
        // the progress is then exactly what they make it.
        let forecast = before + covered(lengths, share_at(before, lead)) * per_cell;
        // An incoming arc that is complete must land, however far the blend has got.
        let landing = incoming.ends_at.get(at).is_le(L::one());
        let share = share_at(landing.select(L::one(), forecast.at_most(L::one())), lead);
        let progress = (before + covered(lengths, share) * per_cell).at_most(L::one());
        let progress = landing.select(L::one(), progress);
        mix.progress.set(at, progress);

        frame.set(at, frame.get(at).mixed(incoming.incoming_frame.get(at), share));
        step.alerts |= at.bits(progress.is_ge(L::one()) | step.ends_at.get(at).is_le(L::one()));
        let ends_at = landing.select(incoming.ends_at.get(at), L::splat(GOES_ON));
        step.propose(at, old.lerp(new, share), ends_at);
    }
}

/// The incoming phase's share.
#[inline(always)]
fn share_at<L: Lanes>(progress: L, lead: L) -> L {
    progress + lead * progress * (L::one() - progress)
}

/// How much of a blend's length a tick covers. Lengths are mixed, since opposed steps would cancel.
#[inline(always)]
fn covered<L: Lanes>([old, new]: [L; 2], share: L) -> L {
    (old + (new - old) * share).at_least(old.at_least(new) * SLOWEST)
}
