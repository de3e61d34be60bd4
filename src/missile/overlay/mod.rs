//! Overlays: waves, orbits and revolvers that displace a missile from its core path.
//!
//! All three are a point on an ellipse, at an angle that a [`motion`] moves and a size that an
//! [`envelope`] sets. The [`sway`] kernel follows that point and paces the core to make up for it.

mod envelope;
mod motion;
mod saved;
mod sway;

use envelope::Envelope;
use motion::{Cycle, CyclePlan, Swing, SwingPlan};
pub(super) use saved::SavedOverlays;
use serde::{Deserialize, Serialize};
pub(super) use sway::{Wanted, overlays};

use super::Context;
use super::drivers::Leg;
use super::layout::Layout;
use super::plan::{Plans, Rate};
use super::state::{Core, CoreColumns, Draw, Missile, Origin};
use crate::lanes::{Column, Frame, Lanes, V3};
use crate::model::limits::OVERLAYS;
use crate::model::mover::OverlayKind;
use crate::model::{Overlay, Phase, Polarity, Varied};
use crate::store::{KeyedRng, Record, record, view_mut};

/// The share of its speed below which overlays never slow the core.
const SLOWEST_PACE: f32 = 0.2;

pub(super) type OverlayKinds = [Option<OverlayKind>; OVERLAYS];

/// The ellipse's half-axes, in the missile's frame. A wave has no second one.
#[derive(Clone, Copy, Debug)]
pub(super) struct OverlayRow {
    at_quarter_turn: [f32; 4],
    at_start: [f32; 4],
}

#[derive(Clone, Debug)]
enum MotionPlan {
    Cycle(CyclePlan),
    Swing(SwingPlan),
}

#[derive(Clone, Debug)]
pub(super) struct OverlayPlan {
    pub kind: OverlayKind,
    /// Its place in its mover.
    index: u32,
    polarity: Polarity,
    motion: MotionPlan,
}

impl OverlayPlan {
    /// `None` for one that would do nothing, so that it costs nothing.
    pub fn new(
        overlay: &Overlay,
        index: usize,
        phases: &[Phase],
        rate: Rate,
    ) -> Option<(Self, OverlayRow)> {
        let mut scales = phases.iter().filter_map(|phase| phase.overlay_scales.get(index));
        scales.find(|&&scale| scale != Varied::default())?;
        let motion = match overlay.kind {
            OverlayKind::Wave | OverlayKind::Orbit => MotionPlan::Cycle(CyclePlan::new(overlay)?),
            OverlayKind::Revolver => MotionPlan::Swing(SwingPlan::new(overlay, rate)),
        };
        let axis = overlay.axis.map(|axis| V3::from(axis).normalized());
        let (at_quarter_turn, at_start) = if overlay.kind == OverlayKind::Wave {
            (axis.unwrap_or(Frame::LOCAL.left()), V3::zero())
        } else {
            let circle = Frame::LOCAL.turned_upright_to(axis.unwrap_or(Frame::LOCAL.forward));
            (-circle.left(), circle.up)
        };
        let row =
            OverlayRow { at_quarter_turn: at_quarter_turn.row(0.0), at_start: at_start.row(0.0) };
        let polarity = overlay.polarity.unwrap_or_default();
        Some((Self { kind: overlay.kind, index: index as u32, polarity, motion }, row))
    }

    #[inline(always)]
    fn begin(&self, origin: &Origin, rng: KeyedRng) -> Motion {
        let negative = match self.polarity {
            Polarity::Positive => false,
            Polarity::Negative => true,
            Polarity::Random => rng.unit(Draw::Polarity, self.index) < 0.5,
            Polarity::AlternateAttacks => origin.has(Origin::ODD_ATTACK),
            Polarity::AlternateMissiles => origin.has(Origin::ODD_MISSILE),
        };
        let sense = if negative { -1.0 } else { 1.0 };
        match &self.motion {
            MotionPlan::Cycle(plan) => Motion::Cycle(plan.begin(sense, rng, self.index)),
            MotionPlan::Swing(plan) => Motion::Swing(plan.begin(sense, rng, self.index)),
        }
    }
}

record! {
    /// What a missile's overlays share.
    struct Sway / SwayColumns {
        /// From the core position to the true one.
        offset: V3,
        slowest_pace: f32,
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Motion {
    Cycle(Cycle),
    Swing(Swing),
}

/// One overlay of one missile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Layer {
    envelope: Envelope,
    motion: Motion,
}

impl Layer {
    /// Starts the envelope's next stretch, or draws a new wavelength, if that is due.
    #[inline(always)]
    fn settle(&mut self, core: &Core, leg: &Leg, rng: KeyedRng, context: &Context) {
        let plan = &context.plans.overlays[self.envelope.row as usize];
        self.envelope.settle(plan.index, core, leg, rng, context);
        if let (Motion::Cycle(cycle), MotionPlan::Cycle(cycle_plan)) =
            (&mut self.motion, &plan.motion)
        {
            cycle_plan.settle(cycle, rng, plan.index);
        }
    }

