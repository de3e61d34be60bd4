//! One body on physical ice.

use enfilade::{Body, Footing, Order, PhysicalIce, Surface, Vec2, Vec3, vec2, vec3};

use crate::support::*;

#[test]
fn a_slide_is_as_long_as_its_closed_form_at_any_tick_rate_and_ends_in_sleep() {
    for (friction, drag, speed) in
        [(0.6, 0.4, 10.0), (0.6, 0.4, 0.5), (3.0, 0.0, 8.0), (0.0, 2.0, 8.0), (5.0, 6.0, 16.0)]
    {
        let expected: f32 = match (friction, drag) {
            (_, 0.0) => speed * speed / (2.0 * friction),
            (0.0, _) => speed / drag,
            _ => speed / drag - friction / (drag * drag) * f32::ln_1p(drag * speed / friction),
        };
        for tick_rate in [30, 32, 60, 144] {
            let ice = PhysicalIce::new().friction(friction).drag(drag);
            let mut world = rink(ice).tick_rate(tick_rate as f32).build().unwrap();
            let unit = world.add(body_at(0.0, 0.0).velocity(vec3(0.6, -0.8, 0.0) * speed));
            world.run(8 * tick_rate);
            // Half a per cent each keeps any two rates within one.
            assert_at(world.place(unit), vec2(0.6, -0.8) * expected, 0.005 * expected);
            let status = world.status(unit);
            assert_eq!((status.slide, status.velocity), (Vec2::ZERO, Vec3::ZERO));
            assert!(status.asleep);
        }
    }
}

#[test]
fn the_cap_is_on_the_speed_and_keeps_the_direction() {
    let mut world = rink(PhysicalIce::new().top_speed(3.0).traction(20.0)).build().unwrap();
    let thrown = world.add(body_at(9.0, 0.0).velocity(vec3(30.0, -40.0, 0.0)));
    assert_at(world.status(thrown).slide, vec2(1.8, -2.4), 1.0e-5);
    let walker = world.add_with(player_at(0.0, 0.0), Order::move_along(vec2(3.0, 4.0)));
    world.run(SECOND);
    assert_at(world.status(walker).slide, vec2(1.8, 2.4), 1.0e-4);
}

#[test]
fn walking_builds_a_slide_up_to_what_friction_and_drag_allow() {
    let mut world = rink(PhysicalIce::new()).build().unwrap();
    let pawn = world.add_with(player_at(-60.0, 0.0), Order::move_along(Vec2::X));
    world.run(20 * SECOND);
    let slide = (2.0 * 1.0 - 0.6) / 0.4;
    assert_near(world.status(pawn).slide.x, slide, 0.01);
    assert_near(world.status(pawn).velocity.x, slide + 2.0, 0.01);
}

#[test]
fn a_slope_pulls_unless_friction_holds() {
    for slope in [0.05, 0.2, 0.5] {
        let terrain = painted(relief(|x| -slope * x), &everywhere(), Surface::Ice);
        let mut world =
            builder().terrain(terrain).ice(PhysicalIce::new().drag(0.0)).build().unwrap();
        let unit = world.add(body_at(0.0, 0.0));
        world.run(2 * SECOND);
        let acceleration = (GRAVITY * slope / (1.0 + slope * slope) - 0.6).max(0.0);
        assert_at(world.place(unit), vec2(2.0 * acceleration, 0.0), 0.01);
        assert_eq!(world.status(unit).asleep, acceleration == 0.0);
    }
}

#[test]
fn a_slide_starts_at_zero_and_is_dropped_on_leaving() {
    let mut world = world_on(painted(field(), &rectangle([1.0, -9.0], [9.0, 9.0]), Surface::Ice));
    let pawn = world.add_with(player_at(0.0, 0.0), Order::move_along(Vec2::X));
    let (mut before, mut crossings) = (world.status(pawn), Vec::new());
    for _ in 0..6 * SECOND {
        world.step();
        let now = world.status(pawn);
        if now.footing != before.footing {
            crossings.push((now.footing, before.slide.x > 1.0, now.slide));
        }
        before = now;
    }
    assert_eq!(crossings, [(Footing::Ice, false, Vec2::ZERO), (Footing::Ground, true, Vec2::ZERO)]);
    assert_at(world.second_of(pawn), vec2(2.0, 0.0), 1.0e-4);
}

#[test]
fn a_wall_turns_a_slide_back_by_the_restitution() {
    let mut world = rink(PhysicalIce::new().friction(0.0).drag(0.0)).build().unwrap();
    world.paint(&rectangle([3.0, -60.0], [4.0, 60.0]), Surface::Blocked).unwrap();
    let unit = body_at(0.0, 0.0).body(Body::new().restitution(0.5)).velocity(vec3(8.0, 3.0, 0.0));
    let unit = world.add(unit);
    world.run(SECOND);
    assert_at(world.status(unit).slide, vec2(-4.0, 3.0), 1.0e-3);
}

#[test]
fn nothing_passes_through_a_thin_wall() {
    let mut random = Random::new(4);
    for (top_speed, tick_rate) in [(16.0, 32.0), (16.0, 4.0), (1000.0, 32.0)] {
        let ice = PhysicalIce::new().friction(0.0).drag(0.0).top_speed(top_speed);
        let mut world = rink(ice).tick_rate(tick_rate).build().unwrap();
        // A diamond, whose cells touch only at their corners, around the origin's cell.
        for along in -8..=8 {
            for side in [-1, 1] {
                let corner = vec2(along as f32, (side * (8 - i32::abs(along))) as f32);
                world
                    .paint(&enfilade::Region::Rectangle(corner, corner + 1.0), Surface::Blocked)
                    .unwrap();
            }
        }
        for _ in 0..200 {
            let (at, body) = (random.point(2.0), Body::new().collides(false).restitution(1.0));
            let unit = body_at(at.x, at.y).body(body).radius(random.pick(&[0.0, 0.01, 0.1, 0.5]));
            world.add(unit.velocity((random.direction() * top_speed).extend(0.0)));
        }
        for tick in 0..60 {
            world.step();
            for unit in world.all() {
                let ring = unit.position.truncate().floor().abs().element_sum();
                assert!(ring < 8.0, "{unit:?} in tick {tick} at {top_speed} and {tick_rate} Hz");
            }
        }
    }
}
