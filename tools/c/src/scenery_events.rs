//! What the latest tick reports of platforms, vines and triggers.

use bytemuck::{Pod, Zeroable};
use engine::{
    PlatformEvent, PlatformEventKind, StageEvent, TriggerEvent, TriggerEventKind, VineEvent,
    VineEventKind, VineStop,
};

use crate::error::EnfiladeStatus;
use crate::events::ENFILADE_OTHER;
use crate::ids::{self, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, read_host};

pub const ENFILADE_SCENERY_PLATFORM_ACTIVATED: u32 = 1;
pub const ENFILADE_SCENERY_PLATFORM_DEACTIVATED: u32 = 2;
pub const ENFILADE_SCENERY_PLATFORM_FROZEN: u32 = 3;
pub const ENFILADE_SCENERY_PLATFORM_RELEASED: u32 = 4;
pub const ENFILADE_SCENERY_PLATFORM_DEPARTED: u32 = 5;
pub const ENFILADE_SCENERY_PLATFORM_CROSSED: u32 = 6;
pub const ENFILADE_SCENERY_PLATFORM_REACHED_END: u32 = 7;
pub const ENFILADE_SCENERY_PLATFORM_REACHED_START: u32 = 8;

pub const ENFILADE_SCENERY_VINE_GREW: u32 = 9;
pub const ENFILADE_SCENERY_VINE_COMPLETE: u32 = 10;
pub const ENFILADE_SCENERY_VINE_NOTHING_IN_REACH: u32 = 11;
pub const ENFILADE_SCENERY_VINE_WEDGED: u32 = 12;
pub const ENFILADE_SCENERY_VINE_OUT_OF_WORLD: u32 = 13;

pub const ENFILADE_SCENERY_TRIGGER_FIRED: u32 = 14;
pub const ENFILADE_SCENERY_TRIGGER_REFUSED: u32 = 15;
pub const ENFILADE_SCENERY_TRIGGER_LOOP_CUT: u32 = 16;
pub const ENFILADE_SCENERY_TRIGGER_OVERRUN: u32 = 17;

/// Something that happened to a platform, a vine or a trigger. What does not apply is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeSceneryEvent {
    /// An `ENFILADE_SCENERY_`.
    pub kind: u32,
    /// The index of the point that was crossed or grown, or of the action that was refused.
    pub number: u32,
    /// The platform, the vine or the trigger, and its tag.
    pub id: EnfiladeId,
    pub tag: u64,
    /// The unit that set a trigger off.
    pub by: EnfiladeId,
    /// Where the platform was, or the vine's new point and the normal of the surface under that.
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// When in the tick it happened to a platform, from 0 to 1.
    pub fraction: f32,
    pub reserved: u32,
}

impl EnfiladeSceneryEvent {
    fn of_platform(event: &PlatformEvent) -> Self {
        let (kind, number) = match event.kind {
            PlatformEventKind::Activated => (ENFILADE_SCENERY_PLATFORM_ACTIVATED, 0),
            PlatformEventKind::Deactivated => (ENFILADE_SCENERY_PLATFORM_DEACTIVATED, 0),
            PlatformEventKind::Frozen => (ENFILADE_SCENERY_PLATFORM_FROZEN, 0),
            PlatformEventKind::Released => (ENFILADE_SCENERY_PLATFORM_RELEASED, 0),
            PlatformEventKind::Departed => (ENFILADE_SCENERY_PLATFORM_DEPARTED, 0),
            PlatformEventKind::ReachedEnd => (ENFILADE_SCENERY_PLATFORM_REACHED_END, 0),
            PlatformEventKind::ReachedStart => (ENFILADE_SCENERY_PLATFORM_REACHED_START, 0),
            PlatformEventKind::Crossed(point) => (ENFILADE_SCENERY_PLATFORM_CROSSED, point),
            _ => (ENFILADE_OTHER, 0),
        };
        let (id, position) = (event.platform.to_bits(), event.position.into());
        Self {
            kind,
            number,
            id,
            tag: event.tag,
            position,
            fraction: event.fraction,
            ..Self::zeroed()
        }
    }

    fn of_vine(event: &VineEvent) -> Self {
        let rest = Self { id: event.vine.to_bits(), tag: event.tag, ..Self::zeroed() };
        let kind = match event.kind {
            VineEventKind::Grew { index, point, normal, .. } => {
                let (position, normal) = (point.into(), normal.into());
                return Self {
                    kind: ENFILADE_SCENERY_VINE_GREW,
                    number: index,
                    position,
                    normal,
                    ..rest
                };
            }
            VineEventKind::Stopped(VineStop::Complete) => ENFILADE_SCENERY_VINE_COMPLETE,
            VineEventKind::Stopped(VineStop::NothingInReach) => {
                ENFILADE_SCENERY_VINE_NOTHING_IN_REACH
            }
            VineEventKind::Stopped(VineStop::Wedged) => ENFILADE_SCENERY_VINE_WEDGED,
            VineEventKind::Stopped(VineStop::OutOfWorld) => ENFILADE_SCENERY_VINE_OUT_OF_WORLD,
            _ => ENFILADE_OTHER,
        };
        Self { kind, ..rest }
    }

    fn of_trigger(event: &TriggerEvent) -> Self {
        let (kind, number) = match event.kind {
            TriggerEventKind::Fired => (ENFILADE_SCENERY_TRIGGER_FIRED, 0),
            TriggerEventKind::LoopCut => (ENFILADE_SCENERY_TRIGGER_LOOP_CUT, 0),
            TriggerEventKind::Overrun => (ENFILADE_SCENERY_TRIGGER_OVERRUN, 0),
            TriggerEventKind::Refused(action) => (ENFILADE_SCENERY_TRIGGER_REFUSED, action),
            _ => (ENFILADE_OTHER, 0),
        };
        let (id, by) = (event.trigger.to_bits(), ids::bits(event.by));
        Self { kind, number, id, tag: event.tag, by, ..Self::zeroed() }
    }
}

/// The events of platforms, then of vines, then of triggers. They need `ENFILADE_MASK_SCENERY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_scenery_events(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeSceneryEvent,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read_host(world, |host| {
        memory::report((out, size, capacity), count, host.stage_events(), |event| match event {
            StageEvent::Platform(event) => EnfiladeSceneryEvent::of_platform(event),
            StageEvent::Vine(event) => EnfiladeSceneryEvent::of_vine(event),
            StageEvent::Trigger(event) => EnfiladeSceneryEvent::of_trigger(event),
            _ => EnfiladeSceneryEvent::zeroed(),
        })
    })
}
