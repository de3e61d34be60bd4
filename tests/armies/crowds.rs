//! Pawns among other bodies.

use crate::support::*;

#[test]
fn two_that_meet_pass_without_touching() {
    for angle in [180.0_f32, 135.0, 90.0, 45.0] {
        let (mut world, start) = (empty_world(), Vec2::from_angle(angle.to_radians()) * 10.0);
        let pawns =
            [vec2(10.0, 0.0), start].map(|it| world.add_with(ai_at(it.x, it.y), Order::go_to(-it)));
        let seconds = arrive(&mut world, &pawns, 20, |world| {
            assert!(closest_pair(&world.all()) > 0.999, "{angle}")
        });
        assert!(seconds < 12.0, "{angle} {seconds}");
    }
}

#[test]
fn opposing_streams_get_through_each_other() {
    let mut world = world_on(field());
    let mut pawns = Vec::new();
    for side in [-1.0, 1.0] {
        for pawn in army(&mut world, 150, vec2(20.0 * side, 0.0), |unit| unit) {
            world.tell(pawn, Order::go_to(world.place(pawn) - vec2(50.0 * side, 0.0)));
            pawns.push(pawn);
        }
    }
    assert!(arrive(&mut world, &pawns, 90, |_| ()) < 50.0);
}

/// The share of the pawns in a stream whose nearest neighbour ahead or behind goes the same way.
fn share_in_file(world: &World) -> f32 {
    let units = Vec::from_iter(world.all().into_iter().filter(|unit| unit.position.x.abs() < 8.0));
    let is_in_file = |own: &&UnitStatus| {
        let in_line = units
            .iter()
            .filter(|it| it.id != own.id && (it.position.y - own.position.y).abs() < 0.5);
        let nearest = in_line.min_by_key(|it| (it.position.x - own.position.x).abs().to_bits());
        nearest.is_none_or(|it| it.tag == own.tag)
    };
    units.iter().filter(is_in_file).count() as f32 / units.len() as f32
}

#[test]
fn opposing_streams_form_files() {
    let (mut world, random, mut shares) = (world_on(field()), &mut Random::new(5), Vec::new());
    for tick in 0..90 * SECOND {
        for (tag, side) in [(0, -1.0), (1, 1.0)].into_iter().filter(|_| tick % 10 == 0) {
            let y = random.between(-6.0, 6.0);
            world.add_with(ai_at(30.0 * side, y).tag(tag), Order::go_to(vec2(-50.0 * side, y)));
        }
        world.step();
        let gone = world.all().into_iter().filter(|unit| unit.position.x.abs() > 35.0);
        world.remove_units(&Vec::from_iter(gone.map(|unit| unit.id))).unwrap();
        shares.extend((tick > 40 * SECOND && tick % SECOND == 0).then(|| share_in_file(&world)));
    }
    // Streams that were mixed at random would give a half.
    let share = shares.iter().sum::<f32>() / shares.len() as f32;
    assert!(share > 0.8, "{share}");
}

#[test]
fn enemies_never_overlap_in_a_crush() {
    for seed in 0..3 {
        let (mut world, random) = (world_on(wall_with(&[[-4.0, 4.0]])), &mut Random::new(seed));
        for (team, side) in [(0, -1.0), (1, 1.0)] {
            for pawn in
                army(&mut world, 100, vec2(12.0 * side, 0.0), |unit| unit.team(team).radius(0.45))
            {
                world.set_speeds(pawn, Speeds::new().walk_speed(random.between(2.0, 6.0))).unwrap();
                world.tell(pawn, Order::go_to(vec2(-20.0 * side, 0.0)));
            }
        }
        for _ in 0..30 * SECOND {
            world.step();
            let units = world.all();
            for (one, other) in
                units[..100].iter().flat_map(|one| units[100..].iter().map(move |it| (one, it)))
            {
                assert!(
                    one.position.distance(other.position) > 0.897,
                    "{seed} {} {one:?} {other:?}",
                    world.tick()
                );
            }
        }
    }
}

#[test]
fn enemies_in_a_heap_part_and_sleep() {
    let (mut world, random) = (empty_world(), &mut Random::new(1));
    for index in 0..200 {
        let place = random.point(5.0);
        world.add(ai_at(place.x, place.y).team(index % 2));
    }
    world.run(40 * SECOND);
    let units = world.all();
    for (one, other) in units.iter().flat_map(|one| units.iter().map(move |other| (one, other))) {
        assert!(one.team == other.team || one.position.distance(other.position) > 0.99, "{one:?}");
    }
    assert!(units.iter().all(|unit| unit.asleep));
}

