//! Armour, bonuses, shields and regeneration.

use crate::support::*;

#[test]
fn blows_to_kill_are_those_of_the_closed_form() {
    let random = &mut Random::new(1);
    for _ in 0..300 {
        let [damage, bonus, armour, shield_armour] = [(); 4].map(|()| random.below(12) as f32);
        let (damage, health, points) =
            (damage + 1.0, 1.0 + random.below(60) as f32, random.pick(&[0.0, 7.0, 40.0]));
        let (mut world, is_heavy) = (world(), random.below(2) == 0);
        let weapon = if random.below(2) == 0 { Weapon::instant() } else { world.weapon("Flash") };
        world.add_armed(gunner(), weapon.period(0.0).damage(damage).bonus(class(3), bonus));
        let shield = Shield::new().points(points).armour(shield_armour);
        world.add(
            foe(east(5.0))
                .health(health)
                .armour(armour)
                .shield(shield)
                .classes(class(2 + usize::from(is_heavy))),
        );

        let blow = damage + if is_heavy { bonus } else { 0.0 };
        let [on_shield, on_health] = [shield_armour, armour].map(|armour| (blow - armour).max(0.5));
        let to_break = (points / on_shield).ceil();
        let rest = to_break * on_shield - points;
        let expected =
            to_break + ((health - (rest - armour).max(rest.min(0.5))).max(0.0) / on_health).ceil();
        let log = world.log(210);
        assert_eq!(
            (log.damage.len() as f32, log.deaths.len()),
            (expected, 1),
            "{blow} {armour} {shield:?} {health}"
        );
        assert_eq!(log.damage.iter().map(|it| it.absorbed).sum::<f32>(), points);
    }
}

#[test]
fn the_world_sets_the_least_damage_and_a_weaker_blow_is_whole() {
    for (least, damage, expected) in
        [(0.5, 3.0, 0.5), (0.5, 0.25, 0.25), (2.0, 3.0, 2.0), (0.0, 3.0, 0.0)]
    {
        let mut world = builder().least_damage(least).build().unwrap();
        world.add_armed(gunner(), Weapon::instant().damage(damage));
        let target = world.add(foe(east(5.0)).health(10.0).armour(100.0));
        world.step();
        assert_eq!(world.status(target).health, Some(10.0 - expected));
    }
}

#[test]
fn shields_and_health_come_back_at_their_rates_at_any_tick_rate() {
    for rate in [10, 32, 144] {
        let mut world = builder().tick_rate(rate as f32).build().unwrap();
        world.add_armed(gunner(), Weapon::instant().damage(70.0).period(100.0));
        let shield = Shield::new().points(40.0).recharge(8.0).delay(1.25);
        let target = world.add(foe(east(5.0)).health(50.0).regeneration(4.0).shield(shield));
        world.step();
        for (seconds, points, health) in [(1, 0.0, 24.0), (2, 14.0, 32.0), (20, 40.0, 50.0)] {
            world.run(seconds * rate);
            assert_near(world.status(target).shield.unwrap(), points, 1.0e-3);
            assert_near(world.status(target).health.unwrap(), health, 1.0e-3);
        }
    }
}

#[test]
fn a_unit_regenerates_to_the_most_health_that_it_has_been_given() {
    let mut world = world();
    let unit = world.add(gunner().health(50.0).regeneration(100.0));
    for (given, most) in [(10.0, 50.0), (80.0, 80.0), (10.0, 80.0)] {
        world.set_health(unit, Some(given)).unwrap();
        world.run(SECOND);
        assert_eq!(world.status(unit).health, Some(most));
    }
}
