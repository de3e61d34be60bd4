//! Missiles.
//!
//! Id slots are cut into shards of a fixed size. A shard owns everything about its missiles, so one
//! task launches, flies, moves and retires them with no locks and no serial merge, and events come
//! out in id order by joining the shards' lists.
//!
//! In a shard, missiles are pooled by the kernels that they need. Each tick every page of every pool
//! goes through those. They flag the few missiles that have reached something, which are packed
//! into batches and resolved in lanes too.
//!
//! Each part imports only from those below it:
//!
//! | Part | Holds |
//! |---|---|
//! | [`saved`] | Missiles in a save |
//! | [`system`] | All of the shards: launching, stepping, amending, interception |
//! | [`shard`] | One shard's storage, and its stages of a tick |
//! | [`flight`], [`kernels`] | Lane code for a batch between ticks, and for a page in a tick |
//! | [`plan`] | Movers compiled into tables, and the layouts of the pools |
//! | [`overlay`] | Waves, orbits and revolvers |
//! | [`drivers`] | Guidance, arcs and throws |
//! | [`records`] | What is stored about a missile |
//!
//! Inside this module lengths are in cells, times in ticks and angles in turns.

mod drivers;
mod flight;
mod kernels;
mod overlay;
mod plan;
mod records;
mod saved;
mod shard;
mod system;

pub(crate) use drivers::time_to_fall;
pub(crate) use plan::{Context, Parts, Plans, Trajectory};
pub(crate) use records::{GRAZE, LONGEST_LEAD, Payload, high_aim};
pub(crate) use saved::SavedMissiles;
pub(crate) use shard::{CargoMove, Impact, RetargetRequest, Tally, TargetMotion};
pub use shard::{MissilePose, MissileStatus};
pub(crate) use system::{LaunchLists, Launched, Missiles, Scratch};