#[test]
fn two_pairs_do_not_jam_a_door() {
    for width in [1.0, 2.0, 3.0] {
        let mut world = world_on(wall_with(&[[0.0, width]]));
        let starts = [vec2(-6.0, 0.0), vec2(-6.0, 2.0), vec2(6.0, 0.0), vec2(6.0, 2.0)];
        let pawns = starts.map(|it| {
            world.add_with(ai_at(it.x, it.y).radius(0.45), Order::go_to(it * vec2(-2.0, 1.0)))
        });
        arrive(&mut world, &pawns, 25, |_| ());
        assert!(
            pawns
                .iter()
                .zip(starts)
                .all(|(&pawn, start)| (world.place(pawn).x + 2.0 * start.x).abs() < 0.1)
        );
    }
}

#[test]
fn an_idle_ally_makes_way_and_others_are_gone_round_by_another_gap() {
    type Dress = fn(Unit) -> Unit;
    let plugs: [(Dress, _, _); 5] = [
        (|unit| unit.team(0), Order::halt(), false),
        (|unit| unit, Order::halt(), false),
        (|unit| unit.team(1), Order::halt(), true),
        (|unit| unit.team(0), Order::hold(), true),
        (|unit| unit.team(0).body(Body::new().mass(50.0)), Order::halt(), true),
    ];
    for (index, (dress, order, stays)) in plugs.into_iter().enumerate() {
        let mut world = world_on(wall_with(&[[-1.0, 1.0], [20.0, 23.0]]));
        let plug = world.add_with(dress(ai_at(0.0, 0.0).radius(0.8)), order);
        let pawn = world.add_with(ai_at(-10.0, 0.0).team(0), Order::go_to(vec2(10.0, 0.0)));
        let mut north = 0.0_f32;
        arrive(&mut world, &[pawn], 45, |world| north = north.max(world.place(pawn).y));
        assert_eq!((north > 20.0, world.place(plug).length() < 0.01), (stays, stays), "{index}");
        assert_at(world.place(pawn), vec2(10.0, 0.0), 0.01);
    }
}

#[test]
fn a_row_of_enemies_is_gone_round_with_no_terrain() {
    let mut world = empty_world();
    let row = Vec::from_iter((-8..=8).map(|y| world.add(ai_at(0.0, y as f32 * 1.05).team(1))));
    let pawn = world.add_with(ai_at(-10.0, 0.2).team(0), Order::go_to(vec2(10.0, 0.0)));
    arrive(&mut world, &[pawn], 30, |_| ());
    assert!(row.iter().all(|&unit| world.place(unit).x.abs() < 0.01));
}

#[test]
fn enemies_that_meet_in_the_only_gap_never_overlap_and_say_so() {
    let (mut world, mut pawns) = (world_on(wall_with(&[[0.0, 1.0]])), Vec::new());
    for (team, side) in [(0, -1.0), (1, 1.0)] {
        let own = army(&mut world, 6, vec2(9.0 * side, 0.5), |unit| unit.team(team).radius(0.45));
        world.order_all(&own, &Order::go_to(vec2(-20.0 * side, 0.0))).unwrap();
        pawns.extend(own);
    }
    finish(&mut world, &pawns, 150, |world| {
        for (&one, &other) in
            pawns[..6].iter().flat_map(|one| pawns[6..].iter().map(move |other| (one, other)))
        {
            assert!(world.place(one).distance(world.place(other)) > 0.897, "{}", world.tick());
        }
    });
}

#[test]
fn walkers_push_nobody_into_deep_water() {
    let heights = (0..129 * 129).map(|index: i32| {
        if (index % 129 - 64).abs() < 12 && (index / 129 - 64).abs() > 2 { -0.9 } else { 0.0 }
    });
    let causeway = Terrain::from_heights(129, 129, heights.collect())
        .unwrap()
        .placed(Vec2::splat(-64.0), 1.0)
        .unwrap();
    let mut world = world_on(flooded(causeway, -0.1));
    let wader = |unit: Unit| unit.body(Body::new().swim_speed(0.0).swim_depth(0.3));
    army(&mut world, 9, Vec2::ZERO, wader);
    let mut pawns = Vec::new();
    for side in [-1.0, 1.0] {
        let own = army(&mut world, 50, vec2(25.0 * side, 0.0), wader);
        world.order_all(&own, &Order::go_to(vec2(-30.0 * side, 0.0))).unwrap();
        pawns.extend(own);
    }
    arrive(&mut world, &pawns, 150, |world| {
        assert!(world.all().iter().all(|unit| unit.footing == Footing::Ground))
    });
}

