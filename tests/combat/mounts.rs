//! Several weapons to a unit, and turrets, wind-ups, ammunition and bombs.

use crate::support::*;

#[test]
fn damage_a_second_is_the_same_at_any_tick_rate() {
    let rifle = Weapon::instant().damage(3.0).period(0.3);
    // Each has the damage of one cycle, and that cycle's seconds.
    let weapons = [
        (rifle.clone(), 3.0, 0.3),
        (rifle.clone().wind_up(0.17), 3.0, 0.3),
        (rifle.clone().salvo(3, 0.07), 9.0, 0.3),
        (rifle.clone().beam(0.13), 3.0, 0.3),
        (rifle.clone().beam(0.3), 3.0, 0.3),
        (rifle.clone().turret(Turret::new(90.0)), 3.0, 0.3),
        (rifle.clone().ammunition(Ammunition::magazine(4, 1.1)), 12.0, 2.0),
        (rifle.ammunition(Ammunition::stockpile(1, 0.75)), 3.0, 0.75),
    ];
    for ((weapon, damage, seconds), rate) in
        weapons.iter().flat_map(|it| [7, 20, 32, 144].map(|rate| (it, rate)))
    {
        let mut world = builder().tick_rate(rate as f32).build().unwrap();
        world.add_armed(gunner(), weapon.clone());
        let target = world.add(foe(east(5.0)));
        world.run(2 * rate);
        assert_near(world.log(30 * rate).dealt_to(target), damage * 30.0 / seconds, 0.01);
    }
}

#[test]
fn each_weapon_has_its_own_target_and_reload() {
    let mut world = world();
    let [ground, air] = [(Classes::GROUND, 1.0), (Classes::AIR, 0.25)].map(|(classes, period)| {
        world.add_weapon(Weapon::instant().damage(1.0).period(period).targets(classes)).unwrap()
    });
    let unit = world.add(gunner().weapons([ground, air]));
    let [walker, flier] = [east(6.0), vec3(3.0, 0.0, 5.0)].map(|place| world.add(foe(place)));
    let log = world.log(4 * SECOND);
    assert_eq!([walker, flier].map(|it| log.dealt_to(it)), [4.0, 16.0]);
    world.run(5);
    let status = world.status(unit);
    assert_eq!(
        (&status.targets[..3], &status.reloads[..2]),
        (&[Some(walker), Some(flier), None][..], &[0.875, 0.125][..])
    );

    // Neither disarming nor another order of the same weapons skips a reload.
    world.arm(&[unit], &[]).unwrap();
    world.arm(&[unit], &[air, ground]).unwrap();
    assert_eq!(world.status(unit).reloads[..2], [0.125, 0.875]);
    assert!(world.arm(&[unit], &[air; 9]).is_err());
}

#[test]
fn a_turret_fires_once_it_has_had_the_time_to_turn() {
    for (degrees, rate, tick_rate) in
        [(90.0, 45.0, 32), (-135.0, 90.0, 20), (179.0, 30.0, 144), (0.0, 1.0, 32)]
    {
        for turret in [Turret::new(rate), Turret::new(0.0)] {
            let mut world = builder().tick_rate(tick_rate as f32).build().unwrap();
            let unit = gunner()
                .body(Body::new().turn_rate(rate))
                .controller(ControllerId::AI)
                .facing(30.0);
            let unit = world.add_armed(unit, Weapon::instant().period(100.0).turret(turret));
            world.add(foe((direction_at(30.0 + degrees) * 5.0).extend(0.0)));
            let first = world.log(8 * tick_rate).shot_ticks()[0];
            assert_near(first as f32, (f32::abs(degrees) / rate * tick_rate as f32).max(1.0), 0.99);
            let mut poses = Vec::new();
            world.read_unit_poses(1.0, &mut poses);
            let hull = if turret.rate == 0.0 { degrees } else { 0.0 };
            assert!(
                direction_at(world.status(unit).facing).distance(direction_at(30.0 + hull))
                    < 1.0e-3
            );
            assert_near(poses[0].turrets[0], degrees - hull, 0.05);
        }
    }
}

#[test]
fn a_turret_keeps_to_its_arc_and_does_not_go_round_the_back() {
    let mut world = world();
    world.add_armed(
        gunner(),
        Weapon::instant().damage(1.0).period(0.0).turret(Turret::new(32.0).arc(300.0)),
    );
    let [_, left, right] = [(180.0, 2.0), (140.0, 4.0), (-140.0, 6.0)].map(|(degrees, cells)| {
        world.add(foe((direction_at(degrees) * cells).extend(0.0)).health(1.0))
    });
    let log = world.log(20 * SECOND);
    assert_eq!((log.fired_at(), log.shot_ticks()), (vec![left, right], vec![140, 420]));
}

