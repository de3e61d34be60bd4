//! The world's contract with its host: ids, commands, events, hashes and checkpoints.

use enfilade::{
    Applied, Command, Error, Event, EventKind, EventMask, Launch, MoverId, Outcome, Simd, Unit,
    UnitId, Vec3, World, WorldBuilder, builtin_movers, vec3,
};

fn builder() -> WorldBuilder {
    World::builder().seed(3).movers(builtin_movers())
}

fn movers(world: &World) -> Vec<MoverId> {
    world.movers().iter().map(|(id, _)| id).collect()
}

/// Spawns a drifting unit and fires every built-in mover at it, `rounds` times.
fn volley(world: &mut World, rounds: usize) -> UnitId {
    let unit = Unit::at(vec3(10.0, 0.0, 1.0)).velocity(vec3(0.0, 1.0, 0.0)).radius(0.5);
    let unit = world.spawn(unit).unwrap();
    for (index, mover) in movers(world).repeat(rounds).into_iter().enumerate() {
        world.launch(Launch::new(mover, vec3((index % 7) as f32, 0.0, 1.0), unit)).unwrap();
    }
    unit
}

fn run_out(world: &mut World) -> Vec<Event> {
    let mut events = Vec::new();
    while world.missile_count() > 0 {
        events.extend(world.step());
    }
    events
}

#[test]
fn a_stale_id_never_reaches_the_next_occupant_of_its_slot() {
    let mut world = builder().build().unwrap();
    let bolt = world.mover("Bolt").unwrap();
    let old_unit = world.spawn(Unit::at(Vec3::X)).unwrap();
    let old_missile = world.launch(Launch::new(bolt, Vec3::ZERO, old_unit)).unwrap();
    world.remove_unit(old_unit).unwrap();
    world.step();
    world.step();

    let unit = world.spawn(Unit::at(Vec3::Y).tag(5)).unwrap();
    let missile = world.launch(Launch::new(bolt, Vec3::ZERO, unit)).unwrap();
    assert_eq!(unit.to_bits() >> 32, old_unit.to_bits() >> 32, "the slot is used again");
    assert_eq!(missile.to_bits() >> 32, old_missile.to_bits() >> 32);
    assert_eq!((world.unit(old_unit), world.missile(old_missile)), (None, None));
    assert_eq!(world.unit(unit).unwrap().tag, 5);
    assert_eq!(world.missile(missile).unwrap().position, Vec3::ZERO);
    let gone = Err(Error::NoSuchUnit(old_unit));
    assert_eq!(world.move_unit(old_unit, Vec3::ZERO), gone);
    assert_eq!(world.set_velocity(old_unit, Vec3::ZERO), gone);
    assert_eq!(world.remove_unit(old_unit), gone);
    assert_eq!(world.launch(Launch::new(bolt, Vec3::ZERO, old_unit)).map(drop), gone);
}

