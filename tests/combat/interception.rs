//! Missiles that fly at missiles.

use crate::support::*;

/// Missiles that have flown east for a tick and are then at these X, each on its way to a point.
/// They take slots in every order, in one shard and in one each.
fn for_each_order<const N: usize>(
    flights: [(&str, f32, f32); N],
    trial: impl Fn(&mut World, [MissileId; N]),
) {
    let orders = (0..N).flat_map(|first| [1, N - 1].map(|stride| (first, stride)));
    for ((first, stride), padding) in orders.flat_map(|order| [(order, 0), (order, SHARD)]) {
        let (mut world, mut ids) = (builder().threads(3).build().unwrap(), [None; N]);
        for index in (0..N).map(|turn| (first + turn * stride) % N) {
            let (mover, x, goal) = flights[index];
            let step = match mover {
                "Dart" => 0.5,
                "Fast" => 10.0,
                _ => 200.0,
            };
            let from = east(x - step * (goal - x).signum());
            ids[index] = Some(world.shoot(world.shot(mover, from, east(goal))));
            let idle = vec![world.shot("Still", Vec3::Y * 99.0, Vec3::ZERO); padding];
            world.launch_all(&idle, &mut Vec::new()).unwrap();
        }
        world.step();
        trial(&mut world, ids.map(Option::unwrap));
    }
}

/// Where a missile is that gains `gain` cells a tick on one at `x`, and reaches it at `fraction`.
fn behind(x: f32, gain: f32, fraction: f32) -> f32 {
    x - REACH - gain * fraction
}

#[test]
fn a_victim_ends_where_and_when_it_is_reached_unless_it_arrived_first() {
    for (arrival, outcome, end) in [
        (0.25, Outcome::Arrived, 0.25),
        (0.75, Outcome::Intercepted, 0.5),
        (9.0, Outcome::Intercepted, 0.5),
    ] {
        let flights =
            [("Dart", 0.0, REACH + 0.5 * arrival), ("Fast", behind(0.0, 9.5, 0.5), 999.0)];
        for_each_order(flights, |world, [victim, hunter]| {
            world.retarget(hunter, victim).unwrap();
            let log = world.log(1);
            assert_near(log.ending(hunter, Outcome::Arrived).fraction, 0.5, 1.0e-4);
            let ending = log.ending(victim, outcome);
            assert_near(ending.fraction, end, 1.0e-3);
            assert_at(ending.position, east(0.5 * end), 1.0e-3);
            assert_eq!(world.stats().intercepted, u64::from(outcome == Outcome::Intercepted));
        });
    }
}

#[test]
fn one_that_is_shot_down_first_shoots_nothing_down() {
    for (fraction, is_in_time) in [(0.25, true), (0.75, false)] {
        let x = behind(0.0, 9.5, 0.5);
        let flights = [
            ("Dart", 0.0, 999.0),
            ("Fast", x, 999.0),
            ("Flash", behind(x, 190.0, fraction), 999.0),
        ];
        for_each_order(flights, |world, [victim, hunter, escort]| {
            world.retarget_all(&[(hunter, victim.into()), (escort, hunter.into())]).unwrap();
            let log = world.log(1);
            log.ending(escort, Outcome::Arrived);
            log.ending(hunter, if is_in_time { Outcome::Intercepted } else { Outcome::Arrived });
            assert_eq!(world.missile(victim).is_some(), is_in_time);
        });
    }
}

#[test]
fn of_two_that_reach_one_victim_the_earlier_ends_it() {
    let [early, late] = [0.25, 0.75].map(|fraction| ("Fast", behind(0.0, 9.5, fraction), 999.0));
    for_each_order([("Dart", 0.0, 999.0), early, late], |world, [victim, early, late]| {
        world.retarget_all(&[(early, victim.into()), (late, victim.into())]).unwrap();
        assert_near(world.log(1).ending(victim, Outcome::Intercepted).fraction, 0.25, 1.0e-4);
    });
}

#[test]
fn two_that_reach_each_other_at_once_both_arrive() {
    for_each_order([("Fast", -5.0, 999.0), ("Fast", 5.0, -999.0)], |world, [one, other]| {
        world.retarget_all(&[(one, other.into()), (other, one.into())]).unwrap();
        let log = world.log(1);
        for missile in [one, other] {
            assert_near(
                log.ending(missile, Outcome::Arrived).fraction,
                (10.0 - REACH) / 20.0,
                1.0e-4,
            );
        }
    });
}

#[test]
fn of_two_that_are_after_each_other_the_longer_reach_wins() {
    let mut world = world();
    let short = world.shoot(world.shot("Dart", Vec3::ZERO, east(9.0)));
    let long = world.shoot(world.shot("Dart", east(9.0), short).impact_range(0.3));
    world.retarget(short, long).unwrap();
    let log = world.finish();
    assert_near(log.ending(long, Outcome::Arrived).seconds, 8.7 / 32.0, 1.0e-4);
    log.ending(short, Outcome::Intercepted);
}

#[test]
fn a_victim_does_nothing_after_it_is_reached() {
    let mut world = world();
    let home = world.add(Unit::at(east(-10.0)));
    let [before, _, target] = [3.0, 8.0, 9.5].map(|x| world.add(foe(east(x))));
    let munition =
        Munition::new().hits_units(Teams::All).pierce(9).splash(Splash::new([(20.0, 1.0)]));
    let shot = world.shot("Fast", east(-10.0), target).launcher(home).damage(1.0);
    let victim = world.shoot_with(shot, munition.return_mover(world.mover("Dart").unwrap()));
    world.step();
    world.shoot(world.shot("Flash", east(behind(0.0, 190.0, 0.5)), victim));
    let log = world.finish();
    assert_at(log.ending(victim, Outcome::Intercepted).position, east(5.0), 1.0e-3);
    assert_eq!((log.amounts(), log.of_kind(EventKind::Pierced).len()), (vec![(before, 1.0)], 1));
}

#[test]
fn a_victim_begins_no_phase_after_it_is_reached() {
    for (is_hunted, phases) in [(false, 1), (true, 0)] {
        let mut world = world();
        world.set_event_mask(EventMask::ALL);
        let victim = world.shoot(world.shot("Staged", Vec3::ZERO, east(99.0)));
        world.step();
        if is_hunted {
            world.shoot(world.shot("Fast", east(behind(0.5, 9.5, 0.5)), victim));
        }
        assert_eq!(world.log(1).of_kind(EventKind::PhaseBegan).len(), phases);
    }
}

#[test]
fn point_defence_spends_one_shot_on_each_threat_and_saves_its_unit() {
    let mut world = world();
    let defence = world.weapon("Fast").point_defence(true).period(0.0).range(8.0);
    let guard = world.add_armed(foe(Vec3::ZERO).health(1.0), defence);
    let threats = [east(12.0), east(-13.0), Vec3::Y * 14.0].map(|from| {
        world.shoot_with(
            world.shot("Dart", from, guard).damage(1.0),
            Munition::new().interceptable(true).radius(0.5),
        )
    });
    let log = world.finish();
    threats.into_iter().for_each(|threat| _ = log.ending(threat, Outcome::Intercepted));
    assert_eq!((world.stats().launched, world.unit_count()), (6, 1));
}
