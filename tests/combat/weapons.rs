//! When weapons fire, with what, and at whom they are told to.

use crate::support::*;

fn shooter() -> Unit {
    Unit::at(Vec3::ZERO).radius(0.5).team(0)
}

/// Each shot, with the ticks that were complete when it was fired.
fn shots(world: &mut World, ticks: u32) -> Vec<(u64, MissileStatus)> {
    let tick = |_| {
        world.step();
        world.just_fired().into_iter().map(|shot| (world.tick(), shot)).collect::<Vec<_>>()
    };
    (0..ticks).flat_map(tick).collect()
}

fn times(world: &mut World, ticks: u32) -> Vec<u64> {
    shots(world, ticks).into_iter().map(|(tick, _)| tick).collect()
}

fn duel(weapon: impl FnOnce(Weapon) -> Weapon) -> (World, UnitId, UnitId) {
    let mut world = world();
    let own = world.add_armed(shooter(), weapon(world.weapon("Dart")));
    let other = world.add(foe(east(5.0)));
    (world, own, other)
}

#[test]
fn each_shot_leaves_in_the_tick_that_its_time_falls_in() {
    for (period, salvo, gap, expected) in [
        (0.25, 1, 0.0, &[1, 9, 17][..]),
        (0.3, 1, 0.0, &[1, 11]),
        (0.5, 3, 0.0, &[1, 1, 1, 17, 17, 17]),
        (0.5, 3, 0.1, &[1, 5, 8, 17]),
        (0.5, 3, 0.001, &[1, 2, 2, 17, 18, 18]),
        // A salvo that outlasts the period is finished first.
        (0.1, 2, 0.25, &[1, 9, 9, 17, 17]),
    ] {
        let (mut world, ..) = duel(|weapon| weapon.period(period).salvo(salvo, gap));
        assert_eq!(times(&mut world, 20), expected);
    }
}

#[test]
fn a_period_of_0_11_seconds_gives_909_shots_in_100() {
    let (mut world, ..) = duel(|weapon| weapon.period(0.11));
    assert_eq!(times(&mut world, 100 * SECOND).len(), 909);
}

#[test]
fn shots_keep_to_their_times_at_any_tick_rate() {
    // Times are in milliseconds, and the rates are fractions, so the reference is exact.
    for (ticks, seconds) in [(20, 1), (32, 1), (144, 1), (100, 3_u64)] {
        for (period, salvo, gap) in [(110, 1, 0), (4, 1, 0), (370, 4, 70), (25, 3, 3), (50, 3, 45)]
        {
            let mut world = builder().tick_rate(ticks as f32 / seconds as f32).build().unwrap();
            let weapon = world.weapon("Dart").period(period as f32 / 1000.0);
            world.add_armed(shooter(), weapon.salvo(salvo as u16, gap as f32 / 1000.0));
            world.add(foe(east(5.0)));
            let cycle = period.max((salvo - 1) * gap);
            let time = |shot: u64| shot / salvo * cycle + shot % salvo * gap;
            let expected = (0..).map(|shot| 1 + (time(shot) * ticks).div_ceil(1000 * seconds));
            let expected: Vec<_> = expected.take_while(|&tick| tick <= 2000).collect();
            assert_eq!(times(&mut world, 2000), expected, "{ticks} {period}");
        }
    }
}

#[test]
fn an_idle_weapon_saves_up_no_shots() {
    let (mut world, _, enemy) = duel(|weapon| weapon.period(0.01));
    times(&mut world, 5);
    world.move_unit(enemy, east(50.0)).unwrap();
    assert_eq!(times(&mut world, 10 * SECOND), [0; 0]);
    world.move_unit(enemy, east(5.0)).unwrap();
    let times = times(&mut world, SECOND);
    let counts: Vec<_> = times.chunk_by(|one, next| one == next).map(<[_]>::len).collect();
    assert_eq!(counts[..9], [1, 3, 3, 3, 3, 3, 3, 3, 4]);
}

#[test]
fn no_period_fires_more_than_256_missiles_a_tick() {
    for salvo in [1, 8, 256] {
        let (mut world, ..) = duel(|weapon| weapon.period(1.0e-30).salvo(salvo, 1.0e-30));
        world.step();
        assert_eq!(times(&mut world, 3).len(), 3 * 256);
    }
}

#[test]
fn a_variance_adds_evenly_to_each_period() {
    let (mut world, ..) = duel(|weapon| weapon.period(0.25).period_variance(0.5));
    let periods: Vec<_> =
        times(&mut world, 8000).windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!((periods.iter().min(), periods.iter().max()), (Some(&8), Some(&24)));
    assert_near(8000.0 / periods.len() as f32, 16.0, 0.7);
}

