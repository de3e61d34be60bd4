//! No setting of the calling thread matters: not its floating-point mode, and not a small stack.

use std::fmt::Debug;

use super::{built_in, pageant, skirmish};
use crate::lanes::in_hostile_mode;
use crate::*;

const SMALL_STACK: usize = 128 << 10;

/// Runs `work` as it is, and then as the worst of hosts would.
#[track_caller]
fn is_the_same_for_any_host<T: Debug + Send>(work: impl Fn() -> T + Sync) -> T {
    let expected = work();
    let found = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(SMALL_STACK);
        thread.spawn_scoped(scope, || in_hostile_mode(&work)).unwrap().join().unwrap()
    });
    assert!(format!("{found:?}") == format!("{expected:?}"));
    expected
}

/// All that a host can read of a world.
fn view(world: &World) -> Box<dyn Debug + Send> {
    let (mut units, mut unit_poses, mut missiles, mut poses) = Default::default();
    let (mut platforms, mut animations, mut near, mut hits) = Default::default();
    world.read_units(&mut units);
    world.read_unit_poses(0.3, &mut unit_poses);
    world.read_missiles(&mut missiles);
    world.read_missile_poses(0.3, &mut poses);
    world.read_platform_poses(0.3, &mut platforms);
    world.read_animations(&mut animations);
    world.units_touching(vec2(0.1, 0.2), 9.3, &mut near).unwrap();
    let ray = Trace::ray(vec3(-9.1, 0.3, 7.7), vec3(9.3, 0.1, -1.3));
    world.trace_all(&[ray; 3], &mut hits).unwrap();
    let singles = (
        Vec::from_iter(units.iter().map(|unit| (world.unit(unit.id), world.animation(unit.id)))),
        Vec::from_iter(missiles.iter().map(|missile| world.missile(missile.id))),
        Vec::from_iter(platforms.iter().map(|(id, pose)| (world.platform(*id), pose.rotation()))),
        Vec::from_iter(animations.iter().flat_map(|(_, animation)| animation.weights(0))),
        Vec::from_iter(world.vines().map(|(id, _)| world.vine_path(id).map(|path| path.length()))),
        (world.trace(ray), world.nearest_unit(vec2(0.1, 0.2), 99.9, |_| true)),
    );
    let ground = world.terrain().map(|terrain| {
        (terrain.height_at(vec2(0.3, 0.7)), terrain.surface_at(vec2(0.3, 0.7)), terrain.extent())
    });
    let lists = (units, unit_poses, missiles, poses, platforms, animations, near, hits);
    Box::new((lists, singles, ground, world.stats().lane_fill(), world.state_hash()))
}

#[test]
fn whole_runs_are_the_same_for_any_host() {
    let count = built_in(0.01).count();
    for (index, simd) in
        (0..count + 2).zip([Simd::Auto, Simd::Portable, Simd::Scalar].iter().cycle())
    {
        _ = is_the_same_for_any_host(|| {
            let others = [pageant, skirmish].into_iter().map(|scene| scene());
            let scenario = built_in(0.01).map(|(_, scene)| scene).chain(others).nth(index).unwrap();
            let mut run = Box::new(scenario.start(&RunSettings::new().simd(*simd)).unwrap());
            let checkpoint = Box::new(run.checkpoint());
            run.world_mut().start_recording(8);
            (0..64).for_each(|_| _ = run.step().unwrap());
            let (seen, save) = (view(run.world()), run.save().unwrap());
            let replay = Replay::from_bytes(&run.replay().unwrap().to_bytes()).unwrap();
            replay.play(World::builder()).unwrap().seek(64).unwrap();
            run.restore(&checkpoint);
            let advance = run.world_mut().advance(0.1).unwrap();
            let loaded = Box::new(Simulation::load(&save, World::builder()).unwrap());
            (seen, view(loaded.world()), diff(&save, &run.save().unwrap()), advance, save)
        });
    }
}

#[test]
fn files_and_definitions_are_the_same_for_any_host() {
    let folder = tempfile::tempdir().unwrap();
    let heightmap = folder.path().join("hill.r16");
    let samples = (0..25_u16).flat_map(|sample| (sample * 997).to_le_bytes());
    std::fs::write(&heightmap, Vec::from_iter(samples)).unwrap();
    _ = is_the_same_for_any_host(|| {
        let catalogs = ["armoury.xml", "armoury.toml"]
            .map(|name| format!("{}/fixtures/catalogs/{name}", env!("CARGO_MANIFEST_DIR")));
        let catalogs = catalogs.map(|path| load_movers([path]).unwrap());
        let mut hills = Hills::new(9.7).generate().unwrap().placed(vec2(0.1, 0.3), 0.7).unwrap();
        hills.paint(&Region::Disc(vec2(2.1, 2.3), 1.7), Surface::Blocked).unwrap();
        let terrains =
            (Heightmap::new(1.0, 7.3).load(&heightmap).unwrap(), hills, Terrain::flat(0.3));
        let path = Path::through([Vec3::ZERO, Vec3::ONE, Vec3::X]).spline(true).build().unwrap();
        let path = (path.point_at(0.3), Platform::on(path).preview());
        let script = Script::compile("nap", "sleep 0.1").map(drop);
        let refused = Mover::builder("Odd").phase(Phase::guidance().speed(f32::NAN)).build();
        let angles = (angle_of(vec2(0.3, 0.7)), direction_at(33.3));
        (builtin_movers(), catalogs, terrains, path, script, refused, angles)
    });
}

#[test]
fn denormal_steps_are_kept_on_every_thread() {
    let (x, _) = is_the_same_for_any_host(|| {
        let creeper = Mover::builder("Creeper").phase(Phase::guidance().speed(1.0e-37));
        let mut world =
            World::builder().movers([creeper.build().unwrap()]).threads(2).build().unwrap();
        let unit = world.spawn(Unit::at(Vec3::X).velocity(vec3(0.0, 2.0e-38, 0.0))).unwrap();
        let launch = Launch::new(world.mover("Creeper").unwrap(), Vec3::ZERO, unit);
        let mut ids = Vec::new();
        world.launch_all(&vec![launch; 20_000], &mut ids).unwrap();
        (0..20).for_each(|_| _ = world.step());
        (world.missile(ids[19_999]).unwrap().position.x.to_bits(), world.state_hash())
    });
    assert_ne!(x, 0);
}
