//! Speed, inheritance, and the ways that one phase hands over to the next.

use enfilade::{Arrival, Blend, Outcome, Outro, Phase, ThrowFacing, Unit, Vec3, vec3};

use crate::support::*;

/// Exactly a quarter of a cell a tick, so that marks fall on known ticks.
fn quarter_steps() -> Phase {
    cruise(8.0)
}

#[test]
fn speed_starts_at_zero_and_is_gained_before_each_move() {
    let flight = Shot::new([Phase::new().acceleration(16.0)]).fly();
    for tick in 1..40 {
        let sum_of_ticks = (tick * (tick + 1) / 2) as f32;
        assert_near(flight.path[tick].position.x, 16.0 * TICK * TICK * sum_of_ticks, 1.0e-4);
    }
}

#[test]
fn speed_is_clamped_in_every_driver_that_accelerates() {
    for driver in [Phase::guidance(), Phase::throw(), Phase::parabola()] {
        for (gain, least, most) in [(32.0, 0.0, 14.0), (-32.0, 3.0, 99.0), (0.0, 20.0, 5.0)] {
            let phase = driver.clone().speed(10.0).acceleration(gain);
            let flight = Shot::new([phase.min_speed(least).max_speed(most)]).fly();
            for tick in 1..20 {
                let expected = (10.0 + gain * TICK * tick as f32).max(least).min(most);
                assert_near(flight.speed(tick), expected, 1.0e-3);
            }
        }
    }
}

#[test]
fn a_slowing_missile_stops_and_does_not_reverse() {
    let flight = Shot::new([cruise(4.0).acceleration(-32.0)]).fly();
    assert_at(flight.end().position, east((3.0 + 2.0 + 1.0) * TICK), 1.0e-6);
}

#[test]
fn speed_and_acceleration_ranges_are_extras_drawn_once() {
    let salvo = Shot::new([Phase::new().speed((10.0, 4.0)).acceleration((2.0, 6.0))]).salvo();
    let gain = |flight: &Flight, tick| flight.speed(tick + 32) - flight.speed(tick);
    assert_fills(salvo.iter().map(|f| f.speed(32) - gain(f, 32)), 10.0, 14.0);
    assert_fills(salvo.iter().map(|f| gain(f, 1)), 2.0, 8.0);
    salvo.iter().for_each(|f| assert_near(gain(f, 1), gain(f, 33), 0.01));
}

#[test]
fn speed_carries_over_unless_the_phase_sets_its_own() {
    let first = quarter_steps().acceleration(32.0).max_speed(30.0).timeout(10.0 * TICK);
    let carried = Shot::new([first.clone(), Phase::new()]).fly();
    assert_near(carried.speed(11), 19.0, 1.0e-3);
    assert_near(carried.speed(40), 30.0, 1.0e-3);
    assert_near(Shot::new([first, Phase::new().speed(2.0)]).fly().speed(11), 3.0, 1.0e-3);
}

#[test]
fn speed_carries_out_of_a_throw_only_if_it_faces_its_direction() {
    for (facing, carried) in [(ThrowFacing::ThrowForward, 8.0), (ThrowFacing::LookAtTarget, 0.0)] {
        let throw = Phase::throw().speed(8.0).throw_direction(Vec3::Z).throw_facing(facing);
        let flight = Shot::new([throw.outro(1.0), Phase::guidance()]).fly();
        assert_near(flight.speed(5), carried, 1.0e-3);
    }
}

#[test]
fn an_inherited_range_is_not_drawn_again() {
    let first = quarter_steps().acceleration((0.0, 32.0)).timeout(10.0 * TICK);
    for flight in Shot::new([first, Phase::new()]).salvo() {
        assert_near(flight.speed(9) - flight.speed(8), flight.speed(13) - flight.speed(12), 1.0e-3);
    }
}

#[test]
fn outro_timeout_and_arrival_test_are_not_inherited() {
    let first = quarter_steps().outro(1.0).timeout(0.5).arrival(Arrival::Never);
    let flight = Shot::new([first, Phase::new(), Phase::new()]).at(east(20.0)).fly();
    assert_eq!(flight.assert_ends(Outcome::Arrived).phase, 1);
}

