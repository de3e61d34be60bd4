//! What the tests of motion share.

pub use enfilade::*;

pub use crate::ground::{
    GRAVITY, Random, Shorthand, ai_at, assert_at, assert_near, body_at, builder, everywhere, field,
    flooded, kinds, painted, player_at, rectangle, relief,
};

pub const RATES: [f32; 3] = [20.0, 32.0, 144.0];

/// A world at each of those rates.
pub fn worlds(terrain: Terrain) -> impl Iterator<Item = World> {
    RATES.into_iter().map(move |rate| {
        let ice = PhysicalIce::new().friction(0.0).drag(0.0).top_speed(1000.0);
        builder().terrain(terrain.clone()).ice(ice).tick_rate(rate).build().unwrap()
    })
}

pub fn ice() -> Terrain {
    painted(field(), &everywhere(), Surface::Ice)
}

pub fn ticks(world: &World, seconds: f32) -> u32 {
    (seconds * world.tick_rate()).round() as u32
}

pub fn run_for(world: &mut World, seconds: f32) {
    world.run(ticks(world, seconds));
}

/// A platform that sets off at once.
pub fn mover(from: Vec3, to: Vec3, size: Vec3, speed: f32) -> Platform {
    Platform::on(Path::through([from, to]).build().unwrap())
        .size(size)
        .speed(speed)
        .active(true)
        .delay(0.0)
}

pub fn still(at: Vec3, size: Vec3) -> Platform {
    Platform::on(Path::through([at]).build().unwrap()).size(size)
}

pub fn wall(centre: Vec2, size: Vec2, yaw: f32) -> Solid {
    Solid::turned_cuboid(centre.extend(3.0), size.extend(6.0), yaw, 0.0, 0.0).blocks(true)
}

pub fn heading(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians())
}
