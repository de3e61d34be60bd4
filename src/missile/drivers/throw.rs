//! A throw: off in a set direction, bent only by gravity.

use super::common::{DriverRows, Proposal, Start, ThrustColumns, View};
use super::nose::NoseMode;
use crate::lanes::{At, Column, Frame, Lanes, Mask, V3, cos, sin};
use crate::missile::records::{CoreColumns, Draw, Rate, RowFlag, speed_limits};
use crate::model::{Band, Phase, ThrowFacing};
use crate::store::{record, view_mut};

/// The cosine of one degree. A nose this near the throw's direction does not differ from it.
const ALIGNED: f32 = 0.999_85;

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

pub(crate) fn plan(phase: &Phase, is_first: bool, rate: Rate) -> DriverRows {
    let unit = |local: Option<glam::Vec3>| {
        local.map_or(Frame::LOCAL.forward, |v| V3::from(v).normalized())
    };
    let (facing, bands) =
        (phase.throw_facing.unwrap_or_default(), [phase.throw_yaw, phase.throw_pitch]);
    let [least, greatest] = speed_limits(phase, rate);
    let gravity = rate.per_tick_squared(phase.gravity.filter(|_| greatest > 0.0).unwrap_or(0.0));
    // Along the throw, in the missile's local frame.
    let aim = Frame::LOCAL.turned_upright_to(unit(phase.throw_direction));
    let vectored =
        if facing == ThrowFacing::Vectored { unit(phase.throw_forward) } else { V3::zero() };
    let [yaw, pitch] = bands.map(Option::unwrap_or_default);
    let mut rows = DriverRows::default();
    rows.each_tick[0] = [least, greatest, gravity, NoseMode::new(facing, is_first).0];
    rows.start = [
        aim.forward.row(RowFlag::encode(bands != [None; 2])),
        vectored.row(RowFlag::encode(facing == ThrowFacing::LauncherForward)),
        aim.up.row(RowFlag::encode(yaw.gap.is_some() && pitch.gap.is_some())),
        band_row(yaw),
        band_row(pitch),
    ];
    rows
}

/// A band with no gap has an empty one at its end.
fn band_row(Band { span: [least, greatest], gap }: Band) -> [f32; 4] {
    let [from, to] = gap.unwrap_or([greatest; 2]);
    [least, from, to, greatest]
}

impl ThrowColumns {
    #[inline(always)]
    pub fn begin<L: Lanes>(&mut self, start: &Start<L>) {
        let &Start { at, core, phase, birth, .. } = start;
        let [x, y, z, has_bands] = phase.row(|it| it.start[0]);
        let (mut local, has_bands) = (V3::new(x, y, z), RowFlag(has_bands).is_set());
        if has_bands.any() {
            local = has_bands.select3(deflected(local, start), local);
        }
        let [x, y, z, faces_as_launcher] = phase.row(|it| it.start[1]);
        let (frame, vectored) = (core.frame.get(at), V3::new(x, y, z));
        let direction = frame.to_world(local);
        let is_vectored = vectored.length_squared().is_gt(L::zero());
        let nose = is_vectored.select3(frame.to_world(vectored), direction);
        self.direction.set(at, direction);
        self.fall.set(at, L::zero());
        self.nose.set(at, RowFlag(faces_as_launcher).is_set().select3(birth.facing(at), nose));
    }

    /// The lanes whose noses point the way that they were thrown, so that their speed can carry over.
    /// `row` is their phase's.
    #[inline(always)]
    pub fn faces_course<L: Lanes>(&self, at: At<L>, core: &CoreColumns, row: [L; 4]) -> L::Mask {
        let (forward, direction) = (core.frame.forward.get(at), self.direction.get(at));
        let nose =
            NoseMode(row[3]).nose(forward, self.nose.get(at), direction, core.gap_to_target(at));
        nose.dot(direction).is_ge(L::splat(ALIGNED))
    }
}

