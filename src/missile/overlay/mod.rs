//! Overlays: waves, orbits and revolvers that displace a missile from its core path.
//!
//! All three are a point on an ellipse, at an angle that a [`motion`] moves and a size that an
//! [`envelope`] sets. The [`sway`] kernel follows that point and paces the core to make up for it.

mod envelope;
mod motion;
mod sway;

use envelope::Envelope;
use motion::{Cycle, CyclePlan, Swing, SwingPlan};
pub(super) use sway::{OverlayScratch, overlays};

use super::Context;
use super::drivers::Leg;
use super::layout::Layout;
use super::plan::{MoverPlan, Rate};
use super::state::{Core, Draw, Origin};
use crate::lanes::{Column, Frame, V3};
use crate::model::limits::OVERLAYS;
use crate::model::mover::OverlayKind;
use crate::model::{Overlay, Phase, Polarity, Varied};
use crate::store::{Dice, Record, record};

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

    fn begin(&self, origin: &Origin, dice: Dice) -> Motion {
        let negative = match self.polarity {
            Polarity::Positive => false,
            Polarity::Negative => true,
            Polarity::Random => dice.unit(Draw::Polarity, self.index) < 0.5,
            Polarity::AlternateAttacks => origin.odd_attack,
            Polarity::AlternateMissiles => origin.odd_missile,
        };
        let sense = if negative { -1.0 } else { 1.0 };
        match &self.motion {
            MotionPlan::Cycle(plan) => Motion::Cycle(plan.begin(sense, dice, self.index)),
            MotionPlan::Swing(plan) => Motion::Swing(plan.begin(sense, dice, self.index)),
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

#[derive(Clone, Copy, Debug)]
enum Motion {
    Cycle(Cycle),
    Swing(Swing),
}

/// One overlay of one missile.
#[derive(Clone, Copy, Debug)]
struct Layer {
    envelope: Envelope,
    motion: Motion,
}

impl Layer {
    /// Starts the envelope's next stretch, or draws a new wavelength, if that is due.
    #[inline(always)]
    fn settle(&mut self, core: &Core, leg: &Leg, dice: Dice, context: &Context) {
        let plan = &context.plans.overlays[self.envelope.row as usize];
        self.envelope.settle(plan.index, core, leg, dice, context);
        if let (Motion::Cycle(cycle), MotionPlan::Cycle(cycle_plan)) =
            (&mut self.motion, &plan.motion)
        {
            cycle_plan.settle(cycle, dice, plan.index);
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

/// One missile's overlays. In a block, the sway is followed by each one's envelope and motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Overlays {
    sway: Sway,
    layers: [Option<Layer>; OVERLAYS],
}

impl Overlays {
    pub fn width(kinds: OverlayKinds) -> usize {
        let layers: usize = kinds.into_iter().flatten().map(layer_width).sum();
        if layers == 0 { 0 } else { Sway::WIDTH + layers }
    }

    /// At rest on the core path. [`Self::settle`] gives them somewhere to go.
    #[inline]
    pub fn at_launch(mover: &MoverPlan, origin: &Origin, context: &Context) -> Option<Self> {
        mover.overlays[0]?;
        let dice = Dice::new(context.seed, origin.key);
        let layer = |row: u32| Layer {
            envelope: Envelope::at_launch(row),
            motion: context.plans.overlays[row as usize].begin(origin, dice),
        };
        Some(Self { sway: Sway::default(), layers: mover.overlays.map(|row| row.map(layer)) })
    }

    pub fn offset(&self) -> V3 {
        self.sway.offset
    }

    /// Follows a change of phase. Overlays must not stretch a phase that `keeps_time`.
    #[inline(always)]
    pub fn settle(
        &mut self,
        core: &mut Core,
        leg: &Leg,
        keeps_time: bool,
        origin: &Origin,
        context: &Context,
    ) {
        self.sway.slowest_pace = if keeps_time { 1.0 } else { SLOWEST_PACE };
        core.pace = if keeps_time { 1.0 } else { core.pace };
        let dice = Dice::new(context.seed, origin.key);
        for layer in self.layers.iter_mut().flatten() {
            layer.settle(core, leg, dice, context);
        }
    }

    /// Does what has come due for a missile that stays in its phase, touching only what must be.
    #[inline]
    pub fn settle_in_place(
        block: &mut [Column],
        lane: usize,
        layout: &Layout,
        origin: &Origin,
        context: &Context,
    ) {
        let core = Core::read_from(block, 0, lane);
        let leg = Leg::read(layout.key.driver, &block[Layout::LEG..], lane);
        let mut offset = layout.overlays + Sway::WIDTH;
        for kind in layout.key.overlays.into_iter().flatten() {
            let mut layer = Layer::read(kind, block, offset, lane);
            layer.settle(&core, &leg, Dice::new(context.seed, origin.key), context);
            offset = layer.write(block, offset, lane);
        }
    }

    #[inline(always)]
    pub fn read([first, second]: OverlayKinds, columns: &[Column], lane: usize) -> Option<Self> {
        let layer = |kind, offset| Layer::read(kind, columns, Sway::WIDTH + offset, lane);
        let first = first?;
        let layers = [Some(layer(first, 0)), second.map(|kind| layer(kind, layer_width(first)))];
        Some(Self { sway: Sway::read_from(columns, 0, lane), layers })
    }

    #[inline(always)]
    pub fn write(&self, columns: &mut [Column], lane: usize) {
        let offset = self.sway.write_to(columns, 0, lane);
        self.layers
            .iter()
            .flatten()
            .fold(offset, |offset, layer| layer.write(columns, offset, lane));
    }
}
