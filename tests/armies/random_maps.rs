//! Mixed armies that cross seeded maps both ways.

use crate::support::*;

/// Boxes, and a wall across the middle with two gaps. Each army is sent to where the other starts.
fn crossing(
    seed: u64,
    builder: impl Fn(WorldBuilder) -> WorldBuilder,
) -> (World, Vec<(UnitId, RouteQuery)>) {
    let random = &mut Rng::with_seed(seed);
    let mut cells = Cells::scattered(96, 0.12, 7, random);
    cells.fill([46, 0], [4, 96], true);
    for south in [10 + random.usize(..25), 55 + random.usize(..25)] {
        cells.fill([42, south], [12, 3 + random.usize(..4)], false);
    }
    [4, 72].into_iter().for_each(|west| cells.fill([west, 38], [20, 20], false));
    let (mut world, mut trips) = (builder(cells.builder().threads(1)).build().unwrap(), Vec::new());
    for (side, index) in
        [-1.0, 1.0].into_iter().flat_map(|side| (0..49).map(move |index| (side, index)))
    {
        let place =
            vec2(34.0 * side, 0.0) + (vec2((index % 7) as f32, (index / 7) as f32) - 3.0) * 2.6;
        let (radius, drive) = random
            .choice([
                (0.3, Drive::Foot),
                (0.5, Drive::Foot),
                (0.5, Drive::Foot),
                (0.8, Drive::Wheeled),
                (1.2, Drive::Tracked),
            ])
            .unwrap();
        let body = Body::new()
            .walk_speed(2.0 + 2.0 * random.f32())
            .mass(8.0 * radius * radius)
            .drive(drive);
        let body =
            if drive == Drive::Foot { body } else { body.acceleration(4.0).turn_rate(180.0) };
        let team = u8::from(seed % 3 == 2 && side > 0.0);
        let goal = if seed.is_multiple_of(2) { vec2(-34.0 * side, 0.0) } else { -place };
        let pawn = world.add_with(
            ai_at(place.x, place.y).radius(radius).body(body).team(team),
            Order::go_to(goal),
        );
        trips.push((pawn, RouteQuery::new(place, goal).radius(radius)));
    }
    (world, trips)
}

#[test]
fn every_order_ends_and_allies_get_wherever_a_way_leads() {
    for seed in 0..9 {
        let (mut world, trips) = crossing(seed, |builder| builder);
        let endings =
            finish(&mut world, &Vec::from_iter(trips.iter().map(|trip| trip.0)), 600, |_| ());
        for (pawn, query) in trips {
            let (has_arrived, can) =
                (endings[&pawn].1 == Arrived, world.is_reachable(&query).unwrap());
            assert!(
                !has_arrived || world.place(pawn).distance(query.to) < 14.0,
                "{seed} {:?}",
                world.status(pawn)
            );
            assert!(
                has_arrived == can || (can && seed % 3 == 2),
                "{seed} {:?}",
                world.status(pawn)
            );
        }
        world.run(5 * SECOND);
        assert!(seed % 3 == 2 || world.all().iter().all(|unit| unit.asleep), "{seed}");
    }
}

#[test]
fn threads_back_ends_checkpoints_and_saves_change_nothing() {
    let (mut plain, _) = crossing(2, |builder| builder.simd(Simd::Scalar));
    let (mut other, _) = crossing(2, |builder| builder.threads(3));
    for round in 0..12 {
        let brick = Region::Disc(vec2(4.0 * round as f32 - 20.0, 9.0), 2.0);
        [&mut plain, &mut other]
            .into_iter()
            .for_each(|world| world.paint(&brick, Surface::Blocked).unwrap());
        if round % 2 == 0 {
            other = builder().threads(2).load(&other.save().unwrap()).unwrap();
        } else {
            let checkpoint = other.checkpoint();
            other.paint(&rectangle([-9.0, -40.0], [9.0, 40.0]), Surface::Blocked).unwrap();
            other.run(20);
            other.restore(&checkpoint);
        }
        [&mut plain, &mut other].into_iter().for_each(|world| world.run(75));
        assert_eq!(plain.state_hash(), other.state_hash(), "{round}");
    }
}
