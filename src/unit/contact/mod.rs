//! Collisions between bodies, found after all have moved.
//!
//! No body waits for another. First each finds its own contacts from a snapshot, keeps the deepest
//! few, and posts a summary of them. Then each sums, in id order, those that the other side kept
//! too. Last, the sums go to the shards, which apply them.

mod classic;
mod collide;
mod impulse;
mod nudge;
mod search;
mod snapshot;
mod task;
mod touch;

pub(super) use classic::{ClassicScratch, take_turns};
pub(super) use collide::ContactScratch;
