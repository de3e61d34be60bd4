//! Making, stepping and freeing worlds.

use std::ffi::c_char;
use std::path::Path;

use bindings::Host;
use bytemuck::{Pod, Zeroable};
use engine::{EventMask, RunSettings, Scenario, Simulation, Terrain, World, WorldBuilder};

use crate::error::{ENFILADE_ERROR_PANIC, EnfiladeStatus, Failure, Result, guard, invalid};
use crate::memory::{self, Out};

/// A simulation, with or without a scenario or a replay that plays into it.
pub struct EnfiladeWorld {
    pub(crate) host: Host,
    /// Whether a change was cut short by a panic.
    pub(crate) is_broken: bool,
}

pub const ENFILADE_MASK_LAUNCHES: u32 = 1;
pub const ENFILADE_MASK_PHASES: u32 = 2;
pub const ENFILADE_MASK_ENDINGS: u32 = 4;
pub const ENFILADE_MASK_PAWNS: u32 = 8;
pub const ENFILADE_MASK_COMBAT: u32 = 16;
pub const ENFILADE_MASK_SHOTS: u32 = 32;
pub const ENFILADE_MASK_FOOTING: u32 = 64;
pub const ENFILADE_MASK_SCENERY: u32 = 128;

/// Stands for a scenario's own seed, and otherwise for 0.
pub const ENFILADE_DEFAULT_SEED: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// How a world is made and run. A scenario, a save or a replay brings its own rules, from `tick_rate` on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeSettings {
    /// What all chance is drawn from. The default is `ENFILADE_DEFAULT_SEED`.
    pub seed: u64,
    /// Multiplies a scenario's counts and area. The default is 1.
    pub scale: f64,
    /// The most threads that a tick runs on, or 0 for one on each core.
    pub threads: u32,
    /// The `ENFILADE_MASK_` to report. The default is endings, pawns and combat.
    pub event_mask: u32,
    /// The ticks in a second. The default is 32.
    pub tick_rate: f32,
    /// The samples in a row of the heights, or 0 for no terrain, and the number of rows.
    pub terrain_columns: u32,
    pub terrain_rows: u32,
    /// Where the first sample is, and the cells between samples. The default spacing is 1.
    pub terrain_origin: [f32; 2],
    pub terrain_spacing: f32,
    /// What bodies fall by, in cells a second squared. The default is 9.8.
    pub gravity: f32,
    /// The least that armour leaves of a blow. The default is 0.5.
    pub least_damage: f32,
    /// The seconds after which a missile expires. The default is 60.
    pub longest_flight: f32,
    /// Unless it is 0, missiles expire outside the box between these corners, whose sides are walls to bodies.
    pub has_bounds: u32,
    pub bounds_low: [f32; 3],
    pub bounds_high: [f32; 3],
}

impl Default for EnfiladeSettings {
    fn default() -> Self {
        let event_mask = ENFILADE_MASK_ENDINGS | ENFILADE_MASK_PAWNS | ENFILADE_MASK_COMBAT;
        Self {
            seed: ENFILADE_DEFAULT_SEED,
            scale: 1.0,
            event_mask,
            tick_rate: 32.0,
            terrain_spacing: 1.0,
            gravity: 9.8,
            least_damage: 0.5,
            longest_flight: 60.0,
            ..Self::zeroed()
        }
    }
}

impl EnfiladeSettings {
    fn seed(&self) -> Option<u64> {
        (self.seed != ENFILADE_DEFAULT_SEED).then_some(self.seed)
    }

    fn threads(&self) -> Option<usize> {
        (self.threads > 0).then_some(self.threads as usize)
    }

    pub(crate) fn builder(&self) -> Result<WorldBuilder> {
        let builder = World::builder().event_mask(event_mask(self.event_mask)?);
        Ok(self.threads().into_iter().fold(builder, WorldBuilder::threads))
    }
}

