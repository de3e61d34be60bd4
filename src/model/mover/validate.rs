//! The one check that every mover passes, whatever its source. The kernels trust its result.

use std::fmt;

use glam::Vec3;

use super::{Axes, Band, Outro, Overlay, Phase, Varied};
use crate::model::limits::{MAGNITUDE, NAME_BYTES, OVERLAYS, PHASES, is_direction};

/// Where in a mover something is. Phases and overlays count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    Phase(usize),
    Overlay(usize),
}

/// The start of a message about the part.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => Ok(()),
            Self::Phase(index) => write!(f, "phase {index}: "),
            Self::Overlay(index) => write!(f, "overlay {index}: "),
        }
    }
}

/// What is wrong with a mover.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub part: Part,
    /// The field, by the name of its setter.
    pub field: &'static str,
    /// The rest of a sentence that starts with the field's name.
    pub problem: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}`{}` {}", self.part, self.field, self.problem)
    }
}

type Checked = Result<(), String>;

pub(super) fn check(own_name: &str, phases: &[Phase], overlays: &[Overlay]) -> Result<(), Fault> {
    let whole = [
        ("name", name(own_name)),
        ("phases", count(phases.len(), 1, PHASES)),
        ("overlays", count(overlays.len(), 0, OVERLAYS)),
    ];
    first_fault(Part::Whole, whole)?;
    for (index, phase) in phases.iter().enumerate() {
        check_phase(Part::Phase(index), phase)?;
    }
    for (index, overlay) in overlays.iter().enumerate() {
        check_overlay(Part::Overlay(index), overlay)?;
    }
    Ok(())
}

/// Pairs each field's name with the result of its rule, if the field is set.
macro_rules! rules {
    ($owner:ident { $($field:ident: $rule:expr,)* }) => {
        [$((stringify!($field), $owner.$field.map_or(Ok(()), $rule)),)*]
    };
}

fn check_phase(part: Part, phase: &Phase) -> Result<(), Fault> {
    let checks = rules!(phase {
        speed: varied_amount,
        flight_time: varied_amount,
        gravity: signed,
        outro: |marks| outro(marks, MAGNITUDE),
        outro_altitude: |marks| outro(marks, 1.0),
        timeout: |seconds| amount(seconds).and(require(seconds > 0.0, || "cannot be 0".into())),
        acceleration: varied_signed,
        min_speed: amount,
        max_speed: amount,
        turn_rate: turn_rate,
        turn_acceleration: |axes: Axes| axes.to_array().into_iter().try_for_each(varied_signed),
        powerslide_angle: |degrees| within(degrees, 0.0, 360.0),
        powerslide_deceleration: amount,
        arc_height: varied_amount,
        arc_stretches: |s| [s.launch, s.before_apex, s.after_apex, s.land]
            .into_iter()
            .try_for_each(amount),
        arc_accelerations: |a| [a.launch, a.ascent, a.apex, a.descent, a.land]
            .into_iter()
            .try_for_each(signed),
        throw_direction: direction,
        throw_yaw: band,
        throw_pitch: band,
        throw_forward: direction,
        clearance: amount,
        clearance_lookahead: amount,
        clearance_acceleration: amount,
    });
    first_fault(part, checks)?;
    let scales = count(phase.overlay_scales.len(), 0, OVERLAYS)
        .and(phase.overlay_scales.iter().copied().try_for_each(varied_signed));
    first_fault(part, [("overlay_scales", scales)])
}

fn check_overlay(part: Part, overlay: &Overlay) -> Result<(), Fault> {
    let checks = rules!(overlay {
        axis: direction,
        wavelength: varied_amount,
        wavelength_change: |probability| within(probability, 0.0, 1.0),
        speed: varied_signed,
        max_speed: varied_amount,
        acceleration: varied_amount,
    });
    first_fault(part, checks)
}

fn first_fault<const N: usize>(
    part: Part,
    checks: [(&'static str, Checked); N],
) -> Result<(), Fault> {
    checks
        .into_iter()
        .try_for_each(|(field, checked)| checked.map_err(|problem| Fault { part, field, problem }))
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

fn name(name: &str) -> Checked {
    require(!name.is_empty(), || "is empty".into())?;
    require(name.len() <= NAME_BYTES, || format!("is longer than {NAME_BYTES} bytes"))
}

fn count(found: usize, least: usize, most: usize) -> Checked {
    require((least..=most).contains(&found), || {
        format!("has {found} entries; expected {least} to {most}")
    })
}

fn within(value: f32, low: f32, high: f32) -> Checked {
    require((low..=high).contains(&value), || {
        format!("is {value}; expected a number from {low} to {high}")
    })
}

fn amount(value: f32) -> Checked {
    within(value, 0.0, MAGNITUDE)
}

fn signed(value: f32) -> Checked {
    within(value, -MAGNITUDE, MAGNITUDE)
}

fn range(value: Varied) -> Checked {
    amount(value.range).map_err(|problem| format!("has a range that {problem}"))
}

fn varied_amount(value: Varied) -> Checked {
    amount(value.base).and(range(value))
}

fn varied_signed(value: Varied) -> Checked {
    signed(value.base).and(range(value))
}

fn turn_rate(axes: Axes) -> Checked {
    let rate = |rate: Varied| match rate.base {
        Phase::INSTANT => range(rate),
        _ => varied_amount(rate),
    };
    axes.to_array().into_iter().try_for_each(rate)
}

fn outro(outro: Outro, limit: f32) -> Checked {
    let mut marks = [outro.blend_at].into_iter().chain(outro.stop_at);
    marks.try_for_each(|mark| within(mark.base, -limit, limit).and(range(mark)))
}

fn direction(vector: Vec3) -> Checked {
    vector.to_array().into_iter().try_for_each(signed)?;
    require(is_direction(vector), || "is zero; expected a direction".into())
}

fn band(band: Band) -> Checked {
    let [least, greatest] = band.span;
    band.span.into_iter().try_for_each(|angle| within(angle, -360.0, 360.0))?;
    let mut gap = band.gap.into_iter().flatten();
    gap.try_for_each(|angle| within(angle, least, greatest))
        .map_err(|problem| format!("has a gap with an end that {problem}"))
}
