//! A simulation's save needs nothing else.

use std::fs;

use enfilade::{Hills, RunSettings, Scenario, Simulation, StageEvent, Stress, World};

const SCENE: &str = r#"
version = 1
warm_up = 5
catalogs = ["darts.xml"]
terrain.image = { file = "ground.r16", white = 2, spacing = 9, origin = [-9, -9] }
nodes = [{ name = "post", place.point = [5, 5, 0] }]
scripts = [{ name = "go", file = "go.script" }]
units = [{ name = "guards", count = 3, place.disc.radius = 4, script = "go" }]
launchers = [{ name = "gun", from.point = [0, 0, 9], at.group = "guards", keep = 4 }]
commands = [{ tick = 20, replace_script = { name = "go", file = "stay.script" } }]
"#;

fn assert_goes_on_the_same(mut original: Simulation) {
    (0..7).for_each(|_| _ = original.step().unwrap());
    let mut loaded = Simulation::load(&original.save().unwrap(), World::builder()).unwrap();
    assert_eq!((loaded.tick(), loaded.last_tick()), (7, original.last_tick()));
    for _ in 0..60 {
        assert_eq!(loaded.step().unwrap(), original.step().unwrap());
    }
    assert!(loaded.world().stats().launched > 0);
    assert!(loaded.save().unwrap() == original.save().unwrap());
}

#[test]
fn it_goes_on_when_the_files_that_it_read_are_gone() {
    let folder = tempfile::tempdir().unwrap();
    let darts = r#"<Catalog><CMoverMissile id="Dart"><MotionPhases Driver="Guidance" Speed="32"/></CMoverMissile></Catalog>"#;
    for (name, text) in [
        ("scene.toml", SCENE),
        ("darts.xml", darts),
        ("ground.r16", "any eighteen bytes"),
        ("go.script", "gotoactor post"),
        ("stay.script", "sleep 9"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let scenario = Scenario::load(folder.path().join("scene.toml")).unwrap();
    let scenario = scenario.scale(2.0).unwrap().set("ticks", "90").unwrap();
    let run = scenario.start(&RunSettings::new().seed(8)).unwrap();
    drop(folder);
    assert_goes_on_the_same(run);
}

#[test]
fn movers_and_terrain_that_code_gave_are_kept() {
    let movers = enfilade::builtin_movers()
        .iter()
        .skip(4)
        .map(|(_, mover)| mover.clone())
        .collect::<enfilade::Movers>();
    let stress = Stress::new(30).movers(movers).terrain(Hills::new(20.0).generate().unwrap());
    let scenario = stress.scenario().unwrap().set("units.targets.count", "9").unwrap();
    assert_goes_on_the_same(scenario.start(&RunSettings::new()).unwrap());
}

#[test]
fn a_world_s_save_is_a_simulation_with_no_scenario() {
    let mut world = World::builder().build().unwrap();
    world.step();
    let mut run = Simulation::load(&world.save().unwrap(), World::builder()).unwrap();
    assert_eq!((run.has_scenario(), run.tick(), run.last_tick()), (false, 1, 321));
    run.step().unwrap();
    world.step();
    assert!(run.save().unwrap() == world.save().unwrap());
}

/// The triggers of format 1 have none of the actions that are now deferred.
#[test]
fn the_triggers_of_a_save_of_format_1_go_on_as_if_it_had_never_been_saved() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/saves/version-1");
    let save = fs::read(format!("{folder}/triggers.save")).unwrap();
    let mut loaded = Simulation::load(&save, World::builder()).unwrap();
    let scenario = Scenario::load(format!("{folder}/triggers.toml")).unwrap();
    let mut unbroken = scenario.start(&RunSettings::new()).unwrap();
    (0..40).for_each(|_| _ = unbroken.step().unwrap());
    assert_eq!((loaded.hash_was_verified(), unbroken.hash_was_verified()), (Some(false), None));
    assert!(loaded.world().triggers().eq(unbroken.world().triggers()));

    let mut firings = Vec::new();
    while loaded.tick() < loaded.last_tick() {
        assert_eq!(loaded.step().unwrap(), unbroken.step().unwrap());
        assert_eq!(loaded.stage_events(), unbroken.stage_events());
        for event in loaded.stage_events() {
            if let StageEvent::Trigger(event) = event {
                firings.push(format!(
                    "{} {}",
                    loaded.tick(),
                    loaded.trigger_name(event.trigger).unwrap()
                ));
            }
        }
    }
    // As the release of that format gives them.
    let expected =
        "48 clock, 72 clock, 81 gate, 81 relay, 96 clock, 120 clock, 122 gone, 144 clock, 154 gone";
    assert_eq!(firings.join(", "), expected);
    assert_eq!(loaded.group("reserves").unwrap().len(), 4);
    assert_eq!(loaded.world().stats().launched, 3);
    let again = Simulation::load(&loaded.save().unwrap(), World::builder()).unwrap();
    assert_eq!(again.hash_was_verified(), Some(true));
}