fn event_mask(bits: u32) -> Result<EventMask> {
    let kinds = [
        (ENFILADE_MASK_LAUNCHES, EventMask::LAUNCHES),
        (ENFILADE_MASK_PHASES, EventMask::PHASES),
        (ENFILADE_MASK_ENDINGS, EventMask::ENDINGS),
        (ENFILADE_MASK_PAWNS, EventMask::PAWNS),
        (ENFILADE_MASK_COMBAT, EventMask::COMBAT),
        (ENFILADE_MASK_SHOTS, EventMask::SHOTS),
        (ENFILADE_MASK_FOOTING, EventMask::FOOTING),
        (ENFILADE_MASK_SCENERY, EventMask::STAGE),
    ];
    // A later version gives the other bits a meaning.
    if kinds.iter().fold(bits, |rest, (bit, _)| rest & !bit) != 0 {
        return Err(invalid("`event_mask`", bits, "some of the `ENFILADE_MASK_`"));
    }
    let wanted = kinds.into_iter().filter(|(bit, _)| bits & bit != 0);
    Ok(wanted.fold(EventMask::NONE, |mask, (_, kind)| mask | kind))
}

/// Makes a world. On failure it leaves null in `out`.
pub unsafe fn create(
    (settings, size): (*const EnfiladeSettings, usize),
    out: *mut *mut EnfiladeWorld,
    make: impl FnOnce(EnfiladeSettings) -> Result<Host>,
) -> EnfiladeStatus {
    guard(|| {
        Out::new("out", out)?.put(std::ptr::null_mut())?;
        let settings = memory::one("settings", settings, size)?;
        let (events, mut host) = (event_mask(settings.event_mask)?, make(settings)?);
        if let Host::Live(simulation) = &mut host {
            simulation.set_event_mask(events);
        }
        let world = Box::new(EnfiladeWorld { host, is_broken: false });
        Out::new("out", out)?.put(Box::into_raw(world))
    })
}

pub unsafe fn read_host(
    world: *const EnfiladeWorld,
    look: impl FnOnce(&Host) -> Result,
) -> EnfiladeStatus {
    guard(|| look(&world.as_ref().ok_or_else(|| memory::null("world"))?.sound()?.host))
}

pub unsafe fn read(
    world: *const EnfiladeWorld,
    look: impl FnOnce(&World) -> Result,
) -> EnfiladeStatus {
    read_host(world, |host| look(host.world()))
}

pub unsafe fn drive(
    world: *mut EnfiladeWorld,
    work: impl FnOnce(&mut Host) -> Result,
) -> EnfiladeStatus {
    guard(|| {
        let world = world.as_mut().ok_or_else(|| memory::null("world"))?;
        world.sound()?;
        world.is_broken = true;
        let result = work(&mut world.host);
        world.is_broken = false;
        result
    })
}

pub unsafe fn change(
    world: *mut EnfiladeWorld,
    work: impl FnOnce(&mut World) -> Result,
) -> EnfiladeStatus {
    drive(world, |host| work(host.simulation_mut()?.world_mut()))
}

