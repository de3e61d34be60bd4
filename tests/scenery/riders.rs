//! Bodies that are on a deck.

use crate::support::*;

fn turntable() -> Platform {
    deck([Vec3::Z]).rotation(PlatformRotation::own(0.0, 90.0))
}

fn offset(world: &World, rider: UnitId, platform: PlatformId) -> Vec3 {
    world.status(rider).position - world.platform(platform).unwrap().position
}

#[test]
fn a_rider_turns_with_its_deck_for_a_minute_in_the_nearest_and_the_furthest_tier() {
    for tier in [0, 4] {
        let mut world = world();
        observe_from_tier(&mut world, tier);
        let platform = world.add_platform(turntable()).unwrap();
        let rider = world.add(pawn(vec3(2.0, 0.0, 1.0)));
        for tick in 1..=60 * SECOND {
            world.step();
            let (status, heading) = (world.status(rider), direction_at(tick as f32 * 90.0 / 32.0));
            assert_near(status.position.truncate().length(), 2.0, 1.0e-5);
            assert_at(status.position.truncate(), 2.0 * heading, 1.0e-3);
            assert_at(direction_at(status.facing), heading, 1.0e-2);
            assert_eq!((status.platform, status.tier), (Some(platform), tier));
        }
    }
}

#[test]
fn riders_keep_their_place_in_every_tick_of_100_reversals() {
    for tier in [0, 4] {
        let mut world = world();
        observe_from_tier(&mut world, tier);
        let shuttle = deck([Vec3::Z, vec3(3.0, 1.0, 3.0)]).kind(PlatformKind::Freezing);
        let platform = world.add_platform(shuttle.speed(17.0).pause(0.0)).unwrap();
        let places = [vec3(3.9, -3.9, 0.0), vec3(-1.0, 0.3, 0.0)];
        let riders = [pawn(places[0] + Vec3::Z), Unit::at(places[1] + Vec3::Z).body(Body::new())]
            .map(|unit| world.add(unit));
        let mut reversals = 0;
        while reversals < 100 {
            world.step();
            let is_reversal = |event: &&StageEvent| {
                use PlatformEventKind::{ReachedEnd, ReachedStart};
                matches!(event, StageEvent::Platform(at) if matches!(at.kind, ReachedEnd | ReachedStart))
            };
            reversals += world.stage_events().iter().filter(is_reversal).count();
            for (rider, place) in riders.into_iter().zip(places) {
                assert_near(offset(&world, rider, platform).distance(place), 0.0, 1.0e-5);
            }
        }
    }
}

#[test]
fn neither_a_shake_nor_a_rumble_moves_a_rider() {
    let mut world = world();
    let path = Path::through([Vec3::Z, vec3(8.0, 0.0, 1.0)]).rumble(0, Rumble::new(Vec3::Z, 0.5));
    let platform = world.add_platform(Platform::on(path.build().unwrap()).shake(0.5)).unwrap();
    let rider = world.add(pawn(Vec3::Z));
    world.set_active(platform, true).unwrap();
    let (mut poses, mut shaken) = (Vec::new(), 0);
    for _ in 0..2 * SECOND {
        world.step();
        world.read_platform_poses(1.0, &mut poses);
        shaken += u32::from(poses[0].1.position.distance(world.status(rider).position) > 0.1);
        assert_eq!(offset(&world, rider, platform), Vec3::ZERO);
    }
    assert!(shaken > 3 * SECOND / 2, "{shaken}");
}

#[test]
fn a_rider_walks_on_its_deck_and_falls_off_the_edge() {
    let mut world = world();
    let platform = deck([vec3(0.0, 0.0, 2.0), vec3(99.0, 0.0, 2.0)]).speed(3.0).active(true);
    let platform = world.add_platform(platform).unwrap();
    let rider = world.add_with(pawn(vec3(0.0, 0.0, 2.0)), Order::move_along(Vec2::Y));
    assert_at(world.second_of(rider), vec2(3.0, 2.0), 1.0e-3);
    assert_eq!(world.status(rider).platform, Some(platform));
    world.run(SECOND + 4);
    let status = world.status(rider);
    assert_eq!((status.platform, status.footing), (None, Footing::Airborne));
    world.run(SECOND);
    assert_eq!(world.status(rider).position.z, 0.0);
    assert_at(world.second_of(rider), vec2(0.0, 2.0), 1.0e-3);
}

