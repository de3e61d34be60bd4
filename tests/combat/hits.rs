//! Hits on the way, in cases with closed forms.

use crate::support::*;

fn bullet() -> Munition {
    Munition::new().hits_units(Teams::Enemies)
}

#[test]
fn a_hit_is_where_the_two_radii_first_touch() {
    for (mover, speed) in [("Slow", 4.0), ("Dart", 16.0), ("Flash", 6400.0)] {
        let mut world = world();
        let unit = world.add(foe(vec3(5.0, 0.6, 0.0)));
        let shot = world.shot(mover, Vec3::ZERO, east(20.0)).damage(3.0);
        let (wide, thin) =
            (world.shoot_with(shot, bullet().radius(0.5)), world.shoot_with(shot, bullet()));
        let log = world.finish();
        let hit = log.ending(wide, Outcome::Hit);
        assert_eq!((hit.struck, log.amounts()), (Some(Struck::Unit(unit)), vec![(unit, 3.0)]));
        assert_at(hit.position, east(4.2), 1.0e-4);
        assert_near(hit.seconds * speed, 4.2, 1.0e-4);
        log.ending(thin, Outcome::Arrived);
    }
}

#[test]
fn a_unit_that_crosses_the_path_is_hit_only_if_it_is_there_at_the_time() {
    for (start, outcome) in [(-50.0, Outcome::Hit), (-25.0, Outcome::Arrived)] {
        let mut world = world();
        let unit = world.add(foe(vec3(5.0, start, 0.0)));
        world.move_unit(unit, vec3(5.0, start + 100.0, 0.0)).unwrap();
        let missile = world.shoot_with(world.shot("Fast", Vec3::ZERO, east(20.0)), bullet());
        world.finish().ending(missile, outcome);
    }
}

#[test]
fn it_pierces_each_unit_once_and_nearest_first() {
    for mover in ["Slow", "Flash"] {
        let mut world = world();
        let [fourth, second, first, third] = [8.0, 4.0, 2.0, 6.0].map(|x| world.add(foe(east(x))));
        let shot = world.shot(mover, Vec3::ZERO, east(20.0)).damage(1.0);
        let missile = world.shoot_with(shot, bullet().pierce(2));
        let log = world.finish();
        let pierced: Vec<_> = log.of_kind(EventKind::Pierced).iter().map(|it| it.struck).collect();
        assert_eq!(pierced, [first, second].map(|unit| Some(Struck::Unit(unit))));
        assert_at(log.ending(missile, Outcome::Hit).position, east(5.5), 1.0e-4);
        assert_eq!(
            log.amounts(),
            [first, second, third].map(|unit| (unit, 1.0)),
            "and not {fourth}"
        );
    }
}

#[test]
fn a_missile_in_a_used_slot_pierces_the_same_unit_again() {
    let mut world = world();
    let unit = world.add(foe(east(1.0)));
    for is_removed in [false, true, false] {
        let shot = world.shot("Dart", Vec3::ZERO, east(4.0)).damage(1.0);
        let missile = world.shoot_with(shot, bullet().pierce(5));
        assert_eq!(world.log(3).amounts(), [(unit, 1.0)]);
        if is_removed {
            world.remove_missile(missile).unwrap();
        }
        assert_eq!(world.log(10).damage, []);
    }
}

#[test]
fn its_target_wins_a_tie_even_as_it_is_launched() {
    let mut world = world();
    let [_, target] = [(); 2].map(|()| world.add(foe(Vec3::ZERO)));
    let missile = world.shoot_with(world.shot("Dart", Vec3::ZERO, target).damage(1.0), bullet());
    let log = world.finish();
    log.ending(missile, Outcome::Arrived);
    assert_eq!(log.amounts(), [(target, 1.0)]);
}

/// Level but for a ridge, 4 cells high, that rises from X = 9 and is down again at 11.
fn ridge() -> Terrain {
    relief(|x| (4.0 - 4.0 * (x - 10.0).abs()).max(0.0))
}

