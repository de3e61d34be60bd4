//! `check` and `convert`.

use serde_json::json;

use crate::{Sandbox, column, parse};

#[test]
fn check_counts_the_last_catalogs_movers() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("check armoury.xml patch.xml");
    assert_eq!([&report["movers"], &report["errors"]], [&json!(2), &json!([])]);
    assert_eq!(sandbox.text("check armoury.xml"), "4 movers, 0 errors, 0 warnings\n");
}

#[test]
fn check_lists_errors_and_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "version = 1\nticks = 'many'");
    let ran = sandbox.run("check bad.toml ambush.toml darts.xml --json");
    let errors = &parse(&ran.stdout)["errors"];
    assert_eq!(ran.code, Some(1));
    assert_eq!(column(errors, "file"), ["bad.toml", "darts.xml"]);
    assert_eq!(column(errors, "line"), [2, 3]);
    assert_eq!(column(errors, "mover"), [&json!(null), &json!("Dud")]);
    sandbox.fails("check darts.xml", 1, "3 |     <CMoverMissile id=\"Dud\" parent=\"Missing\"/>");

    let missing = sandbox.run("check missing.xml --json");
    assert_eq!(
        (missing.code, &parse(&missing.stdout)["errors"][0]["file"]),
        (Some(1), &json!("missing.xml"))
    );
}

#[test]
fn warnings_do_not_fail_a_check() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.xml", sandbox.read("armoury.xml").replace("<MaxSpeed", "<MaxSped"));
    let report = sandbox.json("check odd.xml");
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("MaxSped"), "{report}");
    sandbox.fails("check odd.xml", 0, "warning: mover `Seeker`");
}

#[test]
fn converted_movers_check_and_fly_as_the_xml_does() {
    let sandbox = Sandbox::new();
    sandbox.text("convert armoury.xml patch.xml --output all.toml");
    assert_eq!(sandbox.read("all.toml"), sandbox.text("convert armoury.xml patch.xml"));
    assert_eq!(sandbox.text("check all.toml"), "5 movers, 0 errors, 0 warnings\n");
    for mover in ["Seeker", "Viper", "Obús", "Flare@Left", "Needle"] {
        let fly = |catalogs| sandbox.json(&format!("fly {mover} --count 4 --path {catalogs}"));
        assert_eq!(fly("--catalog all.toml"), fly("--catalog armoury.xml --catalog patch.xml"));
    }
}

#[test]
fn convert_drops_a_broken_mover_only_when_told_to() {
    let sandbox = Sandbox::new();
    sandbox.write("out.toml", "earlier");
    sandbox.fails("convert darts.xml -o out.toml", 1, "--skip-broken");
    assert_eq!(sandbox.read("out.toml"), "earlier");
    sandbox.fails("convert darts.xml -o out.toml --skip-broken", 0, "warning: mover `Dud`");
    assert_eq!(column(&sandbox.json("fly --all --catalog out.toml")["flights"], "mover"), ["Dart"]);
}

#[test]
fn convert_never_writes_over_what_it_reads() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("armoury.xml");
    sandbox.fails(
        "convert armoury.xml patch.xml -o ./armoury.xml",
        1,
        "armoury.xml, which is an input",
    );
    assert_eq!(sandbox.read("armoury.xml"), before);
}

#[test]
fn a_missile_that_cannot_roll_is_warned_of_by_its_slower_axis() {
    let sandbox = Sandbox::new();
    // At speed 10, the radius is 10 over the rate in radians a second.
    for (roll, radius) in [(0, "19.10"), (90, "3.18")] {
        let phase = format!(r#"<MotionPhases Speed="10" YawPitchRoll="180,30,{roll}"/>"#);
        sandbox.write(
            "a.xml",
            format!(r#"<Catalog><CMoverMissile id="A">{phase}</CMoverMissile></Catalog>"#),
        );
        let message = sandbox.json("check a.xml")["warnings"][0]["message"].to_string();
        assert!(message.contains(&format!("radius of {radius} cells")), "{message}");
    }
}
