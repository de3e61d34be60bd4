//! What `run` says and writes about combat.

use serde_json::{Value, json};

use crate::{Sandbox, number, parse};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("skirmish.toml", include_str!("../../fixtures/scenes/skirmish.toml"));
    sandbox
}

#[test]
fn the_summary_the_events_and_the_trace_agree() {
    let sandbox = sandbox();
    let report = sandbox.json("run skirmish.toml --events events.jsonl --trace trace.jsonl");
    let [events, trace] = ["events.jsonl", "trace.jsonl"]
        .map(|file| sandbox.read(file).lines().map(parse).collect::<Vec<_>>());
    let with =
        |key: &str, value: Value| Vec::from_iter(events.iter().filter(|row| row[key] == value));
    for outcome in ["hit", "intercepted", "docked", "removed"] {
        let count = with("event", outcome.into()).len();
        assert!(count > 0 && report[outcome] == count, "{outcome}");
    }
    let victims = |rows: Vec<&Value>| -> Vec<_> {
        rows.iter().map(|row| ["tick", "unit", "group"].map(|key| row[key].to_string())).collect()
    };
    let died = victims(with("event", "died".into()));
    assert!(!died.is_empty() && report["deaths"] == died.len());
    assert_eq!(died, victims(with("fatal", true.into())));
    assert!(with("kind", "damage".into()).iter().all(|row| row["group"].is_string()));

    let has = |expected: Value| {
        let keys = expected.as_object().unwrap();
        let found = events.iter().any(|row| keys.iter().all(|(key, value)| row[key] == *value));
        assert!(found, "{expected}");
    };
    has(json!({ "event": "pierced", "struck": "unit", "group": "dummies" }));
    has(json!({ "event": "hit", "struck": "platform", "name": "deck" }));
    has(json!({ "event": "hit", "struck": "solid" }));
    has(json!({ "event": "hit", "struck": "terrain", "launcher": "duds" }));
    has(json!({ "event": "turned_back", "outcome": "arrived" }));
    has(json!({ "event": "direct", "launcher": "slugs", "amount": 5.0, "fatal": false }));
    has(json!({ "event": "splash", "launcher": "shells", "amount": 0.5 }));
    let quarry = &with("launcher", "hunters".into())[0]["target_missile"];
    has(json!({ "event": "launched", "launcher": "drones", "missile": quarry }));

    let units =
        |tick: u64| trace.iter().filter(move |row| row["tick"] == tick && row["kind"] == "unit");
    let left = |team: u8| units(48).filter(|row| row["team"] == team).count();
    assert_eq!(report["teams"], json!({ "0": left(0), "1": left(1) }));
    let dummies = units(15).filter(|row| row["group"] == "dummies");
    assert_eq!(Vec::from_iter(dummies.map(|row| number(&row["health"]))), [95.0, 95.0, 100.0]);
}

#[test]
fn a_unit_that_dies_in_the_tick_of_its_spawn_has_its_group() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "short.toml",
        "version = 1
        units = [{ name = 'mayflies', place.point = [0, 0, 0], health = 1, reinforce.every = 1 }]
        launchers = [{ name = 'a', from.point = [0, 0, 0], at.group = 'mayflies', every = 1, damage = 1, movers = ['Bolt'] }]",
    );
    sandbox.text("run short.toml --ticks 9 --events events.jsonl");
    let rows: Vec<_> = sandbox.read("events.jsonl").lines().map(parse).collect();
    let deaths = rows.iter().filter(|row| row["event"] == "died" && row["group"] == "mayflies");
    assert_eq!(deaths.count(), 9);
}

#[test]
fn the_summary_has_lines_of_combat_only_where_there_is_any() {
    let sandbox = sandbox();
    let [war, peace] = ["run skirmish.toml", "run ambush.toml"].map(|run| sandbox.text(run));
    for line in ["  left ", "  deaths ", " intercepted", "  muster ", "  damage ", "  weapons "] {
        assert!(war.contains(line) && !peace.contains(line), "{line}\n{war}\n{peace}");
    }
}
