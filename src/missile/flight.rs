//! One tick of one page: the passes, and what they hand to each other.

use super::blend::{Mix, blend};
use super::layout::Layout;
use super::state::{Core, CoreColumns};
use super::{Context, advance, clearance, overlay};
use crate::lanes::{At, BLOCK, Column, Column3, Frame, Lanes, V3};
use crate::store::{PAGE_COLUMNS, Page, Record, set_bits, view};

const MOST_BLOCKS: usize = PAGE_COLUMNS / Core::WIDTH;

/// A value of [`Step::ends_at`] for a step that completes no arc.
pub(super) const GOES_ON: f32 = 2.0;

/// The move that a driver proposes for a block.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub motion: Column3,
    pub forward: Column3,
    pub up: Column3,
    /// When in the tick an arc is complete, or [`GOES_ON`].
    pub ends_at: Column,
    /// A bit for each missile that must be looked at once the tick is over.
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
#[derive(Clone, Copy, Default)]
pub(super) struct Taken {
    pub length: Column,
    /// The distance from the target's centre at which it arrives.
    pub reach: Column,
    /// When in the tick the move ended.
    pub fraction: Column,
    /// A bit for each missile that arrived.
    pub arrivals: u8,
    /// For those, how they moved in the tick before.
    pub course: Column3,
    /// Where the target was as the tick began. Only overlays need it, and only they get it.
    pub old_aim: Column3,
}

/// A missile that has reached something.
#[derive(Clone, Copy, Debug)]
pub(super) struct Notice {
    pub slot: u32,
    pub arrived: bool,
    pub fraction: f32,
    pub course: V3,
}

#[derive(Default)]
pub(super) struct PageScratch {
    steps: [Step; MOST_BLOCKS],
    incoming: [Step; MOST_BLOCKS],
    taken: [Taken; MOST_BLOCKS],
}

/// Moves every missile in a page through one tick.
#[inline]
pub(super) fn fly(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    scratch: &mut PageScratch,
    notices: &mut Vec<Notice>,
) {
    let PageScratch { steps, incoming, taken } = scratch;
    let backend = context.backend;
    steps.iter_mut().for_each(|step| step.alerts = 0);

    layout.key.driver.drive(page, Layout::LEG, context, steps);
    if let Some(driver) = layout.key.incoming {
        driver.drive(page, layout.mix + Mix::WIDTH, context, incoming);
        blend(backend, page, layout.mix, steps, incoming);
    }
    if let (Some(terrain), Some(offset)) = (context.terrain, layout.clearance) {
        clearance::clearance(backend, page, offset, terrain, context, steps);
    }
    advance::advance(backend, page, layout, context, steps, taken);
    if layout.key.has_overlays() {
        overlay::overlays(backend, page, layout, context, steps, taken);
    }

    for (index, (step, taken)) in steps.iter().zip(taken).enumerate() {
        let occupied = page.len.saturating_sub(index * BLOCK).min(BLOCK);
        for lane in set_bits(&[u64::from(step.alerts) & ((1 << occupied) - 1)]) {
            notices.push(Notice {
                slot: view::<CoreColumns>(page.columns, index * page.width).slot.0[lane],
                arrived: taken.arrivals >> lane & 1 == 1,
                fraction: f32::read(&taken.fraction, lane),
                course: V3::read(&taken.course, lane),
            });
        }
    }
}
