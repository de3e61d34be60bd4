//! The rule for all outputs.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::Sandbox;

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

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.text("run ambush.toml --ticks 2 --record a.replay --save a.save");
    sandbox
}

fn contents(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(&sandbox.0).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, command: &str, message: &str) {
    let before = contents(sandbox);
    sandbox.fails(&command.replace("TICKS", FOR_EVER), 1, message);
    assert!(contents(sandbox) == before, "{command}");
}

#[test]
fn an_output_replaces_its_own_kind_unless_that_is_read_only() {
    for (command, extension) in OUTPUTS {
        let (sandbox, name) = (sandbox(), format!("out.{extension}"));
        let command = format!("{command} {name}");
        for _ in 0..2 {
            let ran = sandbox.run(&command.replace("TICKS", "--ticks 2"));
            assert_eq!(ran.code, Some(0), "{command}: {}", ran.stderr);
        }
        for mode in [0o444, 0o464] {
            fs::set_permissions(sandbox.0.path().join(&name), Permissions::from_mode(mode))
                .unwrap();
            assert_refused(&sandbox, &command, "it is read-only");
        }
    }
}

#[test]
fn no_output_replaces_another_kind_under_any_name() {
    let sandbox = sandbox();
    sandbox.write("guard.script", "sleep 1\n");
    for (command, extension) in OUTPUTS {
        let name = format!("out.{extension}");
        let (command, path) = (format!("{command} {name}"), sandbox.0.path().join(&name));
        let other_stored = if extension == "save" { "a.replay" } else { "a.save" };
        for other in ["darts.xml", "ambush.toml", other_stored] {
            sandbox.write(&name, sandbox.bytes(other));
            assert_refused(&sandbox, &command, "will not replace out.");
            fs::remove_file(&path).unwrap();
        }
        symlink("guard.script", &path).unwrap();
        assert_refused(&sandbox, &command, "will not replace out.");
        fs::remove_file(&path).unwrap();
    }
    assert_refused(
        &sandbox,
        "convert armoury.xml -o darts.xml",
        "an XML file and not a mover file",
    );
    sandbox.write("Cargo.toml", "[package]\nname = 'game'\n");
    assert_refused(&sandbox, "convert armoury.xml -o Cargo.toml", "not a mover file");
    sandbox.fails("convert armoury.xml -o new.xml", 2, "would not load as .xml");
}

#[test]
fn no_output_replaces_an_input_by_any_path() {
    let sandbox = sandbox();
    let at = |name: &str| sandbox.0.path().join(name);
    sandbox.text("convert armoury.xml -o movers.toml");
    fs::hard_link(at("movers.toml"), at("hard.toml")).unwrap();
    symlink("movers.toml", at("soft.toml")).unwrap();
    for name in ["./movers.toml", "hard.toml", "soft.toml"] {
        assert_refused(&sandbox, &format!("convert movers.toml -o {name}"), "which is an input");
    }

    // These scripts are named as tables are, so only their being read protects them.
    let scenario = "version = 1\n[[scripts]]\nname = 'a'\nfile = 'a.csv'";
    sandbox.write("scene.toml", scenario);
    ["a.csv", "b.csv"].iter().for_each(|name| sandbox.write(name, "sleep 1\n"));
    assert_refused(&sandbox, "run scene.toml TICKS --events a.csv", "which is an input");
    let sweep = "sweep scene.toml TICKS --vary scripts.0.file=a.csv,b.csv -o b.csv";
    assert_refused(&sandbox, sweep, "which is an input");
    assert_refused(&sandbox, "fly Bolt --terrain a.svg --plot a.svg", "which is an input");
    sandbox.text("run --resume a.save --ticks 3 --save a.save");
}

#[test]
fn links_stay_links_and_two_outputs_cannot_share_a_file() {
    let sandbox = sandbox();
    let link = sandbox.0.path().join("link.csv");
    symlink("real.csv", &link).unwrap();
    let both = "run ambush.toml TICKS --events link.csv --trace real.csv";
    assert_refused(&sandbox, both, "--events and --trace both name");
    for _ in 0..2 {
        sandbox.text("run ambush.toml --ticks 1 --trace link.csv");
        assert!(link.is_symlink() && sandbox.read("real.csv").starts_with("tick,"));
    }
    for name in ["/dev/null", "new/", "."] {
        let command = format!("run ambush.toml TICKS --save {name}");
        assert_refused(&sandbox, &command, "not an ordinary file");
    }
}

#[test]
fn standard_output_can_be_named_when_it_is_a_file() {
    let sandbox = Sandbox::new();
    let file = fs::File::create(sandbox.0.path().join("out")).unwrap();
    let mut command = sandbox.command("convert armoury.xml -o /dev/stdout");
    assert!(command.stdout(file).status().unwrap().success());
    assert_eq!(sandbox.read("out"), sandbox.text("convert armoury.xml"));
}
