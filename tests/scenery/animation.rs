//! What a pawn's motion has it play.

use crate::support::*;
use Activity::{Crouch, Fall, Fly, Idle, Jump, Land, Run, Swim, Walk};

fn add_boxer(world: &mut World, unit: Unit, order: Order) -> UnitId {
    let pawn = world.add_with(unit, order);
    make_boxer(world, pawn);
    pawn
}

/// Runs, and gives each activity that the pawn took up with the ticks that it lasted.
fn spells(world: &mut World, pawn: UnitId, ticks: u32) -> Vec<(Activity, usize)> {
    let tick = |_| {
        world.step();
        world.animation(pawn).unwrap().activity
    };
    let activities: Vec<_> = (0..ticks).map(tick).collect();
    activities.chunk_by(PartialEq::eq).map(|spell| (spell[0], spell.len())).collect()
}

fn activities(world: &mut World, pawn: UnitId, ticks: u32) -> Vec<Activity> {
    spells(world, pawn, ticks).into_iter().map(|(activity, _)| activity).collect()
}

/// Runs a tick, and checks that it took the pawn its share of a cycle of this many seconds.
#[track_caller]
fn assert_strides(world: &mut World, pawn: UnitId, activity: Activity, cycle: f32) {
    let before = world.animation(pawn).unwrap().phase;
    world.step();
    let now = world.animation(pawn).unwrap();
    assert_eq!(now.activity, activity, "at tick {}", world.tick());
    assert_near((now.phase - before + 1.0).fract(), 1.0 / (32.0 * cycle), 1.0e-5);
}

#[test]
fn speed_picks_the_activity_and_the_cycle() {
    let cases = [
        (0.39, Idle, 1.0),
        (0.4, Walk, 3.6),
        (2.0, Walk, 2.0),
        (2.89, Walk, 1.11),
        (2.9, Run, 2.8),
        (5.9, Run, 1.3),
    ];
    for (speed, activity, cycle) in cases {
        let mut world = world();
        let unit = player_at(100.0, 70.0).body(Body::new().walk_speed(speed).run_speed(9.0));
        let pawn = add_boxer(&mut world, unit, Order::move_along(vec2(3.0, 1.0)));
        world.step();
        (0..4 * SECOND).for_each(|_| assert_strides(&mut world, pawn, activity, cycle));
        world.tell(pawn, Order::halt());
        assert_eq!(activities(&mut world, pawn, 4), [Idle]);
    }
}

#[test]
fn a_waypoint_does_not_break_the_stride() {
    let corners = [vec2(1.01, 0.0), vec2(1.01, 1.3), Vec2::ZERO];
    let mut world = world();
    (0..3).for_each(|index| set_node(&mut world, &format!("P{index}"), corners[index].extend(0.0)));
    let actor =
        perform(&mut world, ":Top\ngotoactor P0\ngotoactor P1\ngotoactor P2\ngotolabel Top");
    make_boxer(&mut world, actor);
    let patrol = Order::patrol(corners.map(|corner| corner + 9.0));
    let guard = add_boxer(&mut world, ai_at(9.0, 9.0), patrol);
    world.step();
    for pawn in [guard, actor] {
        (0..9 * SECOND).for_each(|_| assert_strides(&mut world, pawn, Walk, 2.0));
    }
}

#[test]
fn a_jump_rises_falls_and_lands_for_the_length_of_its_clip() {
    let mut world = world();
    let pawn = add_boxer(&mut world, player_at(0.0, 0.0), Order::jump());
    let spells = spells(&mut world, pawn, 2 * SECOND);
    assert_eq!(spells, [(Jump, 16), (Fall, 16), (Land, 8), (Idle, 24)]);
}

#[test]
fn crouching_swimming_and_flying_have_their_activities() {
    let mut world = world_on(flooded(relief(|x| -0.5 * x.max(0.0)), -0.1));
    let unit = player_at(-1.0, 0.0).body(Body::new().fly_speed(4.0));
    let pawn = add_boxer(&mut world, unit, Order::halt());
    world.run(4);
    world.tell(pawn, Order::crouch());
    assert_eq!(activities(&mut world, pawn, 4), [Crouch]);
    world.tell(pawn, Order::run());
    assert_eq!(activities(&mut world, pawn, 2 * SECOND), [Run, Swim]);
    world.tell(pawn, Order::fly(3.0));
    assert_eq!(activities(&mut world, pawn, SECOND), [Fly]);
}

#[test]
fn the_legs_follow_a_riders_own_walk_and_not_its_decks() {
    let mut world = world();
    world.add_platform(deck([Vec3::Z, vec3(99.0, 0.0, 1.0)]).speed(2.0).active(true)).unwrap();
    let rider = add_boxer(&mut world, pawn(Vec3::Z), Order::halt());
    assert_eq!(activities(&mut world, rider, SECOND), [Idle]);
    world.tell(rider, Order::move_along(-Vec2::X));
    world.step();
    (0..SECOND).for_each(|_| assert_strides(&mut world, rider, Walk, 2.0));
}

/// Takes one walk, and never steers again.
struct Stroller;

impl Controller for Stroller {
    type State = ();

    fn name(&self) -> &str {
        "stroller"
    }

    fn constructed(&self, pawn: &mut Pawn, (): &mut ()) {
        assert_eq!(pawn.travel_to(Vec2::NAN, 2.0, 0.0), Travel::Unreachable);
        assert_eq!(pawn.travel_to(2.0 * Vec2::Y, 2.0, 0.5), Travel::Underway);
    }
}

#[test]
fn a_rider_that_has_arrived_stands_although_its_deck_goes_on() {
    let mut world = builder().controller(Stroller).build().unwrap();
    world.add_platform(deck([Vec3::Z, vec3(99.0, 0.0, 1.0)]).active(true)).unwrap();
    let rider = world.add(pawn(Vec3::Z).controller(world.controller("stroller").unwrap()));
    make_boxer(&mut world, rider);
    assert_eq!(activities(&mut world, rider, 3 * SECOND), [Walk, Idle]);
}

#[test]
fn a_pawn_that_slides_or_walks_into_a_wall_stands() {
    let rink = painted(field(), &rectangle([-30.0; 2], [-1.0, 30.0]), Surface::Ice);
    let mut world = world_on(painted(rink, &rectangle([3.0, -9.0], [5.0, 9.0]), Surface::Blocked));
    let slider = player_at(-9.0, 0.0).velocity(6.0 * Vec3::Y);
    let slider = add_boxer(&mut world, slider, Order::halt());
    assert_eq!(activities(&mut world, slider, SECOND), [Idle]);
    let walker = add_boxer(&mut world, player_at(0.0, 0.0), Order::move_along(Vec2::X));
    assert_eq!(activities(&mut world, walker, 2 * SECOND), [Walk, Idle]);
}

#[test]
fn a_pawn_that_comes_back_into_view_plays_what_it_does_now() {
    let mut world = world();
    let pawn = add_boxer(&mut world, player_at(0.0, 0.0), Order::jump());
    world.run(4);
    observe_from_tier(&mut world, 4);
    world.run(3 * SECOND);
    let mut shown = Vec::new();
    world.read_animations(&mut shown);
    assert_eq!((world.animation(pawn), shown.len()), (None, 0));
    world.set_observers(&[]).unwrap();
    assert_eq!(activities(&mut world, pawn, SECOND), [Idle]);
    world.read_animations(&mut shown);
    assert_eq!(shown, [(pawn, world.animation(pawn).unwrap())]);
}
