//! Solids that block, and walls that are put on bodies.

use crate::support::*;

fn elastic(point: Vec2, radius: f32, velocity: Vec2) -> Unit {
    let body = Body::new().restitution(1.0).collides(false);
    Unit::at(point.extend(0.0)).radius(radius).body(body).velocity(velocity.extend(0.0))
}

#[test]
fn a_puck_rebounds_from_a_wall_of_any_thickness_and_angle_as_from_a_mirror() {
    for (thickness, yaw, speed) in
        [(0.0, 0.0, 6.0), (0.05, 31.0, 40.0), (0.9, 117.0, 300.0), (3.0, 200.0, 9.0)]
    {
        for mut world in worlds(ice()) {
            let normal = heading(yaw);
            world.add_solid(wall(normal * 5.0, vec2(thickness, 80.0), yaw)).unwrap();
            let velocity = heading(yaw + 25.0) * speed;
            let puck = world.add(elastic(Vec2::ZERO, 0.5, velocity));
            let seconds = ticks(&world, 15.0 / speed) as f32 / world.tick_rate();
            run_for(&mut world, seconds);
            let (free, mirror) = (velocity * seconds, 4.5 - thickness / 2.0);
            assert_at(world.place(puck), free - normal * 2.0 * (free.dot(normal) - mirror), 0.02);
            assert_near(world.status(puck).slide.length(), speed, 1.0e-4 * speed);
        }
    }
}

#[test]
fn nothing_leaves_a_pen_of_sheets_or_loses_speed_in_it_even_past_the_terrain_s_edge() {
    let mut random = Random::new(1);
    for centre in [Vec2::ZERO, vec2(64.0, 3.3), vec2(-200.0, 90.0)] {
        for mut world in worlds(ice()) {
            let turn = random.pick(&[0.0, 17.0]);
            for side in 0..4 {
                let yaw = turn + 90.0 * side as f32;
                world.add_solid(wall(centre + heading(yaw) * 4.0, vec2(0.0, 8.0), yaw)).unwrap();
            }
            let pucks = [0.0, 0.1, 0.5, 2.0].map(|radius| {
                let speed = random.between(1.0, 200.0);
                (world.add(elastic(centre, radius, random.direction() * speed)), radius, speed)
            });
            for _ in 0..ticks(&world, 2.0) {
                world.step();
                for (puck, radius, speed) in pucks {
                    let local = heading(-turn).rotate(world.place(puck) - centre);
                    assert!(local.abs().max_element() < 4.003 - radius, "{local} {radius}");
                    assert_near(world.status(puck).slide.length(), speed, 1.0e-3 * speed);
                }
            }
        }
    }
}

#[test]
fn a_walker_stops_its_radius_from_the_outline_of_each_form() {
    let at = vec3(6.0, 0.0, 1.0);
    let forms = [
        (Solid::sphere(at, 0.2), 0.2),
        (Solid::capsule(at - Vec3::Y * 3.0, at + vec3(0.0, 3.0, 2.0), 0.1), 0.1),
        (Solid::capsule(at, at + Vec3::Z, 0.3), 0.3),
        (Solid::turned_cuboid(at, vec3(4.0, 5.0, 0.0), 0.0, 60.0, 0.0), 1.0),
    ];
    for (solid, reach) in forms {
        for mut world in worlds(field()) {
            world.add_solid(solid.blocks(true)).unwrap();
            let walker = world.add_with(player_at(0.0, 0.0), Order::move_along(Vec2::X));
            run_for(&mut world, 4.0);
            assert_at(world.place(walker), vec2(5.5 - reach, 0.0), 3.0e-3);
        }
    }
}

