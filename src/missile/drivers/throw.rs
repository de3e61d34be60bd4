//! A throw: off in a set direction, bent only by gravity.

use super::common::{DriverContext, Start, leg_of, turned};
use super::nose::NoseMode;
use crate::lanes::{Frame, Lanes, V3, cos, each_at, kernel, sin};
use crate::missile::records::{Core, Draw, DriverRow, GOES_ON, Rate, Step, speed_limits};
use crate::model::{Band, Phase, ThrowFacing};
use crate::store::{Page, record, view_mut};

/// The cosine of one degree. A nose this near the throw's direction does not differ from it.
const ALIGNED: f32 = 0.999_85;

#[derive(Clone, Debug)]
pub(crate) struct ThrowPlan {
    /// Along the throw, in the missile's local frame.
    aim: Frame,
    bands: Option<[Band; 2]>,
    facing: ThrowFacing,
    nose_mode: NoseMode<f32>,
    vectored: V3,
}

record! {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Throw / ThrowColumns {
        direction: V3,
        /// The downward speed that gravity has added.
        fall: f32,
        /// The facing, if it is fixed.
        nose: V3,
    }
}

pub(crate) fn plan(phase: &Phase, is_first: bool, rate: Rate) -> (ThrowPlan, DriverRow) {
    let unit = |local: Option<glam::Vec3>| {
        local.map_or(Frame::LOCAL.forward, |v| V3::from(v).normalized())
    };
    let facing = phase.throw_facing.unwrap_or_default();
    let nose_mode = NoseMode::new(facing, is_first);
    let bands = [phase.throw_yaw, phase.throw_pitch];
    let plan = ThrowPlan {
        aim: Frame::LOCAL.turned_upright_to(unit(phase.throw_direction)),
        bands: (bands != [None; 2]).then(|| bands.map(Option::unwrap_or_default)),
        facing,
        nose_mode,
        vectored: unit(phase.throw_forward),
    };
    let [least, greatest] = speed_limits(phase, rate);
    let gravity = phase.gravity.filter(|_| greatest > 0.0).unwrap_or(0.0);
    let row = [least, greatest, rate.per_tick_squared(gravity), nose_mode.0];
    (plan, [row, [0.0; 4], [0.0; 4]])
}

impl ThrowPlan {
    pub fn begin(&self, start: &Start) -> Throw {
        let local = self.bands.map_or(self.aim.forward, |bands| {
            let [yaw, pitch] = deflection(bands, start).map(|degrees| degrees / 360.0);
            let level = self.aim.forward * cos(yaw) - self.aim.left() * sin(yaw);
            level * cos(pitch) + self.aim.up * sin(pitch)
        });
        let frame = start.core.frame(start.frame);
        let direction = frame.to_world(local);
        let nose = match self.facing {
            ThrowFacing::LauncherForward => start.origin.facing,
            ThrowFacing::Vectored => frame.to_world(self.vectored),
            _ => direction,
        };
        Throw { direction, fall: 0.0, nose }
    }

    /// Whether the nose points the way that it was thrown, so that its speed can carry over.
    pub fn faces_course(&self, throw: &Throw, core: &Core, frame: usize) -> bool {
        let to_target = core.aim - core.position;
        let nose =
            self.nose_mode.nose(core.frame(frame).forward, throw.nose, throw.direction, to_target);
        nose.dot(throw.direction) >= ALIGNED
    }
}

/// Draws a yaw and a pitch, evenly over what the bands allow.
fn deflection([yaw, pitch]: [Band; 2], start: &Start) -> [f32; 2] {
    let draw = |purpose: Draw| start.rng.unit(purpose, start.index);
    let (mut yaws, mut pitches) = (yaw, pitch);
    // With a gap in both, only the rectangle of the two gaps is empty. The rest is the strips to
    // its left and right, and the pieces above and below it.
    if let (Some(yaw_gap), Some(_)) = (yaw.gap, pitch.gap) {
        let strips = (Band { gap: None, ..pitch }, yaw);
        let pieces = (pitch, Band { span: yaw_gap, gap: None });
        let area = |(pitch, yaw): (Band, Band)| open_width(pitch) * open_width(yaw);
        let is_strip = is_first(draw(Draw::ThrowSide), area(strips), area(pieces));
        (pitches, yaws) = if is_strip { strips } else { pieces };
    }
    [angle_in(yaws, draw(Draw::ThrowYaw)), angle_in(pitches, draw(Draw::ThrowPitch))]
}

/// Picks between two things by their sizes, or by halves if neither has any.
fn is_first(unit: f32, first: f32, second: f32) -> bool {
    if first + second > 0.0 { unit * (first + second) < first } else { unit < 0.5 }
}

fn open_width(band: Band) -> f32 {
    let [least, greatest] = band.span;
    band.gap.map_or(greatest - least, |[from, to]| (from - least) + (greatest - to))
}

fn angle_in(band: Band, unit: f32) -> f32 {
    let [least, greatest] = band.span;
    match band.gap {
        Some([from, to]) if !is_first(unit, from - least, greatest - to) => {
            greatest - (1.0 - unit) * open_width(band)
        }
        _ => least + unit * open_width(band),
    }
}

kernel! {
    pub(crate) fn throw(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) = coast
}

#[inline(always)]
fn coast<L: Lanes>(page: &mut Page, leg: usize, context: &DriverContext, steps: &mut [Step]) {
    let rows = context.rows;
    for (block, step) in page.blocks().zip(steps) {
        let (core, thrust, own) = leg_of(block, leg);
        let throw = view_mut::<ThrowColumns>(own, 0);
        for at in each_at::<L>() {
            let [least, greatest, gravity, mode] =
                at.look_up(&thrust.phase, rows, |row| row.driver[0]);
            let (pace, old_fall) = (core.pace.get(at), throw.fall.get(at));
            let fall = old_fall + gravity * pace;
            throw.fall.set(at, fall);
            let thrown = throw.direction.get(at) * thrust.accelerate(at, None, least, greatest);
            let motion = thrown.with_z(thrown.z - (old_fall + fall) * 0.5) * pace;

            let frame = core.frames[context.frame_before & 1].get(at);
            let to_target = core.aim.get(at) - core.position.get(at) - motion;
            let nose = NoseMode(mode).nose(frame.forward, throw.nose.get(at), motion, to_target);
            let turns = NoseMode(mode).turns();
            let frame = Frame::select(turns, frame.turned_upright_to(nose), frame);
            step.propose(at, motion, L::splat(GOES_ON));
            turned(core, step, leg, context).set(at, frame);
        }
    }
}
