//! How a pawn gets over ground, water and air, and past what is in its way.

use enfilade::{
    Body, Footing, Order, Surface, Terrain, UnitEventKind, UnitId, Vec2, Vec3, World, vec2, vec3,
};

use crate::support::*;

fn eastward(terrain: Terrain, body: Body) -> (World, UnitId) {
    let mut world = world_on(terrain);
    let pawn = world.add_with(player_at(-2.0, 0.0).body(body), Order::move_along(Vec2::X));
    (world, pawn)
}

/// Level up to X = 0, and then rising at this angle.
fn ramp(degrees: f32) -> Terrain {
    relief(|x| x.max(0.0) * degrees.to_radians().tan())
}

fn ledge(height: f32) -> Terrain {
    relief(|x| if x > 0.0 { height } else { 0.0 })
}

fn change(from: Footing, to: Footing) -> UnitEventKind {
    UnitEventKind::Footing { from, to }
}

#[test]
fn each_gait_has_its_speed() {
    let (mut world, pawn) = eastward(field(), Body::new());
    for (order, speed) in [(Order::run(), 4.0), (Order::crouch(), 1.0), (Order::walk(), 2.0)] {
        world.tell(pawn, order);
        assert_at(world.second_of(pawn), Vec2::X * speed, 1.0e-4);
    }
}

#[test]
fn it_wades_in_shallow_water_and_swims_in_deep() {
    for (depth, footing, speed, z) in
        [(0.9, Footing::Ground, 2.0, 0.0), (3.0, Footing::Swimming, 1.5, 2.0)]
    {
        let (mut world, pawn) = eastward(flooded(field(), depth), Body::new());
        assert_at(world.second_of(pawn), Vec2::X * speed, 1.0e-4);
        assert_eq!((world.status(pawn).footing, world.status(pawn).position.z), (footing, z));
    }
}

#[test]
fn a_swimmer_crosses_a_lake_and_one_that_cannot_swim_stays_in_its_depth() {
    let lake = || flooded(relief(|x| ((x - 6.0).abs() / 2.0 - 3.0).min(0.0)), 0.0);
    let (mut world, pawn) = eastward(lake(), Body::new());
    assert_eq!(
        kinds(world.watch(pawn, 10 * SECOND)),
        [change(Footing::Ground, Footing::Swimming), change(Footing::Swimming, Footing::Ground)]
    );
    let (mut world, pawn) = eastward(lake(), Body::new().swim_speed(0.0));
    assert_eq!(world.watch(pawn, 10 * SECOND), []);
    assert_near(world.place(pawn).x, 2.0 - RADIUS, 0.01);
}

#[test]
fn a_flier_climbs_crosses_a_wall_and_drops() {
    let wall = painted(field(), &rectangle([3.0, -9.0], [4.0, 9.0]), Surface::Blocked);
    let (mut world, pawn) = eastward(wall, Body::new().fly_speed(3.0));
    world.tell(pawn, Order::fly(5.0));
    world.run(SECOND);
    assert!(world.status(pawn).position.abs_diff_eq(vec3(1.0, 0.0, 3.0), 1.0e-4));
    world.run(2 * SECOND);
    assert!(world.status(pawn).position.abs_diff_eq(vec3(7.0, 0.0, 5.0), 1.0e-4));
    world.tell(pawn, Order::fly(0.0));
    assert_eq!(
        kinds(world.watch(pawn, 2 * SECOND)),
        [change(Footing::Flying, Footing::Airborne), change(Footing::Airborne, Footing::Ground)]
    );
}

#[test]
fn a_jump_is_a_parabola_and_cannot_be_repeated_in_the_air() {
    let (mut world, pawn) = eastward(field(), Body::new());
    for tick in 1..=33 {
        world.tell(pawn, Order::jump());
        world.step();
        let seconds = tick as f32 / SECOND as f32;
        let height = (5.0 * seconds - GRAVITY * seconds * seconds / 2.0).max(0.0);
        assert_near(world.status(pawn).position.z, height, 1.0e-4);
        assert_near(world.place(pawn).x, 2.0 * seconds - 2.0, 1.0e-4);
    }
    assert_eq!(world.status(pawn).footing, Footing::Ground);
}

#[test]
fn a_fall_takes_as_long_as_gravity_says() {
    let mut world = builder().gravity(5.0).build().unwrap();
    let unit = world.add(body_at(0.0, 0.0).hover(1.0));
    world.move_unit(unit, Vec3::Z * 21.0).unwrap();
    let ticks = ((2.0 * 20.0 / 5.0_f32).sqrt() * SECOND as f32).ceil() as u64;
    assert_eq!(
        world.watch(unit, 4 * SECOND),
        [(ticks, change(Footing::Airborne, Footing::Ground))]
    );
    assert_eq!(world.position(unit), Some(Vec3::Z));
}

