//! Routes, against a plain search of the cells.

use crate::support::*;

fn query(cells: &Cells, ends: [usize; 2], radius: f32) -> RouteQuery {
    RouteQuery::new(cells.middle(ends[0]), cells.middle(ends[1])).radius(radius)
}

#[track_caller]
fn assert_clear(cells: &Cells, route: &Route, radius: f32) {
    for leg in route.points.windows(2) {
        let steps = (leg[0].distance(leg[1]) * 8.0) as usize + 1;
        for point in (0..=steps).map(|step| leg[0].lerp(leg[1], step as f32 / steps as f32)) {
            assert!(
                cells.clearance(point) > 0.98 * radius,
                "{point} of {leg:?}: {} {radius}",
                cells.clearance(point)
            );
        }
    }
}

#[test]
fn routes_are_clear_and_short_and_exist_just_where_the_cells_join() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let cells = match seed % 4 {
            0 => Cells::maze(160, 8, random),
            1 => Cells::scattered(100, 0.45, 1, random),
            2 => Cells::scattered(150, 0.5, 6, random),
            _ => Cells::scattered(200, 0.3, 24, random),
        };
        let (world, start) = (cells.builder().threads(1).build().unwrap(), cells.any_open(random));
        let (distances, radius) =
            (cells.distances(start), random.choice([0.1, 0.3, 0.45]).unwrap());
        for _ in 0..40 {
            let goal = cells.any_open(random);
            let query = query(&cells, [start, goal], radius);
            let route = world.find_route(&query).unwrap().unwrap();
            let joins = distances[goal].is_finite();
            assert_eq!(
                (route.arrives, world.is_reachable(&query).unwrap()),
                (joins, joins),
                "{seed} {query:?}"
            );
            assert_clear(&cells, &route, radius);
            assert!(
                route.length() <= 1.2 * distances[goal] + 2.0,
                "{seed} {route:?} {}",
                distances[goal]
            );
            let reached = (0..distances.len()).filter(|&cell| distances[cell].is_finite());
            let nearest =
                reached.map(|cell| cells.middle(cell).distance(query.to)).fold(f32::MAX, f32::min);
            assert!(
                route.points.last().unwrap().distance(query.to) <= nearest + 0.01,
                "{seed} {route:?}"
            );
        }
    }
}

#[test]
fn a_map_that_was_repaired_gives_the_routes_of_a_new_one() {
    let random = &mut Rng::with_seed(1);
    let mut cells = Cells::scattered(128, 0.4, 8, random);
    let mut world = cells.builder().threads(1).build().unwrap();
    for round in 0..30 {
        let (corner, size) = (
            [128; 2].map(|it| random.usize(..it)),
            [round % 3 * 40 + 2, 6].map(|it| 1 + random.usize(..it)),
        );
        let low = cells.middle(corner[1] * 128 + corner[0]) - 0.4;
        let is_wall = random.usize(..2) == 0;
        cells.fill(corner, size, is_wall);
        let region = Region::Rectangle(low, low + vec2(size[0] as f32, size[1] as f32) - 0.2);
        world.paint(&region, if is_wall { Surface::Blocked } else { Surface::Ground }).unwrap();
        let fresh = cells.builder().threads(1).build().unwrap();
        for radius in [0.4, 0.9, 1.2, 0.4] {
            let query = query(&cells, [(); 2].map(|()| cells.any_open(random)), radius);
            assert_eq!(world.find_route(&query).unwrap(), fresh.find_route(&query).unwrap());
        }
    }
}

