//! What weapons fire at.

use crate::support::*;

#[test]
fn the_first_target_is_that_of_brute_force() {
    for seed in 0..60 {
        let (mut world, random) = (world(), &mut Random::new(seed));
        let mut some = |all: Classes| {
            (0..3).filter(|_| random.below(2) == 0).fold(all, |all, index| all | class(index))
        };
        let (targets, prefers) = (some(class(0)), some(Classes::NONE));
        let weapon = Weapon::instant()
            .range(12.0)
            .min_range(random.pick(&[0.0, 4.0]))
            .targets(targets)
            .prefers(prefers);
        world.add_armed(gunner(), weapon.clone());
        world.set_alliances(&[&[0, 2]]).unwrap();
        let units = (0..random.pick(&[3, 30, 3000])).map(|_| {
            let unit = foe(random.point(20.0).extend(0.0))
                .team(random.below(4) as u8)
                .classes(class(random.below(4)));
            (world.add(unit), unit)
        });
        let gap = |unit: &Unit| (unit.position.length() - 0.5).max(0.0) - 0.5;
        let can_fire = |unit: &Unit| {
            let is_in_range = gap(unit) <= 12.0 && (weapon.min_range == 0.0 || gap(unit) >= 4.0);
            is_in_range && unit.team.unwrap() % 2 == 1 && unit.classes.intersects(targets)
        };
        let rank = |unit: &Unit| (!unit.classes.intersects(prefers), (gap(unit) + 0.5).to_bits());
        let best = units.filter(|(_, unit)| can_fire(unit)).min_by_key(|(_, unit)| rank(unit));
        assert_eq!(world.log(1).fired_at(), Vec::from_iter(best.map(|(id, _)| id)), "{seed}");
    }
}

#[test]
fn ground_and_air_follow_footing_unless_one_is_named() {
    let mut world = world_on(field());
    world.add_armed(gunner(), Weapon::instant().targets(Classes::AIR).period(0.0).damage(1.0));
    let flier = ai_at(3.0, 0.0).team(1).body(Body::new().fly_speed(2.0));
    let (lander, _) = (
        world.add(flier),
        world.add(flier.position(east(-2.0)).altitude(3.0).classes(Classes::GROUND)),
    );
    assert_eq!(world.log(SECOND).fired_at(), []);
    world.tell(lander, Order::fly(3.0));
    assert!(world.log(SECOND).dealt_to(lander) > 0.0);
    assert_eq!(world.defences(lander).unwrap().classes, Classes::AIR);
}

#[test]
fn fifty_tanks_waste_no_shell_while_there_is_another_target() {
    for (mover, health, armour) in
        [(Some("Lob"), 10.0, 0.0), (Some("Lob"), 12.0, 4.0), (None, 20.0, 0.0)]
    {
        let mut world = world();
        let weapon = mover
            .map_or(Weapon::instant(), |name| world.weapon(name))
            .range(60.0)
            .damage(10.0)
            .period(0.5);
        let weapon = world.add_weapon(weapon.ammunition(Ammunition::new(2))).unwrap();
        (0..50).for_each(|index| {
            _ = world.add(gunner().position(Vec3::Y * 0.2 * index as f32).weapon(weapon))
        });
        (0..120).for_each(|index| {
            _ = world.add(foe(east(10.0 + 0.3 * index as f32)).health(health).armour(armour))
        });
        assert_eq!(world.log(3 * SECOND).deaths.len(), if health == 10.0 { 100 } else { 50 });
    }
}

#[test]
fn the_last_target_and_one_that_is_named_are_fired_at_though_they_will_die() {
    for (is_named, expected) in [(false, [1, 4]), (true, [5, 0])] {
        let mut world = world();
        let guns = [(); 5]
            .map(|()| world.add_armed(gunner(), world.weapon("Slow").damage(10.0).period(9.0)));
        let [near, far] =
            [(5.0, 10.0), (7.0, 40.0)].map(|(x, health)| world.add(foe(east(x)).health(health)));
        world.attack_all(&guns, is_named.then_some(near)).unwrap();
        let targets = world.log(1).fired_at();
        assert_eq!(
            [near, far].map(|unit| targets.iter().filter(|&&it| it == unit).count()),
            expected
        );
        let late = world.add_armed(gunner(), world.weapon("Slow").damage(10.0));
        assert_eq!(world.log(1).shots.iter().filter(|it| it.1.unit == late).count(), 1);
    }
}

