//! The workload on bevy_ecs. It spawns and despawns directly, which is faster than by commands.

use bevy_ecs::prelude::*;
use glam::Vec3;

use super::components::{self, Guidance, Tag, Target, Transform, TurnLimit, Velocity, Wave};
use super::workload::{Engine, Shot, targets};

#[derive(Component)]
struct Homing(Entity);

#[derive(Resource, Default)]
struct Ended(Vec<Entity>);

pub struct Bevy {
    world: World,
    schedule: Schedule,
    targets: Vec<Entity>,
    target_query: QueryState<&'static Target>,
    launching: Vec<((Transform, Guidance, Wave, Tag), Homing)>,
}

fn drift(mut targets: Query<(&mut Target, &Velocity)>) {
    targets.iter_mut().for_each(|(mut target, velocity)| components::drift(&mut target, velocity));
}

fn fly(
    mut missiles: Query<(Entity, &Homing, &mut Transform, &mut Guidance, &mut Wave)>,
    targets: Query<&Target>,
    mut ended: ResMut<Ended>,
) {
    let limit = TurnLimit::new();
    missiles.iter_mut().for_each(|(entity, homing, mut transform, mut guidance, mut wave)| {
        // Nothing here watches for changes, so it need not pay to record them.
        let missile = (
            transform.bypass_change_detection(),
            guidance.bypass_change_detection(),
            wave.bypass_change_detection(),
        );
        if targets.get(homing.0).ok().is_none_or(|target| components::fly(missile, target, limit)) {
            ended.0.push(entity);
        }
    });
}

impl Bevy {
    pub fn new() -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Ended>();
        schedule.add_systems((drift, fly).chain());
        let targets = world.spawn_batch(targets().iter().map(components::target)).collect();
        let target_query = world.query();
        Self { world, schedule, targets, target_query, launching: Vec::new() }
    }
}

impl Engine for Bevy {
    fn launch(&mut self, shots: &[Shot]) {
        let targets = self.target_query.query(&self.world);
        self.launching.extend(shots.iter().filter_map(|shot| {
            let target = self.targets[shot.target];
            Some((components::missile(shot, targets.get(target).ok()?.position), Homing(target)))
        }));
        self.world.spawn_batch(self.launching.drain(..));
    }

    fn step(&mut self) -> usize {
        self.schedule.run(&mut self.world);
        self.world.resource_scope(|world, mut ended: Mut<Ended>| {
            ended.0.drain(..).filter(|&entity| world.despawn(entity)).count()
        })
    }

    fn positions(&mut self) -> Vec<(u64, Vec3)> {
        let mut missiles = self.world.query::<(&Tag, &Transform)>();
        missiles.iter(&self.world).map(components::tagged_position).collect()
    }
}
