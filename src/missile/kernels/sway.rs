//! Moves the overlays on, and adds up the offset that they want.

use std::f32::consts::TAU;

use super::courses::Courses;
use super::follow::follow_overlays;
use crate::lanes::{At, Column, Lanes, V3, cos, kernel, sin};
use crate::missile::drivers::{ArcAhead, DriverKind};
use crate::missile::overlay::{
    CycleColumns, EnvelopeColumns, Progress, Sway, SwingColumns, layer_width,
};
use crate::missile::plan::{Context, Layout};
use crate::missile::records::{Core, CoreColumns, Step, WantedOffset};
use crate::model::mover::OverlayKind;
use crate::store::{LaneSet, Page, Record, split, view, view_mut};

kernel! {
    pub(crate) fn overlays(page: &mut Page, layout: &Layout, context: &Context, scratch: (&mut [Step], &mut Courses)) = sway_page
}

#[inline(always)]
fn sway_page<L: Lanes>(
    page: &mut Page,
    layout: &Layout,
    context: &Context,
    (steps, courses): (&mut [Step], &mut Courses),
) {
    if matches!(layout.key.driver, DriverKind::Ballistic | DriverKind::Parabola) {
        for (index, at) in page.vectors::<L>() {
            measure_along_arc(
                page.block(index),
                layout.key.driver,
                at,
                &mut steps[index].result.left,
            );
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
    follow_overlays::<L>(page, layout, context, (steps, courses));
}

/// An arc is longer than the way to the target, and ends at its goal even if the target has fled.
#[inline(always)]
fn measure_along_arc<L: Lanes>(block: &[Column], driver: DriverKind, at: At<L>, left: &mut Column) {
    let core = view::<CoreColumns>(block, 0);
    if let Some(arc) = ArcAhead::of(driver, &block[Layout::LEG..], at, core.position.get(at)) {
        left.set(at, arc.path_left(left.get(at), core.depth.get(at)));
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
        let rows = self.context.plans.overlay_rows.as_slice();
        let mut at_knots = LaneSet::default();
        for (index, at) in page.vectors::<L>() {
            let (block, step) = (page.block(index), &mut steps[index]);
            let (core, rest) = split::<CoreColumns>(block, 0);
            let (envelope, motion) = split::<EnvelopeColumns>(rest, self.offset - Core::WIDTH);
            let (length, left) = (step.result.length.get(at), step.result.left.get(at));
            let (flown, own_share) = (core.flown.get(at), step.result.own_share.get(at));
            let scales = envelope.advance(at, Progress { length, flown, left, own_share });
            at_knots.insert(index, at.bits(scales.at_knot));
            let moved = if kind == OverlayKind::Revolver {
                view_mut::<SwingColumns>(motion, 0).advance(at)
            } else {
                let (moved, at_half) = view_mut::<CycleColumns>(motion, 0).advance(at, length);
                step.overlay_alerts |= at.bits(at_half);
                moved
            };

            let (next_angle, frame) = (moved.angle + moved.change, core.frame.get(at));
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
        for (index, at) in at_knots.vectors::<L>() {
            let envelope = view_mut::<EnvelopeColumns>(page.block(index), self.offset);
            steps[index].overlay_alerts |= at.bits(envelope.pass_knot(at));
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
