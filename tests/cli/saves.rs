//! `run --save`, `--resume` and `--record`, `replay` and `diff`.

use enfilade::{Unit, Vec3, World};
use serde_json::json;

use crate::file::File;
use crate::{Sandbox, parse};

/// It has a warm-up, which no tick on the command line counts.
const STORM: &str = "run missile-storm --scale 0.004 --seed 3";

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_does_in_any_folder() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let whole = sandbox.json(&format!("{STORM} --ticks 30 --save whole.save"));
    let first = sandbox.json(&format!("{STORM} --ticks 12 --save half.save"));
    for name in ["whole.save", "half.save"] {
        elsewhere.write(name, sandbox.bytes(name));
    }
    let rest = elsewhere.json("run --resume half.save --ticks 30 --save half.save --threads 1");
    assert_eq!(
        [&rest["hash"], &rest["ticks"], &rest["first_tick"]],
        [&whole["hash"], &json!(30), &json!(12)]
    );
    let launched = |run: &serde_json::Value| run["launched"].as_u64().unwrap();
    assert_eq!(launched(&first) + launched(&rest), launched(&whole));
    assert!(elsewhere.bytes("half.save") == elsewhere.bytes("whole.save"));
    assert!(
        sandbox
            .text("run --resume half.save --ticks 30")
            .starts_with("half.save: from tick 12, 18 ticks (0.6 s)")
    );
}

#[test]
fn what_is_given_beside_a_save_must_be_the_save_s() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{STORM} --ticks 5 --set ticks=5 --save a.save"));
    for given in [STORM, "run missile-storm", "run missile-storm --set ticks=5"] {
        assert_eq!(sandbox.json(&format!("{given} --resume a.save --ticks 6"))["first_tick"], 5);
    }
    for (given, code, message) in [
        (
            "ambush.toml",
            1,
            "cannot resume a.save: the scenario is `ambush.toml`; expected the text",
        ),
        ("missile-storm --scale 2", 1, "the scale is 2; expected the save's, 0.004"),
        ("missile-storm --set ticks=9", 1, "expected the save's: `ticks=5`"),
        ("--seed 4", 1, "--seed is not the file's own, 3"),
        ("--ticks 4", 1, "begins later, at tick 5"),
        ("--record ./a.save", 1, "which is an input"),
        ("--scale 2", 2, "SCENARIO"),
        ("", 0, "give a later --ticks"),
    ] {
        sandbox.fails(&format!("run --resume a.save {given}"), code, message);
    }
}

#[test]
fn a_replay_reports_what_its_run_did() {
    let sandbox = Sandbox::new();
    let run = sandbox.json(&format!("{STORM} --ticks 40 --record a.replay --trace run.jsonl"));
    let replay = sandbox.json("replay a.replay --simd scalar --trace replay.jsonl");
    let keys =
        |report: &serde_json::Value| Vec::from_iter(report.as_object().unwrap().keys().cloned());
    assert_eq!((keys(&replay), keys(&replay["stages"])), (keys(&run), keys(&run["stages"])));
    for key in ["ticks", "hash", "seed", "launched", "arrived", "missile_steps", "unit_steps"] {
        assert_eq!(replay[key], run[key], "{key}");
    }
    // A replay does not know the scenario's names.
    let rows = |name| {
        let mut rows: Vec<_> = sandbox.read(name).lines().map(parse).collect();
        rows.iter_mut().for_each(|row| _ = row["group"].take());
        rows
    };
    assert!(rows("replay.jsonl") == rows("run.jsonl"));

    sandbox.text(&format!("{STORM} --ticks 17 --save run.save"));
    sandbox.text("replay a.replay --ticks 17 --save replay.save");
    assert_eq!(
        sandbox.text("diff run.save replay.save"),
        "run.save and replay.save are the same\n"
    );
    sandbox.fails("run --resume replay.save --ticks 18", 0, "a world alone");
    sandbox.fails("replay a.replay --ticks 41", 1, "past the replay's end, at tick 40");
    sandbox.fails("replay a.replay --save a.replay", 1, "which is an input");
}

#[test]
fn a_save_or_a_replay_replaces_only_its_like() {
    let sandbox = Sandbox::new();
    let (catalog, files) = (sandbox.bytes("darts.xml"), sandbox.file_count());
    for flag in ["--save", "--record"] {
        sandbox.fails(
            &format!("run ambush.toml {flag} darts.xml"),
            1,
            "will not replace darts.xml",
        );
    }
    assert!(sandbox.bytes("darts.xml") == catalog && sandbox.file_count() == files);

    // As `mktemp` leaves it.
    sandbox.write("slot", "");
    sandbox.text("run ambush.toml --ticks 2 --save slot");
    sandbox.text("run --resume slot --ticks 3 --save slot");
    assert_eq!(sandbox.json("run --resume slot --ticks 4")["first_tick"], 3);
}

#[test]
fn a_replay_that_diverges_fails_and_names_the_tick() {
    let sandbox = Sandbox::new();
    sandbox.text("run ambush.toml --ticks 9 --record a.replay --hash-every 4");
    let file = File::read(&sandbox.bytes("a.replay"));
    sandbox.write("a.replay", file.with("last_hash", 1).write());
    sandbox.fails("replay a.replay", 1, "diverges at tick 9");
    sandbox.fails("replay a.replay", 1, "the hash before is of tick 8");
}