#[test]
fn a_refused_call_leaves_the_world_as_it_was() {
    let mut world = builder().build().unwrap();
    let unit = volley(&mut world, 1);
    let stranger = UnitId::from_bits(u64::MAX).unwrap();
    let good = Launch::new(world.mover("Bolt").unwrap(), Vec3::ZERO, unit);
    let (nan, far) = (Vec3::NAN, vec3(0.0, 70_000.0, 0.0));
    let (before, mut units, mut missiles) = (world.state_hash(), Vec::new(), Vec::new());

    let refusals = [
        world.spawn_all(&[Unit::at(Vec3::X), Unit::at(nan)], &mut units),
        world.spawn(Unit::at(far)).map(drop),
        world.spawn(Unit::at(Vec3::X).radius(-1.0)).map(drop),
        world.spawn(Unit::at(Vec3::X).velocity(Vec3::INFINITY)).map(drop),
        world.spawn(Unit::at(Vec3::X).hover(f32::NAN)).map(drop),
        world.move_units(&[(unit, Vec3::X), (unit, far)]),
        world.move_units(&[(unit, Vec3::X), (stranger, Vec3::X)]),
        world.set_velocities(&[(unit, Vec3::X), (unit, nan)]),
        world.remove_units(&[unit, stranger]),
        world.launch_all(&[good, good.forward(Vec3::ZERO)], &mut missiles),
        world.launch_all(&[good, good.impact_range(-0.1)], &mut missiles),
        world.launch(Launch::new(world.mover("Bolt").unwrap(), nan, unit)).map(drop),
        world.launch(Launch::new(world.mover("Bolt").unwrap(), Vec3::ZERO, far)).map(drop),
        World::builder()
            .build()
            .unwrap()
            .launch(Launch::new(movers(&world)[0], Vec3::X, Vec3::Y))
            .map(drop),
    ];
    for (index, refusal) in refusals.iter().enumerate() {
        assert!(refusal.is_err(), "call {index} was accepted");
    }
    assert_eq!((world.state_hash(), units.len(), missiles.len()), (before, 0, 0));
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let cases = [
        (builder().tick_rate(0.0), "tick rate"),
        (builder().longest_flight(f32::NAN), "longest flight"),
        (builder().threads(0), "threads"),
        (builder().bounds(Vec3::ONE, Vec3::ZERO), "bounds"),
    ];
    for (builder, name) in cases {
        let message = builder.build().unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    let misspelt = builder().build().unwrap().mover("rokcet").unwrap_err();
    assert_eq!(misspelt.to_string(), "there is no mover `rokcet`; did you mean `Rocket`?");
}

#[test]
fn other_missiles_do_not_change_the_path_of_one_with_its_own_key() {
    let path = |mover: MoverId, company: usize, key: u64| {
        let mut world = builder().build().unwrap();
        let unit = volley(&mut world, company);
        let id = world.launch(Launch::new(mover, vec3(0.0, 2.0, 1.0), unit).key(key)).unwrap();
        let step = || {
            world.step();
            world.missile(id).map(|missile| (missile.position, missile.forward, missile.up))
        };
        std::iter::from_fn(step).collect::<Vec<_>>()
    };
    let world = builder().build().unwrap();
    for mover in movers(&world) {
        assert_eq!(path(mover, 0, 99), path(mover, 5, 99), "{mover:?}");
    }
    let swarm = world.mover("Swarm").unwrap();
    assert_ne!(path(swarm, 0, 99), path(swarm, 0, 98));
}

#[test]
fn events_come_by_kind_and_then_by_id_and_the_mask_changes_no_state() {
    let mut all = builder().event_mask(EventMask::ALL).threads(3).build().unwrap();
    let mut none = builder().event_mask(EventMask::NONE).build().unwrap();
    volley(&mut all, 700);
    volley(&mut none, 700);
    let mut counts = [0; 3];
    while all.missile_count() > 0 {
        let rank = |event: &Event| match event.kind {
            EventKind::Launched => 0,
            EventKind::PhaseBegan => 1,
            _ => 2,
        };
        let events = all.step();
        assert!(
            events
                .iter()
                .map(|event| (rank(event), event.missile, event.phase))
                .is_sorted_by(|a, b| a < b)
        );
        events.iter().for_each(|event| counts[rank(event)] += 1);
        assert_eq!(none.step(), []);
        assert_eq!(all.state_hash(), none.state_hash());
    }
    assert!(counts[0] == 9100 && counts[1] > 9100 / 2 && counts[2] == 9100, "{counts:?}");
    let stats = none.stats();
    assert_eq!((stats.launched, stats.arrived + stats.landed + stats.expired), (9100, 9100));
}

#[test]
fn commands_do_what_the_methods_do_after_a_trip_through_bytes() {
    let (mut direct, mut remote) = (builder().build().unwrap(), builder().build().unwrap());
    let mut send = |command: Command| {
        let bytes = postcard::to_allocvec(&command).unwrap();
        remote.apply(&postcard::from_bytes(&bytes).unwrap()).unwrap()
    };
    let (tank, decoy) = (Unit::at(vec3(9.0, 1.0, 0.0)).radius(1.0), Unit::at(Vec3::Y).hover(2.0));
    let (tank_id, decoy_id) = (direct.spawn(tank).unwrap(), direct.spawn(decoy).unwrap());
    assert_eq!(send(Command::Spawn(tank)), Applied::Unit(tank_id));
    assert_eq!(send(Command::Spawn(decoy)), Applied::Unit(decoy_id));
    let launch =
        Launch::new(direct.mover("Swarm").unwrap(), Vec3::Z, tank_id).launcher(decoy_id).tag(8);
    assert_eq!(send(Command::Launch(launch)), Applied::Missile(direct.launch(launch).unwrap()));
    direct.move_unit(tank_id, vec3(8.0, 2.0, 0.0)).unwrap();
    send(Command::MoveUnit(tank_id, vec3(8.0, 2.0, 0.0)));
    direct.set_velocity(tank_id, Vec3::Y).unwrap();
    send(Command::SetVelocity(tank_id, Vec3::Y));
    direct.remove_unit(decoy_id).unwrap();
    send(Command::RemoveUnit(decoy_id));

    let events = run_out(&mut direct);
    assert_eq!((run_out(&mut remote), remote.state_hash()), (events.clone(), direct.state_hash()));
    let Event { kind, launcher, target, tag, .. } = events[0];
    assert_eq!(kind, EventKind::Ended(Outcome::Arrived));
    assert_eq!((launcher, target.unit(), tag), (Some(decoy_id), Some(tank_id), 8));
}

#[test]
fn any_difference_in_the_state_changes_the_hash() {
    type Change = fn(&mut World, UnitId);
    fn bolt(world: &World, unit: UnitId) -> Launch {
        Launch::new(world.mover("Bolt").unwrap(), Vec3::ZERO, unit)
    }
    let changes: [Change; 9] = [
        |_, _| {},
        |world, _| assert_eq!(world.step(), []),
        |world, unit| world.move_unit(unit, Vec3::X).unwrap(),
        |world, unit| world.set_velocity(unit, Vec3::X).unwrap(),
        |world, unit| world.remove_unit(unit).unwrap(),
        |world, _| world.spawn(Unit::at(Vec3::ZERO)).map(drop).unwrap(),
        |world, unit| world.launch(bolt(world, unit)).map(drop).unwrap(),
        |world, unit| world.launch(bolt(world, unit).tag(1)).map(drop).unwrap(),
        |world, unit| world.launch(bolt(world, unit).key(1)).map(drop).unwrap(),
    ];
    let mut hashes = std::collections::HashSet::new();
    for (seed, change) in [3, 4].into_iter().flat_map(|seed| changes.map(|change| (seed, change))) {
        let mut world = builder().seed(seed).build().unwrap();
        let unit = volley(&mut world, 1);
        world.step();
        change(&mut world, unit);
        assert!(hashes.insert(world.state_hash()));
    }
}

#[test]
fn a_restore_repeats_ids_events_and_poses_even_in_another_world() {
    let mut world = builder().build().unwrap();
    let unit = volley(&mut world, 30);
    (0..14).for_each(|_| _ = world.step());
    // A launch and a removal that no tick has seen yet are part of the state too.
    world.launch(Launch::new(world.mover("Viper").unwrap(), Vec3::Z, unit)).unwrap();
    world.remove_unit(unit).unwrap();
    let checkpoint = world.checkpoint();
    let future = |world: &mut World| {
        let mut poses = Vec::new();
        world.read_missile_poses(0.25, &mut poses);
        (poses, volley(world, 2), run_out(world), world.state_hash())
    };

    let first = future(&mut world);
    world.restore(&checkpoint);
    assert_eq!((world.tick(), checkpoint.tick()), (14, 14));
    assert_eq!(future(&mut world), first);
    let mut other = World::builder().simd(Simd::Scalar).build().unwrap();
    other.restore(&checkpoint);
    assert_eq!(future(&mut other), first);
}

#[test]
fn a_world_can_run_on_the_pool_that_the_host_calls_it_in_or_on_the_global_one() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let result = |builder: WorldBuilder| {
        let mut world = builder.build().unwrap();
        volley(&mut world, 1000);
        (world.threads(), run_out(&mut world), world.state_hash())
    };
    let alone = result(builder().threads(1));
    let inside = pool.install(|| result(builder().host_threads()));
    assert!(inside == (3, alone.1.clone(), alone.2));
    assert!(result(builder().host_threads()) == (rayon::current_num_threads(), alone.1, alone.2));
}

