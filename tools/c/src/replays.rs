//! Recording replays, and playing them.

use engine::Replay;

use crate::error::EnfiladeStatus;
use crate::memory;
use crate::world::{EnfiladeSettings, EnfiladeWorld, change, create, drive, read};

/// Begins a replay from the present state. It notes the hash once in so many ticks, or with 0 only at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_start_recording(
    world: *mut EnfiladeWorld,
    hash_interval: u32,
) -> EnfiladeStatus {
    change(world, |world| {
        world.start_recording(hash_interval);
        Ok(())
    })
}

/// Drops what was recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_stop_recording(world: *mut EnfiladeWorld) -> EnfiladeStatus {
    change(world, |world| {
        world.stop_recording();
        Ok(())
    })
}

/// Makes a replay file of all that is recorded so far, which is yours to give to `enfilade_save_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_replay(
    world: *const EnfiladeWorld,
    bytes: *mut *mut u8,
    length: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| memory::hand_over((bytes, length), || Ok(world.replay()?.to_bytes())))
}

/// Makes a world that plays a replay. It steps, seeks, saves and is read, and takes no commands.
/// Of the settings it uses the threads and the event mask.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_from_replay(
    settings: *const EnfiladeSettings,
    size: usize,
    bytes: *const u8,
    length: usize,
    out: *mut *mut EnfiladeWorld,
) -> EnfiladeStatus {
    create((settings, size), out, |settings| {
        let replay = Replay::from_bytes(memory::list("bytes", bytes, length)?)?;
        Ok(replay.play(settings.builder()?)?.into())
    })
}

/// Takes a world that plays a replay forward or back, until this many ticks are complete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_seek(world: *mut EnfiladeWorld, tick: u64) -> EnfiladeStatus {
    drive(world, |host| Ok(host.seek(tick)?))
}
