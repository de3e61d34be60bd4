//! Saves and replays.

mod diff;
mod playback;
mod replay;
mod saved;

pub use diff::diff;
pub use playback::{Playback, StaleCommand};
pub use replay::Replay;
pub use saved::Loaded;
