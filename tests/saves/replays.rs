//! Recording, playing and seeking.

use enfilade::{Command, Error, Launch, Order, Replay, Simulation, Solid, Unit, Vec3, World};

use crate::file::File;
use crate::tour::{self, reports, view};

fn recording() -> Simulation {
    let mut run = tour::start();
    run.world_mut().start_recording(1);
    run
}

fn reopened(replay: enfilade::Result<Replay>) -> Replay {
    Replay::from_bytes(&replay.unwrap().to_bytes()).unwrap()
}

/// Playing to the end verifies every hash.
fn assert_plays_to(replay: &Replay, world: &World) {
    let mut playback = replay.play(tour::builder()).unwrap();
    playback.seek(replay.last_tick()).unwrap();
    assert_eq!(enfilade::diff(&playback.save().unwrap(), &world.save().unwrap()), Ok(vec![]));
}

#[test]
fn a_replay_gives_every_tick_s_events_and_state() {
    let (mut run, mut plain) = (recording(), tour::start());
    let seen: Vec<_> = (0..tour::TICKS)
        .map(|_| {
            tour::step(&mut run);
            tour::step(&mut plain);
            (reports(run.world()), view(run.world()))
        })
        .collect();
    assert_eq!(run.world().state_hash(), plain.world().state_hash());

    let replay = reopened(run.replay());
    assert_eq!(
        (replay.first_tick(), replay.last_tick(), replay.is_verifiable()),
        (0, tour::TICKS, true)
    );
    let mut playback = replay.play(tour::builder().threads(2)).unwrap();
    for expected in seen {
        playback.step().unwrap();
        assert_eq!((reports(playback.world()), view(playback.world())), expected);
    }
    assert!(matches!(playback.step(), Err(Error::InvalidValue { .. })));
}

#[test]
fn a_replay_can_begin_and_end_between_commands_and_their_tick() {
    let mut run = tour::at(9);
    run.world_mut().start_recording(0);
    assert_plays_to(&reopened(run.replay()), run.world());
    run.step().unwrap();
    (10..20).for_each(|_| tour::step(&mut run));
    tour::command(run.world_mut());
    assert_plays_to(&reopened(run.replay()), run.world());
}

#[test]
fn what_is_refused_is_not_recorded() {
    let [mut tried, plain] = [(); 2].map(|()| {
        let mut run = recording();
        tour::step(&mut run);
        run
    });
    let world = tried.world_mut();
    let (fine, wrong) = (Unit::at(Vec3::ZERO), Unit::at(Vec3::NAN));
    let launch = |from| Launch::new(world.mover("Bolt").unwrap(), from, Vec3::X);
    let (launches, pacers) = ([launch(Vec3::ZERO), launch(Vec3::NAN)], tour::tagged(world, 102));
    world.launch_all(&launches, &mut Vec::new()).unwrap_err();
    world.spawn_all(&[fine, wrong], &mut Vec::new()).unwrap_err();
    world.order_all(&pacers, &Order::named("mark")).unwrap_err();
    world.move_units(&[(pacers[0], Vec3::X), (pacers[1], Vec3::NAN)]).unwrap_err();
    assert!(tried.replay().unwrap().to_bytes() == plain.replay().unwrap().to_bytes());
}

#[test]
fn rolling_back_leaves_the_replay_of_what_stood() {
    let (mut run, mut straight) = (recording(), recording());
    for tick in 0..tour::TICKS {
        let checkpoint = run.checkpoint();
        run.world_mut().spawn(Unit::at(Vec3::Z * tick as f32)).unwrap();
        (0..tick % 3).for_each(|_| _ = run.step().unwrap());
        run.restore(&checkpoint);
        tour::step(&mut run);
        tour::step(&mut straight);
    }
    assert!(run.replay().unwrap().to_bytes() == straight.replay().unwrap().to_bytes());
}

#[test]
fn a_checkpoint_brings_its_own_history_or_becomes_the_start() {
    let mut world = World::builder().build().unwrap();
    let add_and_step = |world: &mut World, x| {
        world.add_solid(Solid::sphere(Vec3::X * x, 1.0)).unwrap();
        world.step();
        world.checkpoint()
    };
    let unrecorded = add_and_step(&mut world, 1.0);
    assert!(matches!(world.replay(), Err(Error::Lacks { .. })));
    world.start_recording(1);
    let [fork, abandoned] = [2.0, 3.0].map(|x| add_and_step(&mut world, x));
    world.restore(&fork);
    add_and_step(&mut world, 4.0);
    for (checkpoint, ticks) in [(abandoned, (1, 4)), (unrecorded, (1, 2)), (fork, (1, 3))] {
        world.restore(&checkpoint);
        add_and_step(&mut world, 5.0);
        let replay = reopened(world.replay());
        assert_eq!((replay.first_tick(), replay.last_tick()), ticks);
        let mut playback = replay.play(World::builder()).unwrap();
        playback.seek(ticks.1).unwrap();
        assert_eq!(playback.world().state_hash(), world.state_hash());
    }
    world.stop_recording();
    assert!(world.replay().is_err());
}