#[test]
fn routes_go_round_a_thin_wall_to_a_goal_just_behind_it() {
    for (x, yaw) in [(3.0, 0.0), (3.05, 0.0), (3.5, 0.0), (3.9, 0.0), (3.3, 40.0)] {
        for count in [1, 9] {
            let mut world = worlds(field()).nth(1).unwrap();
            let (centre, normal) = (vec2(x, 0.2), heading(yaw));
            world.add_solid(wall(centre, vec2(0.0, 10.0), yaw)).unwrap();
            let (start, goal) = (centre - normal * 0.3, centre + normal * 0.3);
            let unit = ai_at(start.x, start.y).radius(0.25).body(Body::new().collides(false));
            let pawns: Vec<_> =
                (0..count).map(|_| world.add_with(unit, Order::go_to(goal))).collect();
            let events = kinds(world.watch(pawns[0], 400));
            assert_eq!(
                events,
                [UnitEventKind::Waypoint(0), UnitEventKind::Arrived],
                "{x} {yaw} {count}"
            );
            pawns.iter().for_each(|&pawn| assert_at(world.place(pawn), goal, 0.01));
        }
    }
}

#[test]
fn removing_solids_leaves_the_paint_and_the_other_walls_as_a_save_has_them() {
    let mut random = Random::new(2);
    let terrain = painted(
        painted(field(), &Region::Disc(Vec2::ZERO, 6.0), Surface::Ice),
        &rectangle([-1.0, -9.0], [1.0, 9.0]),
        Surface::Blocked,
    );
    let points =
        || (0..900).map(|index| vec2((index % 30) as f32 - 14.5, (index / 30) as f32 - 14.5));
    let cells = |terrain: &Terrain| {
        Vec::from_iter(points().map(|at| (terrain.surface_at(at), terrain.is_blocked(at))))
    };
    let mut world = worlds(terrain.clone()).next().unwrap();
    let mut draw =
        || wall(random.point(8.0), vec2(random.between(0.0, 2.0), 7.0), random.between(0.0, 180.0));
    let walls = [(); 12].map(|()| world.add_solid(draw()).unwrap());
    let copy = builder().terrain(world.terrain().unwrap().clone()).build().unwrap();
    assert_eq!(cells(copy.terrain().unwrap()), cells(&terrain));
    for id in walls {
        assert_ne!(cells(world.terrain().unwrap()), cells(&terrain));
        let loaded = builder().load(&world.save().unwrap()).unwrap();
        assert_eq!(cells(loaded.terrain().unwrap()), cells(world.terrain().unwrap()));
        world.remove_solid(id).unwrap();
    }
    assert_eq!(cells(world.terrain().unwrap()), cells(&terrain));
}

#[test]
fn a_solid_that_blocks_needs_terrain() {
    let error = builder().build().unwrap().add_solid(wall(Vec2::ZERO, Vec2::ONE, 0.0)).unwrap_err();
    assert_eq!(error.to_string(), "the world has no terrain");
}

#[test]
fn a_body_that_is_built_on_moves_to_its_own_side_of_the_old_walls() {
    let mut random = Random::new(3);
    for trial in 0..60 {
        let mut world = worlds(field()).next().unwrap();
        match trial % 2 {
            0 => world.paint(&rectangle([0.0, -99.0], [1.0, 99.0]), Surface::Blocked).unwrap(),
            _ => _ = world.add_solid(wall(vec2(0.1, 0.0), vec2(0.0, 128.0), 0.0)).unwrap(),
        }
        let radius = random.pick(&[0.1, 0.5, 1.4]);
        let body = world.add(body_at(-radius - random.between(0.0, 2.0), 0.3).radius(radius));
        world.run(2);
        let half = random.pick(&[4.0, 9.0, 45.0]);
        for part in [[-half, 0.0], [0.0, half]] {
            let (low, high) = (vec2(-half, part[0]), vec2(0.0, part[1]));
            match trial / 2 % 2 {
                0 => world.paint(&Region::Rectangle(low, high), Surface::Blocked).unwrap(),
                _ => _ = world.add_solid(wall((low + high) / 2.0, high - low, 0.0)).unwrap(),
            }
        }
        let mut loaded = builder().load(&world.save().unwrap()).unwrap();
        [&mut world, &mut loaded].into_iter().for_each(|world| world.run(2));
        let place = world.place(body);
        let beyond = (-place.x).max(place.y.abs()) - half;
        assert!(
            place.x < 0.103 - radius && (radius - 0.003..radius + 1.5).contains(&beyond),
            "{trial}: {place}"
        );
        assert_eq!(loaded.state_hash(), world.state_hash());
    }
}

