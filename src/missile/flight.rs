//! One tick of one page: the passes, and what they hand to each other.
//!
//! Work that few blocks need is a pass of its own over just those: a branch at the end of a long
//! calculation costs that calculation's whole latency whenever it is guessed wrong.

use bytemuck::Zeroable;

use super::advance::Taken;
use super::blend::{Mix, blend};
use super::clearance::Lowness;
use super::drivers::{DriverKind, Thrust};
use super::layout::Layout;
use super::overlay::Wanted;
use super::probe::{Findings, Touch};
use super::state::{Core, CoreColumns};
use super::{Context, advance, clearance, overlay, probe};
use crate::lanes::{
    At, BLOCK, Column, Column3, FrameColumns, Lanes, Mask, Prefetch, V3, each_at, kernel,
};
use crate::model::Driver;
use crate::space::Batch;
use crate::store::{PAGE_COLUMNS, Page, PoolIndex, Record, view};

/// The blocks in a page of the narrowest pool.
const MOST_BLOCKS: usize = PAGE_COLUMNS / (Core::WIDTH + Thrust::WIDTH);

/// A value of [`Step::ends_at`] for a step that completes no arc.
pub(super) const GOES_ON: f32 = 2.0;

/// One block's tick. Each pass fills in its part for those that follow.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Step {
    /// The move that the driver proposes.
    pub motion: Column3,
    /// When in the tick an arc is complete or the missile arrives, or [`GOES_ON`].
    pub ends_at: Column,
    /// The frame that the driver turns to, if it is a blend's incoming one.
    pub incoming_frame: FrameColumns,
    /// The aim, while a lead stands in for it.
    pub true_aim: Column3,
    pub is_led: bool,
    pub lowness: Lowness,
    pub taken: Taken,
    pub wanted: Wanted,
    /// A bit for each missile whose phase or flight may be over after this step.
    pub alerts: u8,
    /// A bit for each missile that arrived.
    pub arrivals: u8,
    /// A bit for each missile with an overlay that has reached a knot or a half cycle.
    pub overlay_alerts: u8,
    /// A bit for each missile that touched a unit, that may have touched scenery, and whose target is
    /// gone.
    pub touches: u8,
    pub suspects: u8,
    pub losses: u8,
}

impl Step {
    #[inline(always)]
    pub fn propose<L: Lanes>(&mut self, at: At<L>, motion: V3<L>, ends_at: L) {
        self.motion.set(at, motion);
        self.ends_at.set(at, ends_at);
    }
}

/// What a missile has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reached {
    Target,
    /// An outro, the end of a blend or an arc, a time limit or the world's bounds.
    Limit,
    /// Only something that concerns its overlays.
    OverlayMark,
    Nothing,
}

/// A missile that must be looked at once the tick is over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notice {
    pub place: PoolIndex,
    pub slot: u32,
    /// The place in the table of the phase that would begin next.
    pub next_phase: u32,
    pub reached: Reached,
    /// Its part of the shard's list of touches.
    pub touches: [u32; 2],
    pub is_suspect: bool,
    pub has_lost_target: bool,
    /// When in the tick its move ended.
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
}

impl Notice {
    #[inline(always)]
    pub fn may_have_hit(&self) -> bool {
        self.is_suspect | (self.touches[0] < self.touches[1])
    }
}

#[derive(Zeroable)]
pub(super) struct PageScratch {
    steps: [Step; MOST_BLOCKS],
    incoming: [Step; MOST_BLOCKS],
    batch: Batch,
}

impl Default for PageScratch {
    #[inline]
    fn default() -> Self {
        Self::zeroed()
    }
}

