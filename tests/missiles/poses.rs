//! The drawn missile.

use enfilade::{
    Attachments, Axes, FlightRotation, LaunchRotation, MissilePose, Outro, Overlay, Phase,
    Tracking, Unit, Vec3, vec3,
};

use crate::support::*;

const TARGET: Vec3 = vec3(12.0, 9.0, 8.0);

/// A flight, and its poses at the start, middle and end of each tick. The last ends early.
struct Film {
    flight: Flight,
    ticks: Vec<[MissilePose; 3]>,
}

impl Film {
    fn of(shot: &Shot, attachments: Attachments) -> Self {
        let (world, _, launch) = shot.prepare();
        let (mut ticks, mut poses) = (Vec::new(), Vec::new());
        let flight = Flight::record(world, launch.attachments(attachments), |world| {
            let is_over = world.missile_count() == 0;
            let end = world.events().last().filter(|_| is_over).map_or(1.0, |end| end.fraction);
            ticks.push([0.0, 0.5 * end, end].map(|fraction| {
                world.read_missile_poses(fraction, &mut poses);
                poses[0]
            }));
        });
        Self { flight, ticks }
    }

    fn last_tick(&self) -> [MissilePose; 3] {
        self.ticks[self.ticks.len() - 1]
    }
}

/// A banking climb toward a unit, with every rotation in play.
fn banking(change: impl FnOnce(Phase) -> Phase) -> Shot {
    let phase = change(cruise(8.0).turn_rate(Axes::new(20.0, 120.0, 200.0)));
    Shot::new([phase]).forward(-Vec3::Y).at_unit(Unit::at(TARGET).radius(0.5))
}

fn attached() -> Attachments {
    Attachments::new().launch_offset(vec3(0.5, 0.0, 1.0)).impact_offset(vec3(0.0, -0.3, 0.7))
}

#[test]
fn a_plain_pose_runs_along_the_true_path() {
    let shot = banking(|phase| phase.overlay_scales([1.0])).overlay(Overlay::wave(6.0));
    let film = Film::of(&shot, Attachments::new());
    for (pair, [_, middle, end]) in film.flight.path.windows(2).zip(film.ticks) {
        assert_at(middle.position, pair[0].position.midpoint(pair[1].position), 1.0e-5);
        assert_at(middle.forward, (pair[0].forward + pair[1].forward).normalize(), 1.0e-4);
        assert_at(end.position, pair[1].position, 1.0e-5);
        assert_at(end.rotation() * -Vec3::Y, pair[1].forward, 1.0e-4);
        assert_at(end.rotation() * Vec3::Z, pair[1].up, 1.0e-4);
    }
}

#[test]
fn poses_are_continuous_from_tick_to_tick_in_every_mode() {
    use FlightRotation::*;
    let attachments = attached().impact_forward(Vec3::Y).launch_forward(Vec3::ONE);
    for tracking in [Tracking::Hookless, Tracking::Linear, Tracking::Actual] {
        for rotation in [None, Docking, LookAtTarget, LookAtTarget2d, Upright, ZeroRoll] {
            let first = Phase::throw().speed(8.0).tracking(tracking).flight_rotation(rotation);
            let first = first.launch_rotation(LaunchRotation::Supplied).overlay_scales([0.5]);
            let phases = [first.outro(Outro::blend(1.0, 3.0)), Phase::guidance()];
            let shot = Shot::new(phases).overlay(Overlay::orbit(5.0));
            let shot = shot.at_unit(Unit::at(TARGET).velocity(Vec3::X).radius(0.5));
            for pair in Film::of(&shot, attachments).ticks.windows(2) {
                let (end, start) = (pair[0][2], pair[1][0]);
                assert_at(start.position, end.position, 1.0e-4);
                assert_at(start.forward, end.forward, 1.0e-3);
                assert_at(start.up, end.up, 1.0e-3);
            }
        }
    }
}

#[test]
fn the_drawn_path_runs_between_the_attach_points_and_leaves_the_flight_alone() {
    let unit = Unit::at(TARGET).velocity(Vec3::Y).radius(0.5);
    let shot = banking(|phase| phase.tracking(Tracking::Actual)).at_unit(unit);
    let film = Film::of(&shot, attached());
    assert_at(film.ticks[0][0].position, vec3(0.5, 0.0, 1.0), 1.0e-5);
    let impact = TARGET + unit.velocity * film.flight.end().seconds + vec3(0.0, -0.3, 0.7);
    assert_at(film.last_tick()[2].position, impact, 1.0e-4);
    for [start, _, end] in film.ticks {
        assert_at(end.position, start.position, 1.3 * 8.0 * TICK);
    }
    assert_eq!(film.flight.path, shot.fly().path);
}