#[test]
fn a_body_stays_in_a_room_that_is_cut_from_the_paint_in_the_same_tick() {
    let mut world = worlds(field()).next().unwrap();
    let body = world.add(body_at(0.3, 0.3));
    world.paint(&Region::Disc(Vec2::ZERO, 9.0), Surface::Blocked).unwrap();
    world.paint(&Region::Disc(Vec2::ZERO, 3.0), Surface::Ground).unwrap();
    world.run(2);
    assert_eq!(world.place(body), vec2(0.3, 0.3));
}

#[test]
fn a_body_that_is_put_on_a_wall_s_very_face_comes_out_on_the_open_side() {
    for (point, expected) in [(vec2(1.0, 3.0), Vec2::X), (vec2(3.0, 1.0), Vec2::Y)] {
        let strip = if expected == Vec2::X { [1.0, 50.0] } else { [50.0, 1.0] };
        let mut world =
            worlds(painted(field(), &rectangle([0.0; 2], strip), Surface::Blocked)).next().unwrap();
        let body = world.add(body_at(point.x, point.y));
        world.run(2);
        assert_near(world.place(body).dot(expected), 1.5, 2.0e-3);
    }
}

#[test]
fn walls_sweep_riders_off_decks_that_do_not_clear_them() {
    for (height, is_painted, passes) in [
        (0.3, true, false),
        (3.0, true, false),
        (5.0, true, true),
        (5.0, false, false),
        (6.5, false, true),
    ] {
        for mut world in worlds(field()) {
            match is_painted {
                true => {
                    world.paint(&rectangle([9.0, -9.0], [10.0, 9.0]), Surface::Blocked).unwrap()
                }
                false => _ = world.add_solid(wall(vec2(9.05, 0.0), vec2(0.1, 18.0), 0.0)).unwrap(),
            }
            let (start, size) = (Vec3::Z * height, vec3(2.0, 2.0, 0.25));
            world.add_platform(mover(start, start + Vec3::X * 20.0, size, 30.0)).unwrap();
            let rider = world.add(Unit::at(start).radius(0.5).body(Body::new()));
            let events = kinds(world.watch(rider, ticks(&world, 3.0)));
            assert!(events.iter().all(|event| event.name() == "footing"), "{events:?}");
            let place = world.status(rider).position;
            if passes {
                assert_near(place.distance(start + Vec3::X * 20.0), 0.0, 1.0e-3);
            } else {
                assert_near(place.distance(Vec3::X * 8.5), 0.0, 2.0e-3);
            }
        }
    }
}

#[test]
fn a_flier_climbs_over_a_solid_and_a_platform() {
    for mut world in worlds(field()) {
        world.add_solid(wall(vec2(5.0, 0.0), vec2(2.0, 40.0), 0.0)).unwrap();
        world.add_platform(still(vec3(25.0, 0.0, 4.0), vec3(2.0, 40.0, 4.0))).unwrap();
        let flier =
            world.add_with(player_at(0.0, 0.0).body(Body::new().fly_speed(4.0)), Order::fly(1.0));
        world.tell(flier, Order::move_along(Vec2::X));
        for _ in 0..ticks(&world, 13.0) {
            world.step();
            let at = world.status(flier).position;
            assert!((at.x - 5.0).abs() > 1.49 || at.z > 5.99, "{at}");
            assert!((at.x - 25.0).abs() > 1.49 || at.z > 3.59, "{at}");
        }
        assert!(world.place(flier).x > 30.0);
        assert_near(world.status(flier).position.z, 1.0, 1.0e-3);
    }
}
