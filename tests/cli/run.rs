//! `run` and `new`.

use enfilade::{RunSettings, Scenario};

use crate::{Sandbox, number, parse};

#[test]
fn with_no_arguments_it_runs_the_battle_and_says_what_to_try() {
    let text = Sandbox::new().text("");
    for expected in ["battle: 640 ticks", " in team 1", "  commands ", "  pools ", "Try next"] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn the_json_agrees_with_the_library_and_with_itself() {
    let arguments = "--scale 0.01 --set launchers.flak.keep=2500 --ticks 25 --seed 4";
    let report =
        Sandbox::new().json(&format!("run missile-storm {arguments} --threads 3 --simd Scalar"));
    let scenario = Scenario::builtin("missile-storm").unwrap().scale(0.01).unwrap();
    let scenario = scenario.set("launchers.flak.keep", "2500").unwrap();
    let mut simulation = scenario.start(&RunSettings::new().seed(4)).unwrap();
    (0..25).for_each(|_| _ = simulation.step().unwrap());
    let stats = simulation.world().stats();

    assert_eq!(report["hash"], simulation.world().state_hash().to_string());
    assert_eq!(report["simd"], "scalar");
    let keys = ["ticks", "threads", "missile_steps", "unit_steps", "launched", "arrived", "pools"];
    let expected = [25, 3, 25 * 400, 25 * 41, stats.launched, stats.arrived, stats.pools as u64];
    assert_eq!(keys.map(|key| report[key].as_u64().unwrap()), expected);
    assert_eq!(report["migrations_per_tick"], stats.migrations as f64 / 25.0);

    let stages = report["stages"].as_object().unwrap();
    assert!(stages.keys().eq(simulation.stages().map(|(name, _)| name)));
    let staged: f64 = stages.values().map(number).sum();
    assert!(staged > 0.0 && staged <= number(&report["seconds"]) * 1000.0);
    assert!(["p50", "p99", "max"].map(|key| number(&report["tick_ms"][key])).is_sorted());
}

#[test]
fn what_new_prints_runs_as_the_built_in_scene_does() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", sandbox.text("new"));
    let hash = |scene| sandbox.json(&format!("run {scene} --scale 0.01 --ticks 5"))["hash"].clone();
    assert_eq!(hash("mine.toml"), hash("battle"));
    assert_eq!(sandbox.text("new --schema"), Scenario::json_schema());
}

#[test]
fn the_examples_in_the_comments_of_new_are_sound() {
    let sandbox = Sandbox::new();
    let is_example = |line: &&str| {
        let key = line.split_once(" = ").map(|(key, _)| key);
        line.starts_with("[[") || key.is_some_and(|key| !key.contains(' '))
    };
    sandbox.write("MoverData.xml", sandbox.read("armoury.xml"));
    for scene in Scenario::builtin_names() {
        let text = sandbox.text(&format!("new {scene}"));
        let lines =
            text.lines().map(|line| line.strip_prefix("# ").filter(is_example).unwrap_or(line));
        sandbox.write("mine.toml", lines.collect::<Vec<_>>().join("\n"));
        let report = sandbox.text("check mine.toml");
        assert!(report.starts_with("1 scenario,") && report.ends_with(" 0 errors, 0 warnings\n"));
    }
}

#[test]
fn events_and_traces_stream_in_both_formats() {
    let sandbox = Sandbox::new();
    let plain = sandbox.json("run ambush.toml");
    let recorded = sandbox.json("run ambush.toml --events events.jsonl --trace trace.CSV");
    assert_eq!(plain["hash"], recorded["hash"]);

    let events: Vec<_> = sandbox.read("events.jsonl").lines().map(parse).collect();
    let count = |kind| events.iter().filter(|event| event["event"] == kind).count();
    assert_eq!([count("launched"), count("phase"), count("arrived")], [11, 3, 11]);
    let first = ["tick", "mover", "launcher", "x", "y", "z"].map(|key| events[0][key].to_string());
    assert_eq!(first, ["1", "\"Mortar\"", "\"pit\"", "0.0", "15.0", "1.0"]);

    let trace = sandbox.read("trace.CSV");
    assert!(trace.starts_with(
        "tick,kind,id,mover,phase,x,y,z,vx,vy,vz,group,radius,facing,footing,asleep,tier,platform,\
         team,health\n\
             1,unit,0v1,,,-17.921875,0.0,"
    ));
    let rows = |kind| trace.lines().filter(|row| row.contains(kind)).count() as f64;
    assert_eq!(rows(",unit,"), number(&plain["unit_steps"]));
    assert_eq!(rows(",missile,"), number(&plain["missile_steps"]) - 11.0);

    sandbox.text("run ambush.toml --ticks 0 --events none.csv");
    assert_eq!(
        sandbox.read("none.csv"),
        "tick,fraction,event,missile,mover,launcher,phase,from_unit,target,x,y,z,seconds,\
         kind,unit,group,number,from_footing,to_footing,target_platform,id,name,\
         target_missile,outcome,struck,amount,fatal,weapon,absorbed\n"
    );
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.toml", sandbox.read("ambush.toml").replace("Weaver", "=SUM(1,2)"));
    sandbox.text("run odd.toml --events events.csv --trace trace.jsonl");
    assert!(sandbox.read("events.csv").contains(",\"'=SUM(1,2)\",reply,"));
    assert!(sandbox.read("trace.jsonl").contains("\"mover\":\"=SUM(1,2)\""));
}

#[test]
fn a_failed_run_leaves_earlier_files_and_no_drafts() {
    let sandbox = Sandbox::new();
    sandbox.write("events.csv", "earlier");
    let files = sandbox.file_count();
    sandbox.fails(
        "run ambush.toml --events events.csv --trace nowhere/trace.csv",
        1,
        "no folder nowhere",
    );
    sandbox.fails("run ambush.toml --events events.csv --trace events.csv", 1, "both name");
    assert_eq!((&*sandbox.read("events.csv"), sandbox.file_count()), ("earlier", files));
}

#[test]
fn an_error_shows_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "version = 1\n\ntick_rat = 3\n");
    for expected in ["bad.toml:3:1", "3 | tick_rat = 3", "^^^^^^^^", "did you mean `tick_rate`?"] {
        sandbox.fails("run bad.toml", 1, expected);
    }
}

#[test]
fn bad_input_exits_1_and_bad_usage_2() {
    let sandbox = Sandbox::new();
    sandbox.fails("run missing.toml", 1, "cannot read the file");
    sandbox.fails("run missile-strom", 1, "did you mean `missile-storm`?");
    sandbox.fails("run missile-storm --scale -1", 1, "the scale is -1");
    sandbox.fails("run missile-storm --scale 1000 --set terrain=", 1, "at most 16777216");
    sandbox.fails("run ambush.toml --threads 0", 1, "the number of threads");
    sandbox.fails("run", 2, "<SCENARIO>");
    sandbox.fails("run ambush.toml --set ticks", 2, "KEY=VALUE");
    sandbox.fails("run ambush.toml --events events.txt", 2, ".csv or .jsonl");
    sandbox.fails("run ambush.toml --simd neon", 2, "portable");
}
