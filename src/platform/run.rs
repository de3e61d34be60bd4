//! Runs of quiet ticks, in which a pose is a plain function of the tick, and the kernel that plays
//! them.
//!
//! A lane whose run is over stays as it is, so a block can be stepped for the sake of any one lane.

use super::traveller::Traveller;
use crate::lanes::{At, Frame, Lanes, Mask, Prefetch, V3, each_at, kernel};
use crate::model::platform::{Cubic, PlatformRotation, level_frame, squared_up};
use crate::store::record;

record! {
    /// The position through a run.
    struct Travel / TravelColumns {
        /// The ticks of the run that have been played, and all of them.
        ticks: f32,
        length: f32,
        /// A cubic in `ticks`.
        constant: V3,
        linear: V3,
        square: V3,
        cube: V3,
        /// At each end of the latest tick.
        before: V3,
        after: V3,
    }
}

record! {
    /// The rotation through a run. It is kept apart, so that what never turns never loads it.
    struct Turn / TurnColumns {
        /// [`YAWS`], [`BANKS`], or 0 to stay as it is.
        manner: f32,
        /// At each end of the latest tick.
        before: Frame,
        after: Frame,
        yaw: f32,
        yaw_step: f32,
        axes: Frame,
        axes_step: Frame,
    }
}

/// How many blocks before its turn a block is fetched.
const AHEAD: usize = 2;

const YAWS: f32 = -1.0;
const BANKS: f32 = 1.0;

impl Travel {
    /// A run of `length` ticks, which follows a tick from `before` to `after`.
    #[inline]
    pub fn new(course: Cubic, length: u32, before: V3, after: V3) -> Self {
        let Cubic([constant, linear, square, cube]) = course;
        Self { ticks: 0.0, length: length as f32, constant, linear, square, cube, before, after }
    }
}

impl Turn {
    pub fn still(before: Frame, after: Frame) -> Self {
        Self { before, after, ..Self::default() }
    }

    /// Sets it turning as a traveller does that gains `step` and `spin` in each tick.
    #[inline]
    pub fn following(self, traveller: &Traveller, step: f64, spin: f64) -> Self {
        let (Traveller { platform, distance, spun, .. }, piece) = (traveller, traveller.piece());
        let (share, change) = (piece.share(step), piece.frame_change);
        if let Some(yaw) = platform.yaw(piece, *distance, *spun) {
            let follows = platform.rotation == PlatformRotation::PathYaw;
            let yaw_step = if follows { piece.yaw_change * share } else { spin as f32 };
            return Self {
                manner: if yaw_step == 0.0 { 0.0 } else { YAWS },
                yaw,
                yaw_step,
                ..self
            };
        }
        let axes_step = Frame { forward: change.forward * share, up: change.up * share };
        let manner = if axes_step == Frame::default() { 0.0 } else { BANKS };
        Self { manner, axes: piece.axes_at(*distance), axes_step, ..self }
    }
}

/// A bit for each platform of a block.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flags {
    /// It has a run to play, or a tick that is due.
    pub awake: u16,
    /// Its rotation can change.
    pub turns: u16,
    /// Its run was over before the latest tick, which its traveller must play.
    pub due: u16,
    /// Its pose changed in the latest tick.
    pub moved: u16,
}

kernel! {
    pub(super) fn play_runs(
        flags: &mut [Flags],
        travels: &mut [TravelColumns],
        turns: &mut [TurnColumns],
    ) = play_blocks
}

#[inline(always)]
fn play_blocks<L: Lanes>(
    flags: &mut [Flags],
    travels: &mut [TravelColumns],
    turns: &mut [TurnColumns],
) {
    for block in 0..flags.len() {
        if flags[block].awake == 0 {
            continue;
        }
        if let Some(ahead) = flags.get(block + AHEAD) {
            Prefetch::of(&travels[block + AHEAD]).all();
            if ahead.awake & ahead.turns != 0 {
                Prefetch::of(&turns[block + AHEAD]).all();
            }
        }
        let (flags, travel, turn) = (&mut flags[block], &mut travels[block], &mut turns[block]);
        let (mut over, mut moved) = (0, 0);
        for at in each_at::<L>() {
            let (next, length) = (travel.ticks.get(at) + 1.0, travel.length.get(at));
            let (is_over, ticks) = (next.is_gt(length), next.at_most(length));
            travel.ticks.set(at, ticks);
            let mut change = advance(travel, at, ticks, is_over);
            if flags.awake & flags.turns != 0 {
                change = change + rotate(turn, at, ticks, is_over);
            }
            over |= at.bits(is_over);
            moved |= at.bits(change.is_gt(L::zero()));
        }
        (flags.due, flags.moved) = (over & flags.awake, moved);
    }
}

/// Gives a number that is above zero where the position changed.
#[inline(always)]
fn advance<L: Lanes>(travel: &mut TravelColumns, at: At<L>, ticks: L, is_over: L::Mask) -> L {
    let TravelColumns { constant, linear, square, cube, .. } = &*travel;
    let course = Cubic([constant.get(at), linear.get(at), square.get(at), cube.get(at)]);
    let before = travel.after.get(at);
    let after = is_over.select3(before, course.at(ticks));
    travel.before.set(at, before);
    travel.after.set(at, after);
    difference(before, after)
}

/// Gives a number that is above zero where the rotation changed.
#[inline(always)]
fn rotate<L: Lanes>(turn: &mut TurnColumns, at: At<L>, ticks: L, is_over: L::Mask) -> L {
    let (manner, before) = (is_over.select(L::zero(), turn.manner.get(at)), turn.after.get(at));
    let (yaws, banks) = (manner.is_le(L::splat(YAWS)), manner.is_ge(L::splat(BANKS)));
    let mut after = before;
    if yaws.any() {
        let yaw = turn.yaw.get(at) + turn.yaw_step.get(at) * ticks;
        after = Frame::select(yaws, level_frame(yaw), after);
    }
    if banks.any() {
        let (axes, step) = (turn.axes.get(at), turn.axes_step.get(at));
        let (forward, up) = (axes.forward + step.forward * ticks, axes.up + step.up * ticks);
        after = Frame::select(banks, squared_up(Frame { forward, up }), after);
    }
    turn.before.set(at, before);
    turn.after.set(at, after);
    difference(before.forward, after.forward) + difference(before.up, after.up)
}

/// Not a squared length, which could underflow to zero.
#[inline(always)]
fn difference<L: Lanes>(a: V3<L>, b: V3<L>) -> L {
    (a.x - b.x).abs() + (a.y - b.y).abs() + (a.z - b.z).abs()
}
