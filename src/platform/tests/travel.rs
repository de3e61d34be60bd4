//! Speed, crossings and drift.

use super::*;
use crate::platform::traveller::MOST_LAPS;

/// Checks the speed of every whole tick of a trip, and gives the positions.
fn even_trip(path: PathBuilder, speed: f32) -> Vec<Vec3> {
    let platform = moving(path).speed(speed).active(true);
    let ticks = (platform.path.length() / speed * RATE) as usize;
    let mut rig = Rig::new(platform);
    let step = |tick| {
        rig.run(1);
        let PlatformStatus { position, velocity, .. } = rig.status();
        assert!((velocity.length() / speed - 1.0).abs() < 0.01, "{velocity} in tick {tick}");
        position
    };
    (0..ticks).map(step).collect()
}

#[test]
fn long_and_short_paths_are_travelled_at_one_speed() {
    let [short, long] = [10.0, 20.0].map(|end| even_trip(along_x(&[0.0, end]), 2.0));
    assert_eq!((short.len(), long.len()), (160, 320));
    assert_eq!(short, long[..160]);
    assert_eq!((short[159].x, long[319].x), (10.0, 20.0));
}

#[test]
fn an_unevenly_spaced_spline_is_travelled_evenly_and_never_backward() {
    let trip = even_trip(along_x(&[0.0, 1.0, 2.0, 20.0]).spline(true), 2.0);
    assert!(trip.len() >= 319 && trip.is_sorted_by(|a, b| a.x < b.x));
}

#[test]
fn curves_are_travelled_evenly_and_stay_near_their_points() {
    let zigzag = through(&[[0., 0., 0.], [1., 1., 0.], [2., 0., 0.], [20., 0., 0.], [20., 1., 0.]]);
    let trip = even_trip(zigzag.spline(true), 0.5);
    assert!(trip.iter().all(|at| (0.0..21.0).contains(&at.x) && at.y.abs() < 1.5));
    assert!(even_trip(knot().spline(true), 2.0).last().unwrap().length() < 0.07);
}

#[test]
fn a_spline_passes_through_its_points() {
    let mut rig = Rig::new(moving(knot().spline(true)).speed(50.0).active(true));
    let crossed = [1, 2, 3, 4, 0].map(Crossed);
    assert_eq!(rig.run(64), [&[Departed][..], &crossed, &[ReachedEnd]].concat());
    let points = rig.platforms.get(rig.id).unwrap().path.points();
    for (event, point) in rig.events[1..].iter().zip([1, 2, 3, 4, 0]) {
        assert!(event.position.abs_diff_eq(points[point], 1.0e-4));
    }
}

#[test]
fn distance_left_over_at_a_corner_carries_on() {
    let corner = through(&[[0., 0., 0.], [1.25, 0., 0.], [1.25, 9., 0.]]);
    let mut rig = Rig::new(moving(corner).speed(RATE).active(true).tag(5));
    assert_eq!(rig.run(2), [Departed, Crossed(1)]);
    assert_eq!((rig.status().position, rig.status().distance), (vec3(1.25, 0.75, 0.0), 2.0));
    let PlatformEvent { platform, tag, position, fraction, .. } = rig.events[1];
    assert_eq!((platform, tag, position, fraction), (rig.id, 5, vec3(1.25, 0.0, 0.0), 0.25));
}

#[test]
fn each_point_passed_in_a_tick_is_an_event_in_either_direction() {
    let path = along_x(&[0.0, 0.1, 0.2, 0.2, 0.3, 0.4]);
    let mut rig = Rig::new(moving(path).speed(RATE).delay(0.0).active(true));
    let (out, back) = ([1, 2, 3, 4, 5].map(Crossed), [4, 3, 2, 1, 0].map(Crossed));
    assert_eq!(rig.run(1), [&[Departed][..], &out, &[ReachedEnd]].concat());
    assert!(rig.events.is_sorted_by_key(|event| event.fraction));
    rig.platforms.set_active(rig.id, false);
    assert_eq!(rig.run(1), [&[Deactivated, Departed][..], &back, &[ReachedStart]].concat());
}

