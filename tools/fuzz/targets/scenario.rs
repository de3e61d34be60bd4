//! Scenarios, scaled down until they are quick to run. What runs must also save and load.

#![no_main]

use enfilade::{EventMask, RunSettings, Scenario, Simulation};
use fuzz::{TICKS, assert_finite, builder};
use toml::Value;

const MOST_ENTITIES: f64 = 40.0;
const WIDEST_HILLS: f64 = 128.0;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(scenario) = Scenario::parse("scene.toml", text) else { return };
    let Ok(root) = toml::from_str::<Value>(text) else { return };
    let Some(scenario) = shrink(scenario, &root) else { return };
    let settings = RunSettings::new().threads(1).event_mask(EventMask::ALL);
    let Ok(mut simulation) = scenario.start(&settings) else { return };
    (0..TICKS).for_each(|_| _ = simulation.step());
    assert_finite(simulation.world());
    Simulation::load(&simulation.save().unwrap(), builder()).unwrap();
});

fn shrink(scenario: Scenario, root: &Value) -> Option<Scenario> {
    let hills = root.get("terrain").and_then(|terrain| terrain.get("hills"));
    let side = hills.map_or(0.0, |hills| largest(hills, &["size", "depth"]));
    let count = largest(root, &["count", "keep", "salvo"]);
    let scale = 1.0
        / [1.0, count / MOST_ENTITIES, (side / WIDEST_HILLS) * (side / WIDEST_HILLS)]
            .into_iter()
            .max_by(f64::total_cmp)?;
    if leaves_the_fixtures(root) {
        return None;
    }
    scenario.scale(scale).and_then(|scenario| scenario.set("warm_up", "1")).ok()
}

/// The largest number under any of these keys, at any depth.
fn largest(value: &Value, keys: &[&str]) -> f64 {
    let own = keys.iter().filter_map(|key| value.get(key)?.clone().try_into().ok());
    let inner = children(value).map(|child| largest(child, keys));
    own.chain(inner).max_by(f64::total_cmp).unwrap_or(0.0)
}

/// Whether any text could be the path of some other file.
fn leaves_the_fixtures(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.starts_with('/') || text.contains("../.."))
        || children(value).any(leaves_the_fixtures)
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let items = value.as_array().into_iter().flatten();
    items.chain(value.as_table().into_iter().flat_map(toml::Table::values))
}
