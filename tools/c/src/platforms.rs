//! Boxes that travel paths. docs/stage.md has the rules.

use bytemuck::{Pod, Zeroable};
use engine::{
    Error, OnCrush, Path, PathBuilder, Platform, PlatformId, PlatformKind, PlatformRotation, Rumble,
};

use crate::codes::{Codes, unless_negative};
use crate::error::{EnfiladeStatus, Result, guard, invalid};
use crate::ground::SURFACES;
use crate::ids::{self, EnfiladeId};
use crate::memory::{self, Out};
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_PLATFORM_MOVING: u32 = 0;
pub const ENFILADE_PLATFORM_FREEZING: u32 = 1;
const KINDS: Codes<PlatformKind> = Codes(
    "PLATFORM",
    &[
        (ENFILADE_PLATFORM_MOVING, PlatformKind::Moving),
        (ENFILADE_PLATFORM_FREEZING, PlatformKind::Freezing),
    ],
);

pub const ENFILADE_CRUSH_STOP: u32 = 0;
pub const ENFILADE_CRUSH_REVERSE: u32 = 1;
pub const ENFILADE_CRUSH_CONTINUE: u32 = 2;
const CRUSHES: Codes<OnCrush> = Codes(
    "CRUSH",
    &[
        (ENFILADE_CRUSH_STOP, OnCrush::Stop),
        (ENFILADE_CRUSH_REVERSE, OnCrush::Reverse),
        (ENFILADE_CRUSH_CONTINUE, OnCrush::Continue),
    ],
);

/// It stays level, and goes by its `yaw` and its `spin`.
pub const ENFILADE_ROTATION_OWN: u32 = 0;
/// It points along its path.
pub const ENFILADE_ROTATION_PATH: u32 = 1;
/// It takes its path's heading, but stays level.
pub const ENFILADE_ROTATION_PATH_YAW: u32 = 2;

/// A platform to add. A field that is a yes or a no is 0 for no.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladePlatform {
    pub tag: u64,
    /// Whether its path is a spline through the points, and whether it goes back to the first.
    pub path_spline: u32,
    pub path_closed: u32,
    /// Added to each point of the path.
    pub offset: [f32; 3],
    pub size: [f32; 3],
    pub speed: f32,
    /// How far along the path it begins.
    pub start: f32,
    /// An `ENFILADE_PLATFORM_`.
    pub kind: u32,
    pub switched: u32,
    pub active: u32,
    pub frozen: u32,
    pub delay: f32,
    pub shake: f32,
    pub pause: f32,
    /// An `ENFILADE_ROTATION_`.
    pub rotation: u32,
    pub yaw: f32,
    pub spin: f32,
    pub on_missile: u32,
    pub on_use: u32,
    /// An `ENFILADE_CRUSH_`.
    pub on_crush: u32,
    /// An `ENFILADE_SURFACE_`.
    pub surface: u32,
}

impl Default for EnfiladePlatform {
    fn default() -> Self {
        Self {
            size: [2.0, 2.0, 0.25],
            speed: 1.0,
            delay: 1.0,
            shake: 0.05,
            pause: 1.0,
            on_missile: 1,
            on_use: 1,
            ..Self::zeroed()
        }
    }
}

impl EnfiladePlatform {
    fn resolve(self, path: PathBuilder) -> Result<Platform> {
        let rotation = match self.rotation {
            ENFILADE_ROTATION_OWN => PlatformRotation::own(self.yaw, self.spin),
            ENFILADE_ROTATION_PATH => PlatformRotation::Path,
            ENFILADE_ROTATION_PATH_YAW => PlatformRotation::PathYaw,
            code => return Err(invalid("`rotation`", code, "an `ENFILADE_ROTATION_`")),
        };
        let path = path.spline(self.path_spline != 0).closed(self.path_closed != 0).build()?;
        Ok(Platform::on(path)
            .offset(self.offset.into())
            .size(self.size.into())
            .speed(self.speed)
            .start(self.start)
            .kind(KINDS.decode("`kind`", self.kind)?)
            .switched(self.switched != 0)
            .active(self.active != 0)
            .frozen(self.frozen != 0)
            .delay(self.delay)
            .shake(self.shake)
            .pause(self.pause)
            .rotation(rotation)
            .on_missile(self.on_missile != 0)
            .on_use(self.on_use != 0)
            .on_crush(CRUSHES.decode("`on_crush`", self.on_crush)?)
            .surface(SURFACES.decode("`surface`", self.surface)?)
            .tag(self.tag))
    }
}

