//! Queues of orders, selections, speeds, and pursuit among walls.

use crate::support::*;

#[test]
fn queued_orders_are_done_in_turn_and_a_plain_one_drops_them() {
    let mut world = world_on(wall_with(&[[4.0, 8.0]]));
    let pawn = world.add_with(ai_at(-6.0, 0.0), Order::go_to(vec2(6.0, 0.0)).queued());
    for order in [Order::run(), Order::go_to(vec2(6.0, -8.0)), Order::hold()] {
        world.tell(pawn, order.queued());
    }
    assert_eq!(world.controller_state::<AiController>(pawn).unwrap().queue().count(), 3);
    world.run(1);
    let status = world.status(pawn);
    assert_eq!(
        (status.order, status.goal, status.gait),
        (Some("go_to"), Some(vec2(6.0, 0.0)), Gait::Walk)
    );
    let saved = world.save().unwrap();

    assert_eq!(kinds(world.watch(pawn, 14 * SECOND)), [Waypoint(0), Arrived, Waypoint(0), Arrived]);
    let status = world.status(pawn);
    assert_eq!((status.order, status.goal, status.gait), (Some("hold"), None, Gait::Run));
    assert_at(world.place(pawn), vec2(6.0, -8.0), 0.01);
    let mut loaded = builder().load(&saved).unwrap();
    loaded.run(14 * SECOND);
    assert_eq!(loaded.state_hash(), world.state_hash());

    let mut world = builder().load(&saved).unwrap();
    world.tell(pawn, Order::go_to(vec2(-8.0, 0.0)));
    assert_eq!(kinds(world.watch(pawn, 9 * SECOND)), [Waypoint(0), Arrived]);
    assert_eq!(world.status(pawn).order, None);
}

#[test]
fn an_endless_order_gives_way_to_a_queued_one_once_it_is_fulfilled() {
    let mut world = empty_world();
    let quarry = world.add(body_at(4.0, 8.0));
    let pawn = world.add_with(ai_at(0.0, 0.0), Order::patrol([vec2(4.0, 0.0), vec2(4.0, 4.0)]));
    world.tell(pawn, Order::chase(quarry).queued());
    world.tell(pawn, Order::go_to(Vec2::ZERO).queued());
    assert_eq!(
        kinds(world.watch(pawn, 12 * SECOND)),
        [Waypoint(0), Waypoint(1), Arrived, Waypoint(0), Arrived]
    );
    assert_at(world.place(pawn), Vec2::ZERO, 0.01);
}

#[test]
fn a_wrong_order_is_refused_as_it_is_queued() {
    let mut world = empty_world();
    let (pawn, player) =
        (world.add_with(ai_at(0.0, 0.0), Order::go_to(Vec2::X)), world.add(player_at(5.0, 0.0)));
    for order in [
        Order::named("dance"),
        Order::named("go_to"),
        Order::march(Vec2::X, Formation::Box).text("wedge"),
    ] {
        assert!(matches!(world.order(pawn, &order.queued()), Err(Error::OrderRefused { .. })));
    }
    assert!(world.order(player, &Order::run().queued()).is_err());
    (0..limits::QUEUED_ORDERS).for_each(|_| world.tell(pawn, Order::run().queued()));
    assert!(world.order(pawn, &Order::run().queued()).unwrap_err().to_string().contains("queue"));
}

#[test]
fn a_selection_with_a_dead_unit_is_ordered_in_one_call() {
    let mut world = empty_world();
    let selection = army(&mut world, 4, Vec2::ZERO, |unit| unit);
    world.remove_unit(selection[0]).unwrap();
    assert_eq!(world.order_selection(&selection, &Order::go_to(vec2(9.0, 0.0))).unwrap(), 3);
    arrive(&mut world, &selection[1..], 8, |_| ());
}