#[test]
fn repeated_points_change_nothing_but_the_events() {
    let [a, b, c] = [[0., 0., 0.], [5., 0., 0.], [5., 5., 2.]];
    for spline in [false, true] {
        let [mut plain, mut repeated] = [&[a, b, c][..], &[a, a, b, b, b, c, a]].map(|points| {
            let platform = freezing(through(points).closed(true).spline(spline));
            Rig::new(platform.speed(7.0).rotation(PlatformRotation::Path))
        });
        assert_eq!(repeated.run(100)[1..], [2, 3, 4, 5, 6, 0, 1].map(Crossed));
        plain.run(100);
        assert!((0..200).all(|_| plain.tick() == repeated.tick()));
    }
}

#[test]
fn a_path_with_no_length_holds_a_platform_still() {
    for path in [along_x(&[3.0]), along_x(&[3.0; 4]).spline(true).closed(true)] {
        let mut rig = Rig::new(freezing(path).rotation(PlatformRotation::Path));
        assert_eq!((rig.run(3), rig.x()), (vec![], 3.0));
    }
}

#[test]
fn a_rumble_has_its_own_speed_and_shakes_only_the_drawn_pose() {
    let rumble = Rumble::new(Vec3::Z * 3.0, 0.25).speed(2.0 * RATE);
    let path = along_x(&[0.0, 1.5, 8.5, 12.0]).rumble(1, rumble);
    let mut rig = Rig::new(moving(path).speed(RATE).active(true));
    let trip = [(); 6].map(|()| (rig.tick()[1].position, rig.shake().z));
    let expected = [(1.0, 0.0), (2.5, -0.25), (4.5, 0.25), (6.5, -0.25), (8.5, 0.0), (9.5, 0.0)];
    assert_eq!(trip, expected.map(|(x, shake)| (V3::X * x, shake)));
    assert_eq!(rig.platforms.pose(rig.id, 0.25).unwrap().position, vec3(8.75, 0.0, 0.0));
}

#[test]
fn a_hundred_reversals_leave_no_drift() {
    let platform = freezing(knot().closed(false).spline(true)).speed(13.7).pause(0.1);
    let (path, speed) = (platform.path.clone(), f64::from(13.7_f32));
    let length = f64::from(path.length());
    let leg = length / speed + 0.1;
    let mut rig = Rig::new(platform.rotation(PlatformRotation::Path));
    let (per_leg, start) = (leg * f64::from(RATE), (100.0 * leg * f64::from(RATE)) as usize);
    assert_eq!(rig.run(start).iter().filter(|&&kind| kind == ReachedStart).count(), 50);
    for tick in start + 1..start + (2.0 * per_leg) as usize {
        let legs = tick as f64 / per_leg;
        let gone = (legs.fract() * leg * speed).min(length);
        let distance = if legs % 2.0 < 1.0 { gone } else { length - gone };
        let found = Vec3::from(rig.tick()[1].position);
        assert!(found.distance(path.point_at(distance as f32)) < 2.0e-3, "{found} in tick {tick}");
    }
}

#[test]
fn an_hour_round_a_loop_leaves_no_drift() {
    let square = through(&[[0., 0., 0.], [7., 0., 0.], [7., 7., 0.], [0., 7., 0.]]).closed(true);
    let spinning = PlatformRotation::Own { yaw: 90.0, spin: 37.0 };
    let mut rig = Rig { rate: 60.0, ..Rig::new(freezing(square).speed(3.0).rotation(spinning)) };
    // That is 385 laps and 20 cells, and 370 whole turns.
    assert_eq!(rig.run(3600 * 60).len(), 1 + 385 * 4 + 2);
    assert!(rig.status().position.abs_diff_eq(vec3(1.0, 7.0, 0.0), 1.0e-5));
    assert!((rig.platforms.after(0).frame.forward - V3::new(0.0, 1.0, 0.0)).length() < 1.0e-5);
}

#[test]
fn a_slow_platform_far_along_a_path_keeps_its_speed() {
    let platform = moving(along_x(&[-60_000.0, 0.0, 9.0])).start(60_000.0).speed(0.001);
    let mut rig = Rig { rate: 1000.0, ..Rig::new(platform.active(true)) };
    rig.run(10_000);
    assert!((rig.x() - 0.01).abs() < 1.0e-7);
}

#[test]
fn the_work_of_a_tick_is_bounded() {
    for closed in [false, true] {
        let path = along_x(&[0.0, 0.0005]).closed(closed);
        let mut rig = Rig::new(freezing(path).speed(1.0e6).pause(0.0));
        assert_eq!(rig.run(10).len(), 1 + 10 * 2 * MOST_LAPS as usize);
    }
}