#[test]
fn the_summary_says_whether_hashes_were_verified() {
    let sandbox = Sandbox::new();
    let run = sandbox.json("run ambush.toml --ticks 3 --save new.save --record new.replay");
    assert_eq!(run.get("hashes_verified"), Some(&json!(null)));
    assert!(!sandbox.text("run ambush.toml --ticks 3").contains("verified"));
    for kind in ["save", "replay"] {
        let file = File::read(&sandbox.bytes(&format!("new.{kind}")));
        sandbox.write(&format!("old.{kind}"), File { rules: 1, ..file }.write());
    }
    for (command, verified, line) in [
        ("run --resume new.save --ticks 4", true, "hashes verified"),
        ("replay new.replay", true, "hashes verified"),
        ("run --resume old.save --ticks 4", false, "hashes not verified"),
        ("replay old.replay", false, "hashes not verified"),
    ] {
        let report = parse(&sandbox.run(&format!("{command} --json")).stdout);
        assert_eq!(
            [&report["hashes_verified"], &report["stale_count"]],
            [&json!(verified), &json!(0)]
        );
        assert!(sandbox.run(command).stdout.contains(line), "{command}");
    }
}

#[test]
fn a_replay_of_earlier_rules_reports_its_stale_commands_and_plays_to_its_end() {
    let record = |units: usize| {
        let mut world = World::builder().build().unwrap();
        let units: Vec<_> =
            (0..units).map(|_| world.spawn(Unit::at(Vec3::ZERO)).unwrap()).collect();
        world.start_recording(1);
        world.step();
        units.into_iter().for_each(|unit| world.remove_unit(unit).unwrap());
        world.step();
        world.step();
        File::read(&world.replay().unwrap().to_bytes())
    };
    // It removes 130 units from a world that has only the first 10.
    let replay = record(130).with("start", record(10).at("start").clone());
    let sandbox = Sandbox::new();
    sandbox.write("new.replay", replay.write());
    sandbox.fails("replay new.replay", 1, "diverges");
    sandbox.write("old.replay", File { rules: 1, ..replay }.write());

    let [text, json] = ["", "--json"].map(|flag| sandbox.run(&format!("replay old.replay {flag}")));
    assert_eq!([text.code, json.code], [Some(0); 2]);
    let report = parse(&json.stdout);
    assert_eq!(["ticks", "units", "stale_count"].map(|key| &report[key]), [3, 0, 120]);
    let error = "unit 10v1 does not exist";
    assert_eq!(
        report["stale_commands"][0],
        json!({ "tick": 1, "command": "RemoveUnit", "error": error })
    );
    assert_eq!(report["stale_commands"].as_array().unwrap().len(), 100);
    assert!(text.stdout.contains("120 commands passed over"), "{}", text.stdout);
    assert!(text.stdout.contains(&format!("RemoveUnit at tick 1: {error}")));
}

#[test]
fn diff_fails_with_the_first_differences() {
    let sandbox = Sandbox::new();
    for seed in [1, 2] {
        sandbox.text(&format!(
            "run ambush.toml --ticks 3 --seed {seed} --save {seed}.save --record {seed}.replay"
        ));
    }
    let ran = sandbox.run("diff 1.save 2.save");
    assert_eq!(
        (ran.code, ran.stdout.lines().next()),
        (Some(1), Some("tick 3, rules.seed: 1 against 2"))
    );
    let report = parse(&sandbox.run("diff 1.replay 2.replay --json").stdout);
    let first = json!({ "tick": 0, "entity": null, "field": "rules.seed", "a": "1", "b": "2" });
    assert_eq!((&report["same"], &report["differences"][0]), (&json!(false), &first));
    assert_eq!(sandbox.json("diff 1.replay 1.replay"), json!({ "same": true, "differences": [] }));
    sandbox.fails("diff 1.save 2.replay", 1, "cannot read 2.replay: it is a replay, not a save");
    sandbox.fails("diff darts.xml 1.save", 1, "cannot read darts.xml: it is neither");
}

#[test]
fn check_describes_a_sound_file_and_says_what_is_wrong_with_another() {
    let sandbox = Sandbox::new();
    let run = sandbox.json("run ambush.toml --ticks 3 --save a.save --record a.replay");
    let stored = &sandbox.json("check a.save a.replay")["stored"];
    assert_eq!([&stored[0]["hash"], &stored[1]["last_tick"]], [&run["hash"], &json!(3)]);
    assert!(sandbox.text("check a.save").starts_with("a.save: a save at tick 3 of"));
    sandbox.write("a.save", &sandbox.bytes("a.save")[..99]);
    sandbox.fails("check a.save", 1, "it is cut short");
    sandbox.fails("run --resume a.save", 1, "cannot read a.save: it is cut short");
    sandbox.fails("run a.replay", 1, "`enfilade replay`");
}

#[test]
#[cfg(unix)]
fn a_save_is_read_no_further_than_its_header_says() {
    let sandbox = Sandbox::new();
    sandbox.text("run ambush.toml --ticks 1 --save a.save");
    // It is sparse, and far more than memory holds.
    let file = std::fs::File::options().write(true).open(sandbox.0.path().join("a.save")).unwrap();
    file.set_len(1 << 37).unwrap();
    for command in ["check a.save", "run --resume a.save"] {
        sandbox.fails(command, 1, "checksum");
    }
    sandbox.write("empty.save", "");
    sandbox.fails("check empty.save", 1, "cut short");
}