#[test]
fn a_shot_that_is_removed_or_sent_elsewhere_no_longer_counts() {
    for is_removed in [true, false] {
        let mut world = world();
        world.add_armed(gunner(), world.weapon("Slow").damage(10.0).period(9.0));
        let [near, _] = [5.0, 7.0].map(|x| world.add(foe(east(x)).health(10.0)));
        world.step();
        let missile = world.missiles()[0].id;
        if is_removed {
            world.remove_missile(missile)
        } else {
            world.retarget(missile, east(-9.0))
        }
        .unwrap();
        world.add_armed(gunner(), world.weapon("Slow").damage(10.0));
        assert_eq!(world.log(1).fired_at(), [near]);
    }
}

#[test]
fn a_weapon_holds_its_fire_where_its_shot_would_be_stopped_but_lobs_over() {
    for (mover, is_solid, hits) in
        [("Dart", false, false), ("Dart", true, false), ("Arch", true, true), ("High", false, true)]
    {
        let high = Mover::builder("High")
            .phase(Phase::ballistic().flight_time(2.0).gravity(30.0))
            .build()
            .unwrap();
        let movers = world()
            .movers()
            .iter()
            .map(|(_, mover)| mover.clone())
            .chain([high])
            .collect::<Movers>();
        let mut world = World::builder()
            .movers(movers)
            .terrain(if is_solid { field() } else { ridge() })
            .build()
            .unwrap();
        if is_solid {
            world.add_solid(Solid::cuboid(east(10.0), vec3(1.0, 9.0, 4.0))).unwrap();
        }
        let munition =
            world.add_munition(Munition::new().hits_terrain(true).hits_solids(true)).unwrap();
        world.add_armed(
            gunner(),
            world.weapon(mover).munition(munition).range(25.0).damage(1.0).period(9.0),
        );
        let target = world.add(foe(east(20.0)));
        let log = world.log(4 * SECOND);
        assert_eq!(
            (log.shots.len(), log.dealt_to(target)),
            if hits { (1, 1.0) } else { (0, 0.0) },
            "{mover}"
        );
    }
}

#[test]
fn stances_say_what_a_unit_fires_at_of_its_own_accord() {
    for (stance, expected) in
        [(Stance::FireAtWill, Some(0)), (Stance::ReturnFire, Some(1)), (Stance::HoldFire, None)]
    {
        let mut world = world();
        let unit = world.add_armed(gunner().stance(stance), Weapon::instant().damage(1.0));
        let others = [
            world.add(foe(east(3.0))),
            world.add_armed(foe(east(7.0)), world.weapon("Dart").damage(1.0)),
        ];
        let log = world.log(2 * SECOND);
        assert_eq!(others.iter().position(|&it| log.dealt_to(it) > 0.0), expected);
        world.attack(unit, Some(others[0])).unwrap();
        assert!(world.log(2 * SECOND).dealt_to(others[0]) > 0.0);
    }
}

#[test]
fn allies_do_not_fight_until_they_part() {
    let mut world = world();
    world.set_alliances(&[&[0, 1]]).unwrap();
    world.add_armed(gunner(), Weapon::instant());
    let other = world.add(foe(east(3.0)));
    assert!(world.are_allied(1, 0) && world.log(SECOND).shots.is_empty());
    assert!(
        world.set_alliances(&[&[0, 1], &[1, 2]]).is_err() && world.set_alliances(&[&[24]]).is_err()
    );
    world.set_alliances(&[]).unwrap();
    assert_eq!(world.log(SECOND).fired_at(), [other]);
}
