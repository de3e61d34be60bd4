//! Waves, orbits and revolvers.

use std::f32::consts::TAU;

use enfilade::{
    Arrival, MissileStatus, Outcome, Outro, Overlay, Phase, Polarity, Unit, Vec3, vec3,
};

use crate::support::*;

/// A straight flight of 60 cells, in one phase of this scale.
fn swaying(overlay: Overlay, scale: f32) -> Shot {
    straight([cruise(12.0).overlay_scales([scale])]).overlay(overlay)
}

fn straight(phases: impl IntoIterator<Item = Phase>) -> Shot {
    Shot::new(phases).at(east(60.0)).world(|world| world.longest_flight(40.0))
}

fn offset(status: &MissileStatus) -> Vec3 {
    status.position - status.core_position
}

/// The size of that flight's overlay, as a share of its scale: a cubic up, and one down.
fn envelope(flown: f32) -> f32 {
    let t = if flown < 30.0 { flown / 30.0 } else { (60.0 - REACH - flown) / (30.0 - REACH) };
    t * t * (3.0 - 2.0 * t)
}

fn wave(status: &MissileStatus, wavelength: f32) -> f32 {
    envelope(status.flown) * (TAU * status.flown / wavelength).sin()
}

/// How fast the offset went clockwise about +X in each tick from the second, in degrees a second.
fn spin(flight: &Flight) -> Vec<f32> {
    let rate = |pair: &[MissileStatus]| {
        let (from, to) = (offset(&pair[0]), offset(&pair[1]));
        from.cross(to).x.atan2(from.dot(to)).to_degrees() / TICK
    };
    flight.path[1..].windows(2).map(rate).collect()
}

#[test]
fn a_wave_is_a_sine_along_its_axis_that_swells_and_fades() {
    let tilted = Overlay::wave(7.0).axis(vec3(-3.0, 0.0, 4.0));
    for (overlay, axis) in [(Overlay::wave(7.0), Vec3::Y), (tilted, vec3(0.0, -0.6, 0.8))] {
        for status in &swaying(overlay, 1.5).fly().path {
            assert_at(offset(status), axis * 1.5 * wave(status, 7.0), 0.03);
        }
    }
}

#[test]
fn an_orbit_is_a_clockwise_circle_about_its_axis() {
    let flat = Overlay::orbit(9.0).axis(Vec3::Z * 2.0);
    for (overlay, axis) in [(Overlay::orbit(9.0), Vec3::X), (flat, Vec3::Z)] {
        for pair in swaying(overlay, 0.5).fly().path[20..140].windows(2) {
            let (from, to) = (offset(&pair[0]), offset(&pair[1]));
            assert_near(to.length(), 0.5 * envelope(pair[1].flown), 0.01);
            assert_at(from.cross(to).normalize(), axis, 0.01);
            assert_near(degrees_between(from, to), 40.0 * (pair[1].flown - pair[0].flown), 0.5);
        }
    }
}

#[test]
fn two_overlays_add_up() {
    let shot = straight([cruise(12.0).overlay_scales([1.0, 0.4])]).overlay(Overlay::wave(11.0));
    for status in &shot.overlay(Overlay::wave(5.0).axis(vec3(3.0, 0.0, 4.0))).fly().path {
        let sum = Vec3::Y * wave(status, 11.0) + vec3(0.0, 0.6, 0.8) * 0.4 * wave(status, 5.0);
        assert_at(offset(status), sum, 0.03);
    }
}

#[test]
fn with_no_wavelength_or_no_scale_an_overlay_does_nothing() {
    for (overlay, scale) in
        [(Overlay::wave(0.0), 1.0), (Overlay::orbit(0.0), 1.0), (Overlay::orbit(4.0), 0.0)]
    {
        assert_eq!(swaying(overlay, scale).fly().path, straight([cruise(12.0)]).fly().path);
    }
}

#[test]
fn the_core_slows_so_that_the_true_speed_is_the_phases() {
    for overlay in [Overlay::wave(8.0), Overlay::orbit(5.0), Overlay::revolver(200.0)] {
        let flight = swaying(overlay, 1.5).fly();
        (1..flight.ticks()).for_each(|tick| assert_near(flight.speed(tick), 12.0, 0.05 * 12.0));
    }
}

