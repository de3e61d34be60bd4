//! A file for the readers that take a path.

use std::path::PathBuf;

/// Writes over this process's file of that extension, in the temporary folder.
pub fn scratch_file(extension: &str, bytes: &[u8]) -> PathBuf {
    let path = std::env::temp_dir().join(format!("fuzz-{}.{extension}", std::process::id()));
    std::fs::write(&path, bytes).expect("the temporary folder can be written to");
    path
}
