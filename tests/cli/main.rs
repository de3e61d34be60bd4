//! The `enfilade` command, run as a user would run it.

mod catalogs;
mod combat;
mod completions;
mod designing;
mod fight;
#[path = "../saves/file.rs"]
mod file;
mod fly;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod outputs;
mod page;
mod picture;
mod plot;
#[cfg(unix)]
mod process;
mod run;
mod saves;
mod scenery;
mod stress;
mod sweep;
mod tune;
mod units;
mod viewer;
#[cfg(unix)]
mod watch;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// `Dart` covers a cell a tick. `Dud` is broken, on line 3.
const DARTS: &str = r#"<Catalog>
    <CMoverMissile id="Dart"><MotionPhases Driver="Guidance" Speed="32" YawPitchRoll="MAX"/></CMoverMissile>
    <CMoverMissile id="Dud" parent="Missing"/>
</Catalog>"#;

/// A scratch folder to run in, with a few files to run on.
struct Sandbox(TempDir);

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("darts.xml", DARTS);
        sandbox.write("armoury.xml", include_str!("../../fixtures/catalogs/armoury.xml"));
        sandbox.write("patch.xml", include_str!("../../fixtures/catalogs/armoury-patch.xml"));
        sandbox.write("ambush.toml", include_str!("../../fixtures/scenes/ambush.toml"));
        sandbox
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_enfilade"));
        command.current_dir(&self.0).env("NO_COLOR", "1").args(arguments.split_whitespace());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|s| String::from_utf8(s).unwrap());
        Ran { code: output.status.code(), stdout, stderr }
    }

    /// What a command prints that must succeed without a warning.
    #[track_caller]
    fn text(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!((ran.code, &*ran.stderr), (Some(0), ""), "{arguments}");
        ran.stdout
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        parse(&self.text(&format!("{arguments} --json")))
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, message: &str) {
        let ran = self.run(arguments);
        assert!(
            ran.code == Some(code) && ran.stderr.contains(message),
            "{:?}: {}",
            ran.code,
            ran.stderr
        );
    }
}

#[track_caller]
fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// One key of each object in a list.
fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}