#[test]
fn the_core_keeps_a_fifth_of_its_speed() {
    let flight = swaying(Overlay::orbit(2.0), 4.0).fly();
    let core_speeds = flight.path.windows(2).map(|pair| (pair[1].flown - pair[0].flown) / TICK);
    assert_near(extremes(core_speeds).0, 12.0 / 5.0, 0.01);
    assert_near(flight.greatest(|status| offset(status).length()), 4.0, 0.05);
}

#[test]
fn a_flight_time_is_kept() {
    let arc = Phase::ballistic().flight_time(2.0).overlay_scales([2.0]);
    let flight = straight([arc]).overlay(Overlay::orbit(6.0)).impact_range(0.0).fly();
    assert_near(flight.assert_ends(Outcome::Arrived).seconds, 2.0, 1.0e-3);
    assert_near(flight.greatest(|status| offset(status).length()), 2.0, 0.1);
}

#[test]
fn outros_and_arrival_use_the_core_path() {
    let phases = [cruise(12.0).overlay_scales([2.0]).outro(20.0), Phase::new()];
    let flight = straight(phases).overlay(Overlay::orbit(5.0)).fly();
    let [before, after] = [1, 0].map(|ago| flight.path[flight.began(1) - ago].core_position.x);
    assert!(before < 20.0 && after >= 20.0, "{before} to {after}");
    assert_at(flight.assert_ends(Outcome::Arrived).position, east(60.0 - REACH), 1.0e-3);
}

#[test]
fn each_phase_has_its_scale_near_its_middle_however_it_ends() {
    let first = cruise(12.0).overlay_scales([0.5]);
    for first in [first.clone().outro(24.0), first.clone().outro(-36.0), first.timeout(2.0)] {
        let phases =
            [first, Phase::new().overlay_scales([1.5]).outro(-16.0), Phase::new().outro(0.0)];
        let path = straight(phases).overlay(Overlay::orbit(30.0)).fly().path;
        for (flown, scale) in [(6.0, 0.25), (12.0, 0.5), (23.0, 1.0), (34.0, 1.5), (52.0, 1.5)] {
            let status = path.iter().find(|status| status.flown >= flown).unwrap();
            assert_near(offset(status).length(), scale, 0.05);
        }
    }
}

#[test]
fn the_scale_is_zero_at_arrival_though_the_target_moves() {
    for drift in [east(-8.0), east(-20.0), east(5.0), vec3(0.0, 6.0, 2.0)] {
        let unit = Unit::at(east(40.0)).velocity(drift).radius(1.0);
        let flight = swaying(Overlay::orbit(12.0), 1.0).at_unit(unit).fly();
        flight.assert_ends(Outcome::Arrived);
        assert_near(flight.greatest(|status| offset(status).length()), 1.0, 0.02);
        // The quickest closes the last quarter of its way in 10 ticks: the cubic is 3% at a tenth.
        assert_near(offset(flight.path.last().unwrap()).length(), 0.0, 0.03);
    }
}

#[test]
fn the_middle_of_a_flight_is_halfway_to_the_targets_surface() {
    let shot = swaying(Overlay::orbit(12.0), 1.0).at_unit(Unit::at(east(85.0)).radius(25.0));
    for status in &shot.fly().path {
        assert_near(offset(status).length(), envelope(status.flown), 0.02);
    }
}

#[test]
fn a_short_last_phase_leaves_room_to_fade_out() {
    for radius in [0.0, 0.5, 0.8, 3.0] {
        for distance in (0..20).map(|step| 10.0 + 0.03 * step as f32) {
            let phases = [cruise(12.0).overlay_scales([1.5]).outro(-1.0), Phase::new()];
            let shot = Shot::new(phases).overlay(Overlay::revolver(0.0));
            let flight = shot.at_unit(Unit::at(east(distance)).radius(radius)).fly();
            let (last, end) = (flight.path.last().unwrap(), flight.assert_ends(Outcome::Arrived));
            assert_at(end.position, last.position, 1.1 * 12.0 * TICK);
        }
    }
}

#[test]
fn scale_and_wavelength_have_ranges() {
    let shot = straight([cruise(30.0).overlay_scales([(0.5, 1.0)])]);
    let salvo = shot.overlay(Overlay::orbit((10.0, 20.0))).salvo();
    assert_fills(salvo.iter().map(|flight| flight.greatest(|s| offset(s).length())), 0.5, 1.5);
    assert_fills(salvo.iter().map(|flight| wavelengths(flight)[20]), 10.0, 30.0);
}

