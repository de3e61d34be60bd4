//! Questions about a world as a whole.

use std::ffi::c_char;

use bytemuck::{Pod, Zeroable};
use engine::{ControllerId, MoverId};

use crate::error::{EnfiladeStatus, invalid, unknown};
use crate::ids::{self, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, drive, read, read_host};

/// A world between two ticks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeWorldStatus {
    pub tick: u64,
    /// Where its scenario or its replay ends, or 0 if it has neither.
    pub last_tick: u64,
    pub seed: u64,
    pub unit_count: u32,
    pub missile_count: u32,
    pub platform_count: u32,
    /// The pawns in each tier of detail, the nearest first.
    pub tier_counts: [u32; 8],
    pub threads: u32,
    pub tick_rate: f32,
    /// NaN if it has no water.
    pub water_level: f32,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_status(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeWorldStatus,
    size: usize,
) -> EnfiladeStatus {
    read_host(world, |host| {
        let world = host.world();
        let tier = |index| world.tier_counts().get(index).map_or(0, |&count: &usize| count as u32);
        let status = EnfiladeWorldStatus {
            tick: host.tick(),
            last_tick: host.last_tick().unwrap_or(0),
            seed: world.seed(),
            unit_count: world.unit_count() as u32,
            missile_count: world.missile_count() as u32,
            platform_count: world.platform_count() as u32,
            tier_counts: std::array::from_fn(tier),
            threads: world.threads() as u32,
            tick_rate: world.tick_rate(),
            water_level: world.terrain().and_then(|it| it.water_level()).unwrap_or(f32::NAN),
        };
        memory::put(out, size, status)
    })
}

/// How many ticks are complete.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_tick(
    world: *const EnfiladeWorld,
    out: *mut u64,
) -> EnfiladeStatus {
    read_host(world, |host| Out::new("out", out)?.put(host.tick()))
}

/// Finds the index of a mover.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_mover(
    world: *const EnfiladeWorld,
    name: *const c_char,
    out: *mut i32,
) -> EnfiladeStatus {
    read(world, |world| {
        Out::new("out", out)?.put(world.mover(memory::text("name", name)?)?.index() as i32)
    })
}

/// Finds the index of a controller, such as `ai`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_controller(
    world: *const EnfiladeWorld,
    name: *const c_char,
    out: *mut i32,
) -> EnfiladeStatus {
    read(world, |world| {
        Out::new("out", out)?.put(world.controller(memory::text("name", name)?)?.index() as i32)
    })
}

/// Writes a mover's name as `snprintf` would: what fits with a zero byte, and the length of the whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_mover_name(
    world: *const EnfiladeWorld,
    mover: i32,
    out: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::indexed("the mover", mover, MoverId::from_index)?;
        let found = world.movers().iter().nth(id.index());
        let (_, found) = found.ok_or_else(|| invalid("the mover", mover, "one of this world's"))?;
        memory::report_text((out, capacity), length, found.name())
    })
}

/// As `enfilade_mover_name`, for a controller.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_controller_name(
    world: *const EnfiladeWorld,
    controller: i32,
    out: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::indexed("the controller", controller, ControllerId::from_index)?;
        let wrong = || invalid("the controller", controller, "one of this world's");
        memory::report_text((out, capacity), length, world.controller_name(id).ok_or_else(wrong)?)
    })
}

/// Sets `out` to 1 if no two units are enemies and no missile is in the air, and to 0 if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_is_decided(
    world: *const EnfiladeWorld,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| Out::new("out", out)?.put(world.is_decided().into()))
}

/// The living units of one of a scenario's groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_group(
    world: *const EnfiladeWorld,
    name: *const c_char,
    out: *mut EnfiladeId,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read_host(world, |host| {
        let name = memory::text("name", name)?;
        let units = host.simulation()?.group(name).ok_or_else(|| unknown("group", name))?;
        memory::report_plain((out, capacity), count, units.iter().map(|unit| unit.to_bits()))
    })
}

/// A counter such as `launched`, `arrived` or `deaths`, by its name in the command line's JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_counter(
    world: *const EnfiladeWorld,
    name: *const c_char,
    out: *mut u64,
) -> EnfiladeStatus {
    read(world, |world| {
        let name = memory::text("name", name)?;
        let found = world.stats().counters().find(|counter| counter.0 == name);
        Out::new("out", out)?.put(found.ok_or_else(|| unknown("counter", name))?.1)
    })
}

/// Starts the counters again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_reset_counters(world: *mut EnfiladeWorld) -> EnfiladeStatus {
    drive(world, |host| {
        host.simulation_mut()?.reset_stats();
        Ok(())
    })
}
