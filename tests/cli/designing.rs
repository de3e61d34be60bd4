//! What is costly, what misses, and what a change does.

use serde_json::{Value, json};

use crate::{Sandbox, column, number, parse};

/// `Wide` turns in a circle of radius 3.8, and faster as time goes on. `Blind` is thrown straight up.
const MOVERS: &str = r#"<Catalog>
    <CMoverMissile id="Dart"><MotionPhases Driver="Guidance" Speed="32" YawPitchRoll="MAX"/></CMoverMissile>
    <CMoverMissile id="Wide">
        <MotionPhases Driver="Throw" Speed="12" ThrowVector="0,0,1" ThrowRotationType="Vectored" Outro="1"/>
        <MotionPhases Driver="Guidance" Speed="12" YawPitchRoll="180" YawPitchRollAccel="5"/>
    </CMoverMissile>
    <CMoverMissile id="Blind"><MotionPhases Driver="Throw" Speed="1" ThrowVector="0,0,1"/></CMoverMissile>
    <CMoverMissile id="Snail"><MotionPhases Driver="Guidance" Speed="2" YawPitchRoll="MAX"/></CMoverMissile>
</Catalog>"#;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("m.xml", MOVERS);
    sandbox
}

fn numbers(list: &Value, key: &str) -> Vec<f64> {
    column(list, key).into_iter().map(number).collect()
}

#[test]
fn fly_takes_ranges_a_radius_and_an_impact_range() {
    let flown = sandbox()
        .json("fly Dart --catalog m.xml --range 4..8:2 --target-radius 1 --impact-range 0.5");
    assert_eq!(numbers(&flown["flights"], "range"), [4.0, 6.0, 8.0]);
    assert_eq!(numbers(&flown["flights"], "length"), [2.5, 4.5, 6.5]);
    assert_eq!(
        [numbers(&flown["flights"], "turns"), numbers(&flown["flights"], "detour")],
        [[0.0; 3], [1.0; 3]]
    );
    sandbox().fails("fly Bolt --range 9..2", 2, "ranges that rise");
}

#[test]
fn a_flight_that_circles_counts_its_turns() {
    // It can never get inside its circle, so it turns at its rate until it expires.
    let flags = "--set movers.Wide.phases.1.turn_acceleration= --range 1";
    let flight = sandbox().json(&format!("fly Wide --catalog m.xml {flags}"))["flights"][0].take();
    assert_eq!(flight["outcome"], "expired");
    assert!(
        (number(&flight["turns"]) - 30.0).abs() < 0.5
            && (number(&flight["length"]) - 720.0).abs() < 2.0,
        "{flight}"
    );
}

#[test]
fn check_warns_of_loops_and_misses_with_the_range_and_a_cure() {
    let report = parse(&sandbox().run("check m.xml --json").stdout);
    let about = |mover: &str| {
        let warnings =
            report["warnings"].as_array().unwrap().iter().filter(|it| it["mover"] == mover);
        String::from_iter(warnings.map(|it| format!("{}: {}", it["line"], it["message"])))
    };
    assert!(
        ["3: ", "makes loops", "at range 2", "phase 1 turns too wide"]
            .iter()
            .all(|it| about("Wide").contains(it)),
        "{report}"
    );
    assert!(
        ["misses", "range 2, 3, ", "phase 0 is not guided"]
            .iter()
            .all(|it| about("Blind").contains(it)),
        "{report}"
    );
    assert_eq!(about("Dart") + &about("Snail"), "");
}

#[test]
fn set_and_vary_reach_a_catalog_s_movers_and_the_built_in_ones() {
    let sandbox = sandbox();
    let flown = sandbox.json("fly Dart --catalog m.xml --impact-range 0 --range 8 --vary movers.Dart.phases.0.speed=4,16");
    assert_eq!(numbers(&flown["flights"], "seconds"), [2.0, 0.5]);
    assert_eq!(flown["flights"][1]["values"], json!({ "movers.Dart.phases.0.speed": "16" }));
    let seconds =
        |flags| sandbox.json(&format!("fly Bolt {flags}"))["flights"][0]["seconds"].take();
    assert!(number(&seconds("--set movers.Bolt.phases.0.speed=2")) > 2.0 * number(&seconds("")));
    sandbox.fails("fly Bolt --set movers.Rocket.phases.0.speed=2", 1, "no mover that is flown");
    sandbox.fails("fly Bolt --set movers.Bolt.phases.0.sped=2", 1, "did you mean `speed`?");

    let stress = "stress --missiles 200 --ticks 64 --catalog m.xml --mover Dart --vary movers.Dart.phases.0.speed=8,64";
    let arrived = numbers(&sandbox.json(stress)["varied"], "arrived");
    assert!(arrived[1] > 4.0 * arrived[0], "{arrived:?}");

    sandbox.write("s.toml", "version = 1\nticks = 16\ncatalogs = ['m.xml']\n[[launchers]]\nname = 'gun'\nmovers = ['Dart']\nfrom.point = [0, 0, 0]\nat.point = [9, 0, 0]");
    let vary = "s.toml --vary movers.Dart.phases.0.speed=8,64";
    assert_eq!(numbers(&sandbox.json(&format!("run {vary}"))["varied"], "arrived"), [0.0, 1.0]);
    assert_eq!(numbers(&sandbox.json(&format!("sweep {vary}"))["rows"], "arrived"), [0.0, 1.0]);
    sandbox.fails(&format!("run {vary} --save s.save"), 2, "a file is of one run");
}

#[test]
fn by_mover_gives_each_mover_s_steps_and_the_reason() {
    let table = sandbox().json("stress --missiles 100 --ticks 2 --catalog m.xml --by-mover --mover Dart --mover Snail --mover Blind")["by_mover"].take();
    let row =
        |mover: &str| table.as_array().unwrap().iter().find(|it| it["mover"] == mover).unwrap();
    assert_eq!(row("Blind")["steps"], 1920.0);
    assert!(row("Blind")["reason"].as_str().unwrap().starts_with("100% never arrive"));
    assert!((9.0..12.0).contains(&number(&row("Dart")["steps"])));
    for row in table.as_array().unwrap() {
        let ratio =
            number(&row["ns_per_step"]) * number(&row["steps"]) / number(&row["ns_per_flight"]);
        assert!((ratio - 1.0).abs() < 1.0e-9);
    }
    assert!(numbers(&table, "ns_per_flight").is_sorted_by(|one, other| one >= other));
}
