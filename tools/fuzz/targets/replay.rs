//! Replays, played and compared.

#![no_main]

use enfilade::Replay;
use fuzz::{assert_finite, builder, mutate_archive};

const FIXTURE: &[u8] = include_bytes!("../../../fixtures/saves/version-1/tour.replay");
/// Past the fixture's last command.
const TICKS: u64 = 50;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_archive(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(replay) = Replay::from_bytes(bytes) else { return };
    let differences = enfilade::diff(bytes, FIXTURE);
    assert!(differences.map_or(0, |found| found.len()) <= 20);
    let Ok(mut playback) = replay.play(builder()) else { return };
    // A tick is run even if one of its commands is refused.
    (0..TICKS).for_each(|_| _ = playback.step());
    assert_finite(playback.world());
});