#[test]
fn gravity_is_inherited_only_while_the_driver_stays_the_same() {
    let first = Phase::throw().speed(8.0).gravity(4.0).timeout(TICK);
    for (second, gravity) in [(Phase::new(), 4.0), (Phase::ballistic().flight_time(2.0), 9.8)] {
        let path = Shot::new([first.clone(), second]).fly().path;
        assert_near(path[4].velocity.z - path[36].velocity.z, gravity, 0.01);
    }
}

#[test]
fn an_outro_counts_from_the_launch_or_back_from_the_target() {
    for (mark, tick) in [(3.0, 12), (3.1, 13), (-3.0, 28), (-2.9, 29), (0.0, 0)] {
        for outro in [Outro::at(mark), Outro::blend(mark, mark)] {
            let flight = Shot::new([quarter_steps().outro(outro), cruise(4.0)]);
            let flight = flight.at(east(10.0)).fly();
            assert_eq!(flight.began(1), tick, "{outro:?}");
            assert_near(flight.speed(tick + 1), 4.0, 1.0e-3);
        }
    }
}

#[test]
fn a_positive_outro_is_the_length_of_the_whole_core_path() {
    let away = Phase::throw().speed(8.0).throw_direction(Vec3::Y).outro(2.0);
    let flight = Shot::new([away, quarter_steps().outro(3.0), Phase::new()]).fly();
    assert_eq!([flight.began(1), flight.began(2)], [8, 12]);
}

#[test]
fn several_phases_can_end_in_one_tick() {
    let phases = [-9.0, -8.0, 0.1, 0.2, 0.0].map(|mark| quarter_steps().outro(mark));
    let flight = Shot::new(phases).at(east(5.0)).fly();
    assert_eq!([1, 2, 3, 4].map(|phase| flight.began(phase)), [0, 0, 1, 1]);
    // The last phase's outro of 0 must not have ended anything.
    assert_near(flight.assert_ends(Outcome::Arrived).seconds, (5.0 - REACH) / 8.0, 1.0e-4);
}

/// The distances flown at which each missile's blend began and ended.
fn blends(outro: Outro) -> Vec<(f32, f32)> {
    let shot = Shot::new([cruise(1.0).outro(outro), Phase::new()]).at(east(8.0));
    let span = |flight: &Flight| {
        let alone = flight.path.iter().find(|status| status.phase == 1).unwrap();
        (flight.path[flight.began(1)].flown, alone.flown)
    };
    shot.salvo().iter().map(span).collect()
}

#[test]
fn outro_ranges_are_added_to_marks_of_either_sign() {
    for origin in [0.0, -8.0] {
        let blends = blends(Outro::blend((origin + 1.0, 2.0), (origin + 4.0, 3.0)));
        assert_fills(blends.iter().map(|blend| blend.0), 1.0, 3.0);
        assert_fills(blends.iter().map(|blend| blend.1), 4.0, 7.0);
    }
}

#[test]
fn variance_never_pushes_a_blend_past_its_stop() {
    let blends = blends(Outro::blend((1.0, 5.0), 2.0));
    let (earliest, latest) = extremes(blends.iter().map(|blend| blend.1));
    assert_near(earliest, 2.0, TICK);
    assert_near(latest, 2.0, TICK);
}

#[test]
fn a_blend_runs_between_marks_of_any_signs() {
    for (from, to, length) in
        [(2.0, 6.0, 4.0), (-8.0, -3.0, 5.0), (2.0, -2.0, 6.0), (-8.0, 5.0, 3.0), (-8.0, 0.0, 8.0)]
    {
        let phases = [quarter_steps().outro(Outro::blend(from, to)), Phase::new()];
        let flight = Shot::new(phases).at(east(10.0)).fly();
        assert_eq!(flight.began(1), 8);
        assert_near(flight.path[16].blend.unwrap(), 2.0 / length, 1.0e-4);
    }
}

