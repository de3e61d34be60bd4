//! An overlay, compiled.

use super::motion::{CyclePlan, Motion, SwingPlan};
use crate::lanes::{Frame, V3};
use crate::missile::records::{Draw, Origin, Rate};
use crate::model::limits::OVERLAYS;
use crate::model::mover::OverlayKind;
use crate::model::{Overlay, Phase, Polarity, Varied};
use crate::store::KeyedRng;

pub(crate) type OverlayKinds = [Option<OverlayKind>; OVERLAYS];

/// The ellipse's half-axes, in the missile's frame. A wave has no second one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverlayRow {
    pub at_quarter_turn: [f32; 4],
    pub at_start: [f32; 4],
}

#[derive(Clone, Debug)]
pub(crate) enum MotionPlan {
    Cycle(CyclePlan),
    Swing(SwingPlan),
}

#[derive(Clone, Debug)]
pub(crate) struct OverlayPlan {
    pub kind: OverlayKind,
    /// Its place in its mover.
    pub index: u32,
    polarity: Polarity,
    pub motion: MotionPlan,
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
    pub fn begin(&self, origin: &Origin, rng: KeyedRng) -> Motion {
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
