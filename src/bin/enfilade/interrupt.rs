//! Ctrl-C, for commands that have something to finish before they end.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static WAS_PRESSED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C does not end the program, but is noted.
pub fn listen() -> Result<()> {
    if IS_LISTENING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    ctrlc::set_handler(press).context("cannot listen for Ctrl-C")
}

pub fn press() {
    WAS_PRESSED.store(true, Ordering::Relaxed);
}

pub fn was_pressed() -> bool {
    WAS_PRESSED.load(Ordering::Relaxed)
}
