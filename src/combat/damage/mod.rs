//! From impacts to lost health, pushes, deaths and further missiles.

mod blows;
mod deal;
mod log;

pub(crate) use deal::{DamageScratch, Dealer};
