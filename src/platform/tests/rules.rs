//! What commands do to each kind of platform.

use super::*;

fn track() -> PathBuilder {
    along_x(&[0.0, 4.0])
}

#[test]
fn a_moving_platform_is_held_at_each_change_and_then_runs() {
    let mut rig = Rig::new(moving(track()).speed(2.0));
    assert_eq!((rig.run(9), rig.x()), (vec![], 0.0));
    assert!(rig.platforms.set_active(rig.id, true) && !rig.platforms.set_active(rig.id, true));
    assert_eq!((rig.run(32), rig.x()), (vec![Activated], 0.0));
    assert_eq!((rig.run(40), rig.x()), (vec![Departed], 2.5));
    assert_eq!((rig.status().velocity, rig.status().distance), (Vec3::X * 2.0, 2.5));
    rig.platforms.set_active(rig.id, false);
    assert_eq!((rig.run(32), rig.x()), (vec![Deactivated], 2.5));
    assert_eq!((rig.run(40), rig.x()), (vec![Departed, Crossed(0), ReachedStart], 0.0));
    assert_eq!((rig.run(99), rig.status().velocity), (vec![], Vec3::ZERO));
}

#[test]
fn switching_swaps_the_ends() {
    let mut rig = Rig::new(moving(track()).switched(true).start(1.0).delay(0.0));
    assert_eq!(rig.x(), 3.0);
    assert_eq!((rig.run(99), rig.x()), (vec![Departed, Crossed(1), ReachedStart], 4.0));
    rig.platforms.set_active(rig.id, true);
    assert_eq!((rig.run(200), rig.x()), (vec![Activated, Departed, Crossed(0), ReachedEnd], 0.0));
}

#[test]
fn a_held_platform_shakes_and_is_not_available() {
    let mut rig = Rig { rate: 50.0, ..Rig::new(moving(track()).delay(0.3).shake(0.5)) };
    assert!(rig.status().available && rig.platforms.stimulate(rig.id, Stimulus::Missile));
    for side in [0.5, -0.5].into_iter().cycle().take(15) {
        assert!(!rig.status().available && !rig.platforms.stimulate(rig.id, Stimulus::Missile));
        assert_eq!(rig.tick()[1].position, V3::zero());
        assert!(rig.shake().abs_diff_eq(Vec3::Y * side, 1.0e-6));
    }
    assert!(rig.status().available && rig.status().active);
    assert_eq!((rig.run(1), rig.shake()), (vec![Departed], Vec3::ZERO));
    assert!(rig.platforms.stimulate(rig.id, Stimulus::Use) && !rig.status().active);
}

#[test]
fn a_change_during_a_hold_begins_it_anew_and_freezing_suspends_it() {
    let mut rig = Rig::new(moving(track()).start(2.0).active(true));
    rig.platforms.set_active(rig.id, false);
    rig.run(20);
    rig.platforms.set_active(rig.id, true);
    assert_eq!(rig.run(10), [Activated]);
    rig.platforms.set_frozen(rig.id, true);
    assert_eq!((rig.run(99), rig.shake()), (vec![Frozen], Vec3::ZERO));
    rig.platforms.set_frozen(rig.id, false);
    assert_eq!((rig.run(22), rig.run(1)), (vec![Released], vec![Departed]));
}

#[test]
fn a_platform_heeds_only_the_stimuli_that_it_is_told_to() {
    for platform in [moving(track()), freezing(track())] {
        let cases = [
            (platform.clone().on_use(false), [Stimulus::Use, Stimulus::Missile]),
            (platform.on_missile(false), [Stimulus::Missile, Stimulus::Use]),
        ];
        for (platform, stimuli) in cases {
            let mut rig = Rig::new(platform);
            assert_eq!(stimuli.map(|by| rig.platforms.stimulate(rig.id, by)), [false, true]);
        }
    }
}

#[test]
fn a_freezing_platform_runs_until_frozen_and_goes_on_when_released() {
    for stimulus in [Stimulus::Missile, Stimulus::Use] {
        let mut rig = Rig::new(freezing(track()));
        assert!(!rig.platforms.set_active(rig.id, true));
        rig.run(16);
        assert!(rig.platforms.stimulate(rig.id, stimulus) && rig.status().frozen);
        assert!(!rig.platforms.stimulate(rig.id, Stimulus::Missile));
        assert_eq!((rig.run(99), rig.x()), (vec![Frozen], 0.5));
        assert!(rig.platforms.stimulate(rig.id, Stimulus::Use));
        assert_eq!((rig.run(16), rig.x()), (vec![Released, Departed], 1.0));
    }
}

