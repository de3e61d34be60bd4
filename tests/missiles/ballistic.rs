//! Ballistic arcs.

use enfilade::{Outcome, Outro, Phase, Unit, Vec3, vec3};

use crate::support::*;

const GOAL: Vec3 = vec3(12.0, 16.0, 3.0);

fn lob(phases: impl IntoIterator<Item = Phase>) -> Shot {
    Shot::new(phases).at_unit(Unit::at(GOAL)).impact_range(0.0)
}

fn ground_speed(flight: &Flight, tick: usize) -> f32 {
    flight.path[tick].velocity.truncate().length()
}

#[test]
fn the_arc_is_exact_for_any_gravity() {
    let timings = [Phase::ballistic().flight_time(2.5).speed(99.0), Phase::ballistic().speed(8.0)];
    for timed in timings {
        let with = |gravity: f32| (timed.clone().gravity(gravity), gravity);
        for (phase, gravity) in [(timed.clone(), 9.8), with(30.0), with(0.0), with(-4.0)] {
            let flight = lob([phase]).fly();
            for status in &flight.path[1..] {
                let time = status.seconds;
                let expected = GOAL * (time / 2.5) + Vec3::Z * 0.5 * gravity * time * (2.5 - time);
                assert_at(status.position, expected, 1.0e-3);
                assert_at(status.forward, status.velocity.normalize(), 1.0e-3);
            }
            assert_near(flight.assert_ends(Outcome::Arrived).seconds, 2.5, 1.0e-3);
        }
    }
}

#[test]
fn flight_time_and_speed_have_ranges() {
    let seconds = |phase| lob([phase]).salvo().into_iter().map(|flight| flight.end().seconds);
    assert_fills(seconds(Phase::ballistic().flight_time((1.0, 2.0))), 1.0, 3.0);
    assert_fills(seconds(Phase::ballistic().speed((5.0, 5.0))).map(|time| 20.0 / time), 5.0, 10.0);
}

#[test]
fn speed_is_its_own_then_an_earlier_arcs_then_the_greatest_then_the_least() {
    let limited = Phase::ballistic().min_speed(4.0).max_speed(6.0).acceleration(9.0);
    for (first, second, expected) in [
        (Phase::ballistic().speed(7.0), limited.clone().speed(30.0), 30.0),
        (Phase::ballistic().speed(7.0), limited.clone(), 7.0),
        (Phase::ballistic().flight_time(2.0), Phase::new(), 10.0),
        (cruise(7.0), limited, 6.0),
        (cruise(7.0), Phase::ballistic().min_speed(4.0), 4.0),
    ] {
        let flight = lob([first.timeout(4.0 * TICK), second]).fly();
        assert_near(ground_speed(&flight, 5), expected, 1.0e-3);
        assert_near(ground_speed(&flight, 20), expected, 1.0e-3);
    }
}

#[test]
fn a_flight_time_holds_at_any_distance_and_by_either_test() {
    for (distance, rate) in
        [0.0, 0.05, 0.3, 2.0, 300.0].into_iter().flat_map(|it| TICK_RATES.map(|rate| (it, rate)))
    {
        let shot = Shot::new([Phase::ballistic().flight_time(1.97)]).tick_rate(rate);
        let unit = Unit::at(east(distance)).radius(1.0);
        for shot in [
            shot.clone().at(east(distance)),
            shot.clone().at_unit(unit),
            shot.at_unit(unit.velocity(Vec3::Y * 0.4)),
        ] {
            assert_near(shot.fly().assert_ends(Outcome::Arrived).seconds, 1.97, 1.0e-3);
        }
    }
}

#[test]
fn a_timed_arc_still_meets_a_target_that_comes_to_it() {
    let shot = Shot::new([Phase::ballistic().flight_time(2.0).gravity(0.0)]);
    let flight = shot.at_unit(Unit::at(east(20.0)).velocity(east(-10.0))).fly();
    assert_near(flight.assert_ends(Outcome::Arrived).seconds, (20.0 - REACH) / 20.0, 1.0e-3);
}

#[test]
fn flight_time_is_not_inherited() {
    let flight = lob([Phase::ballistic().flight_time(2.0).timeout(1.0), Phase::new()]).fly();
    assert_near(flight.end().seconds, 2.0, 1.0e-3);
}

