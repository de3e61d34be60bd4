//! Bodies that meet on physical ice.

use enfilade::{Body, PhysicalIce, Unit, UnitId, Vec2, Vec3, World, vec2};

use crate::support::*;

/// With no losses, and no cap within reach.
fn perfect_rink() -> World {
    rink(PhysicalIce::new().friction(0.0).drag(0.0).top_speed(1000.0)).build().unwrap()
}

fn puck(at: Vec2, velocity: Vec2, mass: f32, restitution: f32) -> Unit {
    let body = Body::new().mass(mass).restitution(restitution);
    body_at(at.x, at.y).body(body).velocity(velocity.extend(0.0))
}

#[test]
fn a_head_on_collision_follows_the_masses_and_the_lesser_restitution() {
    for (mass, restitution, speed) in
        [(1.0, 1.0, 0.0), (1.0, 0.0, -3.0), (4.0, 0.6, 0.0), (0.1, 0.3, 2.0), (1.0e6, 1.0, -1.0)]
    {
        let mut world = perfect_rink();
        let one = world.add(puck(Vec2::ZERO, Vec2::X * 6.0, 1.0, 1.0));
        let other = world.add(puck(Vec2::X * 3.1, Vec2::X * speed, mass, restitution));
        world.run(SECOND);
        let impulse = (1.0 + restitution) * (6.0 - speed) * mass / (1.0 + mass);
        assert_at(world.status(one).slide, Vec2::X * (6.0 - impulse), 1.0e-3);
        assert_at(world.status(other).slide, Vec2::X * (speed + impulse / mass), 1.0e-3);
    }
}

#[test]
fn a_sleeper_that_is_struck_a_glancing_blow_leaves_along_the_line_of_centres() {
    let mut world = perfect_rink();
    let sleeper = world.add(puck(vec2(4.0, 0.6), Vec2::ZERO, 1.0, 1.0));
    world.run(SECOND);
    assert!(world.status(sleeper).asleep);
    let striker = world.add(puck(Vec2::ZERO, Vec2::X * 10.0, 1.0, 1.0));
    world.run(SECOND);
    assert_at(world.status(sleeper).slide, vec2(0.8, 0.6) * 8.0, 1.0e-3);
    assert_at(world.status(striker).slide, vec2(0.6, -0.8) * 6.0, 1.0e-3);
    assert!(world.place(sleeper).x > 7.0);
}

fn momentum_and_energy(world: &World, pucks: &[(UnitId, f32)]) -> (glam::DVec2, f64) {
    pucks.iter().fold(Default::default(), |(momentum, energy), &(unit, mass)| {
        let (velocity, mass) = (world.status(unit).slide.as_dvec2(), f64::from(mass));
        (momentum + velocity * mass, energy + mass * velocity.length_squared() / 2.0)
    })
}

#[test]
fn dense_clusters_keep_their_momentum_and_gain_no_energy() {
    for seed in 0..24 {
        let (mut world, mut random, mut pucks) = (perfect_rink(), Random::new(seed), Vec::new());
        // In the tightest, each touches dozens of others.
        let (count, reach) = [(12, 1.5), (60, 4.0), (60, 1.0), (300, 1.5)][seed as usize % 4];
        for _ in 0..count {
            let (mass, restitution) = (random.between(0.2, 8.0), random.pick(&[1.0, 1.0, 0.5]));
            let unit = puck(random.point(reach), random.point(6.0), mass, restitution);
            pucks.push((world.add(unit.radius(random.pick(&[0.3, 0.5, 0.5, 1.5]))), mass));
        }
        let (momentum, mut energy) = momentum_and_energy(&world, &pucks);
        for tick in 0..40 {
            world.step();
            let now = momentum_and_energy(&world, &pucks);
            assert!(now.0.distance(momentum) < 0.01, "seed {seed}, tick {tick}: {now:?}");
            assert!(now.1 <= energy * 1.000_001, "seed {seed}, tick {tick}: {energy} to {now:?}");
            energy = now.1;
        }
        assert!(world.stats().contacts > count);
    }
}

#[test]
fn bodies_on_one_spot_part_without_gaining_speed() {
    for count in [2, 3, 9, 40] {
        let mut world = perfect_rink();
        world.spawn_all(&vec![body_at(-5.0, 5.0); count], &mut Vec::new()).unwrap();
        world.run(6 * SECOND);
        let units = world.all();
        assert!(closest_pair(&units) > 0.98, "{count}: {}", closest_pair(&units));
        assert!(units.iter().all(|unit| unit.slide == Vec2::ZERO && unit.asleep), "{count}");
    }
}

#[test]
fn bodies_at_top_speed_do_not_pass_through_each_other() {
    let mut random = Random::new(5);
    for case in 0..600 {
        let mut world = rink(PhysicalIce::new().friction(0.0).drag(0.0)).build().unwrap();
        let (way, radius) = (random.direction(), random.pick(&[0.01, 0.05, 0.2, 0.5]));
        let speed = random.pick(&[0.0, -16.0]);
        let ahead =
            way * random.between(2.0, 3.0) + way.perp() * radius * random.between(-0.5, 0.5);
        let other = world.add(puck(ahead, way * speed, 1.0, 0.6).radius(radius));
        let one = world.add(puck(Vec2::ZERO, way * 16.0, 1.0, 0.6).radius(radius));
        for _ in 0..10 {
            world.step();
            assert!((world.place(other) - world.place(one)).dot(way) > 0.0, "case {case}");
        }
        assert!(world.status(one).slide.dot(way) < 8.0, "case {case}");
    }
}

#[test]
fn a_fast_body_does_not_drive_another_through_a_third() {
    let mut random = Random::new(6);
    for case in 0..100 {
        let mut world = rink(PhysicalIce::new().friction(0.0).drag(0.0)).build().unwrap();
        let (radius, first) = (random.pick(&[0.05, 0.1, 0.5]), random.between(2.0, 3.0));
        let row = [(0.0, 16.0), (first, 0.0), (first + 2.2 * radius, 0.0)]
            .map(|(x, v)| world.add(puck(Vec2::X * x, Vec2::X * v, 1.0, 1.0).radius(radius)));
        for _ in 0..16 {
            world.step();
            let places = row.map(|unit| world.place(unit).x);
            assert!(places.is_sorted(), "case {case}, radius {radius}: {places:?}");
        }
    }
}

#[test]
fn what_does_not_collide_is_passed_through() {
    let mut world = perfect_rink();
    world.add(body_at(2.0, 0.0).body(Body::new().collides(false)));
    world.add(Unit::at(Vec3::X * 4.0).radius(RADIUS));
    let unit = world.add(puck(Vec2::ZERO, Vec2::X * 8.0, 1.0, 1.0));
    assert_eq!(world.second_of(unit), Vec2::X * 8.0);
}

#[test]
fn a_heap_of_10_000_spreads_out() {
    let (mut world, mut near) = (empty_world(), Vec::new());
    world.spawn_all(&vec![body_at(0.0, 0.0); 10_000], &mut Vec::new()).unwrap();
    world.run(10 * SECOND);
    let is_buried = |unit: &&enfilade::UnitStatus| {
        world.units_within(unit.position.truncate(), RADIUS, &mut near).unwrap();
        near.len() > 1
    };
    let units = world.all();
    let buried = units.iter().filter(is_buried).count();
    assert!(buried < 100, "{buried} have another's centre inside them");
    // Packed tight, they would reach 53 cells.
    assert!(units.iter().all(|unit| unit.position.length() < 160.0));
}
