//! What events say, their order, and what a mask leaves out.

use crate::support::*;

#[test]
fn every_event_and_blow_names_the_missile_its_units_and_their_tags() {
    let two_phases = Mover::builder("Out")
        .phase(Phase::guidance().speed(16.0).outro(1.0))
        .phase(Phase::guidance());
    let mut world = builder().movers([two_phases.build().unwrap()]).build().unwrap();
    let home = world.add(Unit::at(Vec3::ZERO).team(0).tag(11));
    let [between, target] =
        [(3.0, 22), (6.0, 33)].map(|(x, tag)| world.add(foe(east(x)).tag(tag).health(1.0)));
    let mover = world.mover("Out").unwrap();
    let launch = Launch::new(mover, Vec3::ZERO, target).launcher(home).tag(44).damage(1.0);
    let missile = world.shoot_with(
        launch,
        Munition::new().hits_units(Teams::Enemies).pierce(1).return_mover(mover),
    );
    let log = world.finish();

    let names: Vec<_> = log.events.iter().map(|event| event.kind.name()).collect();
    assert_eq!(names, ["launched", "phase", "pierced", "turned_back", "phase", "docked"]);
    for (index, event) in log.events.iter().enumerate() {
        assert_eq!(
            (event.missile, event.tag, event.launcher, event.launcher_tag),
            (missile, 44, Some(home), 11)
        );
        let (unit, tag) = if index < 4 { (target, 33) } else { (home, 11) };
        assert_eq!((event.target, event.target_tag), (unit.into(), tag));
    }
    let blows: Vec<_> = log.damage.iter().map(|it| (it.unit, it.unit_tag, it.direct)).collect();
    assert_eq!(blows, [(between, 22, true), (target, 33, true)]);
    for (blow, event) in log.damage.iter().zip(&log.events[2..]) {
        assert_eq!(
            (blow.missile, blow.tag, blow.launcher, blow.launcher_tag),
            (missile, 44, Some(home), 11)
        );
        assert_eq!((blow.position, blow.fraction), (event.position, event.fraction));
    }
}

#[test]
fn tags_and_the_team_outlive_their_units() {
    let mut world = world();
    let [home, target] = [(0.0, 11), (6.0, 33)].map(|(x, tag)| world.add(foe(east(x)).tag(tag)));
    let launch = Launch::new(world.mover("Dart").unwrap(), Vec3::ZERO, target).launcher(home);
    let missiles = [launch; 2].map(|launch| world.shoot(launch));
    world.remove_units(&[home, target]).unwrap();
    world.remove_missile(missiles[1]).unwrap();
    assert_eq!(world.missile(missiles[0]).unwrap().team, Some(1));
    let tags: Vec<_> =
        world.finish().events.iter().map(|it| (it.launcher_tag, it.target_tag)).collect();
    // The endings name no target, since it is gone.
    assert_eq!(tags, [(11, 33), (11, 33), (11, 0), (11, 0)]);
}

/// Two armies whose missiles do all that missiles can, in more than two shards.
fn melee(builder: WorldBuilder) -> World {
    let (mut world, mut random) = (builder.build().unwrap(), Random::new(1));
    let munitions = [
        Munition::new()
            .hits_units(Teams::Enemies)
            .pierce(2)
            .return_mover(world.mover("Dart").unwrap()),
        Munition::new().splash(Splash::new([(2.0, 0.5)])).interceptable(true).leads(true),
        Munition::new().hits_units(Teams::All).when_lost(WhenLost::Retarget(9.0)),
        Munition::new().when_lost(WhenLost::Expire).interceptable(true),
    ];
    let mut weapons =
        vec![world.add_weapon(world.weapon("Coil").point_defence(true).period(0.1)).unwrap()];
    for (munition, mover) in munitions.into_iter().zip(["Dart", "Arch", "Wavy", "Lob"]) {
        let munition = world.add_munition(munition).unwrap();
        let weapon = world.weapon(mover).munition(munition).damage(1.0).salvo(4, 0.0).period(0.4);
        weapons.push(world.add_weapon(weapon.range(20.0).period_variance(0.2)).unwrap());
    }
    for team in [0, 1].repeat(1500) {
        let unit = foe(random.point(120.0).extend(0.0)).velocity(random.point(3.0).extend(0.0));
        world.add(unit.team(team).health(random.between(1.0, 30.0)).weapon(random.pick(&weapons)));
    }
    world
}

#[test]
fn each_kind_of_event_comes_in_the_order_of_ids() {
    let (mut world, mut most) = (melee(builder()), 0);
    for _ in 0..40 {
        let rank = |event: &Event| match event.kind {
            EventKind::Launched => (0, event.missile),
            EventKind::PhaseBegan => (1, event.missile),
            EventKind::Ended(_) => (3, event.missile),
            _ => (2, event.missile),
        };
        assert!(world.step().is_sorted_by_key(rank));
        assert!(world.damage().is_sorted_by_key(|damage| (damage.fraction, damage.missile)));
        most = most.max(world.missile_count());
    }
    let Stats { hit, intercepted, docked, expired, deaths, .. } = world.stats();
    assert!(
        most > 2 * SHARD
            && [hit, intercepted, docked, expired, deaths].iter().all(|&count| count > 20)
    );
}

#[test]
fn neither_threads_nor_back_ends_nor_masks_change_a_fight() {
    let mut world = melee(builder());
    let expected = (world.log(40), world.state_hash());
    for (simd, threads) in back_ends().zip([2, 3, 7]) {
        let mut world = melee(builder().simd(simd).threads(threads));
        assert!((world.log(40), world.state_hash()) == expected, "{simd}");
    }
    for mask in [EventMask::NONE, EventMask::COMBAT, EventMask::ENDINGS] {
        let mut world = melee(builder().event_mask(mask));
        let (log, has_combat) = (world.log(40), mask == EventMask::COMBAT);
        assert_eq!(world.state_hash(), expected.1);
        let is_wanted = |event: &&Event| match event.kind {
            EventKind::Pierced | EventKind::TurnedBack(_) => has_combat,
            EventKind::Ended(_) => mask == EventMask::ENDINGS,
            _ => false,
        };
        assert!(log.events.iter().eq(expected.0.events.iter().filter(is_wanted)));
        assert!(log.damage.iter().eq(expected.0.damage.iter().filter(|_| has_combat)));
        assert!(log.deaths.iter().eq(expected.0.deaths.iter().filter(|_| has_combat)));
    }
}