impl EnfiladeWorld {
    fn sound(&self) -> Result<&Self> {
        let broken = || Failure(ENFILADE_ERROR_PANIC, "an earlier call broke this world".into());
        if self.is_broken { Err(broken()) } else { Ok(self) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_settings_init(
    out: *mut EnfiladeSettings,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Makes an empty world with the movers of some catalogs, or with none the built-in ones.
/// `heights` has the settings' columns times rows, row by row from the least Y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_new(
    settings: *const EnfiladeSettings,
    size: usize,
    catalogs: *const *const c_char,
    catalog_count: usize,
    heights: *const f32,
    out: *mut *mut EnfiladeWorld,
) -> EnfiladeStatus {
    create((settings, size), out, |settings| {
        let movers = match memory::texts("catalogs", catalogs, catalog_count)? {
            paths if paths.is_empty() => engine::builtin_movers(),
            paths => engine::load_movers(paths)?,
        };
        let mut builder = settings
            .builder()?
            .seed(settings.seed().unwrap_or(0))
            .tick_rate(settings.tick_rate)
            .gravity(settings.gravity)
            .least_damage(settings.least_damage)
            .longest_flight(settings.longest_flight)
            .movers(movers);
        if settings.has_bounds != 0 {
            builder = builder.bounds(settings.bounds_low.into(), settings.bounds_high.into());
        }
        let (columns, rows) = (settings.terrain_columns as usize, settings.terrain_rows as usize);
        if columns > 0 || rows > 0 || !heights.is_null() {
            let heights = memory::list("heights", heights, columns.saturating_mul(rows))?;
            let terrain = Terrain::from_heights(columns, rows, heights.into())?;
            builder = builder
                .terrain(terrain.placed(settings.terrain_origin.into(), settings.terrain_spacing)?);
        }
        Ok(Simulation::from(builder.build()?).into())
    })
}

/// Starts a built-in scene or a scenario's file. Each override is `KEY=VALUE`, as for `--set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_from_scenario(
    settings: *const EnfiladeSettings,
    size: usize,
    name_or_path: *const c_char,
    overrides: *const *const c_char,
    override_count: usize,
    out: *mut *mut EnfiladeWorld,
) -> EnfiladeStatus {
    create((settings, size), out, |settings| {
        let name = memory::text("name_or_path", name_or_path)?;
        let is_path = name.contains(['.', '/', '\\']) || Path::new(name).is_file();
        let mut scenario = if is_path { Scenario::load(name) } else { Scenario::builtin(name) }?;
        for text in memory::texts("overrides", overrides, override_count)? {
            let (key, value) =
                text.split_once('=').ok_or_else(|| invalid("an override", text, "KEY=VALUE"))?;
            scenario = scenario.set(key, value)?;
        }
        let run = settings.threads().into_iter().fold(RunSettings::new(), RunSettings::threads);
        let run = settings.seed().into_iter().fold(run, RunSettings::seed);
        Ok(scenario.scale(settings.scale)?.start(&run)?.into())
    })
}

/// The library's version, such as `1.2.3`.
#[unsafe(no_mangle)]
pub extern "C" fn enfilade_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Returns once the world's threads have ended, and does nothing to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_world_free(world: *mut EnfiladeWorld) {
    memory::free(world);
}

/// Runs one tick, after what any scenario or replay has due. Read its events before the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_step(world: *mut EnfiladeWorld) -> EnfiladeStatus {
    drive(world, |host| Ok(host.step().map(drop)?))
}

/// Chooses the `ENFILADE_MASK_` to report from now on. It never changes what happens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_event_mask(
    world: *mut EnfiladeWorld,
    mask: u32,
) -> EnfiladeStatus {
    drive(world, |host| {
        host.simulation_mut()?.set_event_mask(event_mask(mask)?);
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ENFILADE_OK;
    use crate::queries::enfilade_tick;
    use crate::state::{enfilade_checkpoint, enfilade_checkpoint_free, enfilade_restore};

    #[test]
    fn a_panic_becomes_an_error_and_breaks_the_world_until_it_is_restored() {
        let host = Simulation::from(World::builder().build().unwrap()).into();
        let (world, checkpoint) =
            (&mut EnfiladeWorld { host, is_broken: false }, &mut std::ptr::null_mut());
        // SAFETY: every pointer is to one of those.
        unsafe {
            assert_eq!(enfilade_checkpoint(world, checkpoint), ENFILADE_OK);
            assert_eq!(change(world, |_| panic!("on purpose")), ENFILADE_ERROR_PANIC);
            assert_eq!(
                [enfilade_step(world), enfilade_tick(world, &mut 0)],
                [ENFILADE_ERROR_PANIC; 2]
            );
            assert_eq!(
                [enfilade_restore(world, *checkpoint), enfilade_step(world)],
                [ENFILADE_OK; 2]
            );
            enfilade_checkpoint_free(*checkpoint);
        }
    }
}
