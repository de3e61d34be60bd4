//! An overlay, compiled.

use crate::lanes::{Frame, V3};
use crate::missile::records::{Origin, Rate, converted, varied_row};
use crate::model::limits::{MAGNITUDE, OVERLAYS};
use crate::model::mover::OverlayKind;
use crate::model::{Overlay, Phase, Polarity, Varied};

pub(crate) type OverlayKinds = [Option<OverlayKind>; OVERLAYS];

/// The ellipse's half-axes, in the missile's frame. A wave has no second one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OverlayRow {
    pub at_quarter_turn: [f32; 4],
    pub at_start: [f32; 4],
}

/// The constants that are gathered as an overlay begins.
#[derive(Clone, Debug)]
pub(crate) struct OverlayPlan {
    pub kind: OverlayKind,
    /// A cycle's wavelength, its range, and the chance that it changes at a half cycle. Or a swing's
    /// speed and top speed, with their ranges.
    pub motion: [f32; 4],
    /// The chance that it starts the negative way, the flag of an [`Origin`] that also makes it, and a
    /// swing's acceleration with its range.
    pub start: [f32; 4],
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
        let motion = if overlay.kind == OverlayKind::Revolver {
            let speeds =
                [overlay.speed.unwrap_or_default(), overlay.max_speed.unwrap_or(MAGNITUDE.into())];
            let [speed, top] =
                speeds.map(|it| converted(it, |degrees| rate.per_tick(degrees / 360.0)));
            varied_row(speed, top)
        } else {
            let length = overlay.wavelength.filter(|&length| length != Varied::default())?;
            let chance = overlay.wavelength_change.filter(|_| length.range > 0.0);
            [length.base, length.range, chance.unwrap_or(0.0), 0.0]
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
        let (chance, flag) = match overlay.polarity.unwrap_or_default() {
            Polarity::Positive => (0.0, 0),
            Polarity::Negative => (1.0, 0),
            Polarity::Random => (0.5, 0),
            Polarity::AlternateAttacks => (0.0, Origin::ODD_ATTACK),
            Polarity::AlternateMissiles => (0.0, Origin::ODD_MISSILE),
        };
        let gain = overlay.acceleration.unwrap_or_default();
        let gain = converted(gain, |degrees| rate.per_tick_squared(degrees / 360.0));
        let start = [chance, flag.into(), gain.base, gain.range];
        Some((Self { kind: overlay.kind, motion, start }, row))
    }
}
