//! Launching, retargeting, removing and drawing missiles.

use bytemuck::{Pod, Zeroable};
use engine::{
    Attachments, Driver, Error, Launch, MissileId, MissileStatus, MoverId, MunitionId, UnitId,
};

use crate::codes::{Codes, unless_zero};
use crate::error::{EnfiladeStatus, Result, guard};
use crate::ids::{self, ENFILADE_KIND_POINT, ENFILADE_NONE, EnfiladeId, EnfiladeTarget};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

pub const ENFILADE_DRIVER_GUIDANCE: u32 = 0;
pub const ENFILADE_DRIVER_BALLISTIC: u32 = 1;
pub const ENFILADE_DRIVER_PARABOLA: u32 = 2;
pub const ENFILADE_DRIVER_THROW: u32 = 3;
const DRIVERS: Codes<Driver> = Codes(
    "DRIVER",
    &[
        (ENFILADE_DRIVER_GUIDANCE, Driver::Guidance),
        (ENFILADE_DRIVER_BALLISTIC, Driver::Ballistic),
        (ENFILADE_DRIVER_PARABOLA, Driver::Parabola),
        (ENFILADE_DRIVER_THROW, Driver::Throw),
    ],
);

/// The order to fire one missile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeLaunch {
    pub target: EnfiladeTarget,
    pub from: [f32; 3],
    /// An index from `enfilade_mover`.
    pub mover: i32,
    /// A number of your choosing, which events carry.
    pub tag: u64,
    /// The unit that fires, or 0. The missile takes its team and never hits it.
    pub launcher: EnfiladeId,
    /// A unit that it carries, or 0.
    pub cargo: EnfiladeId,
    /// Where the launcher faces. All zeros mean toward the target.
    pub forward: [f32; 3],
    /// How near to the target's surface counts as arriving. The default is 0.1.
    pub impact_range: f32,
    pub damage: f32,
    /// An index, or `ENFILADE_NONE`.
    pub munition: i32,
    /// In place of its launcher's, or `ENFILADE_NONE`.
    pub team: i32,
    /// Its index in its attack, which overlays of alternating polarity go by.
    pub salvo_index: u32,
    /// Unless `has_key` is 0, what its variance is drawn from in place of its launch number.
    pub key: u64,
    pub has_key: u32,
    /// Which of its launcher's attacks it is a part of.
    pub attack: u32,
    /// Attach points, which only move and turn the drawn missile. One that is all zeros is not used.
    pub launch_offset: [f32; 3],
    pub launch_forward: [f32; 3],
    pub impact_offset: [f32; 3],
    pub impact_forward: [f32; 3],
}

impl Default for EnfiladeLaunch {
    fn default() -> Self {
        let target = EnfiladeTarget { kind: ENFILADE_KIND_POINT, ..Default::default() };
        Self {
            target,
            impact_range: 0.1,
            munition: ENFILADE_NONE,
            team: ENFILADE_NONE,
            ..Self::zeroed()
        }
    }
}

impl EnfiladeLaunch {
    fn attachments(&self) -> Option<Attachments> {
        let points = Attachments::new().launch_offset(self.launch_offset.into());
        let points =
            unless_zero(self.launch_forward).into_iter().fold(points, Attachments::launch_forward);
        let points =
            unless_zero(self.impact_offset).into_iter().fold(points, Attachments::impact_offset);
        let points =
            unless_zero(self.impact_forward).into_iter().fold(points, Attachments::impact_forward);
        (points != Attachments::new()).then_some(points)
    }

    fn resolve(self) -> Result<Launch> {
        let mover = ids::indexed("the mover", self.mover, MoverId::from_index)?;
        let launch = Launch::new(mover, self.from.into(), self.target.resolve()?).tag(self.tag);
        let launch = launch
            .impact_range(self.impact_range)
            .damage(self.damage)
            .attack(self.attack, self.salvo_index);
        let launch = unless_zero(self.forward).into_iter().fold(launch, Launch::forward);
        let launch = if self.has_key != 0 { launch.key(self.key) } else { launch };
        let launch = self.attachments().into_iter().fold(launch, Launch::attachments);
        let launch = UnitId::from_bits(self.launcher).into_iter().fold(launch, Launch::launcher);
        let launch = UnitId::from_bits(self.cargo).into_iter().fold(launch, Launch::cargo);
        let launch = ids::team(self.team)?.into_iter().fold(launch, Launch::team);
        let munition = ids::optional("the munition", self.munition, MunitionId::from_index)?;
        Ok(munition.into_iter().fold(launch, Launch::munition))
    }
}

