//! Arrival, the other endings, and the events that report a flight.

use enfilade::{
    Arrival, EventKind, Outcome, Outro, Overlay, Phase, Target, Unit, Vec3, World, vec3,
};
use glam::DVec3;

use crate::support::*;

#[test]
fn the_arrival_test_decides_whether_height_counts() {
    let overhead = vec3(10.0, 0.0, 5.0);
    for (arrival, meets_point, meets_unit) in [
        (Arrival::Adaptive, true, false),
        (Arrival::Flat, true, true),
        (Arrival::Spatial, false, false),
    ] {
        let shot = Shot::new([Phase::throw().speed(8.0).arrival(arrival)]);
        let arrives = |shot: Shot| shot.fly().end().kind == EventKind::Ended(Outcome::Arrived);
        assert_eq!(arrives(shot.clone().at(overhead)), meets_point, "{arrival:?}");
        assert_eq!(arrives(shot.clone().at_unit(Unit::at(overhead))), meets_unit, "{arrival:?}");
        assert!(arrives(shot.at_unit(Unit::at(east(10.0)))));
    }
}

#[test]
fn a_phase_that_never_arrives_passes_through_its_target() {
    let shot = Shot::new([Phase::throw().speed(8.0).arrival(Arrival::Never)]);
    shot.at_unit(Unit::at(east(10.0)).radius(60_000.0)).fly().assert_ends(Outcome::Expired);
}

#[test]
fn arrivals_at_moving_targets_match_a_search_in_small_steps() {
    let (mut hits, mut misses) = (0, 0);
    for speed in [6.0_f32, 90.0, 2500.0] {
        for aside in (-12..=12).map(|step| 0.13 * step as f32) {
            // It would cross the missile's line at x = 11, but for `aside`.
            let drift = vec3(-0.2, 0.5, 0.3) * speed;
            let start = vec3(11.0, aside, 0.1) - drift * (11.0 / speed);
            let shot = Shot::new([Phase::throw().speed(speed)]).forward(Vec3::X).impact_range(0.25);
            let flight = shot.at_unit(Unit::at(start).velocity(drift).radius(0.5)).fly();

            let closing = DVec3::X - (drift / speed).as_dvec3();
            let touches = |x: &f64| (closing * *x).distance(start.as_dvec3()) <= 0.75;
            match (0..15_000).map(|step| f64::from(step) * 1.0e-3).find(touches) {
                Some(x) => {
                    let end = flight.assert_ends(Outcome::Arrived);
                    assert_at(end.position, east(x as f32), 3.0e-3);
                    assert_near(end.seconds * speed, x as f32, 3.0e-3);
                    let ticks = (flight.ticks() - 1) as f32 + end.fraction;
                    assert_near(ticks * TICK * speed, x as f32, 3.0e-3);
                    hits += 1;
                }
                None => {
                    flight.assert_ends(Outcome::Expired);
                    misses += 1;
                }
            }
        }
    }
    assert!(hits > 20 && misses > 20, "{hits} hits and {misses} misses");
}

#[test]
fn nothing_tunnels_at_the_greatest_speed() {
    for driver in [Phase::guidance(), Phase::throw(), Phase::ballistic(), Phase::parabola()] {
        for target in (1..40).map(|step| vec3(7.3 * step as f32, 200.0 - 11.0 * step as f32, 0.0)) {
            let flight = Shot::new([driver.clone().speed(1.0e6)]).at_unit(Unit::at(target)).fly();
            assert_near(
                flight.assert_ends(Outcome::Arrived).position.distance(target),
                REACH,
                0.01,
            );
            assert_eq!(flight.ticks(), 1);
        }
    }
}

#[test]
fn a_target_that_is_moved_through_a_missile_meets_it() {
    let shot = Shot::new([cruise(0.0)]).at_unit(Unit::at(east(10.0)).radius(0.9));
    let (world, unit, launch) = shot.prepare();
    let flight =
        Flight::record(world, launch, |w| w.move_unit(unit.unwrap(), east(-10.0)).unwrap());
    assert_near(flight.assert_ends(Outcome::Arrived).seconds / TICK, 1.0 + 9.0 / 20.0, 1.0e-4);
}

#[test]
fn a_last_arc_lands_where_its_target_no_longer_is() {
    let unit = Unit::at(east(10.0)).velocity(Vec3::Y);
    for arc in [Phase::ballistic().speed(7.0), Phase::parabola().speed(7.0)] {
        let flight = Shot::new([arc]).at_unit(unit).fly();
        assert_at(flight.assert_ends(Outcome::Landed).position, unit.position, 1.0e-4);
        assert_near(flight.end().seconds, 10.0 / 7.0, 1.0e-3);
    }
}

