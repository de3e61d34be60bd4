//! An argument that is a scenario's file, or the name of a built-in scene.

use std::path::{Path, PathBuf};

use enfilade::Scenario;

/// The name of a built-in scene, if the argument is a bare word and no such file is there.
fn scene_name(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|name| !name.contains(['.', '/', '\\']) && !argument.is_file())
}

/// The file that a scenario's argument names, unless it names a built-in scene.
pub fn file_of(argument: &Path) -> Option<PathBuf> {
    scene_name(argument).is_none().then(|| argument.into())
}

pub fn open(argument: &Path) -> enfilade::Result<Scenario> {
    scene_name(argument).map_or_else(|| Scenario::load(argument), Scenario::builtin)
}
