//! What is valid in a mover, but unlikely to be what its designer meant.

use glam::Vec3;

use super::{
    Arrival, Driver, Mover, Outro, Overlay, OverlayKind, Part, Phase, ThrowFacing, TurnType, Varied,
};
use crate::lanes::Lanes;

/// A turning circle of a smaller radius, in cells, fits within the default impact range.
const HARMLESS_RADIUS: f32 = 0.1;
/// A turn rate that all but reverses a missile in one default tick, and so is as good as instant.
const HARMLESS_TURN_RATE: f32 = 5_400.0;
const FORWARD: Vec3 = Vec3::NEG_Y;

/// Something to warn a designer of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Oddity {
    pub part: Part,
    /// In plain words, since XML and TOML spell the fields differently.
    pub message: String,
}

impl Mover {
    /// Everything about this mover that deserves a warning.
    pub(crate) fn oddities(&self) -> Vec<Oddity> {
        let phases = self.inherited_phases();
        let paces = paces(&phases);
        let last = phases.len() - 1;
        let last_reached = (0..last).find(|&i| !can_end(&phases[i], paces[i])).unwrap_or(last);
        let moves = paces[..=last_reached].iter().any(|pace| pace.moves);

        let mut oddities = Vec::new();
        let mut note = |part, message: Option<String>| {
            oddities.extend(message.map(|message| Oddity { part, message }));
        };
        note(Part::Whole, (!moves).then(|| "it never moves: nothing gives it speed".into()));
        for (index, (phase, written)) in phases.iter().zip(self.phases()).enumerate() {
            let part = Part::Phase(index);
            if index > last_reached {
                note(
                    part,
                    Some(format!("it cannot be reached, as phase {last_reached} never ends")),
                );
                continue;
            }
            note(part, speed_above_max(phase));
            note(part, min_above_max(phase, written));
            note(part, ballistic_timing(phase, paces[index]));
            note(part, endless_skid(phase, written));
            note(part, spare_scales(written, self.overlays().len()));
            if index < last {
                note(part, mixed_signs(phase));
            }
            if index == last_reached {
                note(part, (index < last).then(|| why_endless(phase).into()));
                note(part, (index == last).then(|| never_arrives(phase)).flatten());
                note(part, moves.then(|| cannot_close_in(phase, paces[index])).flatten());
            }
        }
        for (index, overlay) in self.overlays().iter().enumerate() {
            let part = Part::Overlay(index);
            note(part, no_wavelength(overlay));
            note(part, no_scale(&phases[..=last_reached], index));
            note(part, fields_of_another_kind(overlay));
        }
        oddities
    }
}

/// How fast a phase can go, at best.
#[derive(Clone, Copy)]
struct Pace {
    /// In cells a second. Infinite when it has no bound, or depends on the distance.
    top_speed: f32,
    moves: bool,
}

fn paces(phases: &[Phase]) -> Vec<Pace> {
    let mut carried = 0.0;
    let mut ballistic_speed = None;
    let pace = |(index, phase): (usize, &Phase)| {
        let speed = phase.speed.map(greatest);
        let top_speed = if phase.driver == Some(Driver::Ballistic) {
            ballistic_speed = speed.or(ballistic_speed);
            let timed = phase.flight_time.map(|_| f32::INFINITY);
            timed.or(ballistic_speed).or(phase.max_speed).or(phase.min_speed).unwrap_or(0.0)
        } else {
            let free = if gains_speed(phase) { f32::INFINITY } else { speed.unwrap_or(carried) };
            let least = phase.min_speed.unwrap_or(0.0);
            let raised = if free < least { least } else { free };
            phase.max_speed.filter(|&most| most < raised).unwrap_or(raised)
        };
        let is_throw = phase.driver == Some(Driver::Throw);
        carried = if is_throw && faces_elsewhere(phase, index) { 0.0 } else { top_speed };
        let falls = is_throw && phase.gravity.is_some_and(|gravity| gravity != 0.0);
        Pace { top_speed, moves: top_speed > 0.0 || falls }
    };
    phases.iter().enumerate().map(pace).collect()
}

fn greatest(value: Varied) -> f32 {
    value.base + value.range
}

fn gains_speed(phase: &Phase) -> bool {
    let everywhere = phase.acceleration.map_or(0.0, greatest);
    let arc = phase.arc_accelerations.filter(|_| phase.driver == Some(Driver::Parabola));
    let arc = arc.unwrap_or_default();
    [arc.launch, arc.ascent, arc.apex, arc.descent, arc.land].iter().any(|a| everywhere + a > 0.0)
}

/// Whether a throw's nose points off its course when the target is straight ahead.
fn faces_elsewhere(throw: &Phase, index: usize) -> bool {
    let nose = match throw.throw_facing.unwrap_or_default() {
        ThrowFacing::ThrowForward => return false,
        ThrowFacing::None if index == 0 => return false,
        ThrowFacing::Vectored => throw.throw_forward.unwrap_or(FORWARD),
        _ => FORWARD,
    };
    nose.normalize().dot(throw.throw_direction.unwrap_or(FORWARD).normalize()) < 0.999
}

fn is_arc(phase: &Phase) -> bool {
    matches!(phase.driver, Some(Driver::Ballistic | Driver::Parabola))
}

/// Whether a phase that is not the last can hand over.
fn can_end(phase: &Phase, pace: Pace) -> bool {
    let at_once = phase.outro.is_some_and(|outro| outro.blend_at == Varied::default());
    phase.timeout.is_some() || at_once || (pace.moves && (phase.outro.is_some() || is_arc(phase)))
}