#[test]
fn a_rider_falls_as_soon_as_its_deck_goes_even_asleep_and_far_away() {
    let mut world = world();
    observe_from_tier(&mut world, 4);
    let platform = world.add_platform(deck([4.9 * Vec3::Z])).unwrap();
    let rider = world.add(pawn(4.9 * Vec3::Z));
    world.run(5);
    assert!(world.status(rider).asleep);
    world.remove_platform(platform).unwrap();
    world.step();
    let status = world.status(rider);
    assert_eq!((status.platform, status.footing), (None, Footing::Airborne));
    world.run(SECOND + 1);
    assert_eq!(world.status(rider).position, Vec3::ZERO);
}

#[test]
fn a_ferry_takes_one_that_cannot_swim_over_water_and_high_over_blocked_cells() {
    let channel = flooded(relief(|x| if x.abs() < 8.0 { -5.0 } else { 0.0 }), -0.5);
    let wall = painted(field(), &rectangle([-3.0, -64.0], [3.0, 64.0]), Surface::Blocked);
    for (terrain, z) in [(channel, 0.1), (wall, 4.1)] {
        let mut world = world_on(terrain);
        let ferry = deck([vec3(-14.0, 0.0, z), vec3(14.0, 0.0, z)]).speed(7.0).active(true);
        let ferry = world.add_platform(ferry).unwrap();
        let rider = world.add(pawn(vec3(-14.0, 0.0, z)).body(Body::new().swim_speed(0.0)));
        world.run(3 * SECOND / 2);
        world.tell(rider, Order::move_along(Vec2::Y));
        assert_at(world.second_of(rider), vec2(7.0, 2.0), 1.0e-3);
        world.tell(rider, Order::halt());
        world.run(2 * SECOND);
        let status = world.status(rider);
        assert_at(status.position.truncate(), vec2(14.0, 2.0), 1.0e-3);
        assert_eq!((status.platform, status.footing), (Some(ferry), Footing::Ground));
    }
}

#[test]
fn a_rider_sleeps_on_a_still_deck_and_leaves_with_it() {
    let mut world = world();
    let platform = world.add_platform(deck([Vec3::Z, vec3(2.0, 0.0, 1.0)]).delay(0.5)).unwrap();
    let rider = world.add(pawn(vec3(1.0, 1.0, 1.0)));
    world.run(4);
    assert!(world.status(rider).asleep);
    world.set_active(platform, true).unwrap();
    for _ in 0..3 * SECOND {
        world.step();
        assert_at(offset(&world, rider, platform).truncate(), Vec2::ONE, 1.0e-6);
        let is_moving = world.platform(platform).unwrap().velocity != Vec3::ZERO;
        assert_eq!(world.status(rider).asleep, !is_moving, "{}", world.tick());
    }
    assert_eq!(world.place(rider), vec2(3.0, 1.0));
}

#[test]
fn riders_collide_as_they_would_on_a_still_deck() {
    let ends = |speed: f32| {
        let mut world = world();
        let platform = deck([Vec3::Z, vec3(0.0, 99.0, 1.0)]).speed(speed.max(1.0));
        let platform = world.add_platform(platform.active(speed > 0.0)).unwrap();
        let pusher = world.add_with(pawn(vec3(-2.0, 0.1, 1.0)), Order::move_along(Vec2::X));
        let pushed = world.add(pawn(Vec3::Z));
        for _ in 0..3 * SECOND / 2 {
            world.step();
            assert!(world.place(pusher).distance(world.place(pushed)) > 0.8);
        }
        [pusher, pushed].map(|rider| offset(&world, rider, platform).truncate())
    };
    let (still, moving) = (ends(0.0), ends(20.0));
    assert!(still[1].length() > 0.2, "{still:?}");
    assert_at(moving[0], still[0], 0.01);
    assert_at(moving[1], still[1], 0.01);
}

