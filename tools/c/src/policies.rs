//! Policies, and the observations that they and learners go by.

use std::ffi::c_char;

use engine::{Error, Policy};

use crate::error::EnfiladeStatus;
use crate::ids::{self, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change, read};

/// The floats in an observation.
pub const ENFILADE_OBSERVATION: u32 = 128;
const _: () = assert!(ENFILADE_OBSERVATION as usize == Policy::INPUTS);

/// Adds the network in the bytes of a safetensors file, in place of any of that name. The order `policy` starts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_policy(
    world: *mut EnfiladeWorld,
    name: *const c_char,
    bytes: *const u8,
    size: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let (name, bytes) = (memory::text("name", name)?, memory::list("bytes", bytes, size)?);
        Ok(world.add_policy(name, &Policy::from_safetensors(name, bytes)?)?)
    })
}

/// Writes the `ENFILADE_OBSERVATION` floats of what a unit knows of the fight around it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_observe(
    world: *const EnfiladeWorld,
    unit: EnfiladeId,
    out: *mut f32,
) -> EnfiladeStatus {
    read(world, |world| {
        let (out, unit) = (Out::new("out", out.cast())?, ids::unit(unit)?);
        out.put(world.observe(unit).ok_or(Error::NoSuchUnit(unit))?)
    })
}