fn why_endless(phase: &Phase) -> &'static str {
    if phase.outro.is_some() || is_arc(phase) {
        "it cannot end: it stands still and has no timeout"
    } else {
        "it cannot end: it has no outro and no timeout"
    }
}

fn speed_above_max(phase: &Phase) -> Option<String> {
    let (speed, most) = (phase.speed?.base, phase.max_speed?);
    (speed > most && phase.driver != Some(Driver::Ballistic))
        .then(|| format!("its speed of {speed} is above its max speed of {most}, which wins"))
}

fn min_above_max(phase: &Phase, written: &Phase) -> Option<String> {
    // A phase that inherits both would repeat the warning.
    written.min_speed.or(written.max_speed)?;
    let (least, most) = (phase.min_speed?, phase.max_speed?);
    (least > most)
        .then(|| format!("its min speed of {least} is above its max speed of {most}, which wins"))
}

fn ballistic_timing(phase: &Phase, pace: Pace) -> Option<String> {
    match (phase.driver?, phase.speed, phase.flight_time) {
        (Driver::Ballistic, Some(_), Some(_)) => {
            Some("it has both a speed and a flight time; the flight time wins".into())
        }
        (Driver::Ballistic, None, None) => Some(format!(
            "it has neither a speed nor a flight time, and falls back on a speed of {}",
            pace.top_speed
        )),
        _ => None,
    }
}

fn endless_skid(phase: &Phase, written: &Phase) -> Option<String> {
    let set_here = written.powerslide_angle.or(written.powerslide_deceleration).is_some();
    let skids = phase.driver? == Driver::Guidance && phase.powerslide_angle? > 0.0;
    let grips = phase.powerslide_deceleration.is_some_and(|deceleration| deceleration > 0.0);
    ((set_here || written.driver.is_some()) && skids && !grips)
        .then(|| "its powerslide has no deceleration, so a skid never ends".into())
}

fn spare_scales(written: &Phase, overlays: usize) -> Option<String> {
    (written.overlay_scales.len() > overlays)
        .then(|| format!("it gives a scale to overlay {overlays}, which the mover does not have"))
}

fn mixed_signs(phase: &Phase) -> Option<String> {
    let Outro { blend_at, stop_at } = phase.outro?;
    let (blend_at, stop_at) = (blend_at.base, stop_at?.base);
    (blend_at * stop_at < 0.0).then(|| {
        format!(
            "its outro has mixed signs ({blend_at} and {stop_at}), so the length of the blend \
             depends on the distance to the target"
        )
    })
}

fn never_arrives(last: &Phase) -> Option<String> {
    (last.arrival? == Arrival::Never && last.timeout.is_none() && !is_arc(last))
        .then(|| "it cannot end: it never tests for arrival and has no timeout".into())
}

/// Why the phase that a flight ends in may fail to bring it to the target.
fn cannot_close_in(phase: &Phase, pace: Pace) -> Option<String> {
    if !pace.moves {
        return phase.timeout.is_none().then(|| "it has no speed, so the missile stops".into());
    }
    let rate = phase.turn_rate?;
    let quickens = phase.turn_acceleration.is_some_and(|a| a.yaw.base > 0.0 || a.pitch.base > 0.0);
    if phase.driver? != Driver::Guidance || phase.arrival == Some(Arrival::Never) || quickens {
        return None;
    }
    let (yaw, pitch) = (rate.yaw.base, rate.pitch.base);
    // With no roll it cannot bring its quicker axis to bear, so the slower one may have to do.
    let is_stiff = rate.roll == Varied::default() && phase.turn_type != Some(TurnType::Optimal);
    let (slower, quicker) = (yaw.at_most(pitch), yaw.at_least(pitch));
    let degrees = if is_stiff && slower > 0.0 { slower } else { quicker };
    if degrees == 0.0 {
        return Some("its turn rate is 0, so it cannot steer toward the target".into());
    }
    let radius = pace.top_speed / degrees.to_radians();
    (degrees < HARMLESS_TURN_RATE && radius > HARMLESS_RADIUS).then(|| {
        let circle = match radius {
            f32::INFINITY => "with no max speed, its turning circle has no bound".into(),
            _ => format!("its turning circle has a radius of {radius:.2} cells"),
        };
        format!(
            "the last phase can orbit its target: at {degrees} degrees a second {circle}; \
             end with a phase that turns instantly"
        )
    })
}

fn no_wavelength(overlay: &Overlay) -> Option<String> {
    (overlay.kind != OverlayKind::Revolver && overlay.wavelength.map_or(0.0, greatest) == 0.0)
        .then(|| "it has no wavelength, so it does nothing".into())
}

fn no_scale(phases: &[Phase], overlay: usize) -> Option<String> {
    let mut scales = phases.iter().filter_map(|phase| phase.overlay_scales.get(overlay));
    scales
        .all(|&scale| scale == Varied::default())
        .then(|| "it has no scale in any phase, so it does nothing".into())
}

fn fields_of_another_kind(overlay: &Overlay) -> Option<String> {
    match overlay.kind {
        OverlayKind::Revolver => (overlay.wavelength.is_some()
            || overlay.wavelength_change.is_some())
        .then(|| "a revolver makes no use of a wavelength".into()),
        OverlayKind::Wave | OverlayKind::Orbit => (overlay.speed.or(overlay.max_speed))
            .or(overlay.acceleration)
            .map(|_| "only a revolver makes use of a speed or an acceleration".into()),
    }
}