#[test]
fn an_arc_that_completes_while_blending_in_still_ends_the_flight() {
    let first = cruise(1.0).arrival(Arrival::Never).outro(Outro::blend(0.0, 500.0));
    let flight = Shot::new([first, Phase::ballistic().flight_time(0.5)]).at(east(5.0)).fly();
    assert_at(flight.assert_ends(Outcome::Arrived).position, east(5.0), 1.0e-4);
}

#[test]
fn a_missile_expires_as_it_leaves_the_bounds_on_any_side() {
    for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let shot = Shot::new([Phase::throw().speed(8.0)]).forward(direction);
        let flight = shot.world(|world| world.bounds(Vec3::splat(-4.9), Vec3::splat(4.9))).fly();
        assert_at(flight.assert_ends(Outcome::Expired).position, direction * 5.0, 1.0e-4);
    }
}

#[test]
fn a_missile_expires_after_the_longest_flight_which_is_a_minute_by_default() {
    let shot = Shot::new([cruise(0.1).timeout(1.0), Phase::new().timeout(100.0)]);
    assert_eq!(shot.fly().assert_ends(Outcome::Expired).seconds, 8.0);
    let by_default = shot.world(|_| World::builder()).fly();
    assert_eq!(by_default.assert_ends(Outcome::Expired).seconds, 60.0);
}

#[test]
fn events_tell_of_the_launch_each_phase_and_the_end() {
    let from = vec3(1.0, 0.0, 0.0);
    let phases = [cruise(8.0).outro(Outro::blend(2.0, 3.0)), Phase::new().outro(4.0), Phase::new()];
    let (mut world, target, launch) =
        Shot::new(phases).from(from).at_unit(Unit::at(east(9.0))).prepare();
    let launcher = world.spawn(Unit::at(from)).unwrap();
    world.step();
    let flight = Flight::record(world, launch.launcher(launcher), |_| ());
    let expected = [
        (EventKind::Launched, 0, 0.0),
        (EventKind::PhaseBegan, 1, 2.0),
        (EventKind::PhaseBegan, 2, 4.0),
        (EventKind::Ended(Outcome::Arrived), 2, 8.0 - REACH),
    ];
    assert_eq!(flight.events.len(), expected.len());
    for (event, (kind, phase, flown)) in flight.events.iter().zip(expected) {
        assert_eq!((event.kind, event.phase, event.missile), (kind, phase, flight.path[0].id));
        assert_eq!((event.launcher, event.target.unit()), (Some(launcher), target));
        assert_at(event.position, from + east(flown), 1.0e-4);
        assert_near(event.seconds, flown / 8.0, 1.0e-4);
    }
}

#[test]
fn an_ending_names_no_target_that_is_gone() {
    for (removed_at, host_ends_at) in [(3, None), (3, Some(3)), (3, Some(9)), (99, None)] {
        let shot = Shot::new([cruise(8.0)]).at_unit(Unit::at(east(5.0)).tag(7));
        let (mut world, unit, launch) = shot.prepare();
        let (unit, missile) = (unit.unwrap(), world.launch(launch).unwrap());
        let end = loop {
            if world.tick() == removed_at {
                world.remove_unit(unit).unwrap();
            }
            if Some(world.tick()) == host_ends_at {
                world.remove_missile(missile).unwrap();
            }
            if let Some(end) = world.step().iter().find(|event| event.kind.outcome().is_some()) {
                break *end;
            }
        };
        let expected =
            if removed_at == 3 { (Target::Point(east(5.0)), 0) } else { (unit.into(), 7) };
        assert_eq!((end.target, end.target_tag), expected);
    }
}

#[test]
fn a_flight_takes_the_same_path_at_any_tick_rate() {
    let phases = [
        Phase::throw().speed(6.0).gravity(5.0).throw_direction(Vec3::ONE).timeout(0.5),
        cruise(4.0).acceleration(6.0).turn_rate(40.0).turn_acceleration(60.0).timeout(1.0),
        Phase::ballistic().flight_time(1.0).overlay_scales([0.5]),
    ];
    let shot = Shot::new(phases).overlay(Overlay::revolver(20.0)).at(east(20.0)).impact_range(0.0);
    let fly = |rate: usize| shot.clone().world(|world| world.tick_rate(rate as f32)).fly();
    let finest = fly(1000);
    for rate in [10, 20, 50, 250] {
        let flight = fly(rate);
        for (tick, status) in flight.path.iter().enumerate() {
            // Stepping is of the first order, so its error is in proportion to the tick.
            let expected = finest.path[tick * 1000 / rate].position;
            assert_at(status.position, expected, 8.0 / rate as f32);
        }
        assert_near(flight.assert_ends(Outcome::Arrived).seconds, 2.5, 1.0e-3);
    }
}
