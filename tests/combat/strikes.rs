//! Weapons that strike at once, and beams.

use crate::support::*;

#[test]
fn a_rifle_strikes_in_the_tick_that_it_fires_and_two_can_kill_each_other() {
    let mut world = world();
    let units = [gunner(), foe(east(5.0))]
        .map(|unit| world.add_armed(unit.health(5.0), Weapon::instant().damage(5.0)));
    let log = world.log(1);
    assert_eq!(
        (log.fired_at(), log.deaths.len(), world.missile_count()),
        (vec![units[1], units[0]], 2, 0)
    );
    assert_eq!((log.damage[0].missile, log.damage[0].launcher), (MissileId::NONE, Some(units[0])));
    assert_eq!((world.strikes().len(), world.strikes()[0].from), (2, Vec3::Z * 0.5));
}

#[test]
fn a_beam_deals_one_blow_over_its_time_and_is_drawn_meanwhile() {
    let mut world = world();
    world.add_armed(gunner(), Weapon::instant().damage(10.0).period(5.0).beam(1.0));
    let target = world.add(foe(east(5.0)).armour(3.0).health(7.0));
    let log = world.log(1 + SECOND / 2);
    assert_eq!((log.shots.len(), world.strikes().len()), (1, 1));
    assert_near(log.dealt_to(target), 3.5, 1.0e-4);
    assert_eq!(world.log(SECOND / 2).deaths.len(), 1);
    world.step();
    assert_eq!(world.strikes(), []);
}

#[test]
fn a_ray_pierces_splashes_and_is_stopped_as_its_munition_says() {
    let mut world = world();
    let munition =
        Munition::new().hits_units(Teams::Enemies).pierce(1).splash(Splash::new([(1.5, 0.5)]));
    let munition = world.add_munition(munition).unwrap();
    let unit = world.add_armed(gunner(), Weapon::instant().damage(4.0).munition(munition));
    let units =
        [east(2.0), east(5.0), vec3(4.5, 1.5, 0.0), east(9.0)].map(|place| world.add(foe(place)));
    world.attack(unit, Some(units[3])).unwrap();
    assert_eq!(world.log(1).amounts(), [(units[0], 4.0), (units[1], 4.0), (units[2], 2.0)]);
}

#[test]
fn a_rifle_cannot_strike_through_a_ridge() {
    let mut world = world_on(ridge());
    let unit = world.add_armed(gunner(), Weapon::instant().range(30.0).damage(1.0));
    let target = world.add(foe(east(20.0)));
    assert_eq!(world.log(SECOND).shots, []);
    world.attack(unit, Some(target)).unwrap();
    let log = world.log(1);
    assert_eq!((log.shots.len(), log.damage.len()), (1, 0));
    assert_near(world.strikes()[0].to.x, 6.2, 0.1);
}

#[test]
fn point_defence_can_strike_at_once_and_keep_to_a_class() {
    let mut world = world();
    world.add_armed(
        foe(east(8.0)),
        Weapon::instant().point_defence(true).targets(class(5)).period(0.1),
    );
    let [plain, nuke] = [Classes::NONE, class(5)].map(|classes| {
        world.shoot_with(
            world.shot("Slow", Vec3::ZERO, east(8.0)),
            Munition::new().interceptable(true).classes(classes),
        )
    });
    let log = world.finish();
    log.ending(plain, Outcome::Arrived);
    assert_eq!(world.stats().intercepted, 1);
    log.ending(nuke, Outcome::Intercepted);
}