#[test]
fn a_body_passes_any_gap_that_is_wider_than_itself_and_no_other() {
    let random = &mut Random::new(2);
    for round in 0..48 {
        let width =
            if round % 2 == 0 { (1 + round % 10 / 2) as f32 } else { random.between(0.6, 5.0) };
        let mut world = builder()
            .terrain(field())
            .bounds(Vec3::splat(-30.0), Vec3::splat(30.0))
            .build()
            .unwrap();
        let south =
            if round % 2 == 0 { random.below(20) as f32 } else { random.between(0.0, 20.0) };
        for [from, to] in [[-40.0, south], [south + width, 40.0]] {
            let solid = Solid::cuboid(vec3(0.3, (from + to) / 2.0, 1.0), vec3(3.0, to - from, 2.0))
                .blocks(true);
            match round % 2 {
                0 => world.paint(&rectangle([-2.0, from], [2.0, to]), Surface::Blocked).unwrap(),
                _ => drop(world.add_solid(solid).unwrap()),
            }
        }
        let query = |share: f32| {
            RouteQuery::new(vec2(-15.0, -9.0), vec2(15.0, 0.0)).radius(share * width / 2.0)
        };
        assert!(!world.is_reachable(&query(1.02)).unwrap(), "{round} {width}");
        assert!(world.is_reachable(&query(0.98)).unwrap(), "{round} {width} {south}");
        let pawn =
            world.add_with(ai_at(-15.0, -9.0).radius(0.49 * width), Order::go_to(vec2(15.0, 0.0)));
        arrive(&mut world, &[pawn], 40, |_| ());
        assert_at(world.place(pawn), vec2(15.0, 0.0), 0.01);
    }
}

#[test]
fn pawns_take_little_longer_than_the_shortest_path_of_cells() {
    for seed in 0..2 {
        let random = &mut Rng::with_seed(seed);
        let cells = if seed == 0 {
            Cells::maze(256, 8, random)
        } else {
            Cells::scattered(256, 0.25, 12, random)
        };
        let (mut world, mut trips) = (cells.builder().threads(1).build().unwrap(), Vec::new());
        while trips.len() < 24 {
            let [start, goal] = [(); 2].map(|()| cells.any_open(random));
            let (length, from) = (cells.distances(start)[goal], cells.middle(start));
            if length.is_finite() && length > 120.0 {
                let unit = ai_at(from.x, from.y).radius(0.4).body(Body::new().walk_speed(4.0));
                trips.push((world.add_with(unit, Order::go_to(cells.middle(goal))), length));
            }
        }
        let endings =
            finish(&mut world, &Vec::from_iter(trips.iter().map(|trip| trip.0)), 600, |_| ());
        assert!(endings.values().all(|ending| ending.1 == Arrived));
        let share = |&(pawn, length): &(UnitId, f32)| {
            endings[&pawn].0 as f32 / SECOND as f32 * 4.0 / length
        };
        let mut shares = Vec::from_iter(trips.iter().map(share));
        shares.sort_by(f32::total_cmp);
        assert!(shares[12] < 1.05 && shares[23] < 1.15, "{shares:?}");
    }
}

#[test]
fn routes_across_a_large_maze_are_clear_and_short_after_repairs_too() {
    let random = &mut Rng::with_seed(3);
    let mut cells = Cells::maze(600, 6, random);
    let mut world = cells.builder().threads(1).build().unwrap();
    for _ in 0..4 {
        let start = cells.any_open(random);
        let (distances, fresh) =
            (cells.distances(start), cells.builder().threads(1).build().unwrap());
        for goal in [(); 12].map(|()| cells.any_open(random)) {
            let query = query(&cells, [start, goal], 0.4);
            let route = world.find_route(&query).unwrap().unwrap();
            assert_clear(&cells, &route, 0.4);
            assert!(route.arrives && route.length() <= 1.1 * distances[goal] + 2.0, "{query:?}");
            assert_eq!(Some(route), fresh.find_route(&query).unwrap());
        }
        let corner = [500; 2].map(|it| random.usize(..it));
        let low = cells.middle(corner[1] * 600 + corner[0]) - 0.4;
        cells.fill(corner, [90, 4], false);
        world.paint(&Region::Rectangle(low, low + vec2(89.8, 3.8)), Surface::Ground).unwrap();
    }
}

