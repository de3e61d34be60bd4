//! Units with footprints.

use crate::support::*;

fn depot(x: f32) -> Unit {
    Unit::at(east(x)).footprint(vec2(4.0, 12.0)).team(1).health(30.0)
}

#[test]
fn a_building_blocks_routes_bodies_shots_and_sight_while_it_lives() {
    let mut world = world_on(field());
    let building = world.add(depot(10.0));
    let walker = world.add_with(
        ai_at(4.0, 0.0).sight(20.0).team(0).controller(ControllerId::PLAYER),
        Order::named("move").points([Vec2::X]),
    );
    let beyond = world.add(foe(vec3(16.0, 3.0, 0.0)));
    let munition = world.add_munition(Munition::new().hits_solids(true)).unwrap();
    let mut solids = Vec::new();
    for is_there in [true, false] {
        let route =
            world.find_route(&RouteQuery::new(Vec2::ZERO, vec2(20.0, 0.0))).unwrap().unwrap();
        let shot = world
            .shoot(world.shot("Dart", vec3(0.0, 3.0, 0.5), beyond).munition(munition).damage(1.0));
        let log = world.log(4 * SECOND);
        let ending = log.ending(shot, if is_there { Outcome::Hit } else { Outcome::Arrived });
        assert_eq!(ending.struck, is_there.then_some(Struck::Unit(building)));
        assert_eq!(
            [route.length() > 23.0, world.place(walker).x < 7.6, !world.sees(0, beyond).unwrap()],
            [is_there; 3]
        );
        world.read_solids(&mut solids);
        assert_eq!(solids, []);
        if is_there {
            assert!(world.sees(0, building).unwrap());
            world.shoot(world.shot("Flash", Vec3::ZERO, building).damage(29.0));
            assert_eq!(world.finish().deaths.len(), 1);
        }
    }
}

#[test]
fn ranges_and_splashes_are_measured_to_its_walls() {
    let mut world = world_on(field());
    let building = world.add(depot(10.0));
    for (gap, fires) in [(1.9, true), (2.1, false)] {
        let unit = world.add_armed(
            gunner().position(vec3(9.0, 6.5 + gap, 0.0)),
            Weapon::instant().range(2.0).damage(1.0),
        );
        assert_eq!(world.log(SECOND).dealt_to(building) > 0.0, fires);
        world.remove_unit(unit).unwrap();
        let blast = vec3(11.0, -6.0 - gap, 0.5);
        world.shoot_with(
            world.shot("Flash", blast + Vec3::Z, blast).damage(1.0),
            Munition::new().splash(Splash::new([(2.0, 1.0)])),
        );
        assert_eq!(world.finish().dealt_to(building) > 0.0, fires);
    }
}

#[test]
fn a_building_sees_and_fires_from_its_roof_and_its_own_side_does_it_no_harm() {
    let mut world = world_on(field());
    let munition = world.add_munition(Munition::new().hits_solids(true)).unwrap();
    let building = world.add_armed(
        depot(10.0).team(0).sight(9.0),
        world.weapon("Dart").munition(munition).damage(1.0),
    );
    let target = world.add(foe(east(7.4)));
    world.shoot(world.shot("Dart", vec3(20.0, 0.0, 1.0), east(0.0)).munition(munition).damage(9.0));
    let log = world.log(SECOND);
    assert_eq!([target, building].map(|unit| log.dealt_to(unit)), [1.0, 0.0]);
}

#[test]
fn a_building_takes_its_box_with_it_and_refuses_what_it_cannot_do() {
    assert!(world().spawn(depot(0.0)).is_err());
    let mut world = world_on(field());
    assert!(world.spawn(depot(0.0).controller(ControllerId::AI)).is_err());
    let building = world.add(depot(0.0).facing(90.0));
    world.move_unit(building, east(20.0)).unwrap();
    assert_eq!(
        [0.0, 25.0].map(|x| world.terrain().unwrap().is_blocked(vec2(x, 0.0))),
        [false, true]
    );
    assert!(world.set_velocity(building, Vec3::X).is_err());
    assert!(world.launch(world.shot("Dart", Vec3::ZERO, Vec3::X).cargo(building)).is_err());
}
