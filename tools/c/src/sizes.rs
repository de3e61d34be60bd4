//! The size that each struct had when it was first released. A smaller one is a caller's slip, such
//! as the size of a pointer.

use bytemuck::Pod;

use crate::{
    animation, bodies, events, ids, missiles, munitions, packets, platforms, queries,
    scenery_events, solids, statuses, traces, triggers, units, vines, weapons, world,
};

pub trait Growing: Pod {
    const FIRST_SIZE: usize;
}

macro_rules! first_sizes {
    ($($type:ty = $size:literal,)*) => {$(
        impl Growing for $type {
            const FIRST_SIZE: usize = $size;
        }
        const _: () = assert!(size_of::<$type>() >= $size);
    )*};
}

first_sizes! {
    animation::EnfiladeAnimation = 88,
    bodies::EnfiladeBody = 72,
    bodies::EnfiladeSpeeds = 28,
    events::EnfiladeDamage = 80,
    events::EnfiladeEvent = 112,
    events::EnfiladeStrike = 40,
    events::EnfiladeUnitEvent = 32,
    ids::EnfiladeTarget = 24,
    missiles::EnfiladeLaunch = 96,
    missiles::EnfiladeMissilePose = 56,
    missiles::EnfiladeMissileStatus = 144,
    munitions::EnfiladeMunition = 184,
    packets::EnfiladePacket = 64,
    platforms::EnfiladePlatform = 104,
    platforms::EnfiladePlatformPose = 64,
    platforms::EnfiladePlatformStatus = 48,
    platforms::EnfiladeRumble = 24,
    queries::EnfiladeWorldStatus = 80,
    scenery_events::EnfiladeSceneryEvent = 64,
    solids::EnfiladeSolid = 80,
    statuses::EnfiladeDefences = 64,
    statuses::EnfiladeUnitPose = 32,
    statuses::EnfiladeUnitStatus = 64,
    statuses::EnfiladeWeaponStatus = 24,
    traces::EnfiladeHit = 40,
    traces::EnfiladeTrace = 40,
    triggers::EnfiladeDeferredAction = 24,
    triggers::EnfiladeTrigger = 80,
    units::EnfiladeUnit = 104,
    vines::EnfiladeVine = 72,
    weapons::EnfiladeWeapon = 36,
    world::EnfiladeSettings = 48,
}
