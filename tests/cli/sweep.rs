//! `enfilade sweep`.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::Sandbox;

const SWEEP: &str = "sweep ambush.toml --vary ticks=20,60 --vary tick_rate=16,32,64 --seeds 2";

fn records(text: &str) -> Vec<std::collections::HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn each_row_is_the_run_of_its_values_and_its_seed() {
    let sandbox = Sandbox::new();
    let rows = records(&sandbox.text(SWEEP));
    let places: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["ticks"], row["tick_rate"])).collect();
    let expected = ["20 16", "20 32", "20 64", "60 16", "60 32", "60 64"].map(|place| [place; 2]);
    assert_eq!(places, expected.as_flattened());
    let seeds: std::collections::BTreeSet<_> = rows.iter().map(|row| &row["run_seed"]).collect();
    assert_eq!(seeds.len(), 12);

    let row = &rows[7];
    let flags = format!("--ticks 60 --set tick_rate=16 --seed {} --events e.csv", row["run_seed"]);
    let summary = sandbox.json(&format!("run ambush.toml {flags}"));
    assert_eq!(row["hash"], summary["hash"].as_str().unwrap());
    assert_eq!(row["launched"], summary["launched"].to_string());
    let events = records(&sandbox.read("e.csv"));
    let arrivals =
        events.iter().filter(|event| event["kind"] == "missile" && event["event"] == "arrived");
    let mut seconds: Vec<f64> = arrivals.map(|event| event["seconds"].parse().unwrap()).collect();
    seconds.sort_by(f64::total_cmp);
    assert_eq!(row["arrived"], seconds.len().to_string());
    let mean = seconds.iter().sum::<f64>() / seconds.len() as f64;
    let (median, longest) = (seconds[(seconds.len() - 1) / 2], seconds[seconds.len() - 1]);
    for (column, expected) in
        [("flight_mean", mean), ("flight_p50", median), ("flight_max", longest)]
    {
        assert!((row[column].parse::<f64>().unwrap() - expected).abs() < 1.0e-5, "{column}");
    }
}

#[test]
fn rows_are_the_same_however_the_work_is_split() {
    let sandbox = Sandbox::new();
    let whole = sandbox.text(&format!("{SWEEP} --threads 1"));
    assert_eq!(sandbox.text(&format!("{SWEEP} --threads 5 --simd scalar")), whole);
    assert_ne!(sandbox.text(&format!("{SWEEP} --seed 99")), whole);
    let shard = |index| records(&sandbox.text(&format!("{SWEEP} --shard {index}/5")));
    let mut rows: Vec<_> = (0..5).flat_map(shard).collect();
    rows.sort_by_key(|row| row["run"].parse::<u32>().unwrap());
    assert_eq!(rows, records(&whole));
    assert_eq!(sandbox.json(SWEEP)["rows"][11]["hash"], rows[11]["hash"].as_str());
    assert_eq!(sandbox.text(&format!("{SWEEP} --shard 20/21")).lines().count(), 1);
}

#[test]
fn values_can_hold_commas_and_are_no_formulas() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "ball.toml",
        "version = 1\nticks = 2\n[[units]]\nname = 'ball'\nplace.point = [0, 0, 0]",
    );
    let vary = "--vary units.0.place.point=[1,2,3],[4,5,6] --vary units.0.name='=a,b',@c --vary units.0.facing=-5";
    let rows = records(&sandbox.text(&format!("sweep ball.toml {vary}")));
    let cells = |row: usize| {
        ["place.point", "name", "facing"].map(|key| &rows[row][&format!("units.0.{key}")])
    };
    assert_eq!((rows.len(), &*rows[0]["flight_mean"]), (4, ""));
    assert_eq!([cells(0), cells(3)], [["[1,2,3]", "'=a,b'", "-5"], ["[4,5,6]", "'@c", "-5"]]);
}

#[test]
fn a_bad_sweep_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (flags, code, message) in [
        ("--vary tiks=1", 1, "did you mean `ticks`"),
        ("--vary ticks=1,2,soon", 1, "soon"),
        ("--vary ticks=1 --vary ticks=2", 1, "varied once"),
        ("--vary seed=1,2", 1, "not the seed"),
        ("--seeds 0", 1, "the number of runs is 0"),
        ("--seeds 2000000", 1, "1 to 1000000"),
        ("--threads 0", 1, "--threads is 0"),
        ("--vary ticks=1,,2", 2, "each side of each comma"),
        ("--shard 3/3", 2, "from 0 to N - 1"),
    ] {
        sandbox.fails(&format!("sweep ambush.toml -o t.csv {flags}"), code, message);
        assert!(
            !["t.csv", "t.csv.partial"].iter().any(|name| sandbox.0.path().join(name).exists())
        );
    }
    sandbox.fails("sweep ambush.toml -o darts.xml", 2, "must end in .csv");
    sandbox.write("scene.csv", sandbox.bytes("ambush.toml"));
    sandbox.fails("sweep scene.csv -o scene.csv", 1, "which is an input");
}