#[test]
fn five_thousand_settle_round_a_point_and_sleep() {
    let mut world = world_on(Terrain::flat(320.0).unwrap());
    let pawns =
        army(&mut world, 5000, vec2(-70.0, 0.0), |unit| unit.body(Body::new().walk_speed(4.0)));
    world.order_all(&pawns, &Order::go_to(vec2(30.0, 0.0))).unwrap();
    arrive(&mut world, &pawns, 60, |_| ());
    world.run(3 * SECOND);
    let offsets = pawns.iter().map(|&pawn| world.place(pawn) - vec2(30.0, 0.0));
    assert_at(offsets.clone().sum::<Vec2>() / 5000.0, Vec2::ZERO, 2.0);
    assert!(offsets.clone().all(|offset| offset.length() < 48.0));
    assert!(world.all().iter().all(|unit| unit.asleep));
}

#[test]
fn a_stream_of_recruits_settles_round_a_rally_point() {
    let (mut world, mut endings) = (world_on(field()), Endings::new());
    for tick in 0..110 * SECOND {
        if tick % 16 == 0 && tick < 16 * 120 {
            world.add_with(ai_at(-25.0, 0.0), Order::go_to(Vec2::ZERO));
        }
        world.step();
        note_endings(&world, &mut endings);
    }
    assert_eq!(endings.values().filter(|ending| ending.1 == Arrived).count(), 120);
    assert!(world.all().iter().all(|unit| unit.asleep && unit.position.length() < 11.0));
}

fn march(formation: Formation) -> Vec<[Vec2; 2]> {
    let (mut world, random) = (world_on(field()), &mut Random::new(3));
    let mut recruit = |index: i32| {
        let place = vec2((index % 6 * 3 - 40) as f32, (index / 6 * 3) as f32) + random.point(0.9);
        world.add(ai_at(place.x, place.y).body(Body::new().walk_speed(random.between(2.0, 5.0))))
    };
    let pawns = Vec::from_iter((0..25).map(&mut recruit));
    let starts = Vec::from_iter(pawns.iter().map(|&pawn| world.place(pawn)));
    let slowest =
        pawns.iter().map(|&pawn| world.body(pawn).unwrap().walk_speed).fold(9.0, f32::min);
    let goal = vec2(20.0, starts.iter().map(|start| start.y).sum::<f32>() / 25.0);
    world.order_all(&pawns, &Order::march(goal, formation)).unwrap();
    arrive(&mut world, &pawns, 45, |world| {
        let mean = world.all().iter().map(|unit| unit.velocity.length()).sum::<f32>() / 25.0;
        assert!(mean < 1.02 * slowest, "{mean} {slowest}");
    });
    let ways = Vec::from_iter(
        starts.into_iter().zip(pawns).map(|(start, pawn)| [start, world.place(pawn)]),
    );
    assert_at(ways.iter().map(|way| way[1]).sum::<Vec2>() / 25.0, goal, 0.1);
    ways
}

#[test]
fn a_march_keeps_its_own_shape() {
    let ways = march(Formation::Shape);
    ways.iter().for_each(|[from, to]| assert_at(to - from, ways[0][1] - ways[0][0], 0.01));
}

#[test]
fn a_march_ends_in_a_line_whose_ways_do_not_cross() {
    let ways = march(Formation::Line);
    let parts = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        ends.map(|end| (to - from).perp_dot(end - from)).iter().product::<f32>() < 0.0
    };
    assert!(
        ways.iter().all(|&one| ways.iter().all(|&other| !(parts(one, other) && parts(other, one))))
    );
    let mut ends = Vec::from_iter(ways.iter().map(|way| way[1]));
    ends.sort_by(|one, other| one.y.total_cmp(&other.y));
    ends.windows(2).for_each(|pair| assert_at(pair[1] - pair[0], vec2(0.0, 1.5), 0.1));
}

#[test]
fn a_march_ends_in_a_box_whose_front_rank_set_out_in_front() {
    let mut ways = march(Formation::Box);
    ways.sort_by(|one, other| one[0].x.total_cmp(&other[0].x));
    for (rank, ways) in ways.chunks(5).enumerate() {
        ways.iter().for_each(|way| assert_near(way[1].x, 17.0 + 1.5 * rank as f32, 0.1));
    }
}

