//! The rule for all outputs.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::Desk;

/// Each output of each command, and its extension. Those that can run for ever do, so a refusal
/// has to come before the run.
const OUTPUTS: [(&str, &str); 17] = [
    ("run ambush.toml TICKS --events", "csv"),
    ("run ambush.toml TICKS --trace", "jsonl"),
    ("run ambush.toml TICKS --html", "html"),
    ("run ambush.toml TICKS --save", "save"),
    ("run ambush.toml TICKS --record", "replay"),
    ("run ambush.toml TICKS --flamegraph", "svg"),
    ("replay a.replay --events", "jsonl"),
    ("replay a.replay --trace", "csv"),
    ("replay a.replay --html", "html"),
    ("replay a.replay --save", "save"),
    ("replay a.replay --flamegraph", "svg"),
    ("stress --missiles 9 TICKS --plot", "svg"),
    ("stress --missiles 9 TICKS --flamegraph", "svg"),
    ("fly Bolt --plot", "svg"),
    ("fly Bolt --html", "html"),
    ("sweep ambush.toml TICKS --output", "csv"),
    ("convert armoury.xml --output", "toml"),
];
const FOR_EVER: &str = "--ticks 4000000000";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.text("run ambush.toml --ticks 2 --record a.replay --save a.save");
    desk
}

fn contents(desk: &Desk) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(&desk.0).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(desk: &Desk, command: &str, message: &str) {
    let before = contents(desk);
    desk.fails(&command.replace("TICKS", FOR_EVER), 1, message);
    assert!(contents(desk) == before, "{command}");
}

#[test]
fn an_output_replaces_its_own_kind_unless_that_is_read_only() {
    for (command, extension) in OUTPUTS {
        let (desk, name) = (desk(), format!("out.{extension}"));
        let command = format!("{command} {name}");
        for _ in 0..2 {
            let ran = desk.run(&command.replace("TICKS", "--ticks 2"));
            assert_eq!(ran.code, Some(0), "{command}: {}", ran.stderr);
        }
        for mode in [0o444, 0o464] {
            fs::set_permissions(desk.0.path().join(&name), Permissions::from_mode(mode)).unwrap();
            assert_refused(&desk, &command, "it is read-only");
        }
    }
}

#[test]
fn no_output_replaces_another_kind_under_any_name() {
    let desk = desk();
    desk.write("guard.script", "sleep 1\n");
    for (command, extension) in OUTPUTS {
        let name = format!("out.{extension}");
        let (command, path) = (format!("{command} {name}"), desk.0.path().join(&name));
        let other_stored = if extension == "save" { "a.replay" } else { "a.save" };
        for other in ["darts.xml", "ambush.toml", other_stored] {
            desk.write(&name, desk.bytes(other));
            assert_refused(&desk, &command, "will not replace out.");
            fs::remove_file(&path).unwrap();
        }
        symlink("guard.script", &path).unwrap();
        assert_refused(&desk, &command, "will not replace out.");
        fs::remove_file(&path).unwrap();
    }
    assert_refused(&desk, "convert armoury.xml -o darts.xml", "an XML file and not a mover file");
    desk.write("Cargo.toml", "[package]\nname = 'game'\n");
    assert_refused(&desk, "convert armoury.xml -o Cargo.toml", "not a mover file");
    desk.fails("convert armoury.xml -o new.xml", 2, "would not load as .xml");
}

#[test]
fn no_output_replaces_an_input_by_any_path() {
    let desk = desk();
    let at = |name: &str| desk.0.path().join(name);
    desk.text("convert armoury.xml -o movers.toml");
    fs::hard_link(at("movers.toml"), at("hard.toml")).unwrap();
    symlink("movers.toml", at("soft.toml")).unwrap();
    for name in ["./movers.toml", "hard.toml", "soft.toml"] {
        assert_refused(&desk, &format!("convert movers.toml -o {name}"), "which is an input");
    }

    // These scripts are named as tables are, so only their being read protects them.
    let scenario = "version = 1\n[[scripts]]\nname = 'a'\nfile = 'a.csv'";
    desk.write("scene.toml", scenario);
    ["a.csv", "b.csv"].iter().for_each(|name| desk.write(name, "sleep 1\n"));
    assert_refused(&desk, "run scene.toml TICKS --events a.csv", "which is an input");
    let sweep = "sweep scene.toml TICKS --vary scripts.0.file=a.csv,b.csv -o b.csv";
    assert_refused(&desk, sweep, "which is an input");
    assert_refused(&desk, "fly Bolt --terrain a.svg --plot a.svg", "which is an input");
    desk.text("run --resume a.save --ticks 3 --save a.save");
}

#[test]
fn links_stay_links_and_two_outputs_cannot_share_a_file() {
    let desk = desk();
    let link = desk.0.path().join("link.csv");
    symlink("real.csv", &link).unwrap();
    let both = "run ambush.toml TICKS --events link.csv --trace real.csv";
    assert_refused(&desk, both, "--events and --trace both name");
    for _ in 0..2 {
        desk.text("run ambush.toml --ticks 1 --trace link.csv");
        assert!(link.is_symlink() && desk.read("real.csv").starts_with("tick,"));
    }
    for name in ["/dev/null", "new/", "."] {
        let command = format!("run ambush.toml TICKS --save {name}");
        assert_refused(&desk, &command, "not an ordinary file");
    }
}

#[test]
fn standard_output_can_be_named_when_it_is_a_file() {
    let desk = Desk::new();
    let file = fs::File::create(desk.0.path().join("out")).unwrap();
    let mut command = desk.command("convert armoury.xml -o /dev/stdout");
    assert!(command.stdout(file).status().unwrap().success());
    assert_eq!(desk.read("out"), desk.text("convert armoury.xml"));
}
