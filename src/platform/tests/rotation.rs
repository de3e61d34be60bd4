//! Which way platforms face.

use super::*;

/// The ticks of a trip there and back, or of two laps, in none of which the frame jumps.
fn smooth_trip(path: PathBuilder, rotation: PlatformRotation) -> Vec<[Placement; 2]> {
    let platform = freezing(path).speed(0.5).pause(0.0).rotation(rotation);
    let ticks = (2.0 * platform.path.length() / platform.speed * RATE) as usize;
    let mut rig = Rig::new(platform);
    let trip: Vec<_> = (0..ticks).map(|_| rig.tick()).collect();
    for [before, after] in &trip {
        let (from, to) = (before.frame, after.frame);
        assert!((to.forward - from.forward).length() < 0.15, "{before:?} {after:?}");
        assert!((to.up - from.up).length() < 0.15, "{before:?} {after:?}");
    }
    trip
}

fn awkward_paths() -> impl Iterator<Item = PathBuilder> {
    let paths = [
        through(&[[0., 0., 0.], [6., 0., 0.], [6., 6., 0.], [0., 6., 0.]]),
        through(&[[0., 0., 0.], [6., 0., 0.], [6., 0., 6.], [0., 0., 6.]]),
        through(&[[6., 0., 0.], [6., 0., 6.], [0., 0., 6.], [0., 0., 0.]]).closed(true),
        through(&[[0., 0., 0.], [0., 0., 6.], [0., 0., 0.]]),
        along_x(&[0.0, 6.0]).closed(true),
        knot(),
    ];
    paths.into_iter().flat_map(|path| [path.clone(), path.spline(true)])
}

#[test]
fn following_a_path_never_flips() {
    for path in awkward_paths() {
        let trip = smooth_trip(path.clone(), PlatformRotation::Path);
        assert!(trip.iter().any(|[_, at]| at.frame.forward.dot(trip[0][0].frame.forward) < 0.0));
    }
}

#[test]
fn following_in_yaw_never_flips_and_keeps_the_deck_level() {
    for path in awkward_paths() {
        let trip = smooth_trip(path, PlatformRotation::PathYaw);
        assert!(trip.iter().all(|[_, at]| at.frame.up == V3::Z));
    }
}

#[test]
fn a_follower_points_along_a_spline() {
    for [before, after] in smooth_trip(knot().spline(true), PlatformRotation::Path) {
        assert!((after.position - before.position).normalized().dot(after.frame.forward) > 0.99);
    }
    let ramp = through(&[[0., 0., 0.], [6., 0., 1.], [6., 6., 2.], [0., 6., 1.]]).closed(true);
    for [before, after] in smooth_trip(ramp.spline(true), PlatformRotation::PathYaw) {
        let heading = (after.position - before.position).flat().normalized();
        assert!(heading.dot(after.frame.forward) > 0.99);
    }
}

#[test]
fn a_follower_does_not_roll_on_a_level_path() {
    for path in awkward_paths().take(2) {
        let trip = smooth_trip(path, PlatformRotation::Path);
        assert!(trip.iter().all(|[_, at]| at.frame.up.z > 0.9999));
    }
}

#[test]
fn a_platform_keeps_its_own_rotation_whatever_the_path() {
    let trip = smooth_trip(knot(), PlatformRotation::Own { yaw: -270.0, spin: 0.0 });
    let north = V3::new(0.0, 1.0, 0.0);
    assert!(trip.iter().all(|[_, at]| (at.frame.forward - north).length() < 1.0e-6));
}

#[test]
fn a_turntable_spins_in_place_and_is_drawn_between_ticks() {
    let rotation = PlatformRotation::Own { yaw: 0.0, spin: -90.0 * RATE };
    let mut rig = Rig::new(moving(along_x(&[1.0])).rotation(rotation));
    rig.run(401);
    let forward = |fraction| rig.platforms.pose(rig.id, fraction).unwrap().forward;
    assert!(forward(1.0).abs_diff_eq(-Vec3::Y, 1.0e-5));
    assert!(forward(0.5).abs_diff_eq(vec3(1.0, -1.0, 0.0).normalize(), 1.0e-5));
    assert_eq!((forward(f32::NAN), rig.x()), (forward(0.0), 1.0));
}
