//! A steady tick allocates nothing, and memory follows what is alive. This is a test binary of its
//! own, with one test, since it counts for the whole process.

use std::alloc::System;

use enfilade::*;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TICKS: usize = 500;

/// How often `tick` allocates or reallocates once it is warm, and how many bytes that keeps.
fn allocations(
    simulation: &mut Simulation,
    mut tick: impl FnMut(&mut Simulation),
) -> (usize, isize) {
    (0..TICKS).for_each(|_| tick(simulation));
    let region = Region::new(ALLOCATOR);
    (0..TICKS).for_each(|_| tick(simulation));
    let change = region.change();
    let kept = change.bytes_allocated as isize - change.bytes_deallocated as isize;
    (change.allocations + change.reallocations, kept)
}

/// The bytes that are allocated now.
fn held() -> usize {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

#[test]
fn memory_follows_the_population() {
    for survivors_apart in [usize::MAX, 4001] {
        missiles_that_have_gone_leave_little_behind(survivors_apart);
    }
    splashes_in_a_crowd_take_bounded_memory();
    a_steady_tick_allocates_nothing();
    rolling_back_pawns_that_wait_allocates_nothing();
}

struct Dozer;

impl Controller for Dozer {
    type State = u32;

    fn name(&self) -> &str {
        "dozer"
    }

    fn before_motion<'a>(&self, pawns: impl Iterator<Item = (Pawn<'a>, &'a mut u32)>) {
        for (mut pawn, wakings) in pawns {
            *wakings += 1;
            pawn.wake_in(100);
            pawn.rest();
        }
    }
}

fn rolling_back_pawns_that_wait_allocates_nothing() {
    let mut world = World::builder().controller(Dozer).threads(1).build().unwrap();
    let dozer = world.controller("dozer").unwrap();
    let spawn =
        |x| world.spawn(Unit::at(Vec3::X * x as f32).radius(0.1).controller(dozer)).unwrap();
    let pawns = Vec::from_iter((0..300).map(spawn));
    let mut checkpoint = world.checkpoint();
    let mut run = || {
        let region = Region::new(ALLOCATOR);
        for _ in 0..TICKS {
            world.checkpoint_into(&mut checkpoint);
            world.restore(&checkpoint);
            world.step();
        }
        region.change().allocations + region.change().reallocations
    };
    run();
    assert_eq!(run(), 0);
    // Its alarm is further off than a turn of the timing wheel.
    assert_eq!(world.controller_state::<Dozer>(pawns[299]), Some(&10));
}

fn missiles_that_have_gone_leave_little_behind(survivors_apart: usize) {
    const CROWD: usize = 200_000;
    let before = held();
    let mut world = World::builder().movers(builtin_movers()).threads(1).build().unwrap();
    let munition = world.add_munition(Munition::new().hits_units(Teams::Enemies)).unwrap();
    let bolt = world.mover("Bolt").unwrap();
    for index in 1..=CROWD {
        let to = Vec3::X * if index.is_multiple_of(survivors_apart) { 900.0 } else { 1.0 };
        let launch = Launch::new(bolt, Vec3::ZERO, to).attachments(Attachments::new());
        world.launch(launch.munition(munition)).unwrap();
    }
    let mut checkpoint = world.checkpoint();
    world.step();
    world.checkpoint_into(&mut checkpoint);
    let peak = held() - before;
    while world.missile_count() > CROWD / survivors_apart {
        world.step();
    }
    // A world that is loaded now is small from the start, so the two have different histories of memory.
    let save = world.save().unwrap();
    let mut twin = World::builder().threads(1).load(&save).unwrap();
    for _ in 0..4 {
        assert_eq!(world.step(), twin.step());
    }
    world.checkpoint_into(&mut checkpoint);
    let left = held() - before;
    assert!(peak > 100 << 20 && left < peak / 40, "{peak} bytes, and then {left}");
    assert!(save.len() < 20_000, "a save of {} bytes", save.len());

    let launch = Launch::new(bolt, Vec3::ZERO, Vec3::Y).munition(munition);
    for _ in 0..5000 {
        let id = world.launch(launch).unwrap();
        assert!(id == twin.launch(launch).unwrap() && id.to_string().ends_with("v2"), "{id}");
    }
    for _ in 0..4 {
        assert_eq!(world.step(), twin.step());
        assert_eq!(world.state_hash(), twin.state_hash());
    }
}

