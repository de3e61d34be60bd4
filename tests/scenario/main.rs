//! Scenarios, through the library.

mod batches;
mod battle;
mod causes;
mod checking;
mod combat;
mod combat_errors;
mod deaths;
mod errors;
mod ground;
mod ground_errors;
mod images;
mod launchers;
mod pawns;
mod policies;
mod running;
mod saved_forms;
mod scripts;
mod setup;
mod stage;
mod stage_errors;
mod triggers;

use enfilade::{Event, EventKind, EventMask, RunSettings, Scenario, Simulation, UnitStatus, Vec3};

/// One cell a tick, straight at the target.
const DART: &str = r#"
[[movers]]
name = "Dart"
phases = [{ driver = "guidance", speed = 32 }]
"#;

fn scenario(text: &str) -> Scenario {
    Scenario::parse("scene.toml", &format!("version = 1\n{text}\n{DART}")).unwrap()
}

fn start(scenario: &Scenario) -> Simulation {
    scenario.start(&RunSettings::new().event_mask(EventMask::ALL)).unwrap()
}

/// Each event of some ticks, with the number of ticks that were complete before it.
fn events(simulation: &mut Simulation, ticks: u64) -> Vec<(u64, Event)> {
    let mut all = Vec::new();
    for _ in 0..ticks {
        let tick = simulation.tick();
        all.extend(simulation.step().unwrap().iter().map(|&event| (tick, event)));
    }
    all
}

fn launches(simulation: &mut Simulation, ticks: u64) -> Vec<(u64, Event)> {
    let mut all = events(simulation, ticks);
    all.retain(|(_, event)| event.kind == EventKind::Launched);
    all
}

fn units(simulation: &Simulation, group: &str) -> Vec<UnitStatus> {
    let ids = simulation.group(group).unwrap();
    ids.iter().map(|&id| simulation.world().unit(id).unwrap()).collect()
}

fn positions(simulation: &Simulation, group: &str) -> Vec<Vec3> {
    units(simulation, group).iter().map(|unit| unit.position).collect()
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[[f32; 3]]) {
    let near = |(found, &expected): (&Vec3, &[f32; 3])| found.abs_diff_eq(expected.into(), 1e-3);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(near), "{found:?}");
}