    #[inline(always)]
    fn read(kind: OverlayKind, columns: &[Column], offset: usize, lane: usize) -> Self {
        let motion = match kind {
            OverlayKind::Revolver => {
                Motion::Swing(Record::read_from(columns, offset + Envelope::WIDTH, lane))
            }
            _ => Motion::Cycle(Record::read_from(columns, offset + Envelope::WIDTH, lane)),
        };
        Self { envelope: Envelope::read_from(columns, offset, lane), motion }
    }

    /// Gives the offset of what follows.
    #[inline(always)]
    fn write(&self, columns: &mut [Column], offset: usize, lane: usize) -> usize {
        let offset = self.envelope.write_to(columns, offset, lane);
        match &self.motion {
            Motion::Cycle(cycle) => cycle.write_to(columns, offset, lane),
            Motion::Swing(swing) => swing.write_to(columns, offset, lane),
        }
    }
}

fn layer_width(kind: OverlayKind) -> usize {
    Envelope::WIDTH + if kind == OverlayKind::Revolver { Swing::WIDTH } else { Cycle::WIDTH }
}

/// How many columns a missile's overlays take: the sway, then each one's envelope and motion.
pub(super) fn width(kinds: OverlayKinds) -> usize {
    let layers: usize = kinds.into_iter().flatten().map(layer_width).sum();
    if layers == 0 { 0 } else { Sway::WIDTH + layers }
}

/// From a missile's core position to its true one.
#[inline(always)]
pub(super) fn offset(block: &[Column], lane: usize, layout: &Layout) -> V3 {
    if layout.key.has_overlays() {
        Sway::read_from(block, layout.overlays, lane).offset
    } else {
        V3::zero()
    }
}

/// Starts the overlays of a missile that has just been put in a pool that has some.
#[inline(never)]
pub(super) fn start_overlays(
    block: &mut [Column],
    lane: usize,
    layout: &Layout,
    missile: &Missile,
    origin: &Origin,
    context: &Context,
) {
    let (plans, rng) = (context.plans, KeyedRng::new(context.seed, origin.key));
    let sway = Sway { offset: V3::zero(), slowest_pace: slowest_pace(block, lane, layout, plans) };
    let mut offset = sway.write_to(block, layout.overlays, lane);
    for row in plans.mover(origin.mover).overlays.into_iter().flatten() {
        let motion = plans.overlays[row as usize].begin(origin, rng);
        let mut layer = Layer { envelope: Envelope::at_launch(row), motion };
        layer.settle(&missile.core, &missile.leg, rng, context);
        offset = layer.write(block, offset, lane);
    }
}

/// Brings a missile's overlays up to date with its phase, its knots and its half cycles.
#[inline(never)]
pub(super) fn settle_overlays(
    block: &mut [Column],
    lane: usize,
    layout: &Layout,
    origin: &Origin,
    context: &Context,
) {
    let (core, rng) = (Core::read_from(block, 0, lane), KeyedRng::new(context.seed, origin.key));
    let mut leg = Leg::BLANK;
    leg.load(layout.key.driver, &block[Layout::LEG..], lane);
    let slowest = slowest_pace(block, lane, layout, context.plans);
    slowest.write(&mut view_mut::<SwayColumns>(block, layout.overlays).slowest_pace, lane);
    core.pace.at_least(slowest).write(&mut view_mut::<CoreColumns>(block, 0).pace, lane);
    let mut offset = layout.overlays + Sway::WIDTH;
    for kind in layout.key.overlays.into_iter().flatten() {
        let mut layer = Layer::read(kind, block, offset, lane);
        layer.settle(&core, &leg, rng, context);
        offset = layer.write(block, offset, lane);
    }
}

/// Overlays must not stretch a phase that takes a set time.
#[inline(always)]
fn slowest_pace(block: &[Column], lane: usize, layout: &Layout, plans: &Plans) -> f32 {
    let keeps_time = |phase: u32| plans.phases[phase as usize].driver.keeps_time();
    let [phase, newest] = layout.phases(block, lane);
    if keeps_time(phase) || keeps_time(newest) { 1.0 } else { SLOWEST_PACE }
}