#[test]
fn a_puck_slides_as_far_on_a_moving_icy_deck_as_on_a_rink() {
    let puck = body_at(0.0, 0.0).velocity(Vec3::X * 3.0);
    let mut rink = world_on(painted(field(), &rectangle([-9.0; 2], [9.0; 2]), Surface::Ice));
    let expected = rink.add(puck);
    rink.run(8 * SECOND);

    let mut world = world();
    let floe = deck([Vec3::ZERO, 99.0 * Vec3::Y]).surface(Surface::Ice).active(true);
    let floe = world.add_platform(floe.size(vec3(16.0, 4.0, 0.25))).unwrap();
    let puck = world.add(body_at(0.0, 0.0));
    world.step();
    world.set_velocity(puck, Vec3::X * 3.0).unwrap();
    world.run(8 * SECOND);
    assert_eq!(world.status(puck).footing, Footing::Ice);
    assert!(rink.place(expected).x > 1.0);
    assert_at(offset(&world, puck, floe).truncate(), rink.place(expected), 0.01);
}

#[test]
fn a_puck_that_is_spawned_on_an_icy_deck_keeps_its_slide() {
    let mut world = world();
    world.add_platform(deck([Vec3::Z]).surface(Surface::Ice)).unwrap();
    let puck = world.add(Unit::at(Vec3::Z).body(Body::new()).velocity(Vec3::X * 3.0));
    assert!(world.second_of(puck).x > 2.0);
}

#[test]
fn a_crate_fares_as_an_idle_pawn_on_a_deck_that_sinks_grounds_or_tips() {
    let sea = || flooded(relief(|_| -9.0), 0.0);
    let sinks = || deck([2.0 * Vec3::Z, vec3(3.0, 0.0, -4.0)]);
    let tips = deck([9.0 * Vec3::Z, vec3(3.0, 0.0, 9.0), vec3(5.0, 0.0, 19.0)]);
    for (terrain, platform, height) in [
        (field(), sinks(), 2.0),
        (sea(), sinks(), 2.0),
        (field(), tips.rotation(PlatformRotation::Path), 9.0),
    ] {
        let [crated, manned] = [None, Some(ControllerId::PLAYER)].map(|controller| {
            let mut world = world_on(terrain.clone());
            world.add_platform(platform.clone().active(true)).unwrap();
            let rider = world.add(Unit::at(vec3(0.5, 0.5, height)).body(Body::new()));
            world.set_controller(rider, controller).unwrap();
            Vec::from_iter((0..8 * SECOND).map(|_| {
                world.step();
                world.status(rider)
            }))
        });
        for (one, other) in crated.iter().zip(&manned) {
            assert_eq!(one.footing, other.footing);
            assert!(one.position.distance(other.position) < 1.0e-3, "{one:?} {other:?}");
        }
        assert!(crated[1].platform.is_some() && crated.last().unwrap().platform.is_none());
    }
}

#[test]
fn a_tilted_deck_holds_a_rider_unless_it_is_icy_or_too_steep() {
    let cases =
        [(0.5, Surface::Ground, true), (0.5, Surface::Ice, false), (2.0, Surface::Ground, false)];
    for (rise, surface, holds) in cases {
        let mut world = world();
        let ramp = deck([9.0 * Vec3::Z, vec3(20.0, 0.0, 9.0 + 20.0 * rise)]).active(true);
        let ramp = ramp.rotation(PlatformRotation::Path).surface(surface);
        let ramp = world.add_platform(ramp).unwrap();
        let rider = world.add(pawn(vec3(1.0, 0.0, 9.0 + rise)));
        world.run(SECOND / 2);
        let offset = offset(&world, rider, ramp);
        assert_eq!(world.status(rider).platform, Some(ramp), "{rise} {surface:?}");
        assert_near(offset.z, rise * offset.x, 1.0e-3);
        if holds {
            assert_near(offset.x, 1.0, 1.0e-4);
        } else {
            assert!(offset.x < 0.9, "{rise} {surface:?} {offset}");
        }
    }
}
