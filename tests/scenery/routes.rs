//! Pathfinding.

use crate::support::*;
use UnitEventKind::{Arrived, Unreachable, Waypoint};

const GOAL: Vec2 = vec2(12.0, 0.0);

/// A wall along the Y axis, with a door in the middle and a gap at the north end.
fn walled() -> Terrain {
    painted(field(), &rectangle([-1.0, -64.0], [1.0, 12.0]), Surface::Blocked)
}

fn door() -> Region {
    rectangle([-1.0, -2.0], [1.0, 2.0])
}

/// A ridge or a trench in the same place as the wall.
fn earthwork(height: f32) -> Terrain {
    let is_raised = |index: i32| (index % 65 - 32).abs() <= 1 && index / 65 - 32 < 12;
    let heights = (0..65 * 65).map(|index| if is_raised(index) { height } else { 0.0 });
    let terrain = Terrain::from_heights(65, 65, heights.collect()).unwrap();
    terrain.placed(Vec2::splat(-32.0), 1.0).unwrap()
}

/// Non-swimmers west of the wall, four abreast.
fn party(world: &mut World, size: usize) -> Vec<UnitId> {
    let member = |index| ai_at(-12.0 - 1.5 * (index / 4) as f32, 1.5 * (index % 4) as f32);
    let body = Body::new().swim_speed(0.0).swim_depth(0.2);
    (0..size).map(|index| world.add(member(index).body(body))).collect()
}

fn send(world: &mut World, size: usize) -> Vec<UnitId> {
    let pawns = party(world, size);
    world.order_all(&pawns, &Order::go_to(GOAL)).unwrap();
    pawns
}

/// Runs until each of the pawns has reported one ending, and gives how far north any went.
#[track_caller]
fn finish(world: &mut World, pawns: &[UnitId], ending: UnitEventKind) -> f32 {
    let (mut left, mut north) = (pawns.to_vec(), f32::MIN);
    for _ in 0..90 * SECOND {
        world.step();
        for event in world.unit_events().iter().filter(|event| event.kind != Waypoint(0)) {
            assert_eq!(event.kind, ending, "{event:?}");
            left.retain(|&pawn| pawn != event.unit);
            let reach = 0.001 + (pawns.len() as f32 - 1.0).sqrt();
            assert!(
                ending != Arrived || event.position.truncate().distance(GOAL) < reach,
                "{event:?}"
            );
        }
        for &pawn in pawns {
            assert_eq!(world.status(pawn).footing, Footing::Ground, "{:?}", world.status(pawn));
            north = north.max(world.place(pawn).y);
        }
        if left.is_empty() {
            return north;
        }
    }
    panic!("{} are left, such as {:?}", left.len(), world.status(left[0]));
}

fn go_round(terrain: &Terrain) {
    for (size, tier) in [(1, 0), (1, 4), (24, 0), (24, 4)] {
        let mut world = world_on(terrain.clone());
        observe_from_tier(&mut world, tier);
        let pawns = send(&mut world, size);
        assert!(finish(&mut world, &pawns, Arrived) > 12.0);
        // The shortest route is some 35 cells long.
        assert!(size > 1 || world.tick() < u64::from(20 * SECOND), "{}", world.tick());
    }
}

#[test]
fn one_or_a_crowd_goes_round_a_wall_near_and_far() {
    go_round(&walled());
}

#[test]
fn one_or_a_crowd_goes_round_a_cliff_near_and_far() {
    go_round(&earthwork(4.0));
}

#[test]
fn one_or_a_crowd_goes_round_water_near_and_far() {
    go_round(&flooded(earthwork(-0.6), -0.1));
}

#[test]
fn a_swimmer_and_a_flier_go_straight() {
    let swimmer = (flooded(earthwork(-0.6), -0.1), Body::new().swim_depth(0.2), Order::walk());
    for (terrain, body, order) in [swimmer, (walled(), Body::new().fly_speed(2.0), Order::fly(1.0))]
    {
        let mut world = world_on(terrain);
        let pawn = world.add_with(ai_at(-12.0, 0.0).body(body), order);
        world.tell(pawn, Order::go_to(GOAL));
        assert_eq!(kinds(world.watch(pawn, 14 * SECOND)), [Waypoint(0), Arrived]);
    }
}

#[test]
fn a_goal_that_is_walled_off_or_in_a_wall_is_reported() {
    let closed = painted(walled(), &rectangle([-1.0, 0.0], [1.0, 64.0]), Surface::Blocked);
    let buried = painted(field(), &Region::Disc(GOAL, 3.0), Surface::Blocked);
    for (terrain, size, gap) in
        [(&closed, 1, 13.5), (&closed, 24, 13.5), (&buried, 1, 3.3), (&buried, 24, 3.3)]
    {
        let mut world = world_on(terrain.clone());
        let pawns = send(&mut world, size);
        finish(&mut world, &pawns, Unreachable);
        assert!(size > 1 || (world.place(pawns[0]).distance(GOAL) - gap).abs() < 0.3, "{gap}");
        assert!(world.controller_state::<AiController>(pawns[0]).unwrap().is_idle());
    }
}

