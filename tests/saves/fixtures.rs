//! The files of format version 1, which every later release must open. They are never made anew.
//!
//! The release of that format made those of the built-in scenes with `new`, and with `run --save` and
//! `run --record` at a small scale.

use std::path::PathBuf;

use enfilade::{Replay, RunSettings, Scenario, Simulation, Surface, World, WorldBuilder, vec2};

use crate::file::File;
use crate::tour::{self, Pacer};

/// Each scene, the tick of its save, and the last tick of its replay.
const SCENES: [(&str, u64, u64); 7] = [
    ("battle", 160, 320),
    ("missile-storm", 16, 48),
    ("ice-rink", 32, 96),
    ("crowd", 32, 96),
    ("platforms", 96, 320),
    ("patrol", 160, 480),
    ("vines", 96, 320),
];

/// Fields of format 1 that follow from others or are of free slots, and are no longer written. Routes follow
/// from the pawns' tasks, and a gunner's preferred target is in its aim.
const DERIVED: [&str; 9] = [
    "combat.gunners.*.preferred",
    "control.library_history",
    "control.navigator",
    "control.way_queue",
    "control.pawns.*.journey",
    "control.pawns.*.seat.leg",
    "units.remains.*",
    "vines.live.*.history",
    "scenario.first_cover",
];

fn path(name: &str, extension: &str) -> PathBuf {
    format!("{}/fixtures/saves/version-1/{name}.{extension}", env!("CARGO_MANIFEST_DIR")).into()
}

fn read(name: &str, extension: &str) -> Vec<u8> {
    let bytes = std::fs::read(path(name, extension)).unwrap();
    assert_eq!(File::read(&bytes).format, 1);
    bytes
}

/// Opens a save, and checks that saving it again loses nothing.
fn open_whole(name: &str, builder: WorldBuilder) -> Simulation {
    let save = read(name, "save");
    let world = builder.clone().load(&save).unwrap();
    assert_eq!(enfilade::diff(&save, &world.save().unwrap()).unwrap(), [], "{name}");
    let run = Simulation::load(&save, builder).unwrap();
    // A scenario's solids painted the cells that they now block for themselves.
    if let (Some(old), Some(new)) = (world.terrain(), run.world().terrain()) {
        let ((low, high), step) =
            (old.extent(), if old.spacing() < 1.0 { old.spacing() } else { 1.0 });
        let [columns, rows] = ((high - low) / step).to_array().map(|count| count as u32);
        for (x, y) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
            let point = low + (vec2(x as f32, y as f32) + 0.5) * step;
            match old.surface_at(point) {
                Surface::Blocked => assert!(new.is_blocked(point), "{name} at {point}"),
                surface => assert_eq!(new.surface_at(point), surface, "{name} at {point}"),
            }
        }
    }
    // `diff` reads as loading does, so it would not see a field that both pass over.
    let [old, new] = [save, run.save().unwrap()].map(|bytes| File::read(&bytes).paths());
    let is_lost = |shape: &&String| {
        !new.contains_key(*shape) && !DERIVED.iter().any(|part| shape.contains(part))
    };
    assert_eq!(Vec::from_iter(old.keys().filter(is_lost)), [""; 0], "{name}");
    run
}

#[test]
fn the_tour_s_save_opens_and_goes_on() {
    let mut run = open_whole("tour", tour::builder());
    let pacer = tour::tagged(run.world(), 102)[0];
    assert_eq!(run.world().controller_state::<Pacer>(pacer).unwrap().marks, [(pacer, 0.0)]);
    let aims = File::read(&run.save().unwrap()).paths();
    let preferred =
        aims.iter().find(|(shape, _)| shape.contains("aims") && shape.ends_with("preferred"));
    assert_eq!(preferred.map(|(_, paths)| paths.len()), Some(2));
    assert_eq!((run.tick(), run.group("guards").map(<[_]>::len)), (20, Some(7)));
    (0..300).for_each(|_| _ = run.step().unwrap());
    assert!(run.world().stats().arrived > 20);
}

#[test]
fn the_tour_s_replay_opens_and_plays() {
    let replay = Replay::from_bytes(&read("tour", "replay")).unwrap();
    let mut playback = replay.play(tour::builder()).unwrap();
    playback.seek(tour::TICKS).unwrap();
    assert!(playback.world().stats().launched > 50);
}

#[test]
fn each_scene_s_save_opens_whole_and_runs_to_its_end() {
    for (name, tick, _) in SCENES {
        let mut run = open_whole(name, World::builder());
        assert_eq!((run.tick(), run.has_scenario()), (tick, true), "{name}");
        while run.tick() < run.last_tick() {
            run.step().unwrap();
        }
        let loaded = tour::builder().load_with::<serde::de::IgnoredAny>(&read(name, "save"));
        assert!(!loaded.unwrap().is_verified, "{name}");
    }
}

#[test]
fn each_scene_s_replay_plays_to_its_end_with_its_hashes_unchecked() {
    for (name, _, last_tick) in SCENES {
        let replay = Replay::from_bytes(&read(name, "replay")).unwrap();
        assert_eq!((replay.last_tick(), replay.is_verifiable()), (last_tick, false), "{name}");
        let rewritten = Replay::from_bytes(&replay.to_bytes()).unwrap();
        rewritten.play(tour::builder()).unwrap().seek(last_tick).unwrap();
    }
}

#[test]
fn each_scene_s_scenario_file_runs() {
    for (name, ..) in SCENES {
        let scenario = Scenario::load(path(name, "toml")).unwrap().scale(0.01).unwrap();
        let mut run = scenario.start(&RunSettings::new()).unwrap();
        (0..32).for_each(|_| _ = run.step().unwrap());
        assert!(run.world().unit_count() + run.world().vines().count() > 0, "{name}");
    }
}
