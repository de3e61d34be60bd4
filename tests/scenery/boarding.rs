//! How a body comes to be on a deck.

use crate::support::*;

#[test]
fn a_pawn_steps_onto_a_low_deck_and_passes_under_a_high_one() {
    for (height, boards) in [(0.0, true), (0.39, true), (0.76, false)] {
        let mut world = world();
        let platform = world.add_platform(deck([height * Vec3::Z])).unwrap();
        let walker = world.add_with(ai_at(-9.0, 0.0), Order::go_to(Vec2::ZERO));
        world.run(5 * SECOND);
        let status = world.status(walker);
        assert_eq!(status.platform, boards.then_some(platform), "{height}");
        assert_eq!(status.position, if boards { height * Vec3::Z } else { Vec3::ZERO });

        world.tell(walker, Order::go_to(vec2(9.0, 0.0)));
        world.run(5 * SECOND);
        let status = world.status(walker);
        assert_eq!((status.platform, status.position), (None, 9.0 * Vec3::X));
    }
}

#[test]
fn a_falling_body_lands_on_the_highest_deck_below_it_at_any_speed() {
    for height in [4.0, 2000.0] {
        let mut world = world();
        let [_, upper, _] =
            [1.0, 3.0, 3000.0].map(|height| world.add_platform(deck([height * Vec3::Z])).unwrap());
        let faller = world.add(pawn(height * Vec3::Z));
        world.run(22 * SECOND);
        let status = world.status(faller);
        assert_eq!((status.platform, status.position), (Some(upper), 3.0 * Vec3::Z));
    }
}

#[test]
fn a_body_that_is_spawned_or_put_on_a_fast_deck_rides_from_the_next_tick() {
    let mut world = world();
    let platform = deck([Vec3::Z, vec3(999.0, 0.0, 1.0)]).speed(320.0).active(true);
    let platform = world.add_platform(platform).unwrap();
    let moved = world.add(pawn(vec3(0.0, 50.0, 0.0)));
    world.run(3);
    let middle = world.platform(platform).unwrap().position;
    let spawned = world.add(pawn(middle + Vec3::Y));
    world.move_unit(moved, middle - Vec3::Y).unwrap();
    world.step();
    assert_at(world.place(spawned), vec2(40.0, 1.0), 1.0e-4);
    assert_at(world.place(moved), vec2(40.0, -1.0), 1.0e-4);

    world.move_unit(moved, vec3(0.0, 50.0, 0.0)).unwrap();
    world.step();
    let status = world.status(moved);
    assert_eq!((status.platform, status.position), (None, vec3(0.0, 50.0, 0.0)));
}

#[test]
fn a_lift_catches_a_sleeper_from_below_and_sets_it_down_again() {
    for speed in [1.0, 100.0] {
        let mut world = world();
        let lift = world.add_platform(deck([-Vec3::Z, 5.0 * Vec3::Z]).speed(speed)).unwrap();
        let sleeper = world.add(pawn(Vec3::X));
        world.run(4);
        assert!(world.status(sleeper).asleep);
        for is_rising in [true, false] {
            world.set_active(lift, is_rising).unwrap();
            for _ in 0..7 * SECOND {
                world.step();
                let height = world.platform(lift).unwrap().position.z.max(0.0);
                assert_near(world.status(sleeper).position.z, height, 2.0e-3);
            }
            assert_eq!(world.status(sleeper).platform, is_rising.then_some(lift));
        }
    }
}

#[test]
fn a_jumper_goes_on_with_its_deck_and_lands_where_it_took_off() {
    let mut world = world();
    let platform = world.add_platform(deck([Vec3::Z, vec3(99.0, 0.0, 1.0)]).active(true)).unwrap();
    let jumper = world.add(pawn(Vec3::Z));
    world.step();
    world.tell(jumper, Order::jump());
    world.run(SECOND / 2);
    let status = world.status(jumper);
    assert_eq!((status.platform, status.footing), (Some(platform), Footing::Airborne));
    assert_near(status.position.z, 1.0 + 5.0 * 0.5 - 9.8 * 0.25 / 2.0, 1.0e-4);
    world.run(SECOND);
    let status = world.status(jumper);
    assert_eq!((status.platform, status.position.z), (Some(platform), 1.0));
    assert_near(world.platform(platform).unwrap().position.x - status.position.x, 0.0, 1.0e-4);
}

#[test]
fn a_blocked_deck_bears_nobody_and_no_deck_bears_a_flier_or_a_sphere() {
    let mut world = world();
    world.add_platform(deck([Vec3::Z]).surface(Surface::Blocked)).unwrap();
    let faller = world.add(pawn(Vec3::Z));
    world.add_platform(deck([vec3(20.0, 0.0, 0.0), vec3(29.0, 0.0, 0.0)]).active(true)).unwrap();
    let sphere = world.add(Unit::at(vec3(20.0, 2.0, 0.0)));
    let flier = pawn(vec3(20.0, 0.0, 0.0)).body(Body::new().fly_speed(4.0));
    let flier = world.add_with(flier, Order::fly(2.0));
    world.run(SECOND);
    assert_eq!(world.status(faller).position, Vec3::ZERO);
    assert_eq!(world.place(sphere), vec2(20.0, 2.0));
    assert_eq!(world.second_of(flier), Vec2::ZERO);
}
