//! Scenarios as people really type and save them.

use std::fs;

use enfilade::{Scenario, Script};

use crate::errors::refused;
use crate::{events, scenario, start};

#[test]
fn other_spellings_give_the_same_world() {
    let hash = |keys: &str| {
        let mut run =
            start(&scenario(&format!("[[units]]\nname = 'a'\nplace.ring.radius = 9\n{keys}")));
        events(&mut run, 2);
        (run.world().unit_count(), run.world().state_hash())
    };
    let clean = hash("count = 10\ncontroller = 'ai'");
    assert_eq!(clean.0, 10);
    for keys in ["count = 10.0\ncontroller = 'AI'", "count = 1e1\r\n  controller='Ai'  "] {
        assert_eq!(hash(keys), clean, "{keys}");
    }
    refused("ticks = 2.5", "found 2.5; expected a whole number");
}

#[test]
fn paths_can_have_accents_and_backslashes() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Año 1")).unwrap();
    let catalog = include_str!("../../fixtures/catalogs/armoury.xml");
    fs::write(folder.path().join("Año 1/armería.xml"), catalog).unwrap();
    let path = folder.path().join("scène.toml");
    fs::write(&path, "\u{FEFF}\r\nversion = 1\r\ncatalogs = ['Año 1\\armería.xml']").unwrap();
    assert_eq!(Scenario::load(&path).unwrap().check().unwrap().names()[2], "Obús");
}

#[test]
fn a_slip_that_is_hard_to_see_is_named() {
    let parsed = |line| Scenario::parse("scene.toml", &format!("version = 1\n{line}")).map(drop);
    for (result, expected) in [
        (parsed("units = [{ place.point = [0,0,0], radius = 0,5 }]"), "decimals take a point"),
        (parsed(r#"catalogs = ["C:\Users\a.xml"]"#), "goes in single quotes"),
        (scenario("").set("gravity", "9,8").unwrap().check().map(drop), "decimals take a point"),
        (Script::compile("a", "sleep 1,5").map(drop), "decimals take a point"),
        (Script::compile("a", "gotoactor “North tower”").map(drop), "quotes must be straight"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
