//! `enfilade tune`, on a scene whose answers are known.

use serde_json::json;

use crate::{Sandbox, number};

/// Each missile flies 9.9 cells, so its time is that over its speed.
const RANGE: &str = r#"
version = 1
ticks = 200
movers = [{ name = "Dart", phases = [{ driver = "guidance", speed = 32 }] }]
launchers = [{ name = "gun", salvo = 3, from.point = [0, 0, 0], at.point = [10, 0, 0] }]
"#;
const SPEED: &str = "movers.Dart.phases.0.speed";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("range.toml", RANGE);
    sandbox
}

#[test]
fn it_finds_the_value_for_an_aim_on_any_threads() {
    let (sandbox, tune) =
        (sandbox(), format!("tune range.toml --vary {SPEED}=1..40 --aim flight_mean=1.5"));
    let found = sandbox.run(&format!("{tune} --json --threads 1 --plot search.svg")).stdout;
    assert_eq!(found, sandbox.run(&format!("{tune} --json --threads 3")).stdout);
    let best = &crate::parse(&found)["best"];
    assert!(
        (number(&best["values"][SPEED]) - 6.6).abs() < 0.02 && number(&best["score"]) < 0.005,
        "{best}"
    );
    let again = sandbox.json(&format!("sweep range.toml {}", best["flags"].as_str().unwrap()));
    assert_eq!(again["rows"][0]["flight_mean"], best["columns"]["flight_mean"]);
    assert!(sandbox.read("search.svg").contains(SPEED));
}

#[test]
fn a_count_stays_whole_and_an_end_of_a_span_can_win() {
    let sandbox = sandbox();
    let best = |goal: &str| {
        sandbox.json(&format!("tune range.toml --vary launchers.gun.salvo=2..300 {goal}"))["best"]
            .take()
    };
    assert_eq!(best("--aim arrived=77")["values"], json!({ "launchers.gun.salvo": 77 }));
    assert_eq!(
        [best("--maximise arrived")["score"].take(), best("--minimise arrived")["score"].take()],
        [300.0, 2.0]
    );
}

#[test]
fn it_balances_two_armies() {
    let sandbox = Sandbox::new();
    sandbox.write("fight.toml", sandbox.text("fight rifleman:4 swordsman:2 --print-scenario"));
    let tune = "tune fight.toml --vary weapons.sword.damage=1..60 --aim lead=0 --seeds 3 --population 6 --generations 4";
    let best = sandbox.json(tune)["best"].take();
    let lead = |damage| {
        number(
            &sandbox.json(&format!("sweep fight.toml --set weapons.sword.damage={damage}"))["rows"]
                [0]["lead"],
        )
    };
    assert!(
        lead(1) > 0.5 && lead(60) < -0.2 && number(&best["score"]) < 0.1,
        "{best} {} {}",
        lead(1),
        lead(60)
    );
}

#[cfg(unix)]
#[test]
fn it_goes_on_from_where_it_was_killed() {
    let sandbox = sandbox();
    let tune = format!(
        "tune range.toml --vary {SPEED}=2..40 --aim flight_mean=1.5 --ticks 3000 --generations 6 --threads 1"
    );
    let whole = sandbox.json(&format!("{tune} -o whole.csv"));
    let mut child = sandbox
        .command(&format!("{tune} --generations 999 -o cut.csv").replace(" --generations 6", ""))
        .spawn()
        .unwrap();
    let journal = sandbox.0.path().join("cut.csv.partial");
    while std::fs::read_to_string(&journal).map_or(0, |text| text.lines().count()) < 4 {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
    sandbox.fails(&format!("{tune} -o cut.csv --population 5"), 1, "another sweep's runs");
    assert_eq!(sandbox.json(&format!("{tune} -o cut.csv"))["best"], whole["best"]);
    assert_eq!((sandbox.read("cut.csv"), journal.exists()), (sandbox.read("whole.csv"), false));
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let sandbox = sandbox();
    sandbox.fails("tune range.toml --vary ticks=1..9", 2, "--aim");
    sandbox.fails("tune range.toml --vary ticks=9..1 --maximise arrived", 2, "LOW below HIGH");
    sandbox.fails(
        "tune range.toml --vary ticks=1..9 --maximise arived",
        2,
        "expected one of launched",
    );
    sandbox.fails(
        "tune range.toml --vary tiks=1..9 --maximise arrived",
        1,
        "did you mean `ticks`?",
    );
    sandbox.fails(
        "tune range.toml --vary ticks=1..3 --maximise flight_mean",
        1,
        "gave the column a value",
    );
}