#[test]
fn units_drift_bounce_off_the_bounds_and_follow_the_ground() {
    let ramp = enfilade::Terrain::from_heights(2, 2, vec![0.0, 4.0, 0.0, 4.0]).unwrap();
    let ramp = ramp.placed(enfilade::Vec2::ZERO, 8.0).unwrap();
    let mut world =
        builder().terrain(ramp).bounds(Vec3::splat(-9.0), Vec3::splat(9.0)).build().unwrap();
    let walker = world.spawn(Unit::at(Vec3::ZERO).velocity(Vec3::X * 2.0).hover(0.5)).unwrap();
    let ball = world.spawn(Unit::at(Vec3::ZERO).velocity(vec3(0.0, -8.0, 1.0))).unwrap();
    assert_eq!(world.unit(walker).unwrap().position.z, 0.5);
    (0..64).for_each(|_| _ = world.step());

    let mut units = Vec::new();
    world.read_units(&mut units);
    assert_eq!((units[0].id, units[0].position), (walker, vec3(4.0, 0.0, 2.5)));
    // It turns in the first tick that ends outside, at -9.25, and comes back for the other 27.
    assert_eq!((units[1].id, units[1].position), (ball, vec3(0.0, -9.25 + 27.0 / 4.0, 2.0)));
    assert_eq!(units[1].velocity, vec3(0.0, 8.0, 1.0));
}

#[test]
fn launches_one_by_one_in_a_list_and_in_batches_make_the_same_world() {
    let fly = |threads, launch: &dyn Fn(&mut World, &[Launch]) -> Vec<enfilade::MissileId>| {
        let mut world = builder().threads(threads).build().unwrap();
        let movers = movers(&world);
        let shot = |index: usize| {
            let mover = movers[index % movers.len()];
            Launch::new(mover, vec3((index % 19) as f32, 3.0, 1.0), vec3(0.0, 0.0, 1.0))
        };
        let launches: Vec<_> = (0..9_000).map(shot).collect();
        // Later salvos take the ids of missiles that have ended.
        let mut ids = Vec::new();
        for _ in 0..3 {
            ids.extend(launch(&mut world, &launches));
            (0..12).for_each(|_| _ = world.step());
        }
        (ids, world.state_hash())
    };
    let singly = fly(1, &|world, all| all.iter().map(|&it| world.launch(it).unwrap()).collect());
    let listed = fly(3, &|world, all| {
        let mut ids = Vec::new();
        world.launch_all(all, &mut ids).unwrap();
        ids
    });
    let batched = fly(3, &|world, all| {
        let fill = |_: &World, batch, list: &mut Vec<_>| list.extend(&all[batch * 100..][..100]);
        world.launch_batches(all.len() / 100, fill).unwrap().to_vec()
    });
    assert!(listed == singly && batched == singly);
}
