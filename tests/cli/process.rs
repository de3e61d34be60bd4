//! Pipes, signals and the profiler.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{Sandbox, number, parse};

pub fn spawn(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn press_ctrl_c(child: &Child) {
    send(child, "INT");
}

fn send(child: &Child, signal: &str) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// A draft appears once signals are listened for.
fn wait_for_draft(sandbox: &Sandbox, child: &mut Child) -> PathBuf {
    loop {
        let mut files = fs::read_dir(&sandbox.0).unwrap().map(Result::unwrap);
        if let Some(draft) = files.find(|file| file.file_name().as_encoded_bytes()[0] == b'.') {
            return draft.path();
        }
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    for format in ["", "--json"] {
        // Far more than a pipe holds.
        let mut child = spawn(&sandbox, &format!("fly --all --count 100 --path {format}"));
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn ctrl_c_and_sigterm_stop_at_a_tick_and_still_write() {
    assert_stops_and_writes("INT", &[]);
    assert_stops_and_writes("TERM", &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_does_too() {
    // The tests may themselves be under `nohup`.
    assert_stops_and_writes("HUP", &["--default-signal=HUP"]);
}

#[test]
fn nohup_keeps_a_run_alive() {
    let sandbox = Sandbox::new();
    let run = "run ambush.toml --ticks 99999999999 --trace trace.csv".split(' ');
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_enfilade")).args(run).current_dir(&sandbox.0);
    let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let draft = wait_for_draft(&sandbox, &mut child);
    send(&child, "HUP");
    // A run that stopped would have renamed the draft.
    let length = || fs::metadata(&draft).unwrap().len();
    let much_later = length() + 1_000_000;
    while length() < much_later {
        std::thread::sleep(Duration::from_millis(1));
    }
    send(&child, "TERM");
    assert!(child.wait().unwrap().success() && !draft.exists());
}

fn assert_stops_and_writes(signal: &str, env_options: &[&str]) {
    let sandbox = Sandbox::new();
    let files = sandbox.file_count();
    let run =
        "run ambush.toml --ticks 99999999999 --trace trace.csv --save a.save --record a.replay";
    let mut env = Command::new("env");
    env.args(env_options).arg(env!("CARGO_BIN_EXE_enfilade")).args(run.split(' ')).arg("--json");
    let mut child = env.current_dir(&sandbox.0).stdout(Stdio::piped()).spawn().unwrap();
    wait_for_draft(&sandbox, &mut child);
    send(&child, signal);
    let output = child.wait_with_output().unwrap();
    let report = parse(str::from_utf8(&output.stdout).unwrap());
    assert_eq!((output.status.code(), &report["interrupted"]), (Some(0), &true.into()));
    let unit_rows = sandbox.read("trace.csv").lines().filter(|row| row.contains(",unit,")).count();
    assert_eq!(
        (unit_rows as f64, sandbox.file_count()),
        (number(&report["unit_steps"]), files + 3)
    );
    assert_eq!(sandbox.json("replay a.replay")["hash"], report["hash"]);
    assert_eq!(sandbox.json("check a.save")["stored"][0]["hash"], report["hash"]);
    let again = sandbox.json(&format!("run ambush.toml --ticks {}", report["ticks"]));
    assert_eq!(again["hash"], report["hash"]);
}

#[test]
fn ctrl_c_removes_the_flights_that_are_left_and_still_draws() {
    let sandbox = Sandbox::new();
    let files = sandbox.file_count();
    let far = "fly Swarm --count 100000 --to 9000,0,1 --simd scalar --threads 1";
    let mut child = spawn(&sandbox, &format!("{far} --html a.html --json"));
    wait_for_draft(&sandbox, &mut child);
    press_ctrl_c(&child);
    let output = child.wait_with_output().unwrap();
    let report = parse(str::from_utf8(&output.stdout).unwrap());
    assert_eq!(
        (output.status.code(), &report["flights"][0]["outcome"]),
        (Some(0), &"removed".into())
    );
    assert!(sandbox.read("a.html").contains("</html>") && sandbox.file_count() == files + 1);
}

#[test]
fn a_closed_pipe_ends_a_watch() {
    let sandbox = Sandbox::new();
    let mut child = spawn(&sandbox, "fly Dart --catalog darts.xml --count 2000 --path --watch");
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_flamegraph_replaces_no_other_file() {
    let sandbox = Sandbox::new();
    sandbox.fails("stress --missiles 9 --flamegraph darts.xml", 2, "must end in .svg");
    sandbox.fails("run ambush.toml --save a.svg --flamegraph a.svg", 1, "both name a.svg");
}

#[test]
fn a_process_that_is_killed_while_saving_leaves_the_earlier_save_whole() {
    let sandbox = Sandbox::new();
    sandbox.text("run ambush.toml --ticks 5 --save a.save");
    let earlier = sandbox.bytes("a.save");
    // The system kills it on the write that passes one block, so a part of the new save is written.
    let script =
        "ulimit -c 0; ulimit -f 1; exec \"$0\" run --resume a.save --ticks 9 --save a.save";
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_enfilade")])
        .current_dir(&sandbox.0)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), None);
    let mut files = fs::read_dir(&sandbox.0)
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let draft = sandbox.bytes(&files.find(|name| name.starts_with(".enfilade-")).unwrap());
    assert!(draft.starts_with(b"ENFILADE") && draft.len() < earlier.len());
    assert!(sandbox.bytes("a.save") == earlier);
}

/// This is what notices if a stage's function is renamed or inlined.
#[test]
fn a_flamegraph_names_stages_and_drivers() {
    let sandbox = Sandbox::new();
    // pprof drops the samples of any file whose path holds a word of its blocklist.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join("glibc-pthread/libgcc-vdso");
    fs::create_dir(program.parent().unwrap()).unwrap();
    fs::hard_link(env!("CARGO_BIN_EXE_enfilade"), &program).unwrap();
    let stress = "stress --missiles 30000 --ticks 600 --simd scalar --flamegraph profile.svg";
    let ran =
        Command::new(program).args(stress.split(' ')).current_dir(&sandbox.0).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let svg = sandbox.read("profile.svg");
    for name in ["tick", "missiles", "launch", "resolve", "guidance"] {
        assert!(svg.contains(&format!("<title>{name} (")), "{name} is missing");
    }
    assert!(!svg.contains("rayon") && !svg.contains("std::"));
}

#[test]
fn a_run_too_short_to_profile_says_so() {
    let sandbox = Sandbox::new();
    sandbox.fails("run ambush.toml --ticks 0 --flamegraph profile.svg", 0, "run more --ticks");
    assert!(sandbox.read("profile.svg").trim_end().ends_with("</svg>"));
}
