//! Commands and definitions as JSON.

use std::ffi::c_char;

use crate::error::EnfiladeStatus;
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

/// Applies any command, such as `{"SetWaterLevel": 2}`. The id or the index of what it made, or else 0,
/// goes to `made` unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_apply(
    world: *mut EnfiladeWorld,
    command: *const c_char,
    made: *mut u64,
) -> EnfiladeStatus {
    change(world, |world| {
        let id = bindings::json::apply(world, memory::text("command", command)?)?;
        memory::give(made, [id.unwrap_or(0)].into_iter());
        Ok(())
    })
}

/// Writes a definition as JSON, or `null` if there is none, in the manner of `enfilade_mover_name`. The kind is
/// `weapon` or `munition` with an index, `platform` or `trigger` with an id, or `agent` with a pawn's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_describe(
    world: *const EnfiladeWorld,
    kind: *const c_char,
    id: u64,
    out: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let text = bindings::json::describe(world, memory::text("kind", kind)?, id)?;
        memory::report_text((out, capacity), length, &text)
    })
}
