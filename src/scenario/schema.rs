//! Keeps `docs/scenario.schema.json` in step with the tables.
//!
//! Only tests derive it, so that schemars is in neither the public API nor a game's build.

use schemars::generate::SchemaSettings;

use super::Scenario;
use super::scene::SceneTable;

fn derived() -> serde_json::Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<SceneTable>().into()
}

#[test]
fn the_file_is_current() {
    let stored: serde_json::Value = serde_json::from_str(Scenario::json_schema()).unwrap();
    assert!(stored == derived(), "run `cargo test --lib schema -- --ignored`");
}

#[test]
#[ignore = "it overwrites the file"]
fn remake() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scenario.schema.json");
    std::fs::write(path, format!("{:#}\n", derived())).unwrap();
}
