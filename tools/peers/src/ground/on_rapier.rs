//! A rink's discs on Rapier, set up to do as little else as it can.

use enfilade::World;
use rapier2d::prelude::*;

/// The discs have their places and velocities from `rink`. They do not turn, rub or sleep.
pub fn copy_of(rink: &World, half_side: f32) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.integration_parameters.dt = 1.0 / rink.tick_rate();
    world.integration_parameters.num_solver_iterations = 1;
    world.integration_parameters.max_ccd_substeps = 0;
    let elastic = |collider: ColliderBuilder| collider.restitution(1.0).friction(0.0);
    for side in [Vector::X, Vector::Y, -Vector::X, -Vector::Y] {
        let half = side.abs() + side.perp().abs() * (half_side + 2.0);
        let board = ColliderBuilder::cuboid(half.x, half.y).translation(side * (half_side + 1.0));
        world.insert_collider(elastic(board), None);
    }
    let mut discs = Vec::new();
    rink.read_units(&mut discs);
    for disc in discs {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new(disc.position.x, disc.position.y))
            .linvel(Vector::new(disc.slide.x, disc.slide.y))
            .lock_rotations()
            .can_sleep(false);
        world.insert(body, elastic(ColliderBuilder::ball(disc.radius)));
    }
    (0..8).for_each(|_| world.step());
    world
}

pub fn mean_speed(world: &PhysicsWorld) -> f32 {
    world.bodies.iter().map(|(_, body)| body.linvel().length()).sum::<f32>()
        / world.bodies.len() as f32
}
