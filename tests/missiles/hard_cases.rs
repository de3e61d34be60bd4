//! Cases that are easy to get wrong.

use enfilade::{Outcome, Overlay, Phase, Unit, Vec3, vec3};

use crate::support::*;

#[test]
fn a_fast_missile_arrives_between_two_of_its_positions() {
    let flight = Shot::new([cruise(100.0)]).at(east(10.9)).impact_range(0.25).fly();
    assert_at(flight.assert_ends(Outcome::Arrived).position, east(10.65), 1.0e-4);
    assert_eq!(flight.ticks(), 4);
}

#[test]
fn a_target_inside_the_turning_circle_is_circled_until_a_phase_can_turn_at_once() {
    let slow_turning = cruise(20.0).turn_rate(90.0);
    let fly = |phases: &[Phase]| {
        let shot = Shot::new(phases.to_vec()).forward(Vec3::X).at(Vec3::Y * 12.0);
        shot.world(|world| world.longest_flight(60.0)).fly()
    };
    let circling = fly(std::slice::from_ref(&slow_turning));
    circling.assert_ends(Outcome::Expired);
    let radius = 20.0 / 90.0_f32.to_radians();
    assert_near(circling.greatest(|status| status.position.length()), 2.0 * radius, 0.05);
    let last = Phase::new().turn_rate(Phase::INSTANT);
    fly(&[slow_turning.outro(30.0), last]).assert_ends(Outcome::Arrived);
}

#[test]
fn every_driver_copes_with_a_target_at_the_launch_point_above_it_or_behind() {
    let homing = [
        cruise(8.0),
        cruise(8.0).turn_rate(360.0),
        Phase::ballistic().speed(8.0),
        Phase::ballistic().flight_time(1.0),
        Phase::parabola().speed(8.0).arc_height(2.0),
    ];
    for target in [Vec3::ZERO, Vec3::Z * 10.0, east(-10.0)] {
        let fly = |phase| Shot::new([phase]).forward(Vec3::X).at_unit(Unit::at(target)).fly();
        for flight in homing.clone().map(fly) {
            assert!(flight.path.iter().all(|status| status.position.is_finite()));
            assert_at(flight.assert_ends(Outcome::Arrived).position, target, REACH + 1.0e-3);
        }
        let (outcome, end) = match target {
            Vec3::ZERO => (Outcome::Arrived, target),
            _ => (Outcome::Expired, east(64.0)),
        };
        assert_at(fly(Phase::throw().speed(8.0)).assert_ends(outcome).position, end, 1.0e-3);
    }
}

#[test]
fn a_missile_climbs_a_cliff_to_a_target_on_top() {
    let plain = cruise(10.0).clearance(0.5);
    let looking = plain.clone().clearance_lookahead(2.0).clearance_acceleration(75.0);
    for phase in [plain.clone(), plain.turn_rate(360.0), looking] {
        let shot = Shot::new([phase]).from(Vec3::Z * 0.5).at_unit(Unit::at(vec3(4.0, 0.0, 4.0)));
        let flight = shot.world(|world| world.terrain(cliff(3.0, 4.0))).fly();
        flight.assert_ends(Outcome::Arrived);
        assert!(least_height(&flight, &cliff(3.0, 4.0)) >= 0.0);
    }
}

#[test]
fn a_missile_flies_to_where_its_target_was_removed_and_ignores_newcomers() {
    let unit = Unit::at(east(10.0)).velocity(Vec3::Y * 32.0).radius(1.0);
    let (world, target, launch) = Shot::new([cruise(8.0)]).at_unit(unit).prepare();
    let flight = Flight::record(world, launch, |world| {
        if world.tick() == 5 {
            world.remove_unit(target.unwrap()).unwrap();
        }
        // One a tick, so that the slot is taken as soon as it is free.
        if world.tick() >= 5 {
            world.spawn(Unit::at(Vec3::ZERO).radius(20.0)).unwrap();
        }
    });
    let end = flight.assert_ends(Outcome::Arrived);
    assert_near(end.position.distance(vec3(10.0, 5.0, 0.0)), REACH, 1.0e-3);
}

#[test]
fn a_wide_orbit_on_a_short_flight_ends_on_the_target() {
    let shot = Shot::new([cruise(10.0).overlay_scales([2.0])]).overlay(Overlay::orbit(4.0));
    let flight = shot.at(east(6.0)).fly();
    assert_near(flight.greatest(|status| status.position.with_x(0.0).length()), 2.0, 0.05);
    assert_at(flight.path.last().unwrap().position, east(6.0), REACH + 10.0 * TICK);
    assert_at(flight.assert_ends(Outcome::Arrived).position, east(6.0), REACH + 1.0e-3);
}

#[test]
fn a_flight_time_takes_the_same_ticks_at_any_distance() {
    for distance in [1.0, 100.0] {
        let shot = Shot::new([Phase::ballistic().flight_time(0.6875)]).at(east(distance));
        let flight = shot.impact_range(0.0).fly();
        flight.assert_ends(Outcome::Arrived);
        assert_eq!(flight.ticks(), 22);
    }
}
