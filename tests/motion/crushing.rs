//! Bodies that platforms pin.

use crate::support::*;

fn crushes(world: &mut World, body: UnitId, seconds: f32) -> Vec<UnitEventKind> {
    let mut events = kinds(world.watch(body, ticks(world, seconds)));
    events.retain(|event| event.name() == "crushed");
    events
}

/// A piston, a press and a lift. Each meets a body at the origin that has nowhere to go, after 4 cells
/// of its 8.
fn traps(world: &mut World, trap: usize, on_crush: OnCrush) -> (PlatformId, UnitId) {
    let (size, mut start) = (vec3(2.0, 4.0, 1.0), Vec3::ZERO);
    let (from, way) = match trap {
        0 => {
            world.paint(&rectangle([2.0, -9.0], [3.0, 9.0]), Surface::Blocked).unwrap();
            (vec3(-4.0, 0.0, 1.0), Vec3::X)
        }
        1 => (Vec3::Z * 5.5, Vec3::NEG_Z),
        _ => {
            world.add_platform(still(Vec3::Z * 6.5, size)).unwrap();
            start = Vec3::Z;
            (start, Vec3::Z)
        }
    };
    let platform = mover(from, from + way * 8.0, size, 3.0).on_crush(on_crush);
    (
        world.add_platform(platform).unwrap(),
        world.add(Unit::at(start).radius(0.5).body(Body::new())),
    )
}

fn each_trap(on_crush: OnCrush, check: impl Fn(&mut World, PlatformId, UnitId)) {
    for trap in 0..3 {
        for mut world in worlds(field()) {
            let (platform, body) = traps(&mut world, trap, on_crush);
            assert_eq!(crushes(&mut world, body, 1.25), []);
            assert_eq!(
                crushes(&mut world, body, 0.25),
                [UnitEventKind::Crushed(platform)],
                "{trap}"
            );
            let mut loaded = builder().load(&world.save().unwrap()).unwrap();
            for world in [&mut world, &mut loaded] {
                assert_eq!(crushes(world, body, 3.0), [], "{trap}");
            }
            assert_eq!(loaded.state_hash(), world.state_hash());
            check(&mut world, platform, body);
        }
    }
}

#[test]
fn by_default_a_platform_waits_within_a_step_of_the_body_until_it_is_gone() {
    each_trap(OnCrush::default(), |world, platform, body| {
        let status = world.platform(platform).unwrap();
        assert!((3.997 - 3.0 / world.tick_rate()..4.003).contains(&status.distance), "{status:?}");
        assert_eq!(status.velocity, Vec3::ZERO);
        world.remove_unit(body).unwrap();
        run_for(world, 1.0);
        assert_near(world.platform(platform).unwrap().distance, status.distance + 3.0, 1.0e-4);
    });
}

#[test]
fn a_platform_can_turn_back() {
    each_trap(OnCrush::Reverse, |world, platform, _| {
        let status = world.platform(platform).unwrap();
        assert_eq!((status.distance, status.active), (0.0, false));
    });
}

#[test]
fn a_platform_can_go_on_and_leaves_the_body_out_of_the_wall() {
    each_trap(OnCrush::Continue, |world, platform, body| {
        assert_eq!(world.platform(platform).unwrap().distance, 8.0);
        assert!(world.place(body).x < 1.502 && world.status(body).position.z >= 0.0);
    });
}

#[test]
fn a_shuttle_that_turns_back_bounces_between_its_start_and_the_body() {
    for mut world in worlds(field()) {
        let press = mover(Vec3::Z * 4.5, Vec3::ZERO, Vec3::ONE, 6.0).kind(PlatformKind::Freezing);
        world.add_platform(press.pause(0.0).on_crush(OnCrush::Reverse)).unwrap();
        let body = world.add(body_at(0.0, 0.0));
        assert_eq!(crushes(&mut world, body, 5.0).len(), 5);
    }
}

#[test]
fn a_move_that_is_taken_back_reports_nothing() {
    let mut world = worlds(field()).next().unwrap();
    let press = world.add_platform(mover(Vec3::Z * 5.0, Vec3::ZERO, Vec3::ONE, 900.0)).unwrap();
    let body = world.add(body_at(0.0, 0.0));
    for _ in 0..3 {
        world.step();
        assert_eq!((world.stage_events(), world.platform(press).unwrap().distance), (&[][..], 0.0));
    }
    world.remove_unit(body).unwrap();
    world.step();
    assert_eq!(world.stage_events().len(), 3);
}

#[test]
fn a_body_slips_out_along_a_slanting_wall() {
    for mut world in worlds(field()) {
        world.add_solid(wall(vec2(3.0, 0.0), vec2(0.1, 6.0), -45.0)).unwrap();
        let size = vec3(2.0, 20.0, 1.0);
        world.add_platform(mover(vec3(-2.0, 0.0, 1.0), vec3(9.0, 0.0, 1.0), size, 3.0)).unwrap();
        let body = world.add(body_at(0.0, 0.0));
        assert_eq!(crushes(&mut world, body, 4.0), []);
        assert_near(world.place(body).x, 10.5, 3.0e-3);
    }
}

#[test]
fn two_doors_that_close_on_a_body_both_stop() {
    for mut world in worlds(field()) {
        let doors = [-1.0, 1.0].map(|side| {
            let door =
                mover(vec3(4.0 * side, 0.0, 1.0), vec3(side, 0.0, 1.0), vec3(2.0, 4.0, 1.0), 2.0);
            world.add_platform(door).unwrap()
        });
        let body = world.add(body_at(0.7, 0.0));
        assert_eq!(crushes(&mut world, body, 3.0).len(), 1);
        let [west, east] = doors.map(|door| world.platform(door).unwrap().position.x);
        let x = world.place(body).x;
        assert!(x - west > 1.497 && east - x > 1.497 && east - west < 3.21, "{west} {x} {east}");
    }
}
