//! What makes a unit physical. docs/ground.md has the rules.

use bytemuck::{Pod, Zeroable};
use engine::{Body, Drive, Footing, Gait, Speeds};

use crate::codes::{Codes, unless_negative};
use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ids::{self, EnfiladeId};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_DRIVE_FOOT: u32 = 0;
pub const ENFILADE_DRIVE_TRACKED: u32 = 1;
pub const ENFILADE_DRIVE_WHEELED: u32 = 2;
pub const ENFILADE_DRIVE_WINGED: u32 = 3;
const DRIVES: Codes<Drive> = Codes(
    "DRIVE",
    &[
        (ENFILADE_DRIVE_FOOT, Drive::Foot),
        (ENFILADE_DRIVE_TRACKED, Drive::Tracked),
        (ENFILADE_DRIVE_WHEELED, Drive::Wheeled),
        (ENFILADE_DRIVE_WINGED, Drive::Winged),
    ],
);

pub const ENFILADE_FOOTING_GROUND: u32 = 0;
pub const ENFILADE_FOOTING_ICE: u32 = 1;
pub const ENFILADE_FOOTING_SLIPPING: u32 = 2;
pub const ENFILADE_FOOTING_SWIMMING: u32 = 3;
pub const ENFILADE_FOOTING_AIRBORNE: u32 = 4;
pub const ENFILADE_FOOTING_FLYING: u32 = 5;
pub(crate) const FOOTINGS: Codes<Footing> = Codes(
    "FOOTING",
    &[
        (ENFILADE_FOOTING_GROUND, Footing::Ground),
        (ENFILADE_FOOTING_ICE, Footing::Ice),
        (ENFILADE_FOOTING_SLIPPING, Footing::Slipping),
        (ENFILADE_FOOTING_SWIMMING, Footing::Swimming),
        (ENFILADE_FOOTING_AIRBORNE, Footing::Airborne),
        (ENFILADE_FOOTING_FLYING, Footing::Flying),
    ],
);

pub const ENFILADE_GAIT_WALK: u32 = 0;
pub const ENFILADE_GAIT_RUN: u32 = 1;
pub const ENFILADE_GAIT_CROUCH: u32 = 2;
pub(crate) const GAITS: Codes<Gait> = Codes(
    "GAIT",
    &[
        (ENFILADE_GAIT_WALK, Gait::Walk),
        (ENFILADE_GAIT_RUN, Gait::Run),
        (ENFILADE_GAIT_CROUCH, Gait::Crouch),
    ],
);

/// A unit's body. `EnfiladeUnit` has the same fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeBody {
    pub mass: f32,
    pub restitution: f32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub crouch_speed: f32,
    pub swim_speed: f32,
    pub fly_speed: f32,
    pub jump_speed: f32,
    pub turn_rate: f32,
    pub acceleration: f32,
    pub turn_radius: f32,
    pub slope_limit: f32,
    pub step_height: f32,
    pub swim_depth: f32,
    pub yaw_offset: f32,
    pub packet_interval: f32,
    /// Unless it is 0, it collides with other bodies. By default it does.
    pub collides: u32,
    /// An `ENFILADE_DRIVE_`.
    pub drive: u32,
}

/// The first with the second's numbers of a body, between any of the structs that have them.
macro_rules! with_numbers_of {
    ($to:expr, $from:expr) => {
        $crate::bodies::with_numbers_of!($to, $from; mass restitution walk_speed run_speed crouch_speed
            swim_speed fly_speed jump_speed turn_rate acceleration turn_radius slope_limit step_height
            swim_depth yaw_offset packet_interval)
    };
    ($to:expr, $from:expr; $($field:ident)*) => {{
        let (mut to, from) = ($to, $from);
        $(to.$field = from.$field;)*
        to
    }};
}

/// As `with_numbers_of`, with the codes too.
macro_rules! with_body_of {
    ($to:expr, $from:expr) => {{
        let from = $from;
        let mut to = $crate::bodies::with_numbers_of!($to, from);
        (to.collides, to.drive) = (from.collides, from.drive);
        to
    }};
}
pub(crate) use {with_body_of, with_numbers_of};

impl Default for EnfiladeBody {
    fn default() -> Self {
        Body::new().into()
    }
}

impl From<Body> for EnfiladeBody {
    fn from(body: Body) -> Self {
        let (collides, drive) = (body.collides.into(), DRIVES.encode(body.drive));
        with_numbers_of!(Self { collides, drive, ..Self::zeroed() }, body)
    }
}

impl EnfiladeBody {
    pub(crate) fn resolve(self) -> Result<Body> {
        let drive = DRIVES.decode("`drive`", self.drive)?;
        Ok(with_numbers_of!(Body::new().collides(self.collides != 0).drive(drive), self))
    }
}

/// New values for some of a body's speeds. Those that are negative, as all are by default, stay as they are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeSpeeds {
    pub walk_speed: f32,
    pub run_speed: f32,
    pub crouch_speed: f32,
    pub swim_speed: f32,
    pub fly_speed: f32,
    pub turn_rate: f32,
    pub acceleration: f32,
}

impl Default for EnfiladeSpeeds {
    fn default() -> Self {
        bytemuck::cast([-1.0_f32; size_of::<Self>() / 4])
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_body_init(out: *mut EnfiladeBody, size: usize) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_speeds_init(
    out: *mut EnfiladeSpeeds,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// A unit's body as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_body(
    world: *const EnfiladeWorld,
    unit: EnfiladeId,
    out: *mut EnfiladeBody,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::living(world, unit)?;
        let body = world.body(id).ok_or_else(|| invalid("the unit", id, "one with a body"))?;
        memory::put(out, size, body.into())
    })
}

/// Changes a body's speeds, as a slowing spell or an upgrade does. A pawn keeps its order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_speeds(
    world: *mut EnfiladeWorld,
    unit: EnfiladeId,
    speeds: *const EnfiladeSpeeds,
    size: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let (given, mut speeds) = (memory::one("speeds", speeds, size)?, Speeds::new());
        speeds.walk_speed = unless_negative(given.walk_speed);
        speeds.run_speed = unless_negative(given.run_speed);
        speeds.crouch_speed = unless_negative(given.crouch_speed);
        speeds.swim_speed = unless_negative(given.swim_speed);
        speeds.fly_speed = unless_negative(given.fly_speed);
        speeds.turn_rate = unless_negative(given.turn_rate);
        speeds.acceleration = unless_negative(given.acceleration);
        Ok(world.set_speeds(ids::unit(unit)?, speeds)?)
    })
}