/// Moves every missile in a page through one tick, and gives notice of those that need it from the
/// last to the first.
#[inline(always)]
pub(super) fn fly(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    scratch: &mut PageScratch,
    notices: &mut Vec<Notice>,
    findings: &mut Findings,
) {
    let (backend, blocks) = (context.backend, page.len.div_ceil(BLOCK));
    let steps = &mut scratch.steps[..blocks];
    for step in &mut *steps {
        (step.alerts, step.arrivals, step.overlay_alerts) = (0, 0, 0);
        (step.touches, step.suspects, step.losses) = (0, 0, 0);
    }

    let searches = layout.probe.is_some_and(|offset| probe::will_search(page, offset));
    let ahead = if searches { page.take_ahead() } else { Prefetch::of(&[0_u8; 0]) };
    if context.is_sprawling() {
        foresee(backend, page, context);
    }
    drive(layout.key.driver, page, (layout, Layout::LEG), context, steps);
    if let Some(driver) = layout.key.incoming {
        let incoming = &mut scratch.incoming[..blocks];
        drive(driver, page, (layout, layout.mix + Mix::WIDTH), context, incoming);
        blend(backend, page, layout.mix, context, steps, incoming);
    }
    if let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) {
        clearance::clearance(backend, page, layout, offset, terrain, context, steps);
    }
    advance::advance(backend, page, layout, context, steps);
    if layout.key.has_overlays() {
        overlay::overlays(backend, page, layout, context, steps);
    }
    let first_touch = findings.touches.len();
    // Without a probe a missile whose target is gone flies on to the last position, which takes nothing.
    let Some(offset) = layout.probe else {
        return give_notice::<false>(page, layout, steps, &[], first_touch, notices);
    };
    let room = (&mut *steps, &mut scratch.batch, ahead);
    probe::screen(backend, page, layout, offset, context, room, findings);
    give_notice::<true>(
        page,
        layout,
        steps,
        &findings.touches[first_touch..],
        first_touch,
        notices,
    );
}

/// `touches` are the page's, which begin at `first_touch` in the shard's list.
#[inline(always)]
fn give_notice<const PROBES: bool>(
    page: &Page,
    layout: &Layout,
    steps: &[Step],
    mut touches: &[Touch],
    first_touch: usize,
    notices: &mut Vec<Notice>,
) {
    let mut noticed = [0; size_of::<u128>()];
    for (noticed, step) in noticed.iter_mut().zip(steps) {
        let probed = if PROBES { step.touches | step.suspects | step.losses } else { 0 };
        *noticed = step.alerts | step.arrivals | step.overlay_alerts | probed;
    }
    let mut noticed = u128::from_le_bytes(noticed) & u128::MAX >> (u128::BITS as usize - page.len);
    while let Some(index) = noticed.checked_ilog2() {
        noticed ^= 1 << index;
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
        notices.push(Notice {
            place: page.place(block, lane),
            slot: view::<CoreColumns>(columns, 0).slot.0[lane],
            touches: [first_touch + touches.len(), last_touch].map(|index| index as u32),
            next_phase: layout.phases(columns, lane)[0] + 1,
            reached: REACHED[usize::from(overlay + bit(limits) + bit(step.arrivals))],
            is_suspect: PROBES && bit(step.suspects) == 1,
            has_lost_target: PROBES && bit(step.losses) == 1,
            fraction: f32::read(&step.ends_at, lane).at_most(1.0),
            course: V3::read(&step.taken.course, lane),
        });
    }
}

kernel! {
    /// Asks for the targets and the ground that later passes look up, which come in while the drivers run.
    fn foresee(page: &mut Page, context: &Context) = foresee_page
}

#[inline(always)]
fn foresee_page<L: Lanes>(page: &mut Page, context: &Context) {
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
        return kind.drive(page, leg, context, steps);
    };
    probe::lead(context.backend, page, leg, offset, context, steps);
    kind.drive(page, leg, context, steps);
    probe::restore_aims(page, steps);
}

static REACHED: [Reached; 4] =
    [Reached::Nothing, Reached::OverlayMark, Reached::Limit, Reached::Target];

const _: () = assert!(MOST_BLOCKS * BLOCK <= u128::BITS as usize);
