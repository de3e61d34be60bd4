//! Ctrl-C, SIGTERM and SIGHUP, for commands that have something to finish before they end.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on the signals do not end the program, but request that it stop.
pub fn listen() -> Result<()> {
    if IS_LISTENING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        signal_hook::flag::register(signal, IS_REQUESTED.clone())
            .context("cannot listen for signals")?;
    }
    Ok(())
}

pub fn request() {
    IS_REQUESTED.store(true, Ordering::Relaxed);
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Ordering::Relaxed)
}

/// SIGHUP, unless `nohup` has had it ignored, which a handler would undo.
///
/// Asking `sigaction` takes `unsafe`. Linux lists the ignored signals, and elsewhere `nohup` shows
/// by taking standard error off the terminal.
#[cfg(unix)]
fn hangup() -> Option<c_int> {
    use std::io::IsTerminal;

    use signal_hook::consts::SIGHUP;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let is_ignored = match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask & (1 << (SIGHUP - 1)) != 0,
        None => !std::io::stderr().is_terminal(),
    };
    (!is_ignored).then_some(SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<c_int> {
    None
}
