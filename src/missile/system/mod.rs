//! All of a world's shards.

mod amend;
mod intercept;
mod launch;
mod missiles;
mod scratch;
mod tasks;

pub(crate) use launch::{LaunchLists, Launched};
pub(crate) use missiles::Missiles;
pub(crate) use scratch::Scratch;