#[test]
fn it_climbs_slopes_up_to_its_limit() {
    for (slope, limit) in [(44.0, 45.0), (45.0, 45.0), (47.0, 45.0), (25.0, 20.0), (70.0, 75.0)] {
        let (mut world, pawn) = eastward(ramp(slope), Body::new().slope_limit(limit));
        world.run(4 * SECOND);
        let at = world.status(pawn).position;
        assert!(if slope <= limit { at.x > 5.9 } else { at.z < 0.45 }, "{slope}°: {at}");
    }
}

#[test]
fn it_steps_up_ledges_up_to_its_step_height() {
    for (height, step) in [(0.35, 0.4), (0.5, 0.4), (0.9, 1.0), (1.2, 1.0), (8.0, 0.4)] {
        let (mut world, pawn) = eastward(ledge(height), Body::new().step_height(step));
        world.run(4 * SECOND);
        let at = world.status(pawn).position;
        assert!(if height <= step { at.x > 5.9 } else { at.x < 0.25 }, "{height}: {at}");
    }
}

#[test]
fn it_steps_down_a_low_ledge_and_falls_off_a_high_one() {
    let (mut world, pawn) = eastward(ledge(-0.35), Body::new());
    assert_eq!(world.watch(pawn, 4 * SECOND), []);
    let (mut world, pawn) = eastward(ledge(-6.0), Body::new());
    let events = kinds(world.watch(pawn, 4 * SECOND));
    assert_eq!(events.last(), Some(&change(Footing::Airborne, Footing::Ground)));
    assert_eq!(world.status(pawn).position.z, -6.0);
}

#[test]
fn it_slips_to_the_foot_of_a_slope_that_is_too_steep() {
    let mut world = world_on(ramp(60.0));
    let unit = world.add(body_at(5.0, 0.0));
    assert_eq!(world.status(unit).footing, Footing::Slipping);
    assert_at(world.second_of(unit), vec2(-2.0, 0.0), 1.0e-3);
    world.run(3 * SECOND);
    let status = world.status(unit);
    assert!(status.position.x < 0.1 && status.footing == Footing::Ground && status.asleep);
}

#[test]
fn it_slides_along_a_wall_or_a_cliff() {
    let wall = painted(field(), &rectangle([0.0, -30.0], [1.0, 30.0]), Surface::Blocked);
    for terrain in [wall, ledge(5.0)] {
        let (mut world, pawn) = eastward(terrain, Body::new());
        world.tell(pawn, Order::move_along(vec2(0.8, 0.6)));
        world.run(2 * SECOND);
        assert_at(world.second_of(pawn), vec2(0.0, 1.2), 0.02);
    }
}

#[test]
fn it_rounds_a_corner_and_keeps_its_radius_from_it() {
    let (low, high) = (vec2(0.0, -9.0), vec2(2.0, 0.0));
    let mut world =
        world_on(painted(field(), &rectangle(low.into(), high.into()), Surface::Blocked));
    let pawn = world.add_with(ai_at(-3.0, -3.0), Order::go_to(vec2(5.0, 3.0)));
    for _ in 0..10 * SECOND {
        world.step();
        let at = world.place(pawn);
        assert!(at.distance(at.clamp(low, high)) > 0.99 * RADIUS, "{at}");
    }
    assert_at(world.place(pawn), vec2(5.0, 3.0), 1.0e-3);
}

#[test]
fn it_goes_through_a_gap_only_if_it_fits() {
    let wall = painted(field(), &rectangle([0.0, -9.0], [2.0, 9.0]), Surface::Blocked);
    let door = painted(wall, &rectangle([0.0, 0.0], [2.0, 1.0]), Surface::Ground);
    for (radius, y) in [(0.3, 0.5), (0.49, 0.5), (0.45, 0.2), (0.55, 0.5), (0.55, 0.3), (2.0, 0.5)]
    {
        let mut world = world_on(door.clone());
        let pawn = world.add_with(player_at(-3.0, y).radius(radius), Order::move_along(Vec2::X));
        world.run(6 * SECOND);
        let x = world.place(pawn).x;
        assert!(if radius < 0.5 { x > 3.0 } else { x < 0.0 }, "radius {radius} from {y}: {x}");
    }
}

#[test]
fn it_turns_at_its_rate_and_the_yaw_offset_shows_only_in_the_pose() {
    let [plain, offset] = [0.0, 90.0].map(|yaw_offset| {
        let (mut world, mut poses) = (empty_world(), Vec::new());
        let unit = player_at(0.0, 0.0).body(Body::new().turn_rate(120.0).yaw_offset(yaw_offset));
        let pawn = world.add_with(unit, Order::move_along(Vec2::NEG_X + Vec2::Y));
        world.run(SECOND);
        world.read_unit_poses(1.0, &mut poses);
        (world.status(pawn), poses[0].yaw)
    });
    assert_eq!(plain.0, offset.0);
    assert_near(plain.0.facing, 120.0, 0.01);
    assert_near(plain.1, 120.0, 0.01);
    assert_near(offset.1, -150.0, 0.01);
}