#[test]
fn a_march_goes_through_a_choke_and_fits_in_beside_a_wall() {
    let mut world = world_on(wall_with(&[[10.0, 14.0]]));
    let pawns = army(&mut world, 64, vec2(-20.0, 0.0), |unit| unit);
    world.order_all(&pawns, &Order::march(vec2(5.0, -10.0), Formation::Box)).unwrap();
    arrive(&mut world, &pawns, 90, |_| ());
    assert!(
        pawns.iter().all(|&pawn| world.place(pawn).x > 2.0
            && world.place(pawn).distance(vec2(5.0, -10.0)) < 12.0)
    );
}

#[test]
fn a_group_that_was_walled_off_takes_a_gap_that_opens() {
    for order in [Order::go_to(vec2(20.0, 0.0)), Order::march(vec2(20.0, 0.0), Formation::Line)] {
        let mut world = world_on(wall_with(&[]));
        let pawns = army(&mut world, 4, vec2(-20.0, 0.0), |unit| unit);
        world.order_all(&pawns, &order).unwrap();
        world.run(3 * SECOND);
        world.paint(&rectangle([-2.0, 30.0], [2.0, 34.0]), Surface::Ground).unwrap();
        arrive(&mut world, &pawns, 60, |_| ());
        pawns.iter().for_each(|&pawn| assert_at(world.place(pawn), vec2(20.0, 0.0), 3.0));
    }
}

#[test]
fn a_march_by_way_of_a_point_ends_in_its_formation_and_follows_its_members_speeds() {
    let mut world = world_on(field());
    let pawns = army(&mut world, 16, vec2(-30.0, 0.0), |unit| unit);
    let march =
        Order::march(Vec2::ZERO, Formation::Line).points([vec2(-10.0, 0.0), vec2(50.0, 0.0)]);
    world.order_all(&pawns, &march).unwrap();
    world.run(18 * SECOND);
    world.order_all(&pawns, &Order::run()).unwrap();
    assert!(arrive(&mut world, &pawns, 40, |_| ()) < 16.0);
    let ends = pawns.iter().map(|&pawn| world.place(pawn));
    assert!(ends.clone().all(|end| (end.x - 50.0).abs() < 1.0));
    assert_near(ends.map(|end| end.y).fold(0.0, f32::max), 11.25, 0.2);
}

#[test]
fn a_large_body_that_comes_late_gets_its_place_in_the_middle() {
    let mut world = world_on(field());
    let mut pawns = army(&mut world, 30, vec2(-12.0, 0.0), |unit| unit);
    pawns.push(world.add(ai_at(-50.0, 0.0).radius(3.0)));
    world.order_all(&pawns, &Order::go_to(Vec2::ZERO)).unwrap();
    arrive(&mut world, &pawns, 60, |_| ());
    assert_at(world.place(pawns[30]), Vec2::ZERO, 3.0);
}

#[test]
fn many_chasers_of_one_that_stands_settle_round_it() {
    let mut world = world_on(field());
    let quarry = world.add_with(ai_at(0.0, 0.0), Order::hold());
    let pawns = army(&mut world, 20, vec2(-12.0, 0.0), |unit| unit);
    world.order_all(&pawns, &Order::chase(quarry)).unwrap();
    let mut catches = std::collections::BTreeSet::new();
    for _ in 0..40 * SECOND {
        world.step();
        catches
            .extend(world.unit_events().iter().filter(|it| it.kind == Arrived).map(|it| it.unit));
    }
    assert_eq!((catches.len(), world.all().iter().filter(|unit| unit.asleep).count()), (20, 21));
}

#[test]
fn those_that_give_up_against_enemies_sleep() {
    let mut world = world_on(wall_with(&[[-2.0, 2.0]]));
    for y in [-1.5, -0.5, 0.5, 1.5] {
        world.add_with(ai_at(-1.5, y).team(1), Order::hold());
    }
    let pawns = army(&mut world, 16, vec2(-12.0, 0.0), |unit| unit.team(0));
    world.order_all(&pawns, &Order::go_to(vec2(12.0, 0.0))).unwrap();
    assert!(finish(&mut world, &pawns, 90, |_| ()).values().all(|ending| ending.1 == Unreachable));
    world.run(10 * SECOND);
    assert!(world.all().iter().all(|unit| unit.asleep));
}