#[test]
fn freezing_keeps_the_very_bits_of_a_pose() {
    let spinning = PlatformRotation::Own { yaw: 0.0, spin: 50.0 };
    for rotation in [spinning, PlatformRotation::Path, PlatformRotation::PathYaw] {
        let mut rig = Rig::new(freezing(knot().spline(true)).rotation(rotation).frozen(true));
        for _ in 0..50 {
            rig.run(1);
            assert_eq!(rig.platforms.moved().count(), 0);
            rig.platforms.set_frozen(rig.id, false);
            rig.run(7);
            assert!(rig.platforms.moved().eq([0]));
            rig.platforms.set_frozen(rig.id, true);
        }
    }
}

#[test]
fn a_freezing_platform_pauses_at_each_end_and_returns() {
    let mut rig = Rig::new(freezing(track()).speed(4.0).pause(0.5));
    for (point, arrival, x) in [(1, ReachedEnd, 4.0), (0, ReachedStart, 0.0), (1, ReachedEnd, 4.0)]
    {
        assert_eq!(rig.run(32), [Departed, Crossed(point), arrival]);
        assert_eq!((rig.run(8), rig.shake(), rig.status().available), (vec![], Vec3::ZERO, true));
        assert_eq!((rig.run(8), rig.x()), (vec![], x));
    }
}

#[test]
fn a_freezing_platform_loops_a_closed_path_either_way() {
    for (switched, points) in [(false, [1, 2, 0, 1, 2, 0]), (true, [2, 1, 0, 2, 1, 0])] {
        let triangle = through(&[[0., 0., 0.], [3., 0., 0.], [3., 4., 0.]]).closed(true);
        let mut rig = Rig::new(freezing(triangle).speed(12.0).switched(switched));
        assert_eq!(rig.run(65)[1..], points.map(Crossed));
        assert!((rig.status().position.length() - 0.375).abs() < 1.0e-5);
    }
}

#[test]
fn platforms_at_rest_sleep() {
    let mut rig = Rig::new(moving(track()).speed(RATE).active(true));
    rig.run(4);
    assert_eq!(rig.platforms.shards[0].awake, 1);
    rig.run(1);
    assert_eq!(rig.platforms.shards[0].awake, 0);
}

#[test]
fn a_removed_platform_is_gone_and_its_slot_returns_after_a_tick() {
    let mut rig = Rig::new(freezing(track()));
    rig.run(3);
    let old = rig.id;
    assert!(rig.platforms.remove(old) && rig.platforms.moved().next().is_none());
    let second = rig.platforms.spawn(moving(track())).unwrap();
    rig.run(1);
    let third = rig.platforms.spawn(moving(track()).size(vec3(2.0, 4.0, 6.0)).tag(3)).unwrap();
    let platforms = &mut rig.platforms;
    assert!(platforms.slots().map(|slot| platforms.id(slot)).eq([third, second]));
    assert_eq!((platforms.len(), platforms.half_size(0)), (2, V3::new(1.0, 2.0, 3.0)));
    assert_eq!((platforms.status(old), platforms.pose(old, 0.5)), (None, None));
    assert!(!platforms.remove(old) && !platforms.set_frozen(old, true));
    assert_eq!(platforms.status(third).map(|status| (status.tag, status.distance)), Some((3, 0.0)));
    assert!(platforms.check_room(ENTITIES - 2).is_ok());
    assert_eq!(platforms.check_room(ENTITIES - 1), Err(FULL));
}

#[test]
fn delays_and_pauses_end_within_ticks() {
    for rate in [20.0, 32.0, 144.0, 1.0 / 0.03] {
        for wait in [0.004, 0.11, 0.7] {
            let lift = moving(track()).speed(3.0).delay(wait);
            let mut rig = Rig { rate, ..Rig::new(lift) };
            rig.platforms.set_active(rig.id, true);
            rig.run(rate as usize);
            assert!((rig.x() - 3.0 * (rate.floor() / rate - wait)).abs() < 1.0e-5);

            let mut rig = Rig { rate, ..Rig::new(freezing(track()).speed(3.0).pause(wait)) };
            let trip = 4.0 / 3.0 + f64::from(wait);
            for tick in 1..=600 * rate as u32 {
                rig.run(1);
                let time = f64::from(tick) / f64::from(rate) % (2.0 * trip);
                let expected = (3.0 * time).min(4.0) - (3.0 * (time - trip)).clamp(0.0, 4.0);
                assert!((f64::from(rig.x()) - expected).abs() < 1.0e-3, "{rate} {wait} {tick}");
            }
        }
    }
}
