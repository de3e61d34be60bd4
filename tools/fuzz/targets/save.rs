//! Saves, with the scenarios in them.

#![no_main]

use enfilade::Simulation;
use fuzz::{TICKS, assert_finite, builder, mutate_archive};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_archive(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut simulation) = Simulation::load(bytes, builder()) else { return };
    // A scenario can find that what it names is gone.
    (0..TICKS).for_each(|_| _ = simulation.step());
    assert_finite(simulation.world());
});
