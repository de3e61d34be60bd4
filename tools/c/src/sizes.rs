//! The size that each struct had when it was first released. A smaller one is a caller's slip, such
//! as the size of a pointer.

use bytemuck::Pod;

use crate::{arms, events, ids, missiles, traces, units, world};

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
    arms::EnfiladeMunition = 184,
    arms::EnfiladeWeapon = 36,
    events::EnfiladeDamage = 80,
    events::EnfiladeEvent = 112,
    events::EnfiladeUnitEvent = 32,
    ids::EnfiladeTarget = 24,
    missiles::EnfiladeLaunch = 96,
    missiles::EnfiladeMissilePose = 56,
    traces::EnfiladeHit = 40,
    traces::EnfiladeTrace = 40,
    units::EnfiladeUnit = 104,
    units::EnfiladeUnitPose = 32,
    units::EnfiladeUnitStatus = 64,
    world::EnfiladeSettings = 48,
}
