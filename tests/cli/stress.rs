//! `stress`.

use crate::{Desk, number, parse};

#[test]
fn it_keeps_the_number_in_the_air_and_derives_its_figures() {
    let report = Desk::new().json("stress --missiles 777 --ticks 20");
    let counts = ["ticks", "missile_steps", "unit_steps", "movers"].map(|key| number(&report[key]));
    assert_eq!(
        counts,
        [20.0, 20.0 * 777.0, 20.0 * 4096.0, enfilade::builtin_movers().len() as f64]
    );
    let cost = number(&report["ns_per_missile_step"]);
    assert!((cost * 20.0 * 777.0 / 1e9 - number(&report["seconds"])).abs() < 1e-9);
    assert!((number(&report["real_time_missiles"]) - 1e9 / 32.0 / cost).abs() <= 1.0);
    assert!(number(&report["memory_bytes"]) > 1e6);
}

#[test]
fn the_range_and_the_mover_set_how_often_it_launches() {
    let desk = Desk::new();
    for (range, ticks_a_flight) in [(10, 9.9), (40, 39.9)] {
        let arguments = "stress --missiles 1000 --ticks 200 --catalog darts.xml --mover Dart";
        let report = desk.json(&format!("{arguments} --range {range}"));
        let found = number(&report["missile_steps"]) / number(&report["launched"]);
        assert!((found / ticks_a_flight - 1.0).abs() < 0.05, "{found}");
    }
}

#[test]
fn terrain_and_seeds_change_the_hash_and_back_ends_do_not() {
    let desk = Desk::new();
    desk.write("map.r16", [0x80; 2 * 16 * 16]);
    let hash =
        |more| desk.json(&format!("stress --missiles 300 --ticks 5 {more}"))["hash"].to_string();
    assert_eq!(hash("--simd scalar --threads 1"), hash("--simd portable --threads 7"));
    let mut hashes = ["", "--seed 1", "--terrain hills", "--terrain map.r16"].map(hash).to_vec();
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 4);
}

#[test]
fn a_broken_mover_is_left_out_unless_it_is_named() {
    let desk = Desk::new();
    let ran = desk.run("stress --missiles 10 --ticks 1 --catalog darts.xml --json");
    assert!(
        ran.code == Some(0) && ran.stderr.starts_with("warning: mover `Dud`"),
        "{}",
        ran.stderr
    );
    assert_eq!(parse(&ran.stdout)["movers"], 1);
    desk.fails("stress --missiles 10 --catalog darts.xml --mover Dud", 1, "darts.xml:3");
    desk.fails("stress --missiles 10 --mover Rockit", 1, "did you mean `Rocket`?");
    desk.fails("stress --missiles 99999999999", 1, "1 to 16777216");
    desk.fails("stress --missiles 10 --range -1", 1, "the range is -1");
}
