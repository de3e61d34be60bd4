//! Memory, checkpoints and saves follow the units that are alive. This is a test binary of its own,
//! with one test, since it counts for the whole process.

use std::alloc::System;

use enfilade::{
    Agent, Body, ControllerId, EventKind, Launch, Mover, Order, Phase, Region, Surface, Terrain,
    Unit, World, WorldBuilder, vec2, vec3,
};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const CROWD: usize = 100_000;

/// The bytes that are allocated now.
fn held() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

fn builder() -> WorldBuilder {
    World::builder().threads(1)
}

#[test]
fn a_crowd_that_has_come_and_gone_leaves_little_behind() {
    let mut terrain = Terrain::flat(1024.0).unwrap();
    let wall = Region::Rectangle(vec2(-2.0, -500.0), vec2(-1.0, 500.0));
    terrain.paint(&wall, Surface::Blocked).unwrap();
    let rocket = Mover::builder("Rocket").phase(Phase::guidance().speed(16.0)).build().unwrap();
    let mut world = builder().terrain(terrain).movers([rocket]).build().unwrap();
    world.add_agent(Agent::new("walker")).unwrap();
    let survivor =
        world.spawn(Unit::at(vec3(-9.0, 0.0, 0.0)).controller(ControllerId::AI)).unwrap();
    let (empty, empty_save) = (held(), world.save().unwrap().len());

    let mut crowd = Vec::new();
    for index in 0..CROWD {
        // Each has a profile of its own.
        let body = Body::new().walk_speed(1.0 + index as f32 * 1.0e-5);
        let unit = Unit::at(vec3((index % 400) as f32, (index / 400) as f32, 0.0)).radius(0.4);
        crowd.push(world.spawn(unit.body(body).controller(ControllerId::AI)).unwrap());
    }
    world.set_agents(&crowd, Some("walker")).unwrap();
    world.order_all(&crowd, &Order::go_to(vec2(-9.0, 9.0))).unwrap();
    let target = world.position(crowd[CROWD - 1]).unwrap();
    let rocket = world.mover("Rocket").unwrap();
    world.launch(Launch::new(rocket, target + vec3(0.0, 0.0, 32.0), crowd[CROWD - 1])).unwrap();
    (0..4).for_each(|_| _ = world.step());
    let full = held() - empty;
    world.remove_units(&crowd).unwrap();
    drop(crowd);

    // A loaded world has no rows for free slots, where this one keeps them for a tick.
    world.step();
    let mut loaded = builder().load(&world.save().unwrap()).unwrap();
    let mut endings = Vec::new();
    for _ in 0..600 {
        assert_eq!(loaded.state_hash(), world.state_hash());
        assert_eq!(loaded.step(), world.step());
        endings.extend(
            world
                .events()
                .iter()
                .filter(|event| matches!(event.kind, EventKind::Ended(_)))
                .copied(),
        );
    }
    drop(loaded);
    assert!(endings.len() == 1 && endings[0].position.distance(target) < 0.5, "{endings:?}");
    assert!(world.has_unit(survivor));

    let left = held() - empty;
    assert!(full > 300 * CROWD && left < 3 * CROWD, "{left} bytes of {full}");
    let checkpoint = world.checkpoint();
    assert!(held() - empty - left < CROWD, "{checkpoint:?}");
    assert!(world.save().unwrap().len() < empty_save + 200);
}
