//! Units that missiles carry.

use crate::ground::everywhere;
use crate::support::*;

/// Its centre is half a cell above its feet.
fn walker(x: f32, y: f32) -> Unit {
    body_at(x, y).hover(0.5)
}

/// Throws a unit so that its centre comes down at a point.
fn toss(world: &mut World, unit: UnitId, to: Vec3) -> MissileId {
    let from = world.status(unit).position;
    world.shoot(world.shot("Lob", from, to).impact_range(0.0).cargo(unit))
}

#[test]
fn a_pawn_follows_its_missile_up_a_cliff_and_then_walks_on() {
    let mut world = world_on(relief(|x| if x < 4.0 { 0.0 } else { 3.0 }));
    let pawn = world
        .add_with(walker(0.0, 0.0).controller(ControllerId::PLAYER), Order::move_along(Vec2::Y));
    let missile = toss(&mut world, pawn, vec3(8.0, 0.0, 3.5));
    for _ in 1..SECOND {
        world.step();
        let status = world.status(pawn);
        assert_at(status.position, world.missile(missile).unwrap().position, 1.0e-5);
        assert_eq!((status.carried, status.footing), (true, Footing::Airborne));
        assert_near(status.velocity.x, 8.0, 1.0e-3);
    }
    world.finish();
    assert_at(world.status(pawn).position, vec3(8.0, 0.0, 3.5), 1.0e-3);
    assert!(!world.status(pawn).carried);
    world.run(SECOND);
    assert!(world.second_of(pawn).y > 1.9);
    assert_eq!(world.status(pawn).footing, Footing::Ground);
}

#[test]
fn it_crosses_a_wall_and_goes_no_lower_than_it_would_stand() {
    let wall = Region::Rectangle(vec2(3.0, -9.0), vec2(5.0, 9.0));
    let mut world = world_on(painted(field(), &wall, Surface::Blocked));
    let body = world.add(walker(0.0, 0.0));
    world.shoot(world.shot("Dart", Vec3::ZERO, east(8.0)).impact_range(0.0).cargo(body));
    for tick in 1..=16 {
        world.step();
        assert_at(world.status(body).position, vec3(0.5 * tick as f32, 0.0, 0.5), 1.0e-3);
    }
    assert_eq!(world.missile_count(), 0);
}

#[test]
fn it_can_be_put_on_a_platform_and_taken_off_again() {
    let mut world = world_on(field());
    let path = Path::through([vec3(8.0, 0.0, 3.0), vec3(8.0, 20.0, 3.0)]).build().unwrap();
    let deck =
        world.add_platform(Platform::on(path).size(vec3(6.0, 6.0, 0.25)).active(true)).unwrap();
    let body = world.add(walker(0.0, 0.0));
    toss(&mut world, body, vec3(8.0, 1.0, 3.5));
    world.run(SECOND + 4);
    assert_eq!(world.status(body).platform, Some(deck));
    assert_near(world.second_of(body).y, 1.0, 1.0e-3);
    assert_near(world.status(body).position.z, 3.5, 1.0e-3);
    toss(&mut world, body, Vec3::Z * 0.5);
    world.run(2 * SECOND);
    assert_at(world.status(body).position, Vec3::Z * 0.5, 1.0e-3);
    assert_eq!(world.status(body).platform, None);
}

#[test]
fn it_keeps_no_slide_from_before_the_flight_or_from_it() {
    for ice in [Ice::default(), ClassicIce::new().into()] {
        let terrain = painted(field(), &everywhere(), Surface::Ice);
        let mut world = builder().terrain(terrain).ice(ice).build().unwrap();
        let body = world.add(walker(0.0, 0.0).velocity(Vec3::Y * 5.0));
        world.run(4);
        toss(&mut world, body, vec3(8.0, 0.0, 0.5));
        world.run(2 * SECOND);
        assert_at(world.status(body).position, vec3(8.0, 0.0, 0.5), 1.0e-3);
        assert_eq!(world.status(body).footing, Footing::Ice);
        world.set_velocity(body, east(5.0)).unwrap();
        assert!(world.second_of(body).x > 1.0);
    }
}

