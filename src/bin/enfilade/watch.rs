//! Doing something again whenever a file is saved.
//!
//! It polls each path ten times a second. Unlike the system's file notifications, that works
//! the same through links, on shared drives, and with editors that save by renaming a new file.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use crate::{interrupt, messages};

const INTERVAL: Duration = Duration::from_millis(100);

/// A file's time and length, which writing to it changes.
pub type Stamp = (SystemTime, u64);

pub fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

/// Acts now and after each save, until Ctrl-C. A failure is shown, and the watch goes on.
pub fn watch(paths: &[PathBuf], mut act: impl FnMut() -> Result<()>) -> Result<()> {
    for path in paths {
        ensure!(path.is_file(), "cannot watch {}: there is no such ordinary file", path.display());
    }
    interrupt::listen()?;
    let stamps = || paths.iter().map(|path| stamp(path)).collect::<Vec<_>>();
    let (mut acted_on, mut before) = (None, stamps());
    while !interrupt::is_requested() {
        sleep(INTERVAL);
        // A save may take several writes, so the files must first stay the same for an interval.
        let now = stamps();
        if now == before && acted_on.as_ref() != Some(&now) {
            if let Err(failure) = act() {
                messages::fail(&failure);
            }
            acted_on = Some(now.clone());
            if !interrupt::is_requested() {
                // If standard error is closed, there is no one left to tell.
                let _ = writeln!(io::stderr(), "watching for a save; Ctrl-C stops");
            }
        }
        before = now;
    }
    Ok(())
}
