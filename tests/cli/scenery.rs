//! What `check` says of scripts, and what `run` says and writes about scenery.

use std::collections::BTreeSet;

use crate::{Sandbox, column, number, parse};

const SENTRY: &str = include_str!("../../fixtures/scripts/sentry.script");

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("pageant.toml", include_str!("../../fixtures/scenes/pageant.toml"));
    sandbox
}

#[test]
fn a_script_is_checked_in_every_saved_form() {
    let sandbox = Sandbox::new();
    sandbox.write("sentry.SCRIPT", SENTRY);
    assert_eq!(sandbox.text("check sentry.SCRIPT"), "1 script, 0 errors, 0 warnings\n");

    let text = "\u{FEFF}sleep 1 # café\r\n\r\nslepe 2\r\n";
    let units = || text.encode_utf16();
    let little: Vec<_> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = units().skip(1).flat_map(u16::to_be_bytes).collect();
    for bytes in [text.into(), text.replace('\n', "").into(), little, big] {
        sandbox.write("bad.script", bytes);
        sandbox.fails("check bad.script", 1, "bad.script:3:1");
    }
    sandbox.fails("check missing.script", 1, "cannot read the file");
}

#[test]
fn the_json_has_each_scripts_errors_and_warnings_once() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.script", "sleep\nsleep 1\ngotolabel Nowhere");
    sandbox.write("dead.script", "end\nsleep 1");
    sandbox.write("scene.toml", "version = 1\nscripts = [{ name = 'a', file = 'dead.script' }]");
    let ran = sandbox.run("check bad.script dead.script scene.toml --json");
    let report = parse(&ran.stdout);
    assert_eq!((ran.code, number(&report["scripts"])), (Some(1), 2.0));
    assert_eq!(column(&report["errors"], "line"), [1, 3]);
    assert_eq!(column(&report["warnings"], "file"), ["dead.script"]);
    assert_eq!(column(&sandbox.json("check scene.toml")["warnings"], "line"), [2]);
}

#[test]
fn run_warns_of_a_script_and_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.write("dead.script", "end\nsleep 1");
    sandbox.write("scene.toml", "version = 1\nscripts = [{ name = 'a', file = 'dead.script' }]");
    let ran = sandbox.run("run scene.toml --ticks 1");
    assert_eq!((ran.code, ran.stderr), (Some(0), sandbox.run("check scene.toml").stderr));
    sandbox.fails("run scene.toml --ticks 1", 0, "dead.script:2:1");
}

#[test]
fn events_and_traces_cover_the_stage() {
    let sandbox = sandbox();
    let report =
        sandbox.json("run pageant.toml --ticks 32 --events events.jsonl --trace trace.jsonl");
    let events: Vec<_> = sandbox.read("events.jsonl").lines().map(parse).collect();
    let words = |row: &serde_json::Value| {
        ["kind", "name", "event"].map(|key| row[key].as_str().unwrap_or("-")).join(" ")
    };
    let seen: BTreeSet<_> = events.iter().map(words).collect();
    for expected in [
        "platform lifts activated",
        "platform crane frozen",
        "vine ivy grew",
        "vine ivy complete",
        "trigger in fired",
        "unit - script_ended",
    ] {
        assert!(seen.contains(expected), "{expected} is not in {seen:?}");
    }
    assert!(events.iter().any(|row| row["target_platform"].is_string()));
    assert_eq!(report["firings"], events.iter().filter(|row| row["event"] == "fired").count());

    let trace = sandbox.read("trace.jsonl");
    let last: Vec<_> = trace.lines().map(parse).filter(|row| row["tick"] == 32).collect();
    assert_eq!(report["platforms"], last.iter().filter(|row| row["kind"] == "platform").count());
    assert_eq!(report["riders"], last.iter().filter(|row| row["platform"].is_string()).count());
    assert_eq!(
        ["platforms", "riders", "vines", "vine_points"].map(|key| number(&report[key])),
        [9.0, 11.0, 3.0, 27.0]
    );
}

#[test]
fn the_summary_names_only_what_is_on_the_stage() {
    let sandbox = sandbox();
    for (scene, expected) in [
        ("ambush.toml", [false; 3]),
        ("patrol --scale 0.02", [false, false, true]),
        ("pageant.toml", [true; 3]),
    ] {
        let text = sandbox.text(&format!("run {scene} --ticks 8"));
        let rows = ["platforms", "vines", "triggers"]
            .map(|line| text.matches(&format!("\n  {line} ")).count());
        assert_eq!(rows, expected.map(|is_there| 2 * usize::from(is_there)), "{text}");
    }
}