#[test]
fn new_speeds_hold_at_once_for_a_far_pawn_and_for_a_player() {
    let mut world = empty_world();
    world.set_observers(&[Target::Point(Vec3::Y * 5000.0)]).unwrap();
    let pawns = [
        world.add_with(ai_at(0.0, 0.0), Order::go_to(vec2(99.0, 0.0))),
        world.add_with(player_at(0.0, 9.0), Order::walk()),
    ];
    world.run(SECOND);
    for (pawn, speed) in
        [5.0, 0.0, 0.5, 0.0, 0.0, 3.0].into_iter().flat_map(|speed| pawns.map(|pawn| (pawn, speed)))
    {
        world.set_speeds(pawn, Speeds::new().walk_speed(speed)).unwrap();
        assert_eq!(world.body(pawn), Some(Body::new().walk_speed(speed)));
        assert_near(world.second_of(pawn).x, speed, 0.001);
    }
    for (order, speed) in [(Order::halt(), 0.0), (Order::walk(), 2.0)] {
        world.set_speeds(pawns[1], Speeds::new().walk_speed(0.0)).unwrap();
        world.tell(pawns[1], order);
        world.set_speeds(pawns[1], Speeds::new().walk_speed(2.0)).unwrap();
        assert_near(world.second_of(pawns[1]).x, speed, 0.001);
    }
    let sphere = world.add(Unit::at(Vec3::ZERO));
    assert!(world.set_speeds(sphere, Speeds::new()).is_err());
    assert!(world.set_speeds(pawns[0], Speeds::new().run_speed(-1.0)).is_err());
}

#[test]
fn a_pursuer_follows_its_quarry_through_a_door() {
    for order in [Order::chase, Order::intercept] {
        let mut world = world_on(wall_with(&[[20.0, 23.0]]));
        let quarry = world.add_with(ai_at(6.0, 10.0), Order::go_to(vec2(6.0, -60.0)));
        let pawn =
            world.add_with(ai_at(-6.0, 0.0).body(Body::new().walk_speed(6.0)), order(quarry));
        arrive(&mut world, &[pawn], 16, |_| ());
        assert!(world.place(pawn).distance(world.place(quarry)) < 1.2);
    }
}

#[test]
fn a_chaser_says_once_that_its_quarry_is_walled_off_and_catches_it_when_it_can() {
    let mut world = world_on(wall_with(&[]));
    let quarry = world.add(body_at(6.0, 0.0));
    let pawn = world.add_with(ai_at(-6.0, 0.0), Order::chase(quarry));
    assert_eq!(kinds(world.watch(pawn, 12 * SECOND)), [Unreachable]);
    world.paint(&rectangle([-2.0, 4.0], [2.0, 6.0]), Surface::Ground).unwrap();
    assert_eq!(kinds(world.watch(pawn, 12 * SECOND)), [Arrived]);
}

#[test]
fn a_chaser_far_from_its_quarry_searches_seldom_and_goes_round_what_comes_between() {
    let mut terrain = Terrain::flat(300.0).unwrap();
    terrain.paint(&rectangle([40.0, 4.0], [42.0, 90.0]), Surface::Blocked).unwrap();
    let mut world = world_on(terrain);
    let quarry = world.add_with(ai_at(60.0, 0.0), Order::go_to(vec2(60.0, 40.0)));
    let pawn = world.add_with(ai_at(-100.0, 0.0), Order::chase(quarry));
    world.run(20 * SECOND);
    assert!(world.stats().route_searches < 5, "{}", world.stats().route_searches);
    // The shortest way is about 190 cells, at 2 a second.
    assert_eq!(kinds(world.watch(pawn, 80 * SECOND)), [Arrived]);
}

#[test]
fn an_evader_with_its_back_to_a_wall_gets_away() {
    let mut world = world_on(wall_with(&[]));
    let threat = world.add(body_at(-5.0, 0.0));
    let pawn = world.add_with(ai_at(-3.0, 0.0), Order::evade(threat).amount(12.0));
    world.run(9 * SECOND);
    assert!(world.place(pawn).distance(world.place(threat)) >= 12.0 && world.status(pawn).asleep);
}

#[test]
fn a_scenario_marches_holds_queues_and_sets_speeds() {
    let text = r#"
        version = 1
        ticks = 200
        [[units]]
        name = "line"
        count = 3
        place.line = { from = [0, -4, 0], to = [0, 4, 0] }
        radius = 0.5
        controller = "ai"
        orders = [{ march = { to.point = [20, 0], formation = "line", gap = 1 } }, { queue = "hold" }]
        [[commands]]
        tick = 0
        set_speeds = { group = "line", to.walk_speed = 5 }
    "#;
    let mut simulation =
        Scenario::parse("march", text).unwrap().start(&RunSettings::new()).unwrap();
    (0..200).for_each(|_| _ = simulation.step().unwrap());
    for (unit, y) in simulation.world().all().into_iter().zip([-2.0, 0.0, 2.0]) {
        assert_at(unit.position.truncate(), vec2(20.0, y), 0.01);
        assert_eq!(unit.order, Some("hold"));
    }
}
