//! The small scenarios of `fixtures/cases/motion`, each of which begins with its right result.

use crate::support::*;

/// Its one unit after each tick.
fn statuses(name: &str) -> Vec<UnitStatus> {
    let path = format!("{}/fixtures/cases/motion/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let scenario = Scenario::load(path).unwrap();
    let mut simulation = scenario.start(&RunSettings::new()).unwrap();
    let ticks = 0..simulation.last_tick();
    ticks
        .map(|_| simulation.step().map(drop).map(|()| simulation.world().all()[0]).unwrap())
        .collect()
}

fn furthest(name: &str) -> f32 {
    statuses(name).iter().map(|unit| unit.position.x).fold(f32::MIN, f32::max)
}

#[test]
fn a_giant_stays_out_of_a_canyon() {
    assert!(furthest("canyon") < 6.0);
}

#[test]
fn a_wall_sweeps_a_rider_off_a_low_ferry() {
    assert_near(furthest("ferry_through_wall"), 8.6, 2.0e-3);
}

#[test]
fn a_unit_that_is_built_on_stays_on_its_side_of_a_wall() {
    assert!(furthest("paint_through_wall") < 0.0);
    let end = statuses("paint_through_wall").pop().unwrap().position;
    assert_near(end.y.abs(), 4.5, 1.0e-3);
}

#[test]
fn a_block_pushes_a_body() {
    assert_near(statuses("platform_push").pop().unwrap().position.x, 5.5, 2.0e-3);
}

#[test]
fn a_removed_solid_leaves_the_paint_under_it() {
    assert_near(furthest("removed_solid"), -1.5, 2.0e-3);
}

#[test]
fn a_thin_wall_stops_a_puck() {
    assert!((2.9..3.052).contains(&furthest("thin_wall")));
}

#[test]
fn a_jump_off_a_deck_keeps_the_deck_s_speed() {
    let all = statuses("jump_off_deck");
    assert_eq!(all[63].footing, Footing::Airborne);
    all.iter().for_each(|unit| assert_near(unit.velocity.x, 6.0, 1.0e-3));
}
