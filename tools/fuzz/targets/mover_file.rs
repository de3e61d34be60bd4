//! Movers in TOML.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::load_and_fly("toml", bytes));