#[test]
fn a_pattern_runs_on_from_one_attack_to_the_next() {
    for (pattern, count, expected) in [
        (Pattern::Stripe, 3, [0, 1, 2, 0, 1, 2, 0, 1]),
        (Pattern::Bounce, 3, [0, 1, 2, 1, 0, 1, 2, 1]),
        (Pattern::Bounce, 2, [0, 1, 0, 1, 0, 1, 0, 1]),
        (Pattern::Bounce, 1, [0; 8]),
    ] {
        let movers: Vec<_> = world().movers().iter().map(|(id, _)| id).take(count).collect();
        let (mut world, ..) = duel(|_| Weapon::new(movers).pattern(pattern).salvo(2, 0.1));
        let movers: Vec<_> =
            shots(&mut world, 4 * SECOND).iter().map(|shot| shot.1.mover.index()).collect();
        assert_eq!(movers, expected);
    }
}

#[test]
fn the_range_and_the_lists_go_by_the_distance_between_edges_in_the_plane() {
    let [near, middle, far] = ["Slow", "Dart", "Fast"].map(|name| world().mover(name).unwrap());
    let weapon = Weapon::new([near]).beyond(3.0, [middle]).beyond(6.0, [far]);
    for (gap, mover) in [
        (-0.5, Some(near)),
        (2.9, Some(near)),
        (3.0, Some(middle)),
        (6.1, Some(far)),
        (10.0, Some(far)),
        (10.1, None),
    ] {
        let mut world = world();
        world.add_armed(shooter(), weapon.clone());
        world.add(foe(vec3(gap + 1.0, 0.0, 50.0)));
        assert_eq!(shots(&mut world, 1).first().map(|shot| shot.1.mover), mover, "{gap}");
    }
}

#[test]
fn a_shot_has_its_weapons_damage_and_munition_and_its_units_team() {
    let mut world = world();
    let munition = world.add_munition(Munition::new().splash(Splash::new([(9.0, 0.5)]))).unwrap();
    let own =
        world.add_armed(shooter().tag(3), world.weapon("Dart").damage(4.0).munition(munition));
    let [target, bystander] = [5.0, 7.0].map(|x| world.add(foe(east(x))));
    let log = world.log(SECOND);
    assert_eq!(log.amounts(), [(target, 4.0), (bystander, 2.0)]);
    assert_eq!((log.damage[0].launcher, log.damage[0].launcher_tag), (Some(own), 3));
    assert_eq!(log.events[0].position, Vec3::Z * 0.5);
}

#[test]
fn a_salvo_goes_on_to_the_next_enemy_and_ends_with_the_last() {
    let mut world = world();
    world.add_armed(shooter(), world.weapon("Fast").damage(1.0).salvo(5, 0.1));
    let units = [3.0, 5.0].map(|x| world.add(foe(east(x)).health(1.0)));
    let targets: Vec<_> = shots(&mut world, SECOND).iter().map(|shot| shot.1.target).collect();
    assert_eq!((targets, world.unit_count()), (units.map(Target::Unit).to_vec(), 1));
}

#[test]
fn an_order_to_attack_holds_for_any_team_while_its_target_is_in_range() {
    let (mut world, own, enemy) = duel(|weapon| weapon.period(0.0));
    let friend = world.add(foe(east(8.0)).team(0));
    let target = |world: &mut World| shots(world, 1)[0].1.target.unit().unwrap();
    world.attack(own, Some(friend)).unwrap();
    assert_eq!(target(&mut world), friend);
    world.move_unit(friend, east(20.0)).unwrap();
    assert_eq!(target(&mut world), enemy);
    world.move_unit(friend, east(8.0)).unwrap();
    assert_eq!(target(&mut world), friend);
    world.attack(own, None).unwrap();
    assert_eq!(target(&mut world), enemy);
}

#[test]
fn neither_an_order_nor_a_new_weapon_shortens_the_period() {
    let (mut world, own, enemy) = duel(|weapon| weapon);
    assert_eq!(times(&mut world, 2), [1]);
    let quick = world.add_weapon(world.weapon("Fast").period(0.125)).unwrap();
    world.set_weapon(own, Some(quick)).unwrap();
    world.attack(own, Some(enemy)).unwrap();
    assert_eq!(times(&mut world, 38), [33, 37]);
    world.set_weapon(own, None).unwrap();
    assert_eq!((times(&mut world, SECOND), world.status(own).weapon), (vec![], None));
}

#[test]
fn it_holds_its_fire_once_its_target_changes_sides() {
    for team in [Some(0), None] {
        let (mut world, own, enemy) = duel(|weapon| weapon.period(0.0));
        assert_eq!((times(&mut world, 2), world.status(own).target), (vec![1, 2], Some(enemy)));
        world.set_team(enemy, team).unwrap();
        assert_eq!((times(&mut world, SECOND), world.status(own).target), (vec![], None));
    }
}

#[test]
fn a_newcomer_does_not_inherit_a_dead_units_weapon() {
    let (mut world, own, _) = duel(|weapon| weapon.period(0.0));
    world.set_health(own, Some(1.0)).unwrap();
    world.shoot(world.shot("Fast", east(2.0), own).damage(1.0));
    assert!(times(&mut world, 2).is_empty());
    let newcomer = world.add(shooter());
    assert_eq!((times(&mut world, SECOND), world.status(newcomer).weapon), (vec![], None));
}
