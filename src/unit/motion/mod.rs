//! Taking units through a tick over the ground and the decks, before any of them meet.

mod body;
mod drive;
mod floor;
mod footprints;
mod ice;
mod kernels;
mod near_decks;
mod obstacles;
mod parts;
mod plan_shoves;
mod refuge;
mod relief;
mod riding;
mod shard;
mod shove;
mod single;
mod steering;
mod sweep;
mod travel;

pub(super) use body::BodyLanes;
pub(super) use parts::{PART, PartScratch};
pub(super) use plan_shoves::DeckScratch;
pub(crate) use shard::Report;
pub(super) use shard::Shard;
pub(super) use steering::{IntentLanes, concede};