/// An orbit's wavelength in each tick from the second.
fn wavelengths(flight: &Flight) -> Vec<f32> {
    let lengths = flight.path[1..].windows(2).map(|pair| pair[1].flown - pair[0].flown);
    lengths.zip(spin(flight)).map(|(length, spin)| length * 360.0 / (spin * TICK)).collect()
}

#[test]
fn the_wavelength_is_redrawn_each_half_cycle_with_its_probability() {
    for probability in [0.0, 0.3, 1.0] {
        let (mut changes, mut halves) = (0, 0.0);
        let overlay = Overlay::orbit((4.0, 4.0)).wavelength_change(probability);
        for flight in swaying(overlay, 0.05).salvo() {
            let differs = |pair: &&[f32]| (pair[0] - pair[1]).abs() > 0.02;
            changes += wavelengths(&flight)[30..130].windows(2).filter(differs).count();
            halves += spin(&flight)[30..129].iter().sum::<f32>() * TICK / 180.0;
        }
        assert_near(changes as f32 / halves, probability, 0.04);
    }
}

#[test]
fn the_offset_never_jumps() {
    let restless = Overlay::wave((5.0, 6.0)).wavelength_change(1.0);
    let outward = Phase::throw().speed(12.0).throw_direction(vec3(1.0, 1.0, 0.3));
    for overlay in [restless, Overlay::orbit(10.0), Overlay::revolver(90.0)] {
        // The switch is a snap turn, a change of scale and a new estimate of the length at once.
        for outro in [Outro::at((4.0, 6.0)), Outro::blend((4.0, 3.0), 9.0)] {
            let first = outward.clone().overlay_scales([1.5]).outro(outro);
            let shot = straight([first, cruise(12.0).overlay_scales([0.3])]).at(east(15.0));
            for flight in shot.overlay(overlay).salvo() {
                let last = flight.path.last().unwrap().position;
                assert_at(flight.end().position, last, 1.1 * 12.0 * TICK);
                let fastest = flight.greatest(|status| status.velocity.length());
                assert_near(fastest, 12.0, 0.1 * 12.0);
            }
        }
    }
}

#[test]
fn the_offset_is_gone_when_a_new_phase_brings_a_test_that_is_already_met() {
    let swaying = |phase: Phase| phase.overlay_scales([2.0]).timeout(1.0);
    let rising = Phase::throw().speed(12.0).throw_direction(Vec3::Z).arrival(Arrival::Spatial);
    let shots = [
        Shot::new([swaying(rising), Phase::guidance().arrival(Arrival::Flat)]).at(Vec3::Z * 40.0),
        Shot::new([swaying(cruise(12.0).arrival(Arrival::Never)), Phase::new()]).at(east(6.0)),
    ];
    for (shot, rate) in shots.iter().flat_map(|shot| TICK_RATES.map(|rate| (shot, rate))) {
        let flight = shot.clone().overlay(Overlay::revolver(30.0)).tick_rate(rate).fly();
        flight.assert_ends(Outcome::Arrived);
        assert!(flight.greatest(|status| offset(status).length()) > 1.0);
        assert!(longest_step(&flight.points()) <= 1.5 * 12.0 / rate);
        assert_near(offset(flight.path.last().unwrap()).length(), 0.0, 12.0 / rate);
    }
}

#[test]
fn a_missile_that_is_sent_to_where_it_already_is_keeps_its_offset() {
    let (world, _, launch) = swaying(Overlay::revolver(0.0), 3.0).prepare();
    let mut statuses = Vec::new();
    let flight = Flight::record(world, launch, |world| {
        world.read_missiles(&mut statuses);
        if world.tick() == 80 {
            world.retarget(statuses[0].id, statuses[0].core_position).unwrap();
        }
    });
    assert_eq!(flight.ticks(), 81);
    assert!(longest_step(&flight.points()) <= 1.5 * 12.0 * TICK);
}

#[test]
fn a_revolver_with_no_acceleration_stops_at_an_angle_drawn_at_launch() {
    let salvo = swaying(Overlay::revolver(180.0), 1.0).salvo();
    let swept = |flight| spin(flight)[..100].iter().sum::<f32>() * TICK;
    assert_fills(salvo.iter().map(swept), 0.0, 360.0);
    salvo.iter().for_each(|flight| assert_near(spin(flight)[80], 0.0, 0.1));
}

