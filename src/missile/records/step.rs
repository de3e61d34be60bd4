//! What the passes over a page hand to each other.

use bytemuck::Zeroable;

use crate::lanes::{At, Column, Column3, FrameColumns, Lanes, V3};

/// A value of [`Step::ends_at`] for a step that completes no arc. Clamped to 1, it is the whole tick.
pub(crate) const GOES_ON: f32 = 2.0;

/// One block's tick. Each pass fills in its part for those that follow.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Step {
    /// Where each target is at the end of the tick, and the distance from there at which its missile arrives.
    pub target: Column3,
    pub reach: Column,
    /// The move that the driver proposes.
    pub motion: Column3,
    /// When in the tick an arc is complete or the missile arrives, or [`GOES_ON`].
    pub ends_at: Column,
    /// The frame that the driver turns to, if it is a blend's incoming one.
    pub incoming_frame: FrameColumns,
    pub ground_test: GroundTest,
    pub result: StepResult,
    pub wanted: WantedOffset,
    /// A bit for each missile whose phase or flight may be over after this step.
    pub alerts: u16,
    /// A bit for each missile that may have crossed the mark that it waits for.
    pub crossings: u16,
    /// A bit for each missile that arrived.
    pub arrivals: u16,
    /// A bit for each missile with an overlay that has reached a knot or a half cycle.
    pub overlay_alerts: u16,
    /// A bit for each missile that touched a unit, that may have touched scenery, and whose target is
    /// gone.
    pub touches: u16,
    pub near_scenery: u16,
    pub losses: u16,
    /// A bit for each missile whose flight was ended by one of those.
    pub stops: u16,
}

impl Step {
    #[inline(always)]
    pub fn clear_flags(&mut self) {
        (self.alerts, self.crossings, self.arrivals, self.overlay_alerts) = (0, 0, 0, 0);
        (self.touches, self.near_scenery, self.losses, self.stops) = (0, 0, 0, 0);
    }

    /// A bit for each missile that must be taken out of its pool.
    #[inline(always)]
    pub fn flagged(&self) -> u16 {
        self.alerts | self.arrivals | self.overlay_alerts | self.stops
    }

    #[inline(always)]
    pub fn propose<L: Lanes>(&mut self, at: At<L>, motion: V3<L>, ends_at: L) {
        self.motion.set(at, motion);
        self.ends_at.set(at, ends_at);
    }
}

/// All that is read of a block's [`Step`] once its page has flown.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Findings {
    ends_at: Column,
    course: Column3,
    flags: [u16; 6],
}

impl Findings {
    #[inline]
    pub fn of(step: &Step) -> Self {
        let &Step { alerts, arrivals, overlay_alerts, touches, near_scenery, losses, .. } = step;
        let flags = [alerts, arrivals, overlay_alerts, touches, near_scenery, losses];
        Self { ends_at: step.ends_at, course: step.result.course, flags }
    }

    #[inline]
    pub fn restore(&self, step: &mut Step) {
        (step.ends_at, step.result.course, step.stops) = (self.ends_at, self.course, 0);
        let Step { alerts, arrivals, overlay_alerts, touches, near_scenery, losses, .. } = step;
        [*alerts, *arrivals, *overlay_alerts, *touches, *near_scenery, *losses] = self.flags;
    }
}

/// What came of taking a block's step.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct StepResult {
    /// How far the target moved.
    pub drift: Column3,
    /// For one that arrives, the share of the step at which it does.
    pub entry: Column,
    /// How the missile moved in the tick before, if it is drawn or its overlays are steered.
    pub course: Column3,
    /// For overlays: the step's length, the distance still to go, and the missile's own share of
    /// the closing.
    pub length: Column,
    pub left: Column,
    pub own_share: Column,
    /// For overlays: the step's length before the ground or an outro changed it.
    pub stride: Column,
}

/// What the clearance kernel's coarse test leaves for its exact one.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct GroundTest {
    /// 1 for a missile that may come too near the ground, and 0 for the others.
    pub is_low: Column,
    /// The steepest slope around one that is low.
    pub steepest: Column,
    /// The clearance that it held before this step, and once its course is known, after it.
    pub held: Column,
    /// Its phase's row, with no clearance if it ignores the ground.
    pub row: [Column; 4],
}

/// What a block's overlays ask for, between them.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct WantedOffset {
    pub offset: Column3,
    /// The offset after another step like this one.
    pub next_offset: Column3,
    /// How far the overlays' own motion can take the offset in a tick.
    pub most_change: Column,
    /// The step that going there takes, and the pace that it was taken at.
    pub true_step: Column3,
    pub old_pace: Column,
    /// 1 for a true step that may come too near the ground, and the steepest slope around that.
    pub is_low: Column,
    pub steepest: Column,
}
