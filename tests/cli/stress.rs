//! `stress`.

use roxmltree::Document;

use crate::picture::{Ruler, all, assert_near, one, pixels};
use crate::{Sandbox, column, number, parse};

#[test]
fn it_keeps_the_number_in_the_air_and_derives_its_figures() {
    let report = Sandbox::new().json("stress --missiles 777 --ticks 20");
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
    let sandbox = Sandbox::new();
    for (range, ticks_a_flight) in [(10, 9.9), (40, 39.9)] {
        let arguments = "stress --missiles 1000 --ticks 200 --catalog darts.xml --mover Dart";
        let report = sandbox.json(&format!("{arguments} --range {range}"));
        let found = number(&report["missile_steps"]) / number(&report["launched"]);
        assert!((found / ticks_a_flight - 1.0).abs() < 0.05, "{found}");
    }
}

#[test]
fn terrain_and_seeds_change_the_hash_and_back_ends_do_not() {
    let sandbox = Sandbox::new();
    sandbox.write("map.r16", [0x80; 2 * 16 * 16]);
    let hash =
        |more| sandbox.json(&format!("stress --missiles 300 --ticks 5 {more}"))["hash"].to_string();
    assert_eq!(hash("--simd scalar --threads 1"), hash("--simd portable --threads 7"));
    let mut hashes = ["", "--seed 1", "--terrain hills", "--terrain map.r16"].map(hash).to_vec();
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 4);
}

#[test]
fn a_broken_mover_is_left_out_unless_it_is_named() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("stress --missiles 10 --ticks 1 --catalog darts.xml --json");
    assert!(
        ran.code == Some(0) && ran.stderr.starts_with("warning: mover `Dud`"),
        "{}",
        ran.stderr
    );
    assert_eq!(parse(&ran.stdout)["movers"], 1);
    sandbox.fails("stress --missiles 10 --catalog darts.xml --mover Dud", 1, "darts.xml:3");
    sandbox.fails("stress --missiles 10 --mover Rockit", 1, "did you mean `Rocket`?");
    sandbox.fails("stress --missiles 99999999999", 1, "1 to 16777216");
    sandbox.fails("stress --missiles 10 --range -1", 1, "the range is -1");
}

#[test]
fn a_series_is_the_runs_of_its_counts_from_the_least_up() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("stress --missiles 900,30,900,200 --ticks 4");
    assert_eq!(column(&report["series"], "missiles"), [30, 200, 900]);
    assert_eq!(report["interrupted"], false);
    let (alone, middle) = (sandbox.json("stress --missiles 200 --ticks 4"), &report["series"][1]);
    assert_eq!(alone["hash"], middle["hash"]);
    assert!(alone.as_object().unwrap().keys().eq(middle.as_object().unwrap().keys()));

    let table = sandbox.text("stress --missiles 30,1200 --ticks 0 --plot plot.svg");
    let rows = table.lines().skip(3).filter_map(|row| row.split_whitespace().next());
    assert_eq!(rows.collect::<Vec<_>>(), ["30", "1,200", "nothing"]);
    assert!(all(Document::parse(&sandbox.read("plot.svg")).unwrap().root(), "solid").is_empty());
}

#[test]
fn its_plot_has_the_reported_times_and_the_real_time_line() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("stress --missiles 20,500,3000 --ticks 4 --plot plot.svg");
    let svg = sandbox.read("plot.svg");
    let svg = Document::parse(&svg).unwrap();
    let [across, up] = Ruler::of(svg.root(), f64::log10);
    let read = |[x, y]: [f64; 2]| [across.read(x), up.read(y)];
    for (index, run) in report["series"].as_array().unwrap().iter().enumerate() {
        let times = [1000.0 * number(&run["seconds"]) / 4.0, number(&run["tick_ms"]["p99"])];
        for (curve, time) in ["mean", "p99"].into_iter().zip(times) {
            let dot = pixels(all(one(svg.root(), curve), "solid")[index])[0];
            assert_near(read(dot), [number(&run["missiles"]), time].map(f64::log10), 0.005);
        }
    }
    // The legend's sample of the line comes first.
    let limit = read(pixels(all(svg.root(), "limit")[1])[0]);
    assert_near(limit, [10.0, 31.25].map(f64::log10), 0.005);
}

#[test]
fn a_bad_series_is_refused_before_any_run() {
    let sandbox = Sandbox::new();
    let endless = "stress --ticks 99999999999 --missiles";
    sandbox.fails(&format!("{endless} 10,99999999999"), 1, "1 to 16777216");
    sandbox.fails(&format!("{endless} 10,0"), 1, "1 to 16777216");
    sandbox.fails(&format!("{endless} 50,000"), 2, "write 50,000 as 50000");
    sandbox.fails(&format!("{endless} 10,20 --flamegraph profile.svg"), 2, "one count");
    sandbox.fails(&format!("{endless} 10,20 --plot nowhere/plot.svg"), 1, "no folder");
}

#[test]
fn only_a_run_on_one_thread_projects_more_cores() {
    let sandbox = Sandbox::new();
    let report = |more| sandbox.json(&format!("stress --missiles 20000 --ticks 8 {more}"));
    let projected = &report("--threads 1")["projected_speedup"];
    assert_eq!(projected.as_object().unwrap().len(), 4);
    for cores in [2, 4, 16, 64] {
        let gain = number(&projected[cores.to_string()]);
        assert!(gain > 0.0 && gain <= f64::from(cores), "{gain} on {cores}");
    }
    assert!(report("--threads 2").get("projected_speedup").is_none());
}
