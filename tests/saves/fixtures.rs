//! The files of format version 1, which every later release must open.
//!
//! They are never made anew. After raising the version, `cargo test --test saves -- --ignored` adds
//! files of the new one, which then need tests like these.

use std::io::Write;
use std::path::Path;

use enfilade::{Replay, Simulation};

use crate::drill::{self, Pacer};
use crate::file::File;

const SAVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/saves/version-1.save");
const REPLAY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/saves/version-1.replay");

#[test]
#[ignore = "it writes fixtures"]
fn add_the_files_of_a_new_version() {
    let add = |kind: &str, bytes: Vec<u8>| {
        let name = format!("version-{}.{kind}", File::read(&bytes).format);
        let mut file = std::fs::File::create_new(Path::new(SAVE).with_file_name(name)).unwrap();
        file.write_all(&bytes).unwrap();
    };
    add("save", drill::at(20).save().unwrap());
    let mut run = drill::start();
    run.world_mut().start_recording(8);
    (0..drill::TICKS).for_each(|_| drill::step(&mut run));
    add("replay", run.replay().unwrap().to_bytes());
}

#[test]
fn the_save_opens_and_goes_on() {
    let save = std::fs::read(SAVE).unwrap();
    assert_eq!(File::read(&save).format, 1);
    let mut run = Simulation::load(&save, drill::builder()).unwrap();
    assert_eq!(enfilade::diff(&save, &run.save().unwrap()), Ok(vec![]));
    let pacer = drill::tagged(run.world(), 102)[0];
    assert_eq!(run.world().controller_state::<Pacer>(pacer).unwrap().marks, [(pacer, 0.0)]);
    assert_eq!((run.tick(), run.group("guards").map(<[_]>::len)), (20, Some(7)));
    (0..300).for_each(|_| _ = run.step().unwrap());
    assert!(run.world().stats().arrived > 20);
}

#[test]
fn the_replay_opens_and_plays() {
    let bytes = std::fs::read(REPLAY).unwrap();
    assert_eq!(File::read(&bytes).format, 1);
    let mut playback = Replay::from_bytes(&bytes).unwrap().play(drill::builder()).unwrap();
    playback.seek(drill::TICKS).unwrap();
    assert!(playback.world().stats().launched > 50);
}
