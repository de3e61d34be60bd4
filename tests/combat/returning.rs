//! Missiles that come back and dock.

use crate::support::*;

fn tentacle(world: &World) -> Munition {
    Munition::new().return_mover(world.mover("Slow").unwrap())
}

/// A launcher at the origin, a target 8 cells east, and the launch between them.
fn lair(world: &mut World) -> (UnitId, UnitId, Launch) {
    let home = world.add(Unit::at(Vec3::ZERO).radius(0.5).tag(1));
    let prey = world.add(foe(east(8.0)).tag(2));
    (home, prey, world.shot("Dart", Vec3::ZERO, prey).launcher(home).damage(3.0))
}

#[test]
fn it_strikes_once_and_docks_under_the_same_id() {
    let mut world = world();
    let (home, prey, launch) = lair(&mut world);
    let munition =
        tentacle(&world).hits_units(Teams::All).splash(Splash::new([(1.0, 1.0)]).teams(Teams::All));
    let missile = world.shoot_with(launch, munition);
    let out = world.log(15);
    let turn = out.of_kind(EventKind::TurnedBack(Outcome::Arrived))[0];
    assert_at(turn.position, east(7.4), 1.0e-3);
    assert_eq!((turn.target, turn.target_tag, out.amounts()), (prey.into(), 2, vec![(prey, 3.0)]));
    let status = world.missile(missile).unwrap();
    assert!(status.returning && status.target == home.into() && status.position == turn.position);

    world.add(foe(east(4.0)));
    let back = world.finish();
    let docking = back.ending(missile, Outcome::Docked);
    assert_at(docking.position, east(0.6), 1.0e-3);
    assert_near(docking.seconds, 6.8 / 4.0, 1.0e-3);
    assert_eq!((docking.mover, docking.target_tag), (world.mover("Slow").unwrap(), 1));
    assert_eq!((back.events.len(), back.damage), (1, vec![]));
    let stats = world.stats();
    assert_eq!((stats.launched, stats.arrived, stats.docked), (1, 0, 1));
}

#[test]
fn it_turns_back_from_a_hit_or_a_landing_and_finds_a_launcher_that_has_moved() {
    for (mover, outcome) in [("Dart", Outcome::Hit), ("Lob", Outcome::Landed)] {
        let mut world = world();
        let home = world.add(Unit::at(Vec3::ZERO).velocity(Vec3::Y * 2.0));
        let prey = world.add(foe(east(8.0)).velocity(east(2.0)));
        world.add_solid(Solid::sphere(east(4.0), 0.5)).unwrap();
        let launch = world.shot(mover, Vec3::ZERO, prey).launcher(home);
        let missile = world.shoot_with(launch, tentacle(&world).hits_solids(true));
        let log = world.finish();
        assert_eq!(log.of_kind(EventKind::TurnedBack(outcome)).len(), 1);
        let docking = log.ending(missile, Outcome::Docked);
        let seconds = (world.tick() as f32 - 1.0 + docking.fraction) / 32.0;
        assert_near(docking.position.distance(Vec3::Y * 2.0 * seconds), REACH, 1.0e-3);
    }
}

#[test]
fn with_no_launcher_it_ends_at_its_target_or_expires_on_the_way_back() {
    for (ticks, outcome) in [
        (0, Outcome::Arrived),
        (14, Outcome::Arrived),
        (15, Outcome::Expired),
        (30, Outcome::Expired),
    ] {
        let mut world = world();
        let (home, _, launch) = lair(&mut world);
        let missile = world.shoot_with(launch, tentacle(&world));
        world.run(ticks);
        world.remove_unit(home).unwrap();
        world.finish().ending(missile, outcome);
        assert_eq!(world.tick(), u64::from(ticks.max(14) + 1));
    }
}

#[test]
fn it_expires_if_its_own_splash_kills_its_launcher() {
    let mut world = world();
    let (home, _, launch) = lair(&mut world);
    world.set_health(home, Some(1.0)).unwrap();
    let munition = tentacle(&world).splash(Splash::new([(20.0, 1.0)]).teams(Teams::All));
    let missile = world.shoot_with(launch, munition);
    assert_at(world.finish().ending(missile, Outcome::Expired).position, east(7.4), 1.0e-3);
}

#[test]
fn one_that_turns_back_in_the_tick_that_it_loses_its_target_takes_no_other() {
    let mut world = world();
    let (_, prey, launch) = lair(&mut world);
    world.add(foe(vec3(8.0, 3.0, 0.0)));
    let munition = tentacle(&world).when_lost(WhenLost::Retarget(9.0));
    let missile = world.shoot_with(launch.impact_range(0.25), munition.hits_solids(true));
    world.add_solid(Solid::sphere(east(3.25), 1.0)).unwrap();
    world.run(4);
    world.remove_unit(prey).unwrap();
    world.finish().ending(missile, Outcome::Docked);
}

#[test]
fn one_that_is_retargeted_on_the_way_back_arrives_harmlessly() {
    let mut world = world();
    let (_, prey, launch) = lair(&mut world);
    let missile = world.shoot_with(launch, tentacle(&world));
    world.run(SECOND);
    world.retarget(missile, prey).unwrap();
    let log = world.finish();
    assert_eq!((log.ending(missile, Outcome::Arrived).target_tag, log.damage), (2, vec![]));
}

#[test]
fn it_brings_its_cargo_back() {
    let mut world = world();
    let (_, _, launch) = lair(&mut world);
    let rider = world.add(Unit::at(Vec3::ZERO));
    world.shoot_with(launch.cargo(rider), tentacle(&world));
    world.run(15);
    assert_at(world.status(rider).position, east(7.4), 1.0e-3);
    world.finish();
    assert_at(world.status(rider).position, east(0.6), 1.0e-3);
    assert!(!world.status(rider).carried);
}

#[test]
fn it_is_drawn_once_and_without_a_jump_from_attach_point_to_attach_point() {
    let attached = Attachments::new().launch_offset(Vec3::Z * 2.0).impact_offset(Vec3::Y);
    for (attachments, end) in [(None, east(0.6)), (Some(attached), Vec3::Z * 2.0)] {
        let mut world = world();
        let (_, _, launch) = lair(&mut world);
        world.shoot_with(attachments.map_or(launch, |it| launch.attachments(it)), tentacle(&world));
        let (mut poses, mut drawn) = (Vec::new(), Vec::<Vec3>::new());
        while world.missile_count() > 0 {
            let docking =
                world.step().iter().find(|event| event.kind == EventKind::Ended(Outcome::Docked));
            let last = docking.map_or(1.0, |event| event.fraction);
            for step in 0..=8 {
                world.read_missile_poses(last * step as f32 / 8.0, &mut poses);
                assert_eq!(poses.len(), 1);
                drawn.push(poses[0].position);
            }
        }
        let longest = drawn.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f32::max);
        assert!(longest < 0.1, "{longest}");
        // By default it keeps its course through its last tick.
        assert_at(*drawn.last().unwrap(), end, 0.05);
    }
}
