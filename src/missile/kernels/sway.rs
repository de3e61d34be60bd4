//! Moves the true position with the overlays, and paces the core so that the true speed holds.

use std::f32::consts::TAU;

use super::clearance::ground_below;
use crate::lanes::{At, Column, Lanes, Mask, V3, cos, each_at, kernel, sin};
use crate::missile::drivers::{ArcAhead, DriverKind, Thrust, ThrustColumns};
use crate::missile::overlay::{
    CycleColumns, EnvelopeColumns, Progress, Sway, SwayColumns, SwingColumns, layer_width,
};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Core, CoreColumns, Step, WantedOffset};
use crate::model::mover::OverlayKind;
use crate::store::{BlockSet, Page, Record, split, view, view_mut};

/// The pace is a forecast. A true step may be this much too long before it is cut short.
const LEEWAY: f32 = 1.03;

kernel! {
    pub(crate) fn overlays(page: &mut Page, layout: &Layout, context: &Context, steps: &mut [Step]) = sway_page
}

#[inline(always)]
fn sway_page<L: Lanes>(page: &mut Page, layout: &Layout, context: &Context, steps: &mut [Step]) {
    if matches!(layout.key.driver, DriverKind::Ballistic | DriverKind::Parabola) {
        for (block, step) in page.blocks().zip(&mut *steps) {
            measure_along_arc::<L>(block, layout.key.driver, &mut step.result.left);
        }
    }
    let mut offset = layout.overlays + Sway::WIDTH;
    for (index, kind) in layout.key.overlays.into_iter().flatten().enumerate() {
        let pass = LayerPass { offset, adds: index > 0, context };
        // Each arm gets a loop of its own, with no test of the kind in it.
        match kind {
            OverlayKind::Wave => pass.run::<L>(OverlayKind::Wave, page, steps),
            OverlayKind::Orbit => pass.run::<L>(OverlayKind::Orbit, page, steps),
            OverlayKind::Revolver => pass.run::<L>(OverlayKind::Revolver, page, steps),
        }
        offset += layer_width(kind);
    }
    let mut too_fast = BlockSet::default();
    for (index, (block, step)) in page.blocks().zip(&mut *steps).enumerate() {
        too_fast.insert_if(Follower::new(block, layout, context, step).follow::<L>(), index);
    }
    for index in too_fast {
        Follower::new(page.block(index), layout, context, &mut steps[index]).hold_back::<L>();
    }
}

/// An arc is longer than the way to the target, and ends at its goal even if the target has fled.
#[inline(always)]
fn measure_along_arc<L: Lanes>(block: &[Column], driver: DriverKind, left: &mut Column) {
    let core = view::<CoreColumns>(block, 0);
    for at in each_at::<L>() {
        if let Some(arc) = ArcAhead::of(driver, &block[Layout::LEG..], at, core.position.get(at)) {
            left.set(at, arc.path_left(left.get(at), core.depth.get(at)));
        }
    }
}

/// Moves one overlay of every block on.
#[derive(Clone, Copy)]
struct LayerPass<'a> {
    offset: usize,
    /// An earlier overlay has already said what it wants.
    adds: bool,
    context: &'a Context<'a>,
}

impl LayerPass<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, kind: OverlayKind, page: &mut Page, steps: &mut [Step]) {
        let (rows, after) =
            (self.context.plans.overlay_rows.as_slice(), self.context.frame_after());
        let mut at_knots = BlockSet::default();
        for (index, (block, step)) in page.blocks().zip(&mut *steps).enumerate() {
            let (core, rest) = split::<CoreColumns>(block, 0);
            let (envelope, motion) = split::<EnvelopeColumns>(rest, self.offset - Core::WIDTH);
            for at in each_at::<L>() {
                let (length, left) = (step.result.length.get(at), step.result.left.get(at));
                let (flown, own_share) = (core.flown.get(at), step.result.own_share.get(at));
                let scales = envelope.advance(at, Progress { length, flown, left, own_share });
                at_knots.insert_if(scales.at_knot.any(), index);
                let moved = if kind == OverlayKind::Revolver {
                    view_mut::<SwingColumns>(motion, 0).advance(at)
                } else {
                    let (moved, at_half) = view_mut::<CycleColumns>(motion, 0).advance(at, length);
                    step.overlay_alerts |= at.bits(at_half);
                    moved
                };

                let (next_angle, frame) = (moved.angle + moved.change, core.frames[after].get(at));
                let (now, next) = (scales.now * sin(moved.angle), scales.next * sin(next_angle));
                let [x, y, z, _] = at.look_up(&envelope.row, rows, |row| row.at_quarter_turn);
                let axis = frame.to_world(V3::new(x, y, z));
                let (mut offset, mut next_offset) = (axis * now, axis * next);
                if kind != OverlayKind::Wave {
                    let [x, y, z, _] = at.look_up(&envelope.row, rows, |row| row.at_start);
                    let axis = frame.to_world(V3::new(x, y, z));
                    offset = offset + axis * (scales.now * cos(moved.angle));
                    next_offset = next_offset + axis * (scales.next * cos(next_angle));
                }
                let most_change =
                    (scales.next - scales.now).abs() + (scales.now * moved.change).abs() * TAU;
                self.want(&mut step.wanted, at, [offset, next_offset], most_change);
            }
        }
        for index in at_knots {
            let envelope = view_mut::<EnvelopeColumns>(page.block(index), self.offset);
            for at in each_at::<L>() {
                steps[index].overlay_alerts |= at.bits(envelope.pass_knot(at));
            }
        }
    }

    #[inline(always)]
    fn want<L: Lanes>(
        self,
        wanted: &mut WantedOffset,
        at: At<L>,
        [mut offset, mut next_offset]: [V3<L>; 2],
        mut most_change: L,
    ) {
        if self.adds {
            offset = offset + wanted.offset.get(at);
            next_offset = next_offset + wanted.next_offset.get(at);
            most_change = most_change + wanted.most_change.get(at);
        }
        wanted.offset.set(at, offset);
        wanted.next_offset.set(at, next_offset);
        wanted.most_change.set(at, most_change);
    }
}

