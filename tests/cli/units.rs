//! What `run` says and writes about units.

use enfilade::{RunSettings, Scenario};

use crate::{Sandbox, number, parse};

const WALK: &str = "version = 1
    ticks = 64
    terrain = { flat.size = 20, surfaces = [{ ice.disc = { centre = [0, 5], radius = 2 } }] }
    [[units]]
    name = '=walker'
    place.point = [0, 0, 0]
    radius = 0.5
    controller = 'ai'
    orders = ['jump', { go_to.to.point = [2, 0] }]
    [[units]]
    name = 'puck'
    place.point = [0, 5, 0]
    facing = 90
    body = {}";

#[test]
fn the_summary_has_lines_only_for_what_is_in_the_scene() {
    let sandbox = Sandbox::new();
    let lines = ["flights", "pools", "resolve", "contacts", "grid", "cost", "tiers", "controllers"];
    for (scene, expected) in [("missile-storm", 0..3), ("ice-rink", 3..6), ("crowd", 3..8)] {
        let text = sandbox.text(&format!("run {scene} --scale 0.01 --ticks 8"));
        let shown: Vec<_> =
            lines.into_iter().filter(|line| text.contains(&format!("\n  {line} "))).collect();
        assert_eq!(shown, lines[expected], "{text}");
    }
}

#[test]
fn the_json_has_the_librarys_counts() {
    let report = Sandbox::new().json("run crowd --scale 0.05 --ticks 20");
    let scenario = Scenario::builtin("crowd").unwrap().scale(0.05).unwrap();
    let mut simulation = scenario.start(&RunSettings::new()).unwrap();
    (0..20).for_each(|_| _ = simulation.step().unwrap());
    let stats = simulation.world().stats();
    let found = ["contacts", "decisions", "asleep"].map(|key| report[key].as_u64().unwrap());
    assert_eq!(found, [stats.contacts, stats.decisions, stats.asleep as u64]);
    assert_eq!(report["tiers"], serde_json::json!(simulation.world().tier_counts()));
    let seconds = number(&report["ns_per_unit_step"]) * stats.unit_steps as f64 / 1.0e9;
    assert!((seconds / number(&report["seconds"]) - 1.0).abs() < 1e-9);
}

#[test]
fn events_and_traces_cover_units() {
    let sandbox = Sandbox::new();
    sandbox.write("walk.toml", WALK);
    sandbox.text("run walk.toml --events events.jsonl --trace trace.csv");
    let keys = ["kind", "group", "event", "number", "to_footing", "missile"];
    let row = |line| keys.map(|key| parse(line)[key].to_string().replace('"', "")).join(" ");
    let mut events: Vec<_> = sandbox.read("events.jsonl").lines().map(row).collect();
    events.sort();
    let expected = [
        "unit =walker arrived null null null",
        "unit =walker footing null airborne null",
        "unit =walker footing null ground null",
        "unit =walker waypoint 0 null null",
    ];
    assert_eq!(events, expected);

    let trace = sandbox.read("trace.csv");
    let last: Vec<_> = trace.lines().rev().take(2).collect();
    assert!(last[0].ends_with(",puck,0.0,90.0,ice,true,,,,"), "{trace}");
    assert!(last[1].contains(",'=walker,0.5,0.0,ground,") && last[1].ends_with(",0,,,"), "{trace}");
}

#[test]
fn check_refuses_an_order_that_would_fail_in_mid_run() {
    let sandbox = Sandbox::new();
    let command = "[[commands]]\ntick = 9000\norder = { group = '=walker', to.fly = 2 }";
    sandbox.write("walk.toml", format!("{WALK}\n{command}"));
    sandbox.fails("check walk.toml", 1, "walk.toml:17:");
    sandbox.fails("run walk.toml", 1, "a body with a `fly_speed`");
}

#[test]
fn the_trace_of_an_elastic_gas_keeps_its_energy() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "gas.toml",
        "version = 1
        ticks = 96
        bounds = { low = [-6, -6, -5], high = [6, 6, 5] }
        terrain = { flat.size = 20, surfaces = [{ ice.rectangle.size = [20, 20] }] }
        ice.physical = { friction = 0, drag = 0, top_speed = 1000 }
        [[units]]
        name = 'gas'
        count = 25
        place.grid.size = [10, 10]
        radius = 0.5
        drift = 6
        body.restitution = 1",
    );
    sandbox.text("run gas.toml --trace trace.jsonl");
    let rows: Vec<_> = sandbox.read("trace.jsonl").lines().map(parse).collect();
    assert!(rows.len() >= 25 * 96);
    for tick in rows.chunks(25) {
        let parts = tick.iter().flat_map(|row| ["vx", "vy"].map(|key| number(&row[key])));
        let energy = parts.map(|speed| speed * speed).sum::<f64>() / (25.0 * 36.0);
        assert!((energy - 1.0).abs() < 0.01, "{energy} at {}", tick[0]["tick"]);
    }
}
