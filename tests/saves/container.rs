//! Files that are cut, altered, too new, too large or of the wrong kind.

use enfilade::{Launch, Replay, Result, SaveFault, Unit, Vec3, World, builtin_movers};

use crate::fault;
use crate::file::File;

type Open = fn(&[u8]) -> Result<()>;

fn small_files() -> [(Vec<u8>, Open); 2] {
    let mut world = World::builder().movers(builtin_movers()).build().unwrap();
    world.start_recording(1);
    let unit = world.spawn(Unit::at(Vec3::X * 9.0)).unwrap();
    world.launch(Launch::new(world.mover("Swarm").unwrap(), Vec3::ZERO, unit)).unwrap();
    world.step();
    [
        (world.save().unwrap(), |bytes| World::builder().load(bytes).map(drop)),
        (world.replay().unwrap().to_bytes(), |bytes| Replay::from_bytes(bytes).map(drop)),
    ]
}

#[test]
fn a_file_cut_at_any_length_is_refused_as_truncated() {
    for (bytes, open) in small_files() {
        open(&bytes).unwrap();
        for length in 0..bytes.len() {
            assert_eq!(fault(open(&bytes[..length])), SaveFault::Truncated, "{length}");
        }
    }
}

#[test]
fn a_file_with_any_byte_changed_or_one_added_is_refused() {
    for (mut bytes, open) in small_files() {
        for at in 0..bytes.len() {
            for flipped in [1, 2, 4, 8, 16, 32, 64, 128, 255] {
                bytes[at] ^= flipped;
                let expected = if at < 8 { SaveFault::Foreign } else { SaveFault::Altered };
                assert_eq!(fault(open(&bytes)), expected, "{at}");
                bytes[at] ^= flipped;
            }
        }
        bytes.push(0);
        assert_eq!(fault(open(&bytes)), SaveFault::Altered);
    }
}

#[test]
fn a_later_release_s_file_is_refused_as_such() {
    for (bytes, open) in small_files() {
        let file = File::read(&bytes);
        open(&file.write()).unwrap();
        for (later, expected) in [
            (File { format: file.format + 1, ..file.clone() }, "format"),
            (File { rules: file.rules + 1, ..file.clone() }, "rules"),
        ] {
            assert!(
                matches!(fault(open(&later.write())), SaveFault::Newer { what, .. } if what == expected)
            );
        }
    }
}

#[test]
fn a_save_is_no_replay_and_a_replay_no_save() {
    let [(save, load), (replay, open)] = small_files();
    assert_eq!(fault(load(&replay)).to_string(), "it is a replay, not a save");
    assert_eq!(fault(open(&save)).to_string(), "it is a save, not a replay");
}

#[test]
fn the_size_that_a_file_states_must_be_true_and_within_the_limit() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&[0; 100_000], 6);
    for (bytes, open) in small_files() {
        let stating = |size| fault(open(&File::read(&bytes).around(&deflated, size)));
        assert!(matches!(stating((16 << 20) + 1), SaveFault::TooLarge { limit: 0x100_0000, .. }));
        for size in [0, 99_999, 100_001, 16 << 20] {
            assert!(stating(size).to_string().contains("the size that it states"), "{size}");
        }
    }
}

#[test]
fn nesting_without_end_is_refused() {
    let [(save, load), _] = small_files();
    // A map with one unknown field, which is a list in a list in a list...
    let body = [&[0x81, 0xa1, b'x'][..], &[0x91; 1_000_000]].concat();
    let file = File::read(&save)
        .around(&miniz_oxide::deflate::compress_to_vec(&body, 1), body.len() as u64);
    assert!(fault(load(&file)).to_string().contains("too deep"));
    assert!(fault(enfilade::diff(&file, &save)).to_string().contains("too deep"));
}
