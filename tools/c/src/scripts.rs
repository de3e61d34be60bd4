//! Pawns' scripts. docs/scripts.md has the language.

use std::ffi::c_char;

use engine::Script;

use crate::error::EnfiladeStatus;
use crate::ids::{self, EnfiladeTarget};
use crate::memory;
use crate::world::{EnfiladeWorld, change};

/// Compiles a script and adds it, in place of any of that name. The order `script` starts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_script(
    world: *mut EnfiladeWorld,
    name: *const c_char,
    text: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.add_script(Script::compile(
            memory::text("name", name)?,
            memory::text("text", text)?,
        )?)?)
    })
}

/// Names points, units or platforms for scripts. To a pawn the name means the nearest of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_nodes(
    world: *mut EnfiladeWorld,
    name: *const c_char,
    targets: *const EnfiladeTarget,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.set_nodes(memory::text("name", name)?, &ids::targets(targets, count)?)?)
    })
}
