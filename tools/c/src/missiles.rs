//! Launching, retargeting, removing and drawing missiles.

use bytemuck::{Pod, Zeroable};
use engine::{Launch, MissileId, MoverId, MunitionId, UnitId};

use crate::error::{EnfiladeStatus, Result, guard};
use crate::ids::{self, ENFILADE_KIND_POINT, ENFILADE_NONE, EnfiladeId, EnfiladeTarget};
use crate::memory;
use crate::world::{EnfiladeWorld, change, read};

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
    fn resolve(self) -> Result<Launch> {
        let mover = ids::indexed("the mover", self.mover, MoverId::from_index)?;
        let launch = Launch::new(mover, self.from.into(), self.target.resolve()?).tag(self.tag);
        let launch =
            launch.impact_range(self.impact_range).damage(self.damage).attack(0, self.salvo_index);
        let launch =
            if self.forward == [0.0; 3] { launch } else { launch.forward(self.forward.into()) };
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
        let targets = memory::structs(
            "targets",
            (targets, size_of::<EnfiladeTarget>(), count),
            EnfiladeTarget::resolve,
        )?;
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
    read(world, |simulation| {
        let mut poses = Vec::new();
        simulation.world().read_missile_poses(fraction, &mut poses);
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
