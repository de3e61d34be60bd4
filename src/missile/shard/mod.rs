//! One shard's missiles, and its stages of a tick: launch, fly, resolve and conclude.

mod by_slot;
mod conclude;
mod endings;
mod hits;
mod pose;
mod relaunch;
mod report;
mod resolve;
mod shared_flight;
mod status;
mod step;
mod storage;
mod zones;

pub use pose::MissilePose;
pub(crate) use report::{
    CargoMove, Encounter, Impact, Met, Report, RetargetRequest, Tally, event, without_target,
};
pub(crate) use shared_flight::FlownPage;
pub use status::MissileStatus;
pub(crate) use status::TargetMotion;
pub(crate) use step::ShardScratch;
pub(crate) use storage::Shard;