/// Turns a throw by a yaw and a pitch that are drawn evenly over what the bands allow.
#[inline(always)]
fn deflected<L: Lanes>(forward: V3<L>, &Start { phase, draws, .. }: &Start<L>) -> V3<L> {
    let [x, y, z, has_two_gaps] = phase.row(|it| it.start[2]);
    let (mut yaws, mut pitches) =
        (BandLanes(phase.row(|it| it.start[3])), BandLanes(phase.row(|it| it.start[4])));
    // With a gap in both, only the rectangle of the two gaps is empty. The rest is the strips to
    // its left and right, and the pieces above and below it.
    let has_two_gaps = RowFlag(has_two_gaps).is_set();
    if has_two_gaps.any() {
        let (all_pitches, yaw_gap) = (pitches.between(0, 3), yaws.between(1, 2));
        let (strips, pieces) = (
            all_pitches.open_width() * yaws.open_width(),
            pitches.open_width() * yaw_gap.open_width(),
        );
        let is_strip = is_first(draws.unit(Draw::ThrowSide, phase.index), strips, pieces);
        pitches.replace(has_two_gaps & is_strip, all_pitches);
        yaws.replace(has_two_gaps & !is_strip, yaw_gap);
    }
    let yaw = yaws.angle(draws.unit(Draw::ThrowYaw, phase.index)) / L::splat(360.0);
    let pitch = pitches.angle(draws.unit(Draw::ThrowPitch, phase.index)) / L::splat(360.0);
    let aim = Frame { forward, up: V3::new(x, y, z) };
    (forward * cos(yaw) - aim.left() * sin(yaw)) * cos(pitch) + aim.up * sin(pitch)
}

/// Picks between two things by their sizes, or by halves if neither has any.
#[inline(always)]
fn is_first<L: Lanes>(unit: L, first: L, second: L) -> L::Mask {
    let has_size = (first + second).is_gt(L::zero());
    (has_size & (unit * (first + second)).is_lt(first)) | (!has_size & unit.is_lt(L::splat(0.5)))
}

/// A [`band_row`] for each lane.
#[derive(Clone, Copy)]
struct BandLanes<L>([L; 4]);

impl<L: Lanes> BandLanes<L> {
    /// The band with no gap between two of its edges.
    #[inline(always)]
    fn between(self, first: usize, last: usize) -> Self {
        Self([self.0[first], self.0[last], self.0[last], self.0[last]])
    }

    #[inline(always)]
    fn replace(&mut self, lanes: L::Mask, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = lanes.select(other, *own);
        }
    }

    #[inline(always)]
    fn open_width(self) -> L {
        let [least, from, to, greatest] = self.0;
        (from - least) + (greatest - to)
    }

    #[inline(always)]
    fn angle(self, unit: L) -> L {
        let ([least, from, to, greatest], width) = (self.0, self.open_width());
        is_first(unit, from - least, greatest - to)
            .select(least + unit * width, greatest - (L::one() - unit) * width)
    }
}

#[inline(always)]
pub(super) fn coast<L: Lanes>(
    thrust: &mut ThrustColumns,
    own: &mut [Column],
    view: &View<L>,
) -> Proposal<L> {
    let &View { at, core, rows, .. } = view;
    let throw = view_mut::<ThrowColumns>(own, 0);
    let [least, greatest, gravity, mode] = at.look_up(&thrust.phase, rows, |row| row.driver[0]);
    let (pace, old_fall) = (view.pace, throw.fall.get(at));
    let fall = old_fall + gravity * pace;
    throw.fall.set(at, fall);
    let thrown = throw.direction.get(at) * thrust.accelerate(at, None, least, greatest);
    let motion = thrown.with_z(thrown.z - (old_fall + fall) * 0.5) * pace;

    let frame = core.frame.get(at);
    let to_target = core.aim.get(at) - core.position.get(at) - motion;
    let nose = NoseMode(mode).nose(frame.forward, throw.nose.get(at), motion, to_target);
    let turns = NoseMode(mode).turns();
    let frame = Frame::select(turns, frame.turned_upright_to(nose), frame);
    Proposal::new(motion, frame)
}
