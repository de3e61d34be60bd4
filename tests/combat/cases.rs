//! The scenarios of `fixtures/cases/combat`, each of which begins with its right result.

use crate::support::*;

fn run(name: &str) -> (Simulation, Log) {
    let scenario = Scenario::load(format!("fixtures/cases/combat/{name}.toml")).unwrap();
    let (mut run, mut log) =
        (scenario.start(&RunSettings::new().threads(1)).unwrap(), Log::default());
    while run.tick() < run.last_tick() {
        log.events.extend(run.step().unwrap());
        log.damage.extend(run.world().damage());
    }
    (run, log)
}

#[test]
fn a_gun_passes_over_the_enemy_behind_a_ridge() {
    let (run, log) = run("hill");
    assert_eq!(
        (log.dealt_to(run.group("in_view").unwrap()[0]), run.world().stats().launched),
        (100.0, 10)
    );
}

#[test]
fn ten_shots_that_each_kill_kill_ten() {
    assert_eq!(run("overkill").0.world().stats().deaths, 10);
}

#[test]
fn point_defences_share_out_the_missiles() {
    assert!(run("point_defence").0.world().stats().intercepted >= 98);
}

#[test]
fn disarming_skips_no_reload() {
    assert_eq!(run("reload_reset").0.world().stats().launched, 2);
}

#[test]
fn an_unguided_round_is_aimed_in_height() {
    let stats = run("unguided").0.world().stats();
    assert_eq!((stats.launched, stats.arrived), (10, 10));
}
