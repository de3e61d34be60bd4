//! Throws: their direction, bands and facings.

use enfilade::{Band, Phase, ThrowFacing, Vec3, vec3};

use crate::support::*;

fn throw() -> Phase {
    Phase::throw().speed(8.0)
}

/// The yaw and pitch of each of many throws, in degrees.
fn deflections(phase: Phase) -> Vec<[f32; 2]> {
    let angles = |flight: &Flight| {
        let course = flight.course(1);
        [(-course.y).atan2(course.x), course.z.asin()].map(f32::to_degrees)
    };
    Shot::new([phase.timeout(0.1)]).salvo().iter().map(angles).collect()
}

#[test]
fn the_direction_is_in_the_launchers_frame_and_of_any_length() {
    let course = |phase| Shot::new([phase]).forward(Vec3::Y).fly().path[1].velocity;
    assert_at(course(throw()), Vec3::Y * 8.0, 1.0e-4);
    let left_forward_up = throw().throw_direction(vec3(20.0, -30.0, 60.0));
    assert_at(course(left_forward_up), vec3(-2.0, 3.0, 6.0) * (8.0 / 7.0), 1.0e-4);
}

#[test]
fn a_later_throw_is_in_the_frame_that_the_missile_has_by_then() {
    let flight = Shot::new([throw().throw_direction(Vec3::X).outro(1.0), Phase::new()]).fly();
    assert_at(flight.course(4), Vec3::Y, 1.0e-5);
    assert_at(flight.course(5), -Vec3::X, 1.0e-5);
}

#[test]
fn gravity_bends_a_throw() {
    for (phase, gravity) in [(throw(), 0.0), (throw().gravity(6.0), 6.0)] {
        for status in &Shot::new([phase]).fly().path[..64] {
            let time = status.seconds;
            assert_at(status.position, vec3(8.0 * time, 0.0, -0.5 * gravity * time * time), 1.0e-3);
        }
    }
}

#[test]
fn bands_deflect_clockwise_and_then_upward() {
    let phase = throw().throw_yaw(Band::between(30.0, 30.0)).throw_pitch(Band::between(50.0, 50.0));
    let [yaw, pitch] = deflections(phase)[0];
    assert_near(yaw, 30.0, 0.01);
    assert_near(pitch, 50.0, 0.01);
}

#[test]
fn one_value_is_symmetric_and_two_bound_an_interval_in_either_order() {
    let angles = deflections(throw().throw_yaw(25.0).throw_pitch(Band::between(40.0, -10.0)));
    assert_fills(angles.iter().map(|angles| angles[0]), -25.0, 25.0);
    assert_fills(angles.iter().map(|angles| angles[1]), -10.0, 40.0);
}

#[test]
fn a_gap_leaves_two_intervals() {
    let band = Band::between(-50.0, 60.0).except(20.0, -10.0);
    for (axis, phase) in [throw().throw_yaw(band), throw().throw_pitch(band)].iter().enumerate() {
        let angles = deflections(phase.clone()).into_iter().map(|angles| angles[axis]);
        let (below, above): (Vec<_>, Vec<_>) = angles.partition(|&angle| angle < 0.0);
        assert_fills(below, -50.0, -10.0);
        assert_fills(above, 20.0, 60.0);
    }
}

#[test]
fn gaps_in_both_bands_leave_only_the_centre_empty() {
    let band = Band::from(30.0).except(-10.0, 10.0);
    let mut squares = [0; 9];
    for angles in deflections(throw().throw_yaw(band).throw_pitch(band)) {
        let [column, row] = angles.map(|angle| ((angle + 30.0) / 20.0) as usize);
        squares[3 * row + column] += 1;
    }
    assert_eq!(squares[4], 0);
    // An eighth of the 200 throws is due in each, with a standard deviation under 5.
    assert_eq!(squares.iter().filter(|count| (10..=40).contains(*count)).count(), 8, "{squares:?}");
}

#[test]
fn each_facing_points_the_nose_its_own_way() {
    let target = vec3(30.0, 0.0, 20.0);
    let leftward = throw().throw_direction(Vec3::X).gravity(9.0).throw_forward(vec3(0.0, 3.0, 4.0));
    let fly = |facing| Shot::new([leftward.clone().throw_facing(facing)]).at(target).fly().path[32];
    let plain = fly(ThrowFacing::None);
    let sight = target - plain.position;
    for (facing, nose) in [
        (ThrowFacing::None, Vec3::Y),
        (ThrowFacing::LauncherForward, Vec3::X),
        (ThrowFacing::LookAtTarget, sight),
        (ThrowFacing::LookAtTarget2d, sight.with_z(0.0)),
        (ThrowFacing::ThrowForward, plain.velocity),
        (ThrowFacing::Vectored, vec3(-3.0, 0.0, 4.0)),
    ] {
        assert_at(fly(facing).forward, nose.normalize(), 1.0e-3);
        assert_eq!(fly(facing).position, plain.position);
    }
}

#[test]
fn a_later_throw_keeps_its_facing_or_takes_the_launchers() {
    for (facing, nose) in [(ThrowFacing::None, Vec3::X), (ThrowFacing::LauncherForward, Vec3::Y)] {
        let upward = throw().throw_direction(Vec3::Z).throw_facing(facing);
        let flight = Shot::new([cruise(8.0).outro(1.0), upward]).forward(Vec3::Y).fly();
        assert_at(flight.path[9].forward, nose, 1.0e-5);
    }
}

#[test]
fn a_throw_with_a_greatest_speed_of_zero_hangs_still() {
    assert_eq!(Shot::new([throw().gravity(9.0).max_speed(0.0)]).fly().end().position, Vec3::ZERO);
}
