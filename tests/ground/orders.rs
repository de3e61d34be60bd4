//! The orders of the player and AI controllers.

use enfilade::UnitEventKind::{Arrived, LostTarget, Used, Waypoint};
use enfilade::{AiController, Footing, Gait, Order, Unit, Vec2, Vec3, vec2, vec3};

use crate::support::*;

#[test]
fn a_player_keeps_to_its_latest_orders() {
    let mut world = empty_world();
    let pawn = world.add(player_at(0.0, 0.0).facing(90.0));
    for (order, velocity) in [
        (Order::crouch(), [0.0, 0.0]),
        (Order::walk(), [0.0, 2.0]),
        (Order::faster(), [0.0, 2.2]),
        (Order::turn(90.0), [-2.2, 0.0]),
        (Order::move_along(Vec2::X * 50.0), [2.2, 0.0]),
        (Order::faster().amount(9.0), [4.0, 0.0]),
        (Order::slower(), [3.8, 0.0]),
        (Order::slower().amount(9.0), [0.0, 0.0]),
        (Order::run(), [4.0, 0.0]),
        (Order::crouch(), [1.0, 0.0]),
        (Order::halt(), [0.0, 0.0]),
        (Order::turn(-90.0), [0.0, 0.0]),
        (Order::named("move"), [0.0, -1.0]),
        (Order::move_along(Vec2::ZERO), [0.0, 0.0]),
    ] {
        world.tell(pawn, order.clone());
        assert!(world.second_of(pawn).abs_diff_eq(velocity.into(), 1.0e-3), "{order:?}");
    }
    assert!(world.status(pawn).asleep);
    assert_near(world.status(pawn).facing, -90.0, 0.01);
}

#[test]
fn use_jump_and_gaits_leave_an_ais_task_and_halt_ends_it() {
    let mut world = empty_world();
    let pawn = world.add_with(ai_at(0.0, 0.0), Order::go_to(Vec2::X * 50.0));
    world.tell(pawn, Order::use_nearby());
    assert_eq!(world.watch(pawn, 2), [(1, Used)]);
    world.tell(pawn, Order::run());
    world.tell(pawn, Order::jump());
    assert_at(world.second_of(pawn), Vec2::X * 4.0, 1.0e-3);
    let status = world.status(pawn);
    assert_eq!((status.gait, status.footing), (Gait::Run, Footing::Airborne));
    assert!(!world.controller_state::<AiController>(pawn).unwrap().is_idle());
    world.tell(pawn, Order::halt());
    assert_eq!(world.second_of(pawn), Vec2::ZERO);
    assert!(world.controller_state::<AiController>(pawn).unwrap().is_idle());
}

#[test]
fn go_to_stops_at_its_amount_from_the_point() {
    let mut world = empty_world();
    let pawn = world.add_with(ai_at(0.0, 0.0), Order::go_to(vec2(6.0, 8.0)).amount(2.0));
    assert_eq!(world.watch(pawn, 6 * SECOND), [(129, Waypoint(0)), (129, Arrived)]);
    assert_at(world.place(pawn), vec2(4.8, 6.4), 1.0e-3);
}

#[test]
fn a_patrol_loops_and_pauses_at_each_point() {
    let mut world = empty_world();
    let order = Order::patrol([Vec2::X * 2.0, Vec2::X * -2.0]).amount(0.5);
    let pawn = world.add_with(ai_at(0.0, 0.0), order);
    let expected = [0, 1, 2, 3].map(|leg| (33 + 80 * leg, Waypoint(leg as u32 % 2)));
    assert_eq!(world.watch(pawn, 10 * SECOND), expected);
}

#[test]
fn a_pattern_repeats_its_moves_from_where_it_began() {
    let mut world = empty_world();
    let pawn = world.add_with(ai_at(7.0, 7.0), Order::pattern([Vec2::X * 2.0, Vec2::Y * 4.0]));
    world.run(10 * SECOND);
    assert_at(world.place(pawn), vec2(15.0, 19.0), 1.0e-3);
}

