//! The built-in types, alone and in whole fights.

use crate::support::*;

fn arena(builder: WorldBuilder) -> (World, UnitTypes) {
    let hills = Hills::new(120.0).height(1.5).wavelength(30.0).generate().unwrap();
    let mut world = builder.movers(builtin_movers()).terrain(hills).build().unwrap();
    let types = UnitTypes::builtin(&mut world).unwrap();
    (world, types)
}

#[test]
fn each_type_with_a_weapon_kills_what_that_is_for() {
    for (name, unit) in arena(World::builder())
        .1
        .iter()
        .filter(|(_, unit)| unit.weapon.is_some() || !unit.weapons.is_empty())
    {
        if name == "anti-nuke" {
            continue;
        }
        let (mut world, types) = arena(World::builder().threads(1));
        let victim = types
            .get(if ["anti-air", "flak"].contains(&name) { "scout" } else { "rifleman" })
            .unwrap();
        let range = if name == "bunker" { 7.0 } else { 24.0 };
        let victim = world.add(victim.position(east(range)).team(1).stance(Stance::HoldFire));
        let unit = world.add(unit.team(0));
        world.add(types.get("scout").unwrap().position(vec3(range, 8.0, 0.0)).team(0));
        match world.status(unit).controller {
            Some(_) => world.tell(unit, Order::attack(victim)),
            None => world.attack(unit, Some(victim)).unwrap(),
        }
        world.run(45 * SECOND);
        assert_eq!(world.unit(victim), None, "{name}");
    }
}

#[test]
fn an_anti_nuke_stops_a_warhead() {
    let (mut world, types) = arena(World::builder().threads(1));
    let [silo, _, target] = [("silo", -50.0, 0), ("scout", 38.0, 0), ("anti-nuke", 45.0, 1)]
        .map(|(name, x, team)| world.add(types.get(name).unwrap().position(east(x)).team(team)));
    world.attack(silo, Some(target)).unwrap();
    world.run(40 * SECOND);
    assert_eq!((world.stats().intercepted, world.status(target).health), (2, Some(500.0)));
}

fn melee(builder: WorldBuilder) -> World {
    let ((mut world, types), random) = (arena(builder), &mut Random::new(1));
    world.set_alliances(&[&[0, 2]]).unwrap();
    for (index, (_, unit)) in (0..8).flat_map(|_| types.iter()).enumerate() {
        let team = random.below(3) as u8;
        let side = if team == 1 { 1.0 } else { -1.0 };
        let place = vec2(side * random.between(6.0, 30.0), random.between(-30.0, 30.0));
        let unit = Unit::position(unit, place.extend(0.0)).team(team).stance(Stance::FireAtWill);
        let id = world.add(if index % 16 == 0 {
            unit.barrier(Barrier::new().reflects(true))
        } else {
            unit
        });
        world.order_selection(&[id], &Order::attack_move(vec2(-side * 20.0, 0.0))).unwrap();
    }
    world
}

#[test]
fn a_fight_goes_on_the_same_after_a_rollback_a_save_or_on_other_threads() {
    let mut world = melee(World::builder().threads(1));
    let mut other =
        melee(World::builder().threads(3).simd(Simd::Portable).event_mask(EventMask::NONE));
    for _ in 0..12 {
        let (checkpoint, save) = (world.checkpoint(), world.save().unwrap());
        let (log, hash) = (world.log(37), world.state_hash());
        let mut loaded = World::builder().threads(1).load(&save).unwrap();
        world.restore(&checkpoint);
        assert!(world.log(37) == log && loaded.log(37) == log);
        other.run(37);
        assert_eq!([&world, &loaded, &other].map(World::state_hash), [hash; 3]);
    }
    assert!(world.stats().deaths > 60);
}

#[test]
fn squads_is_decided_in_under_a_minute_and_either_side_can_win() {
    let mut wins = [0; 2];
    for seed in 0..24 {
        let mut run = Scenario::builtin("squads")
            .unwrap()
            .start(&RunSettings::new().threads(1).seed(seed))
            .unwrap();
        let sizes = |world: &World| {
            [0, 1].map(|team| world.all().iter().filter(|unit| unit.team == Some(team)).count())
        };
        assert_eq!(sizes(run.world()), [8, 8]);
        while !sizes(run.world()).contains(&0) {
            assert!(run.tick() < 60 * 32, "{seed}: {:?}", run.world().all());
            run.step().unwrap();
        }
        wins[usize::from(sizes(run.world())[0] == 0)] += 1;
    }
    assert!(wins.iter().all(|&wins| wins >= 4), "{wins:?}");
}