#[test]
fn each_blend_mixes_displacements_and_facings_along_its_curve() {
    type Curve = fn(f32) -> f32;
    let curves: [(Blend, Curve); 3] = [
        (Blend::Linear, |t| t),
        (Blend::Logarithmic, |t| 1.0 - (1.0 - t) * (1.0 - t)),
        (Blend::Exponential, |t| t * t),
    ];
    for (blend, curve) in curves {
        let ahead = Phase::throw().speed(8.0).blend(blend).outro(Outro::blend(0.0, 4.0));
        let left = Phase::new().speed(4.0).throw_direction(Vec3::X);
        let flight = Shot::new([ahead, left.throw_facing(ThrowFacing::ThrowForward)]).fly();
        for pair in flight.path.windows(2).take_while(|pair| pair[1].blend.is_some()) {
            let [before, progress] = [0, 1].map(|index| pair[index].blend.unwrap());
            let share = pair[1].velocity.y / 4.0;
            assert_near(share, curve(progress), 0.01);
            assert_near((progress - before) * 4.0, (8.0 - 4.0 * share) * TICK, 1.0e-5);
            assert_at(pair[1].velocity, east(8.0).lerp(vec3(0.0, 4.0, 0.0), share), 0.01);
            assert_at(pair[1].forward, Vec3::X.lerp(Vec3::Y, share).normalize(), 1.0e-3);
        }
    }
}

#[test]
fn a_blend_cannot_stall_on_a_still_or_an_opposed_phase() {
    // Against a still phase progress slows as 1 - t until that is a tenth, which takes 16 ln 10 ticks.
    // The last tenth then takes 16.
    let (still, opposed) = (Phase::new().max_speed(0.0), Phase::new().throw_direction(Vec3::Y));
    for (second, ticks) in [(still, 16.0 * (10.0_f32.ln() + 1.0)), (opposed, 16.0)] {
        let flight = Shot::new([Phase::throw().speed(8.0).outro(Outro::blend(0.0, 4.0)), second]);
        let over = flight.fly().path.iter().position(|status| status.phase == 1).unwrap();
        assert_near(over as f32, ticks, 0.05 * ticks);
    }
}

#[test]
fn a_blend_ends_at_its_mark_whatever_the_speeds() {
    for blend in [Blend::Linear, Blend::Logarithmic, Blend::Exponential] {
        for ((old, new), rate) in [(4.0, 8.0), (12.0, 2.0), (3.0, 20.0)].into_iter().zip(TICK_RATES)
        {
            let phases = [cruise(old).blend(blend).outro(Outro::blend(5.0, 7.0)), cruise(new)];
            let path = Shot::new(phases).tick_rate(rate).fly().path;
            let over = path.iter().position(|status| status.phase == 1).unwrap();
            assert!(path[over - 1].flown < 7.0 && path[over].flown > 7.0 - 1.0e-3, "{blend:?}");
        }
    }
}

#[test]
fn a_step_that_would_cross_an_outro_and_arrive_is_cut_at_the_outro() {
    for (speed, rate) in
        [40.0, 300.0, 5000.0].into_iter().flat_map(|speed| TICK_RATES.map(|rate| (speed, rate)))
    {
        let drivers = [
            cruise(speed),
            Phase::throw().speed(speed),
            Phase::parabola().speed(speed),
            Phase::ballistic().speed(speed).gravity(0.0),
        ];
        for (first, distance) in drivers.into_iter().flat_map(|it| [(it.clone(), 10.0), (it, 10.9)])
        {
            for mark in [-1.0, distance - 1.0] {
                let shot = Shot::new([first.clone().outro(mark), cruise(1.0)]).tick_rate(rate);
                let flight = shot.at(east(distance)).fly();
                let [.., began, end] = flight.events[..] else { panic!("{:?}", flight.events) };
                assert_at(began.position, east(distance - 1.0), 1.0e-3);
                assert_near(end.seconds - began.seconds, 1.0 - REACH, 2.0e-3);
            }
        }
    }
}

