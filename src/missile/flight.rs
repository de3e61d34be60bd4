//! One tick of one page: the passes, and what they hand to each other.
//!
//! Each pass is a short loop, so that the CPU can overlap one block's divisions with the next
//! block's. Work that few blocks need is a pass of its own over just those: a branch at the end of
//! a long calculation costs that calculation's whole latency whenever it is guessed wrong.

use bytemuck::Zeroable;

use super::blend::{Mix, blend};
use super::drivers::Thrust;
use super::layout::Layout;
use super::overlay::OverlayScratch;
use super::state::{Core, CoreColumns};
use super::{Context, advance, clearance, overlay};
use crate::lanes::{At, BLOCK, Column, Column3, Frame, Lanes, V3};
use crate::store::{PAGE_COLUMNS, Page, Place, Record, view};

/// The blocks in a page of the narrowest pool.
pub(super) const MOST_BLOCKS: usize = PAGE_COLUMNS / (Core::WIDTH + Thrust::WIDTH);

/// A value of [`Step::ends_at`] for a step that completes no arc.
pub(super) const GOES_ON: f32 = 2.0;

/// The move that a driver proposes for a block.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Step {
    pub motion: Column3,
    pub forward: Column3,
    pub up: Column3,
    /// When in the tick an arc is complete or the missile arrives, or [`GOES_ON`].
    pub ends_at: Column,
    /// A bit for each missile whose phase or flight may be over after this step.
    pub alerts: u8,
}

impl Step {
    #[inline(always)]
    pub fn propose<L: Lanes>(&mut self, at: At<L>, motion: V3<L>, frame: Frame<L>, ends_at: L) {
        self.motion.set(at, motion);
        self.forward.set(at, frame.forward);
        self.up.set(at, frame.up);
        self.ends_at.set(at, ends_at);
    }

    #[inline(always)]
    pub fn frame<L: Lanes>(&self, at: At<L>) -> Frame<L> {
        Frame { forward: self.forward.get(at), up: self.up.get(at) }
    }
}

/// What came of taking a block's step.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Taken {
    /// Where the tick leaves the target, and how far it moved to get there.
    pub aim: Column3,
    pub drift: Column3,
    /// The distance from the target's centre at which the missile arrives.
    pub reach: Column,
    pub length: Column,
    /// For overlays: the distance still to go, and the missile's own share of the closing.
    pub left: Column,
    pub own_share: Column,
    /// How those that arrived moved in the tick before.
    pub course: Column3,
    /// A bit for each missile that arrived.
    pub arrivals: u8,
    /// A bit for each missile with an overlay that has reached a knot or a half cycle.
    pub overlay_alerts: u8,
}

/// What a missile has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reached {
    Target,
    /// An outro, the end of a blend or an arc, a time limit or the world's bounds.
    Limit,
    /// Only something that concerns its overlays.
    OverlayMark,
}

/// A missile that must be looked at once the tick is over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notice {
    pub place: Place,
    pub slot: u32,
    pub reached: Reached,
    /// When in the tick its move ended.
    pub fraction: f32,
    /// If it arrived, how it moved in the tick before.
    pub course: V3,
}

#[derive(Zeroable)]
pub(super) struct PageScratch {
    steps: [Step; MOST_BLOCKS],
    incoming: [Step; MOST_BLOCKS],
    taken: [Taken; MOST_BLOCKS],
    overlays: OverlayScratch,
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
    mut give: impl FnMut(Notice),
) {
    let (backend, blocks) = (context.backend, page.len.div_ceil(BLOCK));
    let (steps, taken) = (&mut scratch.steps[..blocks], &mut scratch.taken[..blocks]);
    for (step, taken) in steps.iter_mut().zip(&mut *taken) {
        (step.alerts, taken.arrivals, taken.overlay_alerts) = (0, 0, 0);
    }

    layout.key.driver.drive(page, Layout::LEG, context, steps);
    if let Some(driver) = layout.key.incoming {
        driver.drive(page, layout.mix + Mix::WIDTH, context, &mut scratch.incoming);
        blend(backend, page, layout.mix, steps, &scratch.incoming);
    }
    if let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) {
        clearance::clearance(backend, page, offset, terrain, context, steps);
    }
    advance::advance(backend, page, layout, context, steps, taken);
    if layout.key.has_overlays() {
        overlay::overlays(backend, page, layout, context, steps, taken, &mut scratch.overlays);
    }

    let bits = |(step, taken): (&Step, &Taken)| u128::from(step.alerts | taken.overlay_alerts);
    let noticed = steps.iter().zip(&*taken).rev().fold(0, |all, block| all << BLOCK | bits(block));
    let mut noticed = noticed & u128::MAX >> (u128::BITS as usize - page.len);
    while let Some(index) = noticed.checked_ilog2() {
        noticed ^= 1 << index;
        let (block, lane) = (index as usize / BLOCK, index as usize % BLOCK);
        let (step, taken) = (&steps[block], &taken[block]);
        let level = (step.alerts >> lane & 1) + (taken.arrivals >> lane & 1);
        give(Notice {
            place: page.place(block, lane),
            slot: view::<CoreColumns>(page.columns, block * page.width).slot.0[lane],
            reached: [Reached::OverlayMark, Reached::Limit, Reached::Target][usize::from(level)],
            fraction: f32::read(&step.ends_at, lane).at_most(1.0),
            course: V3::read(&taken.course, lane),
        });
    }
}

const _: () = assert!(MOST_BLOCKS * BLOCK <= u128::BITS as usize);
