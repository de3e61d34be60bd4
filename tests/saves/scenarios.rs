//! A simulation's save needs nothing else.

use std::fs;

use enfilade::{Hills, RunSettings, Scenario, Simulation, Stress, World};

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
