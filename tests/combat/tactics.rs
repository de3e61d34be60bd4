//! Exclusions, priorities, linked reloads, and how an attack begins and ends.

use crate::support::*;

#[test]
fn nothing_of_an_excluded_class_is_fired_at_chained_to_or_splashed() {
    let mut world = world();
    let splash = Splash::new([(9.0, 0.5)]).excludes(class(0));
    let munition =
        world.add_munition(Munition::new().chain(Chain::new(3, 1.0)).splash(splash)).unwrap();
    world.add_armed(gunner(), Weapon::instant().damage(2.0).excludes(class(0)).munition(munition));
    let spared = [2.0, 4.5].map(|x| world.add(foe(east(x)).classes(class(0) | class(1))));
    let others = [4.0, 6.0].map(|x| world.add(foe(east(x)).classes(class(1))));
    let log = world.log(1);
    assert_eq!(
        [spared, others].map(|units| units.map(|it| log.dealt_to(it))),
        [[0.0; 2], [3.0; 2]]
    );
}

#[test]
fn priorities_are_taken_in_order_however_near_the_others_are() {
    let mut world = world();
    world.add_armed(
        gunner(),
        Weapon::instant().damage(1.0).prefers(class(3)).priorities([class(2), class(1)]),
    );
    let units = [0, 1, 2, 3]
        .map(|index| world.add(foe(east(2.0 + index as f32)).classes(class(index)).health(1.0)));
    assert_eq!(world.log(4 * SECOND).fired_at(), [units[3], units[2], units[1], units[0]]);
}

#[test]
fn linked_weapons_share_a_reload_and_the_first_has_its_way() {
    let mut world = world();
    let weapon = |targets, period| {
        Weapon::instant().damage(1.0).targets(targets).period(period).linked(true)
    };
    let weapons =
        [weapon(class(0), 1.0), weapon(class(1), 0.5)].map(|it| world.add_weapon(it).unwrap());
    world.add(gunner().weapons(weapons));
    let first = world.add(foe(east(4.0)).classes(class(0)).health(2.0));
    let second = world.add(foe(east(2.0)).classes(class(1)));
    let log = world.log(3 * SECOND);
    assert_eq!(
        (log.shot_ticks(), log.fired_at()),
        (vec![1, 33, 65, 81], vec![first, first, second, second])
    );
}

#[test]
fn jitter_moves_attacks_but_not_their_mean() {
    let mut world = world();
    world.add_armed(gunner(), Weapon::instant().period(0.5).period_jitter(0.25));
    world.add(foe(east(2.0)));
    let ticks = world.log(200 * SECOND).shot_ticks();
    let gaps = Vec::from_iter(ticks.windows(2).map(|pair| pair[1] - pair[0]));
    assert_eq!([gaps.iter().min(), gaps.iter().max()], [Some(&8), Some(&24)]);
    assert!((385..=415).contains(&ticks.len()), "{}", ticks.len());
}

#[test]
fn range_slop_lets_a_blow_land_on_one_that_runs_off() {
    for (slop, blows) in [(0.0, 0), (0.5, 0), (1.0, 1)] {
        let mut world = world();
        world.add_armed(
            gunner(),
            Weapon::instant().damage(1.0).range(1.0).wind_up(0.5).range_slop(slop),
        );
        world.add(foe(east(1.8)).velocity(east(2.0)));
        assert_eq!(world.log(2 * SECOND).damage.len(), blows, "{slop}");
    }
}

#[test]
fn a_pawn_stands_through_its_backswing() {
    let covered = |backswing| {
        let mut world = world();
        let pawn = world.add_armed(
            ai_at(0.0, 0.0).team(0),
            Weapon::instant().range(1.0).period(9.0).backswing(backswing),
        );
        let target = world.add(foe(east(1.5)));
        world.order(pawn, &Order::attack(target)).unwrap();
        assert_eq!(world.log(2).shots.len(), 1);
        world.move_unit(target, east(30.0)).unwrap();
        world.log(2 * SECOND);
        world.position(pawn).unwrap().x
    };
    let [free, held] = [0.0, 1.5].map(covered);
    assert!(free > 3.0 && (0.6..1.2).contains(&held), "{free} {held}");
}

#[test]
fn a_unit_dies_with_its_last_shot_and_that_decides_the_fight() {
    let mut world = world();
    let own = world
        .add_armed(gunner(), world.weapon("Dart").damage(1.0).salvo(2, 0.25).self_destructs(true));
    let target = world.add(foe(east(9.0)));
    let log = world.log(9);
    assert_eq!(
        (log.shots.len(), log.deaths[0].unit, world.stats().deaths, world.is_decided()),
        (2, own, 1, false)
    );
    assert_eq!((world.finish().dealt_to(target), world.is_decided()), (2.0, true));
}
