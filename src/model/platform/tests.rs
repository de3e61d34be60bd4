use glam::{Vec3, vec3};

use super::*;

fn line() -> PathBuilder {
    Path::through([Vec3::ZERO, vec3(4.0, 0.0, 0.0), vec3(4.0, 6.0, 0.0)])
}

#[test]
fn markers_are_gathered_by_name_and_ordered_by_number() {
    let at = |x| vec3(x, 0.0, 0.0);
    let markers =
        [("lift", 10, at(3.0)), ("raft", 5, at(9.0)), ("lift", 9, at(2.0)), ("lift", 1, at(1.0))];
    let path = Path::from_markers("lift", markers).build().unwrap();
    assert_eq!(path.points(), [at(1.0), at(2.0), at(3.0)]);
    assert!(Path::from_markers("ferry", markers).build().is_err());
}

#[test]
fn a_path_is_measured_once_and_shared() {
    let path = line().build().unwrap();
    assert_eq!(path.length(), 10.0);
    assert!(std::ptr::eq(path.pieces(), path.clone().pieces()));
    let round = line().closed(true).build().unwrap().length();
    assert!((round - 10.0 - 52.0_f32.sqrt()).abs() < 1.0e-5);
}

#[test]
fn a_platform_serialises_with_the_points_of_its_path() {
    let rumble = Rumble::new(Vec3::Z, 0.1).speed(3.0);
    let path = line().spline(true).rumble(1, rumble).build().unwrap();
    let platform = Platform::on(path).rotation(PlatformRotation::PathYaw).tag(7);
    let bytes = postcard::to_allocvec(&platform).unwrap();
    assert!(bytes.len() < 128);
    let read: Platform = postcard::from_bytes(&bytes).unwrap();
    assert_eq!((&read, read.preview()), (&platform, platform.preview()));
    let empty = serde_json::to_string(&Path::through([])).unwrap();
    assert!(serde_json::from_str::<Path>(&empty).unwrap_err().to_string().contains("1 to 4096"));
}

#[test]
fn bad_paths_are_refused() {
    let rumble = Rumble::new(Vec3::X, 0.1);
    let bad = [
        Path::through([Vec3::NAN]),
        Path::through([Vec3::splat(1.0e5)]),
        Path::through([Vec3::ZERO; 4097]),
        line().rumble(2, rumble),
        line().rumble(0, rumble.speed(0.0)),
        line().rumble(0, Rumble::new(Vec3::ZERO, 0.1)),
        line().rumble(0, Rumble::new(Vec3::X, f32::NAN)),
    ];
    for path in bad {
        assert!(path.clone().build().is_err(), "{path:?}");
    }
    assert!(line().closed(true).rumble(2, rumble).build().is_ok());
}

#[test]
fn bad_numbers_in_a_platform_are_refused() {
    let setters: [fn(Platform, f32) -> Platform; 9] = [
        Platform::speed,
        Platform::start,
        Platform::delay,
        Platform::pause,
        Platform::shake,
        |platform, y| platform.offset(vec3(0.0, y, 0.0)),
        |platform, z| platform.size(vec3(1.0, 1.0, z)),
        |platform, yaw| platform.rotation(PlatformRotation::Own { yaw, spin: 0.0 }),
        |platform, spin| platform.rotation(PlatformRotation::Own { yaw: 0.0, spin }),
    ];
    let platform = Platform::on(line().build().unwrap());
    for set in setters {
        assert_eq!(set(platform.clone(), 1.0).check(), Ok(()));
        for bad in [f32::NAN, f32::INFINITY, -2.0e6, 2.0e6] {
            assert!(set(platform.clone(), bad).preview().is_err());
        }
    }
    assert!(platform.clone().start(10.5).check().is_err());
    assert!(platform.offset(Vec3::Y * 65_533.0).check().is_err());
}

#[test]
fn a_point_is_found_by_its_distance() {
    let path = line().build().unwrap();
    let (start, end) = (Vec3::ZERO, vec3(4.0, 6.0, 0.0));
    let cases = [(-1.0, start), (f32::NAN, start), (7.0, vec3(4.0, 3.0, 0.0)), (99.0, end)];
    for (distance, expected) in cases {
        assert_eq!(path.point_at(distance), expected, "{distance}");
    }
}

#[test]
fn a_preview_has_the_start_each_point_and_the_end() {
    let (a, b, c) = (Vec3::Z, vec3(4.0, 0.0, 1.0), vec3(4.0, 6.0, 1.0));
    let platform = Platform::on(line().build().unwrap()).offset(Vec3::Z).start(2.0);
    let positions = |platform: &Platform| -> Vec<_> {
        platform.preview().unwrap().iter().map(|pose| pose.position).collect()
    };
    assert_eq!(positions(&platform), [vec3(2.0, 0.0, 1.0), a, b, c, c]);
    assert_eq!(positions(&platform.clone().switched(true)), [vec3(4.0, 4.0, 1.0), c, b, a, a]);

    let poses = platform.rotation(PlatformRotation::Path).preview().unwrap();
    for (pose, forward) in poses[1..].iter().zip([Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y]) {
        assert!((pose.rotation() * Vec3::X).abs_diff_eq(forward.normalize(), 1.0e-5));
        assert!((pose.rotation() * Vec3::Z).abs_diff_eq(Vec3::Z, 1.0e-5));
    }

    let repeats = Path::through([a, a, b, c, a]).closed(true).build().unwrap();
    let found = positions(&Platform::on(repeats));
    assert_eq!(found.len(), 7);
    assert!(found.iter().zip([a, a, a, b, c, a, a]).all(|(p, q)| p.abs_diff_eq(q, 1.0e-5)));
}
