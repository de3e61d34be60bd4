//! Hashes, checkpoints and saves.

use engine::{Simulation, SimulationCheckpoint};

use crate::error::{EnfiladeStatus, guard};
use crate::ids::ENFILADE_NONE;
use crate::memory::{self, Out};
use crate::world::{EnfiladeSettings, EnfiladeWorld, create, read, read_host};

/// A world's state at one moment, in memory.
pub struct EnfiladeCheckpoint(SimulationCheckpoint);

/// Peers in step have the same hash. The command line prints it as 16 hexadecimal digits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_state_hash(
    world: *const EnfiladeWorld,
    out: *mut u64,
) -> EnfiladeStatus {
    read(world, |world| Out::new("out", out)?.put(world.state_hash().to_bits()))
}

/// Copies the state into the buffers of `*checkpoint`, or if that is null into a new one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_checkpoint(
    world: *const EnfiladeWorld,
    checkpoint: *mut *mut EnfiladeCheckpoint,
) -> EnfiladeStatus {
    read_host(world, |host| {
        let simulation = host.simulation()?;
        let checkpoint = checkpoint.as_mut().ok_or_else(|| memory::null("checkpoint"))?;
        match checkpoint.as_mut() {
            Some(EnfiladeCheckpoint(earlier)) => simulation.checkpoint_into(earlier),
            None => *checkpoint = Box::into_raw(EnfiladeCheckpoint(simulation.checkpoint()).into()),
        }
        Ok(())
    })
}

/// Goes back to a checkpoint. From there the same calls give the same ids, events and hashes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_restore(
    world: *mut EnfiladeWorld,
    checkpoint: *const EnfiladeCheckpoint,
) -> EnfiladeStatus {
    guard(|| {
        let world = world.as_mut().ok_or_else(|| memory::null("world"))?;
        world
            .host
            .simulation_mut()?
            .restore(&checkpoint.as_ref().ok_or_else(|| memory::null("checkpoint"))?.0);
        world.is_broken = false;
        Ok(())
    })
}

/// Does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_checkpoint_free(checkpoint: *mut EnfiladeCheckpoint) {
    memory::free(checkpoint);
}

/// Makes a portable save, which is yours to give to `enfilade_save_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_save(
    world: *const EnfiladeWorld,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> EnfiladeStatus {
    read_host(world, |host| memory::hand_over((bytes, length), || Ok(host.save()?)))
}

/// Takes what `enfilade_save` or `enfilade_replay` gave. It does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_save_free(bytes: *mut u8, length: usize) {
    memory::free(std::ptr::slice_from_raw_parts_mut(bytes, length));
}

/// Makes a world from a save. Of the settings it uses the threads and the event mask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_load(
    settings: *const EnfiladeSettings,
    size: usize,
    bytes: *const u8,
    length: usize,
    out: *mut *mut EnfiladeWorld,
) -> EnfiladeStatus {
    create((settings, size), out, |settings| {
        Ok(Simulation::load(memory::list("bytes", bytes, length)?, settings.builder()?)?.into())
    })
}

/// Sets `out` to 1 if the world was loaded and checked against its save's hash, to 0 if the save or replay is of
/// earlier rules, whose hash cannot be checked, and to `ENFILADE_NONE` if it was not loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_hash_was_verified(
    world: *const EnfiladeWorld,
    out: *mut i32,
) -> EnfiladeStatus {
    read_host(world, |host| {
        Out::new("out", out)?.put(host.hash_was_verified().map_or(ENFILADE_NONE, i32::from))
    })
}
