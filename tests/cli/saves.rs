//! `run --save`, `--resume` and `--record`, `replay` and `diff`.

use serde_json::json;

use crate::{Desk, parse};

/// It has a warm-up, which no tick on the command line counts.
const STORM: &str = "run missile-storm --scale 0.004 --seed 3";

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_does_in_any_folder() {
    let (desk, elsewhere) = (Desk::new(), Desk::new());
    let whole = desk.json(&format!("{STORM} --ticks 30 --save whole.save"));
    let first = desk.json(&format!("{STORM} --ticks 12 --save half.save"));
    for name in ["whole.save", "half.save"] {
        elsewhere.write(name, desk.bytes(name));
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
        desk.text("run --resume half.save --ticks 30")
            .starts_with("half.save: from tick 12, 18 ticks (0.6 s)")
    );
}

#[test]
fn what_is_given_beside_a_save_must_be_the_save_s() {
    let desk = Desk::new();
    desk.text(&format!("{STORM} --ticks 5 --set ticks=5 --save a.save"));
    for given in [STORM, "run missile-storm", "run missile-storm --set ticks=5"] {
        assert_eq!(desk.json(&format!("{given} --resume a.save --ticks 6"))["first_tick"], 5);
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
        desk.fails(&format!("run --resume a.save {given}"), code, message);
    }
}

#[test]
fn a_replay_reports_what_its_run_did() {
    let desk = Desk::new();
    let run = desk.json(&format!("{STORM} --ticks 40 --record a.replay --trace run.jsonl"));
    let replay = desk.json("replay a.replay --simd scalar --trace replay.jsonl");
    let keys =
        |report: &serde_json::Value| Vec::from_iter(report.as_object().unwrap().keys().cloned());
    assert_eq!((keys(&replay), keys(&replay["stages"])), (keys(&run), keys(&run["stages"])));
    for key in ["ticks", "hash", "seed", "launched", "arrived", "missile_steps", "unit_steps"] {
        assert_eq!(replay[key], run[key], "{key}");
    }
    // A replay does not know the scenario's names.
    let rows = |name| {
        let mut rows: Vec<_> = desk.read(name).lines().map(parse).collect();
        rows.iter_mut().for_each(|row| _ = row["group"].take());
        rows
    };
    assert!(rows("replay.jsonl") == rows("run.jsonl"));

    desk.text(&format!("{STORM} --ticks 17 --save run.save"));
    desk.text("replay a.replay --ticks 17 --save replay.save");
    assert_eq!(desk.text("diff run.save replay.save"), "run.save and replay.save are the same\n");
    desk.fails("run --resume replay.save --ticks 18", 0, "a world alone");
    desk.fails("replay a.replay --ticks 41", 1, "past the replay's end, at tick 40");
    desk.fails("replay a.replay --save a.replay", 1, "which is an input");
}

#[test]
fn a_save_or_a_replay_replaces_only_its_like() {
    let desk = Desk::new();
    let (catalog, files) = (desk.bytes("darts.xml"), desk.file_count());
    for flag in ["--save", "--record"] {
        desk.fails(&format!("run ambush.toml {flag} darts.xml"), 1, "will not replace darts.xml");
    }
    assert!(desk.bytes("darts.xml") == catalog && desk.file_count() == files);

    // As `mktemp` leaves it.
    desk.write("slot", "");
    desk.text("run ambush.toml --ticks 2 --save slot");
    desk.text("run --resume slot --ticks 3 --save slot");
    assert_eq!(desk.json("run --resume slot --ticks 4")["first_tick"], 3);
}

#[test]
fn a_replay_that_diverges_fails_and_names_the_tick() {
    let desk = Desk::new();
    desk.text("run ambush.toml --ticks 9 --record a.replay --hash-every 4");
    let file = crate::file::File::read(&desk.bytes("a.replay"));
    desk.write("a.replay", file.with("last_hash", 1).write());
    desk.fails("replay a.replay", 1, "diverges at tick 9");
    desk.fails("replay a.replay", 1, "the hash before is of tick 8");
}

#[test]
fn diff_fails_with_the_first_differences() {
    let desk = Desk::new();
    for seed in [1, 2] {
        desk.text(&format!(
            "run ambush.toml --ticks 3 --seed {seed} --save {seed}.save --record {seed}.replay"
        ));
    }
    let ran = desk.run("diff 1.save 2.save");
    assert_eq!(
        (ran.code, ran.stdout.lines().next()),
        (Some(1), Some("tick 3, rules.seed: 1 against 2"))
    );
    let report = parse(&desk.run("diff 1.replay 2.replay --json").stdout);
    let first = json!({ "tick": 0, "entity": null, "field": "rules.seed", "a": "1", "b": "2" });
    assert_eq!((&report["same"], &report["differences"][0]), (&json!(false), &first));
    assert_eq!(desk.json("diff 1.replay 1.replay"), json!({ "same": true, "differences": [] }));
    desk.fails("diff 1.save 2.replay", 1, "cannot read 2.replay: it is a replay, not a save");
    desk.fails("diff darts.xml 1.save", 1, "cannot read darts.xml: it is neither");
}

#[test]
fn check_describes_a_sound_file_and_says_what_is_wrong_with_another() {
    let desk = Desk::new();
    let run = desk.json("run ambush.toml --ticks 3 --save a.save --record a.replay");
    let stored = &desk.json("check a.save a.replay")["stored"];
    assert_eq!([&stored[0]["hash"], &stored[1]["last_tick"]], [&run["hash"], &json!(3)]);
    assert!(desk.text("check a.save").starts_with("a.save: a save at tick 3 of"));
    desk.write("a.save", &desk.bytes("a.save")[..99]);
    desk.fails("check a.save", 1, "it is cut short");
    desk.fails("run --resume a.save", 1, "cannot read a.save: it is cut short");
    desk.fails("run a.replay", 1, "`enfilade replay`");
}

#[test]
#[cfg(unix)]
fn a_save_is_read_no_further_than_its_header_says() {
    let desk = Desk::new();
    desk.text("run ambush.toml --ticks 1 --save a.save");
    // It is sparse, and far more than memory holds.
    let file = std::fs::File::options().write(true).open(desk.0.path().join("a.save")).unwrap();
    file.set_len(1 << 37).unwrap();
    for command in ["check a.save", "run --resume a.save"] {
        desk.fails(command, 1, "checksum");
    }
    desk.write("empty.save", "");
    desk.fails("check empty.save", 1, "cut short");
}