#[test]
fn a_sweep_that_is_killed_goes_on_and_loses_no_finished_row() {
    let sandbox = Sandbox::new();
    let sweep = "sweep ambush.toml --seeds 300 --ticks 2000 --threads 2";
    let (command, journal) = (format!("{sweep} -o t.csv"), sandbox.0.path().join("t.csv.partial"));
    let mut child = sandbox.command(&command).spawn().unwrap();
    wait_for_rows(&sandbox, &mut child, 6);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!sandbox.0.path().join("t.csv").exists());

    sandbox.fails(&format!("{command} --seed 1234"), 1, "another sweep's runs");

    // The heading, two rows and the end are damaged. One of those rows is still sound JSON.
    let text = fs::read_to_string(&journal).unwrap();
    let mut lines: Vec<_> = text.lines().map(|line| line.as_bytes().to_vec()).collect();
    let sound = [lines[2].clone(), lines[4].clone(), lines[5].clone()];
    lines[0][0] = 0xFF;
    lines[1][40..50].fill(0);
    lines[3] = text.lines().nth(3).unwrap().replace("\"removed\":0", "\"removed\":7").into();
    lines.last_mut().unwrap().truncate(60);
    fs::write(&journal, lines.join(&b'\n')).unwrap();

    // A second name keeps the journal when the sweep removes it, to show what was run again.
    fs::hard_link(&journal, sandbox.0.path().join("kept")).unwrap();
    sandbox.fails(&command, 0, "has 3 damaged lines");
    assert!(!journal.exists());
    assert_eq!(sandbox.read("t.csv"), sandbox.text(sweep));
    let kept = sandbox.bytes("kept");
    for line in sound {
        assert_eq!(kept.split(|&byte| byte == b'\n').filter(|kept| *kept == line).count(), 1);
    }
}

#[test]
fn seeds_fit_a_spreadsheet_and_a_varied_key_cannot_also_be_set() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("sweep ambush.toml --ticks 1 --seeds 20");
    let seeds = crate::column(&report["rows"], "run_seed").into_iter().map(crate::number);
    assert!((1.0e13..1.0e15).contains(&seeds.max_by(f64::total_cmp).unwrap()));
    sandbox.fails("sweep ambush.toml --vary ticks=1,2 --ticks 3", 2, "cannot also be set");
}

/// Kills a sweep whose first two runs finish and whose others never do, and gives its command.
fn unfinished(sandbox: &Sandbox, vary: &str) -> String {
    sandbox.write(
        "scene.toml",
        "version = 1\nticks = 2\ncatalogs = ['armoury.xml']\nscripts = [{ name = 's', file = 'a.script' }]\n\
         terrain.image = { file = 'a.r16', black = 0, white = 1 }",
    );
    ["a.script", "b.script"].iter().for_each(|name| sandbox.write(name, "sleep 1\n"));
    ["a.r16", "b.r16"].iter().for_each(|name| sandbox.write(name, [0; 8]));
    sandbox.write("b.xml", sandbox.bytes("armoury.xml"));
    let command = format!("sweep scene.toml --vary ticks=2,4000000000 {vary} --threads 1 -o t.csv");
    let mut child = sandbox.command(&command).spawn().unwrap();
    wait_for_rows(sandbox, &mut child, 2);
    child.kill().unwrap();
    child.wait().unwrap();
    command
}

fn wait_for_rows(sandbox: &Sandbox, child: &mut Child, rows: usize) {
    let journal = sandbox.0.path().join("t.csv.partial");
    while fs::read_to_string(&journal).map_or(0, |text| text.matches('\n').count()) <= rows {
        assert_eq!(child.try_wait().unwrap(), None, "it finished first");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_change_to_any_file_of_any_run_stops_a_sweep_from_resuming() {
    for (vary, file, changed) in [
        ("catalogs.0=armoury.xml,b.xml", "b.xml", "<Catalog/>"),
        ("catalogs=[],['b.xml']", "b.xml", "<Catalog/>"),
        ("terrain.image.file=a.r16,b.r16", "b.r16", "12345678"),
        ("scripts.s.file=a.script,b.script", "b.script", "sleep 2\n"),
        ("tick_rate=16,32", "a.script", "sleep 2\n"),
    ] {
        let sandbox = Sandbox::new();
        let command = unfinished(&sandbox, &format!("--vary {vary}"));
        let journal = sandbox.bytes("t.csv.partial");
        sandbox.write(file, changed);
        sandbox.fails(&command, 1, "a file that they read has changed");
        assert_eq!(sandbox.bytes("t.csv.partial"), journal);
    }
}

#[test]
fn a_file_that_changes_during_a_sweep_ends_it() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", "version = 1\nticks = 2000\ncatalogs = ['armoury.xml']");
    let mut command = sandbox.command("sweep scene.toml --seeds 1000000 --threads 1 -o t.csv");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    wait_for_rows(&sandbox, &mut child, 1);
    fs::rename(sandbox.0.path().join("darts.xml"), sandbox.0.path().join("armoury.xml")).unwrap();
    let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.contains("armoury.xml changed during the sweep"), "{stderr}");
}