#[test]
fn the_arc_goes_to_where_the_target_was_as_its_phase_began() {
    let drift = vec3(0.0, -3.0, 0.0);
    let phases = [cruise(1.0).timeout(1.0), Phase::ballistic().flight_time(1.0)];
    let flight = lob(phases).at_unit(Unit::at(GOAL).velocity(drift)).fly();
    assert_at(flight.assert_ends(Outcome::Landed).position, GOAL + drift, 1.0e-3);
}

#[test]
fn a_reaimed_arc_meets_a_moving_target() {
    let unit = Unit::at(GOAL).velocity(vec3(2.0, -3.0, 0.5));
    let fly = |phase: Phase| lob([phase.reaim(true)]).at_unit(unit).fly();
    let (timed, paced) =
        (fly(Phase::ballistic().flight_time(1.3)), fly(Phase::ballistic().speed(9.0)));
    for end in [&timed, &paced].map(|flight| flight.assert_ends(Outcome::Arrived)) {
        assert_at(end.position, GOAL + unit.velocity * end.seconds, 1.0e-3);
    }
    assert_near(timed.end().seconds, 1.3, 1.0e-3);
    assert_near(ground_speed(&paced, 30), 9.0, 0.1);
}

/// A level arc of 4 seconds, and a phase after it.
fn with_altitude_outro(change: impl FnOnce(Phase) -> Phase) -> Shot {
    let arc = change(Phase::ballistic().flight_time(4.0));
    Shot::new([arc, Phase::new(), cruise(50.0)]).at(east(40.0))
}

/// The share of that arc's apex height at a tick.
fn altitude(tick: usize) -> f32 {
    1.0 - (tick as f32 / 64.0 - 1.0).powi(2)
}

#[test]
fn an_altitude_outro_is_a_share_of_the_apex_on_the_way_up_or_down() {
    for mark in [0.3_f32, 0.9, -0.9, -0.3] {
        let flight = with_altitude_outro(|arc| arc.outro_altitude(mark)).fly();
        let crossing = 64.0 * (1.0 - mark.signum() * (1.0 - mark.abs()).sqrt());
        assert_eq!(flight.began(1), crossing.ceil() as usize);
        assert_eq!(flight.end().phase, 1, "the altitude outro was inherited");
    }
}

#[test]
fn an_altitude_outro_can_blend_over_the_apex() {
    let flight = with_altitude_outro(|arc| arc.outro_altitude(Outro::blend(0.75, -0.75))).fly();
    assert_eq!(flight.began(1), 32);
    assert_near(flight.path[64].blend.unwrap(), 0.5, 0.02);
    assert_eq!(flight.path[96].phase, 1);
}

#[test]
fn an_altitude_outro_has_a_range() {
    let salvo = with_altitude_outro(|arc| arc.outro_altitude(Outro::at((0.3, 0.6)))).salvo();
    let around = |tick| 0.5 * (altitude(tick - 1) + altitude(tick));
    assert_fills(salvo.iter().map(|flight| around(flight.began(1))), 0.3, 0.9);
}

#[test]
fn of_two_kinds_of_outro_the_first_reached_counts() {
    for (distance, tick) in [(0.1, 1), (30.0, 32)] {
        let flight = with_altitude_outro(|arc| arc.outro_altitude(0.75).outro(distance)).fly();
        assert_eq!(flight.began(1), tick);
    }
}

#[test]
fn the_next_phase_takes_over_when_an_arc_is_complete() {
    let unit = Unit::at(east(10.0)).velocity(Vec3::Y);
    for arc in [Phase::ballistic().flight_time(1.0), Phase::parabola().speed(10.1)] {
        let flight = Shot::new([arc.outro(50.0), cruise(9.0)]).at_unit(unit).fly();
        assert_eq!(flight.began(1), 32);
        assert_at(flight.path[32].position, unit.position, 1.0e-4);
        flight.assert_ends(Outcome::Arrived);
    }
}

#[test]
fn a_shot_straight_up_is_timed_by_a_tenth_of_its_height() {
    let flight = lob([Phase::ballistic().speed(2.0)]).at_unit(Unit::at(Vec3::Z * 10.0)).fly();
    assert_near(flight.assert_ends(Outcome::Arrived).seconds, 1.0 / 2.0, 1.0e-3);
}

#[test]
fn with_no_time_and_no_speed_it_stands_still() {
    assert_eq!(lob([Phase::ballistic()]).fly().assert_ends(Outcome::Expired).position, Vec3::ZERO);
}
