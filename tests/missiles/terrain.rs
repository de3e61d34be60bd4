//! Clearance above the ground.

use enfilade::{
    Arrival, Hills, MissileStatus, Munition, Outcome, Overlay, Phase, Unit, Vec3, vec2, vec3,
};

use crate::support::*;

/// A level throw, 1 cell up, at a cliff of 3 that is 10 cells away.
fn toward_cliff(change: impl FnOnce(Phase) -> Phase) -> Vec<MissileStatus> {
    let shot = Shot::new([change(Phase::throw().speed(8.0).clearance(0.5))]).from(Vec3::Z);
    shot.world(|world| world.terrain(cliff(10.0, 3.0))).fly().path
}

#[test]
fn a_missile_keeps_its_clearance_unless_it_ignores_terrain() {
    let through = toward_cliff(|phase| phase.ignores_terrain(true));
    assert_at(through[40].position, vec3(10.0, 0.0, 1.0), 1.0e-4);
    // It has no lookahead, but sees the edge a quarter of a second ahead, and overshoots by a step.
    let over = toward_cliff(|phase| phase);
    assert_at(over[31].position, vec3(7.75, 0.0, 1.0), 1.0e-4);
    let on_top = over.iter().filter(|status| status.position.x >= 10.0);
    on_top.for_each(|status| assert_near(status.position.z, 3.65, 0.151));
}

#[test]
fn it_climbs_at_its_acceleration_from_when_it_sees_the_cliff() {
    for (lookahead, acceleration) in [(6.0, 12.0), (8.0, 6.0)] {
        let path =
            toward_cliff(|p| p.clearance_lookahead(lookahead).clearance_acceleration(acceleration));
        // The cliff's face is seen in the tick that ends `lookahead` short of its top.
        let seen = (4.0 * (10.0 - lookahead)) as usize;
        let height =
            |tick: usize| 1.0 + acceleration * TICK * TICK * (tick * (tick + 1) / 2) as f32;
        for tick in (0..).take_while(|&tick| height(tick) <= 3.5) {
            assert_near(path[seen - 1 + tick].position.z, height(tick), 1.0e-3);
        }
        assert_near(path[50].position.z, 3.55, 0.051);
    }
}

fn over_level_ground(phase: Phase) -> Shot {
    Shot::new([phase.clearance(2.0)]).at(east(20.0)).world(|world| world.terrain(cliff(0.0, 0.0)))
}

#[test]
fn clearance_fades_near_the_target_unless_it_is_told_to_hold() {
    for holds in [false, true] {
        let shot = over_level_ground(cruise(8.0).clearance_near_target(holds));
        let flight = shot.from(Vec3::Z * 2.0).fly();
        for status in &flight.path {
            let faded = (0.5 * (20.0 - status.position.x)).min(2.0);
            assert_near(status.position.z, if holds { 2.0 } else { faded }, 0.01);
        }
        flight.assert_ends(Outcome::Arrived);
    }
}

#[test]
fn a_missile_launched_below_its_clearance_rises_to_it_without_a_jump() {
    let flight = over_level_ground(Phase::throw().speed(8.0)).fly();
    for status in &flight.path[..=8] {
        assert_near(status.position.z, status.position.x, 1.0e-4);
    }
    assert_near(flight.path[30].position.z, 2.05, 0.051);
    assert!(sharpest_turn(&flight.points()) < 30.0);
}

#[test]
fn every_driver_crosses_hills_without_touching_them_and_arrives() {
    let hills = Hills::new(80.0).height(8.0).wavelength(14.0).generate().unwrap();
    let drivers = [cruise(15.0), Phase::ballistic().speed(40.0), Phase::parabola().speed(15.0)];
    for (driver, scale) in drivers.iter().flat_map(|driver| [(driver, 0.0), (driver, 2.0)]) {
        let phase = driver.clone().clearance(0.5).clearance_lookahead(2.0).overlay_scales([scale]);
        let shot = Shot::new([phase.clearance_acceleration(60.0)]).overlay(Overlay::orbit(9.0));
        for y in (-6..=6).map(|lane| 5.0 * lane as f32) {
            let from = vec3(-20.0, y, hills.height_at(vec2(-20.0, y)) + 0.5);
            let shot = shot.clone().from(from).at_unit(Unit::at(vec3(20.0, -y, 0.0)).hover(0.0));
            let flight = shot.world(|w| w.terrain(hills.clone()).longest_flight(20.0)).fly();
            flight.assert_ends(Outcome::Arrived);
            assert!(least_height(&flight, &hills) > -1.0e-4);
        }
    }
}

#[test]
fn a_cliff_behind_the_target_neither_lifts_a_missile_nor_makes_it_miss() {
    // The slower one would see the cliff, and the faster one's last step would end on it.
    for speed in [8.0, 100.0] {
        let phase = cruise(speed).clearance_lookahead(6.0).clearance_acceleration(50.0);
        let shot = Shot::new([phase]).at_unit(Unit::at(east(9.8)));
        let flight = shot.world(|world| world.terrain(cliff(10.0, 30.0))).fly();
        assert_at(flight.assert_ends(Outcome::Arrived).position, east(9.8 - REACH), 1.0e-4);
    }
}

