//! The missiles' files in `fixtures/cases/motion`, each of which begins with its right result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use enfilade::{
    Event, EventKind, EventMask, Launch, Outcome, RunSettings, Scenario, Simulation, Target, Vec3,
    World, load_movers, vec3,
};

use crate::support::*;

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/cases/motion").join(name)
}

/// Runs a scenario. Gives each missile's path and ending.
fn run(name: &str) -> (Simulation, Vec<(Vec<Vec3>, Event)>) {
    let settings = RunSettings::new().event_mask(EventMask::LAUNCHES | EventMask::ENDINGS);
    let mut simulation = Scenario::load(case(name)).unwrap().start(&settings).unwrap();
    let (mut paths, mut flights, mut statuses) = (BTreeMap::new(), Vec::new(), Vec::new());
    while simulation.tick() < simulation.last_tick() {
        for event in simulation.step().unwrap() {
            let path: &mut Vec<_> = paths.entry(event.missile).or_default();
            path.push(event.position);
            flights.extend(event.kind.outcome().map(|_| (path.clone(), *event)));
        }
        simulation.world().read_missiles(&mut statuses);
        statuses.iter().for_each(|it| paths.entry(it.id).or_default().push(it.position));
    }
    (simulation, flights)
}

fn fly(mover: &str, to: Vec3) -> Flight {
    let world = World::builder().movers(load_movers([case("movers.xml")]).unwrap());
    let world = world.event_mask(EventMask::ALL).build().unwrap();
    let launch = Launch::new(world.mover(mover).unwrap(), Vec3::Z, to);
    Flight::record(world, launch, |_| ())
}

#[test]
fn both_missiles_go_over_the_ridge() {
    let (simulation, flights) = run("ridge.toml");
    assert_eq!(flights.len(), 2);
    for (path, end) in flights {
        assert_eq!(end.kind, EventKind::Ended(Outcome::Arrived));
        assert!(least_height_of(&path, simulation.world().terrain().unwrap()) > 0.0);
        assert!(longest_step(&path) <= 1.5 * 60.0 * TICK && sharpest_turn(&path) <= 45.0);
    }
}

#[test]
fn the_ending_names_no_removed_target() {
    assert_eq!(run("removed_target.toml").1[0].1.target, Target::Point(vec3(10.0, 0.0, 1.0)));
}

#[test]
fn the_brake_flies_its_last_cell_slowly_at_either_distance() {
    for x in [10.0, 10.9] {
        let flight = fly("Brake", vec3(x, 0.0, 1.0));
        assert_near(flight.end().seconds - flight.began(1) as f32 * TICK, 0.9, 1.0e-3);
    }
}

#[test]
fn the_blend_ends_seven_cells_on() {
    let path = fly("Blend57", vec3(10.0, 0.0, 1.0)).path;
    assert_near(path.iter().find(|status| status.phase == 1).unwrap().flown, 7.05, 0.05);
}

#[test]
fn the_lob_takes_two_seconds_at_any_distance() {
    for x in [0.0, 0.5, 10.0] {
        let flight = fly("Lob", vec3(x, 0.0, 1.0));
        assert_near(flight.assert_ends(Outcome::Arrived).seconds, 2.0, 1.0e-3);
    }
}
