//! A steady tick allocates nothing. This is a test binary of its own, with one test, since it
//! counts for the whole process.

use std::alloc::System;

use enfilade::{RunSettings, Scenario, Simulation, Stress};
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

#[test]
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

    // A wave of reinforcements allocates for its orders. They come on multiples of 16 ticks.
    let battle = Scenario::builtin("battle").unwrap().scale(0.05).unwrap();
    let (mut simulation, mut count) = (battle.start(&RunSettings::new().threads(1)).unwrap(), 0);
    for tick in 0..3 * TICKS {
        let region = Region::new(ALLOCATOR);
        step(&mut simulation);
        if tick >= 2 * TICKS && tick % 16 != 0 {
            count += region.change().allocations + region.change().reallocations;
        }
    }
    assert!(count < TICKS / 20, "battle allocated {count} times");

    // rayon boxes the one job that wakes the helper, and renews its queue every 63 jobs.
    let mut simulation = stress.start(&RunSettings::new().threads(2)).unwrap();
    let (count, kept) = allocations(&mut simulation, step);
    assert!(
        count <= TICKS + TICKS / 60 + 1 && kept < 4096,
        "{count} allocations kept {kept} bytes"
    );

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
