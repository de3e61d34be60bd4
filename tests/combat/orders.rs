//! The orders that fight.

use crate::ground::rectangle;
use crate::support::*;

fn soldier(world: &mut World, place: Vec2, weapon: &Weapon) -> UnitId {
    let unit = ai_at(place.x, place.y).radius(0.4).team(0).body(Body::new().walk_speed(4.0));
    world.add_armed(unit, weapon.clone())
}

fn rifle() -> Weapon {
    Weapon::instant().range(5.0).damage(1.0).period(0.25)
}

/// Its events over some seconds, but for its shots and waypoints.
fn endings(world: &mut World, unit: UnitId, seconds: u32) -> Vec<UnitEventKind> {
    let kinds = world.watch(unit, seconds * SECOND).into_iter().map(|(_, kind)| kind);
    kinds.filter(|kind| !["fired", "waypoint"].contains(&kind.name())).collect()
}

#[test]
fn an_attacker_closes_to_its_range_and_fires_until_its_target_is_dead() {
    for (weapon, start) in [
        (rifle(), 20.0),
        (rifle().min_range(3.0), 2.0),
        (rifle().turret(Turret::new(90.0).arc(40.0)), -3.0),
        (rifle().range(0.1), 9.0),
    ] {
        let mut world = world_on(field());
        let unit = soldier(&mut world, Vec2::ZERO, &weapon);
        let (nearer, target) = (
            world.add(foe(vec3(0.0, 30.0, 0.0))),
            world.add(body_at(start, 0.0).team(1).health(8.0)),
        );
        world.set_stance(&[unit], Stance::HoldFire).unwrap();
        world.tell(unit, Order::attack(target));
        world.tell(unit, Order::go_to(vec2(0.0, 27.0)).queued());
        let mut log = Log::default();
        while log.deaths.is_empty() {
            assert!(world.tick() < 400 && world.status(unit).order == Some("attack"), "{weapon:?}");
            log.step(&mut world);
        }
        let gap = world.place(unit).distance(vec2(start, 0.0)) - 0.9;
        assert!(
            gap >= weapon.min_range - 0.02
                && gap <= weapon.range + 1.0e-4
                && (start < 9.0 || gap > weapon.range - 0.7),
            "{gap}"
        );
        assert_eq!(
            endings(&mut world, unit, 12),
            [UnitEventKind::LostTarget, UnitEventKind::Arrived]
        );
        assert_eq!(world.log(SECOND).dealt_to(nearer), 0.0);
    }
}

#[test]
fn an_attacker_goes_round_a_wall_for_a_clear_line() {
    let mut world = world_on(field());
    world.add_solid(Solid::cuboid(east(3.0), vec3(1.0, 12.0, 8.0)).blocks(true)).unwrap();
    let unit = soldier(&mut world, Vec2::ZERO, &rifle().range(9.0));
    let target = world.add(body_at(6.0, 0.0).team(1).health(4.0));
    world.tell(unit, Order::attack(target));
    assert_eq!(
        (endings(&mut world, unit, 8), world.unit(target)),
        (vec![UnitEventKind::LostTarget], None)
    );
}

#[test]
fn an_attack_that_cannot_go_on_ends_with_an_event() {
    let moat = painted(field(), &rectangle([5.0, -500.0], [20.0, 500.0]), Surface::Blocked);
    for (terrain, target, sight, expected) in [
        (moat, body_at(25.0, 0.0), 40.0, UnitEventKind::Unreachable),
        (field(), foe(east(8.0)).velocity(Vec3::X * 9.0), 10.0, UnitEventKind::LostTarget),
        (field(), foe(vec3(8.0, 0.0, 5.0)), 10.0, UnitEventKind::Refused),
    ] {
        let mut world = world_on(terrain);
        let unit =
            world.add_armed(ai_at(0.0, 0.0).team(0).sight(sight), rifle().targets(Classes::GROUND));
        let target = world.add(target.team(1));
        world.tell(unit, Order::attack(target));
        assert_eq!(
            (endings(&mut world, unit, 10), world.status(unit).order),
            (vec![expected], None)
        );
    }
}

#[test]
fn an_attack_move_fights_what_it_sees_and_goes_on() {
    let mut world =
        world_on(painted(field(), &rectangle([22.0, 2.0], [38.0, 18.0]), Surface::Blocked));
    let unit = soldier(&mut world, Vec2::ZERO, &rifle());
    let enemies = [[12.0, 8.0], [16.0, -7.0], [10.0, 40.0]]
        .map(|[x, y]| world.add(body_at(x, y).team(1).health(6.0)));
    let out_of_reach = world.add(foe(vec3(30.0, 10.0, 0.0)));
    world.tell(unit, Order::attack_move(vec2(55.0, 0.0)));
    assert_eq!(endings(&mut world, unit, 40), [UnitEventKind::Arrived]);
    assert_eq!(enemies.map(|it| world.has_unit(it)), [false, false, true]);
    assert!(world.has_unit(out_of_reach) && world.place(unit).distance(vec2(55.0, 0.0)) < 0.1);
}

#[test]
fn those_behind_spread_round_those_that_fire_and_melee_units_surround() {
    // No more than 11 fit round the target at the first range.
    for (range, count, least) in [(0.2, 20, 8), (5.0, 30, 28)] {
        let mut world = world_on(field());
        let target = world.add_with(ai_at(0.0, 0.0).radius(1.0).team(1), Order::hold());
        for index in 0..count {
            let unit = soldier(
                &mut world,
                vec2(-12.0 - (index / 3) as f32, (index % 3) as f32 - 1.0),
                &rifle().range(range),
            );
            world.tell(unit, Order::attack_move(Vec2::ZERO));
        }
        world.run(14 * SECOND);
        let firing = world.log(SECOND / 4).dealt_to(target);
        assert!(firing >= least as f32 && world.place(target) == Vec2::ZERO, "{firing} of {count}");
    }
}

#[test]
fn a_holder_fires_but_stays() {
    let mut world = world_on(field());
    let unit = soldier(&mut world, Vec2::ZERO, &rifle());
    world.tell(unit, Order::hold());
    let [near, far] = [4.0, 8.0].map(|x| world.add(body_at(x, 0.0).team(1).health(2.0)));
    world.run(4 * SECOND);
    assert_eq!(
        (world.has_unit(near), world.has_unit(far), world.place(unit)),
        (false, true, Vec2::ZERO)
    );
}

#[test]
fn a_guard_follows_fights_what_comes_near_and_comes_back() {
    let mut world = world_on(field());
    let (unit, ward) = (
        soldier(&mut world, Vec2::ZERO, &rifle()),
        world.add_with(ai_at(3.0, 0.0).team(0), Order::go_to(vec2(20.0, 0.0))),
    );
    world.tell(unit, Order::guard(ward));
    let [near, far] = [9.0, 30.0].map(|y| world.add(body_at(15.0, y).team(1).health(4.0)));
    assert_eq!(endings(&mut world, unit, 16), []);
    assert_eq!(
        (world.has_unit(near), world.has_unit(far), world.status(unit).order),
        (false, true, Some("guard"))
    );
    assert!(world.place(unit).distance(vec2(20.0, 0.0)) < 4.0);
    world.remove_unit(ward).unwrap();
    assert_eq!(endings(&mut world, unit, 1), [UnitEventKind::LostTarget]);
}