#[test]
fn seeking_either_way_gives_the_state_of_that_tick() {
    // Long enough for the checkpoints to be thinned twice, and run through `advance`.
    let mut world = World::builder().build().unwrap();
    let ball = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
    world.start_recording(100);
    let mut hashes = vec![world.state_hash()];
    for tick in 0..3000 {
        if tick % 7 == 0 {
            world.set_velocity(ball, Vec3::X * (tick % 5) as f32).unwrap();
        }
        world.advance(1.0 / 32.0).unwrap();
        hashes.push(world.state_hash());
    }
    let mut playback = world.replay().unwrap().play(World::builder()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for tick in [70, 3000, 0, 1024, 1023].into_iter().chain((0..40).map(|_| random.u64(..=3000))) {
        playback.seek(tick).unwrap();
        assert_eq!((playback.tick(), playback.world().state_hash()), (tick, hashes[tick as usize]));
    }
    assert!(playback.seek(3001).is_err());
}

#[test]
fn a_wrong_hash_is_named_by_its_tick_unless_the_rules_were_other() {
    let mut world = World::builder().build().unwrap();
    world.start_recording(4);
    (0..10).for_each(|_| _ = world.step());
    let file = File::read(&world.replay().unwrap().to_bytes());
    let play = |file: &File| Replay::from_bytes(&file.write())?.play(World::builder())?.seek(10);
    for (path, expected) in [("entries.1.noted.Hash", 8), ("last_hash", 10)] {
        let wrong = file.clone().with(path, 1);
        assert!(matches!(play(&wrong), Err(Error::Diverged { tick, .. }) if tick == expected));
        assert_eq!(play(&File { rules: 0, ..wrong }), Ok(()));
    }
}

#[test]
fn a_command_that_is_refused_is_a_divergence() {
    let mut world = World::builder().build().unwrap();
    let empty = world.save().unwrap();
    let unit = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
    world.start_recording(0);
    world.step();
    world.remove_unit(unit).unwrap();
    world.step();
    let file = File::read(&world.replay().unwrap().to_bytes()).with("start", empty).write();
    let error =
        Replay::from_bytes(&file).unwrap().play(World::builder()).unwrap().seek(2).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the replay diverges at tick 1: a command was refused: unit 0v1 does not exist"
    );
}

#[test]
fn a_long_recording_is_dropped_without_recursion() {
    // Boxed, since unoptimised code would copy it about on the small stack.
    let mut world = Box::new(World::builder().build().unwrap());
    world.start_recording(1);
    (0..50_000).for_each(|_| _ = world.step());
    assert_eq!(world.replay().unwrap().last_tick(), 50_000);
    let dropping = std::thread::Builder::new().stack_size(1 << 17).spawn(move || drop(world));
    dropping.unwrap().join().unwrap();
}

#[test]
fn under_other_rules_a_stale_command_is_reported_and_play_goes_on() {
    let mut world = World::builder().build().unwrap();
    let [doomed, other] = [Vec3::ZERO, Vec3::X].map(|at| world.spawn(Unit::at(at)).unwrap());
    world.start_recording(1);
    for _ in 0..150 {
        [doomed, other].into_iter().for_each(|unit| world.set_team(unit, Some(1)).unwrap());
        world.step();
    }
    // As if the new rules had killed it sooner.
    let mut start = World::builder().build().unwrap();
    start.spawn_all(&[Unit::at(Vec3::ZERO), Unit::at(Vec3::X)], &mut Vec::new()).unwrap();
    start.remove_unit(doomed).unwrap();
    let file = File::read(&world.replay().unwrap().to_bytes()).with("start", start.save().unwrap());
    let play = |file: &File| Replay::from_bytes(&file.write())?.play(World::builder());

    let mut playback = play(&File { rules: 1, ..file.clone() }).unwrap();
    playback.seek(150).unwrap();
    assert_eq!((playback.stale_count(), playback.stale_commands().len()), (150, 100));
    let stale = &playback.stale_commands()[3];
    let expected = (3, &Command::SetTeam(doomed, Some(1)), &Error::NoSuchUnit(doomed));
    assert_eq!((stale.tick, &stale.command, &stale.error), expected);
    assert_eq!(playback.world().unit(other).unwrap().team, Some(1));
    playback.seek(70).unwrap();
    assert_eq!((playback.stale_count(), playback.stale_commands().len()), (70, 70));
    assert!(play(&file).and_then(|mut playback| playback.seek(150)).is_err());
}
