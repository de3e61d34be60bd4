//! One tick of one page: the order of the passes.
//!
//! Work that few lanes need is a pass of its own over just those: a branch at the end of a long
//! calculation costs that calculation's whole latency whenever it is mispredicted.

use bytemuck::Zeroable;

use super::courses::Courses;
use super::drive::{Role, drive};
use super::probe::ProbeResults;
use super::{advance, blend, clearance, probe, sway};
use crate::lanes::{BLOCK, Prefetch};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::Step;
use crate::space::MoveBatch;
use crate::store::{PAGE_BLOCKS, Page};

/// What the passes over a page work in. It is some 65 KB, too much for a host's stack.
pub(crate) struct PageScratch {
    pub steps: Box<[Step]>,
    incoming: Box<[Step]>,
    courses: Courses,
    batch: MoveBatch,
}

impl Default for PageScratch {
    #[cold]
    #[inline(never)]
    fn default() -> Self {
        let steps = || vec![Step::zeroed(); PAGE_BLOCKS].into_boxed_slice();
        Self {
            steps: steps(),
            incoming: steps(),
            courses: Courses::default(),
            batch: MoveBatch::default(),
        }
    }
}

impl std::fmt::Debug for PageScratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PageScratch").finish_non_exhaustive()
    }
}

/// Moves every missile in a page through one tick, and leaves in the scratch's steps which of them
/// need resolving.
#[inline(always)]
pub(crate) fn fly_page(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    scratch: &mut PageScratch,
    probed: &mut ProbeResults,
) {
    let (backend, blocks) = (context.backend, page.len.div_ceil(BLOCK));
    let steps = &mut scratch.steps[..blocks];
    steps.iter_mut().for_each(Step::clear_flags);
    let searches = layout.probe.is_some_and(|offset| probe::will_search(page, offset));
    let ahead = if searches { page.take_ahead() } else { Prefetch::of(&[0_u8; 0]) };
    let (key, ground) = (layout.key, context.terrain.zip(layout.clearance));
    // The incoming leg goes first, since the other turns the frame in place.
    let incoming = &mut scratch.incoming[..blocks];
    if let Some(driver) = key.incoming {
        drive(backend, driver, page, (layout, Role::Incoming), context, incoming);
    }
    let role =
        if key.incoming.is_none() && ground.is_none() { Role::Moves } else { Role::Proposes };
    drive(backend, key.driver, page, (layout, role), context, steps);
    if key.incoming.is_some() {
        blend::blend(backend, page, layout.mix, steps, incoming);
    }
    if let Some((terrain, offset)) = ground {
        clearance::clearance(
            backend,
            page,
            layout,
            offset,
            terrain,
            context,
            (steps, &mut scratch.courses),
        );
    }
    advance::advance(backend, page, (layout, role == Role::Moves), context, steps);
    if layout.key.has_overlays() {
        sway::overlays(backend, page, layout, context, (steps, &mut scratch.courses));
    }
    // Without a probe a missile whose target is gone flies on to the last position, with no more work.
    if let Some(offset) = layout.probe {
        let buffers = (&mut *steps, &mut scratch.batch, ahead);
        probe::screen_for_hits(backend, page, layout, offset, context, buffers, probed);
    }
}
