//! Collisions between bodies, found after all have moved.
//!
//! First each body finds its own contacts from a snapshot. Those in which either body slides are
//! impacts, which are resolved in the order of time. The others, and overlaps, are pushes: each body
//! keeps its deepest few, and sums in id order those that the other side kept too. Last, the results
//! go to the shards, which apply them, and any walker that they have put into an enemy goes back.

mod classic;
mod collide;
mod enemies;
mod impact;
mod manners;
mod nudge;
mod push;
mod search;
mod snapshot;
mod sweep;
mod task;
mod touch;

pub(super) use classic::{ClassicScratch, take_turns};
pub(super) use collide::ContactScratch;
