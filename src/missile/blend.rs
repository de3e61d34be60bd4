//! Mixes the steps of two phases while one hands over to the other.

use super::Context;
use super::flight::{GOES_ON, Step};
use super::state::{Core, CoreColumns};
use crate::lanes::{Lanes, Mask, each_at, kernel};
use crate::model::Blend;
use crate::store::{Page, Record, record, split, view_mut};

record! {
    /// A blend in progress.
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Mix / MixColumns {
        /// From 0 to 1.
        progress: f32,
        length: f32,
        /// How far the incoming share runs ahead of the progress: 1, 0 or -1.
        lead: f32,
    }
}

impl Mix {
    pub fn new(length: f32, curve: Blend) -> Self {
        let lead = match curve {
            Blend::Linear => 0.0,
            Blend::Logarithmic => 1.0,
            Blend::Exponential => -1.0,
        };
        Self { progress: 0.0, length, lead }
    }
}

kernel! {
    /// Replaces the outgoing phase's `steps` with the mix.
    pub(super) fn blend(page: &mut Page, offset: usize, context: &Context, steps: &mut [Step], incoming: &[Step]) = blend_page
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
