//! Sensors, and the actions that they fire. docs/stage.md has the rules.

use std::ffi::c_char;

use bindings::json;
use bytemuck::{Pod, Zeroable};
use engine::{Sensor, Trigger, TriggerId, UnitId};

use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ground::region;
use crate::ids::{self, EnfiladeId, EnfiladeTarget};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_SENSOR_NONE: u32 = 0;
/// These two take a region.
pub const ENFILADE_SENSOR_ENTER: u32 = 1;
pub const ENFILADE_SENSOR_LEAVE: u32 = 2;
/// These two take a place and a range.
pub const ENFILADE_SENSOR_USE: u32 = 3;
pub const ENFILADE_SENSOR_SIGHT: u32 = 4;
/// These two take seconds.
pub const ENFILADE_SENSOR_AFTER: u32 = 5;
pub const ENFILADE_SENSOR_EVERY: u32 = 6;

/// A trigger to add. A field that is a yes or a no is 0 for no.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeTrigger {
    pub tag: u64,
    /// An `ENFILADE_SENSOR_`, and an `ENFILADE_REGION_` for one that takes it.
    pub sensor: u32,
    pub region: u32,
    pub place: EnfiladeTarget,
    /// The range from the place, or a disc's radius.
    pub range: f32,
    pub seconds: f32,
    /// The one unit that it notices, or 0.
    pub only_unit: EnfiladeId,
    /// The tag that a unit must have, if `has_only_tag` says so.
    pub only_tag: u64,
    pub has_only_tag: u32,
    pub only_pawns: u32,
    pub once: u32,
    pub cool_down: f32,
}

/// A `Defer` action of a trigger that has fired.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeDeferredAction {
    pub trigger: EnfiladeId,
    /// The unit that set it off, or 0.
    pub by: EnfiladeId,
    pub key: u32,
    /// The seconds from then until the end of the tick.
    pub ago: f32,
}

fn id_of(trigger: EnfiladeId) -> Result<TriggerId> {
    ids::needed(TriggerId::from_bits(trigger))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_trigger_init(
    out: *mut EnfiladeTrigger,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds a trigger, and gives its id. The points are its region's. Its actions are a JSON list, such as
/// `[{"Signal": "alarm"}]`, or null for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_trigger(
    world: *mut EnfiladeWorld,
    trigger: *const EnfiladeTrigger,
    size: usize,
    name: *const c_char,
    xy: *const f32,
    point_count: usize,
    actions: *const c_char,
    out: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let (out, given) = (Out::new("out", out)?, memory::one("trigger", trigger, size)?);
        let region = || region(given.region, (xy, point_count), given.range);
        let sensor = match given.sensor {
            ENFILADE_SENSOR_NONE => Sensor::None,
            ENFILADE_SENSOR_ENTER => Sensor::Enter(region()?),
            ENFILADE_SENSOR_LEAVE => Sensor::Leave(region()?),
            ENFILADE_SENSOR_USE => Sensor::Use(given.place.resolve()?, given.range),
            ENFILADE_SENSOR_SIGHT => Sensor::Sight(given.place.resolve()?, given.range),
            ENFILADE_SENSOR_AFTER => Sensor::After(given.seconds),
            ENFILADE_SENSOR_EVERY => Sensor::Every(given.seconds),
            code => return Err(invalid("`sensor`", code, "an `ENFILADE_SENSOR_`")),
        };
        let mut trigger = Trigger::new(memory::text("name", name)?, sensor)
            .only_pawns(given.only_pawns != 0)
            .once(given.once != 0)
            .cool_down(given.cool_down)
            .tag(given.tag);
        trigger.only_unit = UnitId::from_bits(given.only_unit);
        trigger.only_tag = (given.has_only_tag != 0).then_some(given.only_tag);
        trigger.actions =
            json::actions(memory::optional_text("actions", actions)?.unwrap_or("[]"))?;
        out.put(world.add_trigger(trigger)?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_trigger(
    world: *mut EnfiladeWorld,
    trigger: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.remove_trigger(id_of(trigger)?)?))
}

/// Replaces a trigger's actions with those of a JSON list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_actions(
    world: *mut EnfiladeWorld,
    trigger: EnfiladeId,
    actions: *const c_char,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world
            .set_actions(id_of(trigger)?, &json::actions(memory::text("actions", actions)?)?)?)
    })
}

/// Has a trigger fire at the end of the next tick, as if a unit, or with 0 none, had set it off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_fire(
    world: *mut EnfiladeWorld,
    trigger: EnfiladeId,
    by: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.fire(id_of(trigger)?, UnitId::from_bits(by))?))
}

/// Finds the id of a trigger.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_trigger(
    world: *const EnfiladeWorld,
    name: *const c_char,
    out: *mut EnfiladeId,
) -> EnfiladeStatus {
    read(world, |world| {
        Out::new("out", out)?.put(world.trigger(memory::text("name", name)?)?.to_bits())
    })
}

/// Sets `out` to 1 if the latest tick left a unit that a trigger notices in its region or its sight, and to 0 if not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_is_occupied(
    world: *const EnfiladeWorld,
    trigger: EnfiladeId,
    out: *mut u32,
) -> EnfiladeStatus {
    read(world, |world| Out::new("out", out)?.put(world.is_occupied(id_of(trigger)?)?.into()))
}

/// What the latest tick's triggers left to the host. No event mask hides them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_deferred_actions(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeDeferredAction,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        memory::report((out, size, capacity), count, world.deferred_actions(), |action| {
            EnfiladeDeferredAction {
                trigger: action.trigger.to_bits(),
                by: ids::bits(action.by),
                key: action.key,
                ago: action.ago.as_secs_f32(),
            }
        })
    })
}
