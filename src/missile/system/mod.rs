//! All of a world's shards.

mod amend;
mod intercept;
mod missiles;
mod scratch;

pub(crate) use missiles::Missiles;
pub(crate) use scratch::Scratch;
