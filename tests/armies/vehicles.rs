//! Acceleration and drives.

use crate::support::*;

fn vehicle(world: &mut World, drive: Drive, acceleration: f32) -> UnitId {
    let body = Body::new().drive(drive).acceleration(acceleration).walk_speed(4.0).fly_speed(6.0);
    let pawn = world.add(ai_at(0.0, 0.0).body(body.turn_rate(120.0).turn_radius(3.0)));
    if drive == Drive::Winged {
        world.tell(pawn, Order::fly(5.0));
    }
    pawn
}

#[test]
fn a_body_gains_and_loses_speed_at_its_acceleration() {
    for rate in [16.0, 32.0, 60.0] {
        let mut world = builder().tick_rate(rate).build().unwrap();
        let pawn = vehicle(&mut world, Drive::Foot, 2.0);
        world.tell(pawn, Order::go_to(vec2(40.0, 0.0)));
        let mut speed = 0.0;
        while world.status(pawn).order.is_some() {
            world.step();
            let (now, seconds) = (world.status(pawn).velocity.x, world.tick() as f32 / rate);
            assert_near(now, speed, 2.01 / rate);
            assert!(seconds > 2.0 || (now - 2.0 * seconds).abs() < 0.01);
            speed = now;
        }
        // Ten seconds at full speed, and one lost at each end.
        assert_near(world.tick() as f32 / rate, 12.0, 0.3);
        world.run(SECOND);
        assert_near(world.place(pawn).x, 40.0, 0.1);
    }
}

#[test]
fn a_tracked_body_turns_and_then_goes() {
    let mut world = empty_world();
    let pawn = vehicle(&mut world, Drive::Tracked, 0.0);
    world.tell(pawn, Order::go_to(vec2(-20.0, 0.1)));
    assert_eq!(world.second_of(pawn), Vec2::ZERO);
    assert_near(world.status(pawn).facing, 120.0, 0.1);
    assert_near(
        arrive(&mut world, &[pawn], 9, |world| assert!(world.place(pawn).y.abs() < 0.3)),
        5.45,
        0.15,
    );
}

#[test]
fn a_wheeled_body_turns_on_its_circle() {
    let mut world = empty_world();
    let pawn = vehicle(&mut world, Drive::Wheeled, 0.0);
    world.tell(pawn, Order::go_to(vec2(-30.0, 6.0)));
    arrive(&mut world, &[pawn], 12, |world| {
        let place = world.place(pawn);
        assert_near(
            if place.x > 0.0 { place.distance(vec2(0.0, 3.0)) } else { place.y - 3.0 },
            3.0,
            0.15,
        );
    });
}

#[test]
fn a_winged_body_never_stops_and_banks_as_it_circles() {
    let mut world = empty_world();
    let pawn = vehicle(&mut world, Drive::Winged, 0.0);
    world.tell(pawn, Order::go_to(vec2(30.0, 10.0)));
    arrive(&mut world, &[pawn], 9, |_| ());
    let mut poses = Vec::new();
    for _ in 0..20 * SECOND {
        world.step();
        assert_near(world.status(pawn).velocity.truncate().length(), 6.0, 0.01);
        assert!(world.place(pawn).distance(vec2(30.0, 10.0)) < 6.5);
    }
    world.read_unit_poses(1.0, &mut poses);
    assert_near(poses[0].bank, (36.0 / 3.0 / GRAVITY).atan().to_degrees(), 0.5);
}

#[test]
fn no_vehicle_circles_its_goal_for_ever() {
    let random = &mut Random::new(4);
    for round in 0..240 {
        let (mut world, drive) = (
            empty_world(),
            [Drive::Foot, Drive::Tracked, Drive::Wheeled, Drive::Winged][round % 4],
        );
        let pawn = vehicle(&mut world, drive, random.pick(&[0.0, 1.0, 8.0]));
        world.tell(pawn, Order::go_to(random.point(30.0)));
        world.run(random.below(40) as u32);
        let goal = world.place(pawn) + random.point(6.0);
        world.tell(pawn, Order::go_to(goal));
        arrive(&mut world, &[pawn], 25, |_| ());
        assert_at(world.place(pawn), goal, 0.8);
    }
}

#[test]
fn vehicles_get_through_a_maze() {
    for (seed, drive) in
        [Drive::Foot, Drive::Tracked, Drive::Wheeled].into_iter().cycle().take(9).enumerate()
    {
        let cells = Cells::maze(64, 8, &mut Rng::with_seed(seed as u64));
        let mut world = cells.builder().threads(1).build().unwrap();
        let pawn = vehicle(&mut world, drive, 4.0);
        world.move_unit(pawn, vec3(-28.0, -28.0, 0.0)).unwrap();
        world.tell(pawn, Order::go_to(vec2(28.0, 28.0)));
        let query = RouteQuery::new(world.place(pawn), vec2(28.0, 28.0)).radius(RADIUS);
        let least = world.find_route(&query).unwrap().unwrap().length() / 4.0;
        let seconds = arrive(&mut world, &[pawn], 300, |_| ());
        assert!(seconds < 2.2 * least, "{drive:?} {seconds} {least}");
    }
}

#[test]
fn a_vehicle_that_is_halted_at_speed_rolls_over_no_brink() {
    for drive in [Drive::Foot, Drive::Tracked, Drive::Wheeled] {
        let mut world = world_on(relief(|x| if x < 20.0 { 8.0 } else { 0.0 }));
        let pawn = vehicle(&mut world, drive, 1.0);
        world.tell(pawn, Order::go_to(vec2(19.0, 0.0)));
        world.run(4 * SECOND);
        world.set_speeds(pawn, Speeds::new().acceleration(0.1)).unwrap();
        world.tell(pawn, Order::halt());
        world.run(8 * SECOND);
        assert!(world.place(pawn).x > 19.0 && world.status(pawn).position.z > 7.9, "{drive:?}");
    }
}

#[test]
fn wheeled_bodies_that_overshoot_onto_a_brink_get_over_a_bridge() {
    let height = |index: usize| {
        if (5..8).contains(&(index % 13)) && !(5..7).contains(&(index / 13)) { 0.0 } else { 8.0 }
    };
    let terrain = Terrain::from_heights(13, 13, (0..169).map(height).collect()).unwrap();
    let mut world = world_on(terrain.placed(Vec2::ZERO, 4.0).unwrap());
    let body = Body::new().drive(Drive::Wheeled).walk_speed(5.0).turn_radius(3.0).acceleration(3.0);
    let mut pawns = Vec::new();
    for (from, to) in [(8.0, 40.0), (40.0, 8.0)] {
        let own = army(&mut world, 6, vec2(from, 30.0), |unit| unit.body(body));
        world.order_all(&own, &Order::go_to(vec2(to, 14.0))).unwrap();
        pawns.extend(own);
    }
    arrive(&mut world, &pawns, 90, |world| {
        assert!(world.all().iter().all(|it| it.position.z > 6.0))
    });
}
