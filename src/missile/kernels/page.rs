//! One tick of one page: the order of the passes, and the list of missiles that they flag.
//!
//! Work that few blocks need is a pass of its own over just those: a branch at the end of a long
//! calculation costs that calculation's whole latency whenever it is mispredicted.

use bytemuck::Zeroable;

use super::probe::{ProbeResults, Touch};
use super::{advance, blend, clearance, probe, sway};
use crate::lanes::{BLOCK, Lanes, Mask, Prefetch, V3, each_at, kernel};
use crate::missile::drivers::{DriverKind, Thrust};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Core, CoreColumns, Mix, Step};
use crate::model::Driver;
use crate::space::MoveBatch;
use crate::store::{PAGE_COLUMNS, Page, PoolIndex, Record, view};

/// The blocks in a page of the narrowest pool.
const MOST_BLOCKS: usize = PAGE_COLUMNS / (Core::WIDTH + Thrust::WIDTH);

/// What a missile has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reached {
    Target,
    /// An outro, the end of a blend or an arc, a time limit or the world's bounds.
    Limit,
    /// Only something that concerns its overlays.
    OverlayMark,
    Nothing,
}

/// A missile that the kernels flagged, to be resolved once its shard has flown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flagged {
    pub place: PoolIndex,
    pub slot: u32,
    /// The place in the table of the phase that would begin next.
    pub next_phase: u32,
    pub reached: Reached,
    /// Its part of the shard's list of touches.
    pub touches: [u32; 2],
    pub is_near_scenery: bool,
    /// The layers of the broad phase that were too crowded to be searched for its page.
    pub deferred_layers: u32,
    pub has_lost_target: bool,
    /// When in the tick its move ended.
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
}

impl Flagged {
    #[inline(always)]
    pub fn may_have_hit(&self) -> bool {
        self.is_near_scenery | (self.deferred_layers != 0) | (self.touches[0] < self.touches[1])
    }
}

/// What the passes over a page work in. It is some 40 KB, too much for a host's stack.
pub(crate) struct PageScratch {
    steps: Box<[Step]>,
    incoming: Box<[Step]>,
    batch: MoveBatch,
}

impl Default for PageScratch {
    #[cold]
    #[inline(never)]
    fn default() -> Self {
        let steps = || vec![Step::zeroed(); MOST_BLOCKS].into_boxed_slice();
        Self { steps: steps(), incoming: steps(), batch: MoveBatch::default() }
    }
}

impl std::fmt::Debug for PageScratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PageScratch").finish_non_exhaustive()
    }
}

/// Moves every missile in a page through one tick, and lists those that need resolving from the
/// last to the first.
#[inline(always)]
pub(crate) fn fly_page(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    scratch: &mut PageScratch,
    flagged: &mut Vec<Flagged>,
    probed: &mut ProbeResults,
) {
    let (backend, blocks) = (context.backend, page.len.div_ceil(BLOCK));
    let steps = &mut scratch.steps[..blocks];
    for step in &mut *steps {
        (step.alerts, step.crossings, step.arrivals, step.overlay_alerts) = (0, 0, 0, 0);
        (step.touches, step.near_scenery, step.losses) = (0, 0, 0);
    }

    let searches = layout.probe.is_some_and(|offset| probe::will_search(page, offset));
    let ahead = if searches { page.take_ahead() } else { Prefetch::of(&[0_u8; 0]) };
    if context.exceeds_cache() {
        prefetch_lookups(backend, page, context);
    }
    drive(layout.key.driver, page, (layout, Layout::LEG), context, steps);
    if let Some(driver) = layout.key.incoming {
        let incoming = &mut scratch.incoming[..blocks];
        drive(driver, page, (layout, layout.mix + Mix::WIDTH), context, incoming);
        blend::blend(backend, page, layout.mix, context, steps, incoming);
    }
    if let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) {
        clearance::clearance(backend, page, layout, offset, terrain, context, steps);
    }
    advance::advance(backend, page, layout, context, steps);
    if layout.key.has_overlays() {
        sway::overlays(backend, page, layout, context, steps);
    }
    let first_touch = probed.touches.len();
    // Without a probe a missile whose target is gone flies on to the last position, with no more work.
    let Some(offset) = layout.probe else {
        return list_flagged::<false>(page, layout, steps, (&[], first_touch), 0, flagged);
    };
    let buffers = (&mut *steps, &mut scratch.batch, ahead);
    probe::screen_for_hits(backend, page, layout, offset, context, buffers, probed);
    list_flagged::<true>(
        page,
        layout,
        steps,
        (&probed.touches[first_touch..], first_touch),
        scratch.batch.deferred_layers,
        flagged,
    );
}

