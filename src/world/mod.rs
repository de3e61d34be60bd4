//! The world: commands in, the order of a tick, events out.

mod advance;
mod builder;
mod change;
mod engine;
mod entry;
mod files;
mod recording;
mod state;
mod stats;
mod systems;
mod tick;
mod unit_paths;

pub use advance::Advance;
pub use builder::WorldBuilder;
pub(crate) use engine::Buffers;
pub use entry::{Checkpoint, World};
pub use files::{Loaded, Playback, Replay, StaleCommand, diff};
pub use state::StateHash;
pub use stats::Stats;