#[test]
fn a_revolvers_speed_acceleration_and_top_speed_have_ranges() {
    let spins = |overlay| swaying(overlay, 1.0).salvo().iter().map(spin).collect::<Vec<_>>();
    // A few goals are so near that they are passed before anything can be measured.
    let gaining = spins(Overlay::revolver((10.0, 20.0)).acceleration((32.0, 64.0)));
    let gaining = gaining.iter().filter(|spin| spin[4] > spin[3]);
    assert_fills(gaining.clone().map(|spin| (spin[3] - spin[1]) / (2.0 * TICK)), 32.0, 96.0);
    assert_fills(gaining.map(|spin| spin[1] - 1.5 * (spin[3] - spin[1])), 10.0, 30.0);
    let capped = spins(Overlay::revolver(0.0).acceleration(9000.0).max_speed((40.0, 50.0)));
    assert_fills(capped.iter().map(|spin| spin[9].abs()), 40.0, 90.0);
}

#[test]
fn a_revolver_overshoots_and_swings_back() {
    // From rest, an even pull toward the goal carries it as far again, and then back to the start.
    for flight in swaying(Overlay::revolver(0.0).acceleration(720.0), 0.3).salvo() {
        let spin = spin(&flight);
        let (back, forth) = extremes(spin[..130].iter().copied());
        assert_near(back, -forth, 3.0 * 720.0 * TICK);
        assert!(back < 0.0);
    }
}

#[test]
fn polarity_sets_the_first_hump_and_the_turning_sense() {
    for overlay in [Overlay::wave(20.0), Overlay::orbit(20.0), Overlay::revolver(20.0)] {
        let is_positive = |flight: &Flight| {
            let offset = offset(&flight.path[8]);
            // Circles start at the top, so clockwise is to the right.
            (offset.y > 0.0) == (offset.z == 0.0)
        };
        for (polarity, expected) in [
            (Polarity::Positive, [true; 4]),
            (Polarity::Negative, [false; 4]),
            (Polarity::AlternateAttacks, [true, true, false, false]),
            (Polarity::AlternateMissiles, [true, false, true, false]),
        ] {
            let (world, _, launch) = swaying(overlay.polarity(polarity), 1.0).prepare();
            let launches = [(0, 0), (2, 1), (1, 2), (3, 3)].map(|(a, m)| launch.attack(a, m));
            let flights = Flight::record_all(world, &launches, |_| ());
            assert_eq!(flights.iter().map(is_positive).collect::<Vec<_>>(), expected);
        }
        let salvo = swaying(overlay.polarity(Polarity::Random), 1.0).salvo();
        let positive = salvo.iter().filter(|flight| is_positive(flight)).count();
        assert_near(positive as f32 / salvo.len() as f32, 0.5, 0.12);
    }
}

fn arcs() -> [Phase; 3] {
    let lob = Phase::ballistic().flight_time(3.0);
    [lob, Phase::ballistic().speed(4.0), Phase::parabola().speed(10.0).arc_height(8.0)]
}

#[test]
fn an_arc_that_is_dodged_still_lands_on_its_goal() {
    for arc in arcs() {
        let fleeing = Unit::at(east(10.0)).velocity(Vec3::Y * 5.0);
        let shot = Shot::new([arc.overlay_scales([2.0])]).overlay(Overlay::orbit(4.0));
        let flight = shot.at_unit(fleeing).fly();
        assert_at(flight.assert_ends(Outcome::Landed).position, east(10.0), 0.03);
        assert_near(flight.greatest(|status| offset(status).length()), 2.0, 0.02);
    }
}

#[test]
fn a_high_lob_at_a_near_target_has_its_full_scale_near_the_top() {
    for arc in [arcs()[0].clone(), arcs()[2].clone()] {
        let shot = Shot::new([arc.overlay_scales([2.0])]).overlay(Overlay::orbit(8.0));
        let flight = shot.at_unit(Unit::at(east(3.0))).fly();
        let top = flight.greatest(|status| status.core_position.z);
        let at_top = flight.path.iter().find(|status| status.core_position.z == top).unwrap();
        assert_near(offset(at_top).length(), 2.0, 0.1);
    }
}
