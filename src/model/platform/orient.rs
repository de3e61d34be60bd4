//! The rotation along a path, worked out at the joints between its pieces.

use super::Piece;
use crate::lanes::{Frame, Lanes, V3, atan2, cos, sin, wrap};

/// A direction with less than this in the ground plane, steeper than 75 degrees, has no heading.
const LEAST_FLAT: f32 = 0.25;

/// An upright frame, turned anticlockwise from +X by an angle in turns.
#[inline(always)]
pub(crate) fn level_frame<L: Lanes>(yaw: L) -> Frame<L> {
    Frame { forward: V3::new(cos(yaw), sin(yaw), L::zero()), up: V3::splat(V3::Z) }
}

/// Makes a blend of two frames orthonormal again.
#[inline(always)]
pub(crate) fn squared_up<L: Lanes>(axes: Frame<L>) -> Frame<L> {
    let forward = axes.forward.direction_or(V3::splat(V3::X));
    Frame { forward, up: axes.up.across(forward).direction_or(V3::splat(V3::Z)) }
}

#[derive(Clone, Copy)]
struct Joint {
    distance: f64,
    forward: V3,
}

/// Fills in the yaws and frames of a path that has some length.
pub(super) fn orient(pieces: &mut [Piece], closed: bool) {
    let joints = joints(pieces, closed);
    let (yaws, frames) = (yaws(&joints, closed), frames(&joints, closed));
    for (index, piece) in pieces.iter_mut().enumerate() {
        let (from, to) = (frames[index], frames[index + 1]);
        (piece.yaw, piece.yaw_change) = (yaws[index], wrap(yaws[index + 1] - yaws[index]));
        piece.frame = from;
        piece.frame_change = Frame { forward: to.forward - from.forward, up: to.up - from.up };
    }
}

/// A joint faces midway between the way in and the way out, so no piece turns by much more than a
/// right angle. Where the path doubles back, that is to the left.
fn joints(pieces: &[Piece], closed: bool) -> Vec<Joint> {
    let entry = |piece: &Piece| piece.curve.slope(0.0);
    let exit = |piece: &Piece| piece.curve.slope((piece.end - piece.start) as f32);
    let joint = |distance, way_in: V3, way_out: V3| {
        let sideways = V3::Z.cross(way_in).direction_or(V3::X);
        let sum = way_in + way_out;
        Joint { distance, forward: if sum.length() < 1.0e-3 { sideways } else { sum.normalized() } }
    };
    let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
    let (before, after) =
        if closed { (exit(last), entry(first)) } else { (entry(first), exit(last)) };
    let mut joints = vec![joint(0.0, before, entry(first))];
    joints.extend(pieces.windows(2).map(|two| joint(two[0].end, exit(&two[0]), entry(&two[1]))));
    joints.push(joint(last.end, exit(last), after));
    joints
}

/// Rotation-minimising frames. Round a loop they come back twisted, which is undone evenly.
fn frames(joints: &[Joint], closed: bool) -> Vec<Frame> {
    let first = Frame::EAST.turned_upright_to(joints[0].forward);
    let mut last = first;
    let carry = |joint: &Joint| {
        last = squared_up(last.turned_to(joint.forward));
        last
    };
    let mut frames: Vec<_> = joints.iter().map(carry).collect();
    if closed {
        let twist = atan2(first.up.dot(last.left()), first.up.dot(last.up));
        let length = joints[joints.len() - 1].distance;
        for (frame, joint) in frames.iter_mut().zip(joints) {
            *frame = frame.rolled(twist * (joint.distance / length) as f32);
        }
    }
    frames
}

/// The heading at each joint. It jumps where a path passes through the vertical, so across a steep
/// part it goes evenly from the heading before to the heading after.
fn yaws(joints: &[Joint], closed: bool) -> Vec<f32> {
    let mut known: Vec<_> = (joints.iter())
        .filter(|joint| joint.forward.flat_length() >= LEAST_FLAT)
        .map(|joint| (joint.distance, atan2(joint.forward.y, joint.forward.x)))
        .collect();
    let (Some(&first), Some(&last)) = (known.first(), known.last()) else {
        return vec![0.0; joints.len()];
    };
    if closed {
        let length = joints[joints.len() - 1].distance;
        known.insert(0, (last.0 - length, last.1));
        known.push((first.0 + length, first.1));
    }
    let yaw = |joint: &Joint| {
        let next = known.partition_point(|&(distance, _)| distance <= joint.distance);
        let (from, to) = (known[next.saturating_sub(1)], known[next.min(known.len() - 1)]);
        let share = if to.0 > from.0 { (joint.distance - from.0) / (to.0 - from.0) } else { 0.0 };
        from.1 + wrap(to.1 - from.1) * share as f32
    };
    joints.iter().map(yaw).collect()
}
