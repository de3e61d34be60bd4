//! Clearance above the ground.

use enfilade::{Hills, MissileStatus, Outcome, Overlay, Phase, Unit, Vec3, vec2, vec3};

use crate::support::*;

/// A level throw, 1 cell up, at a cliff of 3 that is 10 cells away.
fn toward_cliff(change: impl FnOnce(Phase) -> Phase) -> Vec<MissileStatus> {
    let shot = Shot::new([change(Phase::throw().speed(8.0).clearance(0.5))]).from(Vec3::Z);
    shot.world(|world| world.terrain(cliff(10.0, 3.0))).fly().path
}

#[test]
fn a_missile_keeps_its_clearance_unless_it_ignores_terrain() {
    for (ignores, height) in [(false, 3.5), (true, 1.0)] {
        let path = toward_cliff(|phase| phase.ignores_terrain(ignores));
        assert_at(path[39].position, vec3(9.75, 0.0, 1.0), 1.0e-4);
        assert_at(path[40].position, vec3(10.0, 0.0, height), 1.0e-4);
    }
}

#[test]
fn it_climbs_at_its_acceleration_from_when_it_sees_the_cliff() {
    for (lookahead, acceleration) in [(4.0, 32.0), (7.0, 16.0)] {
        let path =
            toward_cliff(|p| p.clearance_lookahead(lookahead).clearance_acceleration(acceleration));
        let seen = (4.0 * (10.0 - lookahead)) as usize;
        for (status, tick) in path[seen - 1..50].iter().zip(0..) {
            let climbed = acceleration * TICK * TICK * (tick * (tick + 1) / 2) as f32;
            assert_near(status.position.z, (1.0 + climbed).min(3.5), 1.0e-3);
        }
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
    for status in &over_level_ground(Phase::throw().speed(8.0)).fly().path[..30] {
        assert_near(status.position.z, status.position.x.min(2.0), 1.0e-4);
    }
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
}