#[test]
fn one_pawn_has_its_route_at_once_while_thousands_wait_for_theirs() {
    let random = &mut Rng::with_seed(2);
    let mut cells = Cells::maze(512, 4, random);
    // A room whose only door is on the side away from the goal.
    cells.fill([200, 200], [21, 21], true);
    cells.fill([201, 201], [19, 19], false);
    cells.fill([197, 209], [4, 3], false);
    let mut world = cells.builder().threads(1).build().unwrap();
    for _ in 0..10_000 {
        let [from, to] = [(); 2].map(|()| cells.middle(cells.any_open(random)));
        world.add_with(ai_at(from.x, from.y).radius(0.1), Order::go_to(to));
    }
    world.run(2);
    let from = cells.middle(210 * 512 + 210);
    let pawn = world
        .add_with(ai_at(from.x, from.y).radius(0.1), Order::go_to(cells.middle(210 * 512 + 502)));
    let waits = world.stats().route_waits;
    world.run(2);
    assert!(world.stats().route_waits - waits > 10_000);
    assert!(world.status(pawn).velocity.x < -1.0, "{:?}", world.status(pawn));
}

#[test]
fn pawns_wait_no_longer_for_routes_in_a_larger_army() {
    let ticks_of_waiting = |count: u32| {
        let random = &mut Rng::with_seed(3);
        let cells = Cells::maze(512, 4, random);
        let mut world = cells.builder().build().unwrap();
        for _ in 0..count {
            let [from, to] = [(); 2].map(|()| cells.middle(cells.any_open(random)));
            world.add_with(ai_at(from.x, from.y).radius(0.1), Order::go_to(to));
        }
        let has_none_waiting = |_: &u32| {
            let waits = world.stats().route_waits;
            world.step();
            world.stats().route_waits == waits
        };
        (0..1000).find(has_none_waiting).unwrap()
    };
    let [few, many] = [20_000, 60_000].map(ticks_of_waiting);
    assert!(few > 10 && many < few * 3 / 2, "{few} and {many}");
}

#[test]
fn a_pawn_keeps_moving_when_a_building_is_put_on_its_route() {
    let mut world = world_on(wall_with(&[[10.0, 14.0], [-30.0, -26.0]]));
    let pawn = world.add_with(ai_at(-20.0, 0.0), Order::go_to(vec2(20.0, 0.0)));
    world.run(2 * SECOND);
    world.add_solid(Solid::cuboid(vec3(0.0, 12.0, 1.0), Vec3::splat(6.0)).blocks(true)).unwrap();
    world.run(1);
    assert!(world.status(pawn).velocity.y < -1.0);
    arrive(&mut world, &[pawn], 40, |world| {
        let speed = world.status(pawn).velocity.length();
        assert!(speed > 0.9 || world.place(pawn).distance(vec2(20.0, 0.0)) < 0.01, "{speed}");
    });
}

#[test]
fn a_pawn_that_is_walled_off_goes_as_near_as_it_can() {
    for (within, ending, x) in
        [(0.0, Unreachable, -2.5), (22.0, Unreachable, -2.5), (24.0, Arrived, -4.0)]
    {
        let mut world = world_on(wall_with(&[]));
        let pawn = world.add_with(ai_at(-12.0, 0.0), Order::go_to(vec2(20.0, 0.0)).amount(within));
        assert_eq!(finish(&mut world, &[pawn], 6, |_| ())[&pawn].1, ending);
        assert_at(world.place(pawn), vec2(x, 0.0), 0.15);
    }
}

#[test]
fn a_gap_that_opens_is_taken_by_one_that_was_walled_off() {
    let mut world = world_on(wall_with(&[]));
    let pawn = world.add_with(ai_at(-20.0, 0.0), Order::go_to(vec2(20.0, 0.0)));
    world.run(SECOND);
    world.paint(&rectangle([-2.0, 50.0], [2.0, 53.0]), Surface::Ground).unwrap();
    arrive(&mut world, &[pawn], 60, |_| ());
    assert_at(world.place(pawn), vec2(20.0, 0.0), 0.01);
}

