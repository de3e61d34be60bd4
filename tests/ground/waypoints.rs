//! Pawns reach their goals, alone and among others.

use enfilade::{Body, ClassicIce, Order, PhysicalIce, UnitEventKind, Vec2, World, vec2};

use crate::support::*;

const COURSE: [Vec2; 4] = [vec2(6.0, 0.0), vec2(6.1, 0.2), vec2(-3.0, 5.0), vec2(-3.0, -4.0)];

fn whole_course() -> Vec<UnitEventKind> {
    (0..4).map(UnitEventKind::Waypoint).chain([UnitEventKind::Arrived]).collect()
}

/// Checks that a pawn passes near each point in turn, and never gets as far as once round one.
fn run_the_course(mut world: World, speed: f32, tolerance: f32) {
    let unit = ai_at(0.0, 0.0).body(Body::new().walk_speed(speed).turn_rate(30.0));
    let pawn = world.add_with(unit, Order::named("go_to").points(COURSE));
    let (mut next, mut swept, mut nearest) = (0, 0.0, f32::INFINITY);
    for _ in 0..60 * SECOND {
        let from = world.place(pawn);
        if kinds(world.watch(pawn, 1)).contains(&UnitEventKind::Waypoint(next as u32)) {
            assert!(nearest <= tolerance, "at {speed}, point {next} was missed by {nearest}");
            (next, swept, nearest) = (next + 1, 0.0, f32::INFINITY);
        }
        let Some(&goal) = COURSE.get(next) else { return };
        let (from, to) = (from - goal, world.place(pawn) - goal);
        let along = (-from.dot(to - from) / from.distance_squared(to).max(1.0e-12)).clamp(0.0, 1.0);
        nearest = nearest.min(from.lerp(to, along).length());
        swept += if to.length() > tolerance { from.angle_to(to) } else { 0.0 };
        assert!(swept.abs() < std::f32::consts::TAU, "at {speed}, point {next} was circled");
    }
    panic!("at {speed}, point {next} was never reached");
}

#[test]
fn waypoints_are_met_exactly_at_any_speed() {
    for speed in [0.7, 4.0, 90.0, 1000.0] {
        run_the_course(empty_world(), speed, 1.0e-3);
    }
}

#[test]
fn waypoints_are_met_on_physical_ice() {
    for ice in [PhysicalIce::new(), PhysicalIce::new().friction(0.0).drag(0.0).traction(4.0)] {
        for speed in [2.0, 8.0, 90.0] {
            run_the_course(rink(ice).build().unwrap(), speed, 0.06);
        }
    }
}

#[test]
fn waypoints_are_met_on_classic_ice() {
    for speed in [2.0, 8.0] {
        // Its slide comes after the walk, so the path between ticks is not the line that is tested.
        run_the_course(rink(ClassicIce::new()).build().unwrap(), speed, 0.45);
    }
}

#[test]
fn two_that_meet_head_on_get_past_each_other() {
    for way in [Vec2::X, Vec2::Y, vec2(0.6, 0.8)] {
        let mut world = empty_world();
        let ends = [way * 5.0, way * -5.0];
        let pawns = ends.map(|end| world.add_with(ai_at(-end.x, -end.y), Order::go_to(end)));
        for _ in 0..8 * SECOND {
            world.step();
            assert!(closest_pair(&world.all()) > 0.9);
        }
        assert_at(world.place(pawns[0]), ends[0], 0.01);
        assert_at(world.place(pawns[1]), ends[1], 0.01);
    }
}

fn crowd(side: usize, order: &Order) -> World {
    let mut world = empty_world();
    for index in 0..side * side {
        let at = vec2((index % side) as f32, (index / side) as f32) * 1.5 + 8.0;
        world.add_with(ai_at(at.x, at.y), order.clone());
    }
    world
}

#[test]
fn all_of_a_crowd_finish_a_course_in_order() {
    let mut world = crowd(6, &Order::named("go_to").points(COURSE));
    let mut events = Vec::new();
    for _ in 0..90 * SECOND {
        world.step();
        events.extend_from_slice(world.unit_events());
    }
    for unit in world.all() {
        let own: Vec<_> = events.iter().filter(|event| event.unit == unit.id).collect();
        assert_eq!(own.iter().map(|event| event.kind).collect::<Vec<_>>(), whole_course());
        // Latecomers stop on the near side, where the crowd fills a half disc of radius 5.
        for (event, point) in own.iter().zip(COURSE) {
            assert_at(event.position.truncate(), point, 6.0);
        }
    }
}

fn gather(side: usize) {
    let mut world = crowd(side, &Order::go_to(Vec2::ZERO));
    // That is twice as long as the furthest of 900 would take alone.
    for second in 0..74 {
        world.run(SECOND);
        let closest = closest_pair(&world.all());
        assert!(closest > 0.7, "two are {closest} apart after {second} s");
    }
    let units = world.all();
    assert!(closest_pair(&units) > 0.95);
    assert!(units.iter().all(|unit| unit.asleep && unit.position.length() < 1.5 * side as f32));
}

#[test]
fn a_small_crowd_sent_to_one_point_settles_without_piling_up() {
    gather(5);
}

#[test]
fn a_large_crowd_sent_to_one_point_settles_without_piling_up() {
    gather(30);
}