#[test]
fn in_the_last_tick_hookless_keeps_its_course_and_actual_only_its_facing() {
    // The second phase turns sharply, and arrives in its first tick.
    let passing = Phase::throw().speed(8.0).outro(5.0);
    let shot = |phase| Shot::new([phase, cruise(64.0)]).forward(Vec3::X).at(vec3(5.0, 1.1, 0.0));
    let actual = passing.clone().tracking(Tracking::Actual);
    for (phase, end) in [(passing, east(5.125)), (actual, vec3(5.0, 1.0, 0.0))] {
        let pose = Film::of(&shot(phase), Attachments::new()).last_tick()[2];
        assert_at(pose.position, end, 1.0e-4);
        assert_at(pose.forward, Vec3::X, 1.0e-5);
    }
}

#[test]
fn linear_tracking_keeps_the_launch_facing() {
    let film = Film::of(&banking(|phase| phase.tracking(Tracking::Linear)), Attachments::new());
    film.ticks.iter().flatten().for_each(|pose| assert_at(pose.forward, -Vec3::Y, 1.0e-5));
}

#[test]
fn each_launch_rotation_sets_the_first_facing_and_gives_way_to_the_flights() {
    let sight = TARGET + vec3(0.0, -0.3, 0.7) - vec3(0.5, 0.0, 1.0);
    for (rotation, nose) in [
        (LaunchRotation::None, -Vec3::Y),
        (LaunchRotation::LaunchToTarget, sight),
        (LaunchRotation::LaunchToTarget2d, sight.with_z(0.0)),
        (LaunchRotation::Supplied, Vec3::ONE),
    ] {
        let shot = banking(|phase| phase.launch_rotation(rotation));
        let film = Film::of(&shot, attached().launch_forward(Vec3::ONE));
        assert_at(film.ticks[0][0].forward, nose.normalize(), 1.0e-4);
        assert_at(film.ticks[8][0].forward, film.flight.path[8].forward, 1.0e-4);
    }
}

#[test]
fn each_flight_rotation_sets_the_facing_and_takes_out_the_roll() {
    let status = banking(|phase| phase).fly().path[24];
    assert!(status.up.cross(status.forward).z.abs() > 0.5 && status.forward.z > 0.1);
    let sight = TARGET - status.position;
    for (rotation, nose) in [
        (FlightRotation::LookAtTarget, sight),
        (FlightRotation::LookAtTarget2d, sight.with_z(0.0)),
        (FlightRotation::Upright, status.forward.with_z(0.0)),
        (FlightRotation::ZeroRoll, status.forward),
    ] {
        let shot = banking(|phase| phase.flight_rotation(rotation));
        let pose = Film::of(&shot, Attachments::new()).ticks[24][0];
        assert_at(pose.forward, nose.normalize(), 1.0e-4);
        assert_at(pose.up, Vec3::Z.reject_from(nose).normalize(), 1.0e-4);
    }
}

#[test]
fn docking_arrives_facing_opposite_to_the_attach_point() {
    let shot = banking(|phase| phase.flight_rotation(FlightRotation::Docking));
    let film = Film::of(&shot, attached().impact_forward(vec3(-3.0, 0.0, 4.0)));
    assert_at(film.ticks[0][0].forward, -Vec3::Y, 1.0e-5);
    assert_at(film.last_tick()[2].forward, vec3(0.6, 0.0, -0.8), 1.0e-4);
}

#[test]
fn a_missile_is_drawn_up_to_its_ending_and_no_further() {
    let (mut world, _, launch) = Shot::new([cruise(32.0)]).at(east(0.5 + REACH)).prepare();
    world.launch(launch).unwrap();
    world.step();
    let mut poses = Vec::new();
    for (fraction, count) in [(0.49, 1), (0.51, 0)] {
        world.read_missile_poses(fraction, &mut poses);
        assert_eq!(poses.len(), count);
    }
}
