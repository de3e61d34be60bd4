//! A body keeps its level velocity until it lands.

use crate::support::*;

/// Checks its velocity in each whole tick of its next time in the air. Gives how long that lasted.
fn fly(world: &mut World, body: UnitId, velocity: Vec2) -> f32 {
    let is_aloft = |world: &World| world.status(body).footing == Footing::Airborne;
    assert!((0..9999).any(|_| is_aloft(world) || (world.step(), false).1));
    let start = world.tick();
    while is_aloft(world) {
        world.step();
        if is_aloft(world) {
            assert_at(world.status(body).velocity.truncate(), velocity, 2.0e-3);
        }
    }
    (world.tick() - start) as f32 / world.tick_rate()
}

fn ferry(world: &mut World, rise: f32) -> (PlatformId, UnitId) {
    let (start, velocity) = (Vec3::Z * 3.0, vec3(6.0, 0.0, rise));
    let ferry = mover(start, start + velocity * 9.0, vec3(2.0, 2.0, 0.25), velocity.length());
    let rider = Unit::at(start).radius(0.3).controller(ControllerId::PLAYER);
    (world.add_platform(ferry).unwrap(), world.add(rider))
}

#[test]
fn one_that_walks_off_a_deck_or_loses_it_keeps_its_velocity() {
    for is_removed in [false, true] {
        for mut world in worlds(field()) {
            let (ferry, rider) = ferry(&mut world, 0.0);
            world.tell(rider, Order::move_along(Vec2::Y));
            world.run(3);
            if is_removed {
                world.remove_platform(ferry).unwrap();
            }
            let seconds = fly(&mut world, rider, vec2(6.0, 2.0));
            assert_near(seconds, (6.0 / GRAVITY).sqrt(), 1.0 / world.tick_rate());
            world.step();
            assert_at(world.status(rider).velocity.truncate(), vec2(0.0, 2.0), 2.0e-3);
        }
    }
}

#[test]
fn a_jumper_goes_on_when_its_deck_stops() {
    for mut world in worlds(field()) {
        let (ferry, rider) = ferry(&mut world, 0.0);
        world.tell(rider, Order::jump());
        world.run(2);
        world.set_frozen(ferry, true).unwrap();
        fly(&mut world, rider, vec2(6.0, 0.0));
        assert_eq!(world.status(rider).position.z, 0.0);
    }
}

#[test]
fn a_jump_on_a_lift_is_as_on_the_ground() {
    for rise in [-0.3, 3.0, 20.0] {
        for mut world in worlds(field()) {
            let (ferry, rider) = ferry(&mut world, rise);
            world.run(2);
            world.tell(rider, Order::jump());
            assert_near(
                fly(&mut world, rider, vec2(6.0, 0.0)),
                10.0 / GRAVITY,
                1.0 / world.tick_rate(),
            );
            let offset = world.status(rider).position - world.platform(ferry).unwrap().position;
            assert_near(offset.length(), 0.0, 2.0e-3);
        }
    }
}

#[test]
fn a_jump_from_either_ice_carries_over_the_ground() {
    for ice in [Ice::from(PhysicalIce::new()), ClassicIce::new().into()] {
        for rate in RATES {
            let shore = painted(field(), &rectangle([-9.0; 2], [1.0, 9.0]), Surface::Ice);
            let mut world = builder().terrain(shore).ice(ice).tick_rate(rate).build().unwrap();
            let skater = world.add_with(player_at(0.0, 0.0).velocity(Vec3::X * 5.0), Order::jump());
            fly(&mut world, skater, Vec2::X * 5.0);
            world.step();
            assert_near(world.place(skater).x, 50.0 / GRAVITY, 5.0 / rate);
            assert_eq!(world.status(skater).velocity, Vec3::ZERO);
        }
    }
}

#[test]
fn a_thrown_body_flies_a_parabola_and_slides_on_over_a_moving_floe() {
    for mut world in worlds(field()) {
        let floe =
            mover(Vec3::ZERO, Vec3::Y * 30.0, vec3(60.0, 60.0, 1.0), 3.0).surface(Surface::Ice);
        world.add_platform(floe).unwrap();
        let body = world.add(Unit::at(Vec3::Z).body(Body::new()).velocity(vec3(4.0, 0.0, 4.0)));
        fly(&mut world, body, Vec2::X * 4.0);
        run_for(&mut world, 1.0);
        assert_at(world.status(body).velocity.truncate(), Vec2::X * 4.0, 2.0e-3);
        assert_at(world.status(body).slide, vec2(4.0, -3.0), 2.0e-3);
    }
}
