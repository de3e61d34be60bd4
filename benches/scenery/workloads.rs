//! The worlds of scenery and scripts that are benchmarked, here and in `tools/peers`.

use enfilade::{
    Body, ControllerId, Order, Path, Platform, PlatformKind, PlatformRotation, Result, RunSettings,
    Scenario, Script, Simulation, Solid, Trace, Unit, UnitId, Vec2, Vec3, World, vec3,
};
use fastrand::Rng;

use crate::cells::Cells;

const SPINNING: PlatformRotation = PlatformRotation::own(0.0, 90.0);

/// A name, whether the paths are splines, and the rotation.
pub const PLATFORMS: [(&str, bool, PlatformRotation); 4] = [
    ("polyline-own", false, SPINNING),
    ("polyline-path", false, PlatformRotation::Path),
    ("spline-own", true, SPINNING),
    ("spline-path", true, PlatformRotation::Path),
];

/// The side of the maze, and the distance between its walls, in cells.
const MAZE: usize = 512;
const ROOM: usize = 16;
/// The middle of one of the maze's rooms.
pub const MAZE_GOAL: Vec2 = Vec2::splat(8.5);

fn point(random: &mut Rng, side: f32) -> Vec3 {
    vec3((random.f32() - 0.5) * side, (random.f32() - 0.5) * side, random.f32() * 4.0)
}

/// Platforms that never stop, spread over 256 loops of 8 points.
pub fn platforms(count: usize, spline: bool, rotation: PlatformRotation) -> Result<World> {
    let (mut world, random) = (World::builder().threads(1).build()?, &mut Rng::with_seed(1));
    let path = |_| Path::through([(); 8].map(|()| point(random, 32.0))).spline(spline).closed(true);
    let paths = (0..256).map(path).map(|path| path.build()).collect::<Result<Vec<_>>>()?;
    for _ in 0..count {
        let path = &paths[random.usize(..paths.len())];
        let platform = Platform::on(path.clone()).kind(PlatformKind::Freezing).rotation(rotation);
        let (start, speed) = (random.f32() * path.length(), 1.0 + 3.0 * random.f32());
        world.add_platform(platform.offset(point(random, 2048.0)).start(start).speed(speed))?;
    }
    world.step();
    Ok(world)
}

/// The scene `missile-storm` with bodies that stand on a grid, and may run a script that sleeps.
pub fn storm_with_sleepers(sleepers: usize, are_scripted: bool) -> Result<Simulation> {
    let mut storm = Scenario::builtin("missile-storm")?.start(&RunSettings::new().threads(1))?;
    let (world, mut ids, across) = (storm.world_mut(), Vec::new(), sleepers.isqrt() + 1);
    let sleeper = |index: usize| {
        let place = Vec2::new((index % across) as f32, (index / across) as f32) / across as f32;
        // No hill is too steep for it, so it stays where it is put.
        let body = Body::new().slope_limit(89.0);
        Unit::at(((place - 0.5) * 380.0).extend(-99.0)).radius(0.5).body(body)
    };
    world.spawn_all(&(0..sleepers).map(sleeper).collect::<Vec<_>>(), &mut ids)?;
    if are_scripted {
        world.add_script(Script::compile("doze", ":Top\nsleep 3600\ngotolabel Top")?)?;
        world.set_controllers(&ids, Some(ControllerId::SCRIPTED))?;
        world.order_all(&ids, &Order::script("doze"))?;
    }
    (0..64).try_for_each(|_| storm.step().map(drop))?;
    Ok(storm)
}

/// A maze with one way between any two rooms, and idle pawns spread evenly through it.
pub fn maze(pawns: usize) -> Result<(World, Vec<UnitId>)> {
    let random = &mut Rng::with_seed(1);
    let builder = Cells::maze(MAZE, ROOM, random).builder();
    let mut places: Vec<_> = (0..MAZE * MAZE / 4)
        .map(|index| Vec2::new((index % (MAZE / 2)) as f32, (index / (MAZE / 2)) as f32))
        .map(|place| 2.0 * place + 1.5 - MAZE as f32 / 2.0)
        .collect();
    random.shuffle(&mut places);
    let pawn = |place: &Vec2| Unit::at(place.extend(0.0)).radius(0.4).controller(ControllerId::AI);
    let (mut world, mut ids) = (builder.threads(1).build()?, Vec::new());
    world.spawn_all(&places[..pawns].iter().map(pawn).collect::<Vec<_>>(), &mut ids)?;
    (0..32).for_each(|_| _ = world.step());
    Ok((world, ids))
}

/// Solids at one to 16 square cells, and 4,096 rays among them that are up to 6 cells long.
pub fn solids(count: usize) -> Result<(World, Vec<Trace>)> {
    let (mut world, random) = (World::builder().threads(1).build()?, &mut Rng::with_seed(1));
    let side = 4.0 * (count as f32).sqrt();
    for index in 0..count {
        let (middle, size) = (point(random, side), 0.5 + random.f32());
        world.add_solid(match index % 3 {
            0 => Solid::cuboid(middle, Vec3::splat(2.0 * size)),
            1 => Solid::sphere(middle, size),
            _ => Solid::capsule(middle, middle + Vec3::ONE, size / 2.0),
        })?;
    }
    let ray = |_| {
        let from = point(random, side);
        Trace::ray(from, from + point(random, 8.0).with_z(0.0))
    };
    Ok((world, (0..4096).map(ray).collect()))
}
