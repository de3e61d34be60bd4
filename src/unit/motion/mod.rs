//! Taking units through a tick over the ground and the decks, before any of them meet.

mod body;
mod floor;
mod ice;
mod kernels;
mod obstacles;
mod riding;
mod shard;
mod single;
mod steering;

pub(super) use body::BodyLanes;
pub(super) use riding::Footprints;
pub(crate) use shard::Report;
pub(super) use shard::Shard;
pub(super) use steering::{IntentLanes, concede};