/// `touches` are the page's, which begin at `first_touch` in the shard's list.
#[inline(always)]
fn list_flagged<const PROBES: bool>(
    page: &Page,
    layout: &Layout,
    steps: &[Step],
    (mut touches, first_touch): (&[Touch], usize),
    deferred_layers: u32,
    flagged: &mut Vec<Flagged>,
) {
    let mut bits = [0; size_of::<u128>()];
    for (bits, step) in bits.iter_mut().zip(steps) {
        let by_probe = if PROBES { step.touches | step.near_scenery | step.losses } else { 0 };
        *bits = step.alerts | step.arrivals | step.overlay_alerts | by_probe;
    }
    let bits = if PROBES && deferred_layers != 0 { u128::MAX } else { u128::from_le_bytes(bits) };
    let mut bits = bits & u128::MAX >> (u128::BITS as usize - page.len);
    while let Some(index) = bits.checked_ilog2() {
        bits ^= 1 << index;
        let (block, lane) = (index as usize / BLOCK, index as usize % BLOCK);
        let (step, columns) = (&steps[block], &page.columns[block * page.width..]);
        let (bit, limits) = (|lanes: u8| lanes >> lane & 1, step.alerts | step.arrivals);
        let overlay = if PROBES { bit(limits | step.overlay_alerts) } else { 1 };
        let last_touch = first_touch + touches.len();
        while let [earlier @ .., touch] = touches
            && touch.missile == index
        {
            touches = earlier;
        }
        flagged.push(Flagged {
            place: page.place(block, lane),
            slot: view::<CoreColumns>(columns, 0).slot.0[lane],
            touches: [first_touch + touches.len(), last_touch].map(|index| index as u32),
            next_phase: layout.phases(columns, lane)[0] + 1,
            reached: REACHED[usize::from(overlay + bit(limits) + bit(step.arrivals))],
            is_near_scenery: PROBES && bit(step.near_scenery) == 1,
            deferred_layers,
            has_lost_target: PROBES && bit(step.losses) == 1,
            fraction: f32::read(&step.ends_at, lane).at_most(1.0),
            course: V3::read(&step.result.course, lane),
        });
    }
}

kernel! {
    /// Prefetches the targets and the ground that later passes look up, which come in while the drivers run.
    fn prefetch_lookups(page: &mut Page, context: &Context) = prefetch_page
}

#[inline(always)]
fn prefetch_page<L: Lanes>(page: &mut Page, context: &Context) {
    for block in 0..page.len.div_ceil(BLOCK) {
        let core = view::<CoreColumns>(page.block(block), 0);
        context.targets.view().prefetch(&core.target);
        if let Some(terrain) = context.terrain {
            for at in each_at::<L>() {
                let V3 { x, y, z } = core.position.get(at);
                if z.is_le(L::splat(terrain.highest())).any() {
                    terrain.prefetch_ceiling(x, y);
                }
            }
        }
    }
}

/// Proposes a step for the leg at a column of the layout.
#[inline(always)]
fn drive(
    kind: DriverKind,
    page: &mut Page,
    (layout, leg): (&Layout, usize),
    context: &Context,
    steps: &mut [Step],
) {
    let Some(offset) = layout.probe.filter(|_| kind.driver() == Driver::Guidance) else {
        return kind.drive(context.backend, page, leg, &context.for_drivers(), steps);
    };
    probe::lead(context.backend, page, leg, offset, context, steps);
    kind.drive(context.backend, page, leg, &context.for_drivers(), steps);
    probe::restore_aims(page, steps);
}

static REACHED: [Reached; 4] =
    [Reached::Nothing, Reached::OverlayMark, Reached::Limit, Reached::Target];

const _: () = assert!(MOST_BLOCKS * BLOCK <= u128::BITS as usize);
