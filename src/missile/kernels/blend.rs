//! Mixes the steps of two phases while one hands over to the other.

use crate::lanes::{Lanes, Mask, each_at, kernel};
use crate::missile::plan::Context;
use crate::missile::records::{Core, CoreColumns, GOES_ON, MixColumns, Step};
use crate::store::{Page, Record, split, view_mut};

kernel! {
    /// Replaces the outgoing phase's `steps` with the mix.
    pub(crate) fn blend(page: &mut Page, offset: usize, context: &Context, steps: &mut [Step], incoming: &[Step]) = blend_page
}

#[inline(always)]
fn blend_page<L: Lanes>(
    page: &mut Page,
    offset: usize,
    context: &Context,
    steps: &mut [Step],
    incoming: &[Step],
) {
    for ((block, step), incoming) in page.blocks().zip(steps).zip(incoming) {
        let (core, rest) = split::<CoreColumns>(block, 0);
        let mix = view_mut::<MixColumns>(rest, offset - Core::WIDTH);
        let frame = &mut core.frames[context.frame_after()];
        for at in each_at::<L>() {
            let (old, new) = (step.motion.get(at), incoming.motion.get(at));
            // The longer step counts, so two that cancel out cannot stall the blend.
            let longer = old.length_squared().at_least(new.length_squared()).sqrt();
            let progress = (mix.progress.get(at) + longer / mix.length.get(at)).at_most(L::one());
            // An incoming arc that is complete must land, however far the blend has got.
            let landing = incoming.ends_at.get(at).is_le(L::one());
            let progress = landing.select(L::one(), progress);
            mix.progress.set(at, progress);

            let share = progress + mix.lead.get(at) * progress * (L::one() - progress);
            frame.set(at, frame.get(at).mixed(incoming.incoming_frame.get(at), share));
            step.alerts |= at.bits(progress.is_ge(L::one()) | step.ends_at.get(at).is_le(L::one()));
            let ends_at = landing.select(incoming.ends_at.get(at), L::splat(GOES_ON));
            step.propose(at, old.lerp(new, share), ends_at);
        }
    }
}
