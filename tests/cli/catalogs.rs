//! `check` and `convert`.

use serde_json::json;

use crate::{Desk, column, parse};

#[test]
fn check_counts_the_last_catalogs_movers() {
    let desk = Desk::new();
    let report = desk.json("check armoury.xml patch.xml");
    assert_eq!([&report["movers"], &report["errors"]], [&json!(2), &json!([])]);
    assert_eq!(desk.text("check armoury.xml"), "4 movers, 0 errors, 0 warnings\n");
}

#[test]
fn check_lists_errors_and_fails() {
    let desk = Desk::new();
    desk.write("bad.toml", "version = 1\nticks = 'many'");
    let ran = desk.run("check bad.toml ambush.toml darts.xml --json");
    let errors = &parse(&ran.stdout)["errors"];
    assert_eq!(ran.code, Some(1));
    assert_eq!(column(errors, "file"), ["bad.toml", "darts.xml"]);
    assert_eq!(column(errors, "line"), [2, 3]);
    assert_eq!(column(errors, "mover"), [&json!(null), &json!("Dud")]);
    desk.fails("check darts.xml", 1, "3 |     <CMoverMissile id=\"Dud\" parent=\"Missing\"/>");

    let missing = desk.run("check missing.xml --json");
    assert_eq!(
        (missing.code, &parse(&missing.stdout)["errors"][0]["file"]),
        (Some(1), &json!("missing.xml"))
    );
}

#[test]
fn warnings_do_not_fail_a_check() {
    let desk = Desk::new();
    desk.write("odd.xml", desk.read("armoury.xml").replace("<MaxSpeed", "<MaxSped"));
    let report = desk.json("check odd.xml");
    assert!(report["warnings"][0]["message"].as_str().unwrap().contains("MaxSped"), "{report}");
    desk.fails("check odd.xml", 0, "warning: mover `Seeker`");
}

#[test]
fn converted_movers_check_and_fly_as_the_xml_does() {
    let desk = Desk::new();
    desk.text("convert armoury.xml patch.xml --output all.toml");
    assert_eq!(desk.read("all.toml"), desk.text("convert armoury.xml patch.xml"));
    assert_eq!(desk.text("check all.toml"), "5 movers, 0 errors, 0 warnings\n");
    for mover in ["Seeker", "Viper", "Obús", "Flare@Left", "Needle"] {
        let fly = |catalogs| desk.json(&format!("fly {mover} --count 4 --path {catalogs}"));
        assert_eq!(fly("--catalog all.toml"), fly("--catalog armoury.xml --catalog patch.xml"));
    }
}

#[test]
fn convert_drops_a_broken_mover_only_when_told_to() {
    let desk = Desk::new();
    desk.write("out.toml", "earlier");
    desk.fails("convert darts.xml -o out.toml", 1, "--skip-broken");
    assert_eq!(desk.read("out.toml"), "earlier");
    desk.fails("convert darts.xml -o out.toml --skip-broken", 0, "warning: mover `Dud`");
    assert_eq!(column(&desk.json("fly --all --catalog out.toml")["flights"], "mover"), ["Dart"]);
}

#[test]
fn convert_never_writes_over_what_it_reads() {
    let desk = Desk::new();
    let before = desk.read("armoury.xml");
    desk.fails(
        "convert armoury.xml patch.xml -o ./armoury.xml",
        1,
        "armoury.xml, which is an input",
    );
    assert_eq!(desk.read("armoury.xml"), before);
}

#[test]
fn a_missile_that_cannot_roll_is_warned_of_by_its_slower_axis() {
    let desk = Desk::new();
    // At speed 10, the radius is 10 over the rate in radians a second.
    for (roll, radius) in [(0, "19.10"), (90, "3.18")] {
        let phase = format!(r#"<MotionPhases Speed="10" YawPitchRoll="180,30,{roll}"/>"#);
        desk.write(
            "a.xml",
            format!(r#"<Catalog><CMoverMissile id="A">{phase}</CMoverMissile></Catalog>"#),
        );
        let message = desk.json("check a.xml")["warnings"][0]["message"].to_string();
        assert!(message.contains(&format!("radius of {radius} cells")), "{message}");
    }
}