/// How a platform is drawn shaking on the stretch from one point of its path to the next.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeRumble {
    pub point: u32,
    pub axis: [f32; 3],
    pub strength: f32,
    /// The speed on this stretch. If it is negative, as by default, that is the platform's own.
    pub speed: f32,
}

impl Default for EnfiladeRumble {
    fn default() -> Self {
        Self { speed: -1.0, ..Self::zeroed() }
    }
}

/// A platform between two ticks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladePlatformStatus {
    pub tag: u64,
    /// The middle of its top face.
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    /// How far it is along its path.
    pub distance: f32,
    /// 1 if it is bound for its end, 1 if it is frozen, and 1 if it can be set off.
    pub active: u32,
    pub frozen: u32,
    pub available: u32,
}

/// Where and how to draw a platform.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladePlatformPose {
    pub id: EnfiladeId,
    pub tag: u64,
    /// The middle of its top face.
    pub position: [f32; 3],
    /// The unit vectors along its length and out of its deck.
    pub forward: [f32; 3],
    pub up: [f32; 3],
    pub size: [f32; 3],
}

fn id_of(platform: EnfiladeId) -> Result<PlatformId> {
    ids::needed(PlatformId::from_bits(platform))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_platform_init(
    out: *mut EnfiladePlatform,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_rumble_init(
    out: *mut EnfiladeRumble,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Adds a platform on a path through points of three numbers each, and gives its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_add_platform(
    world: *mut EnfiladeWorld,
    platform: *const EnfiladePlatform,
    size: usize,
    xyz: *const f32,
    point_count: usize,
    rumbles: *const EnfiladeRumble,
    rumble_size: usize,
    rumble_count: usize,
    out: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let (out, platform) = (Out::new("out", out)?, memory::one("platform", platform, size)?);
        let mut path = Path::through(memory::vectors("xyz", xyz, point_count)?);
        if rumble_count > 0 {
            for given in memory::structs("rumbles", (rumbles, rumble_size, rumble_count), Ok)? {
                let mut rumble = Rumble::new(given.axis.into(), given.strength);
                rumble.speed = unless_negative(given.speed);
                path = path.rumble(given.point, rumble);
            }
        }
        out.put(world.add_platform(platform.resolve(path)?)?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_platform(
    world: *mut EnfiladeWorld,
    platform: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.remove_platform(id_of(platform)?)?))
}

/// Sends a moving platform to its end, or with 0 back to its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_active(
    world: *mut EnfiladeWorld,
    platform: EnfiladeId,
    active: u32,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.set_active(id_of(platform)?, active != 0)?))
}

/// Stops a platform where it is, or with 0 lets it go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_set_frozen(
    world: *mut EnfiladeWorld,
    platform: EnfiladeId,
    frozen: u32,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.set_frozen(id_of(platform)?, frozen != 0)?))
}

/// Flips whether a moving platform is active, or whether a freezing one is frozen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_toggle(
    world: *mut EnfiladeWorld,
    platform: EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| Ok(world.toggle(id_of(platform)?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_platform_status(
    world: *const EnfiladeWorld,
    platform: EnfiladeId,
    out: *mut EnfiladePlatformStatus,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = id_of(platform)?;
        let found = world.platform(id).ok_or(Error::NoSuchPlatform(id))?;
        let status = EnfiladePlatformStatus {
            tag: found.tag,
            position: found.position.into(),
            velocity: found.velocity.into(),
            distance: found.distance,
            active: found.active.into(),
            frozen: found.frozen.into(),
            available: found.available.into(),
        };
        memory::put(out, size, status)
    })
}

/// The platforms to draw, at a fraction from 0 to 1 of the way through the latest tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_platform_poses(
    world: *const EnfiladeWorld,
    fraction: f32,
    out: *mut EnfiladePlatformPose,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut poses = Vec::new();
        world.read_platform_poses(fraction, &mut poses);
        memory::report((out, size, capacity), count, &poses, |&(id, pose)| {
            let definition = world.platform_definition(id);
            EnfiladePlatformPose {
                id: id.to_bits(),
                tag: definition.map_or(0, |it| it.tag),
                position: pose.position.into(),
                forward: pose.forward.into(),
                up: pose.up.into(),
                size: definition.map_or([0.0; 3], |it| it.size.into()),
            }
        })
    })
}