#[test]
fn it_collides_with_nothing_until_it_is_put_down() {
    for unit in [walker(0.0, 0.0), walker(0.0, 0.0).controller(ControllerId::PLAYER)] {
        let mut world = world_on(field());
        let [carried, passed, met] =
            [unit, walker(3.0, 0.25), walker(8.0, 0.25)].map(|it| world.add(it));
        world.shoot(world.shot("Slow", Vec3::Z * 0.5, vec3(8.0, 0.0, 0.5)).cargo(carried));
        world.finish();
        assert_eq!([passed, met].map(|unit| world.place(unit)), [vec2(3.0, 0.25), vec2(8.0, 0.25)]);
        world.run(SECOND);
        assert!(world.place(carried).distance(world.place(met)) > 0.99);
    }
}

#[test]
fn it_falls_from_where_its_missile_is_removed_or_shot_down() {
    for is_shot in [false, true] {
        let mut world = world_on(field());
        let body = world.add(walker(0.0, 0.0));
        let missile = toss(&mut world, body, vec3(8.0, 0.0, 0.5));
        world.run(SECOND / 2);
        if is_shot {
            world.shoot(world.shot("Fast", world.status(body).position, missile));
            world.step();
        } else {
            world.remove_missile(missile).unwrap();
        }
        assert!(!world.status(body).carried);
        world.run(SECOND / 2);
        assert_at(world.status(body).position, vec3(4.0, 0.0, 5.5 - 9.8 / 8.0), 0.1);
        world.run(SECOND);
        assert_at(world.status(body).position, vec3(4.0, 0.0, 0.5), 1.0e-3);
    }
}

#[test]
fn a_missile_that_is_removed_before_it_flies_leaves_its_cargo_as_it_was() {
    let mut world = world_on(field());
    let body = world.add(walker(1.0, 2.0));
    let missile = toss(&mut world, body, east(8.0));
    world.remove_missile(missile).unwrap();
    world.run(4);
    let status = world.status(body);
    assert_eq!((status.position, status.carried), (vec3(1.0, 2.0, 0.5), false));
}

#[test]
fn a_missile_whose_cargo_is_gone_flies_on_and_takes_no_newcomer() {
    let mut world = world_on(field());
    let body = world.add(walker(0.0, 0.0));
    let missile = toss(&mut world, body, east(8.0));
    world.run(4);
    world.remove_unit(body).unwrap();
    world.step();
    let newcomer = world.add(walker(-5.0, 0.0));
    assert!(!world.status(newcomer).carried);
    world.finish().ending(missile, Outcome::Arrived);
    assert_eq!(world.place(newcomer), vec2(-5.0, 0.0));
}

#[test]
fn its_own_missile_spares_it_but_others_do_not() {
    let mut world = world();
    let [rider, other] = [Vec3::ZERO, vec3(8.0, 1.0, 0.0)].map(|at| world.add(foe(at)));
    let munition = Munition::new().hits_units(Teams::All).splash(Splash::new([(3.0, 0.5)]));
    world.shoot_with(world.shot("Slow", Vec3::ZERO, east(8.0)).cargo(rider).damage(2.0), munition);
    world.shoot(world.shot("Dart", vec3(4.0, 12.0, 0.0), rider).damage(5.0));
    assert_eq!(world.finish().amounts(), [(rider, 5.0), (other, 1.0)]);
    assert_at(world.status(rider).position, east(8.0 - REACH), 1.0e-3);
}

#[test]
fn it_is_drawn_with_its_missile_and_found_where_it_is() {
    let mut world = world_on(field());
    let body = world.add(walker(0.0, 0.0));
    toss(&mut world, body, vec3(30.0, 0.0, 0.5));
    let (mut units, mut missiles, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 1..SECOND {
        world.step();
        world.read_unit_poses(0.3, &mut units);
        world.read_missile_poses(0.3, &mut missiles);
        assert_at(units[0].position, missiles[0].position, 1.0e-4);
        world.units_within(world.place(body), 0.01, &mut found).unwrap();
        assert_eq!(found, [body]);
    }
}