/// Where and how to draw a missile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeMissilePose {
    pub id: EnfiladeId,
    pub tag: u64,
    pub position: [f32; 3],
    /// The unit vectors along its nose and out of its back.
    pub forward: [f32; 3],
    pub up: [f32; 3],
    pub mover: i32,
}

/// A missile between two ticks.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EnfiladeMissileStatus {
    pub id: EnfiladeId,
    pub tag: u64,
    pub launcher: EnfiladeId,
    pub target: EnfiladeTarget,
    pub mover: i32,
    pub team: i32,
    /// 1 if it is on its way back to its launcher.
    pub returning: u32,
    /// Its phase and that one's `ENFILADE_DRIVER_`, and how far a blend into the next has got, or NaN.
    pub phase: u32,
    pub driver: u32,
    pub blend: f32,
    /// With overlays, and without.
    pub position: [f32; 3],
    pub core_position: [f32; 3],
    pub velocity: [f32; 3],
    pub forward: [f32; 3],
    pub up: [f32; 3],
    /// The length of its core path so far, and the time since its launch.
    pub flown: f32,
    pub seconds: f32,
    pub reserved: u32,
}

impl From<&MissileStatus> for EnfiladeMissileStatus {
    fn from(missile: &MissileStatus) -> Self {
        Self {
            id: missile.id.to_bits(),
            tag: missile.tag,
            launcher: ids::bits(missile.launcher),
            target: missile.target.into(),
            mover: missile.mover.index() as i32,
            team: missile.team.map_or(ENFILADE_NONE, i32::from),
            returning: missile.returning.into(),
            phase: missile.phase.into(),
            driver: DRIVERS.encode(missile.driver),
            blend: missile.blend.unwrap_or(f32::NAN),
            position: missile.position.into(),
            core_position: missile.core_position.into(),
            velocity: missile.velocity.into(),
            forward: missile.forward.into(),
            up: missile.up.into(),
            flown: missile.flown,
            seconds: missile.seconds,
            reserved: 0,
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_launch_init(
    out: *mut EnfiladeLaunch,
    size: usize,
) -> EnfiladeStatus {
    guard(|| memory::init(out, size))
}

/// Fires all of the missiles or none. Their ids go to `ids`, unless that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_launch(
    world: *mut EnfiladeWorld,
    launches: *const EnfiladeLaunch,
    size: usize,
    count: usize,
    ids: *mut EnfiladeId,
) -> EnfiladeStatus {
    change(world, |world| {
        let mut made = Vec::new();
        world.launch_all(
            &memory::structs("launches", (launches, size, count), EnfiladeLaunch::resolve)?,
            &mut made,
        )?;
        memory::give(ids, made.into_iter().map(MissileId::to_bits));
        Ok(())
    })
}

/// Gives each missile the target at its index in the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_retarget(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    targets: *const EnfiladeTarget,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        let targets = ids::targets(targets, count)?;
        let missiles = ids::listed(ids, count, MissileId::from_bits)?.into_iter();
        Ok(world.retarget_all(&Vec::from_iter(missiles.zip(targets)))?)
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_remove_missiles(
    world: *mut EnfiladeWorld,
    ids: *const EnfiladeId,
    count: usize,
) -> EnfiladeStatus {
    change(world, |world| {
        Ok(world.remove_missiles(&ids::listed(ids, count, MissileId::from_bits)?)?)
    })
}

/// The missiles to draw, at a fraction from 0 to 1 of the way through the latest tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_missile_poses(
    world: *const EnfiladeWorld,
    fraction: f32,
    out: *mut EnfiladeMissilePose,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut poses = Vec::new();
        world.read_missile_poses(fraction, &mut poses);
        memory::report((out, size, capacity), count, &poses, |pose| EnfiladeMissilePose {
            id: pose.id.to_bits(),
            tag: pose.tag,
            position: pose.position.into(),
            forward: pose.forward.into(),
            up: pose.up.into(),
            mover: pose.mover.index() as i32,
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_missile_status(
    world: *const EnfiladeWorld,
    missile: EnfiladeId,
    out: *mut EnfiladeMissileStatus,
    size: usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let id = ids::needed(MissileId::from_bits(missile))?;
        memory::put(out, size, (&world.missile(id).ok_or(Error::NoSuchMissile(id))?).into())
    })
}

/// Every missile, in id order. To draw them, `enfilade_read_missile_poses` is cheaper.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn enfilade_read_missiles(
    world: *const EnfiladeWorld,
    out: *mut EnfiladeMissileStatus,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> EnfiladeStatus {
    read(world, |world| {
        let mut missiles = Vec::new();
        world.read_missiles(&mut missiles);
        memory::report((out, size, capacity), count, &missiles, |missile| missile.into())
    })
}
