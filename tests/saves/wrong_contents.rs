//! Files whose checksums are right, and whose contents are not.

use std::panic::{AssertUnwindSafe, catch_unwind};

use enfilade::{Error, Simulation};
use rmpv::Value;

use crate::file::File;
use crate::{fault, tour};

/// Of earlier rules, so that no hash stands in for the checks.
fn file() -> File {
    File { rules: 0, ..File::read(&tour::at(20).save().unwrap()) }
}

#[test]
fn the_error_names_the_record() {
    let file = file();
    for (path, value, expected) in [
        ("world.units.units.live.2.position.0", Value::F32(f32::NAN), "unit 2v1"),
        ("world.units.units.live.2.id", "1v1".into(), "each slot once"),
        ("world.missiles.missiles.live.0.mover", 999.into(), "missile 0v"),
        ("world.control.pawns.0.seat.turn", 999.into(), "pawn 0v1: its tier has no such turn"),
        ("world.platforms.platforms.live.0.piece", 999.into(), "platform 0v1: it is off its path"),
        ("world.terrain.cover.surfaces.3", "..".into(), "the terrain"),
        ("world.rules.tick_rate", 0.into(), "the rules: the tick rate is 0"),
        ("scenario.launchers", Value::Array(vec![]), "does not fit"),
    ] {
        let found =
            fault(Simulation::load(&file.clone().with(path, value).write(), tour::builder()));
        assert!(found.to_string().contains(expected), "{path}: {found}");
    }
}

#[test]
fn the_tour_s_save_has_all_that_it_is_there_to_test() {
    let shapes = file().paths();
    let expected = "route.corners.* route.nodes.* March Agenda Stunt Ballistic Parabola Throw Cycle Swing flight.blend pierced.* \
    unreported.* missiles.released.* guests.live.* gunners.* ride.* remains.* mail.commands.* layers.*.clip requests.* on_the_way.*";
    let is_missing = |part: &&str| !shapes.keys().any(|shape| shape.ends_with(&format!(".{part}")));
    assert_eq!(Vec::from_iter(expected.split(' ').filter(is_missing)), [""; 0]);
}

fn spoil(value: &mut Value, random: &mut fastrand::Rng) {
    let floats = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        -1.0e20,
        1.0e9,
        6.0e4,
        -1.0,
        0.0,
        0.5,
        7.0,
    ];
    let numbers = [0, 1, 2, 5, 40, 255, 4096, 65_535, u32::MAX.into(), u64::MAX];
    let ids = ["0v1", "1v1", "2v9", "20v1", "63v1", "5000v1", "3v0", "4294967295v4294967295"];
    match value {
        Value::Boolean(flag) => *flag = !*flag,
        Value::F32(_) | Value::F64(_) => *value = Value::F32(random.choice(floats).unwrap()),
        Value::Integer(_) => *value = random.choice(numbers).unwrap().into(),
        Value::Array(items) if !items.is_empty() => {
            match (random.u8(..4), random.usize(..items.len())) {
                (0, _) => items.clear(),
                (1, index) => _ = items.remove(index),
                (2, index) => items.push(items[index].clone()),
                (_, index) => items.swap(0, index),
            }
        }
        Value::Map(_) => *value = Value::Nil,
        _ if random.u8(..5) == 0 => *value = Value::Nil,
        _ => *value = random.choice(ids).unwrap().into(),
    }
}

/// Set `ROUNDS` for a longer search.
#[test]
fn whatever_is_loaded_can_be_run() {
    let mut file = file();
    let mut shapes = file.paths();
    // Movers are checked as they are in files of their own.
    shapes.retain(|shape, _| !shape.is_empty() && !shape.contains("movers.*.phases"));
    let rounds = std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (mut random, mut loaded, mut failures) = (fastrand::Rng::with_seed(rounds), 0, Vec::new());
    for paths in (0..rounds).flat_map(|_| shapes.values()) {
        let path = random.choice(paths).unwrap();
        let sound = file.at(path).clone();
        spoil(file.at(path), &mut random);
        let bytes = file.write();
        let wrong = std::mem::replace(file.at(path), sound);
        match catch_unwind(AssertUnwindSafe(|| load_and_run(&bytes))) {
            Ok(has_loaded) => loaded += usize::from(has_loaded),
            Err(_) => failures.push(format!("{path} = {:.60}", wrong.to_string())),
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
    assert!(loaded > shapes.len() / 5, "{loaded} of {}", shapes.len());
}

fn load_and_run(bytes: &[u8]) -> bool {
    let mut run = match Simulation::load(bytes, tour::builder()) {
        Ok(run) => run,
        Err(Error::Save(_)) => return false,
        Err(other) => panic!("{other}"),
    };
    tour::view(run.world());
    // A scenario can find that what it names is gone.
    (0..12).for_each(|_| _ = run.step());
    assert!(!tour::view(run.world()).contains("NaN"));
    true
}