#[test]
fn a_wide_pawn_passes_up_a_gap_that_a_narrow_one_takes() {
    for (radius, goes_round) in [(0.5, false), (1.4, true)] {
        let gap = rectangle([-1.0, 3.0], [1.0, 5.0]);
        let mut world = world_on(painted(walled(), &gap, Surface::Ground));
        let pawn = world.add_with(ai_at(-12.0, 0.0).radius(radius), Order::go_to(GOAL));
        assert_eq!(finish(&mut world, &[pawn], Arrived) > 12.0, goes_round);
    }
}

#[test]
fn a_goal_that_hugs_a_wall_is_reached_at_the_wall() {
    for (radius, start) in [(0.5, -12.0), (0.5, 12.0), (2.0, -12.0), (2.0, 12.0)] {
        let mut world = world_on(walled());
        let pawn = world.add_with(ai_at(start, 0.0).radius(radius), Order::go_to(vec2(1.1, 0.0)));
        let events = kinds(world.watch(pawn, 25 * SECOND));
        assert_eq!(events, [Waypoint(0), Arrived], "{radius} {start}");
        // It stops when sliding gains it under a tenth of its speed, which leaves 1 / sqrt(0.9).
        let share = world.place(pawn).distance(vec2(1.1, 0.0)) / (radius - 0.1);
        assert!((0.999..1.055).contains(&share), "{radius} {start} {share}");
    }
}

#[test]
fn a_patrol_passes_over_a_point_that_it_cannot_reach() {
    let mut world = world_on(walled());
    let points = [vec2(-4.0, 0.0), Vec2::ZERO, vec2(-4.0, 4.0)];
    let pawn = world.add_with(ai_at(-6.0, 0.0), Order::patrol(points));
    let events = kinds(world.watch(pawn, 8 * SECOND));
    assert_eq!(events[..4], [Waypoint(0), Unreachable, Waypoint(2), Waypoint(0)]);
}

#[test]
fn a_door_that_shuts_on_the_way_sends_pawns_round() {
    for (size, tier) in [(1, 0), (1, 4), (24, 0), (24, 4)] {
        let mut world = world_on(painted(walled(), &door(), Surface::Ground));
        observe_from_tier(&mut world, tier);
        let pawns = send(&mut world, size);
        world.run(2 * SECOND);
        world.paint(&door(), Surface::Blocked).unwrap();
        assert!(finish(&mut world, &pawns, Arrived) > 12.0);
    }
}

#[test]
fn a_door_that_opens_on_the_way_is_taken() {
    for size in [1, 24] {
        let mut world = world_on(walled());
        let pawns = send(&mut world, size);
        world.run(SECOND);
        world.paint(&door(), Surface::Ground).unwrap();
        assert!(finish(&mut world, &pawns, Arrived) < 10.0, "{size}");
    }
}

#[test]
fn the_last_gap_that_shuts_on_the_way_is_reported() {
    for size in [1, 24] {
        let mut world = world_on(walled());
        let pawns = send(&mut world, size);
        world.run(SECOND);
        world.paint(&rectangle([-1.0, 0.0], [1.0, 64.0]), Surface::Blocked).unwrap();
        finish(&mut world, &pawns, Unreachable);
    }
}

/// A route that is still held is searched again when the ground changes, and that shows in the hash.
#[test]
fn a_route_is_released_when_its_pawns_no_longer_need_it() {
    type Ending = fn(&mut World, &[UnitId]);
    let endings: [(Ending, bool); 5] = [
        (|_, _| (), false),
        (|world, pawns| world.remove_units(pawns).unwrap(), true),
        (|world, pawns| world.set_controllers(pawns, None).unwrap(), true),
        (|world, pawns| world.order_all(pawns, &Order::halt()).unwrap(), true),
        (|world, pawns| world.order_all(pawns, &Order::go_to(vec2(-40.0, 0.0))).unwrap(), true),
    ];
    for (size, (end, is_released)) in [1, 8].into_iter().flat_map(|n| endings.map(|end| (n, end))) {
        let hashes = [vec2(-0.5, 11.5), vec2(-0.5, -60.5)].map(|brick| {
            let mut world = world_on(walled());
            let pawns = send(&mut world, size);
            world.run(SECOND);
            end(&mut world, &pawns);
            // Both bricks are in the wall already, but only the first is by the route.
            world.paint(&Region::Disc(brick, 0.1), Surface::Blocked).unwrap();
            world.run(2);
            world.state_hash()
        });
        assert_eq!(hashes[0] == hashes[1], is_released, "{size}");
    }
}

#[test]
fn a_crowd_that_is_ordered_in_every_tick_leaves_no_backlog() {
    let mut world = world_on(walled());
    let member = |index| ai_at(-10.0 - (index / 50) as f32 * 1.1, (index % 50) as f32 * -1.1);
    let crowd: Vec<_> = (0..1500).map(|index| world.add(member(index))).collect();
    for _ in 0..100 {
        world.order_all(&crowd, &Order::go_to(GOAL)).unwrap();
        world.step();
    }
    world.order_all(&crowd, &Order::halt()).unwrap();
    let latecomer = world.add_with(ai_at(-5.0, 5.0), Order::go_to(GOAL));
    assert!(world.second_of(latecomer).length() > 1.5);
}