#[test]
fn an_arrival_at_a_sunken_target_is_on_the_ground() {
    let shot = over_level_ground(cruise(64.0)).from(Vec3::Z).at_unit(Unit::at(Vec3::Z * -0.5));
    assert_at(shot.fly().assert_ends(Outcome::Arrived).position, Vec3::ZERO, 1.0e-6);
    for arc in [Phase::ballistic().flight_time(1.0), Phase::parabola().speed(20.0)] {
        let shot = over_level_ground(arc).at_unit(Unit::at(vec3(20.0, 0.0, -3.0)));
        assert_at(shot.fly().assert_ends(Outcome::Arrived).position, east(20.0), 1.0e-3);
    }
}

#[test]
fn every_driver_gets_over_any_obstacle_smoothly_and_within_its_speed() {
    let obstacles = [
        (cliff(6.0, 2.0), 3.0),
        (cliff(11.0, 6.0), 6.5),
        (ridge(6.3, 5.0, 1.0), 1.0),
        (ridge(2.0, 3.0, 0.05), 1.0),
        (ridge(10.5, 4.0, 0.25), 0.0),
        (ridge(6.0, 25.0, 0.5), 1.0),
    ];
    for (index, (terrain, height)) in obstacles.iter().enumerate() {
        for (speed, rate) in [6.0, 18.75, 60.0, 900.0]
            .into_iter()
            .flat_map(|speed| TICK_RATES.map(|rate| (speed, rate)))
        {
            let looking = cruise(speed).clearance(0.75).clearance_lookahead(3.0);
            for phase in [
                cruise(speed),
                looking.clearance_acceleration(75.0),
                Phase::parabola().speed(speed).arc_height(0.5),
                Phase::ballistic().speed(speed),
                Phase::ballistic().flight_time(12.0 / speed),
            ] {
                let shot =
                    Shot::new([phase]).from(Vec3::Z).at_unit(Unit::at(vec3(12.0, 1.0, *height)));
                let shot = shot.tick_rate(rate).world(|world| world.longest_flight(30.0));
                let (free, flight) = (shot.fly(), shot.clone().terrain(terrain).fly());
                let (points, case) =
                    (flight.points(), format!("obstacle {index} at {rate}: {shot:?}"));
                assert_eq!(flight.end().kind, free.end().kind, "{case}");
                assert!(least_height(&flight, terrain) > -1.0e-4, "{case}");
                let allowed = longest_step(&free.points()).max(speed / rate);
                assert!(longest_step(&points) <= 1.5 * allowed, "{points:?} {case}");
                assert!(sharpest_turn(&points) <= 45.0, "{points:?} {case}");
            }
        }
    }
}

#[test]
fn a_flight_time_is_kept_over_a_cliff() {
    for rate in TICK_RATES {
        let shot = Shot::new([Phase::ballistic().flight_time(0.5)]).from(Vec3::Z).tick_rate(rate);
        let flight = shot.at_unit(Unit::at(vec3(10.0, 0.0, 3.0))).terrain(&cliff(3.0, 2.5)).fly();
        assert_near(flight.assert_ends(Outcome::Arrived).seconds, 0.5, 1.0e-3);
    }
}

#[test]
fn a_timed_arc_that_the_ground_stops_at_its_target_has_arrived() {
    let shot = Shot::new([Phase::ballistic().flight_time(1.0)]).terrain(&cliff(0.0, 0.0));
    let (mut world, _, launch) =
        shot.from(Vec3::Z).at_unit(Unit::at(east(10.0)).radius(1.0)).prepare();
    let shell = world.add_munition(Munition::new().radius(0.3).hits_terrain(true)).unwrap();
    let flight = Flight::record(world, launch.munition(shell), |_| ());
    assert_near(flight.assert_ends(Outcome::Arrived).position.z, 0.3, 0.01);
}

#[test]
fn a_dive_flares_out_above_the_ground() {
    for rate in TICK_RATES {
        let dive = Phase::throw().speed(30.0).throw_direction(vec3(0.0, -1.0, -4.0));
        let shot = Shot::new([dive]).from(Vec3::Z * 9.0).tick_rate(rate);
        let flight = shot.terrain(&cliff(0.0, 0.0)).fly();
        assert!(sharpest_turn(&flight.points()) < 30.0);
        assert_near(least_height(&flight, &cliff(0.0, 0.0)), 0.0, 1.0e-4);
    }
}

#[test]
fn a_missile_launched_under_the_ground_starts_on_it() {
    let flight = Shot::new([cruise(8.0)]).from(Vec3::Z * -3.0).terrain(&cliff(0.0, 0.0)).fly();
    assert_at(flight.path[1].position, east(0.25), 0.01);
    assert_near(flight.speed(1), 8.0, 1.0e-3);
}

#[test]
fn a_missile_that_a_phase_has_left_under_the_ground_climbs_out_within_its_speed() {
    let burrowing = Phase::throw().speed(8.0).ignores_terrain(true).arrival(Arrival::Never);
    let shot = Shot::new([burrowing.outro(4.0), Phase::guidance().ignores_terrain(false)]);
    let shot = shot.at_unit(Unit::at(vec3(12.0, 0.0, 5.0))).terrain(&cliff(2.0, 5.0));
    let flight = shot.forward(Vec3::X).fly();
    flight.assert_ends(Outcome::Arrived);
    assert!(longest_step(&flight.points()) <= 1.5 * 8.0 * TICK);
}
