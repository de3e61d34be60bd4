//! Where things are drawn, between the latest two ticks.

use std::mem;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use enfilade::{MissileId, MissilePose, MoverId, PlatformId, PlatformPose, UnitId, UnitPose};

use crate::{Sim, axes};

/// On the entity that the plugin keeps for a unit.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unit {
    /// The unit.
    pub id: UnitId,
    /// Its tag. After a rollback an id can go to another unit, which this tells apart.
    pub tag: u64,
}

/// On the entity that the plugin keeps for a platform. Its origin is the middle of its top face.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Platform {
    /// The platform.
    pub id: PlatformId,
    /// Its tag.
    pub tag: u64,
}

/// Finds the entity of a unit or a platform.
#[derive(Resource, Debug, Default)]
pub struct Entities {
    units: Vec<(Unit, Entity)>,
    platforms: Vec<(Platform, Entity)>,
}

impl Entities {
    /// It is `None` until the frame in which the unit is first drawn, and once it is gone.
    pub fn unit(&self, id: UnitId) -> Option<Entity> {
        Some(self.units[self.units.binary_search_by_key(&id, |it| it.0.id).ok()?].1)
    }

    /// As [`Self::unit`].
    pub fn platform(&self, id: PlatformId) -> Option<Entity> {
        Some(self.platforms[self.platforms.binary_search_by_key(&id, |it| it.0.id).ok()?].1)
    }
}

/// Every missile to draw in this frame, in id order. They are too many and too brief to be entities.
#[derive(Resource, Debug, Default)]
pub struct Missiles(pub Vec<MissileTransform>);

/// Where to draw a missile.
#[derive(Clone, Copy, Debug)]
pub struct MissileTransform {
    /// The missile.
    pub id: MissileId,
    /// Its mover.
    pub mover: MoverId,
    /// The tag of its launch.
    pub tag: u64,
    /// Its nose is along `forward()`.
    pub transform: Transform,
}

/// Makes the entities match the poses. Both lists are sorted, so it is a merge with no hashing.
fn follow<Marker: Component + Copy + Ord>(
    known: &mut Vec<(Marker, Entity)>,
    poses: impl ExactSizeIterator<Item = (Marker, Transform)>,
    transforms: &mut Query<&mut Transform, With<Marker>>,
    commands: &mut Commands,
) {
    let mut earlier = mem::replace(known, Vec::with_capacity(poses.len())).into_iter().peekable();
    for (marker, pose) in poses {
        while let Some((_, gone)) = earlier.next_if(|it| it.0 < marker) {
            commands.entity(gone).try_despawn();
        }
        let kept = earlier.next_if(|it| it.0 == marker).and_then(|(_, entity)| {
            let mut transform = transforms.get_mut(entity).ok()?;
            transform.set_if_neq(pose.with_scale(transform.scale));
            Some(entity)
        });
        known.push((marker, kept.unwrap_or_else(|| commands.spawn((marker, pose)).id())));
    }
    earlier.for_each(|(_, gone)| commands.entity(gone).try_despawn());
}

pub fn units(
    sim: Option<Res<Sim>>,
    time: Res<Time<Fixed>>,
    mut poses: Local<Vec<UnitPose>>,
    mut entities: ResMut<Entities>,
    mut transforms: Query<&mut Transform, With<Unit>>,
    mut commands: Commands,
) {
    match sim {
        Some(sim) => sim.world().read_unit_poses(time.overstep_fraction(), &mut poses),
        None => poses.clear(),
    }
    let poses =
        poses.iter().map(|pose| (Unit { id: pose.id, tag: pose.tag }, axes::standing(pose)));
    follow(&mut entities.units, poses, &mut transforms, &mut commands);
}

pub fn platforms(
    sim: Option<Res<Sim>>,
    time: Res<Time<Fixed>>,
    mut poses: Local<Vec<(PlatformId, PlatformPose)>>,
    mut entities: ResMut<Entities>,
    mut transforms: Query<&mut Transform, With<Platform>>,
    mut commands: Commands,
) {
    match &sim {
        Some(sim) => sim.world().read_platform_poses(time.overstep_fraction(), &mut poses),
        None => poses.clear(),
    }
    let poses = poses.iter().map(|&(id, pose)| {
        let tag = sim.as_ref().and_then(|sim| sim.world().platform(id)).map_or(0, |it| it.tag);
        (Platform { id, tag }, axes::facing(pose.position, pose.forward, pose.up))
    });
    follow(&mut entities.platforms, poses, &mut transforms, &mut commands);
}

pub fn missiles(
    sim: Option<Res<Sim>>,
    time: Res<Time<Fixed>>,
    mut poses: Local<Vec<MissilePose>>,
    mut missiles: ResMut<Missiles>,
) {
    missiles.0.clear();
    let Some(sim) = sim else { return };
    sim.world().read_missile_poses(time.overstep_fraction(), &mut poses);
    missiles.0.extend(poses.iter().map(|pose| MissileTransform {
        id: pose.id,
        mover: pose.mover,
        tag: pose.tag,
        transform: axes::facing(pose.position, pose.forward, pose.up),
    }));
}