#[test]
fn the_ground_stops_a_missile_that_it_would_otherwise_lift() {
    let mut world = world_on(ridge());
    let shot = world.shot("Skimmer", Vec3::Z, vec3(20.0, 0.0, 1.0));
    let (plain, stopped) =
        (world.shoot(shot), world.shoot_with(shot, Munition::new().hits_terrain(true)));
    let log = world.finish();
    log.ending(plain, Outcome::Arrived);
    let hit = log.ending(stopped, Outcome::Hit);
    assert_eq!(hit.struck, Some(Struck::Terrain));
    assert_at(hit.position, vec3(9.25, 0.0, 1.0), 0.01);
}

#[test]
fn a_missile_may_leave_the_ground_and_still_hits_it_further_on() {
    for mover in ["Dart", "Flash"] {
        let mut world = world_on(ridge());
        let munition = Munition::new().radius(0.25).hits_terrain(true);
        let [over, into] = [20.0, 4.0].map(|z| {
            world.shoot_with(world.shot(mover, Vec3::ZERO, vec3(20.0, 0.0, z)), munition.clone())
        });
        let log = world.finish();
        log.ending(over, Outcome::Arrived);
        // The line z = x / 5 is a quarter of a cell from the slope z = 4 (x - 9).
        let x = (36.0 - 0.25 * 17.0_f32.sqrt()) / 3.8;
        assert_at(log.ending(into, Outcome::Hit).position, vec3(x, 0.0, x / 5.0), 0.01);
    }
}

#[test]
fn a_missile_may_leave_a_solid_and_still_hits_the_next() {
    for mover in ["Dart", "Flash"] {
        let mut world = world();
        let bunker = world.add_solid(Solid::sphere(Vec3::ZERO, 1.0)).unwrap();
        let wall = world.add_solid(Solid::cuboid(east(6.0), vec3(0.02, 4.0, 4.0))).unwrap();
        let [outward, inward] = [0.5, -0.5].map(|x| {
            world.shoot_with(
                world.shot(mover, east(x), east(20.0)),
                Munition::new().hits_solids(true),
            )
        });
        let log = world.finish();
        for (missile, solid, x) in [(outward, wall, 5.99), (inward, bunker, -0.5)] {
            let hit = log.ending(missile, Outcome::Hit);
            assert_eq!(hit.struck, Some(Struck::Solid(solid)));
            assert_at(hit.position, east(x), 1.0e-3);
        }
    }
}

#[test]
fn a_solid_that_is_removed_or_restored_counts_from_the_next_tick() {
    let mut world = world();
    let wall = world.add_solid(Solid::cuboid(east(3.0), Vec3::ONE)).unwrap();
    let missile = world
        .shoot_with(world.shot("Dart", Vec3::ZERO, east(6.0)), Munition::new().hits_solids(true));
    world.step();
    let checkpoint = world.checkpoint();
    world.remove_solid(wall).unwrap();
    world.finish().ending(missile, Outcome::Arrived);
    world.restore(&checkpoint);
    world.finish().ending(missile, Outcome::Hit);
}

#[test]
fn a_hit_sets_a_platform_off() {
    let mut world = world();
    let path = Path::through([vec3(5.0, 0.0, 0.125), vec3(5.0, 8.0, 0.125)]).build().unwrap();
    let platform = world.add_platform(Platform::on(path)).unwrap();
    let missile = world.shoot_with(
        world.shot("Fast", Vec3::ZERO, east(20.0)),
        Munition::new().hits_platforms(true),
    );
    let hit = world.log(2).ending(missile, Outcome::Hit);
    assert_eq!(hit.struck, Some(Struck::Platform(platform)));
    assert_at(hit.position, east(4.0), 1.0e-4);
    assert!(world.platform(platform).unwrap().active);
}
