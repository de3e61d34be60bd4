//! Platforms' sides and undersides.

use crate::support::*;

#[test]
fn a_platform_pushes_a_sleeper_at_any_speed_and_thickness() {
    for (thickness, speed, yaw, radius) in
        [(2.0, 2.0, 0.0, 0.5), (0.001, 300.0, 40.0, 0.2), (1.0, 9.0, 200.0, 5.0)]
    {
        for mut world in worlds(field()) {
            let (way, size) = (heading(yaw).extend(0.0), vec3(thickness, 4.0, 1.0));
            let block = mover(Vec3::Z - way * 8.0, Vec3::Z + way * 4.0, size, speed).active(false);
            let block = world.add_platform(block.rotation(PlatformRotation::PathYaw)).unwrap();
            let body = world.add(body_at(0.0, 0.0).radius(radius));
            world.run(3);
            world.set_active(block, true).unwrap();
            for _ in 0..ticks(&world, 7.0) {
                world.step();
                let front = world.platform(block).unwrap().position.dot(way) + thickness / 2.0;
                assert_at(world.place(body), heading(yaw) * (front + radius).max(0.0), 3.0e-3);
            }
            assert!(world.status(body).asleep);
        }
    }
}

#[test]
fn a_side_stops_a_walker_unless_it_can_step_up_or_pass_under() {
    for (top, thickness, end) in
        [(0.39, 0.39, 12.0), (0.41, 0.25, 3.5), (5.0, 4.51, 3.5), (5.0, 4.49, 12.0)]
    {
        for mut world in worlds(field()) {
            world.add_platform(still(vec3(5.0, 0.0, top), vec3(2.0, 9.0, thickness))).unwrap();
            let walker = world.add_with(player_at(0.0, 0.0), Order::move_along(Vec2::X));
            run_for(&mut world, 6.0);
            assert_at(world.place(walker), vec2(end, 0.0), 3.0e-3);
        }
    }
}

#[test]
fn a_paddle_sends_a_puck_off_at_its_own_speed_and_the_rebound() {
    for restitution in [0.0, 0.6, 1.0] {
        for mut world in worlds(ice()) {
            world
                .add_platform(mover(vec3(-3.0, 0.0, 1.0), vec3(60.0, 0.0, 1.0), Vec3::ONE, 4.0))
                .unwrap();
            let puck = body_at(0.0, 0.0).body(Body::new().restitution(restitution));
            let puck = world.add(puck.velocity(Vec3::NEG_X));
            run_for(&mut world, 2.0);
            assert_at(world.status(puck).slide, Vec2::X * (4.0 + 5.0 * restitution), 2.0e-3);
        }
    }
}

#[test]
fn a_turning_arm_sweeps_a_body_round_and_out() {
    for mut world in worlds(field()) {
        let arm = still(Vec3::Z, vec3(8.0, 0.2, 1.0)).rotation(PlatformRotation::own(0.0, 120.0));
        world.add_platform(arm).unwrap();
        let body = world.add(body_at(0.0, 2.0));
        for tick in 1..=ticks(&world, 9.0) {
            world.step();
            let local = heading(-120.0 * tick as f32 / world.tick_rate()).rotate(world.place(body));
            assert!((local.abs() - vec2(4.0, 0.1)).max(Vec2::ZERO).length() > 0.497, "{local}");
        }
        assert_near(world.place(body).length(), 4.5, 0.05);
    }
}

#[test]
fn an_underside_stops_a_jump_and_a_climb() {
    for mut world in worlds(field()) {
        world.add_platform(still(Vec3::Z * 1.2, vec3(9.0, 9.0, 0.001))).unwrap();
        let jumper = world.add_with(player_at(0.0, 0.0), Order::jump());
        let flier =
            world.add_with(player_at(2.0, 0.0).body(Body::new().fly_speed(40.0)), Order::fly(5.0));
        let mut highest = 0.0_f32;
        for _ in 0..ticks(&world, 0.65) {
            world.step();
            highest = highest.max(world.status(jumper).position.z);
        }
        assert_near(highest, 0.699, 1.0e-3);
        assert_eq!(world.status(jumper).position, Vec3::ZERO);
        assert_near(world.status(flier).position.distance(vec3(2.0, 0.0, 0.699)), 0.0, 1.0e-3);
    }
}

#[test]
fn a_walker_stops_where_a_tilted_underside_or_rising_ground_leaves_no_headroom() {
    for mut world in worlds(field()) {
        let path = Path::through([vec3(10.0, 0.0, 1.0), vec3(20.0, 0.0, 0.0)]).build().unwrap();
        let roof = Platform::on(path).size(vec3(16.0, 9.0, 0.001)).rotation(PlatformRotation::Path);
        world.add_platform(roof.surface(Surface::Blocked)).unwrap();
        let walker = world.add_with(player_at(0.0, 0.0), Order::move_along(Vec2::X));
        run_for(&mut world, 12.0);
        assert_at(world.place(walker), vec2(14.5, 0.0), 0.02);
    }
    for mut world in worlds(relief(|x| 0.1 * x)) {
        world.add_platform(still(vec3(10.0, 0.0, 2.0), vec3(18.0, 9.0, 0.5))).unwrap();
        let walker = world.add_with(player_at(0.0, 0.0), Order::move_along(Vec2::X));
        run_for(&mut world, 12.0);
        assert_at(world.place(walker), vec2(10.0, 0.0), 0.11);
    }
}

#[test]
fn a_wide_pawn_walks_up_a_ramp() {
    for mut world in worlds(field()) {
        let path = Path::through([vec3(8.0, 0.0, 2.0), vec3(12.0, 0.0, 4.0)]).build().unwrap();
        let ramp = Platform::on(path).size(vec3(9.0, 9.0, 0.5)).rotation(PlatformRotation::Path);
        world.add_platform(ramp).unwrap();
        let walker = world.add_with(player_at(0.0, 0.0).radius(2.0), Order::move_along(Vec2::X));
        run_for(&mut world, 5.0);
        assert_near(world.status(walker).position.distance(vec3(10.0, 0.0, 3.0)), 0.0, 0.01);
    }
}

#[test]
fn a_sleeper_leaves_a_platform_that_is_put_on_it() {
    for mut world in worlds(field()) {
        let body = world.add(body_at(0.6, 0.0));
        world.run(3);
        world.add_platform(still(Vec3::Z * 2.0, Vec3::splat(2.0))).unwrap();
        run_for(&mut world, 1.0);
        assert_at(world.place(body), vec2(1.5, 0.0), 3.0e-3);
    }
}
