//! Crowds so packed that searches leave the grid for a tree, which must change no answer.

use std::collections::BTreeMap;

use crate::support::*;

/// Foes on one point, on a few, in a patch and in a tower, some of them large or moving.
fn pile(world: &mut World, random: &mut Random, count: usize, health: Option<f32>) -> Vec<UnitId> {
    let mut unit = |index: usize| {
        let position = match index % 4 {
            0 => Vec3::ZERO,
            1 => vec3(random.below(3) as f32, 0.0, 0.0) * 0.25,
            2 => random.point(0.7).extend(0.0),
            _ => vec3(0.0, 0.0, random.between(0.0, 3.0)),
        };
        let velocity = random.point(8.0).extend(0.0) * random.pick(&[0.0, 0.0, 1.0]);
        let mut unit = foe(position).velocity(velocity).team(random.pick(&[1, 1, 1, 2]));
        (unit.radius, unit.health) = (random.pick(&[0.5, 0.5, 0.1, 0.9]), health);
        unit
    };
    (0..count).map(|index| world.add(unit(index))).collect()
}

#[test]
fn weapons_choose_the_nearest_of_a_pile_and_the_lowest_id_on_a_tie() {
    let (mut world, mut random) = (world(), Random::new(1));
    let foes = pile(&mut world, &mut random, 1200, None);
    let weapon = world.add_weapon(world.weapon("Slow").range(40.0)).unwrap();
    for _ in 0..400 {
        let spread = random.pick(&[0.5, 3.0, 20.0]);
        world.add(Unit::at(random.point(spread).extend(0.0)).team(0).weapon(weapon));
    }
    world.step();
    let (fired, foes) = (world.just_fired(), foes.iter().map(|&id| world.unit(id).unwrap()));
    assert_eq!(fired.len(), 400);
    for missile in fired {
        let from = world.unit(missile.launcher.unwrap()).unwrap().position;
        let gaps = foes.clone().map(|foe| {
            (((foe.position - from).truncate().length() - foe.radius).max(0.0).to_bits(), foe.id)
        });
        assert_eq!(missile.target.unit(), gaps.min().map(|(_, id)| id));
    }
}

/// What each missile did, by its tag, when they are fired `together` at a time into the same pile.
fn effects(munition: &Munition, together: usize) -> BTreeMap<u64, Vec<(UnitId, f32, f32)>> {
    let (mut world, mut random) = (world(), Random::new(2));
    let foes = pile(&mut world, &mut random, 600, None);
    let munition = world.add_munition(munition.clone()).unwrap();
    let mut launch = |tag: u64| {
        let from = random.point([0.5, 4.0][tag as usize % 2]).extend(random.between(0.0, 3.0));
        let target: Target = if tag.is_multiple_of(5) {
            random.pick(&foes).into()
        } else {
            from.with_x(-from.x).into()
        };
        world.shot("Fast", from, target).munition(munition).damage(1.0).tag(tag)
    };
    let launches: Vec<_> = (0..200).map(&mut launch).collect();
    let (start, mut effects) = (world.checkpoint(), BTreeMap::<_, Vec<_>>::new());
    for launches in launches.chunks(together) {
        world.restore(&start);
        world.launch_all(launches, &mut Vec::new()).unwrap();
        for blow in world.log(1).damage {
            effects.entry(blow.tag).or_default().push((blow.unit, blow.amount, blow.fraction));
        }
    }
    effects
}

#[test]
fn missiles_do_to_a_pile_together_what_each_does_alone() {
    let hits = Munition::new().hits_units(Teams::Enemies).radius(0.1);
    let splash = Munition::new().splash(Splash::new([(0.1, 1.0), (0.3, 0.5)]));
    for munition in [hits.clone(), hits.pierce(5), splash] {
        let alone = effects(&munition, 1);
        assert!(alone.len() > 50, "{}", alone.len());
        assert_eq!(effects(&munition, 200), alone);
    }
}

#[test]
fn splashes_kill_a_pile_as_the_blows_of_an_immortal_one_foretell() {
    let log = |health| {
        let (mut world, mut random) = (world(), Random::new(3));
        pile(&mut world, &mut random, 800, health);
        let munition = Munition::new().splash(Splash::new([(0.2, 1.0), (1.0, 0.5)]));
        let munition = world.add_munition(munition).unwrap();
        for _ in 0..300 {
            let at = random.point(1.5).extend(random.between(0.0, 3.0));
            let launch = world.shot("Fast", at + east(random.between(1.0, 9.0)), at);
            world.shoot(launch.munition(munition).damage(1.0));
        }
        world.log(1).damage
    };
    let (mut expected, mut taken) = (log(None), BTreeMap::new());
    expected.retain_mut(|blow| {
        let taken = taken.entry(blow.unit).or_insert(0.0);
        let was_alive = *taken < 6.0;
        *taken += blow.amount;
        blow.fatal = *taken >= 6.0;
        was_alive
    });
    assert!(expected.iter().filter(|blow| blow.fatal).count() > 700);
    assert!(log(Some(6.0)) == expected);
}

#[test]
fn blows_beyond_the_limit_are_merged_and_no_damage_is_lost() {
    const UNITS: usize = 2000;
    let mut world = world();
    for index in 0..UNITS {
        world.add(foe(east(index as f32 * 0.01)).health(if index == 7 { 399.5 } else { 1.0e4 }));
    }
    let munition = world.add_munition(Munition::new().splash(Splash::new([(256.0, 1.0)]))).unwrap();
    for _ in 0..400 {
        world.shoot(world.shot("Fast", Vec3::Y, Vec3::ZERO).munition(munition).damage(1.0));
    }
    let (damage, mut totals) = (world.log(1).damage, BTreeMap::new());
    assert_eq!(damage.len(), (1 << 19) + 4 * 400 + UNITS);
    damage.iter().for_each(|blow| *totals.entry(blow.unit).or_insert(0.0) += blow.amount);
    assert!(totals.len() == UNITS && totals.values().all(|&total| total == 400.0));
    assert_eq!(damage.iter().filter(|blow| blow.fatal).count(), 1);
    assert!(world.all().iter().all(|unit| unit.health == Some(9600.0)));
}
