//! Outcomes as numbers. A new one has a number and a name with no edit here.

#![allow(dead_code, reason = "the constants are for the header, and tests/interface.c checks them")]

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use engine::Outcome;

pub const ENFILADE_OUTCOME_ARRIVED: u32 = 1;
pub const ENFILADE_OUTCOME_LANDED: u32 = 2;
pub const ENFILADE_OUTCOME_EXPIRED: u32 = 3;
pub const ENFILADE_OUTCOME_HIT: u32 = 4;
pub const ENFILADE_OUTCOME_INTERCEPTED: u32 = 5;
pub const ENFILADE_OUTCOME_DOCKED: u32 = 6;
pub const ENFILADE_OUTCOME_REMOVED: u32 = 7;

/// Outcomes count from 1 in the library's order, which only grows at its end.
pub fn outcome_code(outcome: Outcome) -> u32 {
    outcome as u32 + 1
}

/// The name of an `ENFILADE_OUTCOME_`, such as `arrived`, or null if there is none with that number.
/// They count up from 1, and later versions add to them.
#[unsafe(no_mangle)]
pub extern "C" fn enfilade_outcome_name(outcome: u32) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        Outcome::ALL
            .iter()
            .map(|outcome| CString::new(outcome.name()).unwrap_or_default())
            .collect()
    });
    NAMES.get((outcome as usize).wrapping_sub(1)).map_or(std::ptr::null(), |name| name.as_ptr())
}
