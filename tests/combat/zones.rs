//! Barriers and jammers.

use crate::support::*;

fn bearer(barrier: Barrier) -> Unit {
    foe(east(10.0)).barrier(barrier.radius(4.0))
}

#[test]
fn a_barrier_stops_enemy_shots_on_their_way_in_and_lets_all_out() {
    for mover in [None, Some("Dart"), Some("Flash"), Some("Lob"), Some("Wavy")] {
        // The shooter's place and team, and the place of its target.
        for (from, team, to, is_stopped) in
            [(0.0, 0, 9.0, true), (8.0, 0, 12.0, false), (8.0, 0, 0.0, false), (0.0, 1, 9.0, false)]
        {
            let mut world = world();
            let shield = world.add(bearer(Barrier::new().points(100.0)));
            let weapon =
                mover.map_or(Weapon::instant(), |name| world.weapon(name)).damage(10.0).period(9.0);
            let unit = world.add_armed(gunner().position(east(from)).team(team), weapon);
            let target = world.add(foe(east(to)));
            world.attack(unit, Some(target)).unwrap();
            let log = world.log(2 * SECOND);
            let points = world.defences(shield).unwrap().barrier.unwrap().1;
            let is_inside = from == 8.0 && mover == Some("Lob") && to == 12.0;
            // A lob from inside goes out at the top, and must come back in.
            let expected = if is_stopped || is_inside { (0.0, 90.0) } else { (10.0, 100.0) };
            assert_eq!((log.dealt_to(target), points), expected, "{mover:?} {from} {team} {to}");
            for event in log.of_kind(EventKind::Ended(Outcome::Hit)) {
                assert_eq!(event.struck, Some(Struck::Barrier(shield)));
                assert_near(event.position.distance(east(10.0)), 4.0, 1.0e-3);
            }
        }
    }
}

#[test]
fn a_barrier_stops_shots_wherever_it_has_got_to_and_whichever_team_it_has_joined() {
    let mut world = world();
    let shield = world.add(foe(Vec3::ZERO).barrier(Barrier::new().radius(4.0).points(1000.0)));
    let mut place = Vec3::ZERO;
    for turn in 0..60_u8 {
        place += vec3(1.0, 0.0, 0.5) * if turn % 10 == 9 { 30.0 } else { 0.3 };
        let team = turn / 7 % 2;
        world.move_unit(shield, place).unwrap();
        world.set_team(shield, Some(team)).unwrap();
        world.step();
        // It only clips the top of the sphere.
        let [from, to] = [-6.0, 6.0].map(|y| place + vec3(0.5, y, 3.9));
        world.shoot(world.shot("Dart", from, to).team(0).damage(1.0));
        let hits = world.finish().of_kind(EventKind::Ended(Outcome::Hit)).len();
        assert_eq!(hits, usize::from(team), "{turn}");
    }
}

#[test]
fn a_barrier_stops_as_much_as_it_has_points_and_recharge_for() {
    for mover in [None, Some("Dart")] {
        let mut world = world();
        let shield = world.add(bearer(Barrier::new().points(35.0).recharge(2.0)));
        world.add_armed(
            gunner(),
            mover
                .map_or(Weapon::instant(), |name| world.weapon(name))
                .damage(10.0)
                .salvo(6, 0.0)
                .period(5.0),
        );
        assert_eq!([(); 3].map(|()| world.log(5 * SECOND).dealt_to(shield)), [30.0, 50.0, 50.0]);
    }
}

#[test]
fn a_barrier_can_turn_a_shot_back_on_the_unit_that_fired_it() {
    for mover in [None, Some("Dart")] {
        let mut world = world();
        let shield = world.add(bearer(Barrier::new().reflects(true)));
        let unit = world.add_armed(
            gunner(),
            mover.map_or(Weapon::instant(), |name| world.weapon(name)).damage(10.0).period(9.0),
        );
        let log = world.log(2 * SECOND);
        assert_eq!((log.amounts(), log.damage[0].launcher), (vec![(unit, 10.0)], Some(shield)));
    }
}

#[test]
fn a_jammer_has_only_enemy_guided_missiles_in_its_range_lose_their_targets() {
    for (mover, team, y, hits) in [
        ("Dart", 0, 0.0, false),
        ("Dart", 1, 0.0, true),
        ("Dart", 0, 9.0, true),
        ("Lob", 0, 0.0, true),
    ] {
        let mut world = world();
        world.add(foe(vec3(12.0, y, 0.0)).jammer(Jammer::new().range(6.0)));
        let target = world.add(foe(east(14.0)));
        world.shoot(world.shot(mover, Vec3::ZERO, target).team(team).damage(1.0));
        assert_eq!(world.finish().dealt_to(target) > 0.0, hits, "{mover} {team} {y}");
    }
}
