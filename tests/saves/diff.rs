//! What `diff` says.

use enfilade::{Launch, Order, SaveFault, Solid, Unit, Vec3, World, builtin_movers, diff, vec3};

use crate::file::File;
use crate::{fault, tour};

fn lines(first: &[u8], second: &[u8]) -> Vec<String> {
    diff(first, second).unwrap().iter().map(ToString::to_string).collect()
}

fn of_saves(first: &World, second: &World) -> Vec<String> {
    lines(&first.save().unwrap(), &second.save().unwrap())
}

fn world() -> World {
    let mut world = tour::builder().movers(builtin_movers()).build().unwrap();
    world.spawn_all(&[Unit::at(Vec3::X); 3], &mut Vec::new()).unwrap();
    world.step();
    world
}

#[test]
fn it_names_the_tick_the_entity_and_the_field() {
    let [first, second] = [0.0, -0.0].map(|y| {
        let mut world = world();
        world
            .launch(Launch::new(world.mover("Bolt").unwrap(), vec3(1.0, y, 2.0), Vec3::Z))
            .unwrap();
        world
    });
    assert_eq!(of_saves(&first, &first), [""; 0]);
    assert_eq!(of_saves(&first, &second), ["tick 1, missile 0v1, from[1]: 0 against -0"]);
}

#[test]
fn it_sees_into_a_custom_controller_s_state() {
    let [first, second] = [1.5, 2.5].map(|amount| {
        let mut world = world();
        let pawn = world
            .spawn(Unit::at(Vec3::ZERO).controller(world.controller("pacer").unwrap()))
            .unwrap();
        world.order(pawn, &Order::named("mark").amount(amount)).unwrap();
        world
    });
    assert_eq!(of_saves(&first, &second), ["tick 1, pawn 3v1, state.marks[0][1]: 1.5 against 2.5"]);
}

#[test]
fn entities_are_paired_by_id_and_not_by_place() {
    let [mut first, second] = [(); 2].map(|()| {
        let (mut world, mut ids) = (world(), Vec::new());
        world
            .add_solids(&[1.0, 2.0, 3.0].map(|size| Solid::sphere(Vec3::X, size)), &mut ids)
            .unwrap();
        (world, ids[0])
    });
    first.0.remove_solid(first.1).unwrap();
    let found = diff(&first.0.save().unwrap(), &second.0.save().unwrap()).unwrap();
    let named: Vec<_> = found
        .iter()
        .map(|one| (one.entity.as_deref(), &*one.field, one.values[0].as_deref()))
        .collect();
    assert_eq!(named, [(Some("solid 0v1"), "", None), (None, "solids.free[0]", Some("\"0v1\""))]);
}

#[test]
fn it_lists_no_more_than_twenty() {
    assert_eq!(of_saves(tour::at(3).world(), tour::at(9).world()).len(), 20);
}

/// Moves a unit to `x` before tick 4.
fn replay(x: f32, ticks: u64) -> Vec<u8> {
    let mut world = world();
    world.start_recording(2);
    let unit = tour::tagged(&world, 0)[1];
    while world.tick() < ticks {
        world.set_velocity(unit, Vec3::ZERO).unwrap();
        if world.tick() == 4 {
            world.move_unit(unit, Vec3::X * x).unwrap();
        }
        world.step();
    }
    world.replay().unwrap().to_bytes()
}

#[test]
fn replays_differ_at_their_first_command_hash_or_end() {
    assert_eq!(lines(&replay(2.0, 9), &replay(2.0, 9)), [""; 0]);
    assert_eq!(
        lines(&replay(2.0, 9), &replay(3.0, 9))[0],
        "tick 4, command 1, MoveUnit[1][0]: 2 against 3"
    );
    assert_eq!(lines(&replay(2.0, 9), &replay(2.0, 4)), ["tick 4, last_tick: 9 against 4"]);
    let desynced = File::read(&replay(2.0, 9)).with("entries.1.noted.Hash", 255).write();
    assert!(
        lines(&desynced, &replay(2.0, 9))[0].starts_with("tick 2, hash: 00000000000000ff against")
    );
}

#[test]
fn a_command_that_differs_is_followed_by_what_it_led_to() {
    let [first, second] = [2.0, 3.0].map(|x| {
        let mut world = World::builder().build().unwrap();
        world.start_recording(0);
        world.step();
        world.spawn(Unit::at(Vec3::ZERO).velocity(Vec3::X * x * 32.0)).unwrap();
        (0..5).for_each(|_| _ = world.step());
        world.replay().unwrap().to_bytes()
    });
    let expected = [
        "tick 1, command 0, Spawn.velocity[0]: 64 against 96",
        "tick 2, unit 0v1, position[0]: 2 against 3",
    ];
    assert_eq!(lines(&first, &second)[..2], expected);
}

#[test]
fn a_save_and_a_replay_cannot_be_compared() {
    assert!(matches!(
        fault(diff(&world().save().unwrap(), &replay(1.0, 2))),
        SaveFault::WrongKind { .. }
    ));
}
