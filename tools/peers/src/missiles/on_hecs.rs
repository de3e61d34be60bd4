//! The workload on hecs.

use glam::Vec3;
use hecs::{Entity, World};

use super::components::{self, Guidance, Tag, Target, Transform, TurnLimit, Velocity, Wave};
use super::workload::{Engine, Shot, targets};

struct Homing(Entity);

pub struct Hecs {
    world: World,
    targets: Vec<Entity>,
    ended: Vec<Entity>,
    launching: Vec<(Transform, Guidance, Wave, Tag, Homing)>,
}

impl Hecs {
    pub fn new() -> Self {
        let mut world = World::new();
        let targets = world.spawn_batch(targets().iter().map(components::target)).collect();
        Self { world, targets, ended: Vec::new(), launching: Vec::new() }
    }
}

impl Engine for Hecs {
    fn launch(&mut self, shots: &[Shot]) {
        let targets = self.world.view_mut::<&Target>();
        self.launching.extend(shots.iter().filter_map(|shot| {
            let target = self.targets[shot.target];
            let (transform, guidance, wave, tag) =
                components::missile(shot, targets.get(target)?.position);
            Some((transform, guidance, wave, tag, Homing(target)))
        }));
        drop(targets);
        self.world.spawn_batch(self.launching.drain(..));
    }

    fn step(&mut self) -> usize {
        for (target, velocity) in self.world.query_mut::<(&mut Target, &Velocity)>() {
            components::drift(target, velocity);
        }
        {
            let (targets, limit) = (self.world.view::<&Target>(), TurnLimit::new());
            let mut missiles =
                self.world.query::<(Entity, &Homing, (&mut Transform, &mut Guidance, &mut Wave))>();
            for (entity, homing, missile) in &mut missiles {
                if targets
                    .get(homing.0)
                    .is_none_or(|target| components::fly(missile, target, limit))
                {
                    self.ended.push(entity);
                }
            }
        }
        self.ended.drain(..).filter(|&entity| self.world.despawn(entity).is_ok()).count()
    }

    fn positions(&mut self) -> Vec<(u64, Vec3)> {
        let missiles = self.world.query_mut::<(&Tag, &Transform)>();
        missiles.into_iter().map(components::tagged_position).collect()
    }
}
