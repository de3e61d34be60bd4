//! From impacts to lost health, pushes, deaths and further missiles.

mod blows;
mod deal;
mod fragments;
mod log;

pub(crate) use deal::{DamageScratch, Dealer};
pub(super) use fragments::scatter_fragments;
