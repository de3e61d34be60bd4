//! The manual's commands and scenarios, as they are printed. Its Rust runs as doctests.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::Sandbox;

/// The same commands, with less to do and nothing to wait for.
const SHORTCUTS: [(&str, &str); 16] = [
    ("squads --seeds 100", "squads --seeds 2"),
    ("--scale 10 --ticks 330", ""),
    ("run battle --threads", "run battle --scale 0.01 --ticks 2 --threads"),
    ("--ticks 2 --threads 1 --ticks 330", "--ticks 2 --threads 1"),
    ("--seeds 20", "--seeds 2"),
    ("--seeds 8 --generations 4", "--population 2 --generations 1"),
    ("stress --by-mover", "stress --by-mover --missiles 100 --ticks 2"),
    ("--missiles 1000,10000,100000,1000000", "--missiles 10,100"),
    ("--missiles 1000000", "--missiles 100"),
    ("--missiles 50000", "--missiles 100"),
    ("--scale 4", "--scale 0.01"),
    ("--scale 0.05", "--scale 0.01 --ticks 2"),
    ("run crowd", "run crowd --scale 0.01"),
    ("--html ", "--scale 0.01 --ticks 2 --html "),
    ("--all --scale 0.01 --ticks 2", "--all"),
    ("--watch", ""),
];

const STUDY: &str = r#"
version = 1
ticks = 2
weapons = [{ name = "rifle", movers = ["Bolt"], range = 9 }]
"#;

/// What the scenario pages' fragments mention without showing it.
const SETTING: &str = r#"
[[platforms]]
name = "ferries"
path.points = [[0, 0, 0], [9, 0, 0]]

[[platforms]]
name = "lifts"
path.points = [[0, 5, 0], [0, 5, 4]]

[[units]]
name = "frogs"
place.point = [0, 9, 0]

[[units]]
name = "camera"
place.point = [0, 9, 0]

[[units]]
name = "reserves"
place.point = [0, 9, 0]

[[launchers]]
name = "turret"
movers = ["Bolt"]
from.point = [0, 0, 1]
at.point = [9, 0, 1]
"#;

const GROUND: &str = "terrain.flat.size = 128\n";

const GUARDS: &str = r#"
[[units]]
name = "guards"
place.point = [0, 0, 0]
controller = "ai"
body.packet_interval = 0.25
"#;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join(page)).unwrap().replace('\r', "");
    let fenced = text.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).map(str::to_owned).collect()
}

/// A sandbox with the files that the manual takes its reader to have.
fn furnished_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["MoverData.xml", "core.xml"] {
        sandbox.write(name, sandbox.read("armoury.xml"));
    }
    sandbox.write("mod.xml", sandbox.read("patch.xml"));
    sandbox.write("scene.toml", &blocks("docs/scenarios.md", "toml")[0]);
    sandbox.write("outpost.toml", &blocks("docs/tutorial.md", "toml")[0]);
    sandbox.write("study.toml", STUDY);
    let weights = TensorView::new(Dtype::F32, vec![18, 128], &[0; 4 * 18 * 128]).unwrap();
    let policy = safetensors::serialize([("weight", weights)], None).unwrap();
    for name in ["trained.safetensors", "untrained.safetensors"] {
        sandbox.write(name, &policy);
    }
    std::os::unix::fs::symlink(root().join("fixtures"), sandbox.0.path().join("fixtures")).unwrap();
    sandbox
}

#[test]
fn every_command_runs() {
    let program = Path::new(env!("CARGO_BIN_EXE_enfilade")).parent().unwrap();
    let path = format!("{}:{}", program.display(), env::var("PATH").unwrap());
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    let mut commands = 0;
    for page in pages.chain(["README.md".into()]) {
        let (sandbox, script) = (furnished_sandbox(), blocks(&page, "sh").concat());
        for line in script.lines().filter(|line| line.starts_with("enfilade ")) {
            let line = line.replace("CATALOG...", "core.xml");
            let line = SHORTCUTS.iter().fold(line, |line, (long, short)| line.replace(long, short));
            let mut shell = Command::new("sh");
            shell.current_dir(&sandbox.0).env("PATH", &path).env("SLURM_ARRAY_TASK_ID", "3");
            let output = shell.args(["-c", &line]).output().unwrap();
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
            commands += 1;
        }
    }
    assert!(commands > 30, "only {commands} were found");
}

#[test]
fn every_scenario_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("guard.script", "gotoactor gate");
    let mask = fs::File::create(sandbox.0.path().join("surfaces.png")).unwrap();
    png::Encoder::new(mask, 1, 1).write_header().unwrap().write_image_data(&[255]).unwrap();
    for page in ["scenarios", "scenario-stage", "scenario-combat"] {
        let examples = blocks(format!("docs/{page}.md"), "toml");
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let whole = match example.trim_start() {
                text if text.starts_with("version") => text.to_owned(),
                text if text.starts_with("orders") => format!("version = 1\n{GUARDS}{text}"),
                text if text.contains("mirror") => format!("version = 1\n{GUARDS}{text}"),
                text if text.starts_with("[[solids]]") => format!("version = 1\n{GROUND}{text}"),
                text => format!("version = 1\n{text}{SETTING}"),
            };
            sandbox.write("example.toml", whole);
            let ran = sandbox.run("run example.toml");
            assert_eq!((ran.code, &*ran.stderr), (Some(0), ""), "{example}");
        }
    }
}
