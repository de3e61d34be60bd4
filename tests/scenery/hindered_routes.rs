//! Routes that the bounds, other bodies, a slope or a flood hinder.

use enfilade::UnitEventKind::{Arrived, Unreachable};

use crate::support::*;

/// How the route ends within a minute, if it does.
fn ending(world: &mut World) -> Option<UnitEventKind> {
    (0..60 * SECOND).find_map(|_| {
        world.step();
        let mut kinds = world.unit_events().iter().map(|event| event.kind);
        kinds.find(|kind| matches!(kind, Arrived | Unreachable))
    })
}

/// Flat ground, with a wall along X = 0 over each range of Y.
fn walled(ranges: &[(f32, f32)]) -> Terrain {
    let mut terrain = Terrain::flat(64.0).unwrap();
    for &(south, north) in ranges {
        let wall = Region::Rectangle(vec2(0.0, south), vec2(1.0, north));
        terrain.paint(&wall, Surface::Blocked).unwrap();
    }
    terrain
}

fn bounded(terrain: Terrain) -> World {
    builder().terrain(terrain).bounds(vec3(-20.0, -8.0, -9.0), Vec3::splat(20.0)).build().unwrap()
}

#[test]
fn a_route_keeps_within_the_bounds_although_one_outside_is_shorter() {
    let mut world = bounded(walled(&[(-9.0, 16.0)]));
    let pawn = world.add_with(ai_at(-5.0, -6.0), Order::go_to(vec2(5.0, -6.0)));
    assert_eq!(ending(&mut world), Some(Arrived));
    assert_near(world.place(pawn).x, 5.0, 0.01);
}

#[test]
fn a_goal_out_of_bounds_is_unreachable_but_one_at_their_corner_is_not() {
    for (goal, expected) in [(vec2(1000.0, 0.0), Unreachable), (vec2(20.0, 20.0), Arrived)] {
        let mut world = bounded(walled(&[]));
        world.add_with(ai_at(0.0, 0.0), Order::go_to(goal));
        assert_eq!(ending(&mut world), Some(expected));
    }
}

#[test]
fn a_pawn_that_is_held_up_in_a_door_has_not_arrived() {
    let mut world = world_on(walled(&[(-32.0, -1.0), (1.0, 32.0)]));
    let plug = world.add(Unit::at(vec3(0.5, 0.0, 0.0)).radius(0.9).body(Body::new().mass(1.0e9)));
    let pawn = world.add_with(ai_at(-5.0, 0.0), Order::go_to(vec2(20.0, 0.0)));
    assert_eq!(ending(&mut world), Some(Unreachable));
    world.tell(pawn, Order::go_to(vec2(20.0, 0.0)));
    world.run(5 * SECOND);
    world.remove_unit(plug).unwrap();
    assert_eq!(ending(&mut world), Some(Arrived));
    assert_near(world.place(pawn).x, 20.0, 0.01);
}

#[test]
fn a_slipping_pawn_sets_out_once_it_has_its_footing() {
    let heights = (0..33 * 33).map(|sample| (2 * (8 - sample % 33).max(0)) as f32).collect();
    let mut world = world_on(Terrain::from_heights(33, 33, heights).unwrap());
    let pawn = world.add_with(ai_at(3.0, 16.0), Order::go_to(vec2(20.0, 16.0)));
    assert_eq!(world.status(pawn).footing, Footing::Slipping);
    assert_eq!(ending(&mut world), Some(Arrived));
}

#[test]
fn a_pawn_that_is_out_of_its_depth_and_cannot_swim_says_so() {
    let shore = Terrain::from_heights(2, 2, vec![0.0, 8.0, 0.0, 8.0]).unwrap();
    let mut world = world_on(shore.placed(Vec2::ZERO, 32.0).unwrap());
    let wader = ai_at(7.9, 16.0).body(Body::new().swim_speed(0.0));
    world.add_with(wader, Order::go_to(vec2(20.0, 16.0)));
    world.set_water_level(Some(3.0)).unwrap();
    assert_eq!(ending(&mut world), Some(Unreachable));
}