/// Its five million blows would take 400 MB to list.
fn splashes_in_a_crowd_take_bounded_memory() {
    let text = r#"
        version = 1
        munitions = [{ name="m", splash={rings=[[256,1]]} }]
        units = [{ name="a", count=5000, place.rectangle.size=[141,141], team=1, health=1e6 }]
        [[launchers]]
        name = "l"
        movers = ["Bolt"]
        munition = "m"
        damage = 1
        from.around_target = [2,2]
        at.group = "a"
        salvo = 1000"#;
    let (scenario, before) = (Scenario::parse("splash", text).unwrap(), held());
    let mut simulation = scenario.start(&RunSettings::new().threads(1)).unwrap();
    let mut dealt = 0.0;
    for _ in 0..8 {
        simulation.step().unwrap();
        dealt += simulation.world().damage().iter().map(|blow| f64::from(blow.amount)).sum::<f64>();
        assert!(held() - before < 128 << 20, "{} bytes", held() - before);
    }
    assert_eq!(dealt, 5.0e6);
}

fn a_steady_tick_allocates_nothing() {
    let step = |simulation: &mut Simulation| _ = simulation.step().unwrap();
    let storm = Scenario::builtin("missile-storm").unwrap().scale(0.25).unwrap();
    let stress = Stress::new(12_000).scenario().unwrap();
    let point_blank = Stress::new(5_000).range(0.0).scenario().unwrap();
    for scenario in [&storm, &stress, &point_blank] {
        let mut simulation = scenario.start(&RunSettings::new().threads(1).timing(true)).unwrap();
        assert_eq!(allocations(&mut simulation, step), (0, 0));
    }

    // Lists of contacts, events and the like still grow whenever they reach a new peak.
    for name in ["ice-rink", "crowd", "platforms"] {
        let mut scenario = Scenario::builtin(name).unwrap().scale(0.1).unwrap();
        if name == "crowd" {
            // A search for a way round a wall does allocate.
            scenario = scenario.set("terrain.surfaces", "").unwrap();
        }
        let (count, _) =
            allocations(&mut scenario.start(&RunSettings::new().threads(1)).unwrap(), step);
        assert!(count < TICKS / 20, "{name} allocated {count} times");
    }

    // A wave of reinforcements allocates for its orders. They come on multiples of 16 ticks. A search for a
    // route round enemies allocates too.
    let battle = Scenario::builtin("battle").unwrap().scale(0.05).unwrap();
    let (mut simulation, mut count) = (battle.start(&RunSettings::new().threads(1)).unwrap(), 0);
    for tick in 0..3 * TICKS {
        let searches = simulation.world().stats().route_searches;
        let region = Region::new(ALLOCATOR);
        step(&mut simulation);
        let change = region.change();
        if tick >= 2 * TICKS
            && tick % 16 != 0
            && simulation.world().stats().route_searches == searches
        {
            count += change.allocations + change.reallocations;
        }
    }
    assert!(count < TICKS / 20, "battle allocated {count} times");

    // rayon boxes the job that wakes the helper for each of three stages, and renews its queue every 63 jobs.
    let mut simulation = stress.start(&RunSettings::new().threads(2)).unwrap();
    // The helper's scratch is warm only once it has had each kind of task, which on a busy machine can take long.
    let mut counted = (0, 0);
    let is_steady = (0..20).any(|_| {
        counted = allocations(&mut simulation, step);
        counted.0 <= 3 * (TICKS + TICKS / 60 + 1) && counted.1 < 4096
    });
    assert!(is_steady, "{} allocations kept {} bytes", counted.0, counted.1);

    // Nor does a host that draws, hashes and takes a checkpoint on every tick.
    let mut simulation = stress.scale(0.1).unwrap().start(&RunSettings::new().threads(1)).unwrap();
    let (mut checkpoint, mut poses) = (simulation.checkpoint(), Vec::with_capacity(2000));
    let counted = allocations(&mut simulation, |simulation| {
        simulation.checkpoint_into(&mut checkpoint);
        simulation.restore(&checkpoint);
        step(simulation);
        simulation.world().read_missile_poses(0.5, &mut poses);
        simulation.world().state_hash();
    });
    assert_eq!(counted, (0, 0));
}