#[test]
fn asking_for_a_route_changes_nothing_and_checks_its_numbers() {
    let world = world_on(wall_with(&[[10.0, 14.0]]));
    let (hash, query) = (world.state_hash(), RouteQuery::new(vec2(-9.0, 0.0), vec2(9.0, 0.0)));
    assert_near(
        world.find_route(&query).unwrap().unwrap().length(),
        4.0 + 2.0 * 7.0_f32.hypot(10.0),
        0.5,
    );
    assert_eq!(world.find_route(&RouteQuery::new(vec2(0.0, -20.0), query.to)).unwrap(), None);
    assert_eq!(empty_world().find_route(&query).unwrap().unwrap().points, [query.from, query.to]);
    assert_eq!(world.state_hash(), hash);
    for bad in [query.radius(-1.0), query.radius(f32::NAN), RouteQuery::new(Vec2::NAN, query.to)] {
        assert!(world.find_route(&bad).is_err() && world.is_reachable(&bad).is_err());
    }
}

#[test]
fn a_rush_gets_rough_routes_first_and_good_ones_soon_after() {
    let random = &mut Rng::with_seed(5);
    let cells = Cells::maze(256, 4, random);
    let mut world = cells.builder().build().unwrap();
    let goal = cells.any_open(random);
    let distances = cells.distances(goal);
    let starts = [(); 800].map(|()| cells.any_open(random));
    let pawns = starts.map(|start| {
        let body = Body::new().walk_speed(8.0).collides(false);
        let unit = Unit::at(cells.middle(start).extend(0.0)).radius(0.4).body(body);
        let pawn = world.spawn(unit.controller(ControllerId::AI)).unwrap();
        let order = Order::go_to(cells.middle(goal) + vec2(random.f32(), random.f32()) * 0.05);
        world.order(pawn, &order).unwrap();
        pawn
    });
    let mut arrivals = 0;
    while arrivals < pawns.len() {
        world.step();
        assert!(world.tick() < 200 * 32);
        for event in world.unit_events().iter().filter(|it| it.kind == UnitEventKind::Arrived) {
            let start = starts[pawns.iter().position(|&pawn| pawn == event.unit).unwrap()];
            let (seconds, shortest) = (world.tick() as f32 / 32.0, distances[start] / 8.0);
            assert!(seconds <= 1.1 * shortest + 0.5, "{seconds} s for {shortest}");
            arrivals += 1;
        }
    }
    assert!(world.stats().route_searches > 1000, "some were searched for twice");
}

#[test]
fn routes_keep_clear_of_few_solids_and_of_many_at_the_far_end_of_the_longest_terrain() {
    const MIDDLE: f32 = 16_300.0;
    let terrain = Hills::new(32_768.0).depth(48.0).height(0.0).generate().unwrap();
    for count in [6, 150] {
        let random = &mut Rng::with_seed(count);
        let mut world = World::builder().terrain(terrain.clone()).build().unwrap();
        let mut place = || vec2(MIDDLE + 60.0 * random.f32() - 30.0, 40.0 * random.f32() - 20.0);
        let posts = Vec::from_iter((0..count).map(|_| place()));
        for post in &posts {
            world.add_solid(Solid::sphere(post.extend(0.0), 1.0).blocks(true)).unwrap();
        }
        let gap =
            |point: Vec2| posts.iter().map(|it| it.distance(point) - 1.0).fold(99.0, f32::min);
        let mut turns = 0;
        for y in (-18..=18).step_by(4).map(|y| y as f32) {
            let query =
                RouteQuery::new(vec2(MIDDLE - 35.0, y), vec2(MIDDLE + 35.0, -y)).radius(0.5);
            let route = world.find_route(&query).unwrap().unwrap();
            assert!(route.arrives);
            turns += route.points.len() - 2;
            for leg in route.points.windows(2) {
                let mut points = (0..=400).map(|step| leg[0].lerp(leg[1], step as f32 / 400.0));
                assert!(points.all(|point| gap(point) > 0.48), "{leg:?}");
            }
        }
        assert!(turns > 0);

        let pawn = world.add(ai_at(MIDDLE - 35.0, 0.0));
        world.order(pawn, &Order::go_to(vec2(MIDDLE + 35.0, 0.0))).unwrap();
        let mut loaded = World::builder().load(&world.save().unwrap()).unwrap();
        arrive(&mut loaded, &[pawn], 90, |_| ());
    }
}
