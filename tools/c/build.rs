//! Gives the shared library its SONAME, on the systems that have one.

use std::path::PathBuf;
use std::{env, io};

/// Calls and fields are only ever added, so this stays. CMakeLists.txt has it too.
const SONAME: &str = "libenfilade.so.0";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if !env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux" || os.ends_with("bsd")) {
        return Ok(());
    }
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,{SONAME}");
    // A program that is linked in Cargo's folder looks for the SONAME there, and Cargo makes no such file.
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    match out.ancestors().nth(3).map(|folder| link(folder.join(SONAME))) {
        Some(Err(error)) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn link(path: PathBuf) -> io::Result<()> {
    std::os::unix::fs::symlink("libenfilade.so", path)
}

/// A build from Windows is run elsewhere.
#[cfg(not(unix))]
fn link(_: PathBuf) -> io::Result<()> {
    Ok(())
}