#[test]
fn a_chaser_stops_at_its_gap_sets_off_again_and_reports_a_loss() {
    let mut world = empty_world();
    let quarry = world.add(Unit::at(Vec3::X * 8.0).radius(1.0));
    let pawn = world.add_with(ai_at(0.0, 0.0), Order::chase(quarry).amount(2.0));
    for x in [8.0, -4.0] {
        world.move_unit(quarry, Vec3::X * x).unwrap();
        assert_eq!(kinds(world.watch(pawn, 5 * SECOND)), [Arrived]);
        assert_near((world.place(pawn).x - x).abs(), 3.5, 0.101);
    }
    world.remove_unit(quarry).unwrap();
    assert_eq!(kinds(world.watch(pawn, SECOND)), [LostTarget]);
}

#[test]
fn chasing_and_intercepting_take_as_long_as_their_closed_forms() {
    let (distance, speed, crossing) = (40.0, 2.0, 1.2);
    let spare: f32 = speed * speed - crossing * crossing;
    for (name, seconds) in
        [("chase", distance * speed / spare), ("intercept", distance / spare.sqrt())]
    {
        let mut world = empty_world();
        let quarry = world.add(Unit::at(Vec3::X * distance).velocity(Vec3::Y * crossing));
        let pawn = world.add_with(ai_at(0.0, 0.0).radius(0.0), Order::named(name).unit(quarry));
        let (tick, kind) = world.watch(pawn, 40 * SECOND)[0];
        assert_eq!(kind, Arrived);
        assert_near(tick as f32 / SECOND as f32, seconds, 0.2);
    }
}

#[test]
fn an_evader_goes_no_further_than_is_safe() {
    for start in [vec2(3.0, 4.0), Vec2::ZERO] {
        let mut world = empty_world();
        let threat = world.add(Unit::at(Vec3::ZERO));
        let pawn = world.add_with(ai_at(start.x, start.y), Order::evade(threat));
        world.run(8 * SECOND);
        assert_near(world.place(pawn).length(), 10.1, 0.1);
        assert_near(world.place(pawn).perp_dot(start), 0.0, 1.0e-2);
        world.remove_unit(threat).unwrap();
        assert_eq!(kinds(world.watch(pawn, SECOND)), [LostTarget]);
    }
}

#[test]
fn a_flock_aligns_keeps_together_and_keeps_apart() {
    for seed in 0..12 {
        let (mut world, mut random) = (empty_world(), Random::new(seed));
        for index in 0..25 {
            let unit = ai_at((index % 5) as f32 * 1.5, (index / 5) as f32 * 1.5);
            world.add_with(unit.facing(random.between(-180.0, 180.0)), Order::flock().amount(6.0));
        }
        world.run(30 * SECOND);
        let units = world.all();
        let velocity = units.iter().map(|unit| unit.velocity).sum::<Vec3>() / 25.0;
        let middle = units.iter().map(|unit| unit.position).sum::<Vec3>() / 25.0;
        assert!(velocity.length() > 1.8, "seed {seed}: {velocity}");
        assert!(units.iter().all(|unit| unit.position.distance(middle) < 15.0), "seed {seed}");
        // Collisions alone would leave them 1 apart.
        assert!(closest_pair(&units) > 1.1, "seed {seed}: {}", closest_pair(&units));
    }
}

#[test]
fn a_flock_stays_near_its_point_or_its_leader() {
    let mut world = empty_world();
    let leader = world.add(Unit::at(vec3(0.0, -50.0, 0.0)));
    let homing = world.add_with(ai_at(0.0, 9.0), Order::flock().points([Vec2::Y * 50.0]));
    let following = world.add_with(ai_at(0.0, -9.0), Order::flock().unit(leader));
    world.run(60 * SECOND);
    assert_at(world.place(homing), Vec2::Y * 50.0, 12.0);
    assert_at(world.place(following), Vec2::Y * -50.0, 12.0);
}
