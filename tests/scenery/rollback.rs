//! The same hashes and events after a rollback, on every back end and at any thread count.

use crate::support::*;

/// Enough triggers for their sensors to run on several threads.
fn scene(builder: WorldBuilder) -> World {
    let (mut world, mut draws) = (builder.build().unwrap(), Draws::new(4));
    for index in 0..200 {
        let (at, size) = (draws.point(50.0), draws.size());
        world.add_solid(Solid::cuboid(at, size)).unwrap();
        let vine = Vine::new(at + 5.0 * Vec3::Z, -Vec3::Z).seed(index).max_points(8);
        let walker = world.spawn(pawn(draws.point(50.0)).controller(ControllerId::AI)).unwrap();
        world.order(walker, &Order::patrol([at.truncate(), Vec2::ZERO])).unwrap();
        let platform = world.add_platform(draws.platform(50.0)).unwrap();
        let shot = rocket(&world, at, platform);
        let name = |kind| format!("{kind} {index}");
        let triggers = [
            Trigger::new(name("eye"), Sensor::Sight(platform.into(), 5.0))
                .cool_down(0.5)
                .then(Action::LaunchAtCause(shot)),
            Trigger::new(name("plate"), Sensor::Enter(Region::Disc(at.truncate(), 3.0)))
                .then(Action::Toggle(platform))
                .then(Action::Fire(name("clock").into())),
            Trigger::new(name("clock"), Sensor::Every(size.x)).then(Command::Launch(shot)),
            Trigger::new(name("end"), Sensor::After(2.0 * size.x))
                .then(Command::RemovePlatform(platform))
                .then(Command::AddPlatform(draws.platform(50.0)))
                .then(Command::AddVine(vine)),
        ];
        for trigger in triggers {
            // As a peer would get it.
            let sent = postcard::to_allocvec(&Command::AddTrigger(trigger)).unwrap();
            world.apply(&postcard::from_bytes(&sent).unwrap()).unwrap();
        }
    }
    world
}

type Tick = (StateHash, Vec<Event>, Vec<StageEvent>, Option<Hit>);

fn run(world: &mut World, ticks: usize) -> Vec<Tick> {
    let ray = Trace::ray(vec3(-50.0, -50.0, 2.0), vec3(50.0, 50.0, 2.0)).radius(1.0).solids(false);
    let tick = |_| {
        let (hit, events) = (world.trace(ray).unwrap(), world.step().to_vec());
        // This leaves a grid that a restore must not keep.
        world.trace(ray).unwrap();
        (world.state_hash(), events, world.stage_events().to_vec(), hit)
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn every_back_end_and_thread_count_repeats_a_run_and_its_rollback() {
    let expected = run(&mut scene(builder()), 96);
    let endings = expected.iter().flat_map(|tick| &tick.1);
    assert!(endings.filter(|event| event.target.platform().is_some()).count() > 20);
    for (simd, threads) in [
        (Simd::Scalar, 2),
        (Simd::Portable, 3),
        (Simd::Avx2, 1),
        (Simd::Avx512, 2),
        (Simd::Auto, 4),
    ] {
        if !simd.is_available() {
            continue;
        }
        let mut world = scene(builder().simd(simd).threads(threads));
        let mut checkpoint = world.checkpoint();
        assert!(run(&mut world, 40) == expected[..40], "{simd}");
        world.checkpoint_into(&mut checkpoint);
        for _ in 0..2 {
            assert!(run(&mut world, 56) == expected[40..], "{simd}");
            world.restore(&checkpoint);
            assert_eq!(world.stage_events(), []);
        }
    }
}

#[test]
fn the_event_mask_never_changes_the_state() {
    let hashes = |mask| {
        let ticks = run(&mut scene(builder().event_mask(mask)), 64);
        ticks.into_iter().map(|tick| tick.0).collect::<Vec<_>>()
    };
    assert_eq!(hashes(EventMask::NONE), hashes(EventMask::ALL));
}
