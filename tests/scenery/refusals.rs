//! What changes the hash, and what is refused and leaves it alone.

use crate::support::*;

#[test]
fn each_change_shows_in_the_hash_and_stale_ids_are_refused() {
    let mut world = world();
    let mut hashes = vec![world.state_hash()];
    let mut change = |command| {
        let applied = world.apply(&command).unwrap();
        assert!(!hashes.contains(&world.state_hash()), "{command:?}");
        hashes.push(world.state_hash());
        applied
    };
    let additions = [
        Command::AddSolid(Solid::sphere(Vec3::ZERO, 1.0)),
        Command::AddPlatform(ferry(Vec3::ZERO)),
        Command::AddVine(Vine::new(Vec3::Z, Vec3::X)),
        Command::AddTrigger(manual("bell")),
        Command::Spawn(Unit::at(Vec3::ZERO)),
    ];
    let [
        Applied::Solid(solid),
        Applied::Platform(platform),
        Applied::Vine(vine),
        Applied::Trigger(trigger),
        Applied::Unit(unit),
    ] = additions.clone().map(&mut change)
    else {
        panic!("the wrong kinds of id")
    };
    let mut stale = vec![
        Command::SetActive(platform, true),
        Command::SetFrozen(platform, true),
        Command::SetObservers(vec![platform.into()]),
        Command::Fire(trigger, None),
        Command::AddTrigger(Trigger::new("eye", Sensor::Sight(platform.into(), 1.0))),
        Command::AddTrigger(manual("picky").only_unit(unit)),
        Command::RemoveSolid(solid),
        Command::RemovePlatform(platform),
        Command::RemoveVine(vine),
        Command::RemoveTrigger(trigger),
        Command::RemoveUnit(unit),
    ];
    stale.iter().cloned().for_each(|command| _ = change(command));

    // Newcomers take the old slots.
    world.step();
    additions.iter().for_each(|command| _ = world.apply(command).unwrap());
    stale.push(Command::Launch(rocket(&world, Vec3::ZERO, platform)));
    stale.push(Command::Fire(world.trigger("bell").unwrap(), Some(unit)));
    let hash = world.state_hash();
    for command in stale {
        let error = world.apply(&command).unwrap_err().to_string();
        assert!(error.ends_with("does not exist"), "{command:?}: {error}");
        assert_eq!(world.state_hash(), hash);
    }
    assert!(world.solid(solid).is_none() && world.platform(platform).is_none());
    assert!(world.vine_points(vine).is_none() && world.is_occupied(trigger).is_err());
}

#[test]
fn bad_input_is_refused_whole() {
    let mut world = world();
    let bell = world.add_trigger(manual("bell")).unwrap();
    let hash = world.state_hash();
    let nest = |inner, _| manual("nest").then(Command::AddTrigger(inner));
    for trigger in [
        manual("bell"),
        manual(""),
        manual(&"x".repeat(257)),
        manual("x").cool_down(f32::NAN),
        manual("x").then(Action::Signal("".into())),
        (0..257).fold(manual("x"), |trigger, _| trigger.then(Action::Fire("x".into()))),
        (0..8).fold(manual("x"), nest),
        Trigger::new("x", Sensor::Every(-1.0)),
        Trigger::new("x", Sensor::Enter(Region::Polygon(vec![]))),
        Trigger::new("x", Sensor::Use(Vec3::NAN.into(), 1.0)),
        Trigger::new("x", Sensor::Sight(Vec3::ZERO.into(), f32::INFINITY)),
    ] {
        assert!(matches!(world.add_trigger(trigger), Err(Error::InvalidValue { .. })));
    }
    let (mut solids, mut platforms, mut hits) = (Vec::new(), Vec::new(), vec![None]);
    let balls = [1.0, -1.0].map(|radius| Solid::sphere(Vec3::ZERO, radius));
    assert!(world.add_solids(&balls, &mut solids).is_err());
    let ferries = [1.0, f32::NAN].map(|speed| ferry(Vec3::ZERO).speed(speed));
    assert!(world.add_platforms(&ferries, &mut platforms).is_err());
    let rays = [Vec3::X, Vec3::NAN].map(|to| Trace::ray(Vec3::ZERO, to));
    assert!(world.trace_all(&rays, &mut hits).is_err() && world.trace(rays[1]).is_err());
    assert_eq!((solids.len(), platforms.len(), hits.len()), (0, 0, 1));
    assert!(world.add_vine(Vine::new(Vec3::ZERO, Vec3::ZERO)).is_err());
    assert!([-1.0, f32::NAN, f32::INFINITY].iter().all(|&time| world.advance(time).is_err()));
    assert!(matches!(world.is_occupied(bell), Err(Error::Lacks { .. })));
    assert!(world.trigger("bel").unwrap_err().to_string().contains("did you mean `bell`"));
    assert_eq!(world.state_hash(), hash);

    assert_eq!((0..70_000).take_while(|_| world.fire(bell, None).is_ok()).count(), 65_536);
}

#[test]
fn the_largest_and_the_smallest_give_finite_hits() {
    let (mut world, edge) = (world(), Vec3::splat(65_536.0));
    for (at, size) in [(Vec3::ZERO, edge), (-edge, Vec3::splat(0.001))] {
        world.add_platform(ferry(at).size(size).speed(1.0e6).active(true)).unwrap();
        world.spawn(Unit::at(at).radius(0.0)).unwrap();
    }
    world.step();
    for radius in [0.0, 65_536.0] {
        let trace = Trace::ray(edge, -edge).radius(radius).units(true);
        let hit = world.trace(trace).unwrap().unwrap();
        assert!(hit.point.is_finite() && hit.normal.is_finite() && hit.distance.is_finite());
    }
}
