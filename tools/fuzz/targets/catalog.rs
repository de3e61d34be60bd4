//! Catalog XML, in any encoding.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::load_and_fly("xml", bytes));