#[test]
fn a_step_is_cut_at_an_altitude_outro_and_at_the_end_of_a_blend() {
    let lob = Phase::ballistic().flight_time(2.5 * TICK).outro_altitude(-0.36);
    let flight = Shot::new([lob, cruise(1.0)]).at(east(10.0)).fly();
    assert_near(flight.assert_ends(Outcome::Arrived).seconds, 3.0 * TICK + 0.9, 1.0e-3);

    let phases =
        [cruise(320.0).outro(Outro::blend(0.0, 4.0)), Phase::new().outro(-1.0), cruise(1.0)];
    let path = Shot::new(phases).at(east(8.0)).fly().path;
    assert_at(path[1].position, east(4.0), 1.0e-4);
    assert_at(path[2].position, east(7.0), 1.0e-4);
}

#[test]
fn a_fast_missile_cannot_pass_through_a_small_outro() {
    let passing = Phase::throw().speed(500.0).outro(-1.0);
    let shot = Shot::new([passing, cruise(10.0)]).forward(Vec3::X).at(vec3(20.0, 0.6, 0.0));
    let flight = shot.fly();
    assert_at(flight.path[flight.began(1)].position, east(19.2), 1.0e-3);
    flight.assert_ends(Outcome::Arrived);
}

#[test]
fn an_outro_does_not_let_a_faster_target_escape() {
    let crossing = Unit::at(vec3(1.5, -6.0, 0.0)).velocity(Vec3::Y * 256.0);
    let shot = Shot::new([Phase::throw().speed(64.0).outro(-1.0), cruise(1.0)]).forward(Vec3::X);
    shot.at_unit(crossing).fly().assert_ends(Outcome::Arrived);
}

#[test]
fn crossing_the_stop_ends_a_blend_early() {
    let oncoming = Unit::at(east(12.0)).velocity(east(-8.0));
    let phases = [quarter_steps().outro(Outro::blend(-10.0, -2.0)), Phase::new()];
    let path = Shot::new(phases).at_unit(oncoming).fly().path;
    assert_near(path[19].blend.unwrap(), 15.0 / 32.0, 1.0e-4);
    assert_eq!((path[20].phase, path[20].blend), (1, None));
}

#[test]
fn the_outgoing_arrival_test_holds_during_a_blend() {
    let shot = |old, new| {
        let first = Phase::throw().speed(8.0).arrival(old).outro(Outro::blend(1.0, 9.0));
        Shot::new([first, Phase::new().arrival(new)]).at(east(5.0)).fly()
    };
    shot(Arrival::Flat, Arrival::Never).assert_ends(Outcome::Arrived);
    shot(Arrival::Never, Arrival::Flat).assert_ends(Outcome::Expired);
}

#[test]
fn a_timeout_counts_from_the_start_of_its_phase() {
    let phases = [quarter_steps().outro(1.0), Phase::new().timeout(0.5), Phase::new().timeout(1.0)];
    let flight = Shot::new(phases).fly();
    assert_eq!([flight.began(2), flight.ticks()], [4 + 16, 4 + 16 + 32]);
    flight.assert_ends(Outcome::Expired);
}

#[test]
fn a_timeout_starts_the_blend_early_and_keeps_its_length() {
    for outro in [Outro::blend(5.0, 7.0), Outro::blend(-7.0, -5.0), Outro::blend(5.0, -93.0)] {
        let flight = Shot::new([quarter_steps().outro(outro).timeout(0.25), Phase::new()]).fly();
        assert_eq!(flight.began(1), 8);
        assert_eq!(flight.path.iter().position(|status| status.phase == 1), Some(16));
    }
}

#[test]
fn a_still_phase_waits_for_its_timeout_whatever_its_outro() {
    let waiting = Phase::new().speed(5.0).max_speed(0.0).timeout(0.5).outro(0.0);
    let flight = Shot::new([waiting, quarter_steps().max_speed(8.0)]).fly();
    assert_eq!(flight.path[16].position, Vec3::ZERO);
    assert_at(flight.path[17].position, east(0.25), 1.0e-6);
}

#[test]
fn the_incoming_timeout_frees_a_blend_in_which_nothing_moves() {
    let still = Phase::new().max_speed(0.0).outro(Outro::blend(0.0, 4.0));
    let flight = Shot::new([still, Phase::new().timeout(0.5), Phase::new()]).fly();
    assert_eq!(flight.began(2), 16);
}
