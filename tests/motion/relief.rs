//! Cliffs and deep water keep a body its radius away.

use crate::support::*;

fn terrain(spacing: f32, height: impl Fn(Vec2) -> f32) -> Terrain {
    let half = (30.0 / spacing) as usize;
    let (side, origin) = (2 * half + 1, Vec2::splat(-(half as f32) * spacing));
    let point =
        |index: usize| origin + vec2((index % side) as f32, (index / side) as f32) * spacing;
    let heights = (0..side * side).map(|index| height(point(index))).collect();
    Terrain::from_heights(side, side, heights).unwrap().placed(origin, spacing).unwrap()
}

#[test]
fn a_walker_stops_its_radius_from_a_cliff_s_foot_and_slides_along_it() {
    for (spacing, radius) in [(1.0, 0.5), (1.0, 4.0), (0.25, 4.0), (1.5, 0.2), (3.0, 2.0)] {
        for mut world in worlds(terrain(spacing, |at| if at.x > 6.01 { 20.0 } else { 0.0 })) {
            let walker = world
                .add_with(player_at(0.0, 0.0).radius(radius), Order::move_along(vec2(0.8, 0.6)));
            run_for(&mut world, 6.0);
            assert_at(world.place(walker), vec2(6.0 - radius, 7.2), 0.01);
        }
    }
}

#[test]
fn one_that_cannot_swim_stops_its_radius_from_deep_water() {
    for (yaw, radius) in [(0.0, 0.5), (33.0, 0.5), (33.0, 3.0), (250.0, 0.1)] {
        let shore = terrain(1.0, |at| -0.3 * at.dot(heading(yaw)));
        for mut world in worlds(flooded(shore, -1.0)) {
            let unit = player_at(0.0, 0.0).radius(radius).body(Body::new().swim_speed(0.0));
            let walker = world.add_with(unit, Order::move_along(heading(yaw)));
            run_for(&mut world, 5.0);
            assert_at(world.place(walker), heading(yaw) * (2.0 / 0.3 - radius), 0.01);
        }
    }
}

#[test]
fn a_body_walks_off_a_cliff_s_top_and_is_eased_clear_of_its_foot() {
    for mut world in worlds(relief(|x| if x < 0.1 { 3.0 } else { 0.0 })) {
        let unit = Unit::at(vec3(-1.0, 0.0, 3.0)).radius(2.0).controller(ControllerId::PLAYER);
        let walker = world.add_with(unit, Order::move_along(Vec2::X));
        run_for(&mut world, 0.7);
        world.tell(walker, Order::halt());
        for _ in 0..ticks(&world, 3.0) {
            world.step();
            let UnitStatus { velocity, footing, .. } = world.status(walker);
            // Slipping down the face adds a twelfth of 4.
            assert!(velocity.x < 2.34, "{velocity} {footing:?}");
        }
        let status = world.status(walker);
        assert_near(status.position.distance(Vec3::X * 2.25), 0.0, 3.0e-3);
        assert!(status.asleep);
    }
}

#[test]
fn a_wide_pawn_climbs_stairs() {
    for mut world in worlds(relief(|x| 0.3 * x.floor().clamp(0.0, 10.0))) {
        let walker = world.add_with(player_at(-5.0, 0.0).radius(3.0), Order::move_along(Vec2::X));
        run_for(&mut world, 9.0);
        assert_near(world.status(walker).position.distance(vec3(13.0, 0.0, 3.0)), 0.0, 0.01);
    }
}

#[test]
fn a_route_takes_the_gap_that_is_wide_enough() {
    for level in [6.0, -6.0] {
        let is_gap = |y: f32| y.abs() < 1.1 || (y - 16.0).abs() < 4.1;
        let ridge = terrain(1.0, |at| if at.x.abs() < 2.1 && !is_gap(at.y) { level } else { 0.0 });
        for (radius, detours) in [(0.5, false), (2.0, true)] {
            let mut world = worlds(flooded(ridge.clone(), -1.0)).nth(1).unwrap();
            let unit = ai_at(-10.0, 0.5).radius(radius).body(Body::new().swim_speed(0.0));
            let (pawn, mut furthest) =
                (world.add_with(unit, Order::go_to(vec2(10.0, 0.5))), 0.0_f32);
            for _ in 0..ticks(&world, 30.0) {
                world.step();
                furthest = furthest.max(world.place(pawn).y);
            }
            assert_at(world.place(pawn), vec2(10.0, 0.5), 0.01);
            assert_eq!(furthest > 10.0, detours, "{level} {radius}");
        }
    }
}

#[test]
fn a_goal_at_a_cliff_s_foot_is_reached_as_nearly_as_it_can_be() {
    let mut world = worlds(terrain(1.0, |at| if at.x > 6.01 { 9.0 } else { 0.0 })).nth(1).unwrap();
    for radius in [0.5, 2.0] {
        let pawn = world.add_with(
            ai_at(0.0, 9.0 * radius).radius(radius),
            Order::go_to(vec2(5.9, 9.0 * radius)),
        );
        assert_eq!(
            kinds(world.watch(pawn, 200)),
            [UnitEventKind::Waypoint(0), UnitEventKind::Arrived]
        );
        assert_near(world.place(pawn).x, 6.0 - radius, 0.01);
    }
}

#[test]
fn one_that_cannot_swim_boards_a_deck_at_the_water_s_edge() {
    for mut world in worlds(flooded(relief(|x| if x > 0.1 { -5.0 } else { 0.0 }), -0.2)) {
        let raft = world.add_platform(still(vec3(3.0, 0.0, 0.1), vec3(6.0, 6.0, 0.3))).unwrap();
        let unit = player_at(-4.0, 0.0).radius(1.0).body(Body::new().swim_speed(0.0));
        let walker = world.add_with(unit, Order::move_along(Vec2::X));
        run_for(&mut world, 8.0);
        assert_eq!(world.status(walker).platform, Some(raft));
        assert_near(world.place(walker).x, 5.9, 0.101);
    }
}
