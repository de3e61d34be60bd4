//! The worlds of units that are benchmarked, here and in `tools/peers`.

use enfilade::{
    Body, PhysicalIce, Region, Result, RunSettings, Scenario, Simulation, Surface, Terrain, Unit,
    Vec2, Vec3, World, WorldBuilder,
};

pub const RADIUS: f32 = 0.5;
/// The share of a rink that its discs cover.
const COVER: f32 = 0.2;
/// The pawns in the scene `crowd`.
const CROWD: f64 = 20_000.0;

/// Half the side of the rink for this many discs.
pub fn half_side(discs: usize) -> f32 {
    (discs as f32 * std::f32::consts::PI / COVER).sqrt() * RADIUS / 2.0
}

/// Elastic discs on frictionless ice, all at one speed in all directions. Their ids have nothing to
/// do with their places, as in a game that has run for a while.
pub fn rink(discs: usize, speed: f32, world: WorldBuilder) -> Result<World> {
    let half = half_side(discs);
    let mut terrain = Terrain::flat(2.0 * half)?;
    let (low, high) = terrain.extent();
    terrain.paint(&Region::Rectangle(low, high), Surface::Ice)?;
    let ice = PhysicalIce::new().friction(0.0).drag(0.0);
    let mut world =
        world.terrain(terrain).ice(ice).bounds(Vec3::splat(-half), Vec3::splat(half)).build()?;

    let mut random = fastrand::Rng::with_seed(1);
    let across = discs.isqrt() + 1;
    let mut tiles: Vec<_> = (0..across * across).collect();
    random.shuffle(&mut tiles);
    for tile in &tiles[..discs] {
        let place =
            (Vec2::new((tile % across) as f32, (tile / across) as f32) + 0.5) / across as f32;
        let way = (Vec2::new(random.f32(), random.f32()) - 0.5).normalize_or(Vec2::X);
        let disc = Unit::at(((2.0 * place - 1.0) * half).extend(0.0)).radius(RADIUS);
        world.spawn(disc.body(Body::new().restitution(1.0)).velocity((way * speed).extend(0.0)))?;
    }
    // That is long enough for the rows to break up, and for still discs to be set apart.
    (0..32).for_each(|_| _ = world.step());
    Ok(world)
}

/// Bodies that are all on one spot.
pub fn heap(bodies: usize, world: WorldBuilder) -> Result<World> {
    let mut world = world.build()?;
    let body = Unit::at(Vec3::ZERO).radius(RADIUS).body(Body::new());
    world.spawn_all(&vec![body; bodies], &mut Vec::new())?;
    Ok(world)
}

pub fn crowd_scene(pawns: usize) -> Result<Scenario> {
    Scenario::builtin("crowd")?.scale(pawns as f64 / CROWD)
}

/// The scene `crowd`. With no observer, every pawn is in the nearest tier.
pub fn crowd(pawns: usize, is_observed: bool, settings: &RunSettings) -> Result<Simulation> {
    let mut scenario = crowd_scene(pawns)?;
    if !is_observed {
        scenario = scenario.set("observers", "")?;
    }
    let mut simulation = scenario.start(settings)?;
    // Flocks take a few seconds to form, and cost more once they have.
    (0..160).try_for_each(|_| simulation.step().map(drop))?;
    simulation.reset_stats();
    Ok(simulation)
}