/// Takes a block's true positions to where its overlays want them.
struct Follower<'a> {
    core: &'a mut CoreColumns,
    phase: &'a Column,
    sway: &'a mut SwayColumns,
    step: &'a mut Step,
    context: &'a Context<'a>,
}

impl<'a> Follower<'a> {
    #[inline(always)]
    fn new(
        block: &'a mut [Column],
        layout: &Layout,
        context: &'a Context,
        step: &'a mut Step,
    ) -> Self {
        let (core, rest) = split::<CoreColumns>(block, 0);
        let (thrust, rest) = split::<ThrustColumns>(rest, 0);
        let sway = view_mut(rest, layout.overlays - Layout::LEG - Thrust::WIDTH);
        Self { core, phase: &thrust.phase, sway, step, context }
    }

    /// Returns whether that took any of them faster than its phase allows.
    #[inline(always)]
    fn follow<L: Lanes>(mut self) -> bool {
        let mut too_fast = false;
        for at in each_at::<L>() {
            let (motion, length) = (self.step.motion.get(at), self.step.result.length.get(at));
            let mut offset = self.step.wanted.offset.get(at);
            if self.context.terrain.is_some() {
                let (lowest, next) = (self.lowest(at, offset), &mut self.step.wanted.next_offset.z);
                offset.z = offset.z.at_least(lowest);
                next.set(at, next.get(at).at_least(lowest - motion.z));
            }
            let (true_step, pace) =
                (motion + offset - self.sway.offset.get(at), self.core.pace.get(at));
            let allowed = length * LEEWAY;
            too_fast |= (true_step.length_squared() * pace * pace).is_gt(allowed * allowed).any();
            self.step.wanted.true_step.set(at, true_step);
            self.step.wanted.old_pace.set(at, pace);
            self.settle_on(at, offset);
        }
        too_fast
    }

    /// Cuts those steps short. The wanted offset leaps when the missile's frame does, and then the
    /// true position has to catch up over a few ticks.
    #[inline(always)]
    fn hold_back<L: Lanes>(mut self) {
        for at in each_at::<L>() {
            let (wanted, length) = (&self.step.wanted, self.step.result.length.get(at));
            let (true_step, pace) = (wanted.true_step.get(at), wanted.old_pace.get(at));
            let (squared, allowed) = (true_step.length_squared(), length * LEEWAY);
            // Where the core can slow no further, the overlays still run their course.
            let is_slowest = pace.is_le(self.sway.slowest_pace.get(at));
            let unchecked = is_slowest.select(length + wanted.most_change.get(at), L::zero());
            let excess = L::one() - (allowed / pace).at_least(unchecked) / squared.sqrt().nonzero();
            let cut_short =
                (squared * pace * pace).is_gt(allowed * allowed) & excess.is_gt(L::zero());

            let mut offset = self.sway.offset.get(at) - true_step * excess.at_least(L::zero());
            if self.context.terrain.is_some() {
                offset.z = offset.z.at_least(self.lowest(at, offset));
            }
            self.settle_on(at, cut_short.select3(offset, self.sway.offset.get(at)));
        }
    }

    /// The least upward offset that keeps a missile with this one out of the ground.
    #[inline(always)]
    fn lowest<L: Lanes>(&self, at: At<L>, offset: V3<L>) -> L {
        let position = self.core.position.get(at);
        ground_below(at, self.phase, position + offset, self.context) - position.z
    }

    /// Sets the offset, and the pace at which the next true step will be as long as the phase's.
    #[inline(always)]
    fn settle_on<L: Lanes>(&mut self, at: At<L>, offset: V3<L>) {
        self.sway.offset.set(at, offset);
        let next_step = self.step.motion.get(at) + self.step.wanted.next_offset.get(at) - offset;
        let pace = self.step.result.length.get(at).nonzero() / next_step.length().nonzero();
        self.core.pace.set(at, pace.within(self.sway.slowest_pace.get(at), L::one()));
    }
}
