//! Cover from splashes, and clusters, chains and bounces.

use crate::support::*;

#[test]
fn what_stops_a_munition_gives_cover_from_its_splash() {
    for seed in 0..20 {
        let (mut world, random) = (world_on(ridge()), &mut Random::new(seed));
        let (terrain, solids) = (seed % 2 == 0, seed % 4 < 2);
        world.add_solid(Solid::cuboid(vec3(0.0, 4.0, 0.0), vec3(6.0, 1.0, 9.0))).unwrap();
        let places = [(); 60].map(|()| random.point(18.0));
        let units = places.map(|place| world.add(foe(place.extend(0.0)).hover(0.5)));
        let munition = Munition::new()
            .hits_terrain(terrain)
            .hits_solids(solids)
            .splash(Splash::new([(40.0, 1.0)]));
        let blast = vec3(2.0, 0.0, 1.0);
        world.shoot_with(
            world.shot("Flash", blast + Vec3::Z, blast).impact_range(0.0).damage(1.0),
            munition,
        );
        let log = world.finish();
        for unit in units {
            let trace = |radius| {
                Trace::ray(blast, world.position(unit).unwrap() + Vec3::Z * 0.5)
                    .radius(radius)
                    .terrain(terrain)
                    .solids(solids)
            };
            let [is_covered, is_grazed] =
                [0.0, 0.06].map(|radius| world.trace(trace(radius)).unwrap().is_some());
            assert!(
                is_covered != is_grazed || (log.dealt_to(unit) == 0.0) == is_covered,
                "{seed} {:?}",
                world.position(unit)
            );
        }
    }
}

#[test]
fn a_splash_can_keep_to_classes_and_has_each_units_own_bonus() {
    let mut world = world();
    let flak = world
        .add_munition(Munition::new().splash(Splash::new([(9.0, 0.5)]).classes(Classes::AIR)))
        .unwrap();
    world.add_armed(
        gunner(),
        world.weapon("Flash").munition(flak).targets(Classes::AIR).damage(4.0).bonus(class(0), 6.0),
    );
    let units =
        [foe(vec3(3.0, 0.0, 4.0)), foe(vec3(5.0, 0.0, 4.0)).classes(class(0)), foe(east(3.0))]
            .map(|unit| world.add(unit));
    assert_eq!(world.log(2).amounts(), [(units[0], 4.0), (units[1], 5.0)]);
}

#[test]
fn a_cluster_spreads_its_missiles_over_a_disc_where_it_ends() {
    let mut world = world_on(field());
    let bomblet = world.add_munition(Munition::new().splash(Splash::new([(20.0, 1.0)]))).unwrap();
    let cluster =
        Cluster::new(200, world.mover("Lob").unwrap()).munition(bomblet).damage(0.5).spread(4.0);
    let target = world.add(foe(east(12.0)));
    let shell = world.shoot_with(
        world.shot("Lob", Vec3::ZERO, east(10.0)).tag(7),
        Munition::new().cluster(cluster),
    );
    let log = world.finish();
    let reaches = Vec::from_iter(
        log.events
            .iter()
            .filter(|it| it.missile != shell && it.tag == 7 && it.kind != EventKind::Launched)
            .map(|it| it.position.distance(east(10.0))),
    );
    assert_eq!((reaches.len(), log.dealt_to(target)), (200, 100.0));
    assert!(reaches.iter().all(|&reach| reach < 4.3));
    assert_near(reaches.iter().sum::<f32>() / 200.0, 4.0 * 2.0 / 3.0, 0.25);

    let many = world.add_munition(Munition::new().cluster(cluster)).unwrap();
    assert!(world.add_munition(Munition::new().cluster(cluster.munition(many))).is_err());
}

#[test]
fn a_chain_goes_on_to_the_nearest_that_it_has_not_struck() {
    for (mover, hits) in
        [(None, Teams::None), (Some("Dart"), Teams::None), (Some("Dart"), Teams::Enemies)]
    {
        let mut world = world();
        let munition = world
            .add_munition(Munition::new().hits_units(hits).chain(Chain::new(3, 0.5).range(4.0)))
            .unwrap();
        let weapon = mover.map_or(Weapon::instant(), |name| world.weapon(name));
        world.add_armed(gunner(), weapon.munition(munition).damage(16.0).period(9.0));
        let places = [[4.0, 0.0], [6.0, 0.0], [6.0, 3.0], [9.0, 3.0], [11.0, 3.0]];
        let units = places.map(|[x, y]| {
            world.add(foe(vec3(x, y, 0.0)).health(if x == 4.0 { 1.0 } else { 99.0 }))
        });
        world.add(gunner().position(vec3(4.0, -1.5, 0.0)));
        assert_eq!(
            world.log(3 * SECOND).amounts(),
            Vec::from_iter(units.into_iter().zip([16.0, 8.0, 4.0, 2.0])),
            "{mover:?}"
        );
    }
}

#[test]
fn each_bounce_is_shorter_by_the_restitution_and_only_the_last_goes_off() {
    for hits_terrain in [false, true] {
        let mut world = world_on(field());
        let munition = Munition::new()
            .hits_terrain(hits_terrain)
            .bounces(Bounces::new(2, 0.5))
            .splash(Splash::new([(50.0, 1.0)]));
        let target = world.add(foe(vec3(0.0, 9.0, 0.0)));
        let grenade =
            world.shoot_with(world.shot("Lob", Vec3::Z * 0.01, east(8.0)).damage(1.0), munition);
        let log = world.finish();
        let places = Vec::from_iter(
            log.events
                .iter()
                .filter(|it| it.missile == grenade && it.kind != EventKind::Launched)
                .map(|it| it.position.x),
        );
        assert_eq!(
            (log.of_kind(EventKind::Bounced).len(), places.len(), log.dealt_to(target)),
            (2, 3, 1.0)
        );
        places
            .into_iter()
            .zip([8.0, 12.0, 14.0])
            .for_each(|(found, expected)| assert_near(found, expected, 0.3));
    }
}
