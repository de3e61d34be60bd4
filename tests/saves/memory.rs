//! Small files that would take a great deal of memory, and large ones that must still open.

use enfilade::{Replay, SaveFault, Simulation, Terrain, Unit, Vec3, World};
use miniz_oxide::deflate::compress_to_vec;
use rmpv::Value;

use crate::file::File;
use crate::{fault, tour};

fn save() -> File {
    File::read(&tour::at(20).save().unwrap())
}

/// Its first entry is a list of commands.
fn replay() -> File {
    let mut world = World::builder().build().unwrap();
    world.start_recording(1);
    world.spawn(Unit::at(Vec3::ZERO)).unwrap();
    world.step();
    File::read(&world.replay().unwrap().to_bytes())
}

fn repeated(item: Value, count: usize) -> Value {
    Value::Array(vec![item; count])
}

#[test]
fn a_list_that_is_far_larger_in_memory_than_in_the_file_is_refused() {
    let file = save();
    for (path, item) in [
        ("world.rules.movers.0.phases", Value::Map(vec![])),
        ("world.terrain.cover.surfaces", "".into()),
        ("scenario.members.units", Value::Array(vec![])),
    ] {
        let bytes = file.clone().with(path, repeated(item, 2_000_000)).write();
        let found = fault(Simulation::load(&bytes, tour::builder()));
        assert!(found.to_string().contains("too much memory"), "{path}: {found}");
    }
}

#[test]
fn scripts_and_overrides_are_counted_before_they_are_compiled() {
    let (file, pair) = (save(), Value::Array(vec!["a".into(), "?".into()]));
    let script = Value::Map(vec![("name".into(), "a".into()), ("text".into(), "?".into())]);
    for (path, item, count, expected) in [
        ("world.control.scripts", script, 65_537, "more scripts than a world can hold"),
        ("scenario.overrides", pair, 1_025, "beyond the limit of 1024"),
    ] {
        let bytes = file.clone().with(path, repeated(item, count)).write();
        let found = fault(Simulation::load(&bytes, tour::builder()));
        assert!(found.to_string().contains(expected), "{path}: {found}");
    }
}

#[test]
fn the_parts_of_a_replay_share_its_limit() {
    let size = (16 << 20) + 1;
    let start = save().around(&[0; 1 << 10], size);
    for forged in
        [replay().with("start", start), replay().with("entries.0.noted.Commands.size", size)]
    {
        let mut body = Vec::new();
        rmpv::encode::write_value(&mut body, &forged.body).unwrap();
        let bytes = forged.around(&compress_to_vec(&body, 1), body.len() as u64);
        assert!(matches!(fault(Replay::from_bytes(&bytes)), SaveFault::TooLarge { .. }));
    }
}

#[test]
fn a_tick_cannot_have_any_number_of_lists() {
    let mut file = replay();
    let entries = repeated(file.at("entries.0").clone(), 4);
    let found = fault(Replay::from_bytes(&file.with("entries", entries).write()));
    assert!(found.to_string().contains("too many entries"));
}

#[test]
fn a_tick_can_have_any_number_of_commands() {
    let mut world = World::builder().build().unwrap();
    let unit = world.spawn(Unit::at(Vec3::ZERO)).unwrap();
    world.start_recording(1);
    (0..300_000).for_each(|_| world.set_team(unit, None).unwrap());
    world.step();
    let replay = Replay::from_bytes(&world.replay().unwrap().to_bytes()).unwrap();
    assert_eq!(replay.play(World::builder()).unwrap().seek(1), Ok(()));
}

#[test]
fn a_world_that_packs_very_well_is_small_and_opens() {
    // Each height takes five bytes, so this is just over 16 MiB.
    let side = 1_835;
    let terrain = Terrain::from_heights(side, side, vec![0.0; side * side]).unwrap();
    let mut world = World::builder().terrain(terrain).build().unwrap();
    world.start_recording(0);
    let bytes = world.replay().unwrap().to_bytes();
    assert!(bytes.len() < 1 << 18, "{}", bytes.len());
    let playback = Replay::from_bytes(&bytes).unwrap().play(World::builder()).unwrap();
    assert_eq!(playback.world().state_hash(), world.state_hash());
}

#[test]
fn diff_gives_only_the_size_of_a_long_list() {
    let file = save();
    let forged = file.clone().with("scenario.scale", repeated(Value::Nil, 100_000));
    let found = enfilade::diff(&file.write(), &forged.write()).unwrap();
    assert_eq!(found[0].to_string(), "tick 20, scenario.scale: 1 against a value of 100005 bytes");
}