#[test]
fn a_wind_up_delays_the_first_shot_and_one_that_is_broken_off_costs_no_reload() {
    let mut world = world();
    world.add_armed(gunner(), Weapon::instant().period(10.0).wind_up(0.5));
    let first = world.add(foe(east(5.0)));
    assert!(world.log(8).shot_ticks().is_empty());
    world.remove_unit(first).unwrap();
    world.run(SECOND);
    world.add(foe(east(5.0)));
    assert!((40 + 16..=48 + 16).contains(&world.log(2 * SECOND).shot_ticks()[0]));
}

#[test]
fn rounds_run_out_and_come_back() {
    for (ammunition, expected) in [
        (Ammunition::new(3), &[1, 9, 17][..]),
        (Ammunition::magazine(3, 2.0), &[1, 9, 17, 81, 89, 97]),
        (Ammunition::stockpile(3, 1.5), &[1, 9, 17, 49, 97]),
    ] {
        let mut world = world();
        let unit = world.add_armed(gunner(), Weapon::instant().period(0.25).ammunition(ammunition));
        world.add(foe(east(5.0)));
        assert_eq!(world.log(4 * SECOND).shot_ticks(), expected);
        let status = world.weapon_status(unit, 0).unwrap();
        assert_eq!(
            (status.rounds, status.reload.is_finite()),
            (Some(0), ammunition.reload.is_some())
        );
    }
}

#[test]
fn an_unguided_round_leads_a_target_that_crosses_if_its_munition_does() {
    for (leads, gravity) in [(true, 0.0), (true, 10.0), (false, 0.0)] {
        let round = Mover::builder("Round")
            .phase(Phase::throw().speed(30.0).gravity(gravity).timeout(2.0))
            .build()
            .unwrap();
        let mut world = World::builder().movers([round]).build().unwrap();
        let munition = world.add_munition(Munition::new().leads(leads)).unwrap();
        world.add_armed(
            gunner(),
            world
                .weapon("Round")
                .range(30.0)
                .damage(1.0)
                .munition(munition)
                .ammunition(Ammunition::new(3)),
        );
        let target = world.add(foe(vec3(20.0, -6.0, 4.0)).velocity(Vec3::Y * 4.0));
        assert_eq!(world.log(5 * SECOND).dealt_to(target), if leads { 3.0 } else { 0.0 });
    }
}

#[test]
fn scatter_misses_as_often_as_the_areas_say() {
    for mover in [None, Some("Flash")] {
        let mut world = world();
        let weapon = mover.map_or(Weapon::instant(), |name| world.weapon(name));
        world.add_armed(gunner(), weapon.range(30.0).period(0.0).damage(1.0).scatter(5.0));
        let target = world.add(foe(east(20.0)).radius(1.0));
        let expected = ((1.0 + REACH) / 20.0 / 5.0_f32.to_radians().tan()).powi(2);
        assert_near(world.log(2000).dealt_to(target) / 2000.0, expected, 0.04);
    }
}

#[test]
fn a_bomb_is_let_go_at_the_moment_that_will_hit() {
    for (speed, height, tick_rate) in [(10.0, 8.0, 32), (40.0, 20.0, 16), (3.0, 2.0, 60)] {
        let mut world = builder().tick_rate(tick_rate as f32).terrain(field()).build().unwrap();
        let bomb = world.weapon("Dart").drops(true).damage(1.0).period(100.0);
        let bomber = world.add_armed(
            gunner().position(vec3(-100.0, 0.0, height)).velocity(Vec3::X * speed),
            bomb,
        );
        let [aside, target] = [vec3(-20.0, 4.0, 0.0), east(0.0)].map(|place| world.add(foe(place)));
        let log = world.log(40 * tick_rate);
        let throw = speed * (2.0 * height / 9.8).sqrt();
        assert_near(
            log.shots[0].1.position.x,
            -throw - 0.5 * speed / tick_rate as f32,
            0.51 * speed / tick_rate as f32,
        );
        assert_eq!(
            (log.shots[0].1.unit, log.dealt_to(target), log.dealt_to(aside)),
            (bomber, 1.0, 0.0)
        );
    }
}
